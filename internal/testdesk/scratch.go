package testdesk

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"testing"

	"github.com/deskhand/deskhand/internal/linux/private"
)

const watchdogVariable = "TESTDESK_WATCHDOG"

//go:embed fixtures/*.*
var fixtures embed.FS

// scratch is the folder that holds everything this process's desks make.
type scratch struct {
	dir string
	// env is the environment from before any desk was entered.
	env      []string
	watchdog *exec.Cmd
	// lifeline closes when this process ends, however it ends.
	lifeline io.Closer
}

var processScratch = sync.OnceValues(newScratch)

// init turns a copy of the program into the watchdog, before any test can run.
func init() {
	dir := os.Getenv(watchdogVariable)
	if dir == "" {
		return
	}
	_, _ = io.Copy(io.Discard, os.Stdin)
	ctx := context.Background()
	desktops, err := private.List(ctx)
	for _, d := range desktops {
		err = errors.Join(err, private.Stop(ctx, d.Name))
	}
	if errors.Join(err, os.RemoveAll(dir)) != nil {
		os.Exit(1)
	}
	os.Exit(0)
}

func newScratch() (*scratch, error) {
	// Sockets live under it, so its path must be short.
	dir, err := os.MkdirTemp("/tmp", "desk")
	if err != nil {
		return nil, err
	}
	if err := os.Setenv(private.FolderVariable, filepath.Join(dir, "d")); err != nil {
		return nil, err
	}
	s := &scratch{dir: dir, env: os.Environ(), watchdog: exec.CommandContext(context.Background(), "/proc/self/exe")}
	s.watchdog.Env = append(os.Environ(), watchdogVariable+"="+dir)
	s.watchdog.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if s.lifeline, err = s.watchdog.StdinPipe(); err != nil {
		return nil, err
	}
	if err := s.watchdog.Start(); err != nil {
		return nil, err
	}
	return s, os.CopyFS(dir, fixtures)
}

// Close stops every desk and removes every file of the harness. Without it,
// that happens just after the process ends.
func Close() error {
	s, err := processScratch()
	if err != nil {
		return err
	}
	return errors.Join(s.lifeline.Close(), s.watchdog.Wait())
}

// Main is a TestMain that runs the tests and then calls [Close].
func Main(m *testing.M) {
	code := m.Run()
	if err := Close(); err != nil {
		fmt.Fprintln(os.Stderr, "testdesk: cleaning up:", err)
		code = 1
	}
	os.Exit(code)
}
