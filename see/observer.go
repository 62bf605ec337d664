// Package see reads windows for an agent: it finds the target, reads its trees,
// prunes them to what a person could see or use, and renders them or their
// changes within a budget.
package see

import (
	"context"

	"github.com/deskhand/deskhand/capture"
	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/snapshot"
)

// Config is what an [Observer] works with.
type Config struct {
	Platform *desktop.Platform
	Store    *snapshot.Store
	Capture  *capture.Service
	// Admit refuses the apps whose text and pixels must be withheld.
	Admit func(desktop.App) error
}

// Observer answers every command that only looks. It is safe for concurrent use.
type Observer struct {
	platform *desktop.Platform
	store    *snapshot.Store
	capture  *capture.Service
	admit    func(desktop.App) error
	memory   *memory
	// transient says that the process ends after this request, and its snapshots with it.
	transient bool
}

// New makes an Observer.
func New(c Config) *Observer {
	return &Observer{platform: c.Platform, store: c.Store, capture: c.Capture, admit: c.Admit, memory: &memory{}}
}

// Transient is o in a process that ends after one request. Its replies say that
// their snapshots cannot be used again.
func (o *Observer) Transient() *Observer {
	transient := *o
	transient.transient = true
	return &transient
}

// Resolve finds the window that target names, and lists every window. Where an
// app can run without a window, such an app gives a Window with only App set.
func (o *Observer) Resolve(ctx context.Context, target Target, how Matching) (desktop.Window, []desktop.Window, error) {
	windows, err := o.platform.Inventory.Windows(ctx)
	if err != nil {
		return desktop.Window{}, nil, err
	}
	w, err := target.Window(o.redact(windows), how)
	if desktop.HasCode(err, desktop.AppNotFound) && !target.namesWindow() {
		if apps, failure := o.platform.Inventory.Apps(ctx); failure == nil {
			if app, failure := target.One(apps, how); failure == nil {
				w, err = desktop.Window{App: app}, nil
			}
		}
	}
	if err == nil {
		err = o.admit(w.App)
	}
	return w, windows, err
}

// redact blanks the titles of denied apps' windows.
func (o *Observer) redact(windows []desktop.Window) []desktop.Window {
	denied := map[desktop.App]bool{}
	for _, app := range appsOf(windows) {
		denied[app] = o.admit(app) != nil
	}
	return mapped(windows, func(w desktop.Window) desktop.Window {
		if denied[w.App] {
			w.Title = ""
		}
		return w
	})
}

// LookFor reads the window that target names.
func (o *Observer) LookFor(ctx context.Context, target Target, opts LookOptions) (*Look, error) {
	marker := o.markAhead(ctx, target)
	w, windows, err := o.Resolve(ctx, target, Loosely)
	switch {
	case err != nil:
		return nil, err
	case w.ID == 0:
		return o.lookAtApp(w.App, windows)
	}
	return o.lookAt(ctx, w, windows, opts, marker)
}

// Keep stores a snapshot for a session and gives its ID, which is nil for a
// view that can back no action.
func (o *Observer) Keep(session string, snap snapshot.Snapshot) *string {
	if snap.View.Partial != "" {
		return nil
	}
	return &o.store.Add(session, snap).ID
}
