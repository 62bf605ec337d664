package x11

import (
	"bytes"
	"context"
	"maps"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"golang.org/x/text/encoding/charmap"

	"github.com/deskhand/deskhand/desktop"
)

// pieceSize is the most content in one request, well under the protocol's limit.
const pieceSize = 128 << 10

// offers is a connection's part in the clipboard.
type offers struct {
	writing sync.Mutex
	latest  atomic.Pointer[offer]
}

// offer is content that this process serves, until something else is copied.
type offer struct {
	server  *Server
	c       *conn
	window  xproto.Window
	time    xproto.Timestamp
	clip    desktop.Clip
	targets map[xproto.Atom][]byte
	reads   atomic.Int64
}

// WriteClip replaces the clipboard's content, which then lasts as long as the
// connection. A Clip without formats clears it.
func (s *Server) WriteClip(ctx context.Context, clip desktop.Clip) (desktop.ClipOffer, error) {
	size := 0
	for _, format := range clip.Formats {
		if size += len(format.Data); size > mostClipBytes {
			return nil, clipTooLarge()
		}
		if len(format.Type) > math.MaxUint8 || !isContent(format.Type) && format.Type != desktop.ClipText {
			return nil, desktop.Errorf(desktop.InvalidArgument, "%s is not a clipboard type", desktop.Quote(format.Type)).
				WithHint("use a media type, such as text/plain or image/png")
		}
	}
	return ask(ctx, s, func(c *conn) (_ desktop.ClipOffer, err error) {
		o := &offer{server: s, c: c, clip: cloneClip(clip), targets: map[xproto.Atom][]byte{}}
		if o.time, err = c.now(ctx); err != nil {
			return nil, err
		}
		if len(clip.Formats) > 0 {
			if err := o.open(); err != nil {
				return nil, err
			}
		}
		all := attached[offers](c)
		all.writing.Lock()
		defer all.writing.Unlock()
		old := all.latest.Swap(o)
		// The time read above could be refused, as earlier than a copy made since.
		xproto.SetSelectionOwner(c.x, o.window, c.atom(clipboard), xproto.TimeCurrentTime)
		// The server does not tell a connection that loses a selection to itself.
		if old != nil && old.window != 0 {
			c.dropWindow(old.window)
		}
		return o, c.sync()
	})
}

// Serving reports whether the clipboard's content would be lost if this process ended.
func (s *Server) Serving() bool {
	s.turn <- struct{}{}
	c := s.current
	<-s.turn
	if c == nil || c.lost() {
		return false
	}
	o := attached[offers](c).latest.Load()
	return o != nil && o.window != 0
}

// nativeTargets spells out content under every name that programs ask for.
func nativeTargets(clip desktop.Clip) map[string][]byte {
	targets := map[string][]byte{}
	for _, format := range clip.Formats {
		switch format.Type {
		case desktop.ClipText:
			for _, name := range textTargets() {
				targets[name] = format.Data
			}
			delete(targets, "STRING")
			if latin1, err := charmap.ISO8859_1.NewEncoder().Bytes(format.Data); err == nil {
				targets["STRING"] = latin1
			}
		case desktop.ClipFiles:
			urls := fileURLs(format.Data)
			targets[format.Type] = bytes.Join(append(slices.Clip(urls), nil), []byte("\r\n"))
			// File managers paste from this, which also tells a copy from a cut.
			if name := "x-special/gnome-copied-files"; targets[name] == nil {
				targets[name] = bytes.Join(slices.Insert(urls, 0, []byte("copy")), []byte("\n"))
			}
		default:
			targets[format.Type] = format.Data
		}
	}
	if clip.Concealed {
		targets[secretTarget] = []byte("secret")
	}
	return targets
}

// open starts answering requests.
func (o *offer) open() (err error) {
	c := o.c
	if o.window, err = c.newWindow(); err != nil {
		return err
	}
	for name, data := range nativeTargets(o.clip) {
		o.targets[c.atom(name)] = data
	}
	ended := make(chan struct{}, 1)
	stop := c.listen(func(event xgb.Event) {
		switch e := event.(type) {
		case xproto.SelectionRequestEvent:
			if e.Owner == o.window {
				go o.answer(e)
			}
		case xproto.SelectionClearEvent:
			if e.Owner == o.window && attached[offers](c).latest.CompareAndSwap(o, nil) {
				go c.dropWindow(o.window)
			}
		case xproto.DestroyNotifyEvent:
			if e.Window == o.window {
				desktop.Nudge(ended)
			}
		}
	})
	xproto.ChangeWindowAttributes(c.x, o.window, xproto.CwEventMask, []uint32{xproto.EventMaskStructureNotify})
	go func() {
		select {
		case <-ended:
		case <-c.gone():
		}
		stop()
	}()
	return nil
}

func (o *offer) answer(request xproto.SelectionRequestEvent) {
	property := request.Property
	if property == 0 {
		property = request.Target // The convention of the oldest programs.
	}
	var given bool
	if request.Target == o.c.atom("MULTIPLE") {
		given = o.giveSeveral(request.Requestor, property)
	} else {
		given = o.give(request.Requestor, request.Target, property)
	}
	if !given {
		property = 0
	}
	notice := xproto.SelectionNotifyEvent{Time: request.Time, Requestor: request.Requestor, Selection: request.Selection, Target: request.Target, Property: property}
	xproto.SendEvent(o.c.x, false, request.Requestor, 0, string(notice.Bytes()))
}

// giveSeveral serves a list of targets and properties, and blanks what it cannot give.
func (o *offer) giveSeveral(to xproto.Window, list xproto.Atom) bool {
	pairs := o.c.property(to, o.c.atomName(list)).words()
	for i := 0; i+1 < len(pairs); i += 2 {
		if !o.give(to, xproto.Atom(pairs[i]), xproto.Atom(pairs[i+1])) {
			pairs[i+1] = 0
		}
	}
	o.c.setWords(to, list, o.c.atom("ATOM_PAIR"), pairs...)
	return len(pairs) > 0
}

func (o *offer) give(to xproto.Window, target, property xproto.Atom) bool {
	c := o.c
	data, isOffered := o.targets[target]
	kind := target
	if target == c.atom("TEXT") {
		kind = c.atom("UTF8_STRING") // TEXT leaves the encoding to the owner.
	}
	switch {
	case target == c.atom("TARGETS"):
		list := []uint32{uint32(target), uint32(c.atom("TIMESTAMP")), uint32(c.atom("MULTIPLE"))}
		for _, atom := range slices.Sorted(maps.Keys(o.targets)) {
			list = append(list, uint32(atom))
		}
		c.setWords(to, property, xproto.AtomAtom, list...)
	case target == c.atom("TIMESTAMP"):
		c.setWords(to, property, xproto.AtomInteger, uint32(o.time))
	case !isOffered:
		return false
	case len(data) > pieceSize:
		o.giveInPieces(to, property, kind, data)
	default:
		if target != c.atom(secretTarget) {
			o.reads.Add(1)
		}
		xproto.ChangeProperty(c.x, xproto.PropModeReplace, to, property, kind, 8, uint32(len(data)), data)
	}
	return true
}

// giveInPieces starts a transfer that goes on by itself, even if something else
// is copied meanwhile. The reader asks for each piece by deleting the last.
func (o *offer) giveInPieces(to xproto.Window, property, kind xproto.Atom, data []byte) {
	const readerPatience = 30 * time.Second
	c, taken := o.c, make(chan struct{}, 1)
	stop := c.listen(func(event xgb.Event) {
		if e, ok := event.(xproto.PropertyNotifyEvent); ok && e.Window == to && e.Atom == property && e.State == xproto.PropertyDelete {
			desktop.Nudge(taken)
		}
	})
	release := c.selectEvents(to, xproto.EventMaskPropertyChange)
	c.setWords(to, property, c.atom("INCR"), uint32(len(data)))
	go func() {
		defer stop()
		defer release()
		for _, piece := range append(slices.Collect(slices.Chunk(data, pieceSize)), nil) {
			if _, err := await(context.Background(), c, taken, readerPatience); err != nil {
				return
			}
			if piece == nil {
				o.reads.Add(1)
			}
			xproto.ChangeProperty(c.x, xproto.PropModeReplace, to, property, kind, 8, uint32(len(piece)), piece)
		}
	}()
}

// Reads counts fetches of the content, but not questions about it.
func (o *offer) Reads() (count int, known bool) { return int(o.reads.Load()), true }

// Current reports whether nothing newer has been copied.
func (o *offer) Current(ctx context.Context) (bool, error) {
	return ask(ctx, o.server, func(c *conn) (bool, error) { return c == o.c && c.clipOwner() == o.window, nil })
}
