package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/deskhand/deskhand/bridge"
	"github.com/deskhand/deskhand/desktop"
)

// idleVariable sets how long a host that was started on demand waits for work.
const idleVariable = "DESKHAND_DAEMON_IDLE_TIMEOUT"

// hostState is the result of the daemon commands.
type hostState struct {
	Running bool   `json:"running"`
	Socket  string `json:"socket"`
	*bridge.Status
}

func (s hostState) Text() string {
	if !s.Running {
		return "no host is running at " + desktop.Quote(s.Socket)
	}
	text := fmt.Sprintf("host %s at %s\nDeskhand %s, pid %d, %s, started %s\n%d requests served, %d under way; %d goroutines, %d descriptors, %.1f MB of heap",
		s.HostID, desktop.Quote(s.Socket), s.Version, s.PID, s.Mode, s.StartedAt.Local().Format(time.DateTime),
		s.Served, s.Active, s.Goroutines, s.Descriptors, float64(s.HeapBytes)/(1<<20))
	if s.Holding != "" {
		text += "\nholding " + s.Holding
	}
	return text
}

func readHostState(ctx context.Context, client *bridge.Client) (hostState, error) {
	status, err := client.Status(ctx)
	switch {
	case errors.Is(err, bridge.ErrNoHost):
		return hostState{Socket: client.Socket}, nil
	case err != nil:
		return hostState{}, err
	}
	return hostState{Running: true, Socket: client.Socket, Status: &status}, nil
}

// defineDaemon declares a command that works on the selected host from outside.
func defineDaemon[R Result](spec Spec, work func(context.Context, *Call, *bridge.Client) (R, error)) *Command {
	spec.Kind, spec.Place = Manages, InCaller
	return Define(spec, func(ctx context.Context, call *Call, _ struct{}) (R, error) {
		client, err := call.Caller.Client()
		if err != nil {
			var none R
			return none, err
		}
		return work(ctx, call, client)
	})
}

func daemonStartCommand() *Command {
	return defineDaemon(Spec{
		Name:    "daemon start",
		Summary: "Start a host that stays until it is stopped",
		Details: "Commands start a host by themselves, so this is needed only for --bridge-socket. A host that is running stays as it is.",
		Example: "deskhand daemon start --bridge-socket ~/deskhand.sock",
	}, func(ctx context.Context, _ *Call, client *bridge.Client) (hostState, error) {
		var err error
		if client.Program, err = ownProgram(); err == nil {
			err = client.Start(ctx, bridge.Manual)
		}
		if err != nil {
			return hostState{}, err
		}
		return readHostState(ctx, client)
	})
}

func daemonStopCommand() *Command {
	return defineDaemon(Spec{
		Name:    "daemon stop",
		Summary: "Stop the host, which ends its snapshots",
		Example: "deskhand daemon stop",
	}, func(ctx context.Context, _ *Call, client *bridge.Client) (hostState, error) {
		if err := client.Stop(ctx); err != nil && !errors.Is(err, bridge.ErrNoHost) {
			return hostState{}, err
		}
		return hostState{Socket: client.Socket}, nil
	})
}

func daemonStatusCommand() *Command {
	return defineDaemon(Spec{
		Name:    "daemon status",
		Summary: "Say whether a host is running, and what it uses",
		Example: "deskhand daemon status --json",
		Default: true,
	}, func(ctx context.Context, _ *Call, client *bridge.Client) (hostState, error) {
		return readHostState(ctx, client)
	})
}

func daemonRunCommand() *Command {
	return defineDaemon(Spec{
		Name:     "daemon run",
		Summary:  "Be the host, in the foreground, as a service manager wants it",
		Example:  "deskhand daemon run",
		Deadline: NoDeadline,
	}, func(ctx context.Context, call *Call, client *bridge.Client) (Message, error) {
		var idle desktop.Duration
		if err := idle.UnmarshalText([]byte(cmp.Or(os.Getenv(idleVariable), "300s"))); err != nil || idle.Std() < 10*time.Millisecond {
			return Message{}, desktop.Errorf(desktop.InvalidArgument, "%s is not a duration of 10ms or more", idleVariable).WithHint("write it as 300s")
		}
		host, err := bridge.Listen(ctx, bridge.HostConfig{
			Socket: client.Socket, Handler: call.runtime, ID: call.runtime.HostID(), Version: client.Version, Desktop: call.runtime.Desktop, Idle: idle.Std(),
		})
		if err != nil {
			return Message{}, err
		}
		boundHeap()
		call.runtime.cores.spareOne()
		return Message{"the host has stopped"}, host.Serve(ctx)
	})
}
