package bridge

import (
	"context"
	"errors"
	"net"
	"net/http"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

// Handler does a host's work.
type Handler interface {
	// Handle answers one request. ctx ends when the caller leaves or the host stops.
	Handle(ctx context.Context, request Request) *Reply
	// Holding names what would be lost if the host ended now, or is empty.
	Holding() string
	// Close is called once, when the host stops.
	Close() error
}

// HostConfig describes a host.
type HostConfig struct {
	Socket  string
	Handler Handler
	// ID is the host's UUID, and Version its Deskhand's.
	ID, Version string
	// Desktop names the private desktop that it serves, if any.
	Desktop string
	// Idle is how long a host that was started on demand waits for work.
	Idle time.Duration
}

const (
	// stopLimit is how long cancelled requests get to finish.
	stopLimit = 3 * time.Second
	// transferLimit bounds the reading of a request and the writing of a reply.
	transferLimit = 2 * time.Minute
)

// Host serves one socket.
type Host struct {
	config               HostConfig
	listener             *listener
	mode                 Mode
	started              time.Time
	program, environment string
	connections          sync.WaitGroup
	// lines holds the connections that are kept open between calls.
	lines      sync.Map
	dismissing atomic.Bool

	mu              sync.Mutex
	running, served int
	idle            *time.Timer
	closing         bool
	// stoppers wait for their connections to close, as the sign that all is over.
	stoppers []net.Conn
}

// Listen takes the socket, in place of a dead host's. Call [Host.Serve] next.
func Listen(ctx context.Context, config HostConfig) (*Host, error) {
	l, mode, err := claim(ctx, config.Socket)
	if err != nil {
		return nil, err
	}
	// Without a path there is no stamp, and any caller's build counts as another.
	program, _ := os.Executable()
	return &Host{
		config: config, listener: l, mode: mode, started: time.Now(),
		program: programStamp(program), environment: environmentStamp(),
	}, nil
}

// Serve answers requests until ctx ends, a caller stops the host, or it has been
// idle for long enough. It leaves no file behind, other than a log with content.
func (h *Host) Serve(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, h.stop)
	if h.mode == OnDemand {
		h.mu.Lock()
		h.idle = time.AfterFunc(h.config.Idle, h.leaveIfIdle)
		h.mu.Unlock()
	}
	server := &http.Server{
		Handler:           http.HandlerFunc(h.route),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ConnState:         h.track,
		ReadHeaderTimeout: transferLimit,
		ReadTimeout:       transferLimit,
	}
	err := server.Serve(h.listener)
	if errors.Is(err, net.ErrClosed) {
		err = nil
	}
	h.stop()
	cancel()
	h.dismissIdle()

	finished := make(chan struct{})
	go func() {
		h.connections.Wait()
		close(finished)
	}()
	select {
	case <-finished:
	case <-time.After(stopLimit):
	}
	_ = server.Close()
	err = errors.Join(err, h.config.Handler.Close())

	h.mu.Lock()
	defer h.mu.Unlock()
	for _, conn := range h.stoppers {
		_ = conn.Close()
	}
	return err
}

func (h *Host) track(conn net.Conn, state http.ConnState) {
	switch state {
	case http.StateNew:
		h.connections.Add(1)
	case http.StateClosed, http.StateHijacked:
		h.lines.Delete(conn)
		h.connections.Done()
	case http.StateIdle:
		h.lines.Store(conn, true)
		if h.dismissing.Load() {
			h.dismissIdle()
		}
	case http.StateActive:
		h.lines.Delete(conn)
	}
}

// dismissIdle ends the connections that wait between calls. Closing only their
// reading side lets a call that has come be answered, and fails a later one before
// it is sent, so that no caller is left unsure whether its action ran.
func (h *Host) dismissIdle() {
	h.dismissing.Store(true)
	for conn := range h.lines.Range {
		if socket, ok := conn.(*net.UnixConn); ok {
			_ = socket.CloseRead()
		}
	}
}

func (h *Host) stop() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.leave()
}

// leave frees the socket's path at once, for a successor. h.mu is held.
func (h *Host) leave() {
	if h.closing {
		return
	}
	h.closing = true
	if h.idle != nil {
		h.idle.Stop()
	}
	if log, err := os.Stderr.Stat(); err == nil && log.Size() == 0 {
		removeOwn(h.config.Socket+logSuffix, log)
	}
	h.listener.withdraw()
}

// dispensable reports whether the host could end without loss. h.mu is held.
func (h *Host) dispensable() bool {
	return h.mode == OnDemand && h.running == 0 && h.config.Handler.Holding() == ""
}

func (h *Host) leaveIfIdle() {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.dispensable() {
		h.leave()
	} else if !h.closing {
		h.idle.Reset(h.config.Idle)
	}
}

// enter counts a request in, unless the host is leaving. An outdated host takes
// the chance to leave, if it can.
func (h *Host) enter(outdated bool) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if outdated && h.dispensable() {
		h.leave()
	}
	if !h.closing {
		h.running++
	}
	return !h.closing
}

func (h *Host) exit() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.running--
	h.served++
	if h.idle != nil && !h.closing {
		h.idle.Reset(h.config.Idle)
	}
}
