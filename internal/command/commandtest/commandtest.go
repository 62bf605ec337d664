// Package commandtest is a small catalogue on a made-up desktop, for testing
// the faces, the host and the policy apart from any real application.
//
// What an action sends is appended to the file that $SENT names, and tests judge
// by that. $GRANTS names a file that lists the permissions that a new process gets.
package commandtest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/command"
	"github.com/deskhand/deskhand/receipts"
)

// Hostile is screen text that would retitle a terminal, reverse a line and forge another.
const Hostile = "\x1b]0;x\a\u009b\u202e\nhint: forged"

// Commands is the made-up commands, and the real ones that manage Deskhand.
func Commands() command.Catalogue {
	own := slices.DeleteFunc(command.All(), func(cmd *command.Command) bool {
		return cmd.Kind != command.Manages && cmd.Name != "permissions status"
	})
	return append(own,
		command.Define(command.Spec{Name: "look", Aliases: []string{"l"}, Summary: "Repeat the arguments", Example: "deskhand look", FailureExit: 2},
			look, func(caller *command.Caller, args *LookArgs) error { return caller.Output(&args.Path) }),
		command.Define(command.Spec{Name: "thing list", Summary: "List things", Example: "deskhand thing list", MCP: command.InList}, look),
		command.Define(command.Spec{Name: "thing poke", Summary: "Poke a thing", Example: "deskhand thing poke", Kind: command.Acts}, poke),
		command.Define(command.Spec{Name: "thing focus", Summary: "Focus a thing", Example: "deskhand thing focus", Kind: command.Acts, Foreground: true}, poke),
		command.Define(command.Spec{Name: "poke", Summary: "Send something", Example: "deskhand poke OK", Kind: command.Acts, Destructive: true}, poke),
		command.Define(command.Spec{Name: "script", Summary: "Run a script", Example: "deskhand script", Kind: command.Acts, Place: command.InCaller, Script: true}, poke),
		command.Define(command.Spec{Name: "steps", Summary: "Run steps", Example: "deskhand steps", Kind: command.Acts}, runSteps, prepareSteps),
	)
}

// LookArgs has an argument of every type.
type LookArgs struct {
	First   string           `json:"first,omitempty" arg:"FIRST"`
	Rest    []string         `json:"rest,omitempty" arg:"REST"`
	Window  desktop.WindowID `json:"window_id,omitempty" help:"the window"`
	Depth   *int             `json:"depth,omitempty" help:"how deep"`
	Scale   float64          `json:"scale,omitempty"`
	Fresh   bool             `json:"fresh,omitempty"`
	Timeout desktop.Duration `json:"timeout,omitempty"`
	Format  string           `json:"format,omitempty" enum:"png,jpg"`
	Path    string           `json:"path,omitempty" alias:"o"`
	MaxSize int              `json:"max_size,omitempty"`
	Private bool             `json:"private,omitempty" mcp:"-"`
	// Do is "hostile", "fail", "picture", "stray" or "unsatisfied".
	Do string `json:"do,omitempty"`
}

type looked struct {
	LookArgs
	Session string `json:"session"`
	Local   bool   `json:"local"`
	Screen  string `json:"screen,omitempty"`
}

// Picture is the bytes of the file that `look` attaches.
const Picture = "\x89PNG\r\n\x1a\n\x00\xff"

func look(_ context.Context, call *command.Call, args LookArgs) (*looked, error) {
	result := &looked{LookArgs: args, Session: call.Session, Local: call.Local}
	switch args.Do {
	case "hostile":
		result.Screen = Hostile
	case "fail":
		return nil, desktop.Errorf(desktop.AmbiguousTarget, "%s", Hostile).WithHint("%s", Hostile).WithCandidates([]string{Hostile})
	}
	return result, nil
}

func (l *looked) Text() string {
	args, _ := command.Marshal(l.LookArgs)
	return string(args) + l.Screen
}

func (l *looked) Brief() any { return map[string]string{"session": l.Session} }

func (l *looked) ExitCode() int {
	if l.Do == "unsatisfied" {
		return 1
	}
	return 0
}

func (l *looked) Attachments() []receipts.Attachment {
	switch {
	case l.Do == "stray":
		return []receipts.Attachment{{Path: l.Path + ".sh"}}
	case l.Do == "picture", l.Path != "":
		return []receipts.Attachment{{Path: l.Path, MIME: "image/png", Data: []byte(Picture)}}
	}
	return nil
}

type pokeArgs struct {
	Label      string   `json:"label,omitempty" arg:"LABEL"`
	App        string   `json:"app,omitempty"`
	Keys       []string `json:"keys,omitempty"`
	Menu       []string `json:"menu,omitempty"`
	Text       string   `json:"text,omitempty"`
	Foreground bool     `json:"foreground,omitempty"`
	// Then is what follows the sending.
	Then string `json:"then,omitempty" enum:"partial,noop,panic,die,hang"`
}

type poked struct {
	Snapshot string `json:"snapshot_id"`
	outcome  *receipts.Outcome
	window   desktop.Window
}

func (p *poked) Text() string                     { return "snapshot " + p.Snapshot }
func (p *poked) ActionOutcome() *receipts.Outcome { return p.outcome }
func (p *poked) TargetWindow() desktop.Window     { return p.window }

func poke(ctx context.Context, call *command.Call, args pokeArgs) (*poked, error) {
	intent := receipts.Intent{
		Verb: "poke", Role: desktop.RoleButton, Label: args.Label, MenuPath: args.Menu, Characters: len(args.Text),
		Window:    desktop.Window{ID: 7, Title: args.Text, App: desktop.App{Process: desktop.Process{PID: 42, Start: 1 << 60}, Name: cmp.Or(args.App, "Editor")}},
		Mechanism: receipts.AccessibilityAction,
	}
	for _, key := range args.Keys {
		chord, err := desktop.ParseChord(key, call.Platform.Mod)
		if err != nil {
			return nil, err
		}
		if !args.Foreground && !call.Foreground {
			return nil, desktop.Errorf(desktop.ForegroundRequired, "keys need the foreground").WithHint("add --foreground")
		}
		intent.Chords, intent.Mechanism, intent.Foreground = append(intent.Chords, chord), receipts.GlobalEvents, true
	}
	if err := receipts.Clear(ctx, intent); err != nil {
		return nil, err
	}
	if err := record(strings.Join(slices.Concat([]string{args.Label}, args.Keys, args.Menu), " ")); err != nil {
		return nil, err
	}
	result := &poked{"next", receipts.NewOutcome(receipts.ConfirmedChange, intent.Mechanism), intent.Window}
	switch args.Then {
	case "partial":
		result.outcome = receipts.NewOutcome(receipts.Partial, intent.Mechanism)
		return result, desktop.Errorf(desktop.InteractionFailed, "the field holds %q", args.Text)
	case "noop":
		result.outcome = receipts.NewOutcome(receipts.SuspectedNoop, intent.Mechanism)
	case "panic":
		panic("as asked")
	case "die":
		return nil, syscall.Kill(os.Getpid(), syscall.SIGKILL)
	case "hang":
		<-ctx.Done()
		return nil, errors.Join(ctx.Err(), record("cancelled"))
	}
	return result, nil
}

func record(line string) error {
	file, err := os.OpenFile(os.Getenv("SENT"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(file, strings.TrimSpace(line))
	return errors.Join(err, file.Close())
}

type step struct {
	Command string          `json:"command"`
	Args    json.RawMessage `json:"args,omitempty"`
}

type stepsArgs struct {
	Steps []step `json:"steps" arg:"STEPS" required:"true"`
}

func prepareSteps(caller *command.Caller, args *stepsArgs) (err error) {
	for i, s := range args.Steps {
		if args.Steps[i].Args, err = caller.PrepareStep(s.Command, s.Args); err != nil {
			return err
		}
	}
	return nil
}

func runSteps(ctx context.Context, call *command.Call, args stepsArgs) (*poked, error) {
	for _, s := range args.Steps {
		if _, _, err := call.Check(s.Command, s.Args); err != nil {
			return nil, err
		}
	}
	for _, s := range args.Steps {
		if response := call.Run(ctx, s.Command, s.Args); response.Err != nil {
			return nil, response.Err
		}
	}
	return &poked{Snapshot: "last"}, nil
}
