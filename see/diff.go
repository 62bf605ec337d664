package see

import (
	"slices"
	"sort"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/snapshot"
)

// ChangeKind says what became of an element.
type ChangeKind string

// The kinds of change.
const (
	Added   ChangeKind = "added"
	Removed ChangeKind = "removed"
	// Renamed is the same native object under a new ID, since its role, name or
	// context has changed.
	Renamed ChangeKind = "renamed"
	// Changed is a new value, state or window title.
	Changed ChangeKind = "changed"
	// Moved is a new parent or a new place among its siblings, and nothing else.
	Moved ChangeKind = "moved"
)

// Difference is one element that differs between two views.
type Difference struct {
	Kind ChangeKind
	// Was is nil for an added element, and Now for a removed one.
	Was, Now *snapshot.Element
	// Placed says that the element is new where it is: under Now's parent,
	// after the sibling After, or first if that is 0.
	Placed bool
	After  snapshot.ElementID
}

// Diff lists what differs, following native objects: the removed elements
// first, then the others in the new view's order.
func Diff(old, now *snapshot.View) []Difference {
	if old.Hash == now.Hash && old.Hash != 0 {
		return nil
	}
	was := make(map[desktop.Handle]int, len(old.Elements))
	for i := range old.Elements {
		if !old.Elements[i].Folded {
			was[old.Elements[i].Handle] = i
		}
	}
	stayed := inPlace(old, now, was)
	kept := make([]bool, len(old.Elements))
	lastChild := map[int]snapshot.ElementID{}
	var changed []Difference
	for i := range now.Elements {
		e := &now.Elements[i]
		if e.Folded {
			continue
		}
		d := Difference{Kind: Added, Now: e, Placed: !stayed[i]}
		if d.Placed {
			d.After = lastChild[e.Parent]
		}
		lastChild[e.Parent] = e.ID
		if at, ok := was[e.Handle]; ok {
			kept[at], d.Was = true, &old.Elements[at]
			d.Kind = kindOfChange(d)
		}
		if d.Kind != "" {
			changed = append(changed, d)
		}
	}
	var removed []Difference
	for i := range old.Elements {
		if !kept[i] && !old.Elements[i].Folded {
			removed = append(removed, Difference{Kind: Removed, Was: &old.Elements[i]})
		}
	}
	return append(removed, changed...)
}

// span is the ends of a slider, which its line shows.
func span(e *snapshot.Element) [2]float64 {
	if e.Role != desktop.RoleSlider || e.Range == nil || !(e.Range.Max > e.Range.Min) {
		return [2]float64{}
	}
	return [2]float64{e.Range.Min, e.Range.Max}
}

func kindOfChange(d Difference) ChangeKind {
	was, now := d.Was, d.Now
	switch {
	case was.ID != now.ID:
		return Renamed
	case was.Name != now.Name || was.Value != now.Value || was.ValueLength != now.ValueLength || was.State != now.State ||
		was.Before != now.Before || was.After != now.After || span(was) != span(now):
		return Changed
	case d.Placed:
		return Moved
	}
	return ""
}

// inPlace marks the elements of now that need not move to get from one order to
// the other: of those with the same parent as before, the most that kept their order.
func inPlace(old, now *snapshot.View, was map[desktop.Handle]int) []bool {
	parentOf := func(view *snapshot.View, e *snapshot.Element) desktop.Handle {
		if e.Parent < 0 {
			return ""
		}
		return view.Elements[e.Parent].Handle
	}
	siblings := map[int][]int{}
	for i := range now.Elements {
		e := &now.Elements[i]
		if at, ok := was[e.Handle]; ok && !e.Folded && parentOf(old, &old.Elements[at]) == parentOf(now, e) {
			siblings[e.Parent] = append(siblings[e.Parent], i)
		}
	}
	stayed := make([]bool, len(now.Elements))
	for _, indexes := range siblings {
		oldOrder := mapped(indexes, func(i int) int { return was[now.Elements[i].Handle] })
		for _, at := range longestRise(oldOrder) {
			stayed[indexes[at]] = true
		}
	}
	return stayed
}

// longestRise gives the positions of a longest increasing subsequence.
func longestRise(values []int) []int {
	var tails []int
	previous := make([]int, len(values))
	for i, value := range values {
		length := sort.Search(len(tails), func(n int) bool { return values[tails[n]] >= value })
		if previous[i] = -1; length > 0 {
			previous[i] = tails[length-1]
		}
		if length == len(tails) {
			tails = append(tails, i)
		}
		tails[length] = i
	}
	var rise []int
	for at := tails[len(tails)-1]; at >= 0; at = previous[at] {
		rise = append(rise, at)
	}
	slices.Reverse(rise)
	return rise
}
