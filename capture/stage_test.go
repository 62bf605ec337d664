package capture

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"testing"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
)

var (
	white = color.RGBA{255, 255, 255, 255}
	black = color.RGBA{0, 0, 0, 255}
	red   = color.RGBA{255, 0, 0, 255}
	green = color.RGBA{0, 255, 0, 255}
	blue  = color.RGBA{0, 0, 255, 255}
	blank = color.RGBA{128, 128, 128, 255}
)

// stage is a desktop in memory. Its two engines give different byte orders and
// put noise in the spare byte, as real ones may.
type stage struct {
	desktop.Inventory
	scale   int
	windows []desktop.Window
	content map[desktop.WindowID]*image.RGBA
	broken  map[desktop.Engine]error
	paint   desktop.Paint
	// repaint runs when a repaint is asked for. If nil, the app is hung.
	repaint func()
	noise   byte
	held    int
	journal map[string]receipts.CaptureMark
}

func newStage(t *testing.T) *stage {
	t.Helper()
	s := &stage{scale: 1, content: map[desktop.WindowID]*image.RGBA{}, broken: map[desktop.Engine]error{}, journal: map[string]receipts.CaptureMark{}}
	t.Cleanup(func() {
		if s.held != 0 {
			t.Errorf("%d frames were not released", s.held)
		}
	})
	return s
}

func rect(x, y, width, height int) desktop.Rect {
	return desktop.Rect{X: x, Y: y, Width: width, Height: height}
}

// open puts a window in front. It is its own process unless it has an owner.
func (s *stage) open(id, owner desktop.WindowID, bounds desktop.Rect, colour color.RGBA) *image.RGBA {
	w := desktop.Window{ID: id, Owner: owner, Bounds: bounds, OnScreen: true}
	w.App.PID = int(id)
	if owner != 0 {
		w.Kind, w.App.PID = desktop.DialogWindow, int(owner)
	}
	s.windows = slices.Insert(s.windows, 0, w)
	s.content[id] = image.NewRGBA(image.Rect(0, 0, bounds.Width*s.scale, bounds.Height*s.scale))
	paint(s.content[id], s.content[id].Rect, colour)
	return s.content[id]
}

func (s *stage) window(id desktop.WindowID) *desktop.Window {
	return &s.windows[desktop.IndexOfWindow(s.windows, id)]
}

func (s *stage) service() *Service {
	return New(&desktop.Platform{Inventory: s, Capturer: s, OCR: s}, s)
}

// take captures window id, or the screen for 0, with a new Service, as a
// process of its own would.
func (s *stage) take(t *testing.T, id desktop.WindowID, req Request) *Shot {
	t.Helper()
	shot, err := s.try(t, id, req)
	if err != nil {
		t.Fatal(err)
	}
	s.journal[shot.Mark.Key] = shot.Mark
	return shot
}

func (s *stage) try(t *testing.T, id desktop.WindowID, req Request) (*Shot, error) {
	t.Helper()
	req.Windows = slices.Clone(s.windows)
	for _, w := range s.windows {
		if w.ID == id {
			req.Window = &w
		} else if w.Owner == id && id != 0 {
			req.Attached = append(req.Attached, w)
		}
	}
	return s.service().Take(t.Context(), req)
}

func (s *stage) LastCapture(key string) (receipts.CaptureMark, bool) {
	mark, ok := s.journal[key]
	return mark, ok
}

func (s *stage) Windows(context.Context) ([]desktop.Window, error) { return s.windows, nil }

func (s *stage) Displays(context.Context) ([]desktop.Display, error) {
	return []desktop.Display{{Bounds: rect(-300, 0, 300, 200)}, {Bounds: rect(0, 0, 800, 600), Primary: true}}, nil
}

func (s *stage) WindowAt(_ context.Context, p desktop.Point) (desktop.WindowID, error) {
	for _, w := range s.windows {
		if w.Bounds.Contains(p) {
			return w.ID, nil
		}
	}
	return 0, nil
}

func (s *stage) CaptureWindow(_ context.Context, engine desktop.Engine, w desktop.Window) (*desktop.Frame, error) {
	return s.frame(engine, s.content[w.ID], w.Bounds)
}

func (s *stage) CaptureArea(_ context.Context, engine desktop.Engine, area desktop.Rect) (*desktop.Frame, error) {
	screen := image.NewRGBA(image.Rect(0, 0, area.Width*s.scale, area.Height*s.scale))
	for _, w := range slices.Backward(s.windows) {
		at := image.Pt(w.Bounds.X-area.X, w.Bounds.Y-area.Y).Mul(s.scale)
		draw.Draw(screen, s.content[w.ID].Rect.Add(at), s.content[w.ID], image.Point{}, draw.Src)
	}
	return s.frame(engine, screen, area)
}

func (s *stage) frame(engine desktop.Engine, img *image.RGBA, bounds desktop.Rect) (*desktop.Frame, error) {
	if err := s.broken[engine]; err != nil {
		return nil, err
	}
	s.held++
	s.noise++
	f := &desktop.Frame{
		Pix: slices.Clone(img.Pix), Width: img.Rect.Dx(), Height: img.Rect.Dy(), Stride: img.Stride,
		BGR: engine == desktop.Modern, Bounds: bounds, Paint: s.paint, Release: func() { s.held-- },
	}
	for pixel := range slices.Chunk(f.Pix, 4) {
		if pixel[3] = s.noise; f.BGR {
			pixel[0], pixel[2] = pixel[2], pixel[0]
		}
	}
	return f, nil
}

func (s *stage) ProveRepaint(context.Context, desktop.Window) (bool, error) {
	if s.repaint != nil {
		s.repaint()
	}
	return s.repaint != nil, nil
}

// Recognize reads whatever is red as one line.
func (s *stage) Recognize(_ context.Context, img *image.RGBA) ([]desktop.TextLine, error) {
	return []desktop.TextLine{{Text: "red", Box: boxOf(img, red), Confidence: 1}}, nil
}

func boxOf(img *image.RGBA, colour color.RGBA) (box image.Rectangle) {
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			if img.RGBAAt(x, y) == colour {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return box
}

func paint(img *image.RGBA, box image.Rectangle, colour color.RGBA) {
	draw.Draw(img, box, image.NewUniform(colour), image.Point{}, draw.Src)
}

func write(t *testing.T, img *image.RGBA, x, baseline int, text string) {
	t.Helper()
	parsed, err := opentype.Parse(goregular.TTF)
	if err != nil {
		t.Fatal(err)
	}
	face, err := opentype.NewFace(parsed, &opentype.FaceOptions{Size: 13, DPI: 72})
	if err != nil {
		t.Fatal(err)
	}
	(&font.Drawer{Dst: img, Src: image.Black, Face: face, Dot: fixed.P(x, baseline)}).DrawString(text)
}

type fataler interface {
	Helper()
	Fatal(args ...any)
}

func decode(t fataler, file []byte) *image.RGBA {
	t.Helper()
	decoded, _, err := image.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	img := image.NewRGBA(decoded.Bounds())
	draw.Draw(img, img.Rect, decoded, image.Point{}, draw.Src)
	return img
}

// wantCode takes the empty code for no error.
func wantCode(t *testing.T, err error, code desktop.Code) {
	t.Helper()
	if code == "" && err != nil || code != "" && (!desktop.HasCode(err, code) || desktop.AsError(err).Hint == "") {
		t.Errorf("got %#v, want code %q", err, code)
	}
}
