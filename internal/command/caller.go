package command

import (
	"cmp"
	"context"
	"encoding/json"
	"io"

	"github.com/deskhand/deskhand/bridge"
	"github.com/deskhand/deskhand/desktop"
)

// Caller is the calling process's side of one request. A face fills it in and
// calls Invoke.
type Caller struct {
	Runtime *Runtime
	// NoRemote and Socket are --no-remote and --bridge-socket.
	NoRemote bool
	Socket   string
	// Model says that the request came over MCP. It then has no streams.
	Model          bool
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Request holds the session, the view and the user's consent.
	Request bridge.Request
	// Line is set by a face that makes many calls.
	Line *bridge.Line

	outputs []string
}

// Invoke runs cmd where it belongs and writes the files that come back. args is
// from [Command.NewArgs].
func (c *Caller) Invoke(ctx context.Context, cmd *Command, args any) *bridge.Reply {
	call := c.Runtime.newCall(c.Request, c)
	err := c.prepare(cmd, args)
	if err == nil {
		err = cmd.validate(args)
	}
	if err != nil {
		return call.reject(cmd, err).reply(cmd, c.Request.View)
	}
	var reply *bridge.Reply
	if cmd.Place != InHost || c.NoRemote {
		reply = call.dispatch(ctx, cmd, args).reply(cmd, c.Request.View)
	} else if reply, err = c.send(ctx, cmd, args); err != nil {
		return call.reject(cmd, err).reply(cmd, c.Request.View)
	}
	if err := c.deliver(reply.Files); err != nil {
		// The result would speak of a file that is not there.
		reply.Data, reply.Text, reply.Files = nil, "", nil
		reply.Error, reply.ExitCode = desktop.AsError(err), cmp.Or(cmd.FailureExit, 1)
	}
	return reply
}

// modelImageSize is the longest edge that vision models take without scaling it
// themselves, which would put the coordinates that they give off the mark.
const modelImageSize = "1568"

func (c *Caller) prepare(cmd *Command, args any) error {
	for _, field := range cmd.Fields() {
		if c.Model && field.Name == "max_size" && !field.IsSet(args) {
			if err := field.Set(args, modelImageSize); err != nil {
				return err
			}
		}
	}
	return cmd.prepare(c, args)
}

// PrepareStep does for a step of a batch what Invoke does before sending: it
// runs the command's prepare functions and holds a model to what MCP offers.
func (c *Caller) PrepareStep(name string, raw json.RawMessage) (json.RawMessage, error) {
	cmd, err := c.Runtime.step(name)
	if err != nil {
		return nil, err
	}
	if c.Model && !cmd.OnMCP() {
		return nil, desktop.Errorf(desktop.InvalidArgument, "%s is not offered over MCP", cmd.Name).WithHint("leave that step out")
	}
	args, err := cmd.decodeRaw(raw, c.Model)
	if err != nil {
		return nil, err
	}
	if err := c.prepare(cmd, args); err != nil {
		return nil, err
	}
	return Marshal(args)
}
