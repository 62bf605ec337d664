// Package manage works on whole apps and windows, and on what belongs to none:
// workspaces, the clipboard, the Dock and status items. Each action finds an
// exact target, asks for clearance, sends one request and reads the effect back.
package manage

import (
	"context"
	"slices"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/see"
	"github.com/deskhand/deskhand/snapshot"
)

// Manager serves one request.
type Manager struct {
	Platform *desktop.Platform
	Observer *see.Observer
	Store    *snapshot.Store
	Session  string
	// Admit refuses the apps that may be neither read nor operated.
	Admit func(desktop.App) error
	// AdmitCommand refuses to run a program that is no installed app, or with
	// arguments of the caller's, which is as much as running a script.
	AdmitCommand func() error
	// AdmitReading refuses while the policy cannot be read.
	AdmitReading func() error
	// Transient says that the process ends after this request.
	Transient bool
}

// effectWait is how long the window system gets to show an effect.
const effectWait = 3 * time.Second

func invalid(message, hint string) error {
	return desktop.Errorf(desktop.InvalidArgument, "%s", message).WithHint("%s", hint)
}

// action is one request to the desktop, on its way.
type action struct {
	*Manager
	intent receipts.Intent
	result *Result
	// before is every window as the request was sent.
	before []desktop.Window
	waiter *see.Waiter
	// wantsPage says that a window is not ready before it shows a web page.
	wantsPage bool
}

func (m *Manager) begin(verb string, w desktop.Window) *action {
	a := &action{Manager: m, intent: receipts.Intent{Verb: verb, Mechanism: receipts.NativeFramework}, result: &Result{Action: verb}}
	a.about(w)
	return a
}

func (a *action) about(w desktop.Window) {
	a.intent.Window, a.result.window = w, w
	a.result.App, a.result.BundleID, a.result.PID = w.App.Name, w.App.BundleID, w.App.PID
	a.result.WindowID, a.result.WindowTitle = w.ID, w.Title
}

// admit refuses a denied app even where there would be nothing to send.
func (a *action) admit(ctx context.Context) error {
	err := a.Admit(a.intent.Window.App)
	if err != nil {
		// The clearance refuses as well, and puts the app's name in the receipt.
		_ = receipts.Clear(ctx, a.intent)
	}
	return err
}

// send makes the request, once it is cleared. ctx must end with the action.
func (a *action) send(ctx context.Context, request func() error) (err error) {
	if a.before, err = a.Platform.Inventory.Windows(ctx); err != nil {
		return err
	}
	a.waiter = a.Observer.Watch(ctx, a.intent.Window)
	if err := receipts.Clear(ctx, a.intent); err != nil {
		return err
	}
	return request()
}

// await asks done again at each event, and reports whether it held in time.
func (a *action) await(ctx context.Context, patience time.Duration, done func(windows []desktop.Window) (bool, error)) (bool, error) {
	for deadline := time.Now().Add(patience); ; {
		windows, err := a.Platform.Inventory.Windows(ctx)
		held := false
		if err == nil {
			held, err = done(windows)
		}
		if err == nil && !held && a.waiter.Next(ctx, deadline) {
			continue
		}
		if err == nil && !held {
			err = ctx.Err()
		}
		if err != nil {
			return false, desktop.AsError(err).AfterSending()
		}
		a.result.TookFocus = !a.intent.Foreground && a.hasFocus(windows) && !a.hasFocus(a.before)
		return held, nil
	}
}

func (a *action) hasFocus(windows []desktop.Window) bool {
	return slices.ContainsFunc(windows, func(w desktop.Window) bool { return w.Focused && w.App.Process == a.intent.Window.App.Process })
}

// change sends a request unless its effect holds already, and reads it back.
func (a *action) change(ctx context.Context, request func() error, holds func(windows []desktop.Window) (bool, error)) (*Result, error) {
	windows, err := a.Platform.Inventory.Windows(ctx)
	if err != nil {
		return nil, err
	}
	switch already, err := holds(windows); {
	case err != nil:
		return nil, err
	case already:
		return a.end(receipts.ConfirmedNoChange), nil
	}
	if err := a.send(ctx, request); err != nil {
		return nil, err
	}
	switch held, err := a.await(ctx, effectWait, holds); {
	case err != nil:
		return nil, err
	case !held:
		return a.fail(receipts.SuspectedNoop, ignored())
	}
	return a.end(receipts.ConfirmedChange), nil
}

func ignored() *desktop.Error {
	return desktop.Errorf(desktop.InteractionFailed, "the request was sent, and nothing changed").
		WithHint("the app or the window manager may not allow it; `deskhand window list` shows how things stand")
}

func (a *action) end(state receipts.State) *Result {
	mechanism := a.intent.Mechanism
	if state == receipts.ConfirmedNoChange {
		mechanism = ""
	}
	a.result.outcome = receipts.NewOutcome(state, mechanism)
	if a.intent.Foreground && mechanism != "" {
		a.result.outcome.Mode = "foreground"
	}
	return a.result
}

func (a *action) fail(state receipts.State, failure *desktop.Error) (*Result, error) {
	return a.end(state), failure.AfterSending()
}

func (a *action) note(text string) { a.result.Notes = append(a.result.Notes, text) }

// windowsOf lists an app's windows and dialogs, front to back.
func windowsOf(app desktop.App, windows []desktop.Window) []desktop.Window {
	return slices.DeleteFunc(slices.Clone(windows), func(w desktop.Window) bool { return !see.Listable(w) || !sameRun(w.App, app) })
}

// sameRun goes by name for an app whose process is unknown, as one on another machine is.
func sameRun(a, b desktop.App) bool {
	return a.Process == b.Process && (a.PID != 0 || a.Name == b.Name)
}

func (a *action) isNew(w desktop.Window) bool {
	_, known := w.Among(a.before)
	return !known
}
