package manage

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/see"
)

// Window names exactly one window.
type Window struct{ see.Target }

// Validate refuses to mean the front window, which may be any.
func (w Window) Validate() error {
	if !w.Given() {
		return invalid("no window is named", "give --window-id, --app or --window-title; `deskhand window list` shows them")
	}
	return w.Target.Validate()
}

func (m *Manager) onWindow(ctx context.Context, verb string, target Window) (*action, desktop.Window, error) {
	w, _, err := m.Observer.Resolve(ctx, target.Target, see.Exactly)
	a := m.begin(verb, w)
	switch {
	case desktop.HasCode(err, desktop.PolicyDenied):
		err = cmp.Or(a.admit(ctx), err)
	case err == nil && w.ID == 0:
		err = desktop.Errorf(desktop.WindowNotFound, "%s has no window", desktop.Quote(w.App.Name)).WithHint("open one with `deskhand app launch`")
	}
	return a, w, err
}

// windowIs makes a test of the action's window into one of all windows, and keeps
// the reply's bounds current.
func (a *action) windowIs(holds func(now desktop.Window) bool) func([]desktop.Window) (bool, error) {
	return func(windows []desktop.Window) (bool, error) {
		now, open := a.intent.Window.Among(windows)
		if !open {
			return false, desktop.Errorf(desktop.WindowNotFound, "the window has closed").WithHint("run `deskhand window list`")
		}
		a.result.Bounds = &now.Bounds
		return holds(now), nil
	}
}

// Position is where a window's top left corner is to be.
type Position struct {
	X *int `json:"x" required:"true" help:"left edge, in screen points"`
	Y *int `json:"y" required:"true" help:"top edge"`
}

func (p Position) check() error {
	if p.X == nil || p.Y == nil {
		return invalid("the position is incomplete", "give --x and --y")
	}
	return checkRange(*p.X, *p.Y)
}

// Size is how large a window is to be.
type Size struct {
	Width  int `json:"width" alias:"w" required:"true" help:"width in points"`
	Height int `json:"height" required:"true" help:"height"`
}

func (s Size) check() error {
	if s.Width <= 0 || s.Height <= 0 {
		return invalid("a window needs a width and a height", "give --width and --height above 0")
	}
	return checkRange(s.Width, s.Height)
}

func checkRange(a, b int) error {
	const most = 1<<15 - 1
	if max(a, b) > most || min(a, b) < -most {
		return desktop.Errorf(desktop.InvalidCoordinates, "no screen is that large").WithHint("`deskhand screen list` shows their bounds")
	}
	return nil
}

// Move is the arguments of `window move`.
type Move struct {
	Window
	Position
}

// Validate refuses an incomplete request.
func (r Move) Validate() error { return cmp.Or(r.Window.Validate(), r.check()) }

// Resize is the arguments of `window resize`.
type Resize struct {
	Window
	Size
}

// Validate refuses an incomplete request.
func (r Resize) Validate() error { return cmp.Or(r.Window.Validate(), r.check()) }

// SetBounds is the arguments of `window set-bounds`.
type SetBounds struct {
	Window
	Position
	Size
}

// Validate refuses an incomplete request.
func (r SetBounds) Validate() error {
	return cmp.Or(r.Window.Validate(), r.Position.check(), r.Size.check())
}

// Move moves a window.
func (m *Manager) Move(ctx context.Context, r Move) (*Result, error) {
	return m.place(ctx, "window move", SetBounds{Window: r.Window, Position: r.Position})
}

// Resize resizes a window.
func (m *Manager) Resize(ctx context.Context, r Resize) (*Result, error) {
	return m.place(ctx, "window resize", SetBounds{Window: r.Window, Size: r.Size})
}

// SetBounds moves and resizes a window.
func (m *Manager) SetBounds(ctx context.Context, r SetBounds) (*Result, error) {
	return m.place(ctx, "window set-bounds", r)
}

func (m *Manager) place(ctx context.Context, verb string, r SetBounds) (*Result, error) {
	a, w, err := m.onWindow(ctx, verb, r.Window)
	if err != nil {
		return nil, err
	}
	want := w.Bounds
	if r.X != nil {
		want.X, want.Y = *r.X, *r.Y
	}
	want.Width, want.Height = cmp.Or(r.Width, want.Width), cmp.Or(r.Height, want.Height)
	a.result.Requested = &want
	// Bounds that have changed and then stayed are the window's last word.
	const rest = 300 * time.Millisecond
	last, moved := w.Bounds, time.Time{}
	result, err := a.change(ctx, func() error { return m.Platform.Windows.SetBounds(ctx, w, want) }, a.windowIs(func(now desktop.Window) bool {
		if now.Bounds != last {
			last, moved = now.Bounds, time.Now()
		}
		return last == want || last != w.Bounds && time.Since(moved) >= rest
	}))
	if result == nil || last == want || last == w.Bounds {
		return result, err
	}
	return a.fail(receipts.Partial, desktop.Errorf(desktop.InteractionFailed, "the window is at %s and not at %s", last, want).
		WithHint("the app or the window manager limits its bounds; work with those that it has"))
}

// Minimize puts a window away.
func (m *Manager) Minimize(ctx context.Context, target Window) (*Result, error) {
	a, w, err := m.onWindow(ctx, "window minimize", target)
	if err != nil {
		return nil, err
	}
	return a.change(ctx, func() error { return m.Platform.Windows.Minimize(ctx, w) }, a.windowIs(func(now desktop.Window) bool { return now.Minimized }))
}

// Maximize makes a window fill its display.
func (m *Manager) Maximize(ctx context.Context, target Window) (*Result, error) {
	a, w, err := m.onWindow(ctx, "window maximize", target)
	if err != nil {
		return nil, err
	}
	return a.change(ctx, func() error { return m.Platform.Windows.Maximize(ctx, w) },
		a.windowIs(func(now desktop.Window) bool { return now.Maximized && !now.Minimized }))
}

// Restore brings back a minimised window, or else gives a maximised one its size back.
func (m *Manager) Restore(ctx context.Context, target Window) (*Result, error) {
	a, w, err := m.onWindow(ctx, "window restore", target)
	if err != nil {
		return nil, err
	}
	displays, err := m.Platform.Inventory.Displays(ctx)
	if err != nil {
		return nil, err
	}
	return a.change(ctx, func() error { return m.Platform.Windows.Restore(ctx, w) }, a.windowIs(func(now desktop.Window) bool {
		fullScreen := slices.ContainsFunc(displays, func(d desktop.Display) bool { return d.Bounds == now.Bounds })
		return !now.Minimized && (w.Minimized || !now.Maximized && !fullScreen)
	}))
}

// Focus brings a window to the front and gives it the keyboard.
func (m *Manager) Focus(ctx context.Context, target Window) (*Result, error) {
	a, w, err := m.onWindow(ctx, "window focus", target)
	if err != nil {
		return nil, err
	}
	return a.focus(ctx, w)
}

func (a *action) focus(ctx context.Context, w desktop.Window) (*Result, error) {
	a.intent.Foreground = true
	sent := false
	return a.change(ctx, func() error {
		sent = true
		return a.Platform.Input.Activate(ctx, w)
	}, func(windows []desktop.Window) (bool, error) {
		if w.ID == 0 {
			app, _, err := a.live(ctx, w.App)
			return app.Active, err
		}
		// A window can have the focus without being on top.
		front := slices.IndexFunc(windows, func(w desktop.Window) bool { return see.Listable(w) && w.OnScreen })
		now, _ := w.Among(windows)
		return now.Focused && now.OnScreen && (sent || front >= 0 && windows[front].ID == w.ID), nil
	})
}
