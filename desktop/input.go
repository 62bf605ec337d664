package desktop

import (
	"context"
	"time"
)

// Delivery is how input events reach a window.
type Delivery int

const (
	// Targeted events go to one window and leave focus and pointer alone.
	Targeted Delivery = iota
	// Global events act like the real keyboard and pointer.
	Global
)

// Button is a pointer button.
type Button int

// The buttons.
const (
	LeftButton Button = iota
	RightButton
	MiddleButton
)

// EventKind says which fields of an [Event] count.
type EventKind int

// The kinds of event.
const (
	// EventMove puts the pointer At, dragging if a button is down.
	EventMove EventKind = iota
	// EventButtonDown and EventButtonUp use At, Button and Clicks.
	EventButtonDown
	EventButtonUp
	// EventScroll turns the wheel At by Wheel notches; positive is right and down.
	EventScroll
	// EventModifiers holds exactly Modifiers from here on.
	EventModifiers
	// EventKey presses Key with Modifiers, keeps it down for Wait and lets go.
	EventKey
	// EventChar types Char, whatever the layout and the lock keys.
	EventChar
	// EventPause waits for Wait.
	EventPause
)

// Event is one step of a gesture.
type Event struct {
	Kind   EventKind
	At     Point
	Button Button
	// Clicks is 1 for a first click, 2 for the second of a double click.
	Clicks    int
	Wheel     Point
	Modifiers Modifiers
	Key       Key
	Char      rune
	Wait      time.Duration
}

// PartialInput is an [Input] that cannot reach every window.
type PartialInput interface {
	// Reaches is [Unsupported] for a window that gets no event by any delivery.
	Reaches(w Window) error
}

// Input sends keyboard and pointer events.
type Input interface {
	// Activate restores w, brings it to the front and returns once it has the
	// keyboard.
	Activate(ctx context.Context, w Window) error
	// Send delivers events in order and counts those that went out. However it
	// ends, nothing stays held, and the keymap and lock keys are as they were.
	// [Unsupported] with none sent means that this delivery does nothing here.
	Send(ctx context.Context, w Window, how Delivery, events []Event) (sent int, err error)
	// Pointer is where the real pointer is.
	Pointer(ctx context.Context) (Point, error)
}
