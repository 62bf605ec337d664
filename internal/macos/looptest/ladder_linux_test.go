package looptest_test

import (
	"image"
	"testing"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/standin"
)

func TestTheTextFirstLadder(t *testing.T) {
	h := start(t)
	h.text(line("state"), "com.example.browser", "Go")
	h.text(line("text", "--app", "Form"), "Row 200")
	h.text(line("find", "Row 180", "--app", "Form"), `row "Row 180" offscreen`)
	h.text(line("click", "Row 180", "--app", "Form"))
	h.text(seeForm())
	h.act(confirmed, "paste", "hi")
	h.act(unverified, "quick", "save")
	h.text(line("verify", "--text", "Count: 0", "--app", "Form"))
	h.recorded("change Rows Row 180", "change Name hi", "key Form cmd+s")
	h.inFront("Browser")
}

func TestRecognizedTextCanBeClicked(t *testing.T) {
	// Vision gets Retina pixels, and this box is on Pad.
	h := start(t, func(d *standin.Desk) {
		d.Text = []desktop.TextLine{{Text: "drawn", Box: image.Rect(700, 420, 800, 448), Confidence: 0.9}}
	})
	h.text(append(seeForm(), "--ocr"), `ocr "drawn" at 375,217`)
	h.text(line("click", "--at", "375,217", "--app", "Form"))
	h.recorded("recognize 1200x840 eeeeee", "click Pad left x1")
}
