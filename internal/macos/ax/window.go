package ax

import (
	"context"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/native"
	"github.com/deskhand/deskhand/internal/macos/winserver"
)

// window finds the element of w, and says why if it may be another window's.
// For a Window in which only App is set, that is the app's menu bar.
func (x *session) window(w desktop.Window) (element native.Ref, partial string, err error) {
	if w.ID == 0 {
		element, err = x.menuBar()
		return element, "", err
	}
	live, err := winserver.Find(x.Scope, w)
	if err != nil {
		return 0, "", err
	}
	if live.Layer == winserver.MenuLayer {
		element, err = x.openMenu(live)
		return element, "", err
	}
	if facts, known := x.client.recall(x.app.Process).survey.Windows[w.ID]; known && x.AXUIElementGetWindow != nil {
		if e, err := x.element(facts.handle); err == nil {
			var id uint32
			code := x.AXUIElementGetWindow(e.element, &id)
			if err := unlessGone(x.fatal(code)); err != nil || desktop.WindowID(id) == w.ID {
				return e.element, "", err
			}
		}
	}
	survey, err := x.survey(winserver.All(x.Scope))
	if err != nil {
		return 0, "", err
	}
	facts, found := survey.Windows[w.ID]
	if !found {
		return 0, "", x.unlisted(live)
	}
	if facts.tied {
		partial = "several windows of the app have this frame, and macOS does not say which is which; move one of them"
	}
	e, err := x.element(facts.handle)
	return e.element, partial, err
}

func (x *session) unlisted(w winserver.Window) error {
	err := desktop.Errorf(desktop.AccessibilityIncomplete, "%s gives no accessibility tree for window %d", desktop.Quote(x.app.Name), w.ID)
	if !w.OnScreen {
		return err.WithHint("it is probably on another Space; bring it here with `deskhand window focus`")
	}
	return err.WithHint("use --screenshot or --ocr")
}

// exactWindow is [session.window] for work that changes something.
func (x *session) exactWindow(w desktop.Window) (native.Ref, error) {
	element, partial, err := x.window(w)
	if partial != "" {
		return 0, desktop.Errorf(desktop.AmbiguousTarget, "%s", partial).WithHint("move one of them by hand")
	}
	return element, err
}

// openMenu finds the menu that a window shows. Menus hang in many places of an
// app's tree, so it asks what lies there.
func (x *session) openMenu(w winserver.Window) (menu native.Ref, err error) {
	var hit native.Ref
	at := w.Bounds.Center()
	code := x.AXUIElementCopyElementAtPosition(x.root, float32(at.X), float32(at.Y), &hit)
	if x.Own(hit); code != native.AXSuccess && x.fatal(code) != nil {
		return 0, x.fatal(code)
	}
	err = x.climb(hit, func(element native.Ref, role string, frame desktop.Rect) bool {
		// A submenu may lie over the middle of its parent.
		if (role == "AXMenu" || isSurface(role)) && frame.Contains(at) && 2*frame.Intersect(w.Bounds).Width > w.Bounds.Width {
			if role == "AXMenu" || x.windowID(element) == w.ID {
				menu = element
			}
		}
		return menu == 0
	})
	if menu == 0 && err == nil {
		err = x.unlisted(w)
	}
	return menu, err
}

// PIDAt names the process whose window a click at p would reach, or 0.
func (c *Client) PIDAt(ctx context.Context, p desktop.Point) int {
	pid, _ := with(ctx, c, desktop.App{}, func(x *session) (int32, error) {
		var hit native.Ref
		var pid int32
		x.AXUIElementCopyElementAtPosition(x.Own(x.AXUIElementCreateSystemWide()), float32(p.X), float32(p.Y), &hit)
		if x.Own(hit) != 0 {
			x.AXUIElementGetPid(hit, &pid)
		}
		return pid, nil
	})
	return int(pid)
}

// Focus is where keys would go.
type Focus struct {
	// Front means that the window's app has the keyboard.
	Front bool
	// Key means that the window is the one that gets its app's keys.
	Key bool
}

// FocusOf asks w's app whether w has the keyboard.
func (c *Client) FocusOf(ctx context.Context, w desktop.Window) (Focus, error) {
	return with(ctx, c, w.App, func(x *session) (Focus, error) {
		if err := x.Running(w.App); err != nil {
			return Focus{}, err
		}
		v, err := x.read(x.root, "AXFrontmost", "AXFocusedWindow")
		focus := Focus{Front: x.Bool(v["AXFrontmost"]), Key: w.ID == 0}
		if w.Kind == desktop.PopupWindow {
			// While it is open, a menu takes all keys, whichever app is in front.
			live, _ := winserver.Find(x.Scope, w)
			return Focus{Front: focus.Front || live.Layer == winserver.MenuLayer, Key: live.OnScreen}, err
		}
		key := v["AXFocusedWindow"]
		if err != nil || focus.Key || !x.IsElement(key) {
			return focus, err
		}
		id := x.windowID(key)
		if id == 0 {
			survey, err := x.survey(winserver.All(x.Scope))
			focus.Key = survey.Key == w.ID && !survey.Windows[w.ID].tied
			return focus, err
		}
		// Some apps name the window under a sheet as the focused one.
		if focus.Key = id == w.ID; !focus.Key && w.Modal && id == w.Owner {
			_, err = winserver.Find(x.Scope, w)
			focus.Key = err == nil
		}
		return focus, err
	})
}

// Raise restores w, makes it its app's main window and asks for the front. Apps
// differ in which of these they accept, so only the caller's read-back counts.
func (c *Client) Raise(ctx context.Context, w desktop.Window) error {
	return c.do(ctx, w.App, func(x *session) error {
		if survey, _ := x.survey(winserver.All(x.Scope)); survey.hasSheet(w.ID) {
			return desktop.Errorf(desktop.TargetBlocked, "a sheet holds the window's keyboard").WithHint("run `deskhand see` and answer the sheet")
		}
		var steps []func() error
		if w.ID != 0 && w.Kind != desktop.PopupWindow {
			element, err := x.exactWindow(w)
			// A window on another Space shows up once its app is in front.
			if err != nil && !desktop.HasCode(err, desktop.AccessibilityIncomplete) {
				return err
			}
			if element != 0 {
				steps = append(steps,
					func() error { return x.set(element, "AXMinimized", x.False) },
					func() error { return x.set(element, "AXMain", x.True) },
					func() error { return x.perform(element, "AXRaise") })
			}
		}
		for _, step := range append(steps, func() error { return x.set(x.root, "AXFrontmost", x.True) }) {
			if err := step(); err != nil && !desktop.HasCode(err, desktop.Unsupported) && !desktop.HasCode(err, desktop.InteractionFailed) {
				return err
			}
		}
		return nil
	})
}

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
