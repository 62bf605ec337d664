package x11

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"github.com/deskhand/deskhand/desktop"
)

// listingIdle is how long an unused list of windows is kept up.
const listingIdle = 2 * time.Minute

// listing is a connection's last list of windows. Unlike a toolkit, the server
// drops no event, so one round trip shows that the list still holds.
type listing struct {
	changes atomic.Uint64

	mu      sync.Mutex
	windows []desktop.Window
	// The list is of the time when changes was asOf and focus had the keyboard.
	asOf  uint64
	focus xproto.Window
	// followed says that any change to the list would have made an event.
	followed bool
	// selected holds the windows that report, with the way to silence each.
	selected map[xproto.Window]func()
	deafen   func()
	idle     *time.Timer
}

func (c *conn) currentWindows(ctx context.Context) ([]desktop.Window, error) {
	l := attached[listing](c)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.keepUp(c)
	if !l.holds(ctx, c) {
		if err := l.renew(c); err != nil {
			return nil, err
		}
	}
	return slices.Clone(l.windows), nil
}

// last gives the last list, unless an event has come since.
func (l *listing) last() ([]desktop.Window, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.windows), l.undisturbed()
}

func (l *listing) undisturbed() bool { return l.followed && l.changes.Load() == l.asOf }

func (l *listing) keepUp(c *conn) {
	if l.idle == nil {
		l.idle = time.AfterFunc(listingIdle, func() { l.abandon(c) })
	}
	l.idle.Reset(listingIdle)
	if l.selected != nil {
		return
	}
	l.selected = map[xproto.Window]func(){}
	l.deafen = c.listen(func(event xgb.Event) {
		switch event.(type) {
		case xproto.CreateNotifyEvent, xproto.DestroyNotifyEvent, xproto.MapNotifyEvent, xproto.UnmapNotifyEvent, xproto.ReparentNotifyEvent,
			xproto.ConfigureNotifyEvent, xproto.GravityNotifyEvent, xproto.CirculateNotifyEvent, xproto.PropertyNotifyEvent:
			l.changes.Add(1)
		}
	})
}

func (l *listing) abandon(c *conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.deafen()
	l.follow(c, nil)
	l.selected, l.windows, l.followed = nil, nil, false
}

func (l *listing) holds(ctx context.Context, c *conn) bool {
	if !l.undisturbed() {
		return false
	}
	var focus xproto.GetInputFocusCookie
	if c.catchUpAfter(ctx, func() { focus = xproto.GetInputFocus(c.x) }) != nil {
		return false
	}
	now, err := focus.Reply()
	return err == nil && now.Focus == l.focus && l.changes.Load() == l.asOf
}

func (l *listing) renew(c *conn) error {
	l.followed, l.asOf = false, l.changes.Load()
	c.batch(func() {
		// An ID may have passed to a new window, which reports nothing yet.
		for window := range l.selected {
			c.selectAgain(window)
		}
	})
	windows, from, err := c.windowsAndSources()
	if err != nil {
		return err
	}
	l.windows, l.focus = windows, from.focus
	l.followed = l.follow(c, from.windows) && from.announced
	return nil
}

// follow has exactly these windows report, and says whether all of them already did.
func (l *listing) follow(c *conn, windows map[xproto.Window]bool) (already bool) {
	already = true
	c.batch(func() {
		for window, release := range l.selected {
			if !windows[window] {
				release()
				delete(l.selected, window)
			}
		}
		for window := range windows {
			if l.selected[window] == nil {
				l.selected[window], already = c.selectEvents(window, c.reportsOf(window)), false
			}
		}
	})
	return already
}

// reportsOf is the events that a window sends for the list, and for a watch.
func (c *conn) reportsOf(window xproto.Window) uint32 {
	const own = xproto.EventMaskStructureNotify | xproto.EventMaskPropertyChange
	if window == c.root {
		return own | xproto.EventMaskSubstructureNotify
	}
	return own | xproto.EventMaskFocusChange
}
