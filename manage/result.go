package manage

import (
	"fmt"
	"strings"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/see"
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
