package atspi

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/linux/proc"
)

// toolkit decides which quirks apply.
type toolkit int

const (
	// gtk3 also stands for any other user of the ATK bridge, such as Firefox.
	gtk3 toolkit = iota
	gtk4
	qt
	chromium
	libreOffice
)

func (t toolkit) String() string {
	return [...]string{"GTK 3", "GTK 4", "Qt", "Chromium", "LibreOffice"}[t]
}

// space is the coordinate space in which the toolkit's extents are true.
func (t toolkit) space() uint32 {
	if t == gtk4 {
		return windowSpace
	}
	return screenSpace
}

// countsUTF16 reports whether text offsets are UTF-16 units and not characters.
func (t toolkit) countsUTF16() bool { return t == qt || t == libreOffice }

// lag is how long the toolkit may sit on a change before it can be read.
func (t toolkit) lag() time.Duration {
	switch t {
	case chromium:
		// Two frames, once the page has been flushed.
		return 35 * time.Millisecond
	case libreOffice:
		return 100 * time.Millisecond
	default:
		return 0
	}
}

// app is one application's connection to the bus.
type app struct {
	name    string
	label   string
	process desktop.Process
	// heard counts the events that the application has sent.
	heard atomic.Uint64
	// roles holds those that an object keeps for life.
	roles memo[nativeRole]
	// parents are as they were last seen, so they are only a guess.
	parents memo[object]
	// labels holds the label, or "", of each control that had no name of its own.
	labels memo[object]
	// cells is keyed by a sheet and a position.
	cells memo[leasedCell]
	focus focusMemory
	// cursor is the cell of a sheet that last had the focus.
	cursor    atomic.Pointer[position]
	roster    roster
	renderers renderers
	placeless placeless
	silent    silent

	// introducing is a lock that a context can stop waiting for.
	introducing   chan struct{}
	introduced    bool
	toolkit       toolkit
	directAddress string
	direct        atomic.Pointer[link]
	// spares are direct connections whose last action has run to its end.
	spares chan *link

	mu       sync.Mutex
	pairings map[desktop.WindowID]object
	// appeared holds what was last reported as shown. Qt lists no popup among
	// its windows, so this is the only way to a context menu.
	appeared []object
	// dialog is the browser dialog that was met last, and dialogSince when.
	dialog      object
	dialogSince time.Time
}

func newApp(name string, pid int) *app {
	// A process that is already gone matches no window, which is all that follows.
	process, _ := proc.Identify(pid)
	return &app{
		name: name, label: proc.Name(pid), process: process,
		introducing: make(chan struct{}, 1), spares: make(chan *link, mostSpares), pairings: map[desktop.WindowID]object{},
	}
}

func (a *app) stopped() bool { return proc.Stopped(a.process.PID) }

func (a *app) disconnect() {
	if conn := a.direct.Swap(nil); conn != nil {
		_ = conn.Close()
	}
	for len(a.spares) > 0 {
		if line := a.takeSpare(); line != nil {
			_ = line.Close()
		}
	}
}

// open starts a session with a, over its direct socket if it has one.
func (b *bus) open(ctx context.Context, a *app) (*session, error) {
	if err := b.introduce(ctx, a); err != nil {
		return nil, err
	}
	if direct := a.direct.Load(); direct != nil && direct.Connected() {
		return newSession(ctx, a, direct), nil
	}
	return newSession(ctx, a, b.conn), nil
}

// introduce learns, once, what kind of application a is.
func (b *bus) introduce(ctx context.Context, a *app) error {
	s := newSession(ctx, a, b.conn)
	defer s.close()
	select {
	case a.introducing <- struct{}{}:
		defer func() { <-a.introducing }()
	case <-s.ctx.Done():
		return s.err()
	}
	if a.introduced {
		return nil
	}
	kit, version := s.property(rootPath, appAPI, "ToolkitName"), s.property(rootPath, appAPI, "Version")
	name := s.nameOf(rootPath)
	switch kitName := strings.ToLower(kit.text()); {
	case name.text() == "soffice":
		a.toolkit = libreOffice
	case kitName == "gtk" && version.text() >= "4":
		a.toolkit = gtk4
	case kitName == "qt":
		a.toolkit = qt
	case kitName == "chromium":
		a.toolkit = chromium
	}
	if a.toolkit != gtk4 && a.toolkit != qt {
		a.directAddress = s.call(rootPath, appAPI, "GetApplicationBusAddress").text()
	}
	if err := s.err(); err != nil {
		return err
	}
	// A sandboxed application's socket is out of reach; the bus still serves it.
	if direct, err := dial(ctx, a.directAddress, nil); err == nil {
		a.direct.Store(direct)
	} else {
		a.directAddress = ""
	}
	a.introduced = ctx.Err() == nil
	return ctx.Err()
}
