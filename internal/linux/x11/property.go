package x11

import (
	"context"
	"strings"
	"unicode/utf8"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"golang.org/x/text/encoding/charmap"
)

// commonAtoms are interned together on connecting, so that using one inside a
// batch costs no round trip.
func commonAtoms() []string {
	return strings.Fields(`UTF8_STRING WM_NAME WM_CLASS WM_HINTS WM_STATE WM_TRANSIENT_FOR WM_PROTOCOLS WM_CLIENT_MACHINE
		_NET_CLIENT_LIST _NET_SUPPORTING_WM_CHECK _NET_CURRENT_DESKTOP _NET_ACTIVE_WINDOW _NET_WORKAREA
		_NET_WM_NAME _NET_WM_PID _NET_WM_DESKTOP _NET_WM_STATE _NET_WM_WINDOW_TYPE _GTK_APPLICATION_ID
		_DESKHAND_INPUT _NET_WM_STATE_HIDDEN _NET_WM_STATE_MODAL _NET_WM_STATE_MAXIMIZED_VERT _NET_WM_STATE_MAXIMIZED_HORZ`)
}

func (c *conn) intern(names ...string) {
	cookies := make([]xproto.InternAtomCookie, len(names))
	c.batch(func() {
		for i, name := range names {
			cookies[i] = xproto.InternAtom(c.x, false, uint16(len(name)), name)
		}
	})
	c.wire.cork(0) // The caller may be inside a batch of its own.
	for i, cookie := range cookies {
		if reply, err := cookie.Reply(); err == nil {
			c.atoms.Store(names[i], reply.Atom)
			c.atoms.Store(reply.Atom, names[i])
		}
	}
}

// atom is the server's number for name. It is 0 only on a lost connection.
func (c *conn) atom(name string) xproto.Atom {
	value, ok := c.atoms.Load(name)
	if !ok {
		c.intern(name)
		value, _ = c.atoms.Load(name)
	}
	atom, _ := value.(xproto.Atom)
	return atom
}

// atomName is the reverse of [conn.atom], or "" for a number that is no atom.
func (c *conn) atomName(atom xproto.Atom) string {
	if value, ok := c.atoms.Load(atom); ok {
		name, _ := value.(string)
		return name
	}
	reply, err := xproto.GetAtomName(c.x, atom).Reply()
	if err != nil {
		return ""
	}
	c.atoms.Store(atom, reply.Name)
	return reply.Name
}

// property is a window property that has been asked for. Read it once. One
// that is missing, or whose window is, reads as empty.
type property struct{ cookie xproto.GetPropertyCookie }

func (c *conn) property(window xproto.Window, name string) property {
	const mostWords = 16 << 10
	return property{xproto.GetProperty(c.x, false, window, c.atom(name), xproto.GetPropertyTypeAny, 0, mostWords)}
}

func (p property) bytes() []byte {
	reply, err := p.cookie.Reply()
	if err != nil {
		return nil
	}
	return reply.Value
}

func (p property) words() []uint32 { return words(p.bytes()) }

func words(data []byte) []uint32 {
	values := make([]uint32, len(data)/4)
	for i := range values {
		values[i] = xgb.Get32(data[4*i:])
	}
	return values
}

// word is the first value, if there is one.
func (p property) word() (uint32, bool) {
	if data := p.bytes(); len(data) >= 4 {
		return xgb.Get32(data), true
	}
	return 0, false
}

// text reads UTF-8, or the Latin-1 of older programs.
func (p property) text() string {
	data := p.bytes()
	if !utf8.Valid(data) {
		data, _ = charmap.ISO8859_1.NewDecoder().Bytes(data)
	}
	return strings.TrimRight(string(data), "\x00")
}

func (c *conn) setWords(window xproto.Window, name, kind xproto.Atom, values ...uint32) {
	xproto.ChangeProperty(c.x, xproto.PropModeReplace, window, name, kind, 32, uint32(len(values)), pack(values))
}

// AccessibilityBus is the bus address that the root window advertises, or "".
func (s *Server) AccessibilityBus(ctx context.Context) (string, error) {
	return ask(ctx, s, func(c *conn) (string, error) { return c.property(c.root, "AT_SPI_BUS").text(), nil })
}
