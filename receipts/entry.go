package receipts

import (
	"slices"

	"github.com/deskhand/deskhand/desktop"
)

// Entry is one record of the journal. It holds no typed text and no field
// value, and so neither window titles nor error messages, which can quote them.
type Entry struct {
	Version int `json:"v"`
	Receipt
	Command string `json:"command"`
	// Action tells an action from an observation.
	Action  bool   `json:"action,omitempty"`
	Session string `json:"session"`
	Desktop string `json:"desktop,omitempty"`

	App      string           `json:"app,omitempty"`
	BundleID string           `json:"bundle_id,omitempty"`
	PID      int              `json:"pid,omitempty"`
	WindowID desktop.WindowID `json:"window_id,omitempty"`
	Role     desktop.Role     `json:"role,omitempty"`
	Label    string           `json:"label,omitempty"`
	MenuPath []string         `json:"menu_path,omitempty"`
	// Keys are the chords that type nothing; Characters counts the others.
	Keys       []string `json:"keys,omitempty"`
	Characters int      `json:"characters,omitempty"`

	Mechanism  Mechanism `json:"delivery_mechanism,omitempty"`
	Foreground bool      `json:"foreground,omitempty"`
	// Confirmed says that the action needed --confirm and had it.
	Confirmed bool `json:"confirmed,omitempty"`
	// State is empty for an action whose outcome is unknown.
	State State        `json:"state,omitempty"`
	Units int          `json:"dispatched_unit_count,omitempty"`
	Code  desktop.Code `json:"error_code,omitempty"`

	Captures []CaptureMark `json:"captures,omitempty"`
}

// An app chooses its names, so an entry bounds them.
const (
	longestName = 80
	longestList = 32
)

// Describe records what an action is about to do.
func (e *Entry) Describe(intent Intent) {
	e.locate(intent.Window)
	e.Role, e.Label = intent.Role, desktop.Shorten(intent.Label, longestName)
	e.Mechanism, e.Foreground = intent.Mechanism, intent.Foreground
	e.MenuPath = slices.Clone(intent.MenuPath[:min(len(intent.MenuPath), longestList)])
	for i, title := range e.MenuPath {
		e.MenuPath[i] = desktop.Shorten(title, longestName)
	}
	e.Keys, e.Characters = nil, intent.Characters
	for _, chord := range intent.Chords {
		switch {
		case chord.Types():
			e.Characters++
		case len(e.Keys) < longestList:
			e.Keys = append(e.Keys, chord.String())
		case len(e.Keys) == longestList:
			e.Keys = append(e.Keys, "…")
		}
	}
}

// Conclude records how a command ended. outcome and failure may be nil.
func (e *Entry) Conclude(target desktop.Window, outcome *Outcome, failure *desktop.Error) {
	if e.App == "" {
		e.locate(target)
	}
	if outcome != nil {
		e.State, e.Mechanism, e.Units = outcome.State, outcome.Mechanism, outcome.Units
	}
	if failure != nil {
		e.Code = failure.Code
	}
}

func (e *Entry) locate(w desktop.Window) {
	e.App, e.BundleID, e.PID, e.WindowID = desktop.Shorten(w.App.Name, longestName), desktop.Shorten(w.App.BundleID, longestName), w.App.PID, w.ID
}
