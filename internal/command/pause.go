package command

import (
	"context"
	"time"

	"github.com/deskhand/deskhand/desktop"
)

type pauseState struct {
	Paused bool `json:"paused"`
}

func (s pauseState) Text() string {
	if s.Paused {
		return "paused: every action is refused until `deskhand resume`"
	}
	return "actions are allowed"
}

func pauseCommand() *Command {
	return definePause(Spec{
		Name:    "pause",
		Summary: "Stop running actions at once, and refuse further ones",
		Details: "It holds for all of this user's desktops, hosts and --no-remote processes. Observing goes on.",
		Example: "deskhand pause",
	}, true)
}

func resumeCommand() *Command {
	return definePause(Spec{Name: "resume", Summary: "Allow actions again after pause", Example: "deskhand resume"}, false)
}

func definePause(spec Spec, paused bool) *Command {
	spec.Kind, spec.Place, spec.Deadline = Manages, InBoth, 3*time.Second
	return Define(spec, func(ctx context.Context, call *Call, _ struct{}) (pauseState, error) {
		if err := call.Policy.SetPaused(paused); err != nil {
			return pauseState{}, err
		}
		// The host may be on another machine, or have another state folder.
		if _, _, err := askRunningHost[pauseState](ctx, call, spec.Name); err != nil {
			failure := desktop.AsError(err)
			return pauseState{}, desktop.Errorf(failure.Code, "%s holds for this user here, but the host did not confirm it: %w", spec.Name, err).
				WithHint("%s", failure.Hint)
		}
		return pauseState{paused}, nil
	})
}
