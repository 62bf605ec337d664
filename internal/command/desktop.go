package command

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/deskhand/deskhand/bridge"
	"github.com/deskhand/deskhand/desktop"
)

// PrivateDesktop describes a private desktop.
type PrivateDesktop struct {
	Name     string `json:"name"`
	Display  string `json:"display"`
	Width    int    `json:"width"`
	Height   int    `json:"height"`
	Attended bool   `json:"attended"`
	// Running is false for what a crash left behind.
	Running bool `json:"running"`
	// Dir holds its sockets and logs.
	Dir string `json:"runtime_dir"`
}

// Text is one line.
func (d PrivateDesktop) Text() string {
	if !d.Running {
		return fmt.Sprintf("%s crashed (clear it with `deskhand desktop stop %[1]s`)", d.Name)
	}
	text := fmt.Sprintf("%s %dx%d display %s", d.Name, d.Width, d.Height, d.Display)
	if d.Attended {
		text += " attended"
	}
	return text
}

// PrivateDesktops is a platform's way of running private desktops.
type PrivateDesktops interface {
	// Start takes the Name, size and Attended of want. A size of zero is the default.
	Start(ctx context.Context, want PrivateDesktop) (PrivateDesktop, error)
	List(ctx context.Context) ([]PrivateDesktop, error)
	Stop(ctx context.Context, name string) error
	// Spawn leaves a program running, with its output in the file log.
	Spawn(name string, argv []string) (pid int, log string, err error)
	// Run waits for a program and returns its exit status.
	Run(ctx context.Context, name string, argv []string, stdout, stderr io.Writer) (int, error)
}

// DesktopCommands declares the `desktop` group.
func DesktopCommands(desktops PrivateDesktops) Catalogue {
	return Catalogue{desktopStartCommand(desktops), desktopRunCommand(desktops), desktopListCommand(desktops), desktopStopCommand(desktops)}
}

type desktopName struct {
	Name string `json:"name" arg:"NAME" required:"true" help:"the desktop's name"`
}

type desktopStartArgs struct {
	desktopName
	Size     string `json:"size,omitempty" help:"WIDTHxHEIGHT in pixels (default 1920x1080)"`
	Attended bool   `json:"attended,omitempty" help:"behave as if a person were there, so that real input needs --foreground"`
}

func desktopStartCommand(desktops PrivateDesktops) *Command {
	return Define(Spec{
		Name:     "desktop start",
		Summary:  "Start a private desktop, on which nobody can be disturbed",
		Details:  "It is a virtual display with its own buses and window manager. Point any command at it with --desktop NAME.",
		Example:  "deskhand desktop start work\ndeskhand desktop start small --size 1280x800",
		Kind:     Manages,
		Place:    InCaller,
		Deadline: time.Minute,
	}, func(ctx context.Context, _ *Call, args desktopStartArgs) (PrivateDesktop, error) {
		want := PrivateDesktop{Name: args.Name, Attended: args.Attended}
		if args.Size != "" {
			width, height, _ := strings.Cut(args.Size, "x")
			want.Width, _ = strconv.Atoi(width)
			want.Height, _ = strconv.Atoi(height)
			if want.Width == 0 || want.Height == 0 {
				return PrivateDesktop{}, desktop.Errorf(desktop.InvalidArgument, "%s is not a size", desktop.Quote(args.Size)).WithHint("write it as 1280x800")
			}
		}
		return desktops.Start(ctx, want)
	})
}

type desktopRunArgs struct {
	desktopName
	Command []string `json:"command" arg:"CMD" required:"true" help:"the program and its arguments, after --"`
	Wait    bool     `json:"wait,omitempty" help:"pass on its output, wait for it to end, and exit with its status"`
}

// desktopProgram is a program that was left running, or else one that has ended.
type desktopProgram struct {
	PID    int    `json:"pid,omitempty"`
	Log    string `json:"log,omitempty"`
	Status *int   `json:"exit_status,omitempty"`
}

func (p desktopProgram) Text() string {
	if p.Status != nil {
		return ""
	}
	return fmt.Sprintf("pid %d, output in %s", p.PID, desktop.Quote(p.Log))
}

func (p desktopProgram) ExitCode() int {
	if p.Status == nil {
		return 0
	}
	return *p.Status
}

func desktopRunCommand(desktops PrivateDesktops) *Command {
	return Define(Spec{
		Name:     "desktop run",
		Summary:  "Start a program on a private desktop",
		Details:  "The program keeps running until the desktop stops, with its output in a log. With --wait and --json, its output goes to standard error.",
		Example:  "deskhand desktop run work -- mousepad notes.txt\ndeskhand desktop run work --wait -- setxkbmap de",
		Kind:     Manages,
		Place:    InCaller,
		Deadline: NoDeadline,
	}, func(ctx context.Context, call *Call, args desktopRunArgs) (desktopProgram, error) {
		if !args.Wait {
			pid, log, err := desktops.Spawn(args.Name, args.Command)
			return desktopProgram{PID: pid, Log: log}, err
		}
		stdout := call.Caller.Stdout
		if call.Caller.Request.View == bridge.DataView {
			stdout = call.Caller.Stderr
		}
		status, err := desktops.Run(ctx, args.Name, args.Command, stdout, call.Caller.Stderr)
		if err != nil {
			return desktopProgram{}, err
		}
		return desktopProgram{Status: &status}, nil
	})
}

type desktopList struct {
	Desktops []PrivateDesktop `json:"desktops"`
}

func (l desktopList) Text() string {
	if len(l.Desktops) == 0 {
		return "no private desktops"
	}
	lines := make([]string, len(l.Desktops))
	for i, d := range l.Desktops {
		lines[i] = d.Text()
	}
	return strings.Join(lines, "\n")
}

func desktopListCommand(desktops PrivateDesktops) *Command {
	return Define(Spec{
		Name:    "desktop list",
		Summary: "List the private desktops",
		Example: "deskhand desktop list",
		Default: true,
		Kind:    Manages,
		Place:   InCaller,
	}, func(ctx context.Context, _ *Call, _ struct{}) (desktopList, error) {
		all, err := desktops.List(ctx)
		return desktopList{all}, err
	})
}

func desktopStopCommand(desktops PrivateDesktops) *Command {
	return Define(Spec{
		Name:        "desktop stop",
		Summary:     "Stop a private desktop and everything on it",
		Details:     "Its programs get two seconds to end, and are then killed. Unsaved work, its logs and its browser profile are lost.",
		Example:     "deskhand desktop stop work",
		Kind:        Manages,
		Place:       InCaller,
		Destructive: true,
	}, func(ctx context.Context, _ *Call, args desktopName) (Message, error) {
		if err := desktops.Stop(ctx, args.Name); err != nil {
			return Message{}, err
		}
		return Message{"stopped " + args.Name}, nil
	})
}
