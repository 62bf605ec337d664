package x11

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/jezek/xgb/composite"
	"github.com/jezek/xgb/xproto"

	"github.com/deskhand/deskhand/desktop"
)

// CaptureWindow reads the pixels of w. The classic engine shows the window's own
// popups and dialogs where they lie over it, and refuses any other cover.
func (s *Server) CaptureWindow(ctx context.Context, engine desktop.Engine, w desktop.Window) (*desktop.Frame, error) {
	return s.captureWith(ctx, func(c *conn) (*desktop.Frame, error) {
		if engine == desktop.Classic {
			return c.captureUncovered(w)
		}
		return c.captureRedirected(ctx, xproto.Window(w.ID))
	})
}

// CaptureArea reads what is on the screen, clipped to its edges. Both engines do
// that alike.
func (s *Server) CaptureArea(ctx context.Context, _ desktop.Engine, area desktop.Rect) (*desktop.Frame, error) {
	return s.captureWith(ctx, func(c *conn) (*desktop.Frame, error) {
		area, err := c.onScreen(area)
		if err != nil {
			return nil, err
		}
		return c.readScreen(area)
	})
}

func (s *Server) captureWith(ctx context.Context, read func(*conn) (*desktop.Frame, error)) (*desktop.Frame, error) {
	frame, err := ask(ctx, s, func(c *conn) (*desktop.Frame, error) {
		if !c.storesBGRX() {
			return nil, errPixelFormat(c.screen.RootDepth)
		}
		return read(c)
	})
	if err != nil {
		discardFrame(frame)
		return nil, err
	}
	return frame, nil
}

func discardFrame(frame *desktop.Frame) {
	if frame != nil && frame.Release != nil {
		frame.Release()
	}
}

// storesBGRX reports whether the screen keeps a pixel as blue, green, red and a spare byte.
func (c *conn) storesBGRX() bool {
	for _, depth := range c.screen.AllowedDepths {
		for _, visual := range depth.Visuals {
			if visual.VisualId == c.screen.RootVisual {
				return visual.RedMask == 0xff0000 && c.setup.ImageByteOrder == xproto.ImageOrderLSBFirst &&
					slices.ContainsFunc(c.setup.PixmapFormats, func(f xproto.Format) bool { return f.Depth == depth.Depth && f.BitsPerPixel == 32 })
			}
		}
	}
	return false
}

func errPixelFormat(depth byte) error {
	return desktop.Errorf(desktop.Unsupported, "pixels of colour depth %d in this server's layout cannot be read", depth).
		WithHint("run the X server at depth 24")
}

// onScreen is the part of area that a read of the screen can show.
func (c *conn) onScreen(area desktop.Rect) (desktop.Rect, error) {
	if c.has("XWAYLAND") {
		return area, desktop.Errorf(desktop.Unsupported, "XWayland does not show the screen to X programs").
			WithHint("capture a window with the modern engine, or use a private desktop")
	}
	screen, err := c.askBounds(c.root)()
	if err == nil && !area.Overlaps(screen) {
		err = desktop.Errorf(desktop.CaptureFailed, "the area %s lies outside the screen", area).
			WithHint("capture a window that is off the screen with --capture-engine modern")
	}
	return area.Intersect(screen), err
}

func errNotViewable(window xproto.Window) error {
	return desktop.Errorf(desktop.CaptureFailed, "window %d is minimised, hidden or on another workspace, so it has no pixels", window).
		WithHint("read it as text with `deskhand see`, or bring it back with `deskhand window restore`")
}

// captureRedirected reads the pixmap that the server keeps for the window.
func (c *conn) captureRedirected(ctx context.Context, window xproto.Window) (*desktop.Frame, error) {
	if !c.has("Composite") || !c.has("DAMAGE") {
		return nil, desktop.Errorf(desktop.Unsupported, "the X server lacks the Composite or DAMAGE extension").
			WithHint("use --capture-engine classic")
	}
	const attempts = 5
	for range attempts {
		frame, settled, err := c.tryRedirected(ctx, window)
		if settled {
			return frame, err
		}
		discardFrame(frame)
	}
	return nil, desktop.Errorf(desktop.CaptureFailed, "window %d keeps changing its size", window).WithHint("try again when it is at rest")
}

// shape is a window's size, and where in its pixmap the content starts.
type shape struct{ width, height, border int }

// tryRedirected is not settled if the window got a new pixmap meanwhile. It takes
// one round trip for a window that has the shape of its last capture.
func (c *conn) tryRedirected(ctx context.Context, window xproto.Window) (frame *desktop.Frame, settled bool, err error) {
	t, err := attached[trackers](c).get(ctx, c, window)
	if err != nil {
		return nil, true, err
	}
	if t.state().owed || t.shape.Load() == nil {
		if t, err = c.prepareCapture(ctx, window); err != nil {
			return nil, true, err
		}
	}
	before, expected := t.state(), *t.shape.Load()

	var read func() (*desktop.Frame, error)
	var measure func() (shape, desktop.Rect, error)
	pixels := c.preparePixels(desktop.Rect{Width: expected.width, Height: expected.height})
	after, failure := t.stateAfter(ctx, func() {
		measure = t.askShape()
		// The one pixmap ID is used again, since xgb never takes an ID back.
		t.naming.Lock()
		defer t.naming.Unlock()
		composite.NameWindowPixmap(c.x, window, t.pixmap)
		read = pixels(xproto.Drawable(t.pixmap), desktop.Point{X: expected.border, Y: expected.border})
		xproto.FreePixmap(c.x, t.pixmap)
	})
	frame, err = read()
	found, bounds, gone := measure()
	frame.Bounds = bounds
	switch {
	case errors.Is(failure, errDropped):
		return frame, false, nil
	case failure != nil || gone != nil:
		return frame, true, cmp.Or(failure, gone)
	case after.pixmaps != before.pixmaps || found != expected:
		return frame, false, nil
	case err == nil && before.owed:
		frame.Paint = desktop.NotPainting
		blankUnpainted(frame, before)
	}
	return frame, true, err
}

// prepareCapture has a window draw what its pixmap lacks, and measures it.
func (c *conn) prepareCapture(ctx context.Context, window xproto.Window) (*tracker, error) {
	t, _, err := c.tracked(ctx, window)
	if err == nil {
		_, err = t.repaint(ctx, false)
	}
	if err == nil {
		_, _, err = t.askShape()()
	}
	return t, err
}

// askShape gives the step that takes the answer and notes it.
func (t *tracker) askShape() func() (shape, desktop.Rect, error) {
	geometry, locate := xproto.GetGeometry(t.c.x, xproto.Drawable(t.window)), t.c.askBounds(t.window)
	return func() (shape, desktop.Rect, error) {
		bounds, err := locate()
		own, gone := geometry.Reply()
		if err != nil || gone != nil {
			return shape{}, bounds, windowGone(t.window)
		}
		found := shape{bounds.Width, bounds.Height, int(own.BorderWidth)}
		t.shape.Store(&found)
		return found, bounds, nil
	}
}

// blankUnpainted hides what the server copied from other windows into a pixmap
// that the app has not drawn on since.
func blankUnpainted(frame *desktop.Frame, state paintState) {
	for y := range frame.Height {
		for x := range frame.Width {
			at := desktop.Point{X: x, Y: y}
			if !state.onScreen.Contains(at) || slices.ContainsFunc(state.covers, func(r desktop.Rect) bool { return r.Contains(at) }) {
				copy(frame.Pix[y*frame.Stride+4*x:], "\x80\x80\x80")
			}
		}
	}
}

// coversOf finds the children of the root that lie over bounds, which is inside
// window. Unlike the inventory, it counts frames and the window manager's own windows.
func (c *conn) coversOf(window xproto.Window, bounds desktop.Rect) (map[xproto.Window]desktop.Rect, error) {
	stack := xproto.QueryTree(c.x, c.root)
	frame := c.frameOf(window)
	tree, err := stack.Reply()
	if err != nil {
		return nil, err
	}
	above := tree.Children[slices.Index(tree.Children, frame)+1:]
	attributes, shapes := make([]xproto.GetWindowAttributesCookie, len(above)), make([]xproto.GetGeometryCookie, len(above))
	c.batch(func() {
		for i, other := range above {
			attributes[i], shapes[i] = xproto.GetWindowAttributes(c.x, other), xproto.GetGeometry(c.x, xproto.Drawable(other))
		}
	})
	covers := map[xproto.Window]desktop.Rect{}
	for i, other := range above {
		is, closed := attributes[i].Reply()
		shape, gone := shapes[i].Reply()
		if closed != nil || gone != nil || is.MapState != xproto.MapStateViewable || is.Class != xproto.WindowClassInputOutput {
			continue
		}
		borders := 2 * int(shape.BorderWidth)
		area := desktop.Rect{X: int(shape.X), Y: int(shape.Y), Width: int(shape.Width) + borders, Height: int(shape.Height) + borders}
		// Toolkits keep helper windows of one pixel.
		if area.Overlaps(bounds) && area.Width*area.Height > 1 {
			covers[other] = area
		}
	}
	return covers, nil
}
