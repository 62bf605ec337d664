package x11

import (
	"context"
	"slices"

	"github.com/jezek/xgb/xproto"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/linux/shell"
)

// Locked reports whether a lock screen has the keyboard.
func (s *Server) Locked(ctx context.Context) (bool, error) {
	return ask(ctx, s, func(c *conn) (bool, error) { return s.locked(ctx, c) })
}

func (s *Server) locked(ctx context.Context, c *conn) (bool, error) {
	// Every locker grabs the keyboard. A grab for an unmapped window always fails,
	// and so disturbs nobody, but says whether somebody else has one.
	grab, err := xproto.GrabKeyboard(c.x, false, c.own, xproto.TimeCurrentTime, xproto.GrabModeAsync, xproto.GrabModeAsync).Reply()
	if err != nil || grab.Status != xproto.GrabStatusAlreadyGrabbed {
		return false, err
	}
	// So does an open menu; but a locker also hides a whole display behind a
	// window that no window manager can move, or is the compositor itself.
	windows, _, err := c.scan()
	if err != nil {
		return false, err
	}
	displays, err := c.displays()
	if err != nil {
		return false, err
	}
	for _, w := range windows {
		if w.unmanaged && slices.ContainsFunc(displays, func(d desktop.Display) bool { return w.bounds.Intersect(d.Bounds) == d.Bounds }) {
			return true, nil
		}
	}
	return shell.ScreenSaverActive(ctx, s.getenv), nil
}

func (s *Server) refuseIfLocked(ctx context.Context, c *conn) error {
	locked, err := s.locked(ctx, c)
	if locked {
		return desktop.Errorf(desktop.ScreenLocked, "the screen is locked").WithHint("ask the user to unlock it; Deskhand sends no input to a lock screen")
	}
	return err
}
