package x11

import (
	"github.com/jezek/xgb/xproto"

	"github.com/deskhand/deskhand/desktop"
)

// captureUncovered reads the window off the screen. It looks before and after,
// so that a window which comes in between is not passed off as this one.
func (c *conn) captureUncovered(w desktop.Window) (*desktop.Frame, error) {
	area, err := c.uncoveredArea(w)
	if err != nil {
		return nil, err
	}
	frame, err := c.readScreen(area)
	if err != nil {
		return frame, err
	}
	after, err := c.uncoveredArea(w)
	if err == nil && after != area {
		err = desktop.Errorf(desktop.CaptureFailed, "window %d moved while it was captured", w.ID).WithHint("try again when it is at rest")
	}
	return frame, err
}

func (c *conn) uncoveredArea(w desktop.Window) (desktop.Rect, error) {
	window := xproto.Window(w.ID)
	attributes := xproto.GetWindowAttributes(c.x, window)
	bounds, err := c.askBounds(window)()
	is, gone := attributes.Reply()
	if err != nil || gone != nil {
		return bounds, windowGone(window)
	}
	if is.MapState != xproto.MapStateViewable {
		return bounds, errNotViewable(window)
	}
	if bounds, err = c.onScreen(bounds); err != nil {
		return bounds, err
	}
	covers, err := c.coversOf(window, bounds)
	if err != nil || len(covers) == 0 {
		return bounds, err
	}
	windows, err := c.windows()
	for _, other := range windows {
		if other.OnScreen && belongsTo(other, w, windows) {
			delete(covers, c.frameOf(xproto.Window(other.ID)))
		}
	}
	if err == nil && len(covers) > 0 {
		err = desktop.Errorf(desktop.CaptureFailed, "another window covers window %d, and the classic engine can only read the screen", w.ID).
			WithHint("use --capture-engine modern, which captures covered windows")
	}
	return bounds, err
}

// belongsTo reports whether other is a dialog of w, or a menu or tooltip of its app.
func belongsTo(other, w desktop.Window, windows []desktop.Window) bool {
	floats := other.Kind == desktop.PopupWindow || other.Kind == desktop.OverlayWindow
	return floats && other.App.Process == w.App.Process || other.OwnedBy(w.ID, windows)
}

// readScreen reads an area that lies on the screen.
func (c *conn) readScreen(area desktop.Rect) (*desktop.Frame, error) {
	return c.preparePixels(area)(xproto.Drawable(c.root), desktop.Point{X: area.X, Y: area.Y})()
}
