package ocr_test

import (
	"image"
	"image/color"
	"image/draw"
	"strings"
	"testing"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/linux/ocr"
)

func blankPage() *image.RGBA {
	page := image.NewRGBA(image.Rect(0, 0, 480, 160))
	draw.Draw(page, page.Rect, image.NewUniform(color.Gray{Y: 240}), image.Point{}, draw.Src)
	return page
}

func TestReadsEachLabelOnLightAndDarkPanels(t *testing.T) {
	parsed, err := opentype.Parse(goregular.TTF)
	if err != nil {
		t.Fatal(err)
	}
	face, err := opentype.NewFace(parsed, &opentype.FaceOptions{Size: 14, DPI: 72})
	if err != nil {
		t.Fatal(err)
	}
	labels := []struct {
		text       string
		box        image.Rectangle
		paper, ink uint8
	}{
		{"Save changes before closing?", image.Rect(0, 0, 480, 40), 30, 230},
		{"Discard", image.Rect(20, 100, 90, 130), 210, 0},
		{"Keep editing", image.Rect(96, 100, 200, 130), 210, 120},
		{"Save", image.Rect(206, 100, 266, 130), 90, 255},
	}
	page := blankPage()
	for _, label := range labels {
		draw.Draw(page, label.box, image.NewUniform(color.Gray{Y: label.paper}), image.Point{}, draw.Src)
		pen := font.Drawer{Dst: page, Src: image.NewUniform(color.Gray{Y: label.ink}), Face: face, Dot: fixed.P(label.box.Min.X+12, label.box.Min.Y+20)}
		pen.DrawString(label.text)
	}
	lines, err := ocr.Tesseract{}.Recognize(t.Context(), page)
	if err != nil || len(lines) != len(labels) {
		t.Fatalf("got %v, %v; want %d lines", lines, err, len(labels))
	}
	for i, label := range labels {
		if got := lines[i]; got.Text != label.text || !got.Box.In(label.box) || got.Confidence < 0.5 || got.Confidence > 1 {
			t.Errorf("line %d is %v, want %q within %v", i, got, label.text, label.box)
		}
	}
}

func TestBlankImageHasNoLines(t *testing.T) {
	if lines, err := (ocr.Tesseract{}).Recognize(t.Context(), blankPage()); err != nil || len(lines) != 0 {
		t.Errorf("got %v, %v", lines, err)
	}
}

func TestMissingPartsNameTheirPackage(t *testing.T) {
	for variable, code := range map[string]desktop.Code{"PATH": desktop.Unsupported, "TESSDATA_PREFIX": desktop.CaptureFailed} {
		t.Run(variable, func(t *testing.T) {
			t.Setenv(variable, t.TempDir())
			_, err := ocr.Tesseract{}.Recognize(t.Context(), blankPage())
			if !desktop.HasCode(err, code) || !strings.Contains(desktop.AsError(err).Hint, "tesseract-ocr-eng") {
				t.Errorf("got %#v, want %s with the package in the hint", err, code)
			}
		})
	}
}
