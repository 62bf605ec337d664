package bridge

import (
	"context"

	"github.com/deskhand/deskhand/act"
	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/manage"
	"github.com/deskhand/deskhand/see"
)

// Answer is a command's result with the rest of its reply: the Outcome of an
// action, the Receipt, any Files, and in Text what the command line would print.
// It comes with an error too, and is zero only if no host answered.
type Answer[R any] struct {
	Result R
	Reply
}

// These have the fields of the host's results and none of their methods, which
// need facts that travel in the [Answer] instead.
type (
	// Acted is the successor snapshot and the changes after an action.
	Acted act.Result
	// Managed is the app or window that a command started, changed or ended.
	Managed manage.Result
)

// Filed is the result of answering a file dialog.
type Filed struct {
	Acted
	// SavedPath is the file that was seen to be written.
	SavedPath string `json:"saved_path,omitempty"`
}

func answer[R any](ctx context.Context, c *Client, command string, args any) (Answer[R], error) {
	result, reply, err := call[R](ctx, c, command, args, FullView)
	if reply == nil {
		return Answer[R]{}, err
	}
	return Answer[R]{result, *reply}, err
}

func writesNoFile() error {
	return desktop.Errorf(desktop.InvalidArgument, "the client writes no files").
		WithHint("call See with Screenshot and no Path, and take the image from the answer's Files")
}

// See reads a window. Images come in the answer's Files, so Path stays empty.
func (c *Client) See(ctx context.Context, args see.Request) (Answer[see.Result], error) {
	if args.Path != "" {
		return Answer[see.Result]{}, writesNoFile()
	}
	return answer[see.Result](ctx, c, "see", args)
}

// State sums up a window: its app, focus, selection and visible text.
func (c *Client) State(ctx context.Context, args see.StateRequest) (Answer[see.State], error) {
	return answer[see.State](ctx, c, "state", args)
}

// Text reads all the text of a window or element.
func (c *Client) Text(ctx context.Context, args see.TextRequest) (Answer[see.TextPage], error) {
	return answer[see.TextPage](ctx, c, "text", args)
}

// Find searches a whole window for elements.
func (c *Client) Find(ctx context.Context, args see.FindRequest) (Answer[see.Found], error) {
	return answer[see.Found](ctx, c, "find", args)
}

// Verify waits until conditions hold. One that does not is no error: check Result.Status.
func (c *Client) Verify(ctx context.Context, args see.VerifyRequest) (Answer[see.Verdict], error) {
	if args.Screenshot != "" {
		return Answer[see.Verdict]{}, writesNoFile()
	}
	return answer[see.Verdict](ctx, c, "verify", args)
}

// ListApps lists the running apps.
func (c *Client) ListApps(ctx context.Context, args see.AppsRequest) (Answer[see.AppList], error) {
	return answer[see.AppList](ctx, c, "app list", args)
}

// ListWindows lists the windows of an app, or of all apps.
func (c *Client) ListWindows(ctx context.Context, args see.AppTarget) (Answer[see.WindowList], error) {
	return answer[see.WindowList](ctx, c, "window list", args)
}

// ListMenus lists a window's menus.
func (c *Client) ListMenus(ctx context.Context, args see.MenusRequest) (Answer[see.MenuList], error) {
	return answer[see.MenuList](ctx, c, "menu list", args)
}

// Click clicks an element or a coordinate.
func (c *Client) Click(ctx context.Context, args act.Click) (Answer[Acted], error) {
	return answer[Acted](ctx, c, "click", args)
}

// Type enters text at a field's caret.
func (c *Client) Type(ctx context.Context, args act.Type) (Answer[Acted], error) {
	return answer[Acted](ctx, c, "type", args)
}

// SetValue sets a field, cell, checkbox, slider or combo box.
func (c *Client) SetValue(ctx context.Context, args act.SetValue) (Answer[Acted], error) {
	return answer[Acted](ctx, c, "set-value", args)
}

// Press presses key chords.
func (c *Client) Press(ctx context.Context, args act.Press) (Answer[Acted], error) {
	return answer[Acted](ctx, c, "press", args)
}

// Scroll scrolls the content at an element or a coordinate.
func (c *Client) Scroll(ctx context.Context, args act.Scroll) (Answer[Acted], error) {
	return answer[Acted](ctx, c, "scroll", args)
}

// Drag drags from one element or coordinate to another.
func (c *Client) Drag(ctx context.Context, args act.Drag) (Answer[Acted], error) {
	return answer[Acted](ctx, c, "drag", args)
}

// MenuClick chooses a menu item by its path.
func (c *Client) MenuClick(ctx context.Context, args act.MenuClick) (Answer[Acted], error) {
	return answer[Acted](ctx, c, "menu click", args)
}

// Action performs an accessibility action on an element.
func (c *Client) Action(ctx context.Context, args act.Named) (Answer[Acted], error) {
	return answer[Acted](ctx, c, "action", args)
}

// SelectText selects text in a field.
func (c *Client) SelectText(ctx context.Context, args act.SelectText) (Answer[Acted], error) {
	return answer[Acted](ctx, c, "select-text", args)
}

// DialogClick presses a dialog's button.
func (c *Client) DialogClick(ctx context.Context, args act.DialogClick) (Answer[Acted], error) {
	return answer[Acted](ctx, c, "dialog click", args)
}

// DialogFile answers an open or save dialog. The path is absolute, and on the host's machine.
func (c *Client) DialogFile(ctx context.Context, args act.DialogFile) (Answer[Filed], error) {
	return answer[Filed](ctx, c, "dialog file", args)
}

// Launch starts an app unless it runs, and reads its window. Give files as absolute paths.
func (c *Client) Launch(ctx context.Context, args manage.Launch) (Answer[Managed], error) {
	return answer[Managed](ctx, c, "app launch", args)
}

// Quit asks an app to quit.
func (c *Client) Quit(ctx context.Context, args manage.Quit) (Answer[Managed], error) {
	return answer[Managed](ctx, c, "app quit", args)
}

// CloseWindow asks a window to close.
func (c *Client) CloseWindow(ctx context.Context, args manage.Close) (Answer[Managed], error) {
	return answer[Managed](ctx, c, "window close", args)
}
