package command

import (
	"context"
	"path/filepath"

	"github.com/deskhand/deskhand/act"
	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/see"
)

func dialogListCommand() *Command {
	return Define(Spec{
		Name: "dialog list", Summary: "Read the dialog in front of a window", Example: "deskhand dialog list --app Mousepad", MCP: InList,
	}, func(ctx context.Context, call *Call, target see.Target) (act.DialogList, error) {
		return act.ListDialog(ctx, call.Observer(), call.Session, target)
	})
}

func dialogClickCommand() *Command {
	return defineAction(Spec{
		Name: "dialog click", Summary: "Press a dialog's button", Example: "deskhand dialog click Cancel --snapshot latest",
	}, (*act.Actor).DialogClick)
}

func dialogInputCommand() *Command {
	return defineAction(Spec{
		Name: "dialog input", Summary: "Enter text in its field", Example: "deskhand dialog input report --field Name --clear --app Mousepad",
	}, (*act.Actor).DialogInput)
}

func dialogDismissCommand() *Command {
	return defineAction(Spec{Name: "dialog dismiss", Summary: "Cancel it", Example: "deskhand dialog dismiss --app Mousepad"}, (*act.Actor).DialogDismiss)
}

func dialogFileCommand() *Command {
	return Define(Spec{
		Name:    "dialog file",
		Summary: "Answer an open or save dialog, and check that the file was written",
		Details: "It replaces no file without --overwrite. Any other question that follows is shown and left open, unless --answer names its button.",
		Example: "deskhand dialog file ~/report.txt --app Mousepad\ndeskhand dialog file ~/report.txt --overwrite --snapshot latest",
		Kind:    Acts, NeedsSnapshot: true, Destructive: true,
	}, func(ctx context.Context, call *Call, args act.DialogFile) (*act.FileResult, error) {
		args.Foreground = args.Foreground || call.Foreground
		return call.Actor.DialogFile(ctx, call.Session, args)
	}, func(_ *Caller, args *act.DialogFile) (err error) {
		if args.Path == "" {
			return nil
		}
		if args.Path, err = Absolute(args.Path); err == nil && inOwnFolder(filepath.Join(args.Path, args.Name)) {
			return desktop.Errorf(desktop.PolicyDenied, "that folder holds Deskhand's policy or journal").WithHint("choose another folder")
		}
		return err
	})
}
