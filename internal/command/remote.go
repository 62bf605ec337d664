package command

import (
	"cmp"
	"context"
	"errors"
	"os"
	"sync"
	"time"

	"github.com/deskhand/deskhand/bridge"
	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/version"
	"github.com/deskhand/deskhand/receipts"
)

// hostGrace lets the host's own deadline fire first, since its error says more.
const hostGrace = 3 * time.Second

// Client is a client of the host that this caller's flags select. It starts that
// host on demand, unless --bridge-socket named it.
func (c *Caller) Client() (*bridge.Client, error) {
	client := &bridge.Client{}
	var err error
	if c.Socket != "" {
		client.Socket, err = Absolute(c.Socket)
	} else if client.Program, err = ownProgram(); err == nil {
		client, err = bridge.NewClient(client.Program)
	}
	if err != nil {
		return nil, err
	}
	client.Version, client.Session, client.Line = ownVersion(), c.Request.Session, c.Line
	return client, nil
}

var ownVersion = sync.OnceValue(func() string { return version.Read().Version })

// ownProgram remembers the path, which an upgrade that moves the old file away
// would otherwise change.
var ownProgram = sync.OnceValues(func() (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", desktop.Errorf(desktop.BridgeUnavailable, "cannot find this program's file: %w", err).WithHint("use --no-remote")
	}
	return program, nil
})

func (c *Caller) send(ctx context.Context, cmd *Command, args any) (*bridge.Reply, error) {
	client, err := c.Client()
	if err != nil {
		return nil, err
	}
	request := c.Request
	request.Command, request.Desktop = cmd.Name, c.Runtime.Desktop
	if request.Args, err = Marshal(args); err != nil {
		return nil, err
	}
	ctx, cancel := cmd.bound(ctx, args, hostGrace)
	defer cancel()
	reply, err := client.Do(ctx, request)
	if err == nil && reply.Error != nil && reply.Receipt == nil {
		// The bridge itself answered, and knows nothing of this command.
		reply.ExitCode = cmp.Or(cmd.FailureExit, 1)
		if cmd.Kind == Acts {
			reply.Outcome = receipts.NewOutcome(receipts.Refused, "")
			if reply.Error.MaybeSent {
				reply.Outcome = receipts.NewOutcome(receipts.Indeterminate, "")
			}
		}
	}
	return reply, err
}

// askRunningHost has the host run an [InBoth] command. It starts no host, and is
// false if there is none to ask.
func askRunningHost[R any](ctx context.Context, call *Call, name string) (R, bool, error) {
	var result R
	if call.Caller == nil || call.Caller.NoRemote {
		return result, false, nil
	}
	client, err := call.Caller.Client()
	if err != nil {
		return result, false, err
	}
	client.Program = ""
	result, _, err = bridge.Call[R](ctx, client, name, nil)
	if errors.Is(err, bridge.ErrNoHost) && call.Caller.Socket == "" {
		return result, false, nil
	}
	return result, err == nil, err
}
