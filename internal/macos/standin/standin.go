// Package standin runs the macOS backend on Linux, for tests.
//
// C code with the frameworks' true prototypes stands in for them. It fails the
// test on a leak, a use after release, a NULL or wrongly typed argument, an
// unknown selector, a wrong thread or a missing initialisation. Behind it a
// [Desk] models a small desktop, whose fields also inject failures.
//
//	func TestMain(m *testing.M) { standin.Main(m) }
//
//	mac := standin.New(t)
//	mac.Change(func(d *standin.Desk) { d.Find("Count").Set("AXEnabled", false) })
//	err := mac.Actor.Perform(ctx, mac.Window("Form"), handle, action)
//	events := mac.Events()
//
// A process has one stand-in, so tests that use it cannot run in parallel.
package standin

import (
	"context"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos"
	"github.com/deskhand/deskhand/internal/macos/native"
)

// Only a lock taken during initialisation keeps TestMain on the main thread.
func init() { runtime.LockOSThread() }

// Main is a TestMain that serves the main run loop while the tests run.
func Main(m *testing.M) { os.Exit(macos.Serve(m.Run)) }

// Mac is the backend, opened on a modelled desktop.
type Mac struct {
	*desktop.Platform
	// System opens further backends on the same desktop.
	System macos.System

	t   testing.TB
	lib *library

	mu   sync.Mutex
	desk *Desk
}

// New opens the backend on [NewDesk], as changed by setup. When the test ends it
// closes the backend and fails the test for each fault.
func New(t testing.TB, setup ...func(*Desk)) *Mac {
	t.Helper()
	lib, err := loadLibrary()
	if err != nil {
		t.Fatal(err)
	}
	m := &Mac{t: t, lib: lib, desk: NewDesk()}
	m.desk.programs = t.TempDir()
	if err := m.desk.installPrograms(); err != nil {
		t.Fatal(err)
	}
	if !lib.current.CompareAndSwap(nil, m) {
		t.Fatal("another test is using the stand-in")
	}
	lib.begin()
	m.Change(func(d *Desk) {
		for _, change := range setup {
			change(d)
		}
	})
	lib.omit(" " + strings.Join(m.desk.Missing, " ") + " ")
	m.System = macos.System{Load: m.load, Programs: m.desk.programs}
	m.Platform = macos.Open(m.System)
	t.Cleanup(func() {
		defer lib.current.Store(nil)
		for _, fault := range m.Finish() {
			t.Errorf("stand-in: %s", fault)
		}
	})
	return m
}

func (m *Mac) load(path string) (native.Symbols, error) {
	name := path[strings.LastIndex(path, "/")+1:]
	var missing []string
	m.Look(func(d *Desk) {
		if missing = d.Missing; !slices.Contains(missing, name) {
			d.Loaded = append(d.Loaded, name)
		}
	})
	if slices.Contains(missing, name) {
		return native.Dlopen(path)
	}
	return func(symbol string) uintptr {
		if slices.Contains(missing, symbol) {
			return 0
		}
		return m.lib.symbols(symbol)
	}, nil
}

// Finish closes the backend and gives the faults not yet given, leaks included.
func (m *Mac) Finish() []string {
	m.Look(func(d *Desk) { d.Handlers, d.Stuck = FireAtOnce, "" })
	var faults []string
	if err := m.Close(); err != nil {
		faults = append(faults, "close: "+err.Error())
	}
	m.Await("the handlers to end", func(*Desk) bool { return m.lib.pending() == 0 })
	m.lib.end()
	m.Look(func(d *Desk) {
		for held := range d.held {
			d.fault("left down: %s", held)
		}
		faults, d.faults, d.held = append(faults, d.faults...), nil, map[string]bool{}
	})
	return append(faults, strings.FieldsFunc(m.lib.faults(), func(r rune) bool { return r == '\n' })...)
}

// Look gives the desk to a function that reads it or sets an injection.
func (m *Mac) Look(look func(*Desk)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.desk.runPrograms()
	look(m.desk)
}

// Change lets a function alter the desktop, after which the apps notify their observers.
func (m *Mac) Change(change func(*Desk)) {
	m.Look(func(d *Desk) {
		change(d)
		d.changed = true
		m.settle()
	})
}

func (m *Mac) settle() {
	if !m.desk.changed {
		return
	}
	m.desk.changed = false
	m.desk.index()
	for _, app := range m.desk.Apps {
		m.lib.notify(int32(app.PID))
	}
}

// Await waits until done holds.
func (m *Mac) Await(what string, done func(*Desk) bool) {
	m.t.Helper()
	for deadline, holds := time.Now().Add(time.Minute), false; ; time.Sleep(time.Millisecond) {
		if m.Look(func(d *Desk) { holds = done(d) }); holds {
			return
		}
		if time.Now().After(deadline) {
			m.t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// Events gives what the apps have recorded so far.
func (m *Mac) Events() (events []Event) {
	m.Look(func(d *Desk) { events = slices.Clone(d.Events) })
	return events
}

// Trips counts the accessibility round trips that work makes.
func (m *Mac) Trips(work func()) (trips int) {
	m.Look(func(d *Desk) { trips = -d.trips })
	work()
	m.Look(func(d *Desk) { trips += d.trips })
	return trips
}

// Live counts the objects of a kind, such as "AXUIElement", that are alive.
func (m *Mac) Live(kind string) int { return int(m.lib.live(kind)) }

// Window gives the backend's listing of the window with this title.
func (m *Mac) Window(title string) desktop.Window {
	m.t.Helper()
	var id desktop.WindowID
	m.Look(func(d *Desk) { id = d.Window(title).ID })
	// An app that is slow on a busy machine is listed without its own facts.
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); {
		windows, err := m.Inventory.Windows(context.Background())
		if err != nil {
			m.t.Fatal(err)
		}
		if i := slices.IndexFunc(windows, func(w desktop.Window) bool { return w.ID == id }); i >= 0 {
			return windows[i]
		}
	}
	m.t.Fatalf("the window %q is not listed", title)
	return desktop.Window{}
}
