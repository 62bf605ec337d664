package looptest_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/standin"
)

func (h *host) setPolicy(policy string) {
	h.Helper()
	path := filepath.Join(os.Getenv("XDG_CONFIG_HOME"), "deskhand/policy.toml")
	if err := os.WriteFile(path, []byte(policy), 0o600); err != nil {
		h.Fatal(err)
	}
}

func (h *host) holds(what string, test func(d *standin.Desk) bool) {
	h.Helper()
	h.Look(func(d *standin.Desk) {
		if !test(d) {
			h.Errorf("it does not hold that %s", what)
		}
	})
}

func TestAppsWindowsAndTheClipboardAreManaged(t *testing.T) {
	h := start(t)
	h.expect("confirmed_change", "window", "set-bounds", "--app", "Form", "--x", "30", "--y", "40", "--width", "700", "--height", "500")
	placed := func(d *standin.Desk) bool {
		return d.Window("Form").Bounds == desktop.Rect{X: 30, Y: 40, Width: 700, Height: 500}
	}
	h.holds("the window is placed", placed)
	h.expect("confirmed_change", "window", "maximize", "--app", "Form")
	h.holds("it fills the display", func(d *standin.Desk) bool { return d.Window("Form").Bounds == d.Displays[0].Usable })
	for _, verb := range []string{"restore", "minimize", "restore"} {
		h.expect("confirmed_change", "window", verb, "--app", "Form")
	}
	h.holds("the window is back", placed)
	h.expect("confirmed_change", "app", "hide", "Form")
	h.holds("it is hidden", func(d *standin.Desk) bool { return d.App("Form").Hidden })
	h.expect("confirmed_change", "app", "unhide", "Form")
	h.text(line("app", "launch", "TextEdit"), "confirmed_change", "snapshot ")
	h.inFront("Browser")
	h.expect("confirmed_change", "app", "relaunch", "TextEdit")
	h.expect("confirmed_change", "app", "quit", "TextEdit")
	h.holds("it has quit", func(d *standin.Desk) bool { return d.App("TextEdit") == nil })
	h.text(line("app", "Form"), `button "Count"`)
	h.inFront("Form")
	h.expect("confirmed_change", "window", "close", "--app", "Browser")
	h.expect("confirmed_change", "app", "focus", "Browser")
	h.inFront("Browser")

	h.text(line("space", "list"), `space 1 "Desktop 1" active`)
	h.expect("UNSUPPORTED", "space", "switch", "--to", "2")
	h.text(line("system", "info"), "macos", "scale 2 primary")
	h.expect("confirmed_change", "clipboard", "set", "héllo", "--no-remote")
	h.holds("the pasteboard has it", func(d *standin.Desk) bool { return string(d.Pasteboard[0][0].Data) == "héllo" })
	h.text(line("clipboard", "get"), `"héllo"`)
}

func TestMaximizeBringsAMinimisedWindowBack(t *testing.T) {
	h := start(t)
	// The second time it has been maximised already.
	for range 2 {
		h.expect(confirmed, "window", "minimize", "--app", "Form")
		h.expect(confirmed, "window", "maximize", "--app", "Form")
		h.holds("it shows and fills the display", func(d *standin.Desk) bool {
			form := d.Window("Form")
			return form.Root.Attributes["AXMinimized"] == false && form.Bounds == d.Displays[0].Usable
		})
	}
}

func TestTheWayToTheRestOfAClipKeepsItsType(t *testing.T) {
	long := []byte(strings.Repeat("a", 20_000))
	h := start(t, func(d *standin.Desk) {
		d.Pasteboard = [][]desktop.ClipFormat{{
			{Type: "public.utf8-plain-text", Data: long}, {Type: "public.html", Data: long}, {Type: "public.tiff", Data: []byte("\xff")},
		}}
	})
	h.text(line("clipboard", "get"), "clipboard get --offset ")
	h.text(line("clipboard", "get", "--uti", "text/html"), `clipboard get --uti "text/html" --offset `)
	h.text(line("clipboard", "get", "--uti", "public.tiff"), `clipboard get --uti "public.tiff" --output FILE`)
}

func TestTheDockAndStatusItems(t *testing.T) {
	h := start(t, func(d *standin.Desk) {
		item := d.Find("Form in the Dock")
		activate := item.Actions["AXPress"]
		item.WithMenu(standin.Item("Hide"), standin.Item("Force Quit"))
		item.On("AXShowMenu", item.Actions["AXPress"]).On("AXPress", activate)
		delete(item.Errors, "AXPress")
	})
	menusClosed := func() {
		h.Helper()
		h.holds("no menu is open", func(d *standin.Desk) bool { return d.Windows[0].Root == nil || d.Windows[0].Layer == 0 })
	}
	h.expect("SNAPSHOT_NOT_FOUND", "dock", "launch", "Form")
	h.text(line("dock", "list"), `"Form"`, `"Browser"`)
	h.expect("SNAPSHOT_NOT_FOUND", "menubar", "click", "Form", "--snapshot", "latest")
	h.text(line("dock", "launch", "Form"), "confirmed_change", `button "Count"`)
	h.inFront("Form")
	h.text(line("dock", "right-click", "Form"), `"Hide"`, `"Force Quit"`)
	menusClosed()
	h.expect("CONFIRMATION_REQUIRED", "dock", "right-click", "Form", "--select", "Force Quit")
	h.expect("CONFIRMATION_REQUIRED", "dock", "right-click", "Form", "--select", "Force")
	h.expect("MENU_ITEM_NOT_FOUND", "dock", "right-click", "Form", "--select", "Nonesuch")
	menusClosed()
	h.recorded()
	h.expect("dispatched_unverified", "dock", "right-click", "--app", "Form", "--select", "Hide")
	h.recorded("menu Menu Hide")

	h.text(line("menubar", "list"), `"Form" of Form`)
	h.expect("dispatched_unverified", "menubar", "click", "Form", "--select", "Pause")
	h.recorded("menu Menu Pause")

	h.Change(func(d *standin.Desk) { d.Find("Browser in the Dock").Set("AXTitle", "Other") })
	h.expect("SNAPSHOT_STALE", "dock", "launch", "Browser")
	h.setPolicy(`deny_apps = ["com.example.form"]`)
	h.expect("POLICY_DENIED", "dock", "launch", "Form")
	h.expect("POLICY_DENIED", "menubar", "click", "Form")
	for _, bar := range []string{"dock", "menubar"} {
		if list := h.text(line(bar, "list"), "1 withheld"); strings.Contains(list, "Form") {
			t.Errorf("a denied app is listed:\n%s", list)
		}
	}
}

// showPanel opens an open or save panel on the form. As AppKit's does, it takes
// a path only in its Go to sheet, and asks before it replaces a file.
func showPanel(d *standin.Desk, button string) {
	app := d.App("Form")
	at := func(x, y int) desktop.Rect { return desktop.Rect{X: x, Y: y, Width: 80, Height: 24} }
	sheet := func(parent *standin.Window, title string, children ...*standin.Element) *standin.Window {
		bounds := parent.Bounds
		bounds.X, bounds.Y, bounds.Width, bounds.Height = bounds.X+10, bounds.Y+28, 300, 120
		app.Key = d.Show(&standin.Window{App: app, Parent: parent, Bounds: bounds, Root: standin.NewElement("AXSheet", title, desktop.Rect{}, children...)})
		return app.Key
	}
	var panel, above *standin.Window
	var place string
	name, goTo := standin.Field("Save As:", at(10, 10)), standin.Field("Path", at(10, 10))
	path := func() string { return filepath.Join(place, strings.ReplaceAll(name.Text("AXValue"), "/", ":")) }
	finish := func(d *standin.Desk) {
		if button == "Save" {
			_ = os.WriteFile(path(), []byte("saved"), 0o600)
		}
		d.Events = nil
		d.Record("chose", path(), "")
		d.Close(panel)
	}
	closeAbove := func(d *standin.Desk) {
		d.Close(above)
		app.Key = panel
	}
	parts := []*standin.Element{standin.PopUp("Where:", at(10, 40), "Documents"), standin.Button("Cancel", at(100, 80)),
		standin.Button(button, at(200, 80), func(d *standin.Desk) {
			if _, err := os.Stat(path()); err != nil || button != "Save" {
				finish(d)
				return
			}
			above = sheet(panel, "", standin.Label("“"+filepath.Base(path())+"” already exists.", at(10, 10)),
				standin.Button("Cancel", at(100, 80), closeAbove), standin.Button("Replace", at(200, 80), closeAbove, finish))
		})}
	if button == "Save" {
		parts = append(parts, name)
	}
	panel = sheet(d.Window("Form"), button+" panel", parts...)
	app.OnKey = func(d *standin.Desk, chord string) bool {
		switch chord {
		case "shift+cmd+g":
			above = sheet(panel, "Go to", goTo.Set("AXFocused", true))
		case "return":
			place = goTo.Text("AXValue")
			closeAbove(d)
		}
		return true
	}
}

func TestOpenAndSavePanels(t *testing.T) {
	h, path := start(t), filepath.Join(t.TempDir(), "report.txt")
	for _, step := range [][]string{{"Save"}, {"Save", "--overwrite"}, {"Open"}} {
		h.Change(func(d *standin.Desk) { showPanel(d, step[0]) })
		h.text(line("dialog", "list", "--app", "Form"), `button "`+step[0]+`"`)
		if len(step) > 1 {
			h.act("FILE_EXISTS", "dialog", "file", path)
		}
		h.act("confirmed_change", append(line("dialog", "file", path), step[1:]...)...)
		h.recorded("chose " + path)
	}
	h.inFront("Browser")
}

func TestADialogThatAsksSomethingElseIsNotAnswered(t *testing.T) {
	h := start(t, func(d *standin.Desk) { d.OpenSheet(d.Window("Form")) })
	h.text(line("dialog", "list", "--app", "Form"), "Are you sure?")
	h.Change(func(d *standin.Desk) { d.Find("Are you sure?").Set("AXValue", "Erase everything?") })
	h.act("SNAPSHOT_STALE", "dialog", "click", "OK")
	h.act("confirmed_change", "dialog", "dismiss")
	h.recorded("open Confirm", "close Confirm Cancel")
}
