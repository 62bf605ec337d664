package manage

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/see"
	"github.com/deskhand/deskhand/snapshot"
)

// Result is the reply of an action that was sent, or did not need to be.
type Result struct {
	Action      string           `json:"action"`
	App         string           `json:"app_name,omitempty"`
	BundleID    string           `json:"bundle_id,omitempty"`
	PID         int              `json:"pid,omitempty"`
	OldPID      int              `json:"old_pid,omitempty"`
	WindowID    desktop.WindowID `json:"window_id,omitempty"`
	WindowTitle string           `json:"window_title,omitempty"`
	Bounds      *desktop.Rect    `json:"new_bounds,omitempty"`
	Requested   *desktop.Rect    `json:"requested_bounds,omitempty"`
	Space       int              `json:"space_number,omitempty"`
	// Formats describes what was put on the clipboard, without its content.
	Formats []Format `json:"formats,omitempty"`
	// Menu lists the entries of a Dock or status item's menu.
	Menu []string `json:"menu_items,omitempty"`

	// SnapshotID and Elements are those of a window that the action brought up.
	SnapshotID *string         `json:"snapshot_id,omitempty"`
	Elements   []see.Element   `json:"ui_elements,omitempty"`
	Truncation *see.Truncation `json:"truncation,omitempty"`
	// TookFocus says that the app came to the front without being asked to.
	TookFocus bool     `json:"app_took_focus,omitempty"`
	Notes     []string `json:"notes,omitempty"`

	outcome *receipts.Outcome
	window  desktop.Window
	seen    string
}

// ActionOutcome is the verdict.
func (r *Result) ActionOutcome() *receipts.Outcome { return r.outcome }

// TargetWindow is the window or app that was acted on.
func (r *Result) TargetWindow() desktop.Window { return r.window }

// Brief is the little that a program needs beside the text.
func (r *Result) Brief() any {
	return struct {
		SnapshotID *string          `json:"snapshot_id,omitempty"`
		PID        int              `json:"pid,omitempty"`
		WindowID   desktop.WindowID `json:"window_id,omitempty"`
	}{r.SnapshotID, r.PID, r.WindowID}
}

// Kept is the snapshot that the action made, if it made one.
func (r *Result) Kept() *string { return r.SnapshotID }

// headline is what was done and how it ended.
func (r *Result) headline() string {
	line := strings.TrimSpace(r.Action + " " + desktop.Plain(r.App))
	if r.PID != 0 {
		line += fmt.Sprint(" pid ", r.PID)
	}
	if r.WindowID != 0 && r.seen == "" {
		line += fmt.Sprint(" window ", r.WindowID)
	}
	// A result that was decoded from JSON has no outcome.
	if r.outcome != nil {
		line += ": " + string(r.outcome.State)
	}
	if r.Bounds != nil {
		line += ", at " + r.Bounds.String()
	}
	if r.Space != 0 {
		line += fmt.Sprint(", space ", r.Space)
	}
	if len(r.Formats) > 0 {
		line += ", " + listFormats(r.Formats)
	}
	return line
}

// Text is the headline, and the window that came up.
func (r *Result) Text() string {
	lines := []string{r.headline()}
	if r.TookFocus {
		lines = append(lines, "note: the app took the focus by itself")
	}
	for _, note := range r.Notes {
		lines = append(lines, "note: "+note)
	}
	for _, entry := range r.Menu {
		lines = append(lines, "  "+desktop.Quote(entry))
	}
	return strings.TrimSpace(strings.Join(append(lines, r.seen), "\n"))
}

const (
	// treeWait is how long a new window gets to show a tree. Some never do.
	treeWait = 3 * time.Second
	// treeRest is how long a new tree must stay the same.
	treeRest = 100 * time.Millisecond
)

// awaitTree waits until a window has a tree that has stopped growing. It reports
// false if the window closes first, as a splash screen does.
func (a *action) awaitTree(ctx context.Context, w desktop.Window, deadline time.Time) bool {
	waiter := a.Observer.Watch(ctx, w)
	giveUp, size, grew := time.Now().Add(treeWait), -1, time.Now()
	if a.wantsPage && giveUp.Before(deadline) {
		giveUp = giveUp.Add(time.Until(deadline) / 2)
	}
	for {
		look, err := a.Observer.Look(ctx, w, see.LookOptions{})
		switch {
		case desktop.HasCode(err, desktop.WindowNotFound):
			return false
		case desktop.HasCode(err, desktop.AppNotResponding) && time.Now().Before(deadline):
			giveUp = time.Now().Add(treeWait)
		case err != nil:
			return true
		case errors.Is(look.NoTree, desktop.ErrNeverAccessible):
			// It gets a moment to draw, since its pixels will be read.
			desktop.Sleep(ctx, treeRest)
			return true
		case len(look.Elements) != size:
			size, grew = len(look.Elements), time.Now()
		case a.isReady(look) && time.Since(grew) >= max(treeRest, look.Lag):
			return true
		}
		if !waiter.Next(ctx, giveUp) {
			return true
		}
	}
}

func (a *action) isReady(look *see.Look) bool {
	inPage := func(e *snapshot.Element) bool {
		return e.Parent >= 0 && look.Elements[e.Parent].Role == desktop.RoleDocument
	}
	if a.wantsPage && look.First(inPage) == nil {
		return false
	}
	busy := look.First(func(e *snapshot.Element) bool { return e.State.Has(desktop.Busy) })
	return look.NoTree == nil && look.Partial == "" && len(look.Elements) > 1 && busy == nil
}

// show adds a snapshot of a window to the reply: of its tree, or else of the text
// in its pixels, or else the reason for none.
func (a *action) show(ctx context.Context, w desktop.Window, budget see.Budget) {
	request := see.Request{Target: see.Target{WindowID: w.ID}, Budget: budget}
	seen, err := a.Observer.See(ctx, a.Session, request)
	if desktop.HasCode(err, desktop.AccessibilityIncomplete) {
		request.OCR = true
		if drawn, failure := a.Observer.See(ctx, a.Session, request); failure == nil {
			seen, err = drawn, nil
		}
	}
	if err != nil {
		failure := desktop.AsError(err)
		a.note("its window cannot be read: " + failure.Message + "; " + failure.Hint)
		return
	}
	r := a.result
	r.SnapshotID, r.Elements, r.Truncation, r.seen = seen.SnapshotID, seen.Elements, seen.Truncation, seen.Text()
	r.WindowID, r.WindowTitle = seen.WindowID, seen.WindowTitle
}
