package native

import (
	"context"
	"sync"
	"time"

	"github.com/deskhand/deskhand/desktop"
)

// Core is the libraries that all work needs.
type Core struct {
	LibSystem
	LibObjC
	CoreFoundation
	CoreGraphics
	ApplicationServices
	Foundation

	types struct{ text, richText, array, dictionary, number, boolean, data, element, axValue uint64 }
}

// Frameworks loads each library when it is first needed.
type Frameworks struct {
	AppKit           func() (*AppKit, error)
	Carbon           func() (*Carbon, error)
	SkyLight         func() (*SkyLight, error)
	ScreenCaptureKit func() (*ScreenCaptureKit, error)
	Vision           func() (*Vision, error)

	core func() (*Core, error)

	mu      sync.Mutex
	names   map[string]Ref
	running sync.WaitGroup
	// abandoned counts calls that outlived their deadline and have not returned.
	abandoned    int
	used, closed bool
}

// Open loads nothing yet.
func Open(load Loader) *Frameworks {
	f := &Frameworks{names: map[string]Ref{}}
	f.core = sync.OnceValues(func() (*Core, error) { return loadCore(load) })
	f.AppKit, f.Carbon, f.SkyLight = lazy[AppKit](f, load), lazy[Carbon](f, load), lazy[SkyLight](f, load)
	f.ScreenCaptureKit, f.Vision = lazy[ScreenCaptureKit](f, load), lazy[Vision](f, load)
	return f
}

func lazy[Table any](f *Frameworks, load Loader) func() (*Table, error) {
	return sync.OnceValues(func() (*Table, error) {
		core, err := f.core()
		if err != nil {
			return nil, err
		}
		table := new(Table)
		if err := bind(load, &core.LibObjC, table); err != nil {
			return nil, err
		}
		return table, nil
	})
}

func loadCore(load Loader) (*Core, error) {
	c := new(Core)
	for _, table := range []any{&c.LibSystem, &c.LibObjC, &c.CoreFoundation, &c.CoreGraphics, &c.ApplicationServices, &c.Foundation} {
		if err := bind(load, &c.LibObjC, table); err != nil {
			return nil, err
		}
	}
	t := &c.types
	t.text, t.richText, t.data = c.CFStringGetTypeID(), c.CFAttributedStringGetTypeID(), c.CFDataGetTypeID()
	t.array, t.dictionary = c.CFArrayGetTypeID(), c.CFDictionaryGetTypeID()
	t.number, t.boolean = c.CFNumberGetTypeID(), c.CFBooleanGetTypeID()
	t.element, t.axValue = c.AXUIElementGetTypeID(), c.AXValueGetTypeID()
	// This connects to the window server. Without it ScreenCaptureKit aborts a
	// command-line process.
	c.CGMainDisplayID()
	mainLoop().start(c)
	return c, nil
}

// enter admits one call, which must end with running.Done.
func (f *Frameworks) enter() error {
	const mostAbandoned = 64
	f.mu.Lock()
	defer f.mu.Unlock()
	switch {
	case f.closed:
		return desktop.Errorf(desktop.Interrupted, "Deskhand is shutting down").WithHint("run the command again")
	case f.abandoned >= mostAbandoned:
		return desktop.Errorf(desktop.LimitExceeded, "%d calls into macOS have not returned", f.abandoned).
			WithHint("run `deskhand daemon stop`, then try again")
	}
	f.used = true
	f.running.Add(1)
	return nil
}

func (f *Frameworks) countAbandoned(change int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.abandoned += change
}

// Close refuses further calls, waits for the running ones, and lets release
// give back what its caller kept.
func (f *Frameworks) Close(release func(*Scope)) error {
	f.mu.Lock()
	needed := f.used && !f.closed
	f.closed = true
	f.mu.Unlock()
	if !needed {
		return nil
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		f.running.Wait()
		// Libraries that failed to load hold nothing.
		_ = f.newScope(context.Background()).run(func(s *Scope) error {
			release(s)
			for _, name := range f.names {
				s.Own(name)
			}
			return nil
		})
	}()
	const patience = 5 * time.Second
	select {
	case <-done:
		return nil
	case <-time.After(patience):
		return desktop.Errorf(desktop.Timeout, "a call into macOS has not returned").WithHint("it ends with this process")
	}
}
