package atspi

import (
	"context"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"
)

// dial connects and authenticates to a D-Bus address. It sends no Hello, since
// an application's direct socket is no bus. hear may be nil.
func dial(ctx context.Context, address string, hear func(signal *dbus.Message)) (*link, error) {
	path, err := socketPath(address)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	socket, err := new(net.Dialer).DialContext(ctx, "unix", path)
	if err != nil {
		return nil, err
	}
	calls := newExchange(socket, hear)
	conn, err := dbus.NewConn(calls, dbus.WithIncomingInterceptor(calls.receive))
	if err != nil {
		_ = calls.Close()
		return nil, err
	}

	// Authentication takes no context, and a hung peer never answers it.
	stop := context.AfterFunc(ctx, func() { _ = socket.SetDeadline(time.Now()) })
	err = conn.Auth(nil)
	if !stop() {
		err = ctx.Err()
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	unixSocket, _ := socket.(*net.UnixConn)
	return &link{Conn: conn, socket: unixSocket, calls: calls}, nil
}

// link is a connection with the socket under it.
type link struct {
	*dbus.Conn
	socket *net.UnixConn
	calls  *exchange
	// routed says that the other end is a bus, which must be told whom a call is for.
	routed bool
}

// dialBus is dial for a message bus.
func dialBus(ctx context.Context, address string, hear func(signal *dbus.Message)) (*link, error) {
	conn, err := dial(ctx, address, hear)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if err := conn.BusObject().CallWithContext(ctx, busDaemon+".Hello", 0).Err; err != nil {
		_ = conn.Close()
		return nil, err
	}
	conn.routed = true
	return conn, nil
}

func socketPath(address string) (string, error) {
	for option := range strings.SplitSeq(address, ";") {
		keys, isUnix := strings.CutPrefix(option, "unix:")
		for pair := range strings.SplitSeq(keys, ",") {
			key, escaped, _ := strings.Cut(pair, "=")
			value, err := dbus.UnescapeBusAddressValue(escaped)
			switch {
			case !isUnix || err != nil:
			case key == "path":
				return value, nil
			case key == "abstract":
				return "@" + value, nil
			}
		}
	}
	return "", fmt.Errorf("%q names no local socket", address)
}
