package see

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/deskhand/deskhand/desktop"
)

// AppTarget names an application.
type AppTarget struct {
	App string `json:"app,omitempty" help:"app name, bundle ID or PID:n"`
	PID int    `json:"pid,omitempty" help:"process ID"`
}

// Target names a window. With nothing set it is the front window.
type Target struct {
	AppTarget
	WindowID    desktop.WindowID `json:"window_id,omitempty" help:"window ID"`
	WindowTitle string           `json:"window_title,omitempty" help:"window title, or a unique part of it"`
	WindowIndex *int             `json:"window_index,omitempty" mcp:"-" help:"position in the app's window list, from 0"`
}

// Matching says how closely a name must match.
type Matching int

const (
	// Loosely also takes a unique part of an app's name. It is for reading.
	Loosely Matching = iota
	// Exactly is for anything that changes the desktop.
	Exactly
)

// Given reports whether any of the app flags is set.
func (t AppTarget) Given() bool { return t.App != "" || t.PID != 0 }

// Given reports whether any of the target flags is set.
func (t Target) Given() bool { return t.AppTarget.Given() || t.namesWindow() }

func (t Target) namesWindow() bool {
	return t.WindowID != 0 || t.WindowTitle != "" || t.WindowIndex != nil
}

func (t AppTarget) pid() (int, error) {
	digits, ok := strings.CutPrefix(strings.ToUpper(t.App), "PID:")
	pid, err := strconv.Atoi(digits)
	switch {
	case t.PID < 0, ok && (err != nil || pid <= 0):
		return 0, desktop.Errorf(desktop.InvalidArgument, "a process ID is a positive number").WithHint("run `deskhand app list`")
	case t.PID != 0 && t.App != "" && (!ok || pid != t.PID):
		return 0, desktop.Errorf(desktop.InvalidArgument, "--app and --pid exclude each other").WithHint("give one of them")
	case ok:
		return pid, nil
	}
	return t.PID, nil
}

// Validate refuses flags that contradict each other.
func (t AppTarget) Validate() error {
	_, err := t.pid()
	return err
}

// Validate refuses flags that contradict each other.
func (t Target) Validate() error {
	switch {
	case Count(t.WindowID != 0, t.WindowTitle != "", t.WindowIndex != nil) > 1:
		return desktop.Errorf(desktop.InvalidArgument, "--window-id, --window-title and --window-index exclude each other").WithHint("give one of them")
	case t.WindowIndex != nil && !t.AppTarget.Given():
		return desktop.Errorf(desktop.InvalidArgument, "--window-index needs an app").WithHint("add --app or --pid")
	}
	return t.AppTarget.Validate()
}

// Count counts the conditions that hold, for flags that exclude each other.
func Count(conditions ...bool) int {
	n := 0
	for _, holds := range conditions {
		if holds {
			n++
		}
	}
	return n
}

// Apps picks the apps that t names. Several processes can share a name.
func (t AppTarget) Apps(apps []desktop.App, how Matching) ([]desktop.App, error) {
	pid, err := t.pid()
	if err != nil {
		return nil, err
	}
	name := strings.ToLower(t.App)
	found := filter(apps, func(a desktop.App) bool {
		if pid != 0 {
			return a.PID == pid
		}
		return strings.ToLower(a.Name) == name || strings.ToLower(a.BundleID) == name
	})
	if len(found) > 0 {
		return found, nil
	}
	near := filter(apps, func(a desktop.App) bool {
		return pid == 0 && strings.Contains(strings.ToLower(a.Name+"\n"+a.BundleID), name)
	})
	switch {
	case how == Loosely && len(near) > 0 && !slices.ContainsFunc(near, func(a desktop.App) bool { return a.Name != near[0].Name }):
		return near, nil
	case how == Loosely && len(near) > 0:
		return nil, desktop.Errorf(desktop.AmbiguousTarget, "%s is part of several apps' names", desktop.Quote(t.App)).
			WithCandidates(describeApps(near)).WithHint("give the whole name, or --pid")
	case pid != 0:
		return nil, desktop.Errorf(desktop.AppNotFound, "no app with a window has pid %d", pid).WithHint("run `deskhand app list`")
	case len(near) == 0:
		near = filter(apps, func(a desktop.App) bool { return !a.Background })
	}
	return nil, desktop.Errorf(desktop.AppNotFound, "no running app is called %s", desktop.Quote(t.App)).
		WithCandidates(describeApps(near)).WithHint("give a whole name from `deskhand app list`, or start it with `deskhand app launch`")
}

// One picks the single process that t names.
func (t AppTarget) One(apps []desktop.App, how Matching) (desktop.App, error) {
	found, err := t.Apps(apps, how)
	if err != nil {
		return desktop.App{}, err
	}
	if len(found) > 1 {
		return desktop.App{}, desktop.Errorf(desktop.AmbiguousTarget, "%d processes are called %s", len(found), desktop.Quote(t.App)).
			WithCandidates(describeApps(found)).WithHint("choose one with --pid")
	}
	return found[0], nil
}

func describeApps(apps []desktop.App) []string {
	return mapped(apps, func(a desktop.App) string { return fmt.Sprintf("%s pid %d", desktop.AppName(a.Name), a.PID) })
}

// longestTitle is in bytes, and leaves some of the least budget for elements.
const longestTitle = 140

// DescribeWindow names a window as replies do.
func DescribeWindow(w desktop.Window) string {
	if w.ID == 0 {
		return desktop.AppName(w.App.Name)
	}
	return fmt.Sprintf("%s  window %d %s", desktop.AppName(w.App.Name), w.ID, desktop.QuoteWithin(w.Title, longestTitle))
}

// Listable reports whether a window can be named as a target.
func Listable(w desktop.Window) bool {
	return w.Kind == desktop.NormalWindow || w.Kind == desktop.DialogWindow
}

func appsOf(windows []desktop.Window) []desktop.App {
	var apps []desktop.App
	seen := map[desktop.App]bool{}
	for _, w := range windows {
		if !seen[w.App] {
			seen[w.App], apps = true, append(apps, w.App)
		}
	}
	return apps
}

// Windows picks every window that t could mean, front to back.
func (t Target) Windows(windows []desktop.Window, how Matching) ([]desktop.Window, error) {
	found := filter(windows, func(w desktop.Window) bool { return Listable(w) || w.ID == t.WindowID })
	if t.AppTarget.Given() {
		apps, err := t.Apps(appsOf(found), how)
		if err != nil {
			return nil, err
		}
		found = filter(found, func(w desktop.Window) bool { return slices.Contains(apps, w.App) })
	}
	among := found
	switch title := strings.ToLower(t.WindowTitle); {
	case t.WindowID != 0:
		found = filter(among, func(w desktop.Window) bool { return w.ID == t.WindowID })
	case t.WindowIndex != nil:
		found = among[min(max(*t.WindowIndex, 0), len(among)):min(max(*t.WindowIndex+1, 0), len(among))]
	case title != "":
		if found = filter(among, func(w desktop.Window) bool { return strings.ToLower(w.Title) == title }); len(found) == 0 {
			found = filter(among, func(w desktop.Window) bool { return strings.Contains(strings.ToLower(w.Title), title) })
		}
	}
	if len(found) == 0 {
		message := "no window matches"
		if len(among) == 0 {
			message = "no window is open"
		}
		return nil, desktop.Errorf(desktop.WindowNotFound, "%s", message).WithHint("run `deskhand window list`")
	}
	return found, nil
}

// Window picks the one window that t names. Reading an app takes its front
// window; anything else needs there to be only one, its dialogs aside.
func (t Target) Window(windows []desktop.Window, how Matching) (desktop.Window, error) {
	found, err := t.Windows(windows, how)
	if err != nil {
		return desktop.Window{}, err
	}
	if !t.namesWindow() {
		front := found[max(0, slices.IndexFunc(found, func(w desktop.Window) bool { return w.OnScreen }))]
		if at := slices.IndexFunc(found, func(w desktop.Window) bool { return w.Focused }); at >= 0 {
			front = found[at]
		}
		if how == Loosely {
			return rootOf(front, found), nil
		}
		found = filter(found, func(w desktop.Window) bool { return rootOf(w, found).ID == w.ID })
	}
	if len(found) > 1 {
		return desktop.Window{}, desktop.Errorf(desktop.AmbiguousTarget, "%d windows match", len(found)).
			WithCandidates(mapped(found, DescribeWindow)).WithHint("choose one with --window-id")
	}
	return found[0], nil
}

func filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func mapped[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// Agrees checks that t, if given, can mean the window that a snapshot covers.
func (t Target) Agrees(w desktop.Window, windows []desktop.Window) error {
	if !t.Given() || w.ID == 0 {
		return nil
	}
	named, err := t.Windows(windows, Loosely)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(named, func(other desktop.Window) bool { return other.ID == w.ID || other.OwnedBy(w.ID, windows) }) {
		return nil
	}
	return desktop.Errorf(desktop.InvalidArgument, "the snapshot is of %s, which is not the window that the flags name", DescribeWindow(w)).
		WithHint("leave out the window's flags, or run `deskhand see` on that window")
}
