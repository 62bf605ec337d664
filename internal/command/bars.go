package command

import "github.com/deskhand/deskhand/manage"

func dockListCommand() *Command {
	return Define(Spec{Name: "dock list", Summary: "List the Dock (macOS)", Example: "deskhand dock list", MCP: InList}, managing((*manage.Manager).ListDock))
}

func dockLaunchCommand() *Command {
	return Define(Spec{
		Name: "dock launch", Summary: "Press a listed Dock item", Example: "deskhand dock launch Notes", Kind: Acts, NeedsSnapshot: true, Foreground: true,
	}, managing((*manage.Manager).DockLaunch))
}

func dockRightClickCommand() *Command {
	return Define(Spec{
		Name: "dock right-click", Summary: "Use a listed Dock item's menu", Example: `deskhand dock right-click Finder --select "New Finder Window"`,
		Kind: Acts, NeedsSnapshot: true, Foreground: true, Destructive: true,
	}, managing((*manage.Manager).DockMenu))
}

func menubarListCommand() *Command {
	return Define(Spec{Name: "menubar list", Summary: "List the status items (macOS)", Example: "deskhand menubar list", MCP: InList},
		managing((*manage.Manager).ListStatusItems))
}

func menubarClickCommand() *Command {
	return Define(Spec{
		Name: "menubar click", Summary: "Use a listed status item", Example: `deskhand menubar click Backup --select "Back Up Now"`,
		Kind: Acts, NeedsSnapshot: true, Foreground: true, Destructive: true,
	}, managing((*manage.Manager).StatusClick))
}
