package mcp

import (
	"context"
	"encoding/json"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deskhand/deskhand/bridge"
	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/command"
)

const (
	// From this protocol version on, a server cannot put a question itself. It
	// returns the question, and the client calls again with the answer.
	returnsQuestions = "2026-07-28"
	questionID       = "consent"
)

// consent is what the user has agreed to for one call. It travels in the call's
// request state, which the client echoes and the model cannot write.
type consent struct {
	Foreground bool   `json:"foreground,omitempty"`
	Confirmed  string `json:"confirmed,omitempty"`
	// Asked is the refusal that the user is being asked to lift.
	Asked *desktop.Error `json:"asked,omitempty"`
}

// call runs a tool. When it is refused for want of the user's word, it asks and
// runs it again, which is safe because nothing was sent.
func (s *server) call(ctx context.Context, t *tool, request *sdk.CallToolRequest) *sdk.CallToolResult {
	var agreed consent
	var answer *sdk.ElicitResult
	if json.Unmarshal([]byte(request.Params.RequestState), &agreed) == nil {
		answer, _ = request.Params.InputResponses[questionID].(*sdk.ElicitResult)
	}
	for {
		if agreed.Asked != nil && !s.accept(&agreed, answer) {
			return resultOf(command.Failure(&command.Command{Spec: command.Spec{Kind: command.Acts}},
				agreed.Asked.WithHint("the user was asked and did not allow it; do not try another way")))
		}
		reply := s.invoke(ctx, t, request.Params.Arguments, agreed)
		if !s.wantsConsent(reply) {
			return resultOf(reply)
		}
		if !canAsk(request) || agreed.covers(reply.Error) || reply.Outcome != nil && !reply.Outcome.RetrySafe {
			reply.Error.Hint = withoutAsking(reply.Error.Code, canAsk(request))
			return resultOf(reply)
		}
		agreed.Asked = reply.Error
		if request.ProtocolVersion() >= returnsQuestions {
			// Strings and booleans always encode.
			state, _ := json.Marshal(agreed)
			return &sdk.CallToolResult{InputRequests: sdk.InputRequestMap{questionID: question(reply.Error)}, RequestState: string(state)}
		}
		// A question that fails has no answer, which is a no.
		answer, _ = request.Session.Elicit(ctx, question(reply.Error))
	}
}

func (s *server) wantsConsent(reply *bridge.Reply) bool {
	if reply.Error == nil {
		return false
	}
	return reply.Error.Code == desktop.ConfirmationRequired || reply.Error.Code == desktop.ForegroundRequired && !s.foreground.Load()
}

// covers reports whether a question of this kind was already put for this call.
func (c *consent) covers(refusal *desktop.Error) bool {
	if refusal.Code == desktop.ForegroundRequired {
		return c.Foreground
	}
	return c.Confirmed != ""
}

func (s *server) accept(agreed *consent, answer *sdk.ElicitResult) bool {
	if answer == nil || answer.Action != "accept" || answer.Content["allow"] != true {
		return false
	}
	if agreed.Asked.Code == desktop.ConfirmationRequired {
		agreed.Confirmed = agreed.Asked.Message
	} else {
		agreed.Foreground = true
		if answer.Content["always"] == true {
			s.foreground.Store(true)
		}
	}
	agreed.Asked = nil
	return true
}

func canAsk(request *sdk.CallToolRequest) bool {
	capabilities := request.ClientCapabilities()
	if capabilities == nil || capabilities.Elicitation == nil {
		return false
	}
	return capabilities.Elicitation.Form != nil || capabilities.Elicitation.URL == nil
}

func question(refusal *desktop.Error) *sdk.ElicitParams {
	form := &schema{Type: "object", Required: []string{"allow"}, Properties: map[string]*schema{
		"allow": {Type: "boolean", Description: "Allow this action"},
	}}
	message := "An agent asks you to confirm an action: "
	if refusal.Code == desktop.ForegroundRequired {
		message = "An agent asks to take the keyboard focus and the pointer: "
		form.Properties["always"] = &schema{Type: "boolean", Description: "Do not ask again while this connection lasts"}
	}
	return &sdk.ElicitParams{Mode: "form", Message: message + command.Printable(refusal.Message), RequestedSchema: form}
}

// withoutAsking is the hint for a refusal that the user cannot be asked about now.
func withoutAsking(code desktop.Code, clientCanAsk bool) string {
	switch {
	case clientCanAsk:
		return "send the step that was refused as a call of its own, and the user will be asked"
	case code == desktop.ForegroundRequired:
		return "this server works in the background only; the user can start it as `deskhand mcp --allow-foreground`"
	default:
		return "this client cannot ask the user; they can do it themselves, or run the command in a shell with --confirm"
	}
}
