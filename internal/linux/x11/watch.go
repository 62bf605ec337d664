package x11

import (
	"context"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/damage"
	"github.com/jezek/xgb/xproto"

	"github.com/deskhand/deskhand/desktop"
)

// Watch signals when a window opens, closes, moves or is restacked, when the
// focus moves, and when the title or state of w changes.
func (s *Server) Watch(ctx context.Context, w desktop.Window) (<-chan struct{}, error) {
	return ask(ctx, s, func(c *conn) (<-chan struct{}, error) {
		changed, stop, asked := c.watchAlso(xproto.Window(w.ID), false)
		go func() {
			select {
			case <-ctx.Done():
			case <-c.gone():
				desktop.Nudge(changed)
			}
			stop()
		}()
		if !asked {
			return changed, nil
		}
		return changed, c.sync()
	})
}

// watch is [Server.Watch] until stop is called. The window may be 0.
func (c *conn) watch(window xproto.Window) (changed chan struct{}, stop func()) {
	changed, stop, _ = c.watchAlso(window, true)
	return changed, stop
}

// watchAlso reports whether it had to ask for events. See [conn.widenMask] for always.
func (c *conn) watchAlso(window xproto.Window, always bool) (changed chan struct{}, stop func(), asked bool) {
	changed = make(chan struct{}, 1)
	telling := map[xproto.Atom]bool{}
	for _, name := range []string{
		"_NET_CLIENT_LIST", "_NET_ACTIVE_WINDOW", "_NET_CURRENT_DESKTOP",
		"_NET_WM_NAME", "WM_NAME", "_NET_WM_STATE", "WM_STATE", "_NET_WM_DESKTOP",
	} {
		telling[c.atom(name)] = true
	}
	undo := []func(){c.listen(func(event xgb.Event) {
		switch e := event.(type) {
		case xproto.PropertyNotifyEvent:
			if telling[e.Atom] && (e.Window == window || e.Window == c.root) {
				desktop.Nudge(changed)
			}
		case xproto.MapNotifyEvent, xproto.UnmapNotifyEvent, xproto.ConfigureNotifyEvent, xproto.CirculateNotifyEvent,
			xproto.FocusInEvent, xproto.FocusOutEvent:
			desktop.Nudge(changed)
		case damage.NotifyEvent:
			if xproto.Window(e.Drawable) == window {
				desktop.Nudge(changed)
			}
		case xproto.DestroyNotifyEvent:
			if e.Window == window {
				desktop.Nudge(changed)
			}
		}
	})}
	c.batch(func() {
		for _, source := range []xproto.Window{c.root, window} {
			if source != 0 {
				release, sent := c.widenMask(source, c.reportsOf(source), always)
				undo, asked = append(undo, release), asked || sent
			}
		}
	})
	return changed, func() {
		c.batch(func() {
			for _, step := range undo {
				step()
			}
		})
	}, asked
}
