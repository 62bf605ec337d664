package manage

import (
	"cmp"
	"context"
	"slices"
	"strings"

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
