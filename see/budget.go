package see

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/snapshot"
)

// The bounds of --budget, in bytes.
const (
	DefaultBudget = 16_000
	leastBudget   = 500
	mostBudget    = 10_000_000
	// reserve is kept for the snapshot's ID and the line that announces a cut.
	reserve = 170
)

// Budget bounds the text of a reply.
type Budget struct {
	Bytes int `json:"budget,omitempty" help:"most bytes of text (default 16000)"`
}

// Validate refuses a budget that could hold nothing, or anything.
func (b Budget) Validate() error {
	if b.Bytes != 0 && (b.Bytes < leastBudget || b.Bytes > mostBudget) {
		return desktop.Errorf(desktop.InvalidArgument, "--budget %d is out of range", b.Bytes).WithHint("give %d to %d bytes", leastBudget, mostBudget)
	}
	return nil
}

// room is the bytes left for lines once those of extra are written.
func (b Budget) room(extra ...string) int {
	room := cmp.Or(b.Bytes, DefaultBudget) - reserve
	for _, text := range extra {
		room -= len(text)
	}
	return max(room, 0)
}

// Truncation announces a cut.
type Truncation struct {
	Omitted int `json:"omitted"`
	// Warning says what was cut and how to get it.
	Warning string `json:"warning"`
}

func cut(omitted int, format string, args ...any) *Truncation {
	if omitted == 0 {
		return nil
	}
	return &Truncation{omitted, fmt.Sprintf("+%d ", omitted) + fmt.Sprintf(format, args...)}
}

// The ranks in which elements get a share of the budget.
const (
	rankFocus = iota
	rankUrgent
	rankDialogText
	rankControl
	rankText
	rankBlocked
)

// ranks puts the focus first, and then the controls and the text of dialogs and menus.
func ranks(view *snapshot.View) []int {
	ranked := make([]int, len(view.Elements))
	onTop := make([]bool, len(view.Elements))
	for i := range view.Elements {
		e := &view.Elements[i]
		onTop[i] = e.Window != view.Window().ID ||
			e.Parent >= 0 && (onTop[e.Parent] || e.Role == desktop.RoleDialog || e.Role == desktop.RoleAlert || e.Role == desktop.RoleMenu)
		switch {
		case e.Blocked:
			ranked[i] = rankBlocked
		case e.Role == desktop.RoleRow || e.Role == desktop.RoleCell || !e.Role.IsControl():
			ranked[i] = rankText
			// The rows of a file dialog must not push out its buttons.
			if onTop[i] && e.Role.IsControl() {
				ranked[i] = rankControl
			} else if onTop[i] {
				ranked[i] = rankDialogText
			}
		case onTop[i]:
			ranked[i] = rankUrgent
		default:
			ranked[i] = rankControl
		}
		if e.State.Has(desktop.Focused) && !e.Blocked {
			ranked[i] = rankFocus
		}
	}
	return ranked
}

// candidates presents the elements of a view that are not folded or too deep.
// An entry with no ID is not to be shown. top is the element that is not
// indented under, or -1.
func candidates(view *snapshot.View, top, depth int) []Element {
	shown := make([]Element, len(view.Elements))
	for i := range view.Elements {
		e := &view.Elements[i]
		switch {
		case e.Folded:
		case depth > 0 && e.Depth > depth:
			at := e.Parent
			for view.Elements[at].Depth > depth {
				at = view.Elements[at].Parent
			}
			shown[at].Deeper++
		default:
			shown[i] = present(view, e)
			if e.Parent >= 0 && e.Parent != top {
				shown[i].indent = shown[e.Parent].indent + 1
			}
		}
	}
	return shown
}

// fit chooses the elements of a whole view that fit in room, by rank.
func fit(view *snapshot.View, depth, room int) (chosen []Element, cutOff *Truncation) {
	// The first line of the reply already stands for a window that is alone.
	top := -1
	if len(view.Elements) > 0 && view.Elements[0].Window == view.Window().ID && view.Elements[0].Before+view.Elements[0].After == 0 {
		top = 0
	}
	shown, ranked := candidates(view, top, depth), ranks(view)
	taken := make([]bool, len(shown))
	for rank := rankFocus; rank <= rankBlocked; rank++ {
		for i := range shown {
			if ranked[i] != rank || shown[i].ID == 0 || i == top {
				continue
			}
			if rank == rankFocus {
				// A long text must neither lose its place nor take all the others'.
				shown[i] = shown[i].within(room / 2)
			}
			cost := 0
			for at := i; at >= 0 && at != top && !taken[at] && cost <= room; at = view.Elements[at].Parent {
				cost += len(shown[at].line()) + 1
			}
			if cost > room {
				continue
			}
			room -= cost
			for at := i; at >= 0 && at != top && !taken[at]; at = view.Elements[at].Parent {
				taken[at] = true
			}
		}
	}
	chosen = []Element{}
	omitted := 0
	var root, holder snapshot.ElementID
	for i, e := range shown {
		if view.Elements[i].Parent < 0 {
			root = e.ID
		}
		if taken[i] {
			if e.ParentID != 0 && view.Elements[i].Parent == top {
				e.ParentID = 0
			}
			chosen = append(chosen, e)
		} else if e.ID != 0 && i != top {
			omitted, holder = omitted+1, cmp.Or(holder, root)
		}
	}
	return chosen, cut(omitted, "elements over the budget: see --root %s, or find TEXT", holder)
}

// fitting is a call of [fit] with its result.
type fitting struct {
	depth, room int
	chosen      []Element
	cutOff      *Truncation
}

// fit is [fit] of the look's view, done once for a window that is polled.
func (l *Look) fit(depth, room int) ([]Element, *Truncation) {
	last := l.derived.fitting.Load()
	if last == nil || last.depth != depth || last.room != room {
		last = &fitting{depth: depth, room: room}
		last.chosen, last.cutOff = fit(l.View, depth, room)
		l.derived.fitting.Store(last)
	}
	return slices.Clone(last.chosen), last.cutOff
}

// pageOfElements is [page] with the first element shortened to fit.
func pageOfElements(elements []Element, room int, line func(Element) string) []Element {
	if len(elements) > 0 {
		elements[0] = elements[0].within(room)
	}
	return page(elements, room, line)
}

// page takes lines in order until room is used up, and always the first.
func page[T any](items []T, room int, line func(T) string) []T {
	for i, item := range items {
		if room -= len(line(item)) + 1; room < 0 && i > 0 {
			return items[:i]
		}
	}
	return items
}
