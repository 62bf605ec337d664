package testdesk

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/linux/private"
)

// Patience bounds every wait. It is long, so that a busy machine fails no test.
const Patience = 90 * time.Second

// T is the part of [testing.TB] that the harness uses.
type T interface {
	Helper()
	Cleanup(f func())
	Failed() bool
	Fatalf(format string, args ...any)
	Logf(format string, args ...any)
}

// Options shape a desk.
type Options struct {
	// Width and Height default to 1920 and 1080.
	Width, Height int
	// Unattended makes --foreground implied, as on an agent's own desktop.
	Unattended bool
}

// Desk is a private desktop in the hands of one test.
type Desk struct {
	private.Desktop
	// Home is the scratch home folder, and the working folder of programs.
	Home string

	t       T
	scratch *scratch
	// env is what programs get on top of the desktop's own environment.
	env []string
}

// New starts a desk that stops when the test ends.
func New(t T) *Desk {
	t.Helper()
	return NewWith(t, Options{})
}

// NewWith is [New] with options.
func NewWith(t T, opts Options) *Desk {
	t.Helper()
	d, err := start(opts)
	if err != nil {
		t.Fatalf("starting a desk: %v (%s)", err, desktop.AsError(err).Hint)
	}
	d.t = t
	t.Cleanup(func() {
		if err := private.Stop(context.Background(), d.Name); !desktop.HasCode(err, desktop.DesktopNotFound) {
			d.check(err)
		}
	})
	return d
}

var sharedDesk = sync.OnceValues(func() (*Desk, error) { return start(Options{}) })

// Shared is the one desk that lasts as long as the process, with its host.
// Programs still end with the test that launched them.
func Shared(t T) *Desk {
	t.Helper()
	d, err := sharedDesk()
	if err != nil {
		t.Fatalf("starting the shared desk: %v (%s)", err, desktop.AsError(err).Hint)
	}
	return d.For(t)
}

func start(opts Options) (*Desk, error) {
	s, err := processScratch()
	if err != nil {
		return nil, err
	}
	home, err := os.MkdirTemp(s.dir, "t")
	if err != nil {
		return nil, err
	}
	d := &Desk{Home: home, scratch: s, env: []string{
		"HOME=" + home,
		"XDG_CONFIG_HOME=" + filepath.Join(home, ".config"),
		"XDG_CACHE_HOME=" + filepath.Join(home, ".cache"),
		"XDG_DATA_HOME=" + filepath.Join(home, ".local", "share"),
		"XDG_STATE_HOME=" + filepath.Join(home, ".local", "state"),
		"LC_ALL=C.UTF-8",
		"LANGUAGE=en",
	}}
	d.Desktop, err = private.Start(context.Background(), filepath.Base(home),
		private.Options{Width: opts.Width, Height: opts.Height, Attended: !opts.Unattended, Env: d.env})
	return d, err
}

// For is the same desk in the hands of a subtest.
func (d *Desk) For(t T) *Desk {
	other := *d
	other.t = t
	return &other
}

// With is the same desk, giving programs these KEY=VALUE entries as well.
func (d *Desk) With(env ...string) *Desk {
	other := *d
	other.env = slices.Concat(d.env, env)
	return &other
}

// Environ is the whole environment of a program on the desk.
func (d *Desk) Environ() []string {
	d.t.Helper()
	env, err := private.Environ(d.Name, d.scratch.env)
	d.check(err)
	return append(env, d.env...)
}

// Enter gives this process the desk's environment until the test ends. Tests
// that call it cannot run in parallel.
func (d *Desk) Enter() {
	d.t.Helper()
	before := os.Environ()
	d.t.Cleanup(func() { d.setEnviron(before) })
	d.setEnviron(d.Environ())
}

func (d *Desk) setEnviron(env []string) {
	os.Clearenv()
	for _, entry := range env {
		key, value, _ := strings.Cut(entry, "=")
		d.check(os.Setenv(key, value))
	}
}

// Path names a file in the home folder.
func (d *Desk) Path(name string) string { return filepath.Join(d.Home, name) }

// WriteFile writes a file in the home folder and returns its path.
func (d *Desk) WriteFile(name, content string) string {
	d.t.Helper()
	path := d.Path(name)
	d.check(os.MkdirAll(filepath.Dir(path), 0o700))
	d.check(os.WriteFile(path, []byte(content), 0o600))
	return path
}

// Command prepares a program for the desk. It is killed when the test ends.
func (d *Desk) Command(argv ...string) *exec.Cmd {
	d.t.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	d.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Env, cmd.Dir, cmd.WaitDelay = d.Environ(), d.Home, time.Second
	return cmd
}

// Output runs a program that must succeed, and returns its trimmed output.
func (d *Desk) Output(argv ...string) string {
	d.t.Helper()
	result := d.Run(d.Command(argv...))
	result.OK()
	return strings.TrimSpace(result.Text)
}

// Run runs a prepared program to its end.
func (d *Desk) Run(cmd *exec.Cmd) *Result {
	d.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	d.check(cmd.Start())
	limit := time.AfterFunc(Patience, func() { _ = cmd.Process.Kill() })
	err := cmd.Wait()
	if !limit.Stop() {
		d.t.Fatalf("%q did not end within %v:\n%s%s", cmd.Args, Patience, &stdout, &stderr)
	}
	if exit := (*exec.ExitError)(nil); !errors.As(err, &exit) {
		d.check(err)
	}
	return &Result{Exit: cmd.ProcessState.ExitCode(), Text: stdout.String(), Stderr: stderr.String(), t: d.t, args: cmd.Args}
}

// Eventually waits for something that sends no event.
func (d *Desk) Eventually(what string, done func() bool) {
	d.t.Helper()
	deadline := time.Now().Add(Patience)
	for pause := 5 * time.Millisecond; !done(); pause = min(2*pause, 100*time.Millisecond) {
		if time.Now().After(deadline) {
			d.t.Fatalf("gave up waiting for %s; the windows are:\n%s", what, d.Run(d.Command("wmctrl", "-lG")).Text)
		}
		time.Sleep(pause)
	}
}

func (d *Desk) check(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatalf("testdesk: %v", err)
	}
}
