package see

import (
	"fmt"
	"strings"

	"github.com/deskhand/deskhand/capture"
	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/snapshot"
)

// Observed is what every reply about one window starts with.
type Observed struct {
	// SnapshotID is nil when the reply can back no action.
	SnapshotID *string `json:"snapshot_id"`
	// Reusable is false when the snapshot ends with this process.
	Reusable    bool             `json:"snapshot_reusable"`
	Scope       string           `json:"semantic_scope"`
	Targetable  bool             `json:"mutation_targeting_available"`
	Application string           `json:"application_name,omitempty"`
	WindowTitle string           `json:"window_title,omitempty"`
	WindowID    desktop.WindowID `json:"window_id,omitempty"`
	// Warnings say what is missing from the reply, and why.
	Warnings []string `json:"warnings,omitempty"`

	window desktop.Window
}

// observed stores a snapshot and makes the start of its reply.
func (o *Observer) observed(session string, snap snapshot.Snapshot) Observed {
	w := snap.View.Window()
	head := Observed{
		SnapshotID: o.Keep(session, snap), Scope: "exact_or_requested",
		Application: w.App.Name, WindowTitle: w.Title, WindowID: w.ID, window: w,
	}
	head.Reusable = head.SnapshotID != nil && !o.transient
	head.Targetable = head.Reusable
	if snap.View.Partial != "" {
		head.Scope, head.Warnings = "application_partial", []string{snap.View.Partial}
	}
	if snap.View.Gap != "" {
		head.Warnings = append(head.Warnings, snap.View.Gap)
	}
	if snap.Extra != nil && snap.Extra.Gap != "" && snap.Extra.Gap != snap.View.Gap {
		head.Warnings = append(head.Warnings, snap.Extra.Gap)
	}
	return head
}

// TargetWindow is the window that was observed.
func (h Observed) TargetWindow() desktop.Window { return h.window }

// Brief is the little that a program needs beside the text.
func (h Observed) Brief() any {
	return struct {
		SnapshotID *string          `json:"snapshot_id"`
		WindowID   desktop.WindowID `json:"window_id,omitempty"`
	}{h.SnapshotID, h.WindowID}
}

func (h Observed) lines() []string {
	first := "no snapshot"
	if h.SnapshotID != nil {
		first = "snapshot " + *h.SnapshotID
	}
	if h.Application != "" || h.WindowID != 0 {
		first += "  " + DescribeWindow(desktop.Window{ID: h.WindowID, Title: h.WindowTitle, App: desktop.App{Name: h.Application}})
	}
	if h.window.Minimized {
		first += " minimized"
	}
	if h.SnapshotID != nil && !h.Reusable {
		first += " (not reusable)"
	}
	return append([]string{first}, mapped(h.Warnings, func(warning string) string { return "warning: " + warning })...)
}

func (t *Truncation) lines() []string {
	if t == nil {
		return nil
	}
	return []string{"(" + t.Warning + ")"}
}

func joinLines(groups ...[]string) string {
	var text strings.Builder
	for _, lines := range groups {
		for _, line := range lines {
			text.WriteString(line)
			text.WriteByte('\n')
		}
	}
	return strings.TrimSuffix(text.String(), "\n")
}

// Result is the reply of `see`.
type Result struct {
	Observed
	IsDialog     bool      `json:"is_dialog"`
	Count        int       `json:"element_count"`
	Interactable int       `json:"interactable_count"`
	Focused      *Element  `json:"focused_element,omitempty"`
	Elements     []Element `json:"ui_elements"`
	// Changes is set, in place of the elements, by --since.
	Changes    []Change    `json:"changes,omitzero"`
	Truncation *Truncation `json:"truncation,omitempty"`
	UsedCache  bool        `json:"used_cache"`
	Seconds    float64     `json:"execution_time"`

	Mode      string           `json:"capture_mode,omitempty"`
	Raw       string           `json:"screenshot_raw,omitempty"`
	Annotated string           `json:"screenshot_annotated,omitempty"`
	Files     []File           `json:"files,omitempty"`
	Capture   *capture.Info    `json:"capture,omitempty"`
	Context   *capture.Context `json:"coordinate_context,omitempty"`

	attachments []receipts.Attachment
	marks       []receipts.CaptureMark
}

// File is an image that was written.
type File struct {
	Path string `json:"path"`
	MIME string `json:"mime_type"`
}

// Attachments are the images.
func (r Result) Attachments() []receipts.Attachment { return r.attachments }

// CaptureMarks are what the next capture is judged against.
func (r Result) CaptureMarks() []receipts.CaptureMark { return r.marks }

// Text is the window, one element to a line.
func (r Result) Text() string {
	body := mapped(r.Elements, Element.line)
	if r.Changes != nil {
		if body = append(mapped(r.Changes, Change.String), body...); len(body) == 0 && r.Truncation == nil {
			body = []string{"no change"}
		}
	}
	return joinLines(r.lines(), r.imageLines(), body, r.Truncation.lines())
}

func (r Result) imageLines() []string {
	if r.Capture == nil {
		return nil
	}
	line := fmt.Sprintf("image %dx%d %s, %s", r.Capture.Width, r.Capture.Height, r.Capture.Engine, r.Capture.Freshness)
	if r.Capture.Freshness == capture.Suspect {
		line += " (" + r.Capture.Reason + ")"
	}
	return []string{line + strings.Join(mapped(r.Files, func(file File) string { return " " + desktop.Quote(file.Path) }), "")}
}

// Kept is the snapshot that the reply made, or nil.
func (h Observed) Kept() *string { return h.SnapshotID }
