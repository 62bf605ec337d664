// Package checkup is `demo` and `doctor`. Both use Deskhand from the outside, by
// its command line, so what they show holds for any caller.
package checkup

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/command"
	"github.com/deskhand/deskhand/receipts"
)

// System is the machine on which the commands run.
type System struct {
	// Mac is false on Linux.
	Mac bool
	// Run runs one command line with these variables added, and gives its exit code.
	Run func(ctx context.Context, env, words []string, stdout, stderr io.Writer) int
	// CheckPrivateDesktops says what private desktops lack. It is nil on macOS.
	CheckPrivateDesktops func() error
}

// Commands declares `demo` and `doctor`.
func Commands(system System) command.Catalogue {
	return command.Catalogue{demoCommand(system), doctorCommand(system)}
}

// cleanupLimit bounds what must still be done after an interrupt.
const cleanupLimit = 30 * time.Second

func despiteInterrupt(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), cleanupLimit)
}

// RunProcess is a [System.Run] that starts this program again.
func RunProcess(ctx context.Context, env, words []string, stdout, stderr io.Writer) int {
	program, err := os.Executable()
	if err != nil {
		fmt.Fprintln(stderr, err)
		return 1
	}
	cmd := exec.CommandContext(ctx, program, words...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), env...), stdout, stderr
	// In a group of its own, a command that cleans up is out of the reach of Ctrl-C.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = cleanupLimit
	if err := cmd.Run(); cmd.ProcessState == nil {
		fmt.Fprintln(stderr, err)
		return 1
	}
	return cmd.ProcessState.ExitCode()
}

// shell runs command lines.
type shell struct {
	System
	env []string
	// transcript, if set, is shown each step and its reply.
	transcript io.Writer
}

// newShell keeps its snapshots in a session of its own, so that "latest" is never another agent's.
func newShell(system System, name string) *shell {
	return &shell{System: system, env: []string{"DESKHAND_JSON=", "DESKHAND_VERBOSE=", fmt.Sprintf("DESKHAND_SESSION=%s-%d", name, os.Getpid())}}
}

// answer is a command's JSON envelope.
type answer[D any] struct {
	Data     D                `json:"data"`
	Error    *desktop.Error   `json:"error"`
	Outcome  receipts.Outcome `json:"outcome"`
	Messages []string         `json:"messages"`
}

// ask runs a command that no transcript shows, and decodes its reply.
func ask[D any](ctx context.Context, s *shell, words ...string) (answer[D], error) {
	var stdout, stderr bytes.Buffer
	var reply answer[D]
	s.Run(ctx, s.env, slices.Concat([]string{"--json"}, words), &stdout, &stderr)
	if err := json.Unmarshal(stdout.Bytes(), &reply); err != nil {
		return reply, cmp.Or(ctx.Err(), error(faulty("%s gave no reply: %s", words[0], desktop.Quote(stderr.String()))))
	}
	if reply.Error != nil {
		return reply, reply.Error
	}
	return reply, nil
}

// step runs a command that must succeed.
func (s *shell) step(ctx context.Context, words ...string) error {
	if s.transcript == nil || ctx.Err() != nil {
		_, err := ask[struct{}](ctx, s, words...)
		return err
	}
	s.show(slices.Concat([]string{"deskhand"}, words)...)
	if s.Run(ctx, s.env, words, s.transcript, s.transcript) != 0 {
		return cmp.Or(ctx.Err(), error(desktop.Errorf(desktop.InteractionFailed, "a step failed: deskhand %s", shellLine(words)).
			WithHint("follow the hint in its reply above, or run `deskhand doctor`")))
	}
	return nil
}

func (s *shell) show(words ...string) { fmt.Fprintf(s.transcript, "\n$ %s\n", shellLine(words)) }

// shellLine spells words so that a shell reads them back.
func shellLine(words []string) string {
	plain := regexp.MustCompile(`^[\w./=:+-]+$`)
	spelled := slices.Clone(words)
	for i, word := range spelled {
		if !plain.MatchString(word) {
			spelled[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return command.Printable(strings.Join(spelled, " "))
}

// faulty is a result that no setting of the user's explains.
func faulty(format string, args ...any) *desktop.Error {
	return desktop.Errorf(desktop.InteractionFailed, format, args...).
		WithHint("run it again without touching the keyboard or mouse; if it fails again, report it as a bug")
}

func fileError(err error) error {
	return desktop.Errorf(desktop.FileIO, "%w", err).WithHint("check that this folder and the temporary folder can be written to")
}

func missingPackage(what, name string) error {
	return desktop.Errorf(desktop.Unsupported, "%s is not installed", what).WithHint("on Debian or Ubuntu, run `sudo apt-get install %s`", name)
}
