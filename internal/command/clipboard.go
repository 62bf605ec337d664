package command

import (
	"cmp"

	"github.com/deskhand/deskhand/act"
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
	if r.FilePath != Stream || len(r.Data) > 0 {
		return loadPayload(&r.Payload)
	}
	r.FilePath, r.Type = "", cmp.Or(r.Type, desktop.ClipText)
	r.Data, err = caller.ReadStdin(act.MaxPayloadBytes)
	return err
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
