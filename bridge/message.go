// Package bridge carries commands between callers and the host, the long-lived
// process that owns a desktop's snapshots. It speaks HTTP over a Unix socket.
package bridge

import (
	"encoding/json"
	"strconv"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
)

// View is the form in which a caller wants a result.
type View string

// The views.
const (
	// DataView fills Reply.Data with the whole result.
	DataView View = ""
	// TextView fills Reply.Text.
	TextView View = "text"
	// ModelView fills Reply.Text, and Reply.Data with the few facts that a
	// program needs beside it.
	ModelView View = "model"
	// FullView fills Reply.Data with the whole result, and Reply.Text too.
	FullView View = "full"
)

// Foreground is what a caller's user has said about taking focus and pointer.
type Foreground string

// The answers.
const (
	// ForegroundAsAsked leaves it to the command's arguments.
	ForegroundAsAsked Foreground = ""
	// ForegroundWithheld refuses it wherever a person could be disturbed.
	ForegroundWithheld Foreground = "withheld"
	// ForegroundGranted stands in for --foreground.
	ForegroundGranted Foreground = "granted"
)

// Request is one command for a host.
type Request struct {
	// Command is a name such as "window list".
	Command string `json:"command"`
	// Args is an object keyed by the command's flags, with underscores.
	Args json.RawMessage `json:"args,omitempty"`
	// Session separates the snapshots of agents that share a host.
	Session string `json:"session,omitempty"`
	// Desktop, if set, is the private desktop that the host must be serving.
	Desktop    string     `json:"desktop,omitempty"`
	View       View       `json:"view,omitempty"`
	Foreground Foreground `json:"foreground,omitempty"`
	// Confirm stands for --confirm.
	Confirm bool `json:"confirm,omitempty"`
	// Confirmed is the message of the one CONFIRMATION_REQUIRED error that the
	// user has agreed to.
	Confirmed string `json:"confirmed,omitempty"`
}

// Target is the process and window that a command worked on.
type Target struct {
	// Kind is "process" or "window".
	Kind     string           `json:"kind"`
	PID      int              `json:"pid"`
	Start    string           `json:"process_start_identity_decimal"`
	WindowID desktop.WindowID `json:"window_id,omitempty"`
}

// TargetOf identifies w, or its app if it has no ID. It is nil if w is neither.
func TargetOf(w desktop.Window) *Target {
	target := &Target{Kind: "window", PID: w.App.PID, Start: strconv.FormatUint(w.App.Start, 10), WindowID: w.ID}
	if w.ID == 0 {
		if w.App.PID == 0 {
			return nil
		}
		target.Kind = "process"
	}
	return target
}

// Reply is a host's answer. A command that stopped midway has both a result and
// an Error.
type Reply struct {
	Data  json.RawMessage       `json:"-"`
	Text  string                `json:"-"`
	Files []receipts.Attachment `json:"files,omitempty"`

	Error *desktop.Error `json:"error,omitempty"`
	// Outcome is set for every action, also one that failed.
	Outcome *receipts.Outcome `json:"outcome,omitempty"`
	Target  *Target           `json:"target,omitempty"`
	Receipt *receipts.Receipt `json:"receipt,omitempty"`
	// Messages are remarks beside the result, such as a version mismatch.
	Messages []string `json:"messages,omitempty"`
	ExitCode int      `json:"exit_code,omitempty"`
}
