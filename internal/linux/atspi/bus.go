package atspi

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/deskhand/deskhand/desktop"
)

// bus is one connection to the accessibility bus, and the applications on it.
type bus struct {
	conn   *link
	events listener
	// listed says that the registry answered when it was last asked.
	listed atomic.Bool

	mu   sync.Mutex
	apps map[string]*app
}

func openBus(ctx context.Context, address string) (*bus, error) {
	b := &bus{apps: map[string]*app{}}
	conn, err := dialBus(ctx, address, b.receive)
	if err != nil {
		return nil, err
	}
	b.conn = conn
	return b, nil
}

func (b *bus) close() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, a := range b.apps {
		a.disconnect()
	}
	return b.conn.Close()
}

// service starts a session with one of the bus's own services.
func (b *bus) service(ctx context.Context, name string) *session {
	return newSession(ctx, &app{name: name, label: "the accessibility service"}, b.conn)
}

// refresh brings the list of applications up to date. It asks only the bus and
// its registry, so no hung application can stall it.
func (b *bus) refresh(ctx context.Context) error {
	registry, daemon := b.service(ctx, registryName), b.service(ctx, busDaemon)
	defer registry.close()
	defer daemon.close()
	listing := registry.childrenOf(rootPath)
	if b.listed.Store(listing.ok()); !listing.ok() {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return busUnavailable(listing.failure)
	}
	listed := map[string]*reply{}
	for _, reference := range as[[][]any](listing) {
		name, _ := reference[0].(string)
		listed[name] = nil
		if b.app(name) == nil {
			listed[name] = daemon.call("/", busDaemon, "GetConnectionUnixProcessID", name)
		}
	}
	for _, pid := range listed {
		pid.wait()
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for name, pid := range listed {
		if pid.ok() && b.apps[name] == nil {
			b.apps[name] = newApp(name, int(as[uint32](pid)))
		}
	}
	for name, a := range b.apps {
		if _, ok := listed[name]; !ok {
			delete(b.apps, name)
			a.disconnect()
			go b.unsubscribe(a)
		}
	}
	return daemon.err()
}

func (b *bus) app(name string) *app {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.apps[name]
}

// appsOf lists the connections of a process. One that mixes toolkits has several.
func (b *bus) appsOf(process desktop.Process) []*app {
	b.mu.Lock()
	defer b.mu.Unlock()
	var found []*app
	for _, a := range b.apps {
		if a.process == process {
			found = append(found, a)
		}
	}
	return found
}
