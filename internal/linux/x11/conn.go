package x11

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"github.com/deskhand/deskhand/desktop"
)

const (
	// greetingPatience is how long a server may take to accept a connection.
	greetingPatience = 5 * time.Second
	// silencePatience is how long past a context's end a server may stay silent.
	silencePatience = 250 * time.Millisecond
)

// conn is one connection. Whatever is tied to it (atoms, resources, event
// selections) dies with it; see [attached].
type conn struct {
	// x is for xgb's request functions. Never call an extension's Init on it:
	// that writes maps which every connection reads. Use [conn.has].
	x      *xgb.Conn
	setup  *xproto.SetupInfo
	screen *xproto.ScreenInfo
	root   xproto.Window
	// own is an unmapped window for selections and messages to ourselves.
	own xproto.Window

	wire       *wire
	extensions map[string]*xproto.QueryExtensionReply
	events     events
	atoms      sync.Map
	state      sync.Map
}

// prepareXGB runs before the first connection, while nothing reads xgb's tables.
var prepareXGB = sync.OnceFunc(func() {
	xgb.Logger.SetOutput(io.Discard)
	for code := firstExtensionEvent; code < 128; code++ {
		xgb.NewEventFuncs[code] = func(data []byte) xgb.Event { return rawEvent(data) }
	}
	for code := 128; code < 256; code++ {
		xgb.NewErrorFuncs[code] = func(data []byte) xgb.Error { return extensionError(data) }
	}
})

// extensionError is any error that an extension defines.
type extensionError []byte

func (e extensionError) SequenceId() uint16 { return xgb.Get16(e[2:]) } //nolint:revive // xgb.Error spells it so.
func (e extensionError) BadId() uint32      { return xgb.Get32(e[4:]) } //nolint:revive // xgb.Error spells it so.
func (e extensionError) Error() string {
	return fmt.Sprintf("X error %d in request %d.%d", e[1], e[10], xgb.Get16(e[8:]))
}

func open(ctx context.Context, a address) (*conn, error) {
	at, err := a.parse()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, greetingPatience)
	defer cancel()
	socket, err := a.dial(ctx, at)
	if err != nil {
		return nil, err
	}
	prepareXGB()
	cookie := a.cookie(at)
	c := &conn{wire: newWire(socket, cookie)}
	keep := context.AfterFunc(ctx, c.close)
	err = c.greet(at.screen)
	switch {
	case !keep():
		return nil, a.silent()
	case err == nil:
		return c, nil
	}
	c.close()
	if strings.Contains(strings.ToLower(err.Error()), "authoriz") || strings.Contains(err.Error(), cookieScheme) {
		return nil, a.refused(cookie != nil)
	}
	return nil, desktop.Errorf(desktop.DisplayUnavailable, "display %s cannot be used: %s", desktop.Quote(a.display), desktop.Plain(err.Error())).
		WithHint("check DISPLAY, and that the desktop is still running")
}

func (c *conn) greet(screen int) (err error) {
	if c.x, err = xgb.NewConnNet(c.wire); err != nil {
		return err
	}
	c.setup = xproto.Setup(c.x)
	if screen >= len(c.setup.Roots) {
		return fmt.Errorf("it has no screen %d", screen)
	}
	c.x.DefaultScreen = screen
	c.screen = &c.setup.Roots[screen]
	c.root = c.screen.Root
	if err := c.findExtensions(); err != nil {
		return err
	}
	go c.pump()
	c.intern(commonAtoms()...)
	c.own, err = c.newWindow()
	c.recoverInput()
	return err
}

func (c *conn) findExtensions() error {
	cookies := map[string]xproto.QueryExtensionCookie{}
	c.batch(func() {
		for _, name := range []string{"Composite", "DAMAGE", "MIT-SHM", "RANDR", "SHAPE", "SYNC", "X-Resource", "XFIXES", "XKEYBOARD", "XTEST"} {
			cookies[name] = xproto.QueryExtension(c.x, uint16(len(name)), name)
		}
	})
	c.extensions = map[string]*xproto.QueryExtensionReply{}
	for name, cookie := range cookies {
		reply, err := cookie.Reply()
		if err != nil {
			return err
		}
		if reply.Present {
			c.extensions[name] = reply
			c.x.Extensions[name] = reply.MajorOpcode
		}
	}
	return nil
}

// has reports whether an extension that [conn.findExtensions] lists is there.
// xgb panics on a request to one that is not.
func (c *conn) has(extension string) bool { return c.extensions[extension] != nil }

// newWindow makes an unmapped window that reports changes to its properties.
func (c *conn) newWindow() (xproto.Window, error) {
	id, err := xproto.NewWindowId(c.x)
	if err != nil {
		c.close() // xgb never reuses an ID, so only a new connection has more.
		return 0, err
	}
	xproto.CreateWindow(c.x, 0, id, c.root, -1, -1, 1, 1, 0, xproto.WindowClassInputOnly, 0,
		xproto.CwOverrideRedirect|xproto.CwEventMask, []uint32{1, xproto.EventMaskPropertyChange})
	return id, nil
}

func (c *conn) dropWindow(window xproto.Window) { xproto.DestroyWindow(c.x, window) }

// batch sends the requests that issue makes in one write. It must not wait for a reply.
func (c *conn) batch(issue func()) {
	c.wire.cork(+1)
	defer c.wire.cork(-1)
	issue()
}

// sync returns once the server has carried out every request so far.
func (c *conn) sync() error {
	_, err := xproto.GetInputFocus(c.x).Reply()
	return err
}

// gone is closed when the connection has ended.
func (c *conn) gone() <-chan struct{} { return c.wire.closed }

func (c *conn) lost() bool {
	select {
	case <-c.gone():
		return true
	default:
		return false
	}
}

func (c *conn) close() { _ = c.wire.Close() }

// hangUpIfSilent closes the connection if the server stops answering before
// finished is closed. A live one is kept, so that work can clean up on it.
func (c *conn) hangUpIfSilent(finished <-chan struct{}) {
	for !c.lost() {
		hangUp := time.AfterFunc(silencePatience, c.close)
		_ = c.sync()
		hangUp.Stop()
		select {
		case <-finished:
			return
		case <-time.After(silencePatience / 10):
		}
	}
}

// attached is the connection's one value of type T, which starts as zero.
func attached[T any](c *conn) *T {
	key := (*T)(nil)
	value, ok := c.state.Load(key)
	if !ok {
		value, _ = c.state.LoadOrStore(key, new(T))
	}
	state, _ := value.(*T)
	return state
}

// request sends a request of an extension that xgb has no binding for.
func (c *conn) request(extension string, minor byte, hasReply bool, fields ...any) *xgb.Cookie {
	body := padded(pack(fields...))
	cookie := c.x.NewCookie(true, hasReply)
	c.x.NewRequest(append(pack(c.extensions[extension].MajorOpcode, minor, uint16(1+len(body)/4)), body...), cookie)
	return cookie
}

// pack lays out fixed-size values in the connection's byte order.
func pack(values ...any) []byte {
	var data []byte
	for _, value := range values {
		data, _ = binary.Append(data, binary.LittleEndian, value)
	}
	return data
}
