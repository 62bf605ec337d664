package atspi

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/godbus/dbus/v5"

	"github.com/deskhand/deskhand/desktop"
)

// eventKinds are the changes worth a new read. Applications send only the kinds
// that somebody has registered for.
var eventKinds = []string{
	"object:state-changed", "object:children-changed", "object:property-change", "object:text-changed",
	"object:text-caret-moved", "object:text-selection-changed", "object:selection-changed",
	"object:active-descendant-changed", "object:visible-data-changed", "object:model-changed",
	"object:row-inserted", "object:row-deleted", "object:row-reordered", "window:", "document:",
}

// listenFor is how long applications keep sending events after the last use.
const listenFor = 2 * time.Minute

// listener is the bus's subscription to events.
type listener struct {
	// setup orders changes to the subscription. The reader never takes it.
	setup      sync.Mutex
	registered bool
	subscribed map[*app]bool
	lastUse    time.Time

	mu       sync.Mutex
	watchers map[chan struct{}]desktop.Process
}

// receive counts an event before any reply that followed it is delivered.
func (b *bus) receive(message *dbus.Message) {
	sender, _ := message.Headers[dbus.FieldSender].Value().(string)
	a := b.app(sender)
	if a == nil {
		return
	}
	a.heard.Add(1)
	a.noteAppearance(message)
	b.events.mu.Lock()
	defer b.events.mu.Unlock()
	for wake, process := range b.events.watchers {
		if process == a.process {
			desktop.Nudge(wake)
		}
	}
}

func (a *app) noteAppearance(event *dbus.Message) {
	if len(event.Body) < 2 || event.Body[0] != "showing" || event.Body[1] != int32(1) {
		return
	}
	shown, _ := event.Headers[dbus.FieldPath].Value().(object)
	const most = 32
	a.mu.Lock()
	defer a.mu.Unlock()
	a.appeared = slices.DeleteFunc(a.appeared, func(o object) bool { return o == shown })
	a.appeared = append(a.appeared[max(0, len(a.appeared)-most):], shown)
}

func matchEventsOf(a *app) string { return "type='signal',sender='" + a.name + "'" }

// subscribe makes sure that a's events arrive.
func (b *bus) subscribe(ctx context.Context, a *app) error {
	l := &b.events
	l.setup.Lock()
	defer l.setup.Unlock()
	l.lastUse = time.Now()
	if l.subscribed[a] {
		return nil
	}
	daemon := b.service(ctx, busDaemon)
	defer daemon.close()
	matched := daemon.call("/", busDaemon, "AddMatch", matchEventsOf(a))
	if !l.registered {
		if err := b.register(ctx, "RegisterEvent"); err != nil {
			return err
		}
		l.registered, l.subscribed = true, map[*app]bool{}
		time.AfterFunc(listenFor, b.stopListeningIfIdle)
	}
	if !matched.ok() {
		return busUnavailable(matched.failure)
	}
	// Whatever happened while nobody listened counts as a change.
	a.heard.Add(1)
	l.subscribed[a] = true
	return nil
}

func (b *bus) register(ctx context.Context, method string) error {
	registry := b.service(ctx, registryName)
	defer registry.close()
	var answer *reply
	for _, kind := range eventKinds {
		answer = registry.call(registryPath, registryName, method, kind)
	}
	if !answer.ok() {
		return busUnavailable(answer.failure)
	}
	return nil
}

func (b *bus) unsubscribe(a *app) {
	b.events.setup.Lock()
	defer b.events.setup.Unlock()
	b.removeMatch(a)
}

func (b *bus) removeMatch(a *app) {
	if b.events.subscribed[a] {
		delete(b.events.subscribed, a)
		b.conn.BusObject().Go(busDaemon+".RemoveMatch", dbus.FlagNoReplyExpected, nil, matchEventsOf(a))
	}
}

func (b *bus) stopListeningIfIdle() {
	l := &b.events
	l.setup.Lock()
	defer l.setup.Unlock()
	if left := listenFor - time.Since(l.lastUse); left > 0 {
		time.AfterFunc(left, b.stopListeningIfIdle)
		return
	}
	for a := range l.subscribed {
		b.removeMatch(a)
	}
	l.registered = false
	// If this fails the bus is gone, and the registration with it.
	_ = b.register(context.Background(), "DeregisterEvent")
}

// Watch implements desktop.Watcher for what the window's application reports.
func (c *Client) Watch(ctx context.Context, w desktop.Window) (<-chan struct{}, error) {
	b, err := c.connect(ctx)
	if err != nil {
		return nil, err
	}
	for _, a := range b.appsOf(w.App.Process) {
		if err := b.subscribe(ctx, a); err != nil {
			return nil, err
		}
	}
	wake := make(chan struct{}, 1)
	l := &b.events
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.watchers == nil {
		l.watchers = map[chan struct{}]desktop.Process{}
	}
	l.watchers[wake] = w.App.Process
	context.AfterFunc(ctx, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.watchers, wake)
	})
	return wake, nil
}

// EventCount counts the events of w's application up to now. One round trip
// over the bus shows that none is still on its way. It reports false for an
// application that has not been read yet. The facts that change without an
// event are mixed in, so counts can only be compared for being equal.
func (c *Client) EventCount(ctx context.Context, w desktop.Window) (uint64, bool) {
	b, err := c.connect(ctx)
	if err != nil {
		return 0, false
	}
	apps := b.appsOf(w.App.Process)
	var count uint64
	for _, a := range apps {
		if b.subscribe(ctx, a) != nil {
			return 0, false
		}
		s := newSession(ctx, a, b.conn)
		s.awaitPages(w.OnScreen)
		facts := s.askSilent()
		answered := s.ping()
		if a.toolkit == qt {
			// Qt answers before the repaint that it has queued, and only a second time after it.
			answered = answered && s.ping()
		}
		count += facts()
		s.close()
		if !answered {
			return 0, false
		}
		count += a.heard.Load()
	}
	return count, len(apps) > 0
}

func (s *session) ping() bool { return s.call(rootPath, accessibleAPI, "GetRole").ok() }
