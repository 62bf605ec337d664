// Package capture turns a backend's pixels into delivered images: it chooses
// the engine, judges freshness, crops, scales, encodes and annotates, and keeps
// what is needed to check a coordinate later.
package capture

import (
	"context"
	"image"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
)

// History finds the mark of the last capture with a key, by any process.
type History interface {
	LastCapture(key string) (receipts.CaptureMark, bool)
}

// Request says what to capture.
type Request struct {
	Options
	// Window is nil for a display or a region.
	Window *desktop.Window
	// Attached are Window's open popups and dialogs, front to back. They are
	// drawn over it, and the image grows to hold them.
	Attached []desktop.Window
	// Windows is every window, front to back.
	Windows []desktop.Window
	// AllScreens asks for every display in one image.
	AllScreens bool
	// TreeHash sums up the window's tree, or is 0 when none was read.
	TreeHash uint64
	// Fresh encodes the image even if the same pixels were encoded before.
	Fresh bool
	// Withhold, if set, names the apps whose pixels must not be shown.
	Withhold func(desktop.App) bool
	// Annotate asks for a second image with Labels drawn on it.
	Annotate bool
	Labels   []Label
	OCR      bool
}

func (r *Request) withholds(w desktop.Window) bool { return r.Withhold != nil && r.Withhold(w.App) }

// inFront lists the windows that are stacked above the requested one.
func (r *Request) inFront() []desktop.Window {
	return r.Windows[:max(0, desktop.IndexOfWindow(r.Windows, r.Window.ID))]
}

// Service takes captures. It is safe for concurrent use.
type Service struct {
	// Begin, if set, is called before each capture, and its result after it.
	Begin func() (end func())

	platform *desktop.Platform
	history  History

	mu sync.Mutex
	// marks and encodings hold the most recent last.
	marks     []receipts.CaptureMark
	encodings []*encoding
}

// New makes a Service. With a nil history it knows only its own captures.
func New(p *desktop.Platform, history History) *Service {
	return &Service{platform: p, history: history}
}

// Take captures, judges and encodes one image.
func (s *Service) Take(ctx context.Context, req Request) (*Shot, error) {
	plan, err := req.parse()
	if err != nil {
		return nil, err
	}
	if s.Begin != nil {
		defer s.Begin()()
	}
	grab, err := s.grabber(ctx, &req, plan)
	if err != nil {
		return nil, err
	}
	sc, fallback, err := firstWorking(ctx, plan.engines, grab)
	if err != nil {
		return nil, err
	}
	defer func() { sc.release() }()
	verdict, err := s.judge(ctx, &req, sc, grab)
	if err != nil {
		return nil, err
	}
	shown, err := sc.crop(plan.roi)
	if err != nil {
		return nil, err
	}
	size := deliveredSize(shown, req.Options)
	encoded, err := s.encode(sc, shown, size, plan.jpeg, req.Fresh)
	if err != nil {
		return nil, err
	}
	shot := &Shot{
		Info: Info{
			Engine: sc.engine, Fallback: fallback, Width: size.X, Height: size.Y, SHA256: encoded.sha256,
			Freshness: verdict.freshness, Reason: verdict.reason, Time: sc.time.UTC().Truncate(time.Millisecond),
			Covered: covered(&req), Withheld: len(sc.withheld),
		},
		Context: newContext(req.Window, shown, size),
		Bytes:   encoded.file,
		MIME:    "image/png",
		Mark:    verdict.mark,
		Picture: &Picture{
			platform: s.platform, engine: sc.engine, ofScreen: req.Window == nil,
			layers: sc.layers, blanked: sc.blanked,
			bounds: shown.bounds, size: size, pixels: encoded.kept, verdict: verdict,
		},
	}
	if plan.jpeg {
		shot.MIME = "image/jpeg"
	}
	if req.Annotate {
		canvas := shown.resized(size)
		defer canvas.release()
		shot.Unlabelled = annotate(view{canvas, shown.bounds}, req.Labels)
		if shot.Annotated, err = encodeFile(canvas, plan.jpeg); err != nil {
			return nil, err
		}
	}
	if req.OCR {
		if shot.Lines, err = s.recognize(ctx, shown, size); err != nil {
			return nil, err
		}
	}
	return shot, nil
}

func deliveredSize(shown view, o Options) image.Point {
	size := image.Pt(shown.bounds.Width, shown.bounds.Height)
	if o.Retina {
		size = shown.size()
	}
	if longer := max(size.X, size.Y); o.MaxSize > 0 && longer > o.MaxSize {
		size = image.Pt(max(1, rescale(size.X, o.MaxSize, longer)), max(1, rescale(size.Y, o.MaxSize, longer)))
	}
	return size
}

func newContext(w *desktop.Window, shown view, size image.Point) Context {
	perPoint := func(pixels int) float64 { return math.Round(1e6*float64(pixels)/float64(shown.bounds.Width)) / 1e6 }
	c := Context{
		Version: 1, Space: "global_display_points", Origin: "top_left",
		Bounds: shown.bounds, ImageSize: Size{size.X, size.Y},
		NativeScale: perPoint(shown.width), OutputScale: perPoint(size.X),
	}
	if w != nil {
		c.Window = &WindowContext{ID: w.ID, Title: w.Title, Bounds: w.Bounds}
	}
	return c
}

// covered leaves overlays out, since many are transparent and span the screen.
func covered(req *Request) bool {
	if req.Window == nil {
		return false
	}
	return slices.ContainsFunc(req.inFront(), func(w desktop.Window) bool {
		return solid(w) && w.Bounds.Overlaps(req.Window.Bounds) && desktop.IndexOfWindow(req.Attached, w.ID) < 0
	})
}

func solid(w desktop.Window) bool { return w.OnScreen && w.Kind != desktop.OverlayWindow }

func (s *Service) recognize(ctx context.Context, shown view, size image.Point) ([]Line, error) {
	if s.platform.OCR == nil {
		return nil, desktop.Errorf(desktop.Unsupported, "this platform has no OCR").WithHint("leave out --ocr and look at the image")
	}
	found, err := s.platform.OCR.Recognize(ctx, shown.rgba())
	if err != nil {
		return nil, err
	}
	lines := make([]Line, len(found))
	for i, line := range found {
		centre := line.Box.Min.Add(line.Box.Max).Div(2)
		lines[i] = Line{
			Text: line.Text, Confidence: math.Round(line.Confidence*100) / 100, Bounds: shown.toPoints(line.Box),
			At: desktop.Point{X: centre.X * size.X / shown.width, Y: centre.Y * size.Y / shown.height},
		}
	}
	return lines, nil
}
