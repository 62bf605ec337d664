package command

import (
	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
)

// Result is what a handler returns: a struct with JSON tags. It may also
// implement the other interfaces of this file.
type Result interface {
	// Text is the compact form, for a terminal or a model.
	Text() string
}

// Judged is the result of an action. Without an outcome, success counts as
// dispatched_unverified.
type Judged interface{ ActionOutcome() *receipts.Outcome }

// Targeted is a result that names the window it worked on. For a whole app,
// only App is set.
type Targeted interface{ TargetWindow() desktop.Window }

// Attaching is a result that comes with files. Each path must be one that
// [Caller.Output] approved, or that path with a suffix before its extension.
type Attaching interface{ Attachments() []receipts.Attachment }

// Capturing is a result whose captures the journal remembers, so that the next
// ones can be judged against them.
type Capturing interface{ CaptureMarks() []receipts.CaptureMark }

// Exiting is a result that chooses the exit code.
type Exiting interface{ ExitCode() int }

// Briefer is a result that gives MCP a few facts, such as its snapshot_id, as
// structured content beside the text. Brief returns a small struct or map.
type Briefer interface{ Brief() any }

// Streamed is the result of a command that has written to standard output
// itself. Nothing more is printed there.
type Streamed struct{}

// Text is empty.
func (Streamed) Text() string { return "" }

// Attachments claims standard output.
func (Streamed) Attachments() []receipts.Attachment { return []receipts.Attachment{{Path: Stream}} }

// Message is a result that is one sentence.
type Message struct {
	Message string `json:"message"`
}

// Text is the sentence.
func (m Message) Text() string { return m.Message }
