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

const firstExtensionEvent = 64

// rawEvent is an extension's event before it is decoded.
type rawEvent []byte

func (e rawEvent) Bytes() []byte  { return e }
func (e rawEvent) String() string { return "extension event" }

// events shares a connection's one event stream and its one mask per window.
type events struct {
	mu        sync.Mutex
	listeners []*func(xgb.Event)

	maskMu sync.Mutex
	masks  map[xproto.Window][]uint32

	marks atomic.Uint32
}

func (c *conn) pump() {
	for {
		event, failure := c.x.WaitForEvent()
		if event == nil && failure == nil {
			c.close()
			return
		}
		if event == nil {
			continue // Nobody asked how that request went.
		}
		if raw, ok := event.(rawEvent); ok {
			event = c.decode(raw)
		}
		c.events.mu.Lock()
		listeners := c.events.listeners
		c.events.mu.Unlock()
		for _, hear := range listeners {
			(*hear)(event)
		}
	}
}

func (c *conn) decode(raw rawEvent) xgb.Event {
	for name, extension := range c.extensions {
		if decode := xgb.NewExtEventFuncs[name][int(raw[0]&0x7f)-int(extension.FirstEvent)]; decode != nil {
			return decode(raw)
		}
	}
	return raw
}

// listen passes every event to hear, in order, until stop is called. Events
// have xgb's types, those of extensions too. hear must not block.
func (c *conn) listen(hear func(xgb.Event)) (stop func()) {
	e := &c.events
	e.mu.Lock()
	defer e.mu.Unlock()
	e.listeners = append(slices.Clip(e.listeners), &hear)
	return func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.listeners = slices.DeleteFunc(slices.Clone(e.listeners), func(other *func(xgb.Event)) bool { return other == &hear })
	}
}

// selectEvents asks for the core events in mask on window, beside those that
// others have asked for, until release is called.
func (c *conn) selectEvents(window xproto.Window, mask uint32) (release func()) {
	release, _ = c.widenMask(window, mask, true)
	return release
}

// widenMask is [conn.selectEvents], and reports whether it sent a request. Unless
// always is set it sends none for events that the window's ID already has, which
// is right only if the windows are listed next: the ID may be another's by now.
func (c *conn) widenMask(window xproto.Window, mask uint32, always bool) (release func(), sent bool) {
	sent = c.changeMasks(window, always, func(masks []uint32) []uint32 { return append(masks, mask) })
	return sync.OnceFunc(func() {
		c.changeMasks(window, false, func(masks []uint32) []uint32 {
			at := slices.Index(masks, mask)
			return slices.Delete(masks, at, at+1)
		})
	}), sent
}

// selectAgain repeats what has been asked for on window.
func (c *conn) selectAgain(window xproto.Window) {
	c.changeMasks(window, true, func(masks []uint32) []uint32 { return masks })
}

func (c *conn) changeMasks(window xproto.Window, always bool, change func([]uint32) []uint32) (sent bool) {
	e := &c.events
	e.maskMu.Lock()
	defer e.maskMu.Unlock()
	if e.masks == nil {
		e.masks = map[xproto.Window][]uint32{}
	}
	union := func() (all uint32) {
		for _, mask := range e.masks[window] {
			all |= mask
		}
		return all
	}
	before := union()
	e.masks[window] = change(e.masks[window])
	all := union()
	if all == 0 {
		delete(e.masks, window)
	}
	if sent = always || all != before; sent {
		xproto.ChangeWindowAttributes(c.x, window, xproto.CwEventMask, []uint32{all})
	}
	return sent
}

// catchUp returns once listeners have heard every event that the server made
// before the call.
func (c *conn) catchUp(ctx context.Context) error { return c.catchUpAfter(ctx, func() {}) }

// catchUpAfter is [conn.catchUp] in one write with the requests that issue makes.
func (c *conn) catchUpAfter(ctx context.Context, issue func()) error {
	mark, heard := c.events.marks.Add(1), make(chan struct{}, 1)
	defer c.listen(func(event xgb.Event) {
		if e, ok := event.(xproto.ClientMessageEvent); ok && e.Window == c.own && e.Data.Data32[0] == mark {
			desktop.Nudge(heard)
		}
	})()
	c.batch(func() {
		issue()
		c.sendMessage(c.own, 0, c.own, xproto.AtomInteger, mark)
	})
	_, err := await(ctx, c, heard, time.Minute)
	return err
}

// sendMessage sends a client message about a window to those who select mask
// on destination, or with no mask to destination's creator.
func (c *conn) sendMessage(destination xproto.Window, mask uint32, about xproto.Window, kind xproto.Atom, data ...uint32) {
	var words [5]uint32
	copy(words[:], data)
	message := xproto.ClientMessageEvent{Format: 32, Window: about, Type: kind, Data: xproto.ClientMessageDataUnionData32New(words[:])}
	xproto.SendEvent(c.x, false, destination, mask, string(message.Bytes()))
}
