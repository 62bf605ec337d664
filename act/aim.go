package act

import (
	"context"
	"slices"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/see"
	"github.com/deskhand/deskhand/snapshot"
)

// activate gives the keyboard to w and reads the window again, since what
// activation changes is not the action's effect.
func (t *attempt) activate(ctx context.Context, w desktop.Window, raise bool) error {
	windows, err := t.platform.Inventory.Windows(ctx)
	if err != nil {
		return err
	}
	now, _ := w.Among(windows)
	// An open menu holds the input already, and would close.
	menuOpen := slices.ContainsFunc(t.before.Windows, func(member desktop.Window) bool { return member.Kind == desktop.PopupWindow })
	if w.ID == 0 || !see.Listable(w) || menuOpen || now.Focused && now.OnScreen && !raise {
		return nil
	}
	if err := t.platform.Input.Activate(ctx, w); err != nil {
		return err
	}
	if now.Focused {
		return nil
	}
	// The app hears of its focus a moment after the window system gives it.
	return t.await(ctx, quietForWindows+t.before.Lag, func() bool { return t.before.NoTree != nil || t.before.Focus() != nil })
}

// aim finds the point at which a pointer event reaches a target. For real input
// it brings the window to the front first. It checks the target once more.
func (t *attempt) aim(ctx context.Context, on *target, how desktop.Delivery) (desktop.Point, error) {
	if how == desktop.Global {
		if err := t.activate(ctx, on.window, false); err != nil {
			return desktop.Point{}, err
		}
	}
	point, err := t.reach(ctx, on, how)
	if how == desktop.Global && desktop.HasCode(err, desktop.TargetBlocked) && see.TopModal(t.before.View) == nil {
		// A window can have the focus without being on top.
		if err := t.activate(ctx, on.window, true); err != nil {
			return point, err
		}
		return t.reach(ctx, on, how)
	}
	return point, err
}

func (t *attempt) reach(ctx context.Context, on *target, how desktop.Delivery) (desktop.Point, error) {
	points := []desktop.Point{on.point}
	if on.element != nil {
		area, err := t.visibleArea(ctx, on, how)
		if err != nil {
			return desktop.Point{}, err
		}
		points = t.pointsIn(area, on.element)
	} else if now, _ := on.window.Among(t.before.Desktop); now.Bounds != on.window.Bounds {
		return desktop.Point{}, stale("the window moved as it came to the front")
	}
	if how == desktop.Targeted {
		return points[0], nil
	}
	var cover string
	for _, point := range points {
		var err error
		if cover, err = t.coverAt(ctx, on, point); cover == "" || err != nil {
			return point, err
		}
	}
	return desktop.Point{}, desktop.Errorf(desktop.TargetBlocked, "the pointer would land on %s, not on the target", cover).
		WithHint("move or close what covers it, or move the window with `deskhand window move`")
}

// coverAt names what lies over a target at a point, or is empty if nothing does.
func (t *attempt) coverAt(ctx context.Context, on *target, p desktop.Point) (string, error) {
	above, err := t.platform.Inventory.WindowAt(ctx, p)
	if err != nil || t.drawnInPopup(on, above) {
		return "", err
	}
	if w, known := desktop.FindWindow(t.before.Desktop, above); above != on.window.ID && known {
		return "a window of " + desktop.AppName(w.App.Name), nil
	} else if above != on.window.ID {
		return "the edge of the screen", nil
	}
	if on.element == nil || t.platform.HitTester == nil || !see.Listable(on.window) {
		return "", nil
	}
	hit, err := t.platform.HitTester.ElementsAt(ctx, on.window, p)
	if err != nil || slices.Contains(hit, on.element.Handle) {
		return "", err
	}
	around := slices.Collect(t.before.Lineage(on.element.Handle))
	for _, h := range hit {
		for top := range t.before.Lineage(h) {
			// A styled checkbox lies under its own small picture.
			ownFace := !top.Role.IsControl() && top.Bounds.Width <= 2*on.element.Bounds.Width && top.Bounds.Height <= 2*on.element.Bounds.Height
			if slices.Contains(around, top) || ownFace && top.Role != desktop.RoleStaticText {
				return "", nil
			}
			return (&snapshot.Element{Role: top.Role, Name: top.Name}).Describe(), nil
		}
	}
	return "", nil
}

// drawnInPopup reports whether a target belongs to an open menu or list, which
// is in its owner's tree but has a window of its own.
func (t *attempt) drawnInPopup(on *target, id desktop.WindowID) bool {
	popup, ok := t.before.WindowByID(id)
	return ok && popup.Kind == desktop.PopupWindow && on.element != nil && t.opensAbove(on.element)
}

func (t *attempt) opensAbove(e *snapshot.Element) bool {
	for ancestor := range t.before.Lineage(e.Handle) {
		if ancestor.Handle != e.Handle && (ancestor.Role == desktop.RoleMenu || ancestor.Role == desktop.RoleMenuItem || ancestor.Role == desktop.RoleComboBox) {
			return true
		}
	}
	return false
}

// visibleArea is the part of an element that is in view, after scrolling to it
// if there is none.
func (t *attempt) visibleArea(ctx context.Context, on *target, how desktop.Delivery) (desktop.Rect, error) {
	for scrolled := false; ; scrolled = true {
		now, err := t.recheck(ctx, on.shown)
		if err != nil {
			return desktop.Rect{}, err
		}
		if *on = *now; on.element.Folded && on.element.Bounds.Empty() {
			if err := t.measure(ctx, on); err != nil {
				return desktop.Rect{}, err
			}
		}
		if area := t.clipped(on); !area.Empty() {
			return area, nil
		}
		if scrolled || !on.element.State.Has(desktop.Offscreen) && on.element.Bounds.Empty() {
			return desktop.Rect{}, desktop.Errorf(desktop.Unsupported, "%s has no place on the screen that a pointer could reach", on.shown.Describe()).
				WithHint("scroll it into view, or click a coordinate of a screenshot")
		}
		if err := t.scrollTo(ctx, on, how); err != nil {
			return desktop.Rect{}, err
		}
	}
}

// measure asks where an element is that a read of the whole window does not place.
func (t *attempt) measure(ctx context.Context, on *target) error {
	live, err := t.platform.Reader.ReadElement(ctx, on.window, on.element.Handle)
	if err == nil {
		placed := *on.element
		placed.Bounds = live.Bounds
		on.element = &placed
	}
	return err
}

func (t *attempt) clipped(on *target) desktop.Rect {
	if on.element.State.Has(desktop.Offscreen) {
		return desktop.Rect{}
	}
	area := on.element.Bounds
	for ancestor := range t.before.Lineage(on.element.Handle) {
		switch ancestor.Role {
		case desktop.RoleMenu, desktop.RoleMenuItem, desktop.RoleComboBox:
			if ancestor.Handle != on.element.Handle {
				return area
			}
		case desktop.RoleScrollArea, desktop.RoleDocument, desktop.RoleList, desktop.RoleTable, desktop.RoleWindow, desktop.RoleDialog:
			if !ancestor.Bounds.Empty() {
				area = area.Intersect(ancestor.Bounds)
			}
		default:
		}
		// A table's header lies over the row that is scrolled under it.
		for _, child := range ancestor.Children {
			if header := child.Bounds; child.Role == desktop.RoleHeader && ancestor.Role == desktop.RoleTable && on.element.Role != desktop.RoleHeader && header.Overlaps(area) {
				area = area.Intersect(desktop.Rect{X: area.X, Y: header.Y + header.Height, Width: area.Width, Height: area.Height})
			}
		}
	}
	return area
}

// pointsIn lists the points of an area to try, best first. A point on another
// control, such as the button in a row, would be a click on that control.
func (t *attempt) pointsIn(area desktop.Rect, e *snapshot.Element) []desktop.Point {
	var points []desktop.Point
	for _, eighths := range [][2]int{{4, 4}, {1, 4}, {7, 4}, {4, 1}, {4, 7}, {1, 1}, {7, 7}} {
		points = append(points, desktop.Point{X: area.X + area.Width*eighths[0]/8, Y: area.Y + area.Height*eighths[1]/8})
	}
	onOther := func(p desktop.Point) bool {
		other := t.controlAt(p, e.Window)
		return other != nil && other.Handle != e.Handle && other.Role != desktop.RoleCell && other.Bounds.Intersect(area) != area
	}
	if free := slices.DeleteFunc(slices.Clone(points), onOther); len(free) > 0 {
		return free
	}
	return points
}

// controlAt finds the innermost control at a point, or nil if there is none or
// unrelated ones overlap there.
func (t *attempt) controlAt(p desktop.Point, window desktop.WindowID) *snapshot.Element {
	var found *snapshot.Element
	for e := range t.before.All() {
		if e.Window != window || !e.Role.IsControl() || e.Blocked || !e.Bounds.Contains(p) {
			continue
		}
		if found != nil && !slices.Contains(slices.Collect(t.before.Ancestors(e)), found) {
			return nil
		}
		found = e
	}
	return found
}
