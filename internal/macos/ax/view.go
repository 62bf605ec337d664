package ax

import "github.com/deskhand/deskhand/desktop"

// everywhere is the view of an element that nothing cuts off.
func everywhere() desktop.Rect {
	const far = 1 << 30
	return desktop.Rect{X: -far, Y: -far, Width: 2 * far, Height: 2 * far}
}

// isSurface reports whether a role is drawn in a window of its own, and so is
// not cut off by what holds it.
func isSurface(role string) bool {
	return role == "AXWindow" || role == "AXSheet" || role == "AXPopover" || role == "AXDrawer"
}

// clips reports whether a role cuts off the children that reach outside it.
func clips(role string) bool { return role == "AXScrollArea" || isSurface(role) }

func narrow(view, frame desktop.Rect) desktop.Rect {
	if frame.Empty() {
		return view
	}
	return view.Intersect(frame)
}

func outOfView(n *desktop.Node, view desktop.Rect) bool {
	switch b := n.Bounds; {
	case b == desktop.Rect{} || isSurface(n.NativeRole):
		return false
	case b.Empty():
		// Chromium flattens what is scrolled away against the edge. A flat
		// container may still hold children that show.
		return (n.Role.IsControl() || isLeaf(n)) && atEdge(b, view)
	default:
		return !b.Overlaps(view)
	}
}

func atEdge(b, view desktop.Rect) bool {
	return b.Y <= view.Y || b.Y >= view.Y+view.Height-1 || b.X < view.X || b.X >= view.X+view.Width-1
}

// isAbove reports whether a row that is out of view comes before the view.
func isAbove(row, view desktop.Rect) bool { return row != desktop.Rect{} && row.Y+row.Height <= view.Y }

// isBelow reports whether a row starts after the view.
func isBelow(row, view desktop.Rect) bool {
	return row != desktop.Rect{} && row.Y >= view.Y+view.Height-1
}
