package act

import (
	"cmp"
	"context"
	"slices"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/see"
	"github.com/deskhand/deskhand/snapshot"
)

// hasEvidence reports whether something changed that only the action explains.
func (t *attempt) hasEvidence(after *see.Look) bool {
	if t.appWindowsChanged(t.before, after) {
		return true
	}
	return t.shows(t.before.View, after.View)
}

// shows reports whether a difference between two views is the action's doing.
func (t *attempt) shows(was, now *snapshot.View) bool {
	// content sums up the present state of each subject that needs watching.
	content := map[desktop.Handle]string{}
	for _, d := range see.Diff(was, now) {
		subject := d.Subject(was, now)
		switch ever, _ := t.past.MovedUnasked(subject); {
		case t.movesByItself(d, subject) || t.isSideEffect(d):
		case !ever && !onlyDigitsDiffer(d):
			return true
		default:
			e := cmp.Or(d.Now, d.Was)
			content[subject] += e.Name + "\n" + e.Value + "\n"
		}
	}
	for subject, text := range content {
		if t.standsStill(subject, text) {
			return true
		}
	}
	return false
}

// evidenceAround judges an action on an element that is scrolled away. A look at
// the window leaves out its row, which is the likeliest thing to change.
func (t *attempt) evidenceAround(ctx context.Context, on *target) check {
	row := cmp.Or(on.shown.Container, on.element.Handle)
	was, err := t.observer.ReadPart(ctx, on.window, row)
	if err != nil {
		return nil
	}
	return func(ctx context.Context, after *see.Look) verdict {
		if judged := t.anyEvidence(ctx, after); judged == confirmed {
			return judged
		}
		now, err := t.observer.ReadPart(ctx, on.window, row)
		if desktop.HasCode(err, desktop.ElementNotFound) {
			return verdict{state: receipts.ConfirmedChange, detail: "it was out of view, and is gone"}
		}
		if err != nil || !t.shows(was.View, now.View) {
			return unverified
		}
		return verdict{state: receipts.ConfirmedChange, detail: "the change is out of view; `find` or `text` shows it"}
	}
}

// withoutClosed is a look less the dialogs that have closed since. A name typed
// into one is new to the list in which it then appears.
func withoutClosed(earlier, later *see.Look) *see.Look {
	view := &snapshot.View{Elements: slices.Clone(earlier.Elements)}
	closed := make([]bool, len(view.Elements))
	for i := range view.Elements {
		e := &view.Elements[i]
		if closed[i] = e.Parent >= 0 && closed[e.Parent] || e.Role == desktop.RoleDialog && later.ByHandle(e.Handle) == nil; closed[i] {
			e.Name, e.Value = "", ""
		}
	}
	view.Windows = earlier.Windows
	return &see.Look{View: view, Desktop: earlier.Desktop}
}

// differs reports whether a window is still changing, clocks and spinners aside.
func (t *attempt) differs(earlier, later *see.Look) bool {
	return t.appWindowsChanged(earlier, later) || earlier.Window() != later.Window() ||
		slices.ContainsFunc(see.Diff(earlier.View, later.View), func(d see.Difference) bool {
			return !t.movesByItself(d, d.Subject(earlier.View, later.View))
		})
}

// appWindowsChanged ignores other apps, whose windows come and go as they please.
func (t *attempt) appWindowsChanged(earlier, later *see.Look) bool {
	own := func(look *see.Look) []desktop.WindowID {
		var ids []desktop.WindowID
		for _, w := range look.Desktop {
			if see.Listable(w) && w.App.Process == t.before.Window().App.Process {
				ids = append(ids, w.ID)
			}
		}
		slices.Sort(ids)
		return ids
	}
	return !slices.Equal(own(earlier), own(later))
}

// isSideEffect recognises what any input causes whether or not it works: focus,
// hover, and a menu that closes under a click.
func (t *attempt) isSideEffect(d see.Difference) bool {
	inMenu := func(e *snapshot.Element) bool { return e.Role == desktop.RoleMenuItem || e.Role == desktop.RoleMenu }
	switch d.Kind {
	case see.Removed:
		return t.intent.Role == desktop.RoleMenuItem && inMenu(d.Was)
	case see.Changed:
		incidental := desktop.Focused
		if len(t.intent.Chords) > 0 {
			// Moving the focus is all that some keys are for.
			incidental = 0
		} else if inMenu(d.Now) {
			incidental |= desktop.Selected | desktop.Expanded | desktop.Collapsed
		}
		was, now := *d.Was, *d.Now
		return !d.Placed && was.State&^incidental == now.State&^incidental && was.Name == now.Name && was.Value == now.Value &&
			was.ValueLength == now.ValueLength && was.Before == now.Before && was.After == now.After
	default:
		return false
	}
}
