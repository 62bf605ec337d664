package act

import (
	"slices"
	"strings"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/see"
	"github.com/deskhand/deskhand/snapshot"
)

// Result is the reply of an action that was sent, or did not need to be.
type Result struct {
	Verb string `json:"action"`
	// Target names what was acted on.
	Target string `json:"target,omitempty"`
	// SnapshotID is the successor, or nil if its window is gone or was not read.
	SnapshotID *string          `json:"snapshot_id"`
	WindowID   desktop.WindowID `json:"window_id,omitempty"`
	see.ChangeList
	// Settled says that the window had come to rest.
	Settled bool `json:"settled"`
	// TookFocus says that the app came to the front by itself.
	TookFocus bool     `json:"app_took_focus,omitempty"`
	Notes     []string `json:"notes,omitempty"`

	outcome *receipts.Outcome
	window  desktop.Window
	private []string
}

// ActionOutcome is the verdict.
func (r *Result) ActionOutcome() *receipts.Outcome { return r.outcome }

// TargetWindow is the window that was acted on.
func (r *Result) TargetWindow() desktop.Window { return r.window }

// Private is the text that was entered, which no reply may echo.
func (r *Result) Private() []string { return r.private }

// Brief is the little that a program needs beside the text.
func (r *Result) Brief() any {
	return struct {
		SnapshotID *string `json:"snapshot_id"`
		Settled    bool    `json:"settled"`
	}{r.SnapshotID, r.Settled}
}

// Headline is what was done and how it ended.
func (r *Result) Headline() string {
	line := strings.TrimSpace(r.Verb + " " + r.Target)
	// A result that was decoded from JSON has no outcome.
	if r.outcome == nil {
		return line
	}
	if line += ": " + string(r.outcome.State); r.outcome.Mechanism != "" {
		line += " by " + string(r.outcome.Mechanism)
	}
	return line
}

// Text is the headline, the successor and the changes.
func (r *Result) Text() string {
	lines := []string{r.Headline()}
	for _, note := range r.Notes {
		lines = append(lines, "note: "+note)
	}
	if r.SnapshotID != nil {
		line := "snapshot " + *r.SnapshotID
		if !r.Settled {
			line += " (still changing)"
		}
		lines = append(lines, line)
	}
	return strings.Join(append(lines, r.Lines()...), "\n")
}

// report makes the reply, and the error of an outcome that is no success.
func (t *attempt) report(after *see.Look, judged verdict, settled bool) (*Result, error) {
	result := &Result{
		Verb: t.intent.Verb, Target: t.subject, Settled: settled, ChangeList: see.ChangeList{Changes: []see.Change{}},
		outcome: receipts.NewOutcome(judged.state, t.intent.Mechanism), window: t.intent.Window, private: t.private,
	}
	result.outcome.Units = t.units
	if after != nil && !t.opts.NoObserve {
		t.addSuccessor(result, after)
	}
	if judged.state.Succeeded() {
		if judged.detail != "" {
			result.Notes = append(result.Notes, judged.detail)
		}
		return result, nil
	}
	failure := desktop.Errorf(desktop.InteractionFailed, "%s", judged.detail).AfterSending().
		WithHint("do not just repeat it; look at the changes, or run `deskhand see`")
	if judged.failure != nil {
		failure.Code = desktop.AsError(judged.failure).Code
	}
	return result, failure
}

func (t *attempt) addSuccessor(result *Result, after *see.Look) {
	changes := t.observer.WindowChanges(t.before, after)
	if len(after.Windows) > 0 {
		w := after.Window()
		known, picture := t.shown, t.picture
		if w.ID != t.before.Window().ID {
			// The caller may know the owner from before its dialog opened.
			known, picture = &snapshot.View{}, nil
			if earlier := t.store.Newest(t.session, func(s *snapshot.Snapshot) bool { return s.View.Window().Is(w) }); earlier != nil {
				known = earlier.View
			}
		}
		changes = append(changes, see.Changes(known, after.View, t.private)...)
		result.SnapshotID, result.WindowID = t.observer.Keep(t.session, snapshot.Snapshot{View: after.View, Picture: picture}), w.ID
	}
	hasFocus := func(look *see.Look) bool {
		return slices.ContainsFunc(look.Desktop, func(w desktop.Window) bool { return w.Focused && w.App.Process == t.intent.Window.App.Process })
	}
	if result.TookFocus = !t.intent.Foreground && !hasFocus(t.before) && hasFocus(after); result.TookFocus {
		result.Notes = append(result.Notes, "the app took the focus by itself")
	}
	result.ChangeList = see.FitChanges(changes, after.View, t.opts.Budget, append([]string{result.Headline()}, result.Notes...)...)
}

// Kept is the successor, or nil.
func (r *Result) Kept() *string { return r.SnapshotID }

// Recap is the headline with the notes, and none of the changes.
func (r *Result) Recap() string {
	return strings.Join(append([]string{r.Headline()}, r.Notes...), "; ")
}
