package x11

import (
	"context"
	"errors"
	"time"

	"github.com/jezek/xgb/damage"
	"github.com/jezek/xgb/xproto"

	"github.com/deskhand/deskhand/desktop"
)

const (
	// repaintPatience is how long an app may take to answer an expose.
	repaintPatience = time.Second
	// A repaint is over after a pause. It must be longer while part of the
	// window is still undrawn: the damage so far may be only a caret's.
	pauseWhenWhole, pauseWhenPartial = 10 * time.Millisecond, 60 * time.Millisecond
	// An animation never pauses.
	longestWhenWhole, longestWhenPartial = 50 * time.Millisecond, 250 * time.Millisecond

	fenceAtom = "_DESKHAND_REPAINT"
)

// ProveRepaint asks w to draw itself and reports whether it did.
func (s *Server) ProveRepaint(ctx context.Context, w desktop.Window) (bool, error) {
	return ask(ctx, s, func(c *conn) (bool, error) {
		if !c.has("DAMAGE") {
			return false, desktop.Errorf(desktop.Unsupported, "the X server lacks the DAMAGE extension").
				WithHint("start the X server with +extension DAMAGE")
		}
		t, _, err := c.tracked(ctx, xproto.Window(w.ID))
		if err != nil {
			return false, err
		}
		return t.repaint(ctx, true)
	})
}

// startListening puts a fence into the event stream, after which damage counts
// as the app's.
func (t *tracker) startListening() {
	t.c.sendMessage(t.c.own, 0, t.window, t.c.atom(fenceAtom))
	damage.Subtract(t.c.x, t.damage, 0, 0)
}

// repaint has the app draw the window and waits until it has finished. Unless
// anew is set, what it has drawn since the redirect counts too.
func (t *tracker) repaint(ctx context.Context, anew bool) (bool, error) {
	if _, err := await(ctx, t.c, t.turn, time.Minute); err != nil {
		return false, err
	}
	defer func() { t.turn <- struct{}{} }()
	if !anew && !t.state().owed {
		return true, nil
	}
	for deadline := time.Now().Add(repaintPatience); time.Now().Before(deadline); {
		if anew || !t.state().listening {
			t.c.batch(t.startListening)
		}
		t.c.expose(t.window)
		if err := t.c.catchUp(ctx); err != nil {
			return false, err
		}
		if err := t.awaitDrawing(ctx, deadline); err != nil {
			return false, err
		}
		if t.settle() {
			return true, nil
		}
	}
	return false, nil
}

// settle clears the window's debt if the app has drawn on its latest pixmap.
func (t *tracker) settle() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.owed = t.owed && t.drawn.Empty()
	return !t.drawn.Empty()
}

// awaitDrawing returns when the app has drawn and paused, when the window has
// got another pixmap, or when nothing was drawn by the deadline.
func (t *tracker) awaitDrawing(ctx context.Context, deadline time.Time) error {
	var began time.Time
	for state := t.state(); state.listening; state = t.state() {
		wait := time.Until(deadline)
		if !state.drawn.Empty() {
			if began.IsZero() {
				began = time.Now()
			}
			wait = min(pauseWhenPartial, longestWhenPartial-time.Since(began))
			if state.drawn.Intersect(state.size) == state.size {
				wait = min(pauseWhenWhole, longestWhenWhole-time.Since(began))
			}
			damage.Subtract(t.c.x, t.damage, 0, 0)
		}
		if _, err := await(ctx, t.c, t.stirred, wait); errors.Is(err, errPatience) || wait <= 0 {
			break
		} else if err != nil {
			return err
		}
	}
	return nil
}

// expose asks the app to draw a window and those inside it. The event is sent,
// not caused: clearing would flicker, wipe a hung app's window, and be damage itself.
func (c *conn) expose(window xproto.Window) {
	for level := []xproto.Window{window}; len(level) > 0; {
		trees, shapes := make([]xproto.QueryTreeCookie, len(level)), make([]xproto.GetGeometryCookie, len(level))
		c.batch(func() {
			for i, w := range level {
				trees[i], shapes[i] = xproto.QueryTree(c.x, w), xproto.GetGeometry(c.x, xproto.Drawable(w))
			}
		})
		var inside []xproto.Window
		for i, w := range level {
			tree, closed := trees[i].Reply()
			if shape, gone := shapes[i].Reply(); closed == nil && gone == nil {
				event := xproto.ExposeEvent{Window: w, Width: shape.Width, Height: shape.Height}
				xproto.SendEvent(c.x, false, w, xproto.EventMaskExposure, string(event.Bytes()))
				inside = append(inside, tree.Children...)
			}
		}
		level = inside
	}
}
