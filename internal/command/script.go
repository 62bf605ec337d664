package command

import (
	"cmp"
	"context"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/osascript"
)

func scriptCommand() *Command {
	return Define(Spec{
		Name:    "script",
		Summary: "Run AppleScript or JXA (macOS)",
		Details: "The policy's rules for apps do not reach inside a script.",
		Example: "deskhand script --source 'tell application \"Music\" to pause'\ndeskhand script --file rename.js --language javascript -- old new",
		Kind:    Acts, Place: InCaller, Script: true, Destructive: true,
	}, func(ctx context.Context, _ *Call, s osascript.Script) (osascript.Result, error) {
		return osascript.Run(ctx, s)
	}, func(caller *Caller, s *osascript.Script) error {
		switch {
		case s.Source != "" && s.File != "":
			return desktop.Errorf(desktop.InvalidArgument, "--source and --file exclude each other").WithHint("give one of them")
		case s.Source != "":
			return nil
		}
		source, err := caller.readInput(cmp.Or(s.File, Stream), osascript.MaxSource)
		s.Source = string(source)
		return err
	})
}
