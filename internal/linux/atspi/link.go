package atspi

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/godbus/dbus/v5"
)

// dial connects and authenticates to a D-Bus address. It sends no Hello, since
// an application's direct socket is no bus.
func dial(ctx context.Context, address string, opts ...dbus.ConnOption) (*link, error) {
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
	conn, err := dbus.NewConn(newBatchedSocket(socket), opts...)
	if err != nil {
		_ = socket.Close()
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
	return &link{conn, unixSocket}, nil
}

// link is a connection with the socket under it.
type link struct {
	*dbus.Conn
	socket *net.UnixConn
}

// dialBus is dial for a message bus.
func dialBus(ctx context.Context, address string, opts ...dbus.ConnOption) (*dbus.Conn, error) {
	conn, err := dial(ctx, address, opts...)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if err := conn.BusObject().CallWithContext(ctx, busDaemon+".Hello", 0).Err; err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn.Conn, nil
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

// batchedSocket gathers many small messages into few system calls. Write never
// blocks, so a stopped peer cannot hold a caller past its deadline.
type batchedSocket struct {
	*bufio.Reader
	socket net.Conn

	mu       sync.Mutex
	queued   []byte
	flushing bool
}

func newBatchedSocket(socket net.Conn) *batchedSocket {
	return &batchedSocket{Reader: bufio.NewReaderSize(socket, 32<<10), socket: socket}
}

func (b *batchedSocket) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.queued = append(b.queued, p...)
	if !b.flushing {
		b.flushing = true
		go b.flush()
	}
	return len(p), nil
}

func (b *batchedSocket) flush() {
	var batch []byte
	for {
		b.mu.Lock()
		batch, b.queued = b.queued, batch[:0]
		b.flushing = len(batch) > 0
		b.mu.Unlock()
		if len(batch) == 0 {
			return
		}
		if _, err := b.socket.Write(batch); err != nil {
			// Closing fails the reader, which fails every call that waits.
			_ = b.socket.Close()
		}
	}
}

func (b *batchedSocket) Close() error { return b.socket.Close() }
