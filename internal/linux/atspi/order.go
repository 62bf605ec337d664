package atspi

import (
	"cmp"
	"slices"

	"github.com/deskhand/deskhand/desktop"
)

// arrange puts a node's children in reading order. Widget toolkits list them
// in the order they were made, which for a GTK 3 grid is backwards.
func arrange(parent *desktop.Node) {
	children := parent.Children
	placed := true
	var whole desktop.Rect
	for _, child := range children {
		whole = whole.Union(child.Bounds)
		placed = placed && (!child.Bounds.Empty() || len(child.Children) == 0 && !child.State.Has(desktop.Offscreen))
	}
	if parent.Bounds.Empty() && parent.Role == desktop.RoleGroup {
		parent.Bounds = whole
	}
	if !placed || parent.Role == desktop.RoleTabList {
		return
	}
	slices.SortStableFunc(children, func(a, b *desktop.Node) int { return cmp.Compare(a.Bounds.Y, b.Bounds.Y) })
	for len(children) > 0 {
		bottom, n := children[0].Bounds.Y+children[0].Bounds.Height, 1
		for n < len(children) && children[n].Bounds.Center().Y < bottom {
			n++
		}
		slices.SortStableFunc(children[:n], func(a, b *desktop.Node) int { return cmp.Compare(a.Bounds.X, b.Bounds.X) })
		children = children[n:]
	}
}
