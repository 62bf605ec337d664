package command

import (
	"context"

	"github.com/deskhand/deskhand/see"
)

// observing makes a handler of an Observer's method that keeps a snapshot.
func observing[A any, R Result](observe func(*see.Observer, context.Context, string, A) (R, error)) Handler[A, R] {
	return func(ctx context.Context, call *Call, args A) (R, error) {
		return observe(call.Observer(), ctx, call.Session, args)
	}
}

// listing makes a handler of an Observer's method that keeps nothing.
func listing[A any, R Result](list func(*see.Observer, context.Context, A) (R, error)) Handler[A, R] {
	return func(ctx context.Context, call *Call, args A) (R, error) { return list(call.Observer(), ctx, args) }
}

func seeCommand() *Command {
	return Define(Spec{
		Name:    "see",
		Summary: "Read a window as text, with element IDs and a snapshot to act on; pixels only if asked",
		Details: "With no target it reads the front window. Its open menus and dialogs come with it.",
		Example: "deskhand see --app Mousepad\ndeskhand see --app Mousepad --path shot.png\ndeskhand see --root e14 --offset 200\ndeskhand see --since latest",
	}, observing((*see.Observer).See), prepareImage)
}

// prepareImage settles where the image goes. A model is shown it without a file.
func prepareImage(caller *Caller, req *see.Request) (err error) {
	if err := req.Validate(); err != nil {
		return err
	}
	if req.WantsImage() && req.Path == "" && !caller.Model {
		req.Path, err = caller.NewOutput("." + req.ImageFormat())
		return err
	}
	return caller.Output(&req.Path)
}

func menuListCommand() *Command {
	return Define(Spec{
		Name:    "menu list",
		Summary: "List a window's menus and their shortcuts, without opening them",
		Example: "deskhand menu list --app Mousepad\ndeskhand menu list File --app Mousepad",
		MCP:     InList,
	}, listing((*see.Observer).ListMenus))
}

func appListCommand() *Command {
	return Define(Spec{
		Name:    "app list",
		Summary: "List the running apps",
		Example: "deskhand app list",
		MCP:     InList,
	}, listing((*see.Observer).ListApps))
}

func windowListCommand() *Command {
	return Define(Spec{
		Name:    "window list",
		Summary: "List the windows of an app, or of all apps, front to back",
		Example: "deskhand window list\ndeskhand window list --app Mousepad --json",
		MCP:     InList,
	}, listing((*see.Observer).ListWindows))
}
