package bridge

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/userdirs"
)

// longestPath is what a socket address holds, less its closing zero.
const longestPath = len(syscall.RawSockaddrUnix{}.Path) - 1

// DefaultSocket is where the host of this user and desktop listens.
func DefaultSocket() (string, error) {
	dir, err := userdirs.Runtime()
	if err != nil {
		return "", err
	}
	name := "host"
	if display := strings.TrimSuffix(os.Getenv("DISPLAY"), ".0"); display != "" && runtime.GOOS != "darwin" {
		if number, err := strconv.ParseUint(strings.TrimPrefix(display, ":"), 10, 32); err == nil {
			name += "-" + strconv.FormatUint(number, 10)
		} else {
			name += "-" + digest(display)
		}
	}
	return filepath.Join(dir, name+".sock"), nil
}

func digest(values ...string) string {
	sum := fnv.New64a()
	_, _ = sum.Write([]byte(strings.Join(values, "\x00")))
	return strconv.FormatUint(sum.Sum64(), 36)
}

func checkPath(socket string) error {
	if len(socket) > longestPath {
		return desktop.Errorf(desktop.LimitExceeded, "the socket path %s has %d bytes; the system allows %d", desktop.Quote(socket), len(socket), longestPath).
			WithHint("give a shorter --bridge-socket or XDG_RUNTIME_DIR, or use --no-remote")
	}
	return nil
}

// ErrNoHost is the cause of an error that says that nothing listens at a socket.
var ErrNoHost = errors.New("no host is running")

// dial connects to a socket that this user listens on.
func dial(ctx context.Context, socket string) (*net.UnixConn, error) {
	if err := checkPath(socket); err != nil {
		return nil, err
	}
	conn, err := new(net.Dialer).DialUnix(ctx, "unix", nil, &net.UnixAddr{Name: socket, Net: "unix"})
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ECONNREFUSED):
		return nil, desktop.Errorf(desktop.BridgeUnavailable, "%w at %s", ErrNoHost, desktop.Quote(socket)).
			WithHint("start one with `deskhand daemon start` and the same --bridge-socket, or drop that flag")
	case err == nil:
		if err = checkPeer(conn, os.Getuid()); err == nil {
			return conn, nil
		}
		_ = conn.Close()
	}
	return nil, desktop.Errorf(desktop.BridgeUnavailable, "cannot use the host at %s: %w", desktop.Quote(socket), err).
		WithHint("check the path, or use --no-remote")
}

// checkPeer asks the kernel who is at the other end.
func checkPeer(conn syscall.Conn, want int) error {
	return control(conn, func(fd int) error {
		uid, err := peerUID(fd)
		if err == nil && uid != want {
			return fmt.Errorf("the other end belongs to user %d, not %d", uid, want)
		}
		return err
	})
}

func control(socket syscall.Conn, use func(fd int) error) error {
	raw, err := socket.SyscallConn()
	if err != nil {
		return err
	}
	if closed := raw.Control(func(fd uintptr) { err = use(int(fd)) }); closed != nil {
		return closed
	}
	return err
}

// lockFolder lets one process at a time start a host in the socket's folder.
// Locking the folder itself leaves no file behind.
func lockFolder(ctx context.Context, socket string) (unlock func(), err error) {
	lock := flock.New(filepath.Dir(socket), flock.SetFlag(os.O_RDONLY))
	unlock = func() { _ = lock.Unlock() }
	locked := make(chan error)
	go func() {
		err := lock.Lock()
		select {
		case locked <- err:
		case <-ctx.Done():
			unlock()
		}
	}()
	select {
	case err = <-locked:
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil {
		return nil, cannotListen(socket, err)
	}
	return unlock, nil
}

func cannotListen(socket string, err error) error {
	return desktop.Errorf(desktop.BridgeUnavailable, "cannot start a host at %s: %w", desktop.Quote(socket), err).
		WithHint("choose another --bridge-socket, or use --no-remote")
}

// listener accepts this user's connections only.
type listener struct {
	*net.UnixListener
	uid  int
	path string
	file fs.FileInfo
}

// listen replaces a dead socket, and nothing else. The folder must be locked.
func listen(ctx context.Context, socket string) (*listener, error) {
	conn, err := dial(ctx, socket)
	if err == nil {
		_ = conn.Close()
		return nil, desktop.Errorf(desktop.BridgeUnavailable, "a host is already running at %s", desktop.Quote(socket)).
			WithHint("use it, or end it with `deskhand daemon stop`")
	}
	if info, statErr := os.Lstat(socket); statErr == nil && info.Mode().Type() != fs.ModeSocket {
		return nil, cannotListen(socket, errors.New("that is a file, not a socket"))
	}
	if !errors.Is(err, ErrNoHost) {
		return nil, err
	}
	_ = os.Remove(socket)
	inner, err := net.ListenUnix("unix", &net.UnixAddr{Name: socket, Net: "unix"})
	if err != nil {
		return nil, cannotListen(socket, err)
	}
	file, err := os.Lstat(socket)
	if err = errors.Join(err, os.Chmod(socket, 0o600)); err != nil {
		return nil, cannotListen(socket, errors.Join(err, inner.Close()))
	}
	inner.SetUnlinkOnClose(false)
	return &listener{UnixListener: inner, uid: os.Getuid(), path: socket, file: file}, nil
}

// withdraw frees the path, and has Accept end once it has given out the callers
// that are already waiting. They can then be told that the host is leaving, where
// silence would leave them unsure whether their action ran.
func (l *listener) withdraw() {
	removeOwn(l.path, l.file)
	// Linux then also refuses a caller that found the path just before it went.
	_ = control(l, func(fd int) error { return syscall.Shutdown(fd, syscall.SHUT_RD) })
	_ = l.SetDeadline(time.Now())
}

func (l *listener) Accept() (net.Conn, error) {
	for {
		conn, err := l.UnixListener.Accept()
		if errors.Is(err, os.ErrDeadlineExceeded) {
			conn, err = l.acceptWaiting()
		}
		if err != nil {
			return nil, err
		}
		if peer, ok := conn.(syscall.Conn); ok && checkPeer(peer, l.uid) == nil {
			return conn, nil
		}
		_ = conn.Close()
	}
}

func (l *listener) acceptWaiting() (net.Conn, error) {
	var waiting int
	if control(l, func(fd int) (err error) { waiting, _, err = syscall.Accept(fd); return err }) != nil {
		return nil, net.ErrClosed
	}
	file := os.NewFile(uintptr(waiting), l.path)
	defer func() { _ = file.Close() }()
	return net.FileConn(file)
}

// removeOwn removes path if it is still this file, and not a successor's.
func removeOwn(path string, own fs.FileInfo) {
	if now, err := os.Lstat(path); err == nil && os.SameFile(now, own) {
		_ = os.Remove(path)
	}
}
