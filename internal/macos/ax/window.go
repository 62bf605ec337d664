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
