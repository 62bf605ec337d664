package command

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"runtime/debug"
	"sync"

	"github.com/deskhand/deskhand/bridge"
	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
)

func (c *Call) dispatchJSON(ctx context.Context, cmd *Command, raw json.RawMessage) Response {
	args, err := cmd.decodeRaw(raw, false)
	if err == nil {
		err = cmd.validate(args)
	}
	if err != nil {
		return c.reject(cmd, err)
	}
	return c.dispatch(ctx, cmd, args)
}

// dispatch is the one point that every valid command passes, in host and caller
// alike: deadline, policy, handler, verdict, journal.
func (c *Call) dispatch(ctx context.Context, cmd *Command, args any) Response {
	if c.Services == nil {
		c.Services = c.runtime.Services()
	}
	ctx, cancel := cmd.bound(ctx, args, 0)
	defer cancel()
	run := c.begin(cmd)
	run.asked = cmd.namedApp(args)
	if cmd.Kind != Acts {
		return run.end(run.handle(ctx, args))
	}
	if err := run.admit(); err != nil {
		return run.end(nil, err)
	}
	ctx, release := c.Policy.UntilPaused(ctx)
	defer release()
	result, err := run.handle(receipts.WithClearance(ctx, run.clear), args)
	if cause, ok := errors.AsType[*desktop.Error](context.Cause(ctx)); ok && err != nil {
		stopped := *cause
		stopped.Message += ": " + err.Error()
		stopped.MaybeSent = run.maybeSent(err)
		err = &stopped
	}
	if desktop.HasCode(err, desktop.ForegroundRequired) {
		// Neither --foreground nor a question to the user would help.
		if denial := c.Policy.AdmitForeground(); denial != nil {
			err = denial
		}
	}
	return run.end(result, err)
}

// reject answers for a command that did not reach its handler, or whose reply
// was lost.
func (c *Call) reject(cmd *Command, err error) Response { return c.begin(cmd).end(nil, err) }

// execution is one command on its way through dispatch.
type execution struct {
	call *Call
	cmd  *Command
	// asked is the app that the request named, for an entry that learns of no other.
	asked string

	mu    sync.Mutex
	entry receipts.Entry
	// cleared says that the handler was given leave to send something.
	cleared bool
}

func (c *Call) begin(cmd *Command) *execution {
	return &execution{call: c, cmd: cmd, entry: receipts.Entry{
		Receipt: receipts.NewReceipt(c.runtime.HostID()),
		Command: cmd.Name,
		Action:  cmd.Kind == Acts,
		Session: c.Session,
		Desktop: c.runtime.Desktop,
	}}
}

var errPanic = errors.New("the command crashed")

func (e *execution) handle(ctx context.Context, args any) (result Result, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			slog.Error("a command crashed", "command", e.cmd.Name, "fault", fault, "stack", string(debug.Stack()))
			result, err = nil, errPanic
		}
	}()
	return e.cmd.run(ctx, e.call, args)
}

// admit applies the rules that need no target.
func (e *execution) admit() error {
	if err := e.call.Policy.AdmitAction(e.cmd.Script); err != nil {
		return err
	}
	if e.cmd.Script && e.call.Caller != nil && e.call.Caller.Model && !e.call.Policy.OffersScripts() {
		return desktop.Errorf(desktop.PolicyDenied, "the policy does not enable scripts over MCP").WithHint("only the user can, with allow_scripts")
	}
	if e.cmd.Foreground {
		return e.admitForeground()
	}
	return nil
}

func (e *execution) admitForeground() error {
	if err := e.call.Policy.AdmitForeground(); err != nil {
		return err
	}
	if e.call.request.Foreground == bridge.ForegroundWithheld && !e.call.runtime.Unattended {
		return desktop.Errorf(desktop.ForegroundRequired, "%s would take the focus or the pointer", e.cmd.Name).
			WithHint("the user must allow that")
	}
	return nil
}

// clear is the action's [receipts.Clearance]. The entry that it journals has no
// outcome, which is how a crash from here on reads as "outcome unknown".
func (e *execution) clear(_ context.Context, intent receipts.Intent) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.entry.Describe(intent)
	if intent.Foreground {
		if err := e.admitForeground(); err != nil {
			return err
		}
	}
	err := e.call.Policy.AdmitIntent(intent, e.call.Platform.Mod)
	request := e.call.request
	if desktop.HasCode(err, desktop.ConfirmationRequired) && (request.Confirm || request.Confirmed == err.Error()) {
		e.entry.Confirmed, err = true, nil
	}
	if err != nil {
		return err
	}
	if err := e.call.Journal.Append(e.entry); err != nil {
		return err
	}
	e.cleared = true
	return nil
}

// maybeSent trusts a coded error to say so. Any other, once the action was
// cleared, could have come at any point.
func (e *execution) maybeSent(err error) bool {
	if coded, ok := errors.AsType[*desktop.Error](err); ok {
		return coded.MaybeSent
	}
	return e.cleared || errors.Is(err, errPanic)
}

// end judges what the handler returned and journals it.
func (e *execution) end(result Result, err error) Response {
	response := Response{Result: result}
	if targeted, ok := result.(Targeted); ok {
		response.Target = targeted.TargetWindow()
	}
	if e.cmd.Kind == Acts {
		response.Outcome = e.judge(result, err)
		if err == nil && !response.Outcome.State.Succeeded() {
			err = desktop.Errorf(desktop.InteractionFailed, "%s ended as %s", e.cmd.Name, response.Outcome.State).
				WithHint("run `deskhand see` before you try again")
		}
	}
	if err != nil {
		failure := *desktop.AsError(err)
		failure.MaybeSent = failure.MaybeSent && e.cmd.Kind == Acts
		response.Err = &failure
	}
	if e.cmd.Kind == Manages {
		return response
	}
	response.Receipt = &e.entry.Receipt
	if capturing, ok := result.(Capturing); ok {
		e.entry.Captures = capturing.CaptureMarks()
	}
	e.entry.Conclude(cmp.Or(response.Target, desktop.Window{App: desktop.App{Name: e.asked}}), response.Outcome, response.Err)
	if err := e.call.runtime.Journal.Append(e.entry); err != nil {
		response.Messages = append(response.Messages, err.Error())
	}
	return response
}

func (e *execution) judge(result Result, err error) *receipts.Outcome {
	if judged, ok := result.(Judged); ok && judged.ActionOutcome() != nil {
		return judged.ActionOutcome()
	}
	switch {
	case err == nil:
		return receipts.NewOutcome(receipts.DispatchedUnverified, e.entry.Mechanism)
	case e.maybeSent(err):
		return receipts.NewOutcome(receipts.Indeterminate, e.entry.Mechanism)
	case e.call.stepSent:
		return receipts.NewOutcome(receipts.Partial, "")
	default:
		return receipts.NewOutcome(receipts.Refused, "")
	}
}
