package x11

import (
	"context"
	"slices"
	"time"

	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"github.com/deskhand/deskhand/desktop"
)

// The X pointer's buttons. A wheel notch is a click.
const (
	buttonLeft byte = 1 + iota
	buttonMiddle
	buttonRight
	wheelUp
	wheelDown
	wheelLeft
	wheelRight
)

// No toolkit, by default, joins clicks that are further apart than this.
const (
	doubleClickTime     = 510 * time.Millisecond
	doubleClickDistance = 5
)

// mouse is the XTEST pointer.
type mouse struct {
	down []byte
	// released are the state bits of buttons whose release may still be queued.
	released uint16

	lastButton byte
	lastPlace  desktop.Point
	lastTime   time.Time
}

func buttonMask(button byte) uint16 {
	if button > wheelDown {
		return 0
	}
	return xproto.ButtonMask1 << (button - 1)
}

func (m *mouse) play(ctx context.Context, c *conn, event desktop.Event) error {
	button := map[desktop.Button]byte{desktop.LeftButton: buttonLeft, desktop.MiddleButton: buttonMiddle, desktop.RightButton: buttonRight}[event.Button]
	if event.Kind == desktop.EventButtonDown && event.Clicks <= 1 && m.wouldJoin(button, event.At) {
		// Apps count clicks by time alone, and two commands can be quicker than that.
		if err := c.pause(ctx, doubleClickTime-time.Since(m.lastTime)); err != nil {
			return err
		}
	}
	if now, err := xproto.QueryPointer(c.x, c.root).Reply(); err != nil {
		return err
	} else if (desktop.Point{X: int(now.RootX), Y: int(now.RootY)}) != event.At || event.Kind == desktop.EventMove {
		xtest.FakeInput(c.x, xproto.MotionNotify, 0, 0, c.root, int16(event.At.X), int16(event.At.Y), 0)
	}
	switch event.Kind { //nolint:exhaustive // The rest are keys, or a move and no more.
	case desktop.EventButtonDown:
		m.press(ctx, c, button)
		m.lastButton, m.lastPlace, m.lastTime = button, event.At, time.Now()
	case desktop.EventButtonUp:
		m.release(c, button)
	case desktop.EventScroll:
		m.turn(ctx, c, wheelUp, wheelDown, event.Wheel.Y)
		m.turn(ctx, c, wheelLeft, wheelRight, event.Wheel.X)
		if err := ctx.Err(); err != nil {
			return desktop.AsError(err).AfterSending()
		}
	}
	return nil
}

func (m *mouse) wouldJoin(button byte, at desktop.Point) bool {
	dx, dy := at.X-m.lastPlace.X, at.Y-m.lastPlace.Y
	return button == m.lastButton && max(dx, -dx, dy, -dy) <= doubleClickDistance
}

func (m *mouse) turn(ctx context.Context, c *conn, back, forward byte, notches int) {
	if notches < 0 {
		forward, notches = back, -notches
	}
	for ; notches > 0 && ctx.Err() == nil; notches-- {
		m.press(ctx, c, forward)
		m.release(c, forward)
	}
}

// physical is the button to press for the effect of another, which differs for
// a left-handed pointer or a reversed wheel.
func (c *conn) physical(button byte) byte {
	if reply, err := xproto.GetPointerMapping(c.x).Reply(); err == nil && slices.Contains(reply.Map, button) {
		return byte(slices.Index(reply.Map, button) + 1)
	}
	return button
}

func (m *mouse) press(ctx context.Context, c *conn, button byte) {
	m.settle(ctx, c)
	c.fake(xproto.ButtonPress, c.physical(button))
	m.down = append(m.down, button)
}

func (m *mouse) release(c *conn, button byte) {
	c.fake(xproto.ButtonRelease, c.physical(button))
	m.down = slices.DeleteFunc(m.down, func(b byte) bool { return b == button })
	m.released |= buttonMask(button)
}

func (m *mouse) releaseAll(c *conn) {
	for len(m.down) > 0 {
		m.release(c, m.down[0])
	}
}

// settle waits for clicks to reach their window. A window manager freezes the
// pointer while it looks at a press. Keys sent meanwhile would overtake it, and
// a second click can be lost.
func (m *mouse) settle(ctx context.Context, c *conn) {
	if m.released == 0 {
		return
	}
	_ = c.poll(ctx, time.Second, func() bool { // The person may be holding the same button.
		now, err := xproto.QueryPointer(c.x, c.root).Reply()
		return err != nil || now.Mask&m.released == 0
	})
	m.released = 0
}
