package command

import (
	"cmp"
	"context"
	"os"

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

// readInput reads a regular file, or standard input for "-", of at most limit bytes.
func (c *Caller) readInput(path string, limit int) ([]byte, error) {
	if path == Stream {
		return c.ReadStdin(limit)
	}
	path, err := existing(path)
	if err != nil {
		return nil, err
	}
	switch info, err := os.Stat(path); {
	case err != nil || !info.Mode().IsRegular():
		return nil, desktop.Errorf(desktop.FileIO, "%s is not a regular file", desktop.Quote(path)).WithHint("name a file, or - for standard input")
	case info.Size() > int64(limit):
		return nil, desktop.Errorf(desktop.LimitExceeded, "%s is over the limit of %d bytes", desktop.Quote(path), limit).WithHint("give a smaller file")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, desktop.Errorf(desktop.FileIO, "cannot read the file: %w", err).WithHint("check its permissions")
	}
	return data, nil
}
