package command

import (
	"context"
	"encoding/json"
	"sync"
	"sync/atomic"

	"github.com/google/uuid"

	"github.com/deskhand/deskhand/bridge"
	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/permissions"
	"github.com/deskhand/deskhand/receipts"
)

// Config is what the program gives a [Runtime].
type Config struct {
	Commands     Catalogue
	OpenPlatform func() *desktop.Platform
	// Desktop names the private desktop that the process has entered, if any.
	Desktop string
	// Unattended says that nobody can be disturbed there.
	Unattended bool
}

// Runtime runs commands in this process, be it a host or a caller.
type Runtime struct {
	Config
	// HostID gives this process's UUID. Most callers never need one.
	HostID  func() string
	Journal *receipts.Journal
	Policy  *permissions.Guard

	cores    cores
	build    sync.Once
	services atomic.Pointer[Services]
	closed   atomic.Bool
}

// NewRuntime touches neither the desktop nor any file.
func NewRuntime(config Config) *Runtime {
	return &Runtime{Config: config, HostID: sync.OnceValue(uuid.NewString), Journal: receipts.NewJournal(), Policy: permissions.NewGuard()}
}

// Services builds the services on first use.
func (rt *Runtime) Services() *Services {
	rt.build.Do(func() { rt.services.Store(newServices(rt)) })
	return rt.services.Load()
}

// Holding names what would be lost if the process ended now, or is empty.
func (rt *Runtime) Holding() string {
	if services := rt.services.Load(); services != nil {
		return services.Holding()
	}
	return ""
}

// Close releases the services, if they were built and are still open.
func (rt *Runtime) Close() error {
	if services := rt.services.Load(); services != nil && !rt.closed.Swap(true) {
		return services.Close()
	}
	return nil
}

// Handle answers a request that came over the bridge.
func (rt *Runtime) Handle(ctx context.Context, request bridge.Request) *bridge.Reply {
	cmd, err := rt.Commands.Find(request.Command)
	if err != nil {
		return Failure(nil, err)
	}
	call := rt.newCall(request, nil)
	if cmd.Place == InCaller {
		return call.reject(cmd, desktop.Errorf(desktop.Unsupported, "%s runs in the caller, not in a host", cmd.Name).
			WithHint("run `deskhand %s`", cmd.Name)).reply(cmd, request.View)
	}
	return call.dispatchJSON(ctx, cmd, request.Args).reply(cmd, request.View)
}

// Call is one request, as its handler sees it.
type Call struct {
	*Services
	// Session separates agents that share a host.
	Session string
	// Foreground says that --foreground is implied: the desktop is private and
	// unattended, or the user has just agreed.
	Foreground bool
	// Local says that this process is no host, so that its snapshots and its
	// clipboard end with it.
	Local bool
	// Caller is set when the command runs in the calling process.
	Caller *Caller

	runtime *Runtime
	request bridge.Request
	// stepSent says that a step which this call ran may have reached an app.
	stepSent bool
}

func (rt *Runtime) newCall(request bridge.Request, caller *Caller) *Call {
	call := &Call{
		Session:    request.Session,
		Foreground: rt.Unattended || request.Foreground == bridge.ForegroundGranted,
		// An MCP server lives on, and so do its snapshots.
		Local:   caller != nil && !caller.Model,
		Caller:  caller,
		runtime: rt,
		request: request,
	}
	if call.Session == "" {
		call.Session = "default"
	}
	return call
}

// Check validates a step without running it, and gives its command and a
// pointer to its arguments.
func (c *Call) Check(name string, raw json.RawMessage) (*Command, any, error) {
	cmd, err := c.runtime.step(name)
	if err != nil {
		return nil, nil, err
	}
	args, err := cmd.decodeRaw(raw, false)
	if err != nil {
		return nil, nil, err
	}
	return cmd, args, cmd.validate(args)
}

// Run runs a step through the same validation, policy and journal as a request
// of its own. Steps run one at a time.
func (c *Call) Run(ctx context.Context, name string, raw json.RawMessage) Response {
	cmd, err := c.runtime.step(name)
	if err != nil {
		return Response{Err: desktop.AsError(err)}
	}
	step := *c
	step.stepSent = false
	response := step.dispatchJSON(ctx, cmd, raw)
	c.stepSent = c.stepSent || response.Outcome != nil && response.Outcome.Dispatched
	return response
}

func (rt *Runtime) step(name string) (*Command, error) {
	cmd, err := rt.Commands.Find(name)
	if err == nil && (cmd.Kind == Manages || cmd.Place != InHost) {
		return nil, desktop.Errorf(desktop.InvalidArgument, "%s cannot be a step", cmd.Name).WithHint("run it on its own")
	}
	return cmd, err
}
