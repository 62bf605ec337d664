package command

import (
	"os"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/manage"
)

func clipboardGetCommand() *Command {
	return Define(Spec{
		Name:    "clipboard get",
		Summary: "Read the clipboard's text, image or files",
		Details: "Content that a password manager marked as a secret is withheld.",
		Example: "deskhand clipboard get\ndeskhand clipboard get --output picture.png",
	}, managing((*manage.Manager).GetClip), func(caller *Caller, r *manage.GetClip) error { return caller.Output(&r.Output) })
}

func clipboardSetCommand() *Command {
	return Define(Spec{
		Name:    "clipboard set",
		Summary: "Replace its content",
		Details: "--file-path - reads standard input.",
		Example: "deskhand clipboard set \"some text\"\ndeskhand clipboard set --file-path chart.png\ndeskhand clipboard set --files a.pdf --files b.pdf",
		Kind:    Acts, Destructive: true,
	}, managing((*manage.Manager).SetClip), prepareClip)
}

func prepareClip(caller *Caller, r *manage.SetClip) (err error) {
	for i := range r.Files {
		if r.Files[i], err = existing(r.Files[i]); err != nil {
			return err
		}
	}
	switch {
	case r.FilePath == "":
		return nil
	case len(r.Data) > 0:
		return desktop.Errorf(desktop.InvalidArgument, "--file-path and --data-base64 exclude each other").WithHint("give one of them")
	}
	r.Data, err = caller.readInput(r.FilePath, manage.MaxClipBytes)
	r.FilePath = ""
	return err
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

func clipboardClearCommand() *Command {
	return Define(Spec{Name: "clipboard clear", Summary: "Empty it", Example: "deskhand clipboard clear", Kind: Acts, Destructive: true},
		managing((*manage.Manager).ClearClip))
}

func clipboardSaveCommand() *Command {
	return Define(Spec{Name: "clipboard save", Summary: "Keep its content in a slot", Example: "deskhand clipboard save --slot before"},
		managing((*manage.Manager).SaveClip))
}

func clipboardRestoreCommand() *Command {
	return Define(Spec{
		Name: "clipboard restore", Summary: "Put a slot's content back", Example: "deskhand clipboard restore --slot before", Kind: Acts, Destructive: true,
	}, managing((*manage.Manager).RestoreClip))
}
