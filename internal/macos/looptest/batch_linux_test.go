package looptest_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/standin"
)

func TestReadingThenABatch(t *testing.T) {
	h := start(t, func(d *standin.Desk) { d.Find("Password").Set("AXValue", "dummy-secret") })
	h.text(line("state"), "Browser", "permissions granted")
	said := h.text(line("state", "--app", "Form"), "Count: 0") + h.text(line("text", "--app", "Form"), "> Row 200", "Password: (withheld)")
	if strings.Contains(said, "dummy-secret") {
		t.Errorf("the password is in\n%s", said)
	}
	h.text(line("find", "row 199", "--app", "Form"), `row "Row 199" offscreen`)
	h.act(confirmed, "action", "scrollIntoView", "--on", "Row 199")
	h.text(line("verify", "--app", "Form", "--on", "Count", "--enabled", "--title", "Form"), "satisfied")
	h.Look(func(d *standin.Desk) { d.Events = nil })

	h.text(line("batch", "--app", "Form", `[
		{"command": "set-value", "on": "Name", "value": "😀 black cat"}, {"command": "select-text", "on": "Name", "text": "black"},
		{"command": "paste", "on": "Name", "text": "white"}, {"command": "click", "on": "Open dialog"}, {"command": "click", "on": "OK"}
	]`), "5 click", `textField "Name" = (11 characters)`)
	h.recorded("change Name 😀 black cat", "change Name 😀 white cat", "click Open dialog", "open Confirm", "close Confirm OK")

	h.text(line("quick", "list", "--app", "com.apple.finder"), "goto_folder shift+cmd+g")
	h.act(unverified, "quick", "save")
	h.recorded("key Form cmd+s")
	h.inFront("Browser")
	if skill := h.text(line("learn"), "name: deskhand", "untrusted"); strings.Count(skill, "\n") > 120 {
		t.Error("the skill is over 120 lines")
	}
}

func TestPasteGivesThePasteboardBack(t *testing.T) {
	copied := [][]desktop.ClipFormat{{{Type: "public.png", Data: []byte("picture")}, {Type: "public.tiff", Data: []byte("the same")}}}
	h := start(t, func(d *standin.Desk) {
		d.Pasteboard = copied
		d.App("Form").OnKey = func(d *standin.Desk, chord string) bool {
			if chord == "cmd+v" {
				d.Find("Name").Settable["AXSelectedText"](d, string(d.Pasteboard[0][0].Data))
			}
			return chord == "cmd+v"
		}
	})
	h.text(seeForm())
	h.text(line("paste", "héllo", "--on", "Name", "--app", "Form", "--input-strategy", "synthOnly"), confirmed, "restored")
	h.recorded("change Name héllo")
	h.Look(func(d *standin.Desk) {
		if !reflect.DeepEqual(d.Pasteboard, copied) {
			t.Errorf("the pasteboard holds %q", d.Pasteboard)
		}
	})
}
