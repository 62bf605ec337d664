package command

import (
	"context"
	"time"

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

// wholeRead allows for a page of tens of thousands of elements.
const wholeRead = 2 * time.Minute

func stateCommand() *Command {
	return Define(Spec{
		Name:    "state",
		Summary: "Sum up the front window: app, focus, selection, visible text and a snapshot",
		Example: "deskhand state\ndeskhand state --app Mousepad --json",
	}, observing((*see.Observer).State))
}

func textCommand() *Command {
	return Define(Spec{
		Name:     "text",
		Summary:  "Read all the text of a window or element, off-screen parts too",
		Details:  "Each line of screen text starts with \"> \". A table's row is one line.",
		Example:  "deskhand text --app Mousepad\ndeskhand text --on e12 --offset 15000",
		Deadline: wholeRead,
	}, observing((*see.Observer).Text))
}

func findCommand() *Command {
	return Define(Spec{
		Name:     "find",
		Summary:  "Search a whole window, off-screen parts too, for elements to act on",
		Details:  "It matches names and values. The text of a row or card also finds the controls in it.",
		Example:  "deskhand find \"Invoice 4711\" --app Chromium\ndeskhand find Alice --role button",
		Deadline: wholeRead,
	}, observing((*see.Observer).Find))
}

func verifyCommand() *Command {
	return Define(Spec{
		Name:        "verify",
		Summary:     "Wait until conditions hold in a window",
		Details:     "It exits with 0 if all hold, 1 if one does not, and 2 if that cannot be known. A label must be a whole name.",
		Example:     "deskhand verify --app Mousepad --title report.txt\ndeskhand verify --on e12 --value-equals 42\ndeskhand verify --app Chromium --text Loading --gone --timeout 30s",
		FailureExit: 2,
		Deadline:    wholeRead,
	}, observing((*see.Observer).Verify), func(caller *Caller, req *see.VerifyRequest) error { return caller.Output(&req.Screenshot) })
}
