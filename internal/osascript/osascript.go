// Package osascript runs AppleScript and JavaScript for Automation. No shell is
// involved: the source goes on standard input, and data goes as arguments.
package osascript

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/see"
)

// The codes of scripts.
const (
	// Failed is an error of the script's own.
	Failed desktop.Code = "SCRIPT_ERROR"
	// NotAuthorized is a missing Automation grant.
	NotAuthorized desktop.Code = "PERMISSION_ERROR_APPLESCRIPT"
)

// MaxSource is the size of the largest script, in bytes.
const MaxSource = 1 << 20

const defaultTimeout = 30 * time.Second

// Script is the arguments of `script`.
type Script struct {
	Source string `json:"source,omitempty" alias:"e" help:"the script"`
	// File is read by the caller, which sets Source.
	File     string           `json:"file,omitempty" mcp:"-" help:"read the script from this file (default standard input)"`
	Args     []string         `json:"args,omitempty" arg:"ARG" help:"data for its run handler; never write data into the source"`
	Language string           `json:"language,omitempty" alias:"l" enum:"applescript,javascript" help:"default applescript"`
	Timeout  desktop.Duration `json:"timeout,omitempty" help:"end it after this long (default 30s)"`
	see.Budget
}

// Validate refuses a script that is empty or too large.
func (s Script) Validate() error {
	switch {
	case strings.TrimSpace(s.Source) == "":
		return desktop.Errorf(desktop.InvalidArgument, "the script is empty").WithHint("give --source or --file, or pipe it in")
	case len(s.Source) > MaxSource:
		return desktop.Errorf(desktop.LimitExceeded, "the script is over %d bytes", MaxSource).WithHint("pass its data as a file")
	}
	return s.Budget.Validate()
}

// ExtraTime is what the timeout adds to the command's deadline.
func (s Script) ExtraTime() time.Duration { return cmp.Or(s.Timeout.Std(), defaultTimeout) }

// Result is what a script printed.
type Result struct {
	Output string `json:"output"`
	// Log is its standard error, where `log` writes.
	Log string `json:"log,omitempty"`
	// Omitted counts the bytes of output over the budget.
	Omitted int `json:"omitted_bytes,omitempty"`
}

// Text quotes each line, since a script's result is often text from the screen.
func (r Result) Text() string {
	var lines []string
	for line := range strings.Lines(r.Output) {
		lines = append(lines, desktop.Quote(strings.TrimSuffix(line, "\n")))
	}
	if r.Omitted > 0 {
		lines = append(lines, fmt.Sprintf("(%d more bytes: raise --budget, or return less)", r.Omitted))
	}
	if r.Log != "" {
		lines = append(lines, "log: "+desktop.Quote(r.Log))
	}
	return cmp.Or(strings.Join(lines, "\n"), "no output")
}

// head keeps the start of what is written to it, and counts the rest.
type head struct {
	kept          []byte
	room, omitted int
}

func (h *head) Write(data []byte) (int, error) {
	n := min(len(data), h.room-len(h.kept))
	h.kept, h.omitted = append(h.kept, data[:n]...), h.omitted+len(data)-n
	return len(data), nil
}

// tail keeps the end of what is written to it, where the error number is.
type tail []byte

func (t *tail) Write(data []byte) (int, error) {
	const room = 2000
	*t = append(*t, data...)
	*t = slices.Delete(*t, 0, max(len(*t)-room, 0))
	return len(data), nil
}

func text(data []byte) string { return strings.TrimSuffix(strings.ToValidUTF8(string(data), ""), "\n") }

// Run runs a script to its end, or to its timeout.
func Run(ctx context.Context, s Script) (Result, error) {
	program, err := exec.LookPath("osascript")
	if err != nil {
		return Result{}, desktop.Errorf(desktop.Unsupported, "scripts need osascript, which is part of macOS and is not in PATH here").
			WithHint("use `deskhand see` and the actions")
	}
	if err := receipts.Clear(ctx, receipts.Intent{Verb: "script", Mechanism: receipts.NativeFramework}); err != nil {
		return Result{}, err
	}
	limited, cancel := context.WithTimeout(ctx, s.ExtraTime())
	defer cancel()
	language := "AppleScript"
	if s.Language == "javascript" {
		language = "JavaScript"
	}
	// The options end at "-", so no argument can be taken for one.
	child := exec.CommandContext(limited, program, append([]string{"-l", language, "-"}, s.Args...)...)
	output, log := &head{room: cmp.Or(s.Bytes, see.DefaultBudget)}, &tail{}
	child.Stdin, child.Stdout, child.Stderr = strings.NewReader(s.Source), output, log
	// What the script has started with `do shell script` ends with it.
	child.SysProcAttr, child.WaitDelay = &syscall.SysProcAttr{Setpgid: true}, time.Second
	child.Cancel = func() error { return syscall.Kill(-child.Process.Pid, syscall.SIGKILL) }
	if err := child.Start(); err != nil {
		return Result{}, desktop.Errorf(desktop.InteractionFailed, "osascript did not start: %w", err).WithHint("give it fewer or shorter arguments")
	}
	err = child.Wait()
	result := Result{Output: text(output.kept), Omitted: output.omitted}
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		result.Log = text(*log)
		return result, nil
	case ctx.Err() != nil:
		return result, desktop.AsError(ctx.Err()).AfterSending()
	case limited.Err() != nil:
		return result, desktop.Errorf(desktop.Timeout, "the script was ended after %s", s.ExtraTime()).AfterSending().
			WithHint("macOS may be asking the user to allow Automation; if it is only slow, raise --timeout")
	}
	return result, failure(cmp.Or(text(*log), err.Error()))
}

// failure turns the number that ends osascript's message, as in "... (-1743)", into a code.
func failure(message string) error {
	number, _ := strconv.Atoi(strings.TrimSuffix(message[strings.LastIndex(message, "(")+1:], ")"))
	code, hint := Failed, "correct the script; what it did before the error stays done"
	switch number {
	case -1743, -1744:
		code, hint = NotAuthorized, "ask the user to allow it in System Settings > Privacy & Security > Automation, for the program that runs Deskhand"
	case -25211:
		code, hint = desktop.PermissionAccessibility, "run `deskhand permissions status --no-remote`"
	case -1712:
		code, hint = desktop.AppNotResponding, "the app did not answer; it may have a dialog open"
	case -1728, -1719:
		code, hint = desktop.ElementNotFound, "check the names and indexes that the script uses"
	case -600, -609, -10814:
		code, hint = desktop.AppNotFound, "start the app with `deskhand app launch`"
	case -128:
		code, hint = desktop.Interrupted, "the user cancelled it; do not run it again unasked"
	case -2740, -2741:
		// It did not compile, so none of it ran.
		return desktop.Errorf(desktop.InvalidArgument, "the script has a syntax error: %s", desktop.Quote(message)).WithHint("correct it, or set --language")
	}
	return desktop.Errorf(code, "the script failed: %s", desktop.Quote(message)).WithHint("%s", hint).AfterSending()
}
