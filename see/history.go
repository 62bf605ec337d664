package see

import (
	"maps"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/snapshot"
)

// History is what the looks at a window have shown of how its elements change.
// It tells a clock or a log from an action's effect.
type History struct {
	// since and until bound the looks. lastLook is the one just before an action.
	since, until, lastLook time.Time
	motions                map[desktop.Handle]motion
}

// motion is the last change to an element's content, or to what it holds.
type motion struct {
	at time.Time
	// unasked says that no action was under way.
	unasked bool
	// longestRest is the longest that it has stood still since it last changed unasked.
	longestRest time.Duration
}

// Subject is the element whose history a difference belongs to: the one that
// changed, or the one that gained or lost it. It is "" for a move of the focus,
// and for a dialog or window.
func (d Difference) Subject(old, now *snapshot.View) desktop.Handle {
	view, e := now, d.Now
	switch {
	case d.Kind == Removed:
		view, e = old, d.Was
	case d.Kind == Added:
	case d.Was.Name == e.Name && d.Was.Value == e.Value && (d.Was.State^e.State)&^desktop.Focused == 0:
		return ""
	default:
		return e.Handle
	}
	if e.Parent < 0 || e.Role == desktop.RoleDialog {
		return ""
	}
	return "in " + view.Elements[e.Parent].Handle
}

func (h *History) record(differences []Difference, old, view *snapshot.View, before, now time.Time, unasked bool) {
	const most = 2000
	if len(h.motions) > most {
		clear(h.motions)
		h.since = now
	}
	moved := map[desktop.Handle]motion{}
	for _, d := range differences {
		if d.Kind == Added {
			// Its stillness counts from now, though appearing is no sign that it moves.
			moved[d.Now.Handle] = motion{at: now}
		}
		subject, change := d.Subject(old, view), motion{at: now, unasked: unasked}
		if !unasked {
			change.longestRest = h.restUntil(subject, before)
		}
		moved[subject] = change
	}
	delete(moved, "")
	maps.Copy(h.motions, moved)
}

func (h History) restUntil(subject desktop.Handle, until time.Time) time.Duration {
	last, changed := h.motions[subject]
	if !changed {
		return until.Sub(h.since)
	}
	return max(last.longestRest, until.Sub(last.at))
}

// Rest is the longest that a subject is known to have stood still. Whatever
// changes by itself at a steady rate does so less often than that.
func (h History) Rest(subject desktop.Handle) time.Duration { return h.restUntil(subject, h.until) }

// MovedUnasked reports whether a subject's last change was no action's doing,
// and whether that showed in the very look before the action.
func (h History) MovedUnasked(subject desktop.Handle) (ever, justNow bool) {
	last := h.motions[subject]
	return last.unasked, last.unasked && last.at.Equal(h.lastLook)
}
