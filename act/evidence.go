package act

import (
	"regexp"
	"slices"
	"sync"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/see"
	"github.com/deskhand/deskhand/snapshot"
)

// hasEvidence reports whether something changed that only the action explains.
func (t *attempt) hasEvidence(after *see.Look) bool {
	if t.appWindowsChanged(t.before, after) {
		return true
	}
	return slices.ContainsFunc(see.Diff(t.before.View, after.View), func(d see.Difference) bool {
		return !t.movesByItself(d) && !t.isSideEffect(d)
	})
}

// differs reports whether a window is still changing, clocks and spinners aside.
func (t *attempt) differs(earlier, later *see.Look) bool {
	return t.appWindowsChanged(earlier, later) || earlier.Window() != later.Window() ||
		slices.ContainsFunc(see.Diff(earlier.View, later.View), func(d see.Difference) bool { return !t.movesByItself(d) })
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

var (
	clockTime = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+:\d\d(:\d\d)?([.,]\d+)?`) })
)

// movesByItself recognises what was changing before the action, and a clock or
// running progress bar even when it was not seen to.
func (t *attempt) movesByItself(d see.Difference) bool {
	was, now := d.Was, d.Now
	switch {
	case was == nil || now == nil:
		return false
	case t.restless[now.Handle]:
		return true
	case now.Role == desktop.RoleProgress:
		return was.Range == nil || was.Range.Current != 0
	case now.Role.IsControl() || was.Name == now.Name:
		return false
	}
	return clockTime().ReplaceAllString(was.Name, "") == clockTime().ReplaceAllString(now.Name, "")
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
