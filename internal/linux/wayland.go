package linux

import (
	"context"
	"slices"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/linux/atspi"
	"github.com/deskhand/deskhand/internal/linux/x11"
)

// screen is the X server and, on a Wayland session, the windows that it does not
// know. Those are listed through the accessibility bus, and nothing else of the
// window system reaches them.
type screen struct {
	*x11.Server
	// wayland is nil on an X11 session.
	wayland *atspi.Client
}

// Windows implements desktop.Inventory. Wayland keeps the stacking order to
// itself, so only the active app is known to be in front.
func (s *screen) Windows(ctx context.Context) ([]desktop.Window, error) {
	onX11, err := s.Server.Windows(ctx)
	if s.wayland == nil || err != nil && !desktop.HasCode(err, desktop.Unsupported) && !desktop.HasCode(err, desktop.DisplayUnavailable) {
		return onX11, err
	}
	own, err := s.wayland.OwnWindows(ctx, onX11)
	if err != nil {
		return nil, err
	}
	var front, back []desktop.Window
	for _, w := range own {
		if w.App.Name = x11.AppName(w.App.Name); w.App.Active {
			front = append(front, w)
		} else {
			back = append(back, w)
		}
	}
	return slices.Concat(front, onX11, back), nil
}

// KnownWindows implements atspi.Screen.
func (s *screen) KnownWindows(ctx context.Context) ([]desktop.Window, error) {
	if s.wayland != nil {
		return s.Windows(ctx)
	}
	return s.Server.KnownWindows(ctx)
}

// Apps implements desktop.Inventory.
func (s *screen) Apps(ctx context.Context) ([]desktop.App, error) {
	windows, err := s.Windows(ctx)
	return x11.AppsOf(windows), err
}

// unlessWayland runs work for a window of the X server, and refuses any other.
func unlessWayland(w desktop.Window, what string, work func() error) error {
	if atspi.IsOwnWindow(w.ID) {
		return desktop.Errorf(desktop.Unsupported, "Wayland lets no other program %s window %d", what, w.ID).
			WithHint("read it with `deskhand see` and use click, set-value or menu click on its elements; " +
				"or start the app on a private desktop: `deskhand desktop start NAME`")
	}
	return work()
}

const sendInput = "send keys or pointer events to"

// Reaches implements desktop.PartialInput.
func (*screen) Reaches(w desktop.Window) error {
	return unlessWayland(w, sendInput, func() error { return nil })
}

// Send implements desktop.Input.
func (s *screen) Send(ctx context.Context, w desktop.Window, how desktop.Delivery, events []desktop.Event) (int, error) {
	if err := s.Reaches(w); err != nil {
		return 0, err
	}
	return s.Server.Send(ctx, w, how, events)
}

// Activate implements desktop.Input.
func (s *screen) Activate(ctx context.Context, w desktop.Window) error {
	return unlessWayland(w, "focus", func() error { return s.Server.Activate(ctx, w) })
}

// CaptureWindow implements desktop.Capturer.
func (s *screen) CaptureWindow(ctx context.Context, engine desktop.Engine, w desktop.Window) (frame *desktop.Frame, err error) {
	err = unlessWayland(w, "read the pixels of", func() error {
		frame, err = s.Server.CaptureWindow(ctx, engine, w)
		return err
	})
	return frame, err
}

// SetBounds implements desktop.WindowControl.
func (s *screen) SetBounds(ctx context.Context, w desktop.Window, bounds desktop.Rect) error {
	return unlessWayland(w, "move or resize", func() error { return s.Server.SetBounds(ctx, w, bounds) })
}

// Minimize implements desktop.WindowControl.
func (s *screen) Minimize(ctx context.Context, w desktop.Window) error {
	return unlessWayland(w, "minimise", func() error { return s.Server.Minimize(ctx, w) })
}

// Maximize implements desktop.WindowControl.
func (s *screen) Maximize(ctx context.Context, w desktop.Window) error {
	return unlessWayland(w, "maximise", func() error { return s.Server.Maximize(ctx, w) })
}

// Restore implements desktop.WindowControl.
func (s *screen) Restore(ctx context.Context, w desktop.Window) error {
	return unlessWayland(w, "restore", func() error { return s.Server.Restore(ctx, w) })
}

// CloseWindow implements desktop.WindowControl.
func (s *screen) CloseWindow(ctx context.Context, w desktop.Window) error {
	return unlessWayland(w, "close", func() error { return s.Server.CloseWindow(ctx, w) })
}

// MoveToSpace implements desktop.Spaces.
func (s *screen) MoveToSpace(ctx context.Context, w desktop.Window, number int) error {
	return unlessWayland(w, "move", func() error { return s.Server.MoveToSpace(ctx, w, number) })
}
