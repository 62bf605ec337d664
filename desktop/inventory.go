package desktop

import "context"

// Process names one run of a program: a reused pid has another Start.
type Process struct {
	PID   int
	Start uint64
}

// App is a running application.
type App struct {
	Process
	Name string
	// BundleID is the bundle identifier on macOS. On Linux it is the
	// application ID, or the WM_CLASS instance name when there is none.
	BundleID string
	// Executable is the program's path, where it can be learned.
	Executable string
	Active     bool
	Hidden     bool
	// Background marks an agent or helper that a person would not call an app.
	Background bool
}

// WindowID is the window server's number for a window.
type WindowID uint64

// WindowKind says what part a window plays.
type WindowKind int

// The kinds of window.
const (
	NormalWindow WindowKind = iota
	DialogWindow
	// PopupWindow is an open menu or drop-down list.
	PopupWindow
	// OverlayWindow is a tooltip, panel, notification or wallpaper. It can
	// cover a target but is never chosen as one.
	OverlayWindow
)

// Window is a top-level window.
type Window struct {
	ID    WindowID
	App   App
	Title string
	// Bounds is the area that a capture of the window shows.
	Bounds Rect
	Kind   WindowKind
	// Owner is the window that a dialog or popup belongs to, where known.
	Owner     WindowID
	Modal     bool
	Minimized bool
	Maximized bool
	// OnScreen is false when minimised, hidden or on another workspace. A
	// covered window is on screen.
	OnScreen bool
	// Focused marks the one window that receives the keyboard.
	Focused bool
	// Space is the window's workspace, from 1; 0 means all or unknown.
	Space int
}

// Display is a monitor.
type Display struct {
	ID     uint32
	Name   string
	Bounds Rect
	// Usable is Bounds less panels, the menu bar and the Dock.
	Usable Rect
	// Scale is pixels per point.
	Scale   float64
	Primary bool
}

// Inventory lists what is on the desktop. It never waits on an application, so
// a hung one cannot stall it.
type Inventory interface {
	Apps(ctx context.Context) ([]App, error)
	// Windows lists every window of every kind, front to back.
	Windows(ctx context.Context) ([]Window, error)
	Displays(ctx context.Context) ([]Display, error)
	// WindowAt names the window that a click at p would reach, or 0.
	WindowAt(ctx context.Context, p Point) (WindowID, error)
}
