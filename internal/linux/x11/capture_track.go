package x11

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/composite"
	"github.com/jezek/xgb/damage"
	"github.com/jezek/xgb/xproto"

	"github.com/deskhand/deskhand/desktop"
)

// captureIdle is how long an unused redirect or segment is kept.
const captureIdle = 3 * time.Minute

// paintMarks numbers the marks of all windows and connections, so none recurs.
var paintMarks atomic.Uint64

// PaintMark returns a value that differs from the last one if w has drawn since
// that call returned, covered or not. It is not ok for a window that is not
// mapped, or where that cannot be known.
func (s *Server) PaintMark(ctx context.Context, w desktop.Window) (mark uint64, ok bool) {
	mark, err := ask(ctx, s, func(c *conn) (uint64, error) {
		if !c.has("Composite") || !c.has("DAMAGE") {
			return 0, nil
		}
		_, state, err := c.tracked(ctx, xproto.Window(w.ID))
		return state.mark, err
	})
	return mark, err == nil && mark != 0
}

// paintState is what is known of a tracked window's pixmap.
type paintState struct {
	mark uint64
	// pixmaps counts the times that the window got a pixmap with content that
	// is not its own: when redirected under a cover, mapped or resized.
	pixmaps int
	// owed says that the app has not been seen to draw on the latest.
	owed bool
	// The window's own pixels were onScreen and outside covers, both relative to it.
	onScreen desktop.Rect
	covers   []desktop.Rect
	// The server clears a new pixmap itself, so damage is the app's only while
	// listening. Then drawn bounds it.
	listening bool
	drawn     desktop.Rect
	size      desktop.Rect
}

// tracker keeps a window redirected, so that it draws even when covered, and
// follows its damage.
type tracker struct {
	c      *conn
	window xproto.Window
	damage damage.Damage
	pixmap xproto.Pixmap
	// naming guards the use of pixmap, and turn the wait for a repaint.
	naming  sync.Mutex
	turn    chan struct{}
	stirred chan struct{}
	idle    *time.Timer
	drop    func()
	// shape is as it was last measured.
	shape atomic.Pointer[shape]

	mu sync.Mutex
	paintState
}

// trackers are a connection's tracked windows.
type trackers struct {
	// mu is held from the making of a tracker until it is ready.
	mu       sync.Mutex
	byWindow map[xproto.Window]*tracker
}

// tracked returns the tracker of a viewable window and its state as of the
// call. The window's next drawing is sure to change the mark.
func (c *conn) tracked(ctx context.Context, window xproto.Window) (*tracker, paintState, error) {
	// A second try is for a tracker that was dropped, or whose window's ID is in use again.
	for range 2 {
		t, err := attached[trackers](c).get(ctx, c, window)
		if err != nil {
			return nil, paintState{}, err
		}
		if state, err := t.stateAfter(ctx, func() {}); !errors.Is(err, errDropped) {
			return t, state, err
		}
	}
	return nil, paintState{}, windowGone(window)
}

var errDropped = errors.New("the tracker has lost its window")

// stateAfter brings the state up to date, in one round trip with the requests that issue makes.
func (t *tracker) stateAfter(ctx context.Context, issue func()) (paintState, error) {
	c := t.c
	t.idle.Reset(captureIdle)
	before := t.state().mark
	var rearmed damage.SubtractCookie
	var attributes xproto.GetWindowAttributesCookie
	if err := c.catchUpAfter(ctx, func() {
		issue()
		rearmed, attributes = damage.SubtractChecked(c.x, t.damage, 0, 0), xproto.GetWindowAttributes(c.x, t.window)
	}); err != nil {
		return paintState{}, err
	}
	is, err := attributes.Reply()
	if err != nil || rearmed.Check() != nil {
		t.drop()
		return paintState{}, errDropped
	}
	if is.MapState != xproto.MapStateViewable {
		return paintState{}, errNotViewable(t.window)
	}
	state := t.state()
	if state.mark != before {
		// Damage that came after the subtraction would hide more in the same place.
		damage.Subtract(c.x, t.damage, 0, 0)
		err = c.sync()
	}
	return state, err
}

func (all *trackers) get(ctx context.Context, c *conn, window xproto.Window) (*tracker, error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if t := all.byWindow[window]; t != nil {
		return t, nil
	}
	if all.byWindow == nil {
		all.byWindow = map[xproto.Window]*tracker{}
		// The server serves these extensions only to a client that has said its version.
		if c.has("Composite") {
			composite.QueryVersion(c.x, 0, 4)
		}
		damage.QueryVersion(c.x, 1, 1)
	}
	t, stop, err := startTracker(ctx, c, window)
	if err != nil {
		return nil, err
	}
	t.drop = sync.OnceFunc(func() {
		all.mu.Lock()
		defer all.mu.Unlock()
		t.idle.Stop()
		stop()
		delete(all.byWindow, window)
	})
	t.idle = time.AfterFunc(captureIdle, t.drop)
	all.byWindow[window] = t
	return t, nil
}

// forget drops the tracker of a window, if it has one.
func (all *trackers) forget(window xproto.Window) {
	all.mu.Lock()
	t := all.byWindow[window]
	all.mu.Unlock()
	if t != nil {
		t.drop()
	}
}

// startTracker redirects a window. The function that it returns undoes that.
func startTracker(ctx context.Context, c *conn, window xproto.Window) (*tracker, func(), error) {
	t := &tracker{c: c, window: window, turn: make(chan struct{}, 1), stirred: make(chan struct{}, 1)}
	t.mark = paintMarks.Add(1)
	t.turn <- struct{}{}
	var err error
	if t.damage, err = damage.NewDamageId(c.x); err != nil {
		return nil, nil, err
	}
	if t.pixmap, err = xproto.NewPixmapId(c.x); err != nil {
		return nil, nil, err
	}
	fence := c.atom(fenceAtom)
	deafen := c.listen(func(event xgb.Event) { t.hear(event, fence) })
	var deselect func()
	var locate func() (desktop.Rect, error)
	c.batch(func() {
		// A window that was not wholly in view becomes so when it is redirected,
		// and the visibility event tells that it has pixels to make up.
		deselect = c.selectEvents(window, xproto.EventMaskStructureNotify|xproto.EventMaskVisibilityChange)
		locate = c.askBounds(window)
		if c.has("Composite") {
			composite.RedirectWindow(c.x, window, composite.RedirectAutomatic)
		}
		damage.Create(c.x, t.damage, xproto.Drawable(window), damage.ReportLevelBoundingBox)
		t.startListening()
	})
	stop := func() {
		deafen()
		c.batch(func() {
			deselect()
			damage.Destroy(c.x, t.damage)
			if c.has("Composite") {
				composite.UnredirectWindow(c.x, window, composite.RedirectAutomatic)
			}
		})
	}
	if err := t.survey(ctx, locate); err != nil {
		stop()
		return nil, nil, err
	}
	return t, stop, nil
}

// survey notes the size of a window that was just redirected, and which of its
// pixels were in view.
func (t *tracker) survey(ctx context.Context, locate func() (desktop.Rect, error)) error {
	bounds, err := locate()
	if err != nil {
		return err
	}
	t.mu.Lock()
	if t.size.Empty() {
		t.size = desktop.Rect{Width: bounds.Width, Height: bounds.Height}
	}
	t.mu.Unlock()
	if err := t.c.catchUp(ctx); err != nil || !t.state().owed {
		return err
	}
	screen, err := t.c.askBounds(t.c.root)()
	if err != nil {
		return err
	}
	covers, err := t.c.coversOf(t.window, bounds)
	relative := func(r desktop.Rect) desktop.Rect {
		return desktop.Rect{X: r.X - bounds.X, Y: r.Y - bounds.Y, Width: r.Width, Height: r.Height}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.onScreen = relative(screen)
	for _, cover := range covers {
		t.covers = append(t.covers, relative(cover))
	}
	return err
}

func (t *tracker) state() paintState {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.paintState
}

func (t *tracker) hear(event xgb.Event, fence xproto.Atom) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch e := event.(type) {
	case damage.NotifyEvent:
		if e.Damage != t.damage {
			return
		}
		t.mark = paintMarks.Add(1)
		if t.listening {
			t.drawn = t.drawn.Union(desktop.Rect{X: int(e.Area.X), Y: int(e.Area.Y), Width: int(e.Area.Width), Height: int(e.Area.Height)})
			desktop.Nudge(t.stirred)
		}
	case xproto.ClientMessageEvent:
		if e.Type == fence && e.Window == t.window {
			t.listening, t.drawn = true, desktop.Rect{}
		}
	case xproto.VisibilityNotifyEvent:
		// Once redirected, a window has this event only when it becomes viewable.
		if e.Window == t.window {
			t.owe()
		}
	case xproto.ConfigureNotifyEvent:
		if size := (desktop.Rect{Width: int(e.Width), Height: int(e.Height)}); e.Window == t.window && size != t.size {
			t.size = size
			t.owe()
		}
	case xproto.DestroyNotifyEvent:
		if e.Window == t.window {
			go attached[trackers](t.c).forget(t.window)
		}
	}
}

// owe notes that the window has a new pixmap. The lock must be held.
func (t *tracker) owe() {
	t.paintState = paintState{mark: paintMarks.Add(1), pixmaps: t.pixmaps + 1, owed: true, size: t.size}
	desktop.Nudge(t.stirred)
}
