package testdesk

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/deskhand/deskhand/internal/linux/private"
)

// App is a launched program and its first window.
type App struct {
	*Window
	// PID is the process that owns the window.
	PID int
	// Argv is the command that started it.
	Argv []string

	kill func()
}

// Launch starts a program, and waits until it has a new window whose title
// contains title. The program is killed when the test ends.
func (d *Desk) Launch(title string, argv ...string) *App {
	d.t.Helper()
	before := d.Stacking()
	started := d.spawn(argv)
	app := &App{Argv: argv, kill: sync.OnceFunc(func() { _ = syscall.Kill(-started.PID, syscall.SIGKILL) })}
	d.t.Cleanup(func() {
		if said, _ := os.ReadFile(started.Log); d.t.Failed() && len(said) > 0 {
			d.t.Logf("%s said:\n%s", argv[0], said[max(0, len(said)-2000):])
		}
		app.kill()
		// The next test on a shared desk must not meet this window.
		if _, down := private.Environ(d.Name, nil); down == nil && app.Window != nil {
			app.Kill()
		}
	})
	app.Window = d.AwaitWindow(title, before...)
	d.Eventually("the window to be shown", app.viewable)
	_, err := fmt.Sscan(d.Xdotool("getwindowpid", app.ID), &app.PID)
	d.check(err)
	return app
}

func (d *Desk) spawn(argv []string) private.Started {
	d.t.Helper()
	started, err := private.Spawn(d.Name, private.Program{Argv: argv, Env: d.env, Dir: d.Home})
	d.check(err)
	return started
}

// Kill ends the program and waits until its window is gone.
func (a *App) Kill() {
	a.desk.t.Helper()
	a.kill()
	a.desk.Eventually("the window to go", func() bool { return !a.Exists() })
}

// Freeze stops the program, as if it hung, until [App.Thaw].
func (a *App) Freeze() {
	a.desk.t.Helper()
	a.desk.check(syscall.Kill(a.PID, syscall.SIGSTOP))
}

// Thaw lets a frozen program run again.
func (a *App) Thaw() {
	a.desk.t.Helper()
	a.desk.check(syscall.Kill(a.PID, syscall.SIGCONT))
}

// Mousepad opens the GTK 3 editor, on a file if one is given.
func (d *Desk) Mousepad(file ...string) *App {
	d.t.Helper()
	// With lasting settings it offers to restore the session of a killed run.
	return d.With("GSETTINGS_BACKEND=memory", "XDG_DATA_HOME="+d.tempDir()).
		Launch("Mousepad", append([]string{"mousepad", "--disable-server"}, file...)...)
}

// FeatherPad opens the Qt 5 editor, on a file if one is given.
func (d *Desk) FeatherPad(file ...string) *App {
	d.t.Helper()
	return d.Launch(titleOf(file, "Untitled"), append([]string{"featherpad", "--standalone"}, file...)...)
}

// Xterm opens a terminal titled "Terminal" that runs argv, or else a shell.
func (d *Desk) Xterm(argv ...string) *App {
	d.t.Helper()
	if len(argv) == 0 {
		argv = []string{"sh"}
	}
	return d.Launch("Terminal", append([]string{"xterm", "-T", "Terminal", "-fa", "DejaVu Sans Mono", "-fs", "12", "-e"}, argv...)...)
}

// Containers opens a scene of fixtures/containers.py in [GTK3] or [GTK4].
func (d *Desk) Containers(toolkit Toolkit, scene string) *App {
	d.t.Helper()
	return d.Launch("Ready", d.python("containers", strings.TrimPrefix(string(toolkit), "gtk"), scene)...)
}

// WidgetFactory opens the showcase of [GTK3] or [GTK4]. It animates for ever.
func (d *Desk) WidgetFactory(toolkit Toolkit) *App {
	d.t.Helper()
	return d.Launch("", string(toolkit)+"-widget-factory")
}

// Calc opens LibreOffice Calc with a new profile, on a file if one is given.
// A CSV file is read as UTF-8 with commas, without the import dialog.
func (d *Desk) Calc(file ...string) *App {
	d.t.Helper()
	profile := d.tempDir()
	settings, err := fixtures.ReadFile("fixtures/calc.xcu")
	d.check(err)
	d.WriteFile(filepath.Join(filepath.Base(profile), "user", "registrymodifications.xcu"), string(settings))
	d.t.Cleanup(func() { _ = os.Remove(private.OfficeSocket("file://" + profile)) })
	argv := []string{"soffice", "-env:UserInstallation=file://" + profile, "--nologo", "--norestore", "--nolockcheck", "--calc"}
	if len(file) > 0 && filepath.Ext(file[0]) == ".csv" {
		argv = append(argv, "--infilter=Text - txt - csv (StarCalc):44,34,76")
	}
	return d.Launch(titleOf(file, "Untitled 1")+" - LibreOffice Calc", append(argv, file...)...)
}

// Chromium opens a browser window with a new profile, and waits until the page
// at url has given it the title.
func (d *Desk) Chromium(url, title string, flags ...string) *App {
	d.t.Helper()
	return d.Launch(title, slices.Concat(d.chromium(), flags, []string{url})...)
}

func (d *Desk) chromium() []string {
	d.t.Helper()
	profile := d.tempDir()
	d.WriteFile(filepath.Join(filepath.Base(profile), "Default", "Preferences"),
		`{"browser": {"custom_chrome_frame": false}, "credentials_enable_service": false, "autofill": {"profile_enabled": false}}`)
	return []string{
		"chromium", "--user-data-dir=" + profile, "--disable-gpu", "--disable-quic", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		// This hides the bar that warns of the other flags.
		"--test-type",
	}
}

// Serve serves one page on loopback until the test ends, and returns its URL.
func (d *Desk) Serve(html string) string {
	return d.serve(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, html)
	}))
}

func (d *Desk) serve(handler http.Handler) string {
	server := httptest.NewServer(handler)
	d.t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server.URL
}

func (d *Desk) tempDir() string {
	d.t.Helper()
	dir, err := os.MkdirTemp(d.Home, ".app")
	d.check(err)
	return dir
}

func (d *Desk) fixture(name string) string { return filepath.Join(d.scratch.dir, "fixtures", name) }

// python is Debian's own interpreter, the one that has the toolkits' bindings.
func (d *Desk) python(script string, args ...string) []string {
	return append([]string{"/usr/bin/python3", d.fixture(script + ".py")}, args...)
}

func titleOf(file []string, untitled string) string {
	if len(file) == 0 {
		return untitled
	}
	return filepath.Base(file[0])
}
