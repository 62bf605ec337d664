package x11

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jezek/xgb/xproto"

	"github.com/deskhand/deskhand/desktop"
)

// appPatience is how long an app may keep borrowed keys waiting.
const appPatience = 5 * time.Second

// Pointer is where the real pointer is.
func (s *Server) Pointer(ctx context.Context) (desktop.Point, error) {
	return ask(ctx, s, func(c *conn) (desktop.Point, error) {
		reply, err := xproto.QueryPointer(c.x, c.root).Reply()
		if err != nil {
			return desktop.Point{}, err
		}
		return desktop.Point{X: int(reply.RootX), Y: int(reply.RootY)}, nil
	})
}

// Send delivers events as the real keyboard and pointer would, and counts those
// that went out. After keys it waits for the app of w to have read them. The
// only lock that it leaves changed is Caps Lock, when that key is among them.
func (s *Server) Send(ctx context.Context, w desktop.Window, how desktop.Delivery, events []desktop.Event) (sent int, err error) {
	if how != desktop.Global {
		return 0, desktop.Errorf(desktop.Unsupported, "X11 has no way to send input to a window in the background").
			WithHint("pass --foreground, or use a private desktop")
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.closing, cancel)()
	err = s.do(ctx, func(c *conn) error {
		if err := c.readyForInput(); err != nil {
			return err
		}
		if err := s.refuseIfLocked(ctx, c); err != nil {
			return err
		}
		select {
		case s.hands <- struct{}{}:
			defer func() { <-s.hands }()
		case <-ctx.Done():
			return ctx.Err()
		}
		release, err := c.claimInput(ctx)
		if err != nil {
			return err
		}
		defer release()
		keys, err := c.takeKeyboard()
		if err != nil {
			return err
		}
		g := &gesture{c: c, keys: keys, mouse: attached[mouse](c), target: w}
		steps, err := g.plan(events)
		if err != nil {
			return err
		}
		c.leaveNote(keys.found, nil)
		sent, err = g.play(ctx, steps)
		return cmp.Or(err, g.finish(ctx))
	})
	if err != nil && sent > 0 {
		return sent, desktop.AsError(err).AfterSending()
	}
	return sent, err
}

// step is an event that has been checked and put in the keyboard's terms.
type step struct {
	desktop.Event
	symbol keysym
	bits   byte
}

// gesture is one call of [Server.Send].
type gesture struct {
	c      *conn
	keys   *keyboard
	mouse  *mouse
	target desktop.Window
	// held are the modifier bits of the last EventModifiers.
	held byte
	// unread says that keys have gone out since the app was last seen to catch up.
	unread bool
}

// plan checks every event, so that a bad one is refused before any is sent.
func (g *gesture) plan(events []desktop.Event) ([]step, error) {
	var screen desktop.Rect
	steps := make([]step, len(events))
	for i, event := range events {
		s := &steps[i]
		s.Event = event
		var err error
		switch event.Kind {
		case desktop.EventChar:
			s.symbol, err = symbolOfChar(event.Char)
		case desktop.EventKey:
			if s.symbol, err = symbolOfKey(event.Key); err == nil {
				s.bits, err = g.keys.bits(event.Modifiers)
			}
		case desktop.EventModifiers:
			s.bits, err = g.keys.bits(event.Modifiers)
		case desktop.EventMove, desktop.EventButtonDown, desktop.EventButtonUp, desktop.EventScroll:
			if screen.Empty() {
				screen, err = g.c.askBounds(g.c.root)()
			}
			if err == nil && !screen.Contains(event.At) {
				err = desktop.Errorf(desktop.InvalidCoordinates, "%v is outside the screen, which is %dx%d", event.At, screen.Width, screen.Height).
					WithHint("move the window or scroll, so that the target is on the screen")
			}
		case desktop.EventPause:
		}
		if err != nil {
			return nil, err
		}
	}
	return steps, nil
}

func (g *gesture) play(ctx context.Context, steps []step) (int, error) {
	for i, s := range steps {
		if err := ctx.Err(); err != nil || g.c.lost() {
			return i, err
		}
		var err error
		switch s.Kind {
		case desktop.EventChar, desktop.EventKey:
			var key stroke
			if key, err = g.reach(ctx, steps[i:]); err != nil {
				return i, err
			}
			if err = g.strike(ctx, s, key); err != nil {
				return i + 1, err
			}
		case desktop.EventModifiers:
			g.mouse.settle(ctx, g.c)
			g.held = s.bits
			g.rest()
		case desktop.EventPause:
			g.rest()
			err = g.c.pause(ctx, s.Wait)
		case desktop.EventMove, desktop.EventButtonDown, desktop.EventButtonUp, desktop.EventScroll:
			g.rest()
			err = g.mouse.play(ctx, g.c, s.Event)
		}
		if err != nil {
			return i, err
		}
	}
	return len(steps), nil
}

// rest lets go of the modifiers that only the last key needed.
func (g *gesture) rest() { g.keys.hold(g.held, g.keys.plain.group) }

// reach finds the key for the first of the coming steps, borrowing if need be.
func (g *gesture) reach(ctx context.Context, coming []step) (stroke, error) {
	if key, ok := g.keys.strokeFor(coming[0].symbol); ok {
		return key, nil
	}
	loans := g.keys.planLoans(coming)
	if len(loans) == 0 {
		return stroke{}, desktop.Errorf(desktop.InteractionFailed, "the keyboard layout lacks a character, and has no spare key to put it on").
			WithHint("enter the text with `deskhand set-value` or `deskhand paste`")
	}
	if len(g.keys.loans) > 0 {
		g.rest()
		if err := g.letAppRead(ctx); err != nil {
			return stroke{}, err
		}
	}
	// A window manager renews its shortcuts on each change, and until it has caught
	// up it passes on no click and shows no window. Its backlog must not grow.
	_ = g.c.awaitManager(ctx)
	g.c.leaveNote(g.keys.found, slices.Concat(g.keys.loans, loans))
	if err := g.keys.lend(loans); err != nil {
		return stroke{}, err
	}
	// Chromium reads keys on one connection and the keymap on another, so the order
	// of events does not make it see the change first.
	if err := g.c.awaitIdle(ctx, g.target.App.PID, appPatience); errors.Is(err, errPatience) {
		return stroke{}, desktop.Errorf(desktop.AppNotResponding, "%s is stopped", desktop.Quote(g.target.App.Name)).WithHint("resume it, then try again")
	} else if err != nil {
		return stroke{}, err
	}
	key, _ := g.keys.strokeFor(coming[0].symbol)
	return key, nil
}

func (g *gesture) strike(ctx context.Context, s step, key stroke) (err error) {
	g.mouse.settle(ctx, g.c)
	g.unread = true
	if s.Kind == desktop.EventChar {
		g.c.batch(func() {
			g.keys.hold(key.modifiers, key.group)
			g.c.fake(xproto.KeyPress, key.code)
			g.c.fake(xproto.KeyRelease, key.code)
		})
		return nil
	}
	g.keys.hold(key.modifiers|s.bits|g.held, key.group)
	g.c.fake(xproto.KeyPress, key.code)
	err = g.c.pause(ctx, s.Wait)
	g.c.fake(xproto.KeyRelease, key.code)
	if s.symbol == symCapsLock {
		g.keys.found.modifiers ^= xproto.ModMaskLock
		g.c.setLocks(g.keys.locked)
	}
	g.rest()
	return err
}

// letAppRead waits for the app to take the keys sent so far. An app looks a key
// up only when it reads it, so under a loan it is an error if it does not.
func (g *gesture) letAppRead(ctx context.Context) error {
	if !g.unread {
		return nil
	}
	g.unread = false
	if len(g.keys.loans) == 0 {
		const courtesy = time.Second
		_ = g.c.awaitApp(ctx, g.target, courtesy, false) // The keys will keep.
		return nil
	}
	err := g.c.awaitApp(ctx, g.target, appPatience, true)
	if errors.Is(err, errPatience) {
		return desktop.Errorf(desktop.AppNotResponding, "%s has not read the keys, and may lose the characters that the keyboard layout lacks", desktop.Quote(g.target.App.Name)).
			WithHint("once it responds, run `deskhand see` to learn what arrived")
	}
	return err
}

// finish puts everything back, however the gesture ended.
func (g *gesture) finish(ctx context.Context) error {
	g.mouse.releaseAll(g.c)
	g.mouse.settle(context.WithoutCancel(ctx), g.c)
	g.keys.hold(0, g.keys.plain.group)
	g.keys.lock(g.keys.found)
	err := g.letAppRead(ctx)
	if ctx.Err() != nil && len(g.keys.loans) > 0 {
		// A cancelled call still owes a live app the keys that it has counted as sent.
		const grace = 200 * time.Millisecond
		_ = g.c.awaitApp(context.WithoutCancel(ctx), g.target, grace, true)
	}
	borrowed := len(g.keys.loans) > 0
	if failure := g.keys.lend(nil); failure != nil {
		return failure
	}
	if borrowed {
		// Qt forgets the locks as it loads a keymap, until they next change.
		g.keys.lock(g.keys.plain)
		g.keys.lock(g.keys.found)
	}
	g.c.removeNote()
	return err
}
