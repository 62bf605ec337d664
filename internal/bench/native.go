package main

import (
	"context"
	"errors"

	"github.com/godbus/dbus/v5"
	"github.com/jezek/xgb"
	"github.com/jezek/xgb/shm"
	"github.com/jezek/xgb/xproto"
	"golang.org/x/sys/unix"

	"github.com/deskhand/deskhand/desktop"
)

const (
	rootPath   = "/org/a11y/atspi/accessible/root"
	accessible = "org.a11y.atspi.Accessible"
)

// native is bare connections to a stage's X server and app.
type native struct {
	// Capturer is nil: only CaptureWindow is used.
	desktop.Capturer
	t *scope
	x *xgb.Conn
	// direct is nil for a toolkit that has no socket of its own.
	bus, direct *dbus.Conn
	// address is that of direct, or else of bus.
	app, address string
	segment      shm.Seg
	pixels       []byte
}

type reference struct {
	App  string
	Path dbus.ObjectPath
}

func (n *native) must(err error) {
	if err != nil {
		n.t.Fatalf("%v", err)
	}
}

// native connects on first use.
func (s *stage) native() *native {
	if s.bare == nil {
		s.desk.Enter()
		n := &native{t: s.t}
		n.openDisplay(4 * s.desk.Width * s.desk.Height)
		n.openApp(s.app.PID)
		s.bare = n
	}
	return s.bare
}

func (n *native) openDisplay(bytes int) {
	var err error
	n.x, err = xgb.NewConn()
	n.must(err)
	n.t.Cleanup(n.x.Close)
	n.must(shm.Init(n.x))
	key, err := unix.SysvShmGet(unix.IPC_PRIVATE, bytes, unix.IPC_CREAT|0o600)
	n.must(err)
	n.pixels, err = unix.SysvShmAttach(key, 0, 0)
	_, removal := unix.SysvShmCtl(key, unix.IPC_RMID, nil)
	n.must(errors.Join(err, removal))
	n.segment, err = shm.NewSegId(n.x)
	n.must(err)
	n.must(shm.AttachChecked(n.x, n.segment, uint32(key), false).Check()) //nolint:gosec // A key is not negative.
}

func (n *native) openApp(pid int) {
	session, err := dbus.ConnectSessionBus()
	n.must(err)
	defer session.Close()
	n.must(session.Object("org.a11y.Bus", "/org/a11y/bus").Call("org.a11y.Bus.GetAddress", 0).Store(&n.address))
	n.bus, err = dbus.Connect(n.address)
	n.must(err)
	n.t.Cleanup(func() { _ = n.bus.Close() })
	for _, app := range n.children("org.a11y.atspi.Registry", rootPath) {
		var owner int
		if n.bus.BusObject().Call("org.freedesktop.DBus.GetConnectionUnixProcessID", 0, app.App).Store(&owner) == nil && owner == pid {
			n.app = app.App
		}
	}
	var address string
	if n.bus.Object(n.app, rootPath).Call("org.a11y.atspi.Application.GetApplicationBusAddress", 0).Store(&address) == nil && address != "" {
		n.address = address
		n.direct, err = dbus.Dial(address)
		n.must(err)
		n.t.Cleanup(func() { _ = n.direct.Close() })
		n.must(n.direct.Auth(nil))
	}
}

func (n *native) children(app string, parent dbus.ObjectPath) (found []reference) {
	n.must(n.bus.Object(app, parent).Call(accessible+".GetChildren", 0).Store(&found))
	return found
}

// find gives the first object under parent that has a role, or "".
func (n *native) find(parent dbus.ObjectPath, role uint32) dbus.ObjectPath {
	for _, child := range n.children(n.app, parent) {
		var own uint32
		if n.must(n.bus.Object(n.app, child.Path).Call(accessible+".GetRole", 0).Store(&own)); own == role {
			return child.Path
		}
		if found := n.find(child.Path, role); found != "" {
			return found
		}
	}
	return ""
}

// CaptureWindow is one request.
//
//nolint:gosec // X11's IDs and sizes fit these types.
func (n *native) CaptureWindow(_ context.Context, _ desktop.Engine, w desktop.Window) (*desktop.Frame, error) {
	const allPlanes = 1<<32 - 1
	b := w.Bounds
	_, err := shm.GetImage(n.x, xproto.Drawable(w.ID), 0, 0, uint16(b.Width), uint16(b.Height), allPlanes, xproto.ImageFormatZPixmap, n.segment, 0).Reply()
	return &desktop.Frame{Pix: n.pixels, Width: b.Width, Height: b.Height, Stride: 4 * b.Width, BGR: true, Bounds: b}, err
}
