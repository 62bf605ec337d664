package receipts

import (
	"context"

	"github.com/deskhand/deskhand/desktop"
)

// Intent is an action that has passed its checks and is about to be sent. It
// holds no typed text and no field value.
type Intent struct {
	// Verb is the command's name, such as "click" or "window close".
	Verb   string
	Window desktop.Window
	// Role and Label name the control, if there is one.
	Role  desktop.Role
	Label string
	// MenuPath is the path to a menu item, from the menu bar.
	MenuPath []string
	// Chords are the keys to press. Those that type a character are private.
	Chords []desktop.Chord
	// Characters counts the text to enter.
	Characters int
	Mechanism  Mechanism
	// Foreground says that the action takes the focus or the pointer.
	Foreground bool
}

// Clearance decides whether an intent may be sent, and records it first.
type Clearance func(ctx context.Context, intent Intent) error

type clearanceKey struct{}

// WithClearance makes every action under ctx ask clearance before it is sent.
func WithClearance(ctx context.Context, clearance Clearance) context.Context {
	return context.WithValue(ctx, clearanceKey{}, clearance)
}

// Clear asks the request's clearance. An action whose first route turns out to
// be unsupported asks again for the next.
func Clear(ctx context.Context, intent Intent) error {
	if clearance, ok := ctx.Value(clearanceKey{}).(Clearance); ok {
		return clearance(ctx, intent)
	}
	return nil
}
