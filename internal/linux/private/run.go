package private

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/linux/proc"
)

// Program is something to run on a desktop.
type Program struct {
	Argv []string
	// Env holds KEY=VALUE entries that go on top of the desktop's environment.
	Env []string
	// Dir is the working folder; empty means this process's.
	Dir string
}

// Started is a program that runs detached.
type Started struct {
	desktop.Process
	// Log is the file that receives its output until the desktop stops.
	Log string
}

// Spawn starts a program on the named desktop and leaves it running.
func Spawn(name string, program Program) (Started, error) {
	rec, cmd, err := prepare(name, program)
	if err != nil {
		return Started{}, err
	}
	log, err := os.CreateTemp(rec.Dir, "run-*.log")
	if err != nil {
		return Started{}, fileError(err)
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	process, err := detach(cmd, func() {})
	if err != nil {
		return Started{}, cannotRun(program, err)
	}
	return Started{Process: process, Log: log.Name()}, nil
}

// Run runs a program on the named desktop and returns its exit status, which
// is 128 plus the signal's number if one ended it. If ctx ends first, the
// program's process group is killed.
func Run(ctx context.Context, name string, program Program, stdout, stderr io.Writer) (int, error) {
	_, cmd, err := prepare(name, program)
	if err != nil {
		return 0, err
	}
	cmd.Stdout, cmd.Stderr = stdout, stderr
	// A child that it leaves running may hold the output open for ever.
	cmd.WaitDelay = grace
	if err := cmd.Start(); err != nil {
		return 0, cannotRun(program, err)
	}
	keep := context.AfterFunc(ctx, func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) })
	err = cmd.Wait()
	if !keep() {
		return 0, ctx.Err()
	}
	if cmd.ProcessState == nil {
		return 0, err
	}
	if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal()), nil
	}
	return cmd.ProcessState.ExitCode(), nil
}

func prepare(name string, program Program) (*record, *exec.Cmd, error) {
	rec, err := running(name)
	if err != nil {
		return nil, nil, err
	}
	if len(program.Argv) == 0 {
		return nil, nil, desktop.Errorf(desktop.InvalidArgument, "no program was given").
			WithHint("run `deskhand desktop run %s -- PROGRAM [ARGUMENT...]`", name)
	}
	if _, err := exec.LookPath(program.Argv[0]); err != nil {
		return nil, nil, cannotRun(program, err)
	}
	// What a killed program leaves in its temporary folder goes with the desktop.
	scratch := filepath.Join(rec.Dir, "tmp")
	if err := os.MkdirAll(scratch, 0o700); err != nil {
		return nil, nil, fileError(err)
	}
	env := slices.Concat(rec.environ(os.Environ()), []string{"TMPDIR=" + scratch}, program.Env)
	cmd := rec.command(withAppFlags(program.Argv), env)
	cmd.Dir = program.Dir
	return rec, cmd, nil
}

// withAppFlags adds what Chromium and its kin need to show a page's tree.
func withAppFlags(argv []string) []string {
	browsers := []string{"chromium", "chromium-browser", "chrome", "google-chrome", "google-chrome-stable", "microsoft-edge", "brave-browser"}
	if !slices.Contains(browsers, filepath.Base(argv[0])) {
		return argv
	}
	flags := []string{"--force-renderer-accessibility", "--no-first-run", "--no-default-browser-check", "--password-store=basic"}
	if os.Geteuid() == 0 {
		// It refuses to start as root otherwise.
		flags = append(flags, "--no-sandbox")
	}
	return slices.Concat(argv[:1], flags, argv[1:])
}

// command marks a program and gives it a session of its own. prlimit replaces
// itself with the program, so the pid is the program's.
func (r *record) command(argv, env []string) *exec.Cmd {
	cmd := exec.Command("prlimit", append([]string{fmt.Sprintf("--locks=%d:", r.Mark), "--"}, argv...)...) //nolint:noctx // It outlives the request.
	cmd.Env = env
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd
}

// detach starts cmd, and reaps it if it ends before this process does.
func detach(cmd *exec.Cmd, onExit func()) (desktop.Process, error) {
	if err := cmd.Start(); err != nil {
		return desktop.Process{}, err
	}
	process, _, _ := proc.Inspect(cmd.Process.Pid)
	go func() {
		_ = cmd.Wait()
		onExit()
	}()
	return process, nil
}

func cannotRun(program Program, err error) error {
	return desktop.Errorf(desktop.AppNotFound, "cannot run %s: %w", desktop.Quote(program.Argv[0]), err).
		WithHint("install it, or give the path of an executable file")
}
