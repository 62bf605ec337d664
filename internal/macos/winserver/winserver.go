// Package winserver reads what the macOS window server knows: the session,
// windows and displays. None of it waits on an application.
package winserver

import (
	"slices"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/native"
)

// Window layers.
const (
	NormalLayer = 0
	// DockLayer is the first of the layers above an app's own panels.
	DockLayer = 20
	MenuLayer = 101
)

// Window is the window server's record of a window.
type Window struct {
	ID    desktop.WindowID
	PID   int
	Owner string
	// Title is empty without the Screen Recording permission.
	Title    string
	Layer    int
	Bounds   desktop.Rect
	Alpha    float64
	OnScreen bool
	// Private marks a window that its app keeps out of captures.
	Private bool
}

// Locked reports whether the screen is locked. It fails outside a graphical
// login session.
func Locked(s *native.Scope) (bool, error) {
	session := s.Own(s.CGSessionCopyCurrentDictionary())
	if session == 0 {
		return false, desktop.Errorf(desktop.DisplayUnavailable, "this process is outside any graphical login session").
			WithHint("log in at the Mac and start Deskhand there, not over SSH or from a LaunchDaemon")
	}
	return s.Bool(s.Entry(session, s.Name("CGSSessionScreenIsLocked"))), nil
}

// InSession fails outside a graphical login session, locked or not.
func InSession(s *native.Scope) error {
	_, err := Locked(s)
	return err
}

// Unlocked fails unless a person could be using the desktop.
func Unlocked(s *native.Scope) error {
	locked, err := Locked(s)
	if locked {
		return desktop.Errorf(desktop.ScreenLocked, "the screen is locked").WithHint("ask the person to unlock it")
	}
	return err
}

// OnScreen lists the windows that show, front to back.
func OnScreen(s *native.Scope) []Window { return list(s, native.ListOnScreen|native.ListNoDesktop, 0) }

// All lists the windows that show, front to back, and then the others.
func All(s *native.Scope) []Window {
	windows := OnScreen(s)
	for _, w := range list(s, native.ListAll|native.ListNoDesktop, 0) {
		if !w.OnScreen && !slices.ContainsFunc(windows, func(o Window) bool { return o.ID == w.ID }) {
			windows = append(windows, w)
		}
	}
	return windows
}

// Find reads the current record of w.
func Find(s *native.Scope, w desktop.Window) (Window, error) {
	for _, found := range list(s, native.ListIncluding, uint32(w.ID)) {
		if found.ID == w.ID && s.Running(w.App) == nil {
			return found, nil
		}
	}
	return Window{}, desktop.Errorf(desktop.WindowNotFound, "window %d has closed", w.ID).
		WithHint("run `deskhand window list` to see what is open")
}

func list(s *native.Scope, options, window uint32) []Window {
	var windows []Window
	for _, info := range s.List(s.Own(s.CGWindowListCopyWindowInfo(options, window))) {
		var frame native.Rect
		bounds := s.Entry(info, s.WindowBounds)
		if bounds == 0 || !s.CGRectMakeWithDictionaryRepresentation(bounds, &frame) {
			continue
		}
		alpha, _ := s.Number(s.Entry(info, s.WindowAlpha))
		// A window of one point is how apps keep a window that shows nothing.
		if alpha == 0 || frame.Size.Width <= 1 || frame.Size.Height <= 1 {
			continue
		}
		windows = append(windows, Window{
			ID:       desktop.WindowID(s.Int(s.Entry(info, s.WindowNumber))),
			PID:      s.Int(s.Entry(info, s.WindowOwnerPID)),
			Owner:    s.Text(s.Entry(info, s.WindowOwnerName)),
			Title:    s.Text(s.Entry(info, s.WindowName)),
			Layer:    s.Int(s.Entry(info, s.WindowLayer)),
			Bounds:   frame.Round(),
			Alpha:    alpha,
			OnScreen: s.Bool(s.Entry(info, s.WindowOnScreen)),
			Private:  s.Int(s.Entry(info, s.WindowSharing)) == native.SharingNone,
		})
	}
	return windows
}

// Displays lists the displays that are awake, without Name and Usable.
func Displays(s *native.Scope) ([]desktop.Display, error) {
	if err := InSession(s); err != nil {
		return nil, err
	}
	var ids [32]uint32
	var count uint32
	if s.CGGetActiveDisplayList(uint32(len(ids)), &ids[0], &count) != 0 || count == 0 {
		return nil, desktop.Errorf(desktop.DisplayUnavailable, "no display is awake").WithHint("wake the display, or attach one")
	}
	displays := make([]desktop.Display, count)
	for i, id := range ids[:count] {
		displays[i] = desktop.Display{ID: id, Bounds: s.CGDisplayBounds(id).Round(), Scale: 1, Primary: id == s.CGMainDisplayID()}
		if mode := s.Own(s.CGDisplayCopyDisplayMode(id)); mode != 0 {
			displays[i].Scale = float64(s.CGDisplayModeGetPixelWidth(mode)) / float64(s.CGDisplayModeGetWidth(mode))
		}
	}
	return displays, nil
}
