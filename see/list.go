package see

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/deskhand/deskhand/desktop"
)

// AppsRequest is the arguments of `app list`.
type AppsRequest struct {
	IncludeHidden     bool `json:"include_hidden,omitempty" mcp:"-" help:"list hidden apps (the default)"`
	IncludeBackground bool `json:"include_background,omitempty" mcp:"-" help:"also list agents and helpers"`
}

// AppInfo is an app as replies give it.
type AppInfo struct {
	Name     string `json:"name"`
	BundleID string `json:"bundle_id"`
	PID      int    `json:"pid"`
	Active   bool   `json:"is_active"`
	Hidden   bool   `json:"is_hidden,omitempty"`
	Start    string `json:"process_start_identity_decimal"`
}

// AppList is the reply of `app list`.
type AppList struct {
	Count int       `json:"count"`
	Apps  []AppInfo `json:"apps"`
}

func flags(names []string, set ...bool) string {
	var text strings.Builder
	for i, on := range set {
		if on {
			text.WriteString(" " + names[i])
		}
	}
	return text.String()
}

// Text is one app to a line.
func (l AppList) Text() string {
	if l.Count == 0 {
		return "no apps"
	}
	return joinLines(mapped(l.Apps, func(a AppInfo) string {
		return fmt.Sprintf("%s  pid %d  %s", desktop.AppName(a.Name), a.PID, desktop.AppName(a.BundleID)) + flags([]string{"active", "hidden"}, a.Active, a.Hidden)
	}))
}

// ListApps lists the running apps.
func (o *Observer) ListApps(ctx context.Context, req AppsRequest) (AppList, error) {
	apps, err := o.platform.Inventory.Apps(ctx)
	if err != nil {
		return AppList{}, err
	}
	listed := mapped(filter(apps, func(a desktop.App) bool { return req.IncludeBackground || !a.Background }), func(a desktop.App) AppInfo {
		return AppInfo{a.Name, a.BundleID, a.PID, a.Active, a.Hidden, strconv.FormatUint(a.Start, 10)}
	})
	return AppList{len(listed), listed}, nil
}

// WindowInfo is a window as replies give it.
type WindowInfo struct {
	Title string           `json:"window_title"`
	ID    desktop.WindowID `json:"window_id"`
	// Index counts the app's windows from the front.
	Index     int              `json:"window_index"`
	App       string           `json:"app_name"`
	PID       int              `json:"pid"`
	Bounds    desktop.Rect     `json:"bounds"`
	OnScreen  bool             `json:"is_on_screen"`
	Frontmost bool             `json:"is_frontmost"`
	Key       bool             `json:"is_key"`
	Minimized bool             `json:"is_minimized,omitempty"`
	Maximized bool             `json:"is_maximized,omitempty"`
	Dialog    bool             `json:"is_dialog,omitempty"`
	Modal     bool             `json:"is_modal,omitempty"`
	Owner     desktop.WindowID `json:"owner_window_id,omitempty"`
	Space     int              `json:"space,omitempty"`
}

// String is the window's line.
func (w WindowInfo) String() string {
	return DescribeWindow(desktop.Window{ID: w.ID, Title: w.Title, App: desktop.App{Name: w.App}}) + fmt.Sprintf(" pid %d at %s", w.PID, w.Bounds) +
		flags([]string{"dialog", "modal", "focused", "minimized", "maximized", "offscreen"}, w.Dialog, w.Modal, w.Key, w.Minimized, w.Maximized, !w.OnScreen && !w.Minimized)
}

// WindowList is the reply of `window list`.
type WindowList struct {
	Windows []WindowInfo `json:"windows"`
	App     *ListedApp   `json:"target_application_info,omitempty"`
}

// ListedApp is the app whose windows were listed.
type ListedApp struct {
	Name     string `json:"app_name"`
	BundleID string `json:"bundle_id"`
	PID      int    `json:"pid"`
}

// Text is one window to a line, front to back.
func (l WindowList) Text() string {
	if len(l.Windows) == 0 {
		return "no windows"
	}
	return joinLines(mapped(l.Windows, WindowInfo.String))
}

// ListWindows lists the windows of an app, or of all apps, front to back.
func (o *Observer) ListWindows(ctx context.Context, target AppTarget) (WindowList, error) {
	windows, err := o.platform.Inventory.Windows(ctx)
	if err != nil {
		return WindowList{}, err
	}
	windows = filter(o.redact(windows), Listable)
	front := slices.IndexFunc(windows, func(w desktop.Window) bool { return w.OnScreen })
	list := WindowList{Windows: []WindowInfo{}}
	var named []desktop.App
	if target.Given() {
		apps, err := o.platform.Inventory.Apps(ctx)
		if err != nil {
			return WindowList{}, err
		}
		if named, err = target.Apps(apps, Loosely); err != nil {
			return WindowList{}, err
		}
		list.App = &ListedApp{named[0].Name, named[0].BundleID, named[0].PID}
	}
	counts := map[string]int{}
	for i, w := range windows {
		if named != nil && !slices.ContainsFunc(named, func(a desktop.App) bool { return a.Process == w.App.Process }) {
			continue
		}
		list.Windows = append(list.Windows, WindowInfo{
			Title: w.Title, ID: w.ID, Index: counts[w.App.Name], App: w.App.Name, PID: w.App.PID, Bounds: w.Bounds,
			OnScreen: w.OnScreen, Frontmost: i == front, Key: w.Focused, Minimized: w.Minimized, Maximized: w.Maximized,
			Dialog: w.Kind == desktop.DialogWindow, Modal: w.Modal, Owner: w.Owner, Space: w.Space,
		})
		counts[w.App.Name]++
	}
	return list, nil
}
