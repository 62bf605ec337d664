package macos

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/ax"
	"github.com/deskhand/deskhand/internal/macos/native"
	"github.com/deskhand/deskhand/internal/macos/winserver"
)

// Apps implements [desktop.Inventory].
func (b *backend) Apps(ctx context.Context) ([]desktop.App, error) {
	return withAppKit(ctx, b.frameworks, func(s *native.Scope, kit *native.AppKit) ([]desktop.App, error) {
		if err := winserver.InSession(s); err != nil {
			return nil, err
		}
		var apps []desktop.App
		for _, running := range s.List(kit.RunningApps(kit.Workspace())) {
			// The list lags behind an app's end.
			if app := describeApp(s, kit, running, int(kit.AppPID(running))); app.Executable != "" {
				apps = append(apps, app)
			}
		}
		return apps, nil
	})
}

// describeApp also serves a process that is no app, for which running is nil.
func describeApp(s *native.Scope, kit *native.AppKit, running native.Ref, pid int) desktop.App {
	return desktop.App{
		Process:    s.Process(pid),
		Name:       s.Text(kit.AppName(running)),
		BundleID:   s.Text(kit.AppBundleID(running)),
		Executable: s.Executable(pid),
		Active:     kit.AppActive(running),
		Hidden:     kit.AppHidden(running),
		Background: running == 0 || kit.AppPolicy(running) != native.PolicyRegular,
	}
}

// census is what can be learned of windows without asking their apps.
type census struct {
	windows []winserver.Window
	apps    map[int]desktop.App
	// spaces holds the windows that belong to exactly one Space.
	spaces map[desktop.WindowID]desktop.Space
}

func (b *backend) takeCensus(ctx context.Context) (census, error) {
	return withAppKit(ctx, b.frameworks, func(s *native.Scope, kit *native.AppKit) (census, error) {
		if err := winserver.InSession(s); err != nil {
			return census{}, err
		}
		b.ax.ForgetQuit(s)
		c := census{apps: map[int]desktop.App{}}
		for _, w := range winserver.All(s) {
			// Helpers keep hundreds of windows that never show.
			if !w.OnScreen && (w.Layer >= winserver.DockLayer || w.Layer < winserver.NormalLayer || isSliver(w.Bounds)) {
				continue
			}
			app, known := c.apps[w.PID]
			if !known {
				app = describeApp(s, kit, kit.AppWithPID(int32(w.PID)), w.PID)
				app.Name = cmp.Or(app.Name, w.Owner)
				c.apps[w.PID] = app
			}
			if w.OnScreen || !app.Background {
				c.windows = append(c.windows, w)
			}
		}
		c.spaces = spacesOf(s, c.windows)
		return c, nil
	})
}

// isSliver reports whether an area is too small for a window that a person uses.
func isSliver(bounds desktop.Rect) bool {
	const least = 40
	return bounds.Width < least || bounds.Height < least
}

// Windows implements [desktop.Inventory].
func (b *backend) Windows(ctx context.Context) ([]desktop.Window, error) {
	c, err := b.takeCensus(ctx)
	if err != nil {
		return nil, err
	}
	asked := map[int]desktop.App{}
	for _, w := range c.windows {
		if app := c.apps[w.PID]; !app.Background || !isFurniture(w) {
			asked[w.PID] = app
		}
	}
	surveys := b.ax.Surveys(ctx, slices.Collect(maps.Values(asked)), c.windows)
	if ctx.Err() != nil {
		return nil, desktop.AsError(ctx.Err())
	}
	// An app knows that it is in front sooner than AppKit does.
	front := 0
	for pid, survey := range surveys {
		if survey.Fresh && survey.Front && (front == 0 || c.apps[pid].Active) {
			front = pid
		}
	}
	var windows []desktop.Window
	focusGiven := false
	for _, record := range c.windows {
		app, survey := c.apps[record.PID], surveys[record.PID]
		if front != 0 || survey.Fresh {
			app.Active = record.PID == front
		}
		w, inUse := describeWindow(record, app, survey, c.spaces[record.ID])
		if !inUse {
			continue
		}
		// Without the app's word, its frontmost window is the best guess.
		guess := !survey.Fresh && w.OnScreen && w.Kind <= desktop.DialogWindow
		w.Focused = app.Active && !focusGiven && (survey.Fresh && survey.Key == w.ID || guess)
		w.Maximized = w.Maximized || b.isZoomed(w)
		focusGiven = focusGiven || w.Focused
		windows = append(windows, w)
	}
	return windows, nil
}

// isFurniture reports whether w is the Dock, the menu bar, a status item or the like.
func isFurniture(w winserver.Window) bool {
	const statusLayer = 25
	return w.Layer >= winserver.DockLayer && w.Layer <= statusLayer || w.Layer < winserver.NormalLayer || isSliver(w.Bounds)
}

// describeWindow joins what the window server and the app say. It reports false
// for a window that an app merely keeps in reserve.
func describeWindow(record winserver.Window, app desktop.App, survey ax.Survey, space desktop.Space) (desktop.Window, bool) {
	facts, claimed := survey.Windows[record.ID]
	w := desktop.Window{
		ID: record.ID, App: app, Title: cmp.Or(facts.Title, record.Title), Bounds: record.Bounds,
		Kind: facts.Kind, Owner: facts.Owner, Modal: facts.Modal,
		Minimized: facts.Minimized && !record.OnScreen, Maximized: facts.FullScreen, OnScreen: record.OnScreen, Space: space.Number,
	}
	switch {
	case record.Layer == winserver.MenuLayer:
		w.Kind, w.Owner = desktop.PopupWindow, survey.Key
	case claimed:
		if isFurniture(record) && w.Kind == desktop.NormalWindow {
			w.Kind = desktop.OverlayWindow
		}
	case !record.OnScreen:
		// Apps leave out their windows on other Spaces.
		return w, space.Number != 0 && !space.Active || !survey.Fresh && record.Title != ""
	case record.Layer != winserver.NormalLayer, isSliver(record.Bounds), survey.Fresh && len(survey.Windows) > 0 && record.Title == "":
		w.Kind = desktop.OverlayWindow
	}
	return w, true
}

// Displays implements [desktop.Inventory].
func (b *backend) Displays(ctx context.Context) ([]desktop.Display, error) {
	return withAppKit(ctx, b.frameworks, func(s *native.Scope, kit *native.AppKit) ([]desktop.Display, error) {
		displays, err := winserver.Displays(s)
		if err != nil {
			return nil, err
		}
		// NSScreen counts upwards from the bottom of the primary display.
		primaryHeight := s.CGDisplayBounds(s.CGMainDisplayID()).Size.Height
		flip := func(r native.Rect) desktop.Rect {
			r.Origin.Y = primaryHeight - r.Origin.Y - r.Size.Height
			return r.Round()
		}
		screens := s.List(kit.Screens())
		for i := range displays {
			d := &displays[i]
			d.Name, d.Usable = fmt.Sprintf("Display %d", i+1), d.Bounds
			for _, screen := range screens {
				if flip(kit.ScreenFrame(screen)) == d.Bounds {
					d.Name, d.Usable = cmp.Or(s.Text(kit.ScreenName(screen)), d.Name), flip(kit.ScreenUsable(screen))
				}
			}
		}
		return displays, nil
	})
}

// WindowAt implements [desktop.Inventory].
func (b *backend) WindowAt(ctx context.Context, p desktop.Point) (desktop.WindowID, error) {
	stack, err := native.Call(ctx, b.frameworks, func(s *native.Scope) ([]winserver.Window, error) {
		err := winserver.InSession(s)
		return slices.DeleteFunc(winserver.OnScreen(s), func(w winserver.Window) bool { return !w.Bounds.Contains(p) }), err
	})
	if err != nil || len(stack) == 0 {
		return 0, err
	}
	// The Dock and other overlays span whole displays and let clicks through,
	// which only a hit test reveals. Without an answer the overlay counts as hit.
	if stack[0].Layer >= winserver.DockLayer && stack[0].Layer != winserver.MenuLayer {
		ctx, cancel := context.WithTimeout(ctx, 500*time.Millisecond)
		defer cancel()
		pid := b.ax.PIDAt(ctx, p)
		for _, w := range stack {
			if pid == 0 || w.PID == pid || w.Layer < winserver.DockLayer || w.Layer == winserver.MenuLayer {
				return w.ID, nil
			}
		}
		return 0, nil
	}
	return stack[0].ID, nil
}
