package linux_test

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/testdesk"
)

type listedWindow struct {
	ID    uint64 `json:"window_id"`
	Title string `json:"window_title"`
	PID   int    `json:"pid"`
	Modal bool   `json:"is_modal"`
	Owner uint64 `json:"owner_window_id"`
}

func (w listedWindow) arg() string { return "--window-id=" + strconv.FormatUint(w.ID, 10) }

// windowsOf waits until a process has that many windows in the list.
func windowsOf(desk *testdesk.Desk, pid, count int, flags ...string) (windows []listedWindow) {
	desk.Eventually("its windows", func() bool {
		var reply struct {
			Data struct{ Windows []listedWindow }
		}
		desk.JSON(append([]string{"window", "list"}, flags...)...).OK().Decode(&reply)
		windows = slices.DeleteFunc(reply.Data.Windows, func(w listedWindow) bool { return w.PID != pid })
		return len(windows) == count
	})
	return windows
}

func refusedByName(t *testing.T, desk *testdesk.Desk, window listedWindow) {
	t.Helper()
	desk.Deskhand("see", window.arg()).OK()
	for _, line := range []string{
		"see --screenshot", "see --ocr", "see --no-elements --capture-engine classic", "press return", "press return --foreground", "click Count --middle",
		"click Count --middle --foreground", "window minimize", "window maximize", "window close",
	} {
		result := desk.JSON(append(strings.Fields(line), window.arg())...)
		if result.Error.Code != desktop.Unsupported || !strings.Contains(result.Error.Message, "Wayland") || strings.Contains(result.Error.Hint, "--foreground") {
			t.Errorf("%s gave %+v", line, result.Error)
		}
	}
}

func TestWaylandWithoutX(t *testing.T) {
	sway := testdesk.New(t).Wayland(false)
	for _, toolkit := range []testdesk.Toolkit{testdesk.GTK3, testdesk.GTK4, testdesk.Qt5} {
		t.Run(string(toolkit), func(t *testing.T) {
			desk := sway.For(t)
			form := desk.WaylandForm(toolkit)
			main := windowsOf(desk, form.PID, 1)[0]
			if other := windowsOf(desk, form.PID, 1, "--no-remote")[0]; other != main || main.Title != testdesk.FormTitle {
				t.Errorf("the host lists %+v, and another process %+v", main, other)
			}
			desk.Deskhand("see", main.arg()).OK()
			desk.Deskhand("click", "Count", main.arg(), "--expect", "Count: 1").OK()
			desk.Deskhand("set-value", "Grüße 世界", "--on", "Name", main.arg()).OK()
			if got := form.Control("Name").Value; got != "Grüße 世界" || form.Count(testdesk.Event{Kind: "click"}) != 1 {
				t.Errorf("Name is %q after %v", got, form.Events())
			}
			refusedByName(t, desk, main)

			var dialogs []uint64
			for range 2 {
				desk.Deskhand("click", "Open dialog", main.arg(), "--expect", "Are you sure?").OK()
				dialog := windowsOf(desk, form.PID, 2)[0]
				if !dialog.Modal || dialog.Owner != main.ID || slices.Contains(dialogs, dialog.ID) {
					t.Fatalf("the dialog of %d is %+v, after %v", main.ID, dialog, dialogs)
				}
				dialogs = append(dialogs, dialog.ID)
				desk.JSON("click", "Count", main.arg()).Fails(desktop.TargetBlocked)
				desk.Deskhand("click", "Cancel", main.arg()).OK()
				windowsOf(desk, form.PID, 1)
				desk.Deskhand("see", main.arg()).OK()
				desk.JSON("see", dialog.arg()).Fails(desktop.WindowNotFound)
			}
			if closed := form.Count(testdesk.Event{Kind: "close", Value: "Cancel"}); closed != 2 || form.Count(testdesk.Event{Control: "Count"}) != 1 {
				t.Errorf("the form recorded %v", form.Events())
			}
		})
	}
}

func TestAHungWaylandAppStallsNoOther(t *testing.T) {
	desk := testdesk.New(t).Wayland(false)
	hung, well := desk.WaylandForm(testdesk.GTK3), desk.WaylandForm(testdesk.GTK3)
	window, other := windowsOf(desk, hung.PID, 1)[0], windowsOf(desk, well.PID, 1)[0]
	hung.Freeze()
	if now := windowsOf(desk, hung.PID, 1)[0]; now != window {
		t.Errorf("%+v became %+v", window, now)
	}
	if unknown := windowsOf(desk, hung.PID, 1, "--no-remote")[0]; unknown.Title != "(not responding)" {
		t.Errorf("a process that never heard from it lists %+v", unknown)
	}
	desk.JSON("see", window.arg()).Fails(desktop.AppNotResponding)
	desk.Deskhand("see", other.arg()).OK()
	desk.Deskhand("click", "Count", other.arg(), "--expect", "Count: 1").OK()
	hung.Thaw()
	desk.Deskhand("see", window.arg()).OK()
	if events := hung.Events(); len(events) > 0 {
		t.Errorf("its twin's click arrived here: %v", events)
	}
}

// busy stops answering when it gets one line, and opens a dialog at the next.
const busy = `
import sys, gi
gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk
window = Gtk.Window(title="Busy", child=Gtk.Button(label="Go"))
window.show_all()
def hang(*_: object) -> None:
    sys.stdin.readline()
    print(flush=True)
    sys.stdin.readline()
    Gtk.Dialog(title="Late", transient_for=window, modal=True).show()
GLib.io_add_watch(0, GLib.PRIORITY_DEFAULT, GLib.IO_IN, hang)
Gtk.main()
`

func TestABusyWaylandAppKeepsItsWindows(t *testing.T) {
	desk := testdesk.New(t).Wayland(false)
	app := desk.Command("/usr/bin/python3", "-c", busy)
	in, inErr := app.StdinPipe()
	out, outErr := app.StdoutPipe()
	check := func(_ int, err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	check(0, errors.Join(inErr, outErr, app.Start()))
	var window listedWindow
	desk.Eventually("its first answer", func() bool {
		window = windowsOf(desk, app.Process.Pid, 1)[0]
		return window.Title == "Busy"
	})
	desk.Deskhand("see", window.arg()).OK()
	check(in.Write([]byte("\n")))
	check(out.Read(make([]byte, 1)))
	if now := windowsOf(desk, app.Process.Pid, 1)[0]; now != window {
		t.Errorf("%+v became %+v", window, now)
	}
	desk.JSON("see", window.arg()).Fails(desktop.AppNotResponding)
	check(in.Write([]byte("\n")))
	if result := desk.JSON("click", "Go", window.arg()); result.Outcome.State != "refused" {
		t.Errorf("a click behind the dialog that opened meanwhile: %v", result)
	}
	windowsOf(desk, app.Process.Pid, 2)
}

func TestXWaylandAndNativeWindowsAreBothListed(t *testing.T) {
	desk := testdesk.New(t).Wayland(true)
	native, onX11 := desk.WaylandForm(testdesk.GTK3), desk.With("GDK_BACKEND=x11").WaylandForm(testdesk.GTK3)
	var window listedWindow
	desk.Eventually("the X server's ID", func() bool {
		window = windowsOf(desk, onX11.PID, 1)[0]
		return window.ID < 1<<32
	})
	desk.Deskhand("see", window.arg()).OK()
	desk.Deskhand("click", "Count", window.arg(), "--expect", "Count: 1").OK()
	refusedByName(t, desk, windowsOf(desk, native.PID, 1)[0])
	if len(native.Events()) != 0 || len(onX11.Events()) != 1 {
		t.Errorf("the native form recorded %v, and the other %v", native.Events(), onX11.Events())
	}
}
