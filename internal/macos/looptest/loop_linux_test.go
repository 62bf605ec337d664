package looptest_test

import (
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/standin"
)

const confirmed, unverified = "confirmed_change", "dispatched_unverified"

func seeForm() []string { return line("see", "--app", "Form") }

func TestAFormIsFilledInTheBackground(t *testing.T) {
	h := start(t, func(d *standin.Desk) { d.Denied = []desktop.Permission{desktop.ScreenRecording} })
	h.expect("SNAPSHOT_NOT_FOUND", "click", "Count", "--app", "Form")
	h.text(seeForm(), `button "Count"`, `button "Disabled" disabled`, `textField "Name"`, `comboBox "Fruit" = "Apple"`, `"Row 5"`, "+195")

	h.text(line("click", "Count", "--app", "Form"), "Count: 1")
	h.act(unverified, "click", "Nothing")
	h.act("ELEMENT_DISABLED", "click", "Disabled")
	h.act(confirmed, "type", "héllo 😀", "--on", "Name")
	h.act(confirmed, "set-value", "true", "--on", "Agree")
	h.act("confirmed_no_change", "set-value", "true", "--on", "Agree")
	h.act(confirmed, "set-value", "70", "--on", "Volume")
	h.act(confirmed, "set-value", "Cherry", "--on", "Fruit")
	h.act(confirmed, "click", "Row 2")
	h.recorded("click Count", "click Nothing", "change Name héllo 😀", "change Agree true", "change Volume 70", "change Fruit Cherry", "change Rows Row 2")

	h.act(confirmed, "scroll", "--direction", "down", "--on", "Row 2")
	h.Look(func(d *standin.Desk) {
		if d.Find("Rows area").Scroll <= 0 {
			t.Error("the table has not scrolled")
		}
	})
	output := h.text(line("set-value", "hunter2", "--on", "Password", "--app", "Form")) + h.text(append(seeForm(), "--json"))
	if strings.Contains(output, "hunter2") {
		t.Errorf("the password is in\n%s", output)
	}
	h.inFront("Browser")
}

func TestKeysAndClicksAimedAtTheWindow(t *testing.T) {
	h := start(t)
	h.text(seeForm())
	h.act(unverified, "press", "mod+s")
	h.act(unverified, "click", "Pad", "--right")
	h.recorded("key Form cmd+s", "click Pad right x1")
	h.inFront("Browser")
}

func TestMenus(t *testing.T) {
	h := start(t)
	h.text(line("menu", "list", "--app", "Form"), "Save As…", "shift+cmd+s")
	h.text(seeForm())
	h.act(unverified, "menu", "click", "File > Export > PDF")
	h.act(unverified, "menu", "click", "File > Recent > notes.txt")
	h.text(line("menu", "click", "View > Word wrap", "--app", "Form"))
	h.text(line("menu", "list", "View", "--app", "Form"), `"Word wrap" checked`)
	h.act("FOREGROUND_REQUIRED", "menu", "click", "File > Revert")
	h.act("CONFIRMATION_REQUIRED", "menu", "click", "Apple > Shut Down")
	h.recorded("menu Menu PDF", "menu Menu notes.txt", "menu Menu Word wrap")
	h.inFront("Browser")

	h.text(line("menu", "click", "File > Revert", "--app", "Form", "--foreground"))
	h.act("ELEMENT_DISABLED", "menu", "click", "File > Print")
	h.recorded("menu Menu Revert")
}

func TestMenusOfAnAppWithoutAWindow(t *testing.T) {
	h := start(t, func(d *standin.Desk) { d.Close(d.Window("Form")) })
	h.text(line("menu", "list", "--app", "Form"), "New")
	h.text(seeForm(), "no window")
	h.text(line("menu", "click", "File > New", "--app", "Form"))
	h.recorded("menu Menu New")
}

func TestASheet(t *testing.T) {
	h := start(t)
	h.text(seeForm())
	h.text(line("click", "Open dialog", "--app", "Form"), "Are you sure?")
	h.act("TARGET_BLOCKED", "set-value", "x", "--on", "e8")
	h.act(confirmed, "click", "OK")
	h.recorded("click Open dialog", "open Confirm", "close Confirm OK")

	// Return must not answer a prompt that the caller has not seen.
	h.Change(func(d *standin.Desk) { d.OpenSheet(d.Window("Form")) })
	h.act("SNAPSHOT_STALE", "press", "return")
	h.recorded("open Confirm")
}

func TestAChangedTargetIsRefused(t *testing.T) {
	h := start(t)
	h.text(seeForm())
	h.Change(func(d *standin.Desk) {
		d.Find("Count").Set("AXTitle", "Delete")
		d.Find("Nothing").Remove()
	})
	h.act("SNAPSHOT_STALE", "click", "Count")
	h.act("SNAPSHOT_STALE", "click", "Nothing")
	h.Look(func(d *standin.Desk) { d.App("Form").Hung = true })
	h.act("APP_NOT_RESPONDING", "click", "Agree")
	h.text(line("see", "--app", "Browser"), `button "Go"`)
	h.recorded()
}

func TestAWebPage(t *testing.T) {
	h := start(t)
	h.text(line("see", "--app", "Browser"), `textField "Search"`)
	h.act(confirmed, "type", "é😀", "--on", "Search")
	h.recorded("change Search é", "change Search é😀")
}

func TestPixelsOnARetinaDisplay(t *testing.T) {
	h := start(t)
	path := filepath.Join(t.TempDir(), "form.png")
	shot := h.expect("", append(seeForm(), "--path", path)...).Data.Capture
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	size, err := png.DecodeConfig(file)
	if err != nil || shot.Engine != "modern" || shot.Freshness != "first" || shot.Width != size.Width {
		t.Fatalf("the capture is %+v and the file %+v (%v)", shot, size, err)
	}

	// Count is at 20,40 in a window 600 points wide.
	at := desktop.Point{X: 100 * size.Width / 600, Y: 52 * size.Width / 600}
	h.act(confirmed, "click", "--at", at.String(), "--foreground")
	h.recorded("click Count")

	h.Look(func(d *standin.Desk) { d.FrameworkError = -3811 })
	if shot = h.expect("", append(seeForm(), "--path", path)...).Data.Capture; shot.Engine != "classic" || shot.Freshness != "changed" {
		t.Errorf("after ScreenCaptureKit failed the capture is %+v", shot)
	}
	h.expect("CAPTURE_FAILED", append(seeForm(), "--path", path, "--capture-engine", "modern")...)
	h.expect("", append(seeForm(), "--no-elements", "--no-remote", "--capture-engine", "classic", "--path", path)...)

	h.Look(func(d *standin.Desk) { d.Denied = []desktop.Permission{desktop.ScreenRecording} })
	h.expect("PERMISSION_ERROR_SCREEN_RECORDING", append(seeForm(), "--path", path)...)
	h.text(line("permissions", "status", "--all-sources"), "Terminal", "Privacy_ScreenCapture")
}

func TestRealInput(t *testing.T) {
	h := start(t, func(d *standin.Desk) { d.Missing = []string{"CGEventSetWindowLocation"} })
	h.text(seeForm())
	h.act("FOREGROUND_REQUIRED", "click", "Pad")
	h.recorded()
	h.text(line("drag", "--from", "Pad", "--to", "Nothing", "--app", "Form", "--foreground"))
	h.recorded("drop Nothing Pad")
	h.inFront("Form")
}
