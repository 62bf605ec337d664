package x11

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/jezek/xgb/xproto"

	"github.com/deskhand/deskhand/desktop"
)

const (
	managerPatience = 2 * time.Second
	// fromPager marks a request as the user's own wish, which managers obey.
	fromPager = 2
)

// manager is the window by which a live window manager announces itself, or 0.
func (c *conn) manager() xproto.Window {
	return c.liveManager(c.property(c.root, "_NET_SUPPORTING_WM_CHECK"))
}

// liveManager checks the root's claim, which outlasts a manager that has died.
func (c *conn) liveManager(claim property) xproto.Window {
	check, _ := claim.word()
	if self, _ := c.property(xproto.Window(check), "_NET_SUPPORTING_WM_CHECK").word(); self != check {
		return 0
	}
	return xproto.Window(check)
}

func (c *conn) managerCan(feature string) bool {
	return slices.Contains(c.property(c.root, "_NET_SUPPORTED").words(), uint32(c.atom(feature))) && c.manager() != 0
}

func (c *conn) needManager(feature, purpose string) error {
	if c.managerCan(feature) {
		return nil
	}
	return desktop.Errorf(desktop.Unsupported, "no window manager here can %s", purpose).
		WithHint("run one that follows the EWMH standard, or use a private desktop: `deskhand desktop start NAME`")
}

func (c *conn) tellManager(about xproto.Window, request string, data ...uint32) {
	c.sendMessage(c.root, xproto.EventMaskSubstructureRedirect|xproto.EventMaskSubstructureNotify, about, c.atom(request), data...)
}

// WindowManager is the window manager's name, or "" if there is none.
func (s *Server) WindowManager(ctx context.Context) (string, error) {
	return ask(ctx, s, func(c *conn) (string, error) { return c.property(c.manager(), "_NET_WM_NAME").text(), nil })
}

// manage makes a request about a live window, and returns when the window
// manager has dealt with it.
func (s *Server) manage(ctx context.Context, w desktop.Window, request func(*conn, *toplevel) error) error {
	return s.do(ctx, func(c *conn) error {
		found := c.describe([]xproto.Window{xproto.Window(w.ID)})
		if len(found) == 0 {
			return windowGone(xproto.Window(w.ID))
		}
		if found[0].unmanaged {
			return desktop.Errorf(desktop.Unsupported, "window %d is a popup, which its app alone controls", w.ID).
				WithHint("name the window that it belongs to")
		}
		if err := request(c, found[0]); err != nil {
			return err
		}
		return c.awaitLanding(ctx, found[0].id, c.inState(found[0], "_NET_WM_STATE_HIDDEN"))
	})
}

// awaitLanding is [conn.awaitManager], and then lets a window that has been
// minimised or brought back come to rest: some managers fly the real frame.
func (c *conn) awaitLanding(ctx context.Context, window xproto.Window, wasMinimized bool) error {
	if err := c.awaitManager(ctx); err != nil {
		return err
	}
	if wasMinimized == slices.Contains(c.property(window, "_NET_WM_STATE").words(), uint32(c.atom("_NET_WM_STATE_HIDDEN"))) {
		return nil
	}
	const threeFrames = 50 * time.Millisecond
	changed, stop := c.watch(0)
	defer stop()
	for start := time.Now(); time.Since(start) < time.Second; {
		if _, err := await(ctx, c, changed, threeFrames); err != nil {
			break // It is at rest, or the request has been made and the caller has gone.
		}
	}
	return nil
}

func (c *conn) setMaximized(window xproto.Window, on uint32) {
	c.tellManager(window, "_NET_WM_STATE", on, uint32(c.atom("_NET_WM_STATE_MAXIMIZED_VERT")), uint32(c.atom("_NET_WM_STATE_MAXIMIZED_HORZ")), fromPager)
}

// setFree undoes the states in which a window's size is not its own.
func (c *conn) setFree(window xproto.Window) {
	c.tellManager(window, "_NET_WM_STATE", 0, uint32(c.atom("_NET_WM_STATE_FULLSCREEN")), 0, fromPager)
	c.setMaximized(window, 0)
}

// SetBounds places the inside of w, which is what [desktop.Window.Bounds] gives.
func (s *Server) SetBounds(ctx context.Context, w desktop.Window, b desktop.Rect) error {
	if b.Empty() || max(b.X, b.Y, b.Width, b.Height) > math.MaxInt16 || min(b.X, b.Y) < math.MinInt16 {
		return desktop.Errorf(desktop.InvalidCoordinates, "a window cannot have the bounds %v", b).
			WithHint("give a positive size, and no number beyond %d", math.MaxInt16)
	}
	if err := s.askForBounds(ctx, w, b); err != nil {
		return err
	}
	// The first time, Openbox adds the border that the window once asked for.
	const widestBorder = 4
	got, err := ask(ctx, s, func(c *conn) (desktop.Rect, error) { return c.askBounds(xproto.Window(w.ID))() })
	if border := got.X - b.X; err == nil && border > 0 && border <= widestBorder && border == got.Y-b.Y {
		return s.askForBounds(ctx, w, b)
	}
	return err
}

func (s *Server) askForBounds(ctx context.Context, w desktop.Window, b desktop.Rect) error {
	values := []uint32{uint32(b.X), uint32(b.Y), uint32(b.Width), uint32(b.Height)}
	return s.manage(ctx, w, func(c *conn, t *toplevel) error {
		if !c.managerCan("_NET_MOVERESIZE_WINDOW") {
			// The position is that of the border's corner.
			if geometry, err := xproto.GetGeometry(c.x, xproto.Drawable(t.id)).Reply(); err == nil {
				values[0] -= uint32(geometry.BorderWidth)
				values[1] -= uint32(geometry.BorderWidth)
			}
			xproto.ConfigureWindow(c.x, t.id, xproto.ConfigWindowX|xproto.ConfigWindowY|xproto.ConfigWindowWidth|xproto.ConfigWindowHeight, values)
			return nil
		}
		const allFour = 0xf << 8
		gravity := uint32(xproto.GravityStatic)
		// Openbox remembers a position as if it had the window's own gravity, and
		// would restore a static one to the wrong place.
		const gravityHint = 17
		hints, frame := c.property(t.id, "WM_NORMAL_HINTS").words(), c.property(t.id, "_NET_FRAME_EXTENTS").words()
		if len(frame) == 4 && !w.Maximized && (len(hints) <= gravityHint || hints[gravityHint] <= xproto.GravityNorthWest) {
			gravity, values[0], values[1] = xproto.GravityNorthWest, values[0]-frame[0], values[1]-frame[2]
		}
		c.setFree(t.id)
		c.tellManager(t.id, "_NET_MOVERESIZE_WINDOW", append([]uint32{gravity | allFour | fromPager<<12}, values...)...)
		return nil
	})
}

// Minimize puts w away.
func (s *Server) Minimize(ctx context.Context, w desktop.Window) error {
	return s.manage(ctx, w, func(c *conn, t *toplevel) error {
		if err := c.needManager("_NET_WM_STATE_HIDDEN", "minimise a window"); err != nil {
			return err
		}
		c.tellManager(t.id, "WM_CHANGE_STATE", iconicState)
		return nil
	})
}

// Maximize makes w fill its display, bringing it back first if it is minimised.
func (s *Server) Maximize(ctx context.Context, w desktop.Window) error {
	return s.manage(ctx, w, func(c *conn, t *toplevel) error {
		if err := c.needManager("_NET_WM_STATE_MAXIMIZED_VERT", "maximise a window"); err != nil {
			return err
		}
		if c.inState(t, "_NET_WM_STATE_HIDDEN") {
			xproto.MapWindow(c.x, t.id)
		}
		c.setMaximized(t.id, 1)
		return nil
	})
}

// Restore undoes Minimize or, failing that, Maximize and full screen.
func (s *Server) Restore(ctx context.Context, w desktop.Window) error {
	return s.manage(ctx, w, func(c *conn, t *toplevel) error {
		switch {
		case !c.inState(t, "_NET_WM_STATE_HIDDEN") && (!t.iconic || c.manager() != 0):
			c.setFree(t.id)
		case t.viewable:
			// A manager that keeps minimised windows mapped never hears of a map request.
			c.tellManager(t.id, "_NET_ACTIVE_WINDOW", fromPager)
		default:
			xproto.MapWindow(c.x, t.id)
		}
		return nil
	})
}

// CloseWindow asks the app to close w. It does not go through the window
// manager, which would kill an app that cannot be asked.
func (s *Server) CloseWindow(ctx context.Context, w desktop.Window) error {
	return s.manage(ctx, w, func(c *conn, t *toplevel) error {
		if !c.speaks(t.id, "WM_DELETE_WINDOW") {
			return desktop.Errorf(desktop.Unsupported, "window %d takes no requests to close", w.ID).
				WithHint("use the app's own command, or `deskhand app quit --force`")
		}
		now, err := c.now(ctx)
		if err == nil {
			c.sendMessage(t.id, 0, t.id, c.atom("WM_PROTOCOLS"), uint32(c.atom("WM_DELETE_WINDOW")), uint32(now))
		}
		return err
	})
}
