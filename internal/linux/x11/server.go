// Package x11 is the window-system half of the Linux backend: windows, input,
// pixels and the clipboard.
package x11

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/deskhand/deskhand/desktop"
)

// Server is the X server that the environment named when [New] was called.
type Server struct {
	getenv  func(string) string
	address address
	// closing ends when Close is called.
	closing   context.Context //nolint:containedctx // It is the life of the Server.
	interrupt context.CancelFunc
	// hands is held while input is being sent.
	hands chan struct{}
	// turn is a lock on current that a context can give up on.
	turn    chan struct{}
	current *conn
}

// New connects to nothing: a Server connects on first use, and again after a
// lost connection.
func New() *Server { return NewIn(os.Getenv) }

// NewIn is [New] for another environment than the process's own.
func NewIn(getenv func(string) string) *Server {
	closing, interrupt := context.WithCancel(context.Background())
	return &Server{
		closing: closing, interrupt: interrupt,
		getenv: getenv, address: addressIn(getenv), hands: make(chan struct{}, 1), turn: make(chan struct{}, 1),
	}
}

// OnWayland reports whether the session is Wayland's, where an X server has only
// some of the windows.
func (s *Server) OnWayland() bool { return s.address.wayland }

// Close ends any input that is being sent, puts the keyboard back and drops
// the connection.
func (s *Server) Close() error {
	s.interrupt()
	s.hands <- struct{}{}
	defer func() { <-s.hands }()
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	if s.current != nil {
		s.current.close()
		s.current = nil
	}
	return nil
}

// connect returns the live connection, making one if there is none.
func (s *Server) connect(ctx context.Context) (*conn, error) {
	if err := ctx.Err(); err != nil {
		return nil, desktop.AsError(err)
	}
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return nil, s.address.silent()
	}
	if s.current == nil || s.current.lost() {
		c, err := open(ctx, s.address)
		if err != nil {
			return nil, err
		}
		s.current = c
	}
	return s.current, nil
}

// do runs work on the live connection. Work may wait for replies freely: once
// ctx ends, a server that has stopped answering is hung up on, which fails
// them all. Any other wait in work must watch ctx and [conn.gone] itself.
func (s *Server) do(ctx context.Context, work func(*conn) error) error {
	c, err := s.connect(ctx)
	if err != nil {
		return err
	}
	finished := make(chan struct{})
	defer close(finished)
	defer context.AfterFunc(ctx, func() { c.hangUpIfSilent(finished) })()

	err = work(c)
	switch {
	case c.lost() && ctx.Err() != nil:
		return s.address.silent()
	case c.lost():
		return desktop.Errorf(desktop.DisplayUnavailable, "the connection to display %s was lost", desktop.Quote(s.address.display)).
			WithHint("check that the desktop is still running, then try again")
	case err != nil:
		return desktop.AsError(err)
	}
	return nil
}

// ask is [Server.do] for work that has a result.
func ask[T any](ctx context.Context, s *Server, work func(*conn) (T, error)) (T, error) {
	var result T
	err := s.do(ctx, func(c *conn) (err error) {
		result, err = work(c)
		return err
	})
	return result, err
}

// errPatience is what [await] returns when its own time limit runs out.
var errPatience = errors.New("nothing happened in time")

// await receives from ch, for no longer than ctx, the connection and patience last.
func await[T any](ctx context.Context, c *conn, ch <-chan T, patience time.Duration) (T, error) {
	var none T
	timer := time.NewTimer(patience)
	defer timer.Stop()
	select {
	case value := <-ch:
		return value, nil
	case <-timer.C:
		return none, errPatience
	case <-ctx.Done():
		return none, ctx.Err()
	case <-c.gone():
		return none, os.ErrClosed
	}
}
