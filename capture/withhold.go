package capture

import (
	"slices"

	"github.com/deskhand/deskhand/desktop"
)

// A window manager draws the title outside a window's bounds.
const (
	titleBarHeight = 48
	borderWidth    = 8
)

// withhold blanks what can be seen of the withheld ones among windows.
func (sc *scene) withhold(req *Request, windows []desktop.Window) {
	for i, w := range windows {
		if !w.OnScreen || !req.withholds(w) {
			continue
		}
		visible := []desktop.Rect{withDecoration(w).Intersect(sc.bounds)}
		for _, front := range windows[:i] {
			if solid(front) && !req.withholds(front) {
				visible = subtract(visible, front.Bounds)
			}
		}
		for _, area := range visible {
			if area.Empty() || slices.Contains(sc.blanked, area) {
				continue
			}
			sc.fill(sc.toPixels(area), blankColour)
			sc.blanked = append(sc.blanked, area)
			if !slices.Contains(sc.withheld, w.ID) {
				sc.withheld = append(sc.withheld, w.ID)
			}
		}
	}
}

func withDecoration(w desktop.Window) desktop.Rect {
	if w.Kind != desktop.NormalWindow && w.Kind != desktop.DialogWindow {
		return w.Bounds
	}
	b := w.Bounds
	return desktop.Rect{X: b.X - borderWidth, Y: b.Y - titleBarHeight, Width: b.Width + 2*borderWidth, Height: b.Height + titleBarHeight + borderWidth}
}

// subtract is what remains of areas outside hole.
func subtract(areas []desktop.Rect, hole desktop.Rect) []desktop.Rect {
	var rest []desktop.Rect
	for _, a := range areas {
		cut := a.Intersect(hole)
		if cut.Empty() {
			rest = append(rest, a)
			continue
		}
		right, bottom := cut.X+cut.Width, cut.Y+cut.Height
		rest = append(rest,
			desktop.Rect{X: a.X, Y: a.Y, Width: a.Width, Height: cut.Y - a.Y},
			desktop.Rect{X: a.X, Y: bottom, Width: a.Width, Height: a.Y + a.Height - bottom},
			desktop.Rect{X: a.X, Y: cut.Y, Width: cut.X - a.X, Height: cut.Height},
			desktop.Rect{X: right, Y: cut.Y, Width: a.X + a.Width - right, Height: cut.Height},
		)
	}
	return slices.DeleteFunc(rest, desktop.Rect.Empty)
}
