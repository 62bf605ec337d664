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

// Start holds the options of the commands that bring up a window.
type Start struct {
	Foreground bool `json:"foreground,omitempty" help:"bring it to the front"`
	Patience
	see.Budget
}

// Validate refuses options that are malformed.
func (s Start) Validate() error { return cmp.Or(s.check(), s.Budget.Validate()) }

// Launch is the arguments of `app launch`.
type Launch struct {
	App         string   `json:"app" arg:"APP" alias:"bundle-id" required:"true" help:"app name, bundle ID or path"`
	Open        []string `json:"open,omitempty" mcp:"-" help:"a file or URL for it to open; may be repeated"`
	Args        []string `json:"args,omitempty" arg:"ARG" mcp:"-" help:"arguments for the program, after --"`
	NewInstance bool     `json:"new_instance,omitempty" help:"start another even if it runs"`
	Ready       bool     `json:"wait_ready,omitempty" alias:"wait-for-window" mcp:"-" help:"wait for its window (the default)"`
	Start
}

// Open is the arguments of `open`.
type Open struct {
	Target string `json:"target" arg:"PATH|URL" required:"true" help:"file, folder or URL"`
	App    string `json:"app,omitempty" help:"the app to open it in (default the usual one)"`
	Start
}

// Launch starts an app unless it runs, and shows its window.
func (m *Manager) Launch(ctx context.Context, r Launch) (*Result, error) {
	launch := desktop.Launch{App: r.App, Open: r.Open, Args: r.Args, NewInstance: r.NewInstance}
	return m.begin("app launch", desktop.Window{}).launch(ctx, launch, r.Start)
}

// Open opens a document, and shows its window.
func (m *Manager) Open(ctx context.Context, r Open) (*Result, error) {
	return m.begin("open", desktop.Window{}).launch(ctx, desktop.Launch{App: r.App, Open: []string{r.Target}}, r.Start)
}

// Switch brings an app to the front, starting it if need be, and shows its window.
func (m *Manager) Switch(ctx context.Context, r Application) (*Result, error) {
	a, app, err := m.onApp(ctx, "app switch", r)
	switch {
	case err == nil:
		return a.present(ctx, app, Start{Foreground: true})
	case desktop.HasCode(err, desktop.AppNotFound) && r.App != "":
		return m.begin("app switch", desktop.Window{}).launch(ctx, desktop.Launch{App: r.App}, Start{Foreground: true})
	}
	return nil, err
}

// Relaunch quits an app and starts it again.
func (m *Manager) Relaunch(ctx context.Context, r Quit) (*Result, error) {
	a, app, err := m.onApp(ctx, "app relaunch", r.Application)
	if err != nil {
		return nil, err
	}
	apps, err := m.Platform.Inventory.Apps(ctx)
	if err != nil {
		return nil, err
	}
	hasTwin := slices.ContainsFunc(apps, func(other desktop.App) bool { return other.Name == app.Name && !sameRun(other, app) })
	// An app that could not be started again is not quit.
	launch := desktop.Launch{App: cmp.Or(app.BundleID, app.Name), NewInstance: hasTwin}
	installed, err := m.Platform.Apps.Resolve(ctx, launch)
	if err != nil {
		launch.App = app.Name
		installed, err = m.Platform.Apps.Resolve(ctx, launch)
	}
	if err == nil {
		err = cmp.Or(m.Admit(installed), m.admitLaunch(launch))
	}
	if err != nil {
		return nil, err
	}
	if result, err := a.quit(ctx, app, r); err != nil {
		return result, err
	}
	a.result.OldPID = app.PID
	a.about(desktop.Window{App: installed})
	result, err := a.start(ctx, launch, Start{Patience: r.Patience}, nil)
	if err != nil {
		failure := desktop.AsError(err)
		return a.fail(receipts.Partial, desktop.Errorf(failure.Code, "it has quit, but %w", err).WithHint("%s", failure.Hint))
	}
	return result, nil
}

func (m *Manager) admitLaunch(launch desktop.Launch) error {
	if processes, ok := m.Platform.Apps.(desktop.Processes); len(launch.Args) > 0 || ok && processes.IsCommand(launch) {
		return m.AdmitCommand()
	}
	return nil
}

func sameName(a, b string) bool { return a != "" && strings.EqualFold(a, b) }

func (a *action) launch(ctx context.Context, launch desktop.Launch, opts Start) (*Result, error) {
	installed, unknown := a.Platform.Apps.Resolve(ctx, launch)
	apps, err := a.Platform.Inventory.Apps(ctx)
	if err != nil {
		return nil, err
	}
	running := slices.DeleteFunc(apps, func(app desktop.App) bool {
		return !sameName(app.Name, launch.App) && !sameName(app.BundleID, launch.App) && !sameName(app.BundleID, installed.BundleID) &&
			(app.Executable != installed.Executable || !sameName(app.Name, installed.Name))
	})
	// It may be denied by the name that it has only once it runs.
	for _, app := range running {
		if a.about(desktop.Window{App: app}); a.Admit(app) != nil {
			return nil, a.admit(ctx)
		}
	}
	if len(running) > 0 && len(launch.Open)+len(launch.Args) == 0 && !launch.NewInstance {
		app, err := see.AppTarget{App: running[0].Name}.One(running, see.Exactly)
		if err != nil {
			return nil, err
		}
		windows, err := a.Platform.Inventory.Windows(ctx)
		if err != nil {
			return nil, err
		}
		// Launching an app that runs without a window asks it for one.
		if unknown != nil || app.Background || len(windowsOf(app, windows)) > 0 {
			return a.present(ctx, app, opts)
		}
	}
	if unknown != nil {
		return nil, unknown
	}
	a.about(desktop.Window{App: installed})
	if err := cmp.Or(a.admit(ctx), a.admitLaunch(launch)); err != nil {
		return nil, err
	}
	if len(launch.Open) == 0 {
		// Some entries of an applications menu log out or shut down.
		a.intent.Label = installed.Name
	}
	return a.start(ctx, launch, opts, running)
}

// present shows the front window of an app that runs already.
func (a *action) present(ctx context.Context, app desktop.App, opts Start) (*Result, error) {
	windows, err := a.Platform.Inventory.Windows(ctx)
	if err != nil {
		return nil, err
	}
	w := frontWindow(app, windows)
	a.about(w)
	a.end(receipts.ConfirmedNoChange)
	if opts.Foreground {
		if result, err := a.focus(ctx, w); err != nil {
			return result, err
		}
	}
	if w.ID != 0 {
		a.show(ctx, w, opts.Budget)
	}
	return a.result, nil
}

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
		was, known := see.FindWindow(v.before, w.ID)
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
