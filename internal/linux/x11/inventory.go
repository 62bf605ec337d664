package x11

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jezek/xgb/xproto"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/linux/proc"
)

// Windows lists every window of every kind, front to back.
func (s *Server) Windows(ctx context.Context) ([]desktop.Window, error) {
	return ask(ctx, s, func(c *conn) ([]desktop.Window, error) { return c.currentWindows(ctx) })
}

// KnownWindows is [Server.Windows], but does not wait for an event that is on its way.
func (s *Server) KnownWindows(ctx context.Context) ([]desktop.Window, error) {
	return ask(ctx, s, func(c *conn) ([]desktop.Window, error) {
		if windows, ok := attached[listing](c).last(); ok {
			return windows, nil
		}
		return c.currentWindows(ctx)
	})
}

// Apps lists the programs that have a window, front to back.
func (s *Server) Apps(ctx context.Context) ([]desktop.App, error) {
	windows, err := s.Windows(ctx)
	return AppsOf(windows), err
}

// AppsOf lists the programs of some windows, in their order.
func AppsOf(windows []desktop.Window) []desktop.App {
	var apps []desktop.App
	for _, w := range windows {
		if !slices.Contains(apps, w.App) {
			apps = append(apps, w.App)
		}
	}
	return apps
}

// WindowAt names the window that a click at p would reach, or 0. A frame counts
// as the window inside it.
func (s *Server) WindowAt(ctx context.Context, p desktop.Point) (desktop.WindowID, error) {
	return ask(ctx, s, func(c *conn) (desktop.WindowID, error) {
		screen, err := c.askBounds(c.root)()
		if err != nil || !screen.Contains(p) {
			return 0, err
		}
		// The server's own hit test, which honours bounding and input shapes.
		hit, err := xproto.TranslateCoordinates(c.x, c.root, c.root, int16(p.X), int16(p.Y)).Reply()
		if err != nil || hit.Child == 0 {
			return 0, err
		}
		windows, _, err := c.scan()
		for _, w := range windows {
			if w.frame == hit.Child && w.viewable {
				return desktop.WindowID(w.id), nil
			}
		}
		return desktop.WindowID(hit.Child), err
	})
}

// frameOf is the child of the root that holds window, or window itself.
func (c *conn) frameOf(window xproto.Window) xproto.Window {
	return c.ancestry([]xproto.Window{window}).top(window)
}

func (c *conn) windows() ([]desktop.Window, error) {
	windows, _, err := c.windowsAndSources()
	return windows, err
}

func (c *conn) windowsAndSources() ([]desktop.Window, sources, error) {
	current := c.property(c.root, "_NET_CURRENT_DESKTOP")
	found, from, err := c.scan()
	if err != nil {
		return nil, from, err
	}
	space, _ := current.word()
	// Toolkits park helper windows of one pixel, or off the screen.
	found = slices.DeleteFunc(found, func(t *toplevel) bool {
		b := t.bounds
		return t.unmanaged && (b.Width*b.Height <= 1 || b.X+b.Width <= 0 || b.Y+b.Height <= 0)
	})
	programs := map[int][]*toplevel{}
	for _, t := range found {
		programs[c.programOf(t)] = append(programs[c.programOf(t)], t)
	}
	windows := make([]desktop.Window, len(found))
	members := map[int][]*desktop.Window{}
	for i, t := range found {
		here := t.space == 0 || t.space == int(space)+1
		w := desktop.Window{
			ID: desktop.WindowID(t.id), Title: t.title, Bounds: t.bounds, Focused: t.focused, Space: t.space,
			Modal:     c.inState(t, "_NET_WM_STATE_MODAL"),
			Minimized: c.inState(t, "_NET_WM_STATE_HIDDEN") || t.iconic && here,
			Maximized: c.inState(t, "_NET_WM_STATE_MAXIMIZED_VERT") && c.inState(t, "_NET_WM_STATE_MAXIMIZED_HORZ"),
		}
		w.OnScreen = t.viewable && here && !w.Minimized
		program := c.programOf(t)
		w.Kind = c.kindOf(t, programs[program])
		w.Owner = desktop.WindowID(ownerOf(t, w.Kind, found, programs[program]))
		windows[i] = w
		members[program] = append(members[program], &windows[i])
	}
	for program, own := range members {
		app := appOf(programs[program], own)
		for _, w := range own {
			w.App = app
		}
	}
	return windows, from, nil
}

// programOf groups windows by process, or by connection where the pid is unknown.
func (c *conn) programOf(t *toplevel) int { return cmp.Or(t.pid, -int(c.clientOf(t.id))) }

func (c *conn) inState(t *toplevel, state string) bool {
	return slices.Contains(t.states, uint32(c.atom(state)))
}

func (c *conn) kindOf(t *toplevel, siblings []*toplevel) desktop.WindowKind {
	dialog := t.transient || c.inState(t, "_NET_WM_STATE_MODAL")
	for _, atom := range t.types {
		switch strings.TrimPrefix(c.atomName(xproto.Atom(atom)), "_NET_WM_WINDOW_TYPE_") {
		case "DESKTOP", "DOCK", "TOOLTIP", "NOTIFICATION", "DND", "SPLASH":
			return desktop.OverlayWindow
		case "POPUP_MENU", "DROPDOWN_MENU", "COMBO":
			return desktop.PopupWindow
		case "DIALOG":
			dialog = true
		}
	}
	switch {
	case t.unmanaged && slices.ContainsFunc(siblings, func(other *toplevel) bool { return !other.unmanaged }):
		return desktop.PopupWindow
	case t.unmanaged:
		return desktop.OverlayWindow
	case dialog:
		return desktop.DialogWindow
	}
	return desktop.NormalWindow
}

// ownerOf finds the window that t belongs to. Both lists run front to back.
func ownerOf(t *toplevel, kind desktop.WindowKind, all, siblings []*toplevel) xproto.Window {
	if kind == desktop.NormalWindow {
		return 0
	}
	if t.transient && slices.ContainsFunc(all, func(other *toplevel) bool { return other.id == t.transientFor && other != t }) {
		return t.transientFor
	}
	if t.unmanaged {
		// A popup that names no owner came from the window that has the keyboard.
		var front xproto.Window
		for _, other := range slices.Backward(siblings) {
			if other.unmanaged || !other.viewable {
				continue
			}
			if front = other.id; other.focused {
				break
			}
		}
		return front
	}
	// A dialog that names no window belongs to its whole group. Only windows
	// behind it count, which keeps two such dialogs from owning each other.
	if kind == desktop.DialogWindow && t.group != 0 {
		for _, other := range all[slices.Index(all, t)+1:] {
			if other.group == t.group && !other.unmanaged && !other.transient {
				return other.id
			}
		}
	}
	return 0
}

// appOf describes the program that has these windows.
func appOf(found []*toplevel, windows []*desktop.Window) desktop.App {
	// The oldest main window names the app, so that restacking cannot rename it.
	rank := func(t *toplevel) int {
		if t.class == "" || t.unmanaged {
			return 2
		}
		if t.transient {
			return 1
		}
		return 0
	}
	main := slices.MinFunc(found, func(a, b *toplevel) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a.id, b.id)) })
	app := desktop.App{Name: AppName(main.class), BundleID: cmp.Or(main.appID, main.instance), Hidden: true, Background: true}
	app.PID = main.pid
	if process, err := proc.Identify(main.pid); err == nil {
		app.Process, app.Executable = process, proc.Executable(main.pid)
	}
	if app.Name == "" {
		app.Name = proc.Name(main.pid)
	}
	for _, w := range windows {
		app.Active = app.Active || w.Focused
		if w.Kind != desktop.OverlayWindow {
			app.Background = false
			app.Hidden = app.Hidden && w.Minimized
		}
	}
	app.Hidden = app.Hidden && !app.Background
	return app
}

// AppName turns a WM_CLASS class into what a person calls the app.
func AppName(class string) string {
	if lower := strings.ToLower(class); lower == "soffice" || strings.HasPrefix(lower, "libreoffice") {
		return "LibreOffice" // One process, with a class for each kind of document.
	}
	if parts := strings.Split(class, "."); len(parts) > 2 && !strings.ContainsAny(parts[0], " -0123456789") {
		class = parts[len(parts)-1] // A reverse domain name.
	}
	first, size := utf8.DecodeRuneInString(class)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + class[size:]
}
