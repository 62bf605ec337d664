package ax

import (
	"context"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/native"
)

func (c *Client) change(ctx context.Context, w desktop.Window, work func(x *session, window native.Ref) error) error {
	return c.do(ctx, w.App, func(x *session) error {
		window, err := x.exactWindow(w)
		if err != nil {
			return err
		}
		return work(x, window)
	})
}

// SetBounds moves and resizes w, and gives the frame that the app settled on.
func (c *Client) SetBounds(ctx context.Context, w desktop.Window, bounds desktop.Rect) (desktop.Rect, error) {
	return with(ctx, c, w.App, func(x *session) (desktop.Rect, error) {
		window, err := x.exactWindow(w)
		if err != nil {
			return desktop.Rect{}, err
		}
		// This switch makes an app animate moves and drop the ones that follow.
		const enhanced = "AXEnhancedUserInterface"
		if v, _ := x.read(x.root, enhanced); x.Bool(v[enhanced]) {
			x.AXUIElementSetAttributeValue(x.root, x.Name(enhanced), x.False)
			defer x.AXUIElementSetAttributeValue(x.root, x.Name(enhanced), x.True)
		}
		// The edge of a display can hold back either change until the other is
		// made, so the size gets a second try.
		target, sent := native.RectOf(bounds), false
		for _, name := range []string{"AXSize", "AXPosition", "AXSize"} {
			v, err := x.read(window, "AXPosition", "AXSize")
			now := native.RectOf(x.frame(v))
			switch {
			case err != nil:
			case name == "AXSize" && now.Size != target.Size:
				err = x.set(window, name, native.Box(x.Scope, target.Size))
			case name == "AXPosition" && now.Origin != target.Origin:
				err = x.set(window, name, native.Box(x.Scope, target.Origin))
			default:
				continue
			}
			if err != nil {
				failure := desktop.AsError(err)
				failure.MaybeSent = failure.MaybeSent || sent
				return desktop.Rect{}, failure
			}
			sent = true
		}
		v, _ := x.read(window, "AXPosition", "AXSize")
		return x.frame(v), nil
	})
}

// Minimize implements [desktop.WindowControl].
func (c *Client) Minimize(ctx context.Context, w desktop.Window) error {
	return c.change(ctx, w, func(x *session, window native.Ref) error { return x.set(window, "AXMinimized", x.True) })
}

// Unfold brings w back from the Dock or from full screen, and reports whether it
// was in either.
func (c *Client) Unfold(ctx context.Context, w desktop.Window) (bool, error) {
	return with(ctx, c, w.App, func(x *session) (bool, error) {
		window, err := x.exactWindow(w)
		if err != nil {
			return false, err
		}
		names := []string{"AXMinimized", "AXFullScreen"}
		v, err := x.read(window, names...)
		for _, name := range names {
			if x.Bool(v[name]) {
				return true, x.set(window, name, x.False)
			}
		}
		return false, err
	})
}

// CloseWindow implements [desktop.WindowControl].
func (c *Client) CloseWindow(ctx context.Context, w desktop.Window) error {
	return c.change(ctx, w, func(x *session, window native.Ref) error {
		for _, name := range []string{"AXCloseButton", "AXCancelButton"} {
			button, err := x.related(window, name)
			if err != nil {
				return err
			}
			if button != 0 {
				return x.perform(button, "AXPress")
			}
		}
		return desktop.Errorf(desktop.Unsupported, "the window has no close or cancel button").
			WithHint("run `deskhand see` and press one of its buttons")
	})
}
