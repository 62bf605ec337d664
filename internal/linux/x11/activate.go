package x11

import (
	"context"
	"errors"
	"slices"

	"github.com/jezek/xgb/xproto"

	"github.com/deskhand/deskhand/desktop"
)

// Activate restores w, brings it to the front and returns once it has the
// keyboard. For a popup, which cannot have the focus, that goes for its owner.
func (s *Server) Activate(ctx context.Context, w desktop.Window) error {
	return s.do(ctx, func(c *conn) error {
		if err := s.refuseIfLocked(ctx, c); err != nil {
			return err
		}
		windows, err := c.windows()
		if err != nil {
			return err
		}
		at := desktop.IndexOfWindow(windows, w.ID)
		if at < 0 {
			return windowGone(xproto.Window(w.ID))
		}
		if w = windows[at]; w.Kind == desktop.PopupWindow || w.Kind == desktop.OverlayWindow {
			// Moving the focus would close a popup, and panels do not take it.
			if at = desktop.IndexOfWindow(windows, w.Owner); at < 0 || w.App.Active {
				return nil
			}
			w = windows[at]
		}
		covered := slices.ContainsFunc(windows[:at], func(above desktop.Window) bool {
			return above.OnScreen && above.Owner != w.ID && above.Kind <= desktop.DialogWindow && above.Bounds.Overlaps(w.Bounds)
		})
		if w.Focused && w.OnScreen && !covered {
			return nil
		}
		return c.activate(ctx, w)
	})
}

func (c *conn) activate(ctx context.Context, w desktop.Window) error {
	window := xproto.Window(w.ID)
	changed, stop := c.watch(window)
	defer stop()
	if c.managerCan("_NET_ACTIVE_WINDOW") {
		now, err := c.now(ctx)
		if err != nil {
			return err
		}
		// Some managers would otherwise fetch the window to this workspace.
		if current, ok := c.property(c.root, "_NET_CURRENT_DESKTOP").word(); ok && w.Space != 0 && w.Space != int(current)+1 {
			c.tellManager(c.root, "_NET_CURRENT_DESKTOP", uint32(w.Space-1), uint32(now))
		}
		c.tellManager(window, "_NET_ACTIVE_WINDOW", fromPager, uint32(now))
		if err := c.awaitLanding(ctx, window, w.Minimized); err != nil {
			return err
		}
	} else {
		xproto.MapWindow(c.x, window)
		xproto.ConfigureWindow(c.x, window, xproto.ConfigWindowStackMode, []uint32{xproto.StackModeAbove})
		if err := c.awaitManager(ctx); err != nil {
			return err
		}
		xproto.SetInputFocus(c.x, xproto.InputFocusPointerRoot, window, xproto.TimeCurrentTime)
	}
	patient, cancel := context.WithTimeout(ctx, managerPatience)
	defer cancel()
	for {
		if done, err := c.hasKeyboard(w); done || err != nil {
			return err
		}
		_, err := await(patient, c, changed, managerPatience)
		if ctx.Err() == nil && (patient.Err() != nil || errors.Is(err, errPatience)) {
			return desktop.Errorf(desktop.InteractionFailed, "window %d did not take the keyboard", w.ID).
				WithHint("its app may be busy, or the window may accept no focus; run `deskhand window list`")
		} else if err != nil {
			return err
		}
	}
}

// hasKeyboard fails if w never will: it has closed, or a dialog stands in for it.
func (c *conn) hasKeyboard(w desktop.Window) (bool, error) {
	windows, err := c.windows()
	if err != nil {
		return false, err
	}
	at := desktop.IndexOfWindow(windows, w.ID)
	if at < 0 {
		return false, windowGone(xproto.Window(w.ID))
	}
	for _, other := range windows {
		if other.Focused && other.Modal && other.OwnedBy(w.ID, windows) {
			return false, desktop.Errorf(desktop.TargetBlocked, "the dialog %s (window %d) has the keyboard in place of window %d", desktop.Quote(other.Title), other.ID, w.ID).
				WithHint("answer the dialog first: `deskhand see --window-id %d`", other.ID)
		}
	}
	return windows[at].Focused && windows[at].OnScreen, nil
}
