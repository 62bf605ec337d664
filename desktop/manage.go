package desktop

import "context"

// Launch describes a program to start, or documents to open.
type Launch struct {
	// App is a name, bundle ID or path. Empty means the default app for Open.
	App string
	// Open lists absolute paths and URLs.
	Open []string
	// Args are passed to the program as they are.
	Args        []string
	NewInstance bool
	// Foreground lets the app come to the front.
	Foreground bool
}

// AppControl asks things of whole applications. Callers read the effect back.
type AppControl interface {
	// Resolve names the installed app that Launch would start. It has no Process.
	Resolve(ctx context.Context, launch Launch) (App, error)
	// Launch starts an app with its accessibility switched on. The pid is 0 if
	// unknown, and may be that of a launcher that hands over and exits.
	Launch(ctx context.Context, launch Launch) (pid int, err error)
	// Quit asks politely, unless force is set.
	Quit(ctx context.Context, app App, force bool) error
	SetHidden(ctx context.Context, app App, hidden bool) error
}

// WindowControl asks things of the window manager. Callers read the effect back.
type WindowControl interface {
	SetBounds(ctx context.Context, w Window, bounds Rect) error
	Minimize(ctx context.Context, w Window) error
	Maximize(ctx context.Context, w Window) error
	// Restore undoes Minimize or, failing that, Maximize.
	Restore(ctx context.Context, w Window) error
	CloseWindow(ctx context.Context, w Window) error
}

// Space is a workspace.
type Space struct {
	// Number counts from 1.
	Number int
	Name   string
	Active bool
}

// Spaces lists and changes workspaces.
type Spaces interface {
	ListSpaces(ctx context.Context) ([]Space, error)
	SwitchSpace(ctx context.Context, number int) error
	MoveToSpace(ctx context.Context, w Window, number int) error
}
