// Package apps starts, quits and hides Linux applications.
package apps

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/linux/proc"
	"github.com/deskhand/deskhand/internal/linux/x11"
)

// Windows is the window system that the apps run on.
type Windows interface {
	Windows(ctx context.Context) ([]desktop.Window, error)
	desktop.WindowControl
}

// Control is a [desktop.AppControl].
type Control struct {
	windows Windows
	environ []string
}

// New finds and starts apps in the environment environ.
func New(windows Windows, environ []string) *Control {
	return &Control{windows: windows, environ: environ}
}

func (c *Control) getenv(name string) string {
	for _, setting := range slices.Backward(c.environ) {
		if value, ok := strings.CutPrefix(setting, name+"="); ok {
			return value
		}
	}
	return ""
}

func (c *Control) find(launch desktop.Launch) (p program, documents []document, err error) {
	for _, text := range launch.Open {
		d, err := parseDocument(text)
		if err != nil {
			return p, nil, err
		}
		documents = append(documents, d)
	}
	switch {
	case launch.App != "":
		p, err = c.named(launch.App)
	case len(documents) > 0:
		p, err = c.handler(documents)
	default:
		err = desktop.Errorf(desktop.InvalidArgument, "there is nothing to launch").WithHint("name an app, or a file or URL to open")
	}
	return p, documents, err
}

// Resolve names the installed app that Launch would start, as far as possible
// by the name that it will have once it runs.
func (c *Control) Resolve(_ context.Context, launch desktop.Launch) (desktop.App, error) {
	p, _, err := c.find(launch)
	if err != nil {
		return desktop.App{}, err
	}
	name := cmp.Or(x11.AppName(p.entry["StartupWMClass"]), p.name, x11.AppName(p.id))
	return desktop.App{Name: name, BundleID: p.id, Executable: p.executable()}, nil
}

// Launch starts an app in a session of its own, so that it outlives this
// process. Whether its window takes the focus is up to the window manager.
func (c *Control) Launch(ctx context.Context, launch desktop.Launch) (pid int, err error) {
	p, documents, err := c.find(launch)
	if err != nil {
		return 0, err
	}
	lines, err := p.commandLines(p.options(launch), documents)
	if err != nil {
		return 0, err
	}
	if err := ctx.Err(); err != nil {
		return 0, desktop.AsError(err)
	}
	for _, line := range lines {
		started, err := c.start(p, line[1:])
		if err != nil {
			failure := desktop.Errorf(desktop.InteractionFailed, "%s could not be started: %w", desktop.Quote(p.id), unwrapPath(err)).
				WithHint("check that it runs from a terminal")
			failure.MaybeSent = pid != 0
			return pid, failure
		}
		pid = cmp.Or(pid, started)
	}
	return pid, nil
}

func (c *Control) start(p program, arguments []string) (int, error) {
	path := p.path
	if p.entry["Terminal"] == "true" {
		path, arguments = cmp.Or(c.lookPath("x-terminal-emulator"), "xterm"), append([]string{"-e", path}, arguments...)
	}
	command := exec.Command(path, arguments...) //nolint:gosec,noctx // Starting what was asked for is the job, and it outlives the request.
	command.Env, command.Dir = accessible(c.environ), p.entry["Path"]
	if home, err := os.Stat(c.getenv("HOME")); command.Dir == "" && err == nil && home.IsDir() {
		command.Dir = c.getenv("HOME")
	}
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := command.Start(); err != nil {
		return 0, err
	}
	go command.Wait() //nolint:errcheck // It is only collected.
	return command.Process.Pid, nil
}

// Quit asks each of the app's main windows to close, which lets it ask about
// unsaved work. An app without windows gets SIGTERM, and force is SIGKILL.
func (c *Control) Quit(ctx context.Context, app desktop.App, force bool) error {
	if force {
		return signal(app, syscall.SIGKILL)
	}
	windows, err := c.mainWindows(ctx, app)
	if err != nil {
		return err
	}
	if len(windows) == 0 {
		return signal(app, syscall.SIGTERM)
	}
	return each(ctx, windows, c.windows.CloseWindow)
}

// SetHidden minimises the app's windows, or brings them back.
func (c *Control) SetHidden(ctx context.Context, app desktop.App, hidden bool) error {
	windows, err := c.mainWindows(ctx, app)
	if err != nil {
		return err
	}
	if len(windows) == 0 {
		return desktop.Errorf(desktop.WindowNotFound, "%s has no window", desktop.Quote(app.Name)).WithHint("run `deskhand app list` to see what is running")
	}
	// Back to front, so that they return in the order that they had.
	slices.Reverse(windows)
	windows = slices.DeleteFunc(windows, func(w desktop.Window) bool { return w.Minimized == hidden })
	if hidden {
		return each(ctx, windows, c.windows.Minimize)
	}
	return each(ctx, windows, c.windows.Restore)
}

// mainWindows lists the app's windows but for those that follow another of them.
func (c *Control) mainWindows(ctx context.Context, app desktop.App) ([]desktop.Window, error) {
	all, err := c.windows.Windows(ctx)
	own := slices.DeleteFunc(all, func(w desktop.Window) bool {
		return w.App.Process != app.Process || app.PID == 0 && w.App.Name != app.Name || w.Kind == desktop.PopupWindow || w.Kind == desktop.OverlayWindow
	})
	return slices.DeleteFunc(slices.Clone(own), func(w desktop.Window) bool {
		return slices.ContainsFunc(own, func(owner desktop.Window) bool { return owner.ID == w.Owner })
	}), err
}

// each lets a window close by itself meanwhile.
func each(ctx context.Context, windows []desktop.Window, do func(context.Context, desktop.Window) error) error {
	for i, w := range windows {
		if err := do(ctx, w); err != nil && !desktop.HasCode(err, desktop.WindowNotFound) {
			failure := desktop.AsError(err)
			failure.MaybeSent = failure.MaybeSent || i > 0
			return failure
		}
	}
	return nil
}

// signal reaches this very run of the app, never a process that reuses its pid.
func signal(app desktop.App, sig syscall.Signal) error {
	if app.PID <= 0 {
		return desktop.Errorf(desktop.Unsupported, "%s does not run on this machine, or its process is unknown", desktop.Quote(app.Name)).
			WithHint("close its windows with `deskhand window close`")
	}
	// The handle pins the process, so it is taken before the check.
	process, _ := os.FindProcess(app.PID)
	defer process.Release() //nolint:errcheck // It only closes the handle.
	if now, err := proc.Identify(app.PID); err != nil || now != app.Process {
		return desktop.Errorf(desktop.AppNotFound, "%s is no longer running", desktop.Quote(app.Name)).WithHint("run `deskhand app list` to see what is running")
	}
	if err := process.Signal(sig); err != nil {
		return desktop.Errorf(desktop.InteractionFailed, "%s cannot be ended: %w", desktop.Quote(app.Name), err).WithHint("it may belong to another user")
	}
	return nil
}
