package see

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/snapshot"
)

// The changes to windows outside the observed one.
const (
	WindowOpened ChangeKind = "window_opened"
	WindowClosed ChangeKind = "window_closed"
)

// Change is a difference as replies give it.
type Change struct {
	Kind ChangeKind `json:"change"`
	// Element is as it is now, or as it was if it is gone.
	Element
	// PreviousID is set when the element was renamed.
	PreviousID snapshot.ElementID `json:"previous_id,omitempty"`
	// Placed says that the element is new where it is: under its parent, after
	// AfterID, or first.
	Placed  bool               `json:"placed,omitempty"`
	AfterID snapshot.ElementID `json:"after_id,omitempty"`
	// Within counts the elements that were removed with this one.
	Within int `json:"removed_within,omitempty"`
	// App names the app of a window that opened or closed.
	App string `json:"app,omitempty"`
	// Lost names the states that a changed element no longer has.
	Lost []string `json:"lost_states,omitempty"`

	// sameValue says that something other than the value has changed.
	sameValue bool
	// implied says that the change is a loss of focus which another change explains.
	implied bool
}

// String is the change's line.
func (c Change) String() string {
	switch c.Kind {
	case WindowOpened:
		return fmt.Sprintf("+ %s (see --window-id %d)", c.window(), c.WindowID)
	case WindowClosed:
		return "- " + c.window()
	case Added:
		return "+ " + c.line()
	case Removed:
		line := "- " + (&snapshot.Element{ID: c.ID, Role: c.Role, Name: c.Label}).Describe()
		if c.Within > 0 {
			line += fmt.Sprintf(" and %d within", c.Within)
		}
		return line
	case Renamed:
		line := fmt.Sprintf("%s -> %s renamed %s", c.PreviousID, c.ID, strings.TrimPrefix(c.Element.String(), c.ID.String()+" "))
		return line + c.inContext() + c.place()
	default:
		return "~ " + c.altered() + c.place()
	}
}

// altered is the element's line with what it has lost, and without a long value
// that the caller has already.
func (c Change) altered() string {
	const longestRepeated = 40
	shown := c.Element
	if c.sameValue && max(len(c.Value), c.ValueLength) > longestRepeated {
		shown.Value, shown.ValueLength, shown.States = "", 0, append([]string{"= (as before)"}, c.States...)
	}
	if len(c.Lost) > 0 {
		return shown.String() + " (no longer " + strings.Join(c.Lost, ", ") + ")"
	}
	return shown.String()
}

func (c Change) window() string {
	return DescribeWindow(desktop.Window{ID: c.WindowID, Title: c.Label, App: desktop.App{Name: c.App}})
}

func (e Element) inContext() string {
	if e.Context == "" || e.Context == e.Label {
		return ""
	}
	return " in " + desktop.QuoteWithin(e.Context, 80)
}

func (c Change) place() string {
	switch {
	case !c.Placed:
		return ""
	case c.AfterID != 0:
		return " moved after " + c.AfterID.String()
	case c.ParentID != 0:
		return " moved first in " + c.ParentID.String()
	}
	return " moved first"
}

// Changes lists what differs between two views, without a budget. The value of
// an element that holds one of the private texts is only counted.
func Changes(old, now *snapshot.View, private []string) []Change {
	differences := Diff(old, now)
	changes := make([]Change, 0, len(differences))
	// leader is the change that a removed or added element's children belong to.
	leader := map[*snapshot.Element]int{}
	focusWentOn := slices.ContainsFunc(differences, func(d Difference) bool {
		return d.Now != nil && d.Now.State.Has(desktop.Focused|desktop.Modal)
	})
	for _, d := range differences {
		view, e := now, d.Now
		if d.Kind == Removed {
			view, e = old, d.Was
		}
		parent, nested := -1, false
		if e.Parent >= 0 {
			parent, nested = leader[&view.Elements[e.Parent]]
		}
		if d.Kind == Removed && nested {
			leader[e] = parent
			changes[parent].Within++
			continue
		}
		change := Change{Kind: d.Kind, Element: present(view, e), Placed: d.Placed, AfterID: d.After}
		if d.Kind == Renamed {
			change.PreviousID = d.Was.ID
		}
		if d.Kind == Changed || d.Kind == Moved {
			change.Lost = filter(present(old, d.Was).States, func(state string) bool { return !slices.Contains(change.States, state) })
			change.sameValue = d.Was.Value == e.Value && d.Was.ValueLength == e.ValueLength
			change.implied = focusWentOn && onlyLostFocus(d)
		}
		if d.Kind == Added && nested {
			change.indent = changes[parent].indent + 1
		}
		if d.Kind == Added || d.Kind == Removed {
			leader[e] = len(changes)
		}
		if d.Kind == Removed || echoes(e, private) {
			change.Value, change.ValueLength = "", max(e.ValueLength, utf8.RuneCountInString(e.Value))
		}
		changes = append(changes, change)
	}
	return changes
}

func onlyLostFocus(d Difference) bool {
	unfocused := *d.Was
	unfocused.State &^= desktop.Focused
	d.Was = &unfocused
	return kindOfChange(d) == ""
}

func echoes(e *snapshot.Element, private []string) bool {
	return e.Range == nil && slices.ContainsFunc(private, func(text string) bool {
		text = strings.TrimSpace(text)
		// A long text is known by its start, since a value holds only that.
		return text != "" && strings.Contains(e.Value, strings.TrimSuffix(desktop.Shorten(text, 64), "…")) ||
			e.ValueLength > 0 && e.State.Has(desktop.Editable)
	})
}

// WindowChanges lists the windows that opened or closed and are in neither view.
func (o *Observer) WindowChanges(before, after *Look) []Change {
	var changes []Change
	missing := func(kind ChangeKind, from, in *Look) {
		for _, w := range o.redact(from.Desktop) {
			_, stayed := w.Among(in.Desktop)
			if _, inView := from.WindowByID(w.ID); !stayed && Listable(w) && (!inView || from.Window().ID == w.ID || from.Window().ID == 0) {
				changes = append(changes, Change{Kind: kind, App: w.App.Name, Element: Element{Role: desktop.RoleWindow, Label: w.Title, WindowID: w.ID, Bounds: w.Bounds}})
			}
		}
	}
	missing(WindowClosed, before, after)
	missing(WindowOpened, after, before)
	return changes
}

// ChangeList is changes that fit a budget.
type ChangeList struct {
	Changes    []Change    `json:"changes"`
	Truncation *Truncation `json:"truncation,omitempty"`
}

// FitChanges keeps the changes that fit: new dialogs and the focus first, then
// controls, then text, and what is gone last.
func FitChanges(changes []Change, now *snapshot.View, budget Budget, extra ...string) ChangeList {
	rankOf := map[snapshot.ElementID]int{}
	for i, rank := range ranks(now) {
		rankOf[now.Elements[i].ID] = rank
	}
	room := budget.room(extra...)
	taken := make([]bool, len(changes))
	for rank := rankFocus; rank <= rankBlocked; rank++ {
		for i, change := range changes {
			own := rankOf[change.ID]
			switch {
			case change.WindowID != 0:
				own = rankFocus
			case change.Kind == Removed:
				own = rankBlocked
			}
			if own != rank || room <= 0 {
				continue
			}
			if cost := len(change.String()) + 1; cost <= room {
				taken[i], room = true, room-cost
			}
		}
	}
	list := ChangeList{Changes: []Change{}}
	for i, change := range changes {
		if taken[i] {
			list.Changes = append(list.Changes, change)
		}
	}
	list.Truncation = cut(len(changes)-len(list.Changes), "changes over the budget: see --window-id %d", now.Window().ID)
	return list
}

// Lines is the text form of the changes.
func (l ChangeList) Lines() []string {
	lines := mapped(filter(l.Changes, func(c Change) bool { return !c.implied }), Change.String)
	if l.Truncation != nil {
		lines = append(lines, "("+l.Truncation.Warning+")")
	}
	return lines
}
