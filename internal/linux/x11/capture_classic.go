package x11

import (
	"context"
	"image"
	"os"
	"slices"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xinerama"
	"github.com/jezek/xgb/xproto"
	"github.com/kbinani/screenshot"

	"github.com/deskhand/deskhand/desktop"
)

const classicPatience = 5 * time.Second

// The screenshot library initialises MIT-SHM on every call, which copies these
// entries into maps that live connections read: a fatal race. With none there,
// it writes nothing. They must go before the first connection is made.
func init() { //nolint:gochecknoinits // Two deletions, which no later moment is safe for.
	delete(xgb.NewExtEventFuncs, "MIT-SHM")
	delete(xgb.NewExtErrorFuncs, "MIT-SHM")
}

// captureUncovered reads the window off the screen. It looks before and after,
// so that a window which comes in between is not passed off as this one.
func (c *conn) captureUncovered(ctx context.Context, server address, w desktop.Window) (*desktop.Frame, error) {
	area, err := c.uncoveredArea(w)
	if err != nil {
		return nil, err
	}
	frame, err := c.readClassic(ctx, server, area)
	if err != nil {
		return nil, err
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
	if other.App.Process == w.App.Process && (other.Kind == desktop.PopupWindow || other.Kind == desktop.OverlayWindow) {
		return true
	}
	// Owners may form a ring.
	for range windows {
		owner := slices.IndexFunc(windows, func(candidate desktop.Window) bool { return candidate.ID == other.Owner })
		if owner < 0 {
			break
		}
		if other = windows[owner]; other.ID == w.ID {
			return true
		}
	}
	return false
}

// readClassic reads an area that lies on the screen, over a connection of the
// screenshot library's own.
func (c *conn) readClassic(ctx context.Context, server address, area desktop.Rect) (*desktop.Frame, error) {
	// The library goes by the process's environment, and under Wayland asks the
	// portal for the person's screen.
	if os.Getenv("DISPLAY") != server.display || os.Getenv("XDG_SESSION_TYPE") == "wayland" {
		return nil, desktop.Errorf(desktop.Unsupported, "the classic engine would capture another desktop than display %s", desktop.Quote(server.display)).
			WithHint("use --capture-engine modern, or set DISPLAY to that display and XDG_SESSION_TYPE to x11")
	}
	origin, err := c.firstScreenOrigin()
	if err != nil {
		return nil, err
	}
	var (
		img     *image.RGBA
		failure error
		done    = make(chan struct{})
	)
	go func() {
		defer close(done)
		img, failure = screenshot.Capture(area.X-origin.X, area.Y-origin.Y, area.Width, area.Height)
	}()
	if _, err = await(ctx, c, done, classicPatience); err == nil {
		err = failure
	}
	if err != nil {
		return nil, errUnreadable(err)
	}
	return &desktop.Frame{Pix: img.Pix, Width: area.Width, Height: area.Height, Stride: img.Stride, Bounds: area}, nil
}

// firstScreenOrigin is the corner from which the screenshot library counts.
func (c *conn) firstScreenOrigin() (desktop.Point, error) {
	if !c.has("XINERAMA") {
		return desktop.Point{}, desktop.Errorf(desktop.Unsupported, "the X server lacks the XINERAMA extension").
			WithHint("use --capture-engine modern")
	}
	reply, err := xinerama.QueryScreens(c.x).Reply()
	if err != nil || len(reply.ScreenInfo) == 0 {
		return desktop.Point{}, err
	}
	return desktop.Point{X: int(reply.ScreenInfo[0].XOrg), Y: int(reply.ScreenInfo[0].YOrg)}, nil
}
