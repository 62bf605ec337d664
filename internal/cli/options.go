package cli

import (
	"os"
	"slices"
	"strings"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/command"
)

// options are the flags that every command shares.
type options struct {
	JSON     bool   `json:"json" alias:"j,json-output,jsonOutput" help:"print one JSON envelope, also for a failure"`
	NoRemote bool   `json:"no_remote" help:"do the work in this process and contact no host"`
	Socket   string `json:"bridge_socket" help:"use the host at this socket, or fail"`
	Session  string `json:"session" help:"keep this agent's snapshots apart from others'"`
	Desktop  string `json:"desktop" help:"work on this private desktop"`
	Verbose  bool   `json:"verbose" help:"also print the receipt and the route"`
	// Confirm is offered by actions only, and has no variable, so that it is
	// given for one action at a time.
	Confirm bool `json:"confirm" help:"go ahead with an action that can end the session or destroy work"`
	// Foreground is offered by commands whose whole purpose is to take the focus.
	Foreground bool `json:"foreground" help:"changes nothing: naming this command is the consent"`
}

const (
	confirmFlag    = "confirm"
	longestSession = 64
)

// sharedFields lists the options of cmd, or with nil those of every command.
func sharedFields(cmd *command.Command) []command.Field {
	fields := command.FieldsOf[options]()
	switch {
	case cmd == nil || cmd.Kind != command.Acts:
		return fields[:len(fields)-2]
	case !cmd.Foreground || slices.ContainsFunc(cmd.Fields(), func(f command.Field) bool { return f.Name == "foreground" }):
		return fields[:len(fields)-1]
	}
	return fields
}

func variable(field command.Field) string { return "DESKHAND_" + strings.ToUpper(field.Name) }

func (o *options) readEnvironment() error {
	for _, field := range sharedFields(nil) {
		if text := os.Getenv(variable(field)); text != "" {
			if err := field.Set(o, text); err != nil {
				return desktop.Errorf(desktop.InvalidArgument, "%s: %w", variable(field), err).WithHint("correct or unset that variable")
			}
		}
	}
	return nil
}

func (o *options) validate() error {
	if o.NoRemote && o.Socket != "" {
		return desktop.Errorf(desktop.InvalidArgument, "--no-remote and --bridge-socket exclude each other").
			WithHint("drop one; DESKHAND_NO_REMOTE and DESKHAND_BRIDGE_SOCKET count too")
	}
	if len(o.Session) > longestSession {
		return desktop.Errorf(desktop.LimitExceeded, "a session's name has at most %d bytes", longestSession).WithHint("choose a shorter one")
	}
	return nil
}
