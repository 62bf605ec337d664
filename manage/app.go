package manage

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/see"
)

// Application names exactly one running app.
type Application struct {
	App string `json:"app,omitempty" arg:"APP" help:"app name, bundle ID or PID:n"`
	PID int    `json:"pid,omitempty" help:"process ID"`
}

// Validate refuses to mean the front app, which may be any.
func (r Application) Validate() error {
	if !see.AppTarget(r).Given() {
		return invalid("no app is named", "give its name or --pid; `deskhand app list` shows them")
	}
	return see.AppTarget(r).Validate()
}

// Patience bounds the wait for an app to do as it was asked.
type Patience struct {
	WaitFor desktop.Duration `json:"wait_for,omitempty" alias:"timeout" help:"longest wait (default 20s to start, 5s to end)"`
}

const (
	startWait = 20 * time.Second
	endWait   = 5 * time.Second
)

func (p Patience) check() error {
	if p.WaitFor.Std() > 10*time.Minute {
		return invalid("--wait-for is too long", "wait at most 600s")
	}
	return nil
}

// ExtraTime is what the waits add to a command's deadline. A relaunch has two.
func (p Patience) ExtraTime() time.Duration { return 2 * cmp.Or(p.WaitFor.Std(), endWait) }

func (m *Manager) onApp(ctx context.Context, verb string, target Application) (*action, desktop.App, error) {
	apps, err := m.Platform.Inventory.Apps(ctx)
	if err != nil {
		return nil, desktop.App{}, err
	}
	app, err := see.AppTarget(target).One(apps, see.Exactly)
	if err != nil {
		return nil, app, err
	}
	a := m.begin(verb, desktop.Window{App: app})
	return a, app, a.admit(ctx)
}

// live is an app as it is now, if it is still listed.
func (m *Manager) live(ctx context.Context, app desktop.App) (now desktop.App, listed bool, err error) {
	apps, err := m.Platform.Inventory.Apps(ctx)
	at := slices.IndexFunc(apps, func(other desktop.App) bool { return sameRun(other, app) })
	if at < 0 {
		return now, false, err
	}
	return apps[at], true, err
}

// Hide takes an app's windows off the screen.
func (m *Manager) Hide(ctx context.Context, target Application) (*Result, error) {
	return m.setHidden(ctx, "app hide", target, true)
}

// Unhide brings a hidden app's windows back.
func (m *Manager) Unhide(ctx context.Context, target Application) (*Result, error) {
	return m.setHidden(ctx, "app unhide", target, false)
}

func (m *Manager) setHidden(ctx context.Context, verb string, target Application, hidden bool) (*Result, error) {
	a, app, err := m.onApp(ctx, verb, target)
	if err != nil {
		return nil, err
	}
	return a.change(ctx, func() error { return m.Platform.Apps.SetHidden(ctx, app, hidden) }, func([]desktop.Window) (bool, error) {
		now, listed, err := m.live(ctx, app)
		return listed && now.Hidden == hidden, err
	})
}

// FocusApp brings an app's front window forward.
func (m *Manager) FocusApp(ctx context.Context, target Application) (*Result, error) {
	a, app, err := m.onApp(ctx, "app focus", target)
	if err != nil {
		return nil, err
	}
	windows, err := m.Platform.Inventory.Windows(ctx)
	if err != nil {
		return nil, err
	}
	a.about(frontWindow(app, windows))
	return a.focus(ctx, a.intent.Window)
}

// frontWindow is the window that an app's keys would go to. It has only App set
// if there is none.
func frontWindow(app desktop.App, windows []desktop.Window) desktop.Window {
	own := append(windowsOf(app, windows), desktop.Window{App: app})
	return own[max(0, slices.IndexFunc(own, func(w desktop.Window) bool { return w.OnScreen }))]
}
