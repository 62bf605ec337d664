package command

import (
	"bytes"
	"cmp"
	"encoding/json"

	"github.com/deskhand/deskhand/bridge"
	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
)

// Response is how one command ended. It may have both a Result and an Err.
type Response struct {
	Result Result
	Err    *desktop.Error
	// Outcome is set for every action.
	Outcome  *receipts.Outcome
	Target   desktop.Window
	Receipt  *receipts.Receipt
	Messages []string
}

// Failure is the reply to a request that could not be read. cmd is nil if the
// request names no command.
func Failure(cmd *Command, err error) *bridge.Reply {
	response := Response{Err: desktop.AsError(err)}
	if cmd == nil {
		cmd = &Command{}
	}
	if cmd.Kind == Acts {
		response.Outcome = receipts.NewOutcome(receipts.Refused, "")
	}
	return response.reply(cmd, bridge.DataView)
}

// reply renders only the view that the caller wants.
func (r Response) reply(cmd *Command, view bridge.View) *bridge.Reply {
	reply := &bridge.Reply{Error: r.Err, Outcome: r.Outcome, Target: bridge.TargetOf(r.Target), Receipt: r.Receipt, Messages: r.Messages}
	if exiting, ok := r.Result.(Exiting); ok {
		reply.ExitCode = exiting.ExitCode()
	}
	if attaching, ok := r.Result.(Attaching); ok {
		reply.Files = attaching.Attachments()
	}
	var data any = r.Result
	if r.Result != nil && view != bridge.DataView {
		if reply.Text = r.Result.Text(); view != bridge.FullView {
			data = nil
		}
		if briefer, ok := r.Result.(Briefer); ok && view == bridge.ModelView {
			data = briefer.Brief()
		}
	}
	if data != nil {
		var err error
		if reply.Data, err = Marshal(data); err != nil {
			reply.Error = desktop.AsError(err)
		}
	}
	if reply.Error != nil {
		reply.ExitCode = cmp.Or(reply.ExitCode, cmd.FailureExit, 1)
	}
	return reply
}

// Marshal is [json.Marshal] without the escapes that only HTML needs.
func Marshal(value any) (json.RawMessage, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return nil, desktop.Errorf(desktop.Internal, "cannot write JSON: %w", err)
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), nil
}
