package x11

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/linux/proc"
)

func (c *conn) speaks(window xproto.Window, protocol string) bool {
	return slices.Contains(c.property(window, "WM_PROTOCOLS").words(), uint32(c.atom(protocol)))
}

// awaitApp returns once the app of w has read every event sent so far, or has
// closed w. For an app that gives no sign, it waits long only if it must.
func (c *conn) awaitApp(ctx context.Context, w desktop.Window, patience time.Duration, must bool) error {
	if window := xproto.Window(w.ID); c.speaks(window, "_NET_WM_PING") {
		return c.ping(ctx, window, patience)
	}
	if !must {
		patience = 50 * time.Millisecond
	}
	return c.awaitIdle(ctx, w.App.PID, patience)
}

// awaitIdle waits for a process to have nothing left to read on any connection.
func (c *conn) awaitIdle(ctx context.Context, pid int, patience time.Duration) error {
	// This is ample for a program that is never idle, or that runs elsewhere.
	const ample = 500 * time.Millisecond
	running := time.Now()
	return c.poll(ctx, patience, func() bool {
		if proc.Stopped(pid) {
			running = time.Now()
		}
		return c.asleep(pid) || time.Since(running) > ample
	})
}

// asleep reports whether a process waits for events with none to read. An event
// wakes a process that polls, and so does the reply that it may be waiting for;
// so it has nothing left if it sleeps on while the server answers everybody and
// then sends its output.
func (c *conn) asleep(pid int) bool {
	_ = c.sync()
	before, polling := proc.Polling(pid)
	if !polling {
		return false
	}
	c.letOthersFirst()
	_ = c.sync()
	after, polling := proc.Polling(pid)
	return polling && before == after
}

// letOthersFirst returns once the server has no other client's request left.
// At equal priority it may serve us again and again while another waits.
func (c *conn) letOthersFirst() {
	const setPriority, ourselves = 12, uint32(0)
	var last xproto.GetInputFocusCookie
	c.batch(func() {
		c.request("SYNC", setPriority, false, ourselves, int32(-1))
		last = xproto.GetInputFocus(c.x)
		c.request("SYNC", setPriority, false, ourselves, int32(0))
	})
	_, _ = last.Reply()
}

// ping queues a question behind the app's other events and waits for the answer.
func (c *conn) ping(ctx context.Context, window xproto.Window, patience time.Duration) error {
	protocols, ping := c.atom("WM_PROTOCOLS"), uint32(c.atom("_NET_WM_PING"))
	token, answered := c.events.marks.Add(1), make(chan struct{}, 1)
	defer c.listen(func(event xgb.Event) {
		switch e := event.(type) {
		case xproto.ClientMessageEvent:
			if e.Type == protocols && slices.Equal(e.Data.Data32[:3], []uint32{ping, token, uint32(window)}) {
				desktop.Nudge(answered)
			}
		case xproto.DestroyNotifyEvent:
			if e.Window == window {
				desktop.Nudge(answered)
			}
		}
	})()
	// Toolkits differ in which of these masks they answer to.
	defer c.selectEvents(c.root, xproto.EventMaskSubstructureNotify|xproto.EventMaskStructureNotify)()
	defer c.selectEvents(window, xproto.EventMaskStructureNotify)()
	c.sendMessage(window, 0, window, protocols, ping, token, uint32(window))
	if !c.exists(window) {
		return nil
	}
	_, err := await(ctx, c, answered, patience)
	return err
}

// awaitManager returns once the window manager has dealt with every request so
// far. It has to pass on a move of a window that it does not manage, in turn.
func (c *conn) awaitManager(ctx context.Context) error {
	window, err := c.newWindow()
	if err != nil {
		return err
	}
	defer c.dropWindow(window)
	moved := make(chan struct{}, 1)
	defer c.listen(func(event xgb.Event) {
		if e, ok := event.(xproto.ConfigureNotifyEvent); ok && e.Window == window {
			desktop.Nudge(moved)
		}
	})()
	xproto.ChangeWindowAttributes(c.x, window, xproto.CwOverrideRedirect|xproto.CwEventMask, []uint32{0, xproto.EventMaskStructureNotify})
	xproto.ConfigureWindow(c.x, window, xproto.ConfigWindowX, []uint32{1})
	if _, err = await(ctx, c, moved, managerPatience); errors.Is(err, errPatience) {
		return desktop.Errorf(desktop.AppNotResponding, "the window manager does not answer").
			WithHint("it may still do what was asked; run `deskhand window list` to check").AfterSending()
	}
	return err
}

// now is the server's time, which requests for the focus and selections need.
func (c *conn) now(ctx context.Context) (xproto.Timestamp, error) {
	times := make(chan xproto.Timestamp, 1)
	defer c.listen(func(event xgb.Event) {
		if e, ok := event.(xproto.PropertyNotifyEvent); ok && e.Window == c.own && len(times) == 0 {
			times <- e.Time
		}
	})()
	xproto.ChangeProperty(c.x, xproto.PropModeAppend, c.own, xproto.AtomInteger, xproto.AtomInteger, 8, 0, nil)
	return await(ctx, c, times, time.Minute)
}

// pause waits from the moment that the server has taken what was sent.
func (c *conn) pause(ctx context.Context, wait time.Duration) error {
	if wait <= 0 {
		return nil
	}
	if err := c.sync(); err != nil {
		return err
	}
	if _, err := await[struct{}](ctx, c, nil, wait); !errors.Is(err, errPatience) {
		return err
	}
	return nil
}

// poll checks until done, for things that announce themselves by no event.
func (c *conn) poll(ctx context.Context, patience time.Duration, done func() bool) error {
	const first, longest = 100 * time.Microsecond, 10 * time.Millisecond
	deadline := time.Now().Add(patience)
	for wait := first; !done(); wait = min(2*wait, longest) {
		if time.Now().After(deadline) {
			return errPatience
		}
		if err := c.pause(ctx, wait); err != nil {
			return err
		}
	}
	return nil
}
