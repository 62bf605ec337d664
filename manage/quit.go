package manage

import (
	"cmp"
	"context"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/see"
)

// Close is the arguments of `window close`.
type Close struct {
	Window
	Patience
}

// Validate refuses an incomplete request.
func (r Close) Validate() error { return cmp.Or(r.Window.Validate(), r.check()) }

// Close asks a window to close. A question that the app asks is left open.
func (m *Manager) Close(ctx context.Context, r Close) (*Result, error) {
	a, w, err := m.onWindow(ctx, "window close", r.Window)
	if err != nil {
		return nil, err
	}
	if err := a.send(ctx, func() error { return m.Platform.Windows.CloseWindow(ctx, w) }); err != nil {
		return nil, err
	}
	return a.awaitEnd(ctx, r.Patience, func(windows []desktop.Window) (bool, error) {
		_, open := w.Among(windows)
		return !open, nil
	})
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
		// Where an app without a window is in no list, its process must be gone too.
		processes, ok := a.Platform.Apps.(desktop.Processes)
		lingers := ok && !listed && processes.Running(app.Process)
		return !listed && !lingers, err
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
