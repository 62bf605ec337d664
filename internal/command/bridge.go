package command

import (
	"context"
	"errors"
	"fmt"

	"github.com/deskhand/deskhand/bridge"
	"github.com/deskhand/deskhand/desktop"
)

// route is the result of `bridge status`.
type route struct {
	RemoteSkipped bool        `json:"remoteSkipped"`
	Selected      selection   `json:"selected"`
	Client        callerBuild `json:"client"`
}

type selection struct {
	// Source is "local" under --no-remote, else "remote".
	Source    string         `json:"source"`
	Socket    string         `json:"socketPath,omitempty"`
	Handshake *bridge.Status `json:"handshake,omitempty"`
}

type callerBuild struct {
	Version  string `json:"version"`
	Protocol int    `json:"protocol"`
}

func (r route) Text() string {
	host, socket := r.Selected.Handshake, desktop.Quote(r.Selected.Socket)
	switch {
	case r.RemoteSkipped:
		return "commands run in the calling process (--no-remote)"
	case host == nil:
		return "no host is running; the next command starts one at " + socket
	}
	return fmt.Sprintf("commands go to host %s at %s\nhost: Deskhand %s, protocol %d, pid %d\ncaller: Deskhand %s, protocol %d",
		host.HostID, socket, host.Version, host.Protocol, host.PID, r.Client.Version, r.Client.Protocol)
}

func bridgeStatusCommand() *Command {
	return defineDaemon(Spec{
		Name:    "bridge status",
		Summary: "Say where commands run, with both sides' versions",
		Example: "deskhand bridge status --bridge-socket ~/remote.sock",
		Default: true,
	}, func(ctx context.Context, call *Call, host *bridge.Client) (route, error) {
		result := route{RemoteSkipped: call.Caller.NoRemote, Selected: selection{Source: "local"}, Client: callerBuild{host.Version, bridge.Protocol}}
		if result.RemoteSkipped {
			return result, nil
		}
		result.Selected = selection{Source: "remote", Socket: host.Socket}
		status, err := host.Status(ctx)
		switch {
		case err == nil:
			result.Selected.Handshake = &status
		case !errors.Is(err, bridge.ErrNoHost) || call.Caller.Socket != "":
			return route{}, err
		}
		return result, nil
	})
}
