package manage

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/see"
)

// arrival watches for the window that a launch brings up.
type arrival struct {
	*action
	launch    desktop.Launch
	installed desktop.App
	running   []desktop.App
	pid       int
}

func (v *arrival) isLaunched(app desktop.App) bool {
	processes, ok := v.Platform.Apps.(desktop.Processes)
	return v.pid != 0 && (app.PID == v.pid || ok && processes.StartedBy(app.Process, v.pid)) ||
		sameName(app.Name, v.installed.Name) || sameName(app.BundleID, v.installed.BundleID) ||
		sameName(app.Name, path.Base(v.installed.Executable)) ||
		slices.ContainsFunc(v.running, func(other desktop.App) bool { return sameRun(app, other) })
}

// find picks a new window of the app or, since a document may open in a tab, one
// with a new title.
func (v *arrival) find(windows []desktop.Window) (found desktop.Window) {
	for _, w := range windows {
		was, known := w.Among(v.before)
		switch {
		case !see.Listable(w) || !v.isLaunched(w.App):
		case !known:
			// Its owner's snapshot covers a dialog too.
			if found = w; w.Owner == 0 {
				return w
			}
		case found.ID == 0 && len(v.launch.Open) > 0 && was.Title != w.Title:
			found = w
		}
	}
	return found
}

// showing is a window whose title names the document already.
func (v *arrival) showing() (desktop.Window, bool) {
	for _, w := range v.before {
		if len(v.launch.Open) > 0 && see.Listable(w) && v.isLaunched(w.App) && strings.Contains(w.Title, path.Base(v.launch.Open[0])) {
			return w, true
		}
	}
	return desktop.Window{}, false
}

func (a *action) start(ctx context.Context, launch desktop.Launch, opts Start, running []desktop.App) (*Result, error) {
	launch.Foreground, a.intent.Foreground = opts.Foreground, opts.Foreground
	a.wantsPage = slices.ContainsFunc(launch.Open, func(document string) bool {
		return strings.HasPrefix(document, "http:") || strings.HasPrefix(document, "https:")
	})
	v := &arrival{action: a, launch: launch, installed: a.intent.Window.App, running: running}
	if err := a.send(ctx, func() (err error) {
		v.pid, err = a.Platform.Apps.Launch(ctx, launch)
		return err
	}); err != nil {
		return nil, err
	}
	wait := cmp.Or(opts.WaitFor.Std(), startWait)
	w, wasOpen := v.showing()
	if wasOpen {
		wait = min(wait, effectWait)
	}
	deadline := time.Now().Add(wait)
	arrived, err := a.await(ctx, wait, func(windows []desktop.Window) (bool, error) {
		found := v.find(windows)
		if found.ID == 0 {
			// An agent never has a window, but on X11 a splash screen looks like one.
			app, started := v.started(ctx)
			_, splashes := a.Platform.Apps.(desktop.Processes)
			return started && app.Background && !splashes, nil
		}
		if err := a.Admit(found.App); err != nil || !a.awaitTree(ctx, found, deadline) {
			return false, err
		}
		w = found
		a.about(w)
		return true, nil
	})
	state := receipts.ConfirmedChange
	switch {
	case err != nil:
		return nil, err
	case w.ID == 0:
		return v.withoutWindow(ctx, wait)
	case !arrived:
		a.about(w)
		a.note("no window opened or changed; this one had that name already")
		state = receipts.DispatchedUnverified
	}
	if opts.Foreground {
		if err := a.Platform.Input.Activate(ctx, w); err != nil {
			a.note("it did not come to the front: " + err.Error())
		}
	}
	a.show(ctx, w, opts.Budget)
	return a.end(state), nil
}

// started is the app, if it runs now and starting it was all that was asked.
func (v *arrival) started(ctx context.Context) (desktop.App, bool) {
	if len(v.running)+len(v.launch.Open) > 0 {
		return desktop.App{}, false
	}
	apps, _ := v.Platform.Inventory.Apps(ctx)
	for _, app := range apps {
		if v.isLaunched(app) && len(windowsOf(app, v.before)) == 0 {
			return app, true
		}
	}
	return desktop.App{}, false
}

func (v *arrival) withoutWindow(ctx context.Context, waited time.Duration) (*Result, error) {
	if app, started := v.started(ctx); started {
		v.about(desktop.Window{App: app})
		v.note("it runs, and has opened no window")
		return v.end(receipts.ConfirmedChange), nil
	}
	return v.fail(receipts.SuspectedNoop, desktop.Errorf(desktop.Timeout, "no window of %s opened or changed in %s", desktop.Quote(v.installed.Name), waited).
		WithHint("it may be slow, or have failed to start; run `deskhand window list` before you launch it again"))
}
