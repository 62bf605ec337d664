package x11_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/linux/x11"
)

func windowArgument(w desktop.Window) string { return strconv.FormatUint(uint64(w.ID), 10) }

// geometry asks xwininfo where a window is.
func (d *desk) geometry(t *testing.T, w desktop.Window) desktop.Rect {
	t.Helper()
	var n []int
	for _, match := range regexp.MustCompile(`(?:Absolute upper-left .|Width|Height): +(-?\d+)`).FindAllStringSubmatch(d.run(t, "xwininfo", "-id", windowArgument(w)), -1) {
		value, _ := strconv.Atoi(match[1])
		n = append(n, value)
	}
	return desktop.Rect{X: n[0], Y: n[1], Width: n[2], Height: n[3]}
}

func (d *desk) windowAt(t *testing.T, p desktop.Point) desktop.WindowID {
	t.Helper()
	id, err := d.WindowAt(t.Context(), p)
	deskOK(t, err)
	return id
}

func TestWindowsAreListedFrontToBack(t *testing.T) {
	d := deskStart(t)
	deskEqual(t, "the count on an empty desktop", len(d.list(t)), 0)
	terminal, gtk := d.appStart(t, "xterm"), d.appStart(t, "gtk")
	deskOK(t, d.SetBounds(t.Context(), terminal.Window, gtk.Bounds))
	for _, order := range [][2]*app{{gtk, terminal}, {terminal, gtk}, {gtk, terminal}} {
		front, back := order[0], order[1]
		deskOK(t, d.Activate(t.Context(), front.Window))
		deskEqual(t, "the active window", strings.TrimSpace(d.run(t, "xdotool", "getwindowfocus")), windowArgument(front.Window))
		windows := d.list(t)
		if len(windows) != 2 || windows[0].ID != front.ID || !windows[0].Focused || !windows[0].App.Active || windows[1].ID != back.ID || windows[1].Focused {
			t.Fatalf("with %q in front the windows are %+v", front.Title, windows)
		}
		deskEqual(t, "the window under the middle", d.windowAt(t, gtk.Bounds.Center()), front.ID)
	}
	deskEqual(t, "the bounds", d.now(t, gtk.ID).Bounds, d.geometry(t, gtk.Window))
	deskEqual(t, "the window under the title bar", d.windowAt(t, desktop.Point{X: gtk.Bounds.Center().X, Y: gtk.Bounds.Y - 8}), gtk.ID)
	deskEqual(t, "the window on the bare desktop", d.windowAt(t, desktop.Point{X: 1, Y: 1}), 0)
	deskEqual(t, "the window beyond the screen", d.windowAt(t, desktop.Point{X: 1<<16 + gtk.Bounds.Center().X, Y: gtk.Bounds.Center().Y}), 0)

	apps, err := d.Apps(t.Context())
	deskOK(t, err)
	if len(apps) != 2 || apps[1].Name != "XTerm" || apps[1].BundleID != "xterm" || apps[1].Executable != "/usr/bin/xterm" || apps[1].Start == 0 {
		t.Errorf("the apps are %+v", apps)
	}
}

func TestTheKeptListOfWindowsMissesNoChange(t *testing.T) {
	d := deskStart(t)
	apps := []*app{d.appStart(t, "xterm"), d.appStart(t, "gtk")}
	scanned := func() []desktop.Window {
		server := d.another(t)
		defer server.Close()
		windows, err := server.Windows(t.Context())
		deskOK(t, err)
		return windows
	}
	random := rand.New(rand.NewPCG(1, 1))
	for step := range 60 {
		id, n := windowArgument(apps[random.IntN(len(apps))].Window), strconv.Itoa(100+step)
		changes := [][]string{
			{"xdotool", "windowmove", id, n, n}, {"xdotool", "windowsize", id, n, n}, {"xdotool", "set_window", "--name", n, id},
			{"xdotool", "windowminimize", id}, {"xdotool", "windowactivate", id}, {"xdotool", "windowraise", id},
			{"xdotool", "set_desktop", strconv.Itoa(step % 2)}, {"wmctrl", "-i", "-r", id, "-b", "toggle,shaded"},
			{"xprop", "-id", id, "-f", "_GTK_APPLICATION_ID", "8u", "-set", "_GTK_APPLICATION_ID", n},
		}
		change := changes[random.IntN(len(changes))]
		d.run(t, change...)
		// The window manager takes its time, so only a list between two equal scans can be judged.
		deskEventually(t, "the windows' rest", func() (bool, any) {
			before, kept, after := scanned(), d.list(t), scanned()
			if slices.Equal(before, after) && !slices.Equal(kept, after) {
				t.Fatalf("after %q the list is %+v, and a scan gives %+v", change, kept, after)
			}
			return slices.Equal(before, after), after
		})
	}
}

func TestMenusAndDialogsKnowTheirOwner(t *testing.T) {
	d := deskStart(t)
	a := d.appStart(t, "gtk")
	d.send(t, a.Window, chords(t, "f3")...)
	menu := d.find(t, "the menu", func(w desktop.Window) bool { return w.Kind == desktop.PopupWindow })
	deskEqual(t, "the menu's owner", menu.Owner, a.ID)
	deskEqual(t, "the menu's app", menu.App, d.now(t, a.ID).App)
	deskEqual(t, "the window under the menu", d.windowAt(t, menu.Bounds.Center()), menu.ID)
	deskOK(t, d.Activate(t.Context(), menu))
	deskOK(t, d.Activate(t.Context(), a.Window))
	deskEqual(t, "the front window", d.list(t)[0].ID, menu.ID)

	d.send(t, a.Window, chords(t, "escape", "f2")...)
	dialog := d.find(t, "the dialog", func(w desktop.Window) bool { return w.Title == "Question" })
	deskEqual(t, "the dialog", fmt.Sprint(dialog.Kind, dialog.Modal, dialog.Owner), fmt.Sprint(desktop.DialogWindow, true, a.ID))
	d.run(t, "xprop", "-id", windowArgument(dialog), "-f", "WM_TRANSIENT_FOR", "32c", "-set", "WM_TRANSIENT_FOR", "0")
	deskEqual(t, "the owner of a group's dialog", d.now(t, dialog.ID).Owner, a.ID)
}

func TestClicksPassThroughAnOverlayWithNoInputShape(t *testing.T) {
	d := deskStart(t)
	a := d.appStart(t, "gtk")
	d.spawn(t, "/usr/bin/python3", "-c", `from PyQt5.QtWidgets import *; from PyQt5.QtCore import Qt
app = QApplication([]); w = QWidget(None, Qt.ToolTip); w.setGeometry(0, 0, 1280, 800); w.show(); app.exec()`)
	overlay := d.find(t, "the overlay", func(w desktop.Window) bool { return w.Kind == desktop.OverlayWindow })
	deskEqual(t, "its app being in the background", overlay.App.Background, true)
	deskEqual(t, "the front window", d.list(t)[0].ID, overlay.ID)
	deskEqual(t, "the window on top", d.windowAt(t, a.Bounds.Center()), overlay.ID)
	d.run(t, "/usr/bin/python3", "testdata/xlib.py", "unshape", windowArgument(overlay))
	deskEqual(t, "the window under it", d.windowAt(t, a.Bounds.Center()), a.ID)
	d.send(t, a.Window, chars("a")...)
	a.expect(t, "text", "a")
}

func TestADesktopWithoutAWindowManagerWorks(t *testing.T) {
	d := deskStart(t)
	first := d.appStart(t, "xterm")
	deskOK(t, syscall.Kill(d.own(t, "openbox"), syscall.SIGKILL))
	deskEventually(t, "the manager's end", func() (bool, any) {
		name, err := d.WindowManager(t.Context())
		return name == "" && err == nil, name
	})
	second := d.appStart(t, "gtk")
	d.send(t, second.Window, chars("two")...)
	deskOK(t, d.Activate(t.Context(), first.Window))
	d.send(t, first.Window, chars("one")...)
	first.expect(t, "text", "one")
	second.expect(t, "text", "two")
	deskEqual(t, "the front window", d.list(t)[0].ID, first.ID)
	bounds := desktop.Rect{X: 30, Y: 40, Width: 300, Height: 200}
	deskOK(t, d.SetBounds(t.Context(), second.Window, bounds))
	deskEqual(t, "the bounds", d.geometry(t, second.Window), bounds)
	deskRefused(t, d.Minimize(t.Context(), first.Window), desktop.Unsupported)
	_, err := d.ListSpaces(t.Context())
	deskRefused(t, err, desktop.Unsupported)
}

func TestWindowControlIsDoneWhenItReturns(t *testing.T) {
	d := deskStart(t)
	a, ctx := d.appStart(t, "gtk"), t.Context()
	state := func(want string) {
		t.Helper()
		w, told := d.now(t, a.ID), d.run(t, "xprop", "-id", windowArgument(a.Window), "_NET_WM_STATE")
		deskEqual(t, "the state", fmt.Sprint(w.Minimized, w.Maximized), want)
		deskEqual(t, "the manager's state", fmt.Sprint(strings.Contains(told, "HIDDEN"), strings.Contains(told, "MAXIMIZED")), want)
		deskEqual(t, "being on screen", w.OnScreen, !w.Minimized)
		deskEqual(t, "the app being hidden", w.App.Hidden, w.Minimized)
	}
	deskOK(t, d.Maximize(ctx, a.Window))
	state("false true")
	deskOK(t, d.Minimize(ctx, a.Window))
	state("true true")
	deskOK(t, d.Restore(ctx, a.Window))
	state("false true")
	deskOK(t, d.Restore(ctx, a.Window))
	state("false false")
	deskOK(t, d.Maximize(ctx, a.Window))
	bounds := desktop.Rect{X: -20, Y: 90, Width: 333, Height: 222}
	deskOK(t, d.SetBounds(ctx, a.Window, bounds))
	deskEqual(t, "the bounds", d.now(t, a.ID).Bounds, bounds)
	deskEqual(t, "the manager's bounds", d.geometry(t, a.Window), bounds)
	deskRefused(t, d.SetBounds(ctx, a.Window, desktop.Rect{Width: 1 << 16, Height: 5}), desktop.InvalidCoordinates)
	deskOK(t, d.Minimize(ctx, a.Window))
	deskEqual(t, "the bounds when minimised", d.now(t, a.ID).Bounds, bounds)
	deskOK(t, d.Activate(ctx, a.Window))
	deskEqual(t, "the bounds when brought back", d.now(t, a.ID).Bounds, bounds)
	state("false false")

	deskOK(t, d.CloseWindow(ctx, a.Window))
	a.expect(t, "events", "asked to close\n")
	deskEventually(t, "the close", func() (bool, any) { return desktop.HasCode(d.Minimize(ctx, a.Window), desktop.WindowNotFound), nil })
	deskRefused(t, d.Activate(ctx, a.Window), desktop.WindowNotFound)
}

func TestWorkspaces(t *testing.T) {
	d := deskStart(t)
	a, ctx := d.appStart(t, "xterm"), t.Context()
	deskOK(t, d.MoveToSpace(ctx, a.Window, 3))
	w := d.now(t, a.ID)
	deskEqual(t, "space, on screen and minimised", fmt.Sprint(w.Space, w.OnScreen, w.Minimized), "3 false false")
	deskEqual(t, "the manager's space", d.run(t, "xdotool", "get_desktop_for_window", windowArgument(w)), "2\n")
	deskOK(t, d.SwitchSpace(ctx, 2))
	deskEqual(t, "the manager's current space", d.run(t, "xdotool", "get_desktop"), "1\n")
	deskOK(t, d.Activate(ctx, w))
	spaces, err := d.ListSpaces(ctx)
	deskOK(t, err)
	deskEqual(t, "the active space", slices.IndexFunc(spaces, func(s desktop.Space) bool { return s.Active }), 2)
	deskEqual(t, "the count", fmt.Sprintln(len(spaces)), d.run(t, "xdotool", "get_num_desktops"))
	deskRefused(t, d.SwitchSpace(ctx, len(spaces)+1), desktop.InvalidArgument)
	deskRefused(t, d.MoveToSpace(ctx, w, 0), desktop.InvalidArgument)
}

func TestWatchSignalsEachKindOfChange(t *testing.T) {
	d := deskStart(t)
	other, a := d.appStart(t, "xterm"), d.appStart(t, "xterm")
	for what, change := range map[string]func(){
		"a title": func() { d.run(t, "xdotool", "set_window", "--name", "new", windowArgument(a.Window)) },
		"a move":  func() { d.run(t, "xdotool", "windowmove", windowArgument(other.Window), "7", "70") },
		"focus":   func() { d.run(t, "xdotool", "windowfocus", windowArgument(other.Window)) },
		"a window": func() {
			d.appStart(t, "xterm")
			deskOK(t, d.Activate(t.Context(), a.Window))
		},
	} {
		ctx, stop := context.WithCancel(t.Context())
		changed, err := d.another(t).Watch(ctx, a.Window)
		deskOK(t, err)
		change()
		deskEventually(t, "news of "+what, func() (bool, any) { return len(changed) > 0, nil })
		stop()
	}
}

func TestAppNames(t *testing.T) {
	for class, want := range map[string]string{
		"Mousepad": "Mousepad", "org.xfce.mousepad": "Mousepad", "libreoffice-calc": "LibreOffice", "Soffice": "LibreOffice",
		"FeatherPad": "FeatherPad", "Gimp-2.10.1": "Gimp-2.10.1", "tool.py": "Tool.py", "": "",
	} {
		deskEqual(t, "the name for "+class, x11.AppName(class), want)
	}
}
