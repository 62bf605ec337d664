package x11_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/linux/proc"
	"github.com/deskhand/deskhand/internal/linux/x11"
	"github.com/deskhand/deskhand/internal/testdesk"
)

// desk is a private desktop and a Server that is connected to it.
type desk struct {
	*x11.Server
	harness *testdesk.Desk
	env     []string
}

func deskStart(t *testing.T) *desk {
	t.Helper()
	harness := testdesk.NewWith(t, testdesk.Options{Width: 1280, Height: 800})
	d := &desk{harness: harness, env: harness.Environ()}
	d.Server = d.another(t)
	return d
}

func (d *desk) getenv(name string) string {
	for _, setting := range slices.Backward(d.env) {
		if value, ok := strings.CutPrefix(setting, name+"="); ok {
			return value
		}
	}
	return ""
}

// another is a second connection, as another Deskhand process would have.
func (d *desk) another(t *testing.T) *x11.Server {
	t.Helper()
	server := x11.NewIn(d.getenv)
	t.Cleanup(func() { _ = server.Close() })
	return server
}

func (d *desk) command(t *testing.T, argv ...string) *exec.Cmd {
	t.Helper()
	command := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
	command.Env = d.env
	return command
}

// run runs a tool to its end and returns its output.
func (d *desk) run(t *testing.T, argv ...string) string {
	t.Helper()
	output, err := d.command(t, argv...).Output()
	if err != nil {
		t.Fatalf("%q: %v", argv, err)
	}
	return string(output)
}

// spawn starts a program that ends with the test.
func (d *desk) spawn(t *testing.T, argv ...string) *os.Process {
	t.Helper()
	command := d.command(t, argv...)
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	deskOK(t, command.Start())
	t.Cleanup(func() {
		_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL)
		_ = command.Wait()
	})
	return command.Process
}

// own finds a process that this desktop started, by its program's name.
func (d *desk) own(t *testing.T, name string) int {
	t.Helper()
	files, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, file := range files {
		var pid int
		_, _ = fmt.Sscanf(file, "/proc/%d/", &pid)
		environ, _ := os.ReadFile(file)
		if proc.Name(pid) == name && slices.Contains(strings.Split(string(environ), "\x00"), "XAUTHORITY="+d.getenv("XAUTHORITY")) {
			return pid
		}
	}
	t.Fatalf("the desktop runs no %s", name)
	return 0
}

func (d *desk) list(t *testing.T) []desktop.Window {
	t.Helper()
	windows, err := d.Windows(t.Context())
	deskOK(t, err)
	return windows
}

// find waits for a window that matches.
func (d *desk) find(t *testing.T, what string, match func(desktop.Window) bool) (found desktop.Window) {
	t.Helper()
	deskEventually(t, what, func() (bool, any) {
		windows := d.list(t)
		at := slices.IndexFunc(windows, match)
		if at >= 0 {
			found = windows[at]
		}
		return at >= 0, windows
	})
	return found
}

// now is what a window has become, read once.
func (d *desk) now(t *testing.T, id desktop.WindowID) desktop.Window {
	t.Helper()
	for _, w := range d.list(t) {
		if w.ID == id {
			return w
		}
	}
	t.Fatalf("window %d is gone", id)
	return desktop.Window{}
}

// app is a program that records its input in a folder.
type app struct {
	desktop.Window
	folder string
}

// appStart opens a recording window in a toolkit: gtk, qt or xterm.
func (d *desk) appStart(t *testing.T, toolkit string) *app {
	t.Helper()
	a := &app{folder: t.TempDir()}
	title := toolkit + " é世 " + filepath.Base(a.folder)
	argv := []string{"/usr/bin/python3", "testdata/recorder_" + toolkit + ".py", a.folder, title}
	if toolkit == "xterm" {
		argv = []string{"xterm", "-T", title, "-e", "sh", "-c", `stty -icanon -echo; exec cat > "$0"/text`, a.folder}
	}
	pid := d.spawn(t, argv...).Pid
	a.Window = d.find(t, title, func(w desktop.Window) bool { return w.App.PID == pid && w.Title == title && w.OnScreen })
	if toolkit == "xterm" {
		deskEventually(t, "the shell", func() (bool, any) {
			_, err := os.Stat(filepath.Join(a.folder, "text"))
			return err == nil, err
		})
	}
	deskOK(t, d.Activate(t.Context(), a.Window))
	return a
}

func (a *app) read(file string) string {
	content, _ := os.ReadFile(filepath.Join(a.folder, file))
	return string(content)
}

// expect waits until the app has recorded exactly want.
func (a *app) expect(t *testing.T, file, want string) {
	t.Helper()
	deskEventually(t, fmt.Sprintf("%s to be %q", file, want), func() (bool, any) {
		got := a.read(file)
		return got == want, desktop.Quote(got)
	})
}

// appStop suspends a process until the returned function is called.
func appStop(t *testing.T, pid int) (resume func()) {
	t.Helper()
	deskOK(t, syscall.Kill(pid, syscall.SIGSTOP))
	deskEventually(t, "the stop", func() (bool, any) { return proc.Stopped(pid), nil })
	resume = func() { _ = syscall.Kill(pid, syscall.SIGCONT) }
	t.Cleanup(resume)
	return resume
}

func deskEventually(t *testing.T, what string, check func() (done bool, state any)) {
	t.Helper()
	for deadline := time.Now().Add(testdesk.Patience); ; time.Sleep(5 * time.Millisecond) {
		done, state := check()
		if done {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s; found %+v", what, state)
		}
	}
}

func deskOK(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func deskRefused(t *testing.T, err error, code desktop.Code) {
	t.Helper()
	if !desktop.HasCode(err, code) || desktop.AsError(err).Hint == "" {
		t.Fatalf("got %#v, want %s with a hint", err, code)
	}
}

func deskEqual[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %+v, want %+v", what, got, want)
	}
}
