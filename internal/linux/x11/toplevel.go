package x11

import (
	"cmp"
	"strings"

	"github.com/jezek/xgb/xproto"

	"github.com/deskhand/deskhand/desktop"
)

// toplevel is what the server knows of one application window.
type toplevel struct {
	id xproto.Window
	// frame is the child of the root that holds the window, or the window itself.
	frame    xproto.Window
	bounds   desktop.Rect
	viewable bool
	// unmanaged windows bypass the window manager.
	unmanaged bool
	focused   bool

	title, instance, class, appID string
	pid                           int
	types, states                 []uint32
	iconic                        bool
	// space counts from 1; 0 is all or unknown.
	space        int
	transient    bool
	transientFor xproto.Window
	group        xproto.Window
}

func (c *conn) exists(window xproto.Window) bool {
	_, err := xproto.GetWindowAttributes(c.x, window).Reply()
	return err == nil
}

// askBounds asks for the inside of a window in root coordinates.
func (c *conn) askBounds(window xproto.Window) func() (desktop.Rect, error) {
	size := xproto.GetGeometry(c.x, xproto.Drawable(window))
	origin := xproto.TranslateCoordinates(c.x, window, c.root, 0, 0)
	return func() (desktop.Rect, error) {
		geometry, err := size.Reply()
		if err != nil {
			return desktop.Rect{}, windowGone(window)
		}
		at, err := origin.Reply()
		if err != nil {
			return desktop.Rect{}, windowGone(window)
		}
		return desktop.Rect{X: int(at.DstX), Y: int(at.DstY), Width: int(geometry.Width), Height: int(geometry.Height)}, nil
	}
}

func windowGone(window xproto.Window) error {
	return desktop.Errorf(desktop.WindowNotFound, "window %d has closed", window).WithHint("run `deskhand window list` to see what is open")
}

func (c *conn) describe(ids []xproto.Window) []*toplevel {
	answers := make([]func() *toplevel, len(ids))
	c.batch(func() {
		for i, id := range ids {
			answers[i] = c.askToplevel(id)
		}
	})
	windows := make([]*toplevel, 0, len(ids))
	for _, answer := range answers {
		if w := answer(); w != nil {
			windows = append(windows, w)
		}
	}
	return windows
}

// askToplevel asks about one window. The answer is nil if it has closed.
func (c *conn) askToplevel(id xproto.Window) func() *toplevel {
	var (
		name, oldName   = c.property(id, "_NET_WM_NAME"), c.property(id, "WM_NAME")
		class, appID    = c.property(id, "WM_CLASS"), c.property(id, "_GTK_APPLICATION_ID")
		types, states   = c.property(id, "_NET_WM_WINDOW_TYPE"), c.property(id, "_NET_WM_STATE")
		owner, hints    = c.property(id, "WM_TRANSIENT_FOR"), c.property(id, "WM_HINTS")
		oldState, space = c.property(id, "WM_STATE"), c.property(id, "_NET_WM_DESKTOP")
		bounds, details = c.askBounds(id), xproto.GetWindowAttributes(c.x, id)
	)
	return func() *toplevel {
		// These were asked last, so an answer shows that the rest is whole.
		attributes, err := details.Reply()
		if err != nil {
			return nil
		}
		w := &toplevel{
			id: id, viewable: attributes.MapState == xproto.MapStateViewable, unmanaged: attributes.OverrideRedirect,
			title: cmp.Or(name.text(), oldName.text()), appID: appID.text(), types: types.words(), states: states.words(),
		}
		if w.bounds, err = bounds(); err != nil {
			return nil
		}
		if strings.Contains(w.title, "\x1b") {
			// It is compound text, which the window manager has decoded for its title bar.
			w.title = cmp.Or(c.property(id, "_NET_WM_VISIBLE_NAME").text(), w.title)
		}
		w.instance, w.class, _ = strings.Cut(class.text(), "\x00")
		state, _ := oldState.word()
		w.iconic = state == iconicState
		if index, ok := space.word(); ok {
			w.space = int(index + 1) // "All" is the largest value, and wraps to 0.
		}
		target, transient := owner.word()
		w.transient, w.transientFor = transient, xproto.Window(target)
		const groupFlag, groupField = 1 << 6, 8
		if h := hints.words(); len(h) > groupField && h[0]&groupFlag != 0 {
			w.group = xproto.Window(h[groupField])
		}
		return w
	}
}

// iconicState is the WM_STATE of a window that its manager has put away.
const iconicState = 3
