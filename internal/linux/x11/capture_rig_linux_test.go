package x11_test

import (
	"bytes"
	"image/color"
	"image/png"
	"testing"

	"github.com/deskhand/deskhand/capture"
	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/linux/ocr"
	"github.com/deskhand/deskhand/internal/linux/x11"
	"github.com/deskhand/deskhand/internal/testdesk"
)

var (
	captureRed   = color.RGBA{255, 0, 0, 255}
	captureGreen = color.RGBA{0, 255, 0, 255}
	captureBlue  = color.RGBA{0, 0, 255, 255}
	captureGrey  = color.RGBA{128, 128, 128, 255}
)

// captureRig captures one window on the process's own display.
type captureRig struct {
	t       *testing.T
	server  *x11.Server
	service *capture.Service
	id      desktop.WindowID
}

func captureConnect(t *testing.T, id desktop.WindowID) *captureRig {
	t.Helper()
	server := x11.New()
	t.Cleanup(func() { _ = server.Close() })
	return &captureRig{t, server, capture.New(&desktop.Platform{Inventory: server, Capturer: server, OCR: ocr.Tesseract{}}, nil), id}
}

func captureForm(t *testing.T, toolkit testdesk.Toolkit) (*testdesk.Desk, *testdesk.Form, *captureRig) {
	t.Helper()
	d := testdesk.New(t)
	d.Enter()
	form := d.Form(toolkit)
	return d, form, captureConnect(t, form.ID)
}

func (r *captureRig) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *captureRig) request(engine string) capture.Request {
	r.t.Helper()
	windows, err := r.server.Windows(r.t.Context())
	r.check(err)
	req := capture.Request{Options: capture.Options{Engine: engine}, Windows: windows}
	for _, w := range windows {
		if w.ID == r.id {
			req.Window = &w
		} else if w.Owner == r.id {
			req.Attached = append(req.Attached, w)
		}
	}
	return req
}

func (r *captureRig) window() desktop.Window { return *r.request("").Window }

func (r *captureRig) take(engine string) *capture.Shot {
	r.t.Helper()
	shot, err := r.service.Take(r.t.Context(), r.request(engine))
	r.check(err)
	return shot
}

// expect captures once, and checks the colour at a screen point and the verdict.
func (r *captureRig) expect(engine string, at desktop.Point, want color.RGBA, freshness capture.Freshness) *capture.Shot {
	r.t.Helper()
	shot := r.take(engine)
	if got := r.colour(shot, at); got != want || shot.Info.Freshness != freshness {
		r.t.Errorf("%s: got %v and %+v, want %v and %s", engine, got, shot.Info, want, freshness)
	}
	return shot
}

func (r *captureRig) colour(shot *capture.Shot, at desktop.Point) color.Color {
	r.t.Helper()
	img, err := png.Decode(bytes.NewReader(shot.Bytes))
	r.check(err)
	return img.At(at.X-shot.Context.Bounds.X, at.Y-shot.Context.Bounds.Y)
}

func (r *captureRig) refused(engine string, code desktop.Code) {
	r.t.Helper()
	if _, err := r.service.Take(r.t.Context(), r.request(engine)); !desktop.HasCode(err, code) || desktop.AsError(err).Hint == "" {
		r.t.Errorf("%s: got %#v, want %s with a hint", engine, err, code)
	}
}
