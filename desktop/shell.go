package desktop

import "context"

// Bar is a strip of system items that belongs to no window.
type Bar string

// The bars.
const (
	Dock        Bar = "dock"
	StatusItems Bar = "menubar"
)

// BarItem is an item of a [Bar]. [Reader], [Menus] and [Actor] take its handle
// with a Window in which only App is set.
type BarItem struct {
	App  App
	Node *Node
}

// SystemInfo describes the machine and the desktop session.
type SystemInfo struct {
	OS      string `json:"os"`
	Version string `json:"version"`
	Arch    string `json:"arch"`
	// Session is "aqua", "x11" or "wayland".
	Session       string `json:"session"`
	WindowManager string `json:"window_manager,omitempty"`
	Locked        bool   `json:"screen_locked"`
}

// Shell is the desktop around the applications.
type Shell interface {
	BarItems(ctx context.Context, bar Bar) ([]BarItem, error)
	Notify(ctx context.Context, title, body string) error
	System(ctx context.Context) (SystemInfo, error)
}
