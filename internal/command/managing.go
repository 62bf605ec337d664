package command

import (
	"context"

	"github.com/deskhand/deskhand/bridge"
	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/manage"
)

// managing makes a handler of a Manager's method.
func managing[A any, R Result](method func(*manage.Manager, context.Context, A) (R, error)) Handler[A, R] {
	return func(ctx context.Context, call *Call, args A) (R, error) {
		return method(&manage.Manager{
			Platform: call.Platform, Observer: call.Observer(), Store: call.Snapshots, Session: call.Session, Transient: call.Local,
			Admit: call.Policy.Admit, AdmitCommand: call.admitCommandLine,
			AdmitReading: func() error {
				_, err := call.Policy.Policy()
				return err
			},
		}, ctx, args)
	}
}

// admitCommandLine holds a command line to the rules for scripts.
func (c *Call) admitCommandLine() error {
	if c.request.View == bridge.ModelView && !c.Policy.OffersScripts() {
		return desktop.Errorf(desktop.PolicyDenied, "that is a command and no installed app, and the policy does not enable scripts over MCP").
			WithHint("launch an installed app by its name; only the user can set allow_scripts")
	}
	return c.Policy.AdmitAction(true)
}

func appLaunchCommand() *Command {
	return Define(Spec{
		Name:    "app launch",
		Summary: "Start an app unless it runs, and read its window",
		Details: "It waits for the first window and its tree. A bare program, or one with arguments, counts as a script for the policy.",
		Example: "deskhand app launch Mousepad\ndeskhand app launch Mousepad --open notes.txt --new-instance",
		Kind:    Acts,
	}, managing((*manage.Manager).Launch), func(_ *Caller, r *manage.Launch) error {
		for i := range r.Open {
			if err := resolveDocument(&r.Open[i]); err != nil {
				return err
			}
		}
		return resolveProgram(&r.App)
	})
}

func openCommand() *Command {
	return Define(Spec{
		Name:    "open",
		Summary: "Open a file or URL, and read its window",
		Example: "deskhand open report.ods\ndeskhand open https://example.org --app Chromium",
		Kind:    Acts,
	}, managing((*manage.Manager).Open), func(_ *Caller, r *manage.Open) error {
		if err := resolveDocument(&r.Target); err != nil {
			return err
		}
		return resolveProgram(&r.App)
	})
}

func appSwitchCommand() *Command {
	return Define(Spec{
		Name:    "app switch",
		Summary: "Bring an app to the front, starting it if need be, and read its window",
		Example: "deskhand app Mousepad",
		Default: true, Kind: Acts, Foreground: true, MCP: NotOffered,
	}, managing((*manage.Manager).Switch), func(_ *Caller, r *manage.Application) error { return resolveProgram(&r.App) })
}

func appQuitCommand() *Command {
	return Define(Spec{
		Name:    "app quit",
		Summary: "Quit; shows a save prompt instead of forcing",
		Details: "--force needs --confirm.",
		Example: "deskhand app quit Mousepad",
		Kind:    Acts, Destructive: true,
	}, managing((*manage.Manager).Quit))
}

func appRelaunchCommand() *Command {
	return Define(Spec{
		Name: "app relaunch", Summary: "Quit and start again", Example: "deskhand app relaunch Mousepad", Kind: Acts, Destructive: true,
	}, managing((*manage.Manager).Relaunch))
}

func appHideCommand() *Command {
	return Define(Spec{Name: "app hide", Summary: "Hide its windows", Example: "deskhand app hide Mousepad", Kind: Acts}, managing((*manage.Manager).Hide))
}

func appUnhideCommand() *Command {
	return Define(Spec{Name: "app unhide", Summary: "Show them again", Example: "deskhand app unhide Mousepad", Kind: Acts}, managing((*manage.Manager).Unhide))
}

func appFocusCommand() *Command {
	return Define(Spec{
		Name: "app focus", Summary: "Bring it to the front", Example: "deskhand app focus Mousepad", Kind: Acts, Foreground: true,
	}, managing((*manage.Manager).FocusApp))
}

func windowMoveCommand() *Command {
	return Define(Spec{
		Name: "window move", Summary: "Move a window", Example: "deskhand window move --app Mousepad --x 100 --y 80", Kind: Acts,
	}, managing((*manage.Manager).Move))
}

func windowResizeCommand() *Command {
	return Define(Spec{
		Name: "window resize", Summary: "Resize it", Example: "deskhand window resize --app Mousepad --width 900 --height 600", Kind: Acts,
	}, managing((*manage.Manager).Resize))
}

func windowSetBoundsCommand() *Command {
	return Define(Spec{
		Name:    "window set-bounds",
		Summary: "Move and resize it",
		Example: "deskhand window set-bounds --app Mousepad --x 0 --y 40 --width 900 --height 600",
		Kind:    Acts,
	}, managing((*manage.Manager).SetBounds))
}

func windowMinimizeCommand() *Command {
	return Define(Spec{
		Name: "window minimize", Summary: "Put it away", Example: "deskhand window minimize --app Mousepad", Kind: Acts,
	}, managing((*manage.Manager).Minimize))
}

func windowRestoreCommand() *Command {
	return Define(Spec{
		Name: "window restore", Summary: "Undo minimize, or else maximize", Example: "deskhand window restore --app Mousepad", Kind: Acts,
	}, managing((*manage.Manager).Restore))
}

func windowMaximizeCommand() *Command {
	return Define(Spec{
		Name: "window maximize", Summary: "Fill its display", Example: "deskhand window maximize --app Mousepad", Kind: Acts,
	}, managing((*manage.Manager).Maximize))
}

func windowCloseCommand() *Command {
	return Define(Spec{
		Name: "window close", Summary: "Close it; shows a save prompt instead of forcing", Example: "deskhand window close --window-id 8388611",
		Kind: Acts, Destructive: true,
	}, managing((*manage.Manager).Close))
}

func windowFocusCommand() *Command {
	return Define(Spec{
		Name: "window focus", Summary: "Bring it to the front", Example: "deskhand window focus --window-title notes.txt", Kind: Acts, Foreground: true,
	}, managing((*manage.Manager).Focus))
}

func screenListCommand() *Command {
	return Define(Spec{Name: "screen list", Summary: "List the displays", Example: "deskhand screen list", Default: true, MCP: InList},
		managing((*manage.Manager).ListScreens))
}

func spaceListCommand() *Command {
	return Define(Spec{Name: "space list", Summary: "List the workspaces", Example: "deskhand space list", MCP: InList}, managing((*manage.Manager).ListSpaces))
}

func spaceSwitchCommand() *Command {
	return Define(Spec{
		Name: "space switch", Summary: "Show a workspace (Linux)", Example: "deskhand space switch --to 2", Kind: Acts, Foreground: true,
	}, managing((*manage.Manager).SwitchSpace))
}

func spaceMoveWindowCommand() *Command {
	return Define(Spec{
		Name: "space move-window", Summary: "Put a window on a workspace (Linux)", Example: "deskhand space move-window --app Mousepad --to 2", Kind: Acts,
	}, managing((*manage.Manager).MoveToSpace))
}

func notifyCommand() *Command {
	return Define(Spec{
		Name: "notify", Summary: "Show a notification", Example: `deskhand notify "The export is done" --title Report`, Kind: Acts,
	}, managing((*manage.Manager).Notify))
}

func systemInfoCommand() *Command {
	return Define(Spec{Name: "system info", Summary: "Describe the system and session", Example: "deskhand system info", Default: true, MCP: InList},
		managing((*manage.Manager).System))
}
