package manage

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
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

// Quit is the arguments of `app quit` and `app relaunch`.
type Quit struct {
	Application
	Force bool `json:"force,omitempty" help:"kill it, losing unsaved work"`
	Patience
}

// Validate refuses an incomplete request.
func (r Quit) Validate() error { return cmp.Or(r.Application.Validate(), r.check()) }

// Quit asks an app to end. A question that it asks is left open.
func (m *Manager) Quit(ctx context.Context, r Quit) (*Result, error) {
	a, app, err := m.onApp(ctx, "app quit", r.Application)
	if err != nil {
		return nil, err
	}
	return a.quit(ctx, app, r)
}

func (a *action) quit(ctx context.Context, app desktop.App, r Quit) (*Result, error) {
	if r.Force {
		a.intent.Label = "Force Quit"
	}
	if err := a.send(ctx, func() error { return a.Platform.Apps.Quit(ctx, app, r.Force) }); err != nil {
		return nil, err
	}
	return a.awaitEnd(ctx, r.Patience, func([]desktop.Window) (bool, error) {
		_, listed, err := a.live(ctx, app)
		processes, unlisted := a.Platform.Apps.(desktop.Processes)
		return !listed && (!unlisted || !processes.Running(app.Process)), err
	})
}

// awaitEnd waits until a window or an app is gone, or asks a question instead.
func (a *action) awaitEnd(ctx context.Context, patience Patience, gone func([]desktop.Window) (bool, error)) (*Result, error) {
	// Most close at once, and reading one that is closing only holds it up.
	const grace = 200 * time.Millisecond
	app, sent, wait := a.intent.Window.App, time.Now(), cmp.Or(patience.WaitFor.Std(), endWait)
	var left []desktop.Window
	var asking desktop.Window
	ended, err := a.await(ctx, wait, func(windows []desktop.Window) (bool, error) {
		if ended, err := gone(windows); ended || err != nil || time.Since(sent) < grace {
			return ended, err
		}
		left = windowsOf(app, windows)
		if w, found := a.question(ctx, left); found && a.awaitTree(ctx, w, sent.Add(wait)) {
			asking = w
		}
		return asking.ID != 0, nil
	})
	switch {
	case err != nil:
		return nil, err
	case asking.ID != 0:
		a.show(ctx, asking, see.Budget{})
		return a.fail(receipts.Partial, desktop.Errorf(desktop.TargetBlocked, "%s has a dialog open, and waits for an answer", desktop.Quote(app.Name)).
			WithHint("read it, and answer with `deskhand dialog click BUTTON --snapshot latest`"))
	case ended:
		return a.end(receipts.ConfirmedChange), nil
	case a.intent.Window.ID == 0 && len(left) < len(windowsOf(app, a.before)):
		return a.fail(receipts.Partial, desktop.Errorf(desktop.Timeout, "%s has closed windows but still runs, with %d open", desktop.Quote(app.Name), len(left)).
			WithHint("it may be slow, or stay in the background on purpose; `deskhand window list` shows what is left"))
	}
	return a.fail(receipts.SuspectedNoop, desktop.Errorf(desktop.Timeout, "it is still open after %s", wait).
		WithHint("run `deskhand see` on it; if it hangs, `deskhand app quit --force` ends it and loses unsaved work"))
}

// question finds the window in which an app asks something: a dialog of its own,
// or one drawn inside a window that was to close.
func (a *action) question(ctx context.Context, own []desktop.Window) (desktop.Window, bool) {
	target := a.intent.Window.ID
	for _, w := range own {
		if w.ID != target && (w.Modal || w.Kind == desktop.DialogWindow && a.isNew(w)) {
			return w, true
		}
	}
	for _, w := range own {
		if target != 0 && w.ID != target || w.Modal {
			continue
		}
		if look, err := a.Observer.Look(ctx, w, see.LookOptions{}); err == nil && see.TopModal(look.View) != nil {
			return w, true
		}
	}
	return desktop.Window{}, false
}
