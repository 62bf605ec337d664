package ax

import (
	"context"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/winserver"
)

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
