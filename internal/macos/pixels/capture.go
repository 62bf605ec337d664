// Package pixels captures the screen and recognises text on macOS.
package pixels

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"
	"unsafe"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/ax"
	"github.com/deskhand/deskhand/internal/macos/grants"
	"github.com/deskhand/deskhand/internal/macos/native"
	"github.com/deskhand/deskhand/internal/macos/winserver"
)

const (
	engineDeadline = 5 * time.Second
	bytesPerPixel  = 4
)

// engine gets images, which the scope owns.
type engine interface {
	window(ctx context.Context, s *native.Scope, id desktop.WindowID) (native.Ref, error)
	// area shows a part of one display.
	area(ctx context.Context, s *native.Scope, display desktop.Display, part desktop.Rect) (native.Ref, error)
}

// Capturer implements [desktop.Capturer] and [desktop.OCR].
type Capturer struct {
	frameworks *native.Frameworks
	ax         *ax.Client
	// Overlapping captures stall each other. The engines take turns separately,
	// so that one which hangs does not block the other.
	modernTurn, classicTurn native.Turn
}

// New makes a Capturer.
func New(frameworks *native.Frameworks, client *ax.Client) *Capturer {
	return &Capturer{frameworks, client, make(native.Turn, 1), make(native.Turn, 1)}
}

func failed(format string, args ...any) *desktop.Error {
	return desktop.Errorf(desktop.CaptureFailed, format, args...).WithHint("try again, or choose the other --capture-engine")
}

// capture runs work with an engine. It leaves the caller half of its time, in
// which to try the other.
func (c *Capturer) capture(outer context.Context, name desktop.Engine,
	work func(context.Context, *native.Scope, engine) (*desktop.Frame, error),
) (*desktop.Frame, error) {
	var chosen engine
	var turn native.Turn
	switch name {
	case desktop.Modern:
		chosen, turn = modern{}, c.modernTurn
	case desktop.Classic:
		chosen, turn = classic{}, c.classicTurn
	default:
		return nil, desktop.Errorf(desktop.InvalidArgument, "%q is not a capture engine", name).WithHint("use modern or classic")
	}
	limit := engineDeadline
	if deadline, ok := outer.Deadline(); ok {
		limit = min(limit, time.Until(deadline)/2)
	}
	ctx, cancel := context.WithTimeout(outer, limit)
	defer cancel()
	frame, err := native.Call(ctx, c.frameworks, func(s *native.Scope) (*desktop.Frame, error) {
		if err := winserver.Unlocked(s); err != nil {
			return nil, err
		}
		// Without the permission a capture succeeds and shows the wallpaper.
		if err := grants.Require(s, desktop.ScreenRecording); err != nil {
			return nil, err
		}
		if err := turn.Take(ctx); err != nil {
			return nil, err
		}
		defer turn.Give()
		return work(ctx, s, chosen)
	})
	if errors.Is(err, context.DeadlineExceeded) && outer.Err() == nil {
		return nil, failed("the %s engine gave no image within %v", name, limit.Round(time.Millisecond))
	}
	return frame, err
}

// CaptureWindow implements [desktop.Capturer].
func (c *Capturer) CaptureWindow(ctx context.Context, name desktop.Engine, w desktop.Window) (*desktop.Frame, error) {
	return c.capture(ctx, name, func(ctx context.Context, s *native.Scope, e engine) (*desktop.Frame, error) {
		before, err := winserver.Find(s, w)
		if err != nil {
			return nil, err
		}
		if before.Private {
			return nil, failed("the app keeps this window out of captures").WithHint("read it as text with `deskhand see`")
		}
		image, err := e.window(ctx, s, w.ID)
		if err != nil {
			return nil, err
		}
		after, err := winserver.Find(s, w)
		if err != nil {
			return nil, err
		}
		if after.Bounds != before.Bounds {
			return nil, failed("the window moved during the capture")
		}
		frame, err := compose(s, after.Bounds, []tile{{image, after.Bounds}})
		if err == nil && !after.OnScreen {
			frame.Paint = desktop.NotPainting
		}
		return frame, err
	})
}

// CaptureArea implements [desktop.Capturer].
func (c *Capturer) CaptureArea(ctx context.Context, name desktop.Engine, area desktop.Rect) (*desktop.Frame, error) {
	return c.capture(ctx, name, func(ctx context.Context, s *native.Scope, e engine) (*desktop.Frame, error) {
		displays, err := winserver.Displays(s)
		if err != nil {
			return nil, err
		}
		var tiles []tile
		var bounds desktop.Rect
		for _, display := range displays {
			part := area.Intersect(display.Bounds)
			if part.Empty() {
				continue
			}
			image, err := e.area(ctx, s, display, part)
			if err != nil {
				return nil, err
			}
			tiles, bounds = append(tiles, tile{image, part}), bounds.Union(part)
		}
		if len(tiles) == 0 {
			return nil, desktop.Errorf(desktop.InvalidCoordinates, "the area %v is on no display", area).WithHint("run `deskhand screen list`")
		}
		return compose(s, bounds, tiles)
	})
}

// tile is an image of a part of the screen.
type tile struct {
	image  native.Ref
	bounds desktop.Rect
}

// compose redraws tiles as sRGB, at the scale of the finest. Images arrive in the
// display's colours and in layouts that vary.
func compose(s *native.Scope, bounds desktop.Rect, tiles []tile) (*desktop.Frame, error) {
	scale := 0.0
	for _, t := range tiles {
		width, height := float64(s.CGImageGetWidth(t.image)), float64(s.CGImageGetHeight(t.image))
		across, down := width/float64(t.bounds.Width), height/float64(t.bounds.Height)
		// Pixels that do not map onto the frame would send clicks astray.
		if slack := 2 / float64(min(t.bounds.Width, t.bounds.Height)); across < 1-slack || math.Abs(across-down) > slack {
			return nil, failed("an image of %.0fx%.0f pixels cannot be the area %v", width, height, t.bounds)
		}
		scale = max(scale, across)
	}
	scaled := func(points int) float64 { return math.Round(float64(points) * scale) }
	width, height := int(scaled(bounds.Width)), int(scaled(bounds.Height))
	canvas, pix, err := newCanvas(s, width, height, native.AlphaLast)
	if err != nil {
		return nil, err
	}
	for _, t := range tiles {
		// A context counts from its bottom left.
		below := bounds.Y + bounds.Height - t.bounds.Y - t.bounds.Height
		s.CGContextDrawImage(canvas, native.Rect{
			Origin: native.Point{X: scaled(t.bounds.X - bounds.X), Y: scaled(below)},
			Size:   native.Size{Width: scaled(t.bounds.Width), Height: scaled(t.bounds.Height)},
		}, t.image)
	}
	return &desktop.Frame{Pix: slices.Clone(pix), Width: width, Height: height, Stride: bytesPerPixel * width, Bounds: bounds}, nil
}

// newCanvas makes an sRGB bitmap laid out like [image.RGBA]. Its pixels last as
// long as the scope.
func newCanvas(s *native.Scope, width, height int, alpha uint32) (canvas native.Ref, pix []byte, err error) {
	const bits = 8
	space := s.Own(s.CGColorSpaceCreateWithName(s.SRGB))
	canvas = s.Own(s.CGBitmapContextCreate(nil, uint64(width), uint64(height), bits, uint64(bytesPerPixel*width), space, alpha|native.BigEndian))
	if canvas == 0 {
		return 0, nil, failed("macOS made no bitmap of %dx%d pixels", width, height)
	}
	return canvas, unsafe.Slice(s.CGBitmapContextGetData(canvas), bytesPerPixel*width*height), nil
}

// ProveRepaint implements [desktop.Capturer]. macOS tells nothing of painting,
// but an app stops only when it hangs or its window cannot be seen.
func (c *Capturer) ProveRepaint(ctx context.Context, w desktop.Window) (bool, error) {
	shows, err := native.Call(ctx, c.frameworks, func(s *native.Scope) (bool, error) {
		displays, err := winserver.Displays(s)
		if err != nil {
			return false, err
		}
		windows := winserver.OnScreen(s)
		i := slices.IndexFunc(windows, func(o winserver.Window) bool { return o.ID == w.ID })
		return i >= 0 && slices.ContainsFunc(displays, func(d desktop.Display) bool {
			return showsThrough(windows[i].Bounds.Intersect(d.Bounds), windows[:i])
		}), nil
	})
	if !shows {
		return false, err
	}
	_, err = c.ax.FocusOf(ctx, w)
	return err == nil, nil
}

// showsThrough reports whether the opaque ordinary windows above leave any of area.
func showsThrough(area desktop.Rect, above []winserver.Window) bool {
	i := slices.IndexFunc(above, func(w winserver.Window) bool {
		return w.Layer == winserver.NormalLayer && w.Alpha == 1 && w.Bounds.Overlaps(area)
	})
	if i < 0 {
		return !area.Empty()
	}
	hole := area.Intersect(above[i].Bounds)
	right, bottom := hole.X+hole.Width, hole.Y+hole.Height
	return slices.ContainsFunc([]desktop.Rect{
		{X: area.X, Y: area.Y, Width: area.Width, Height: hole.Y - area.Y},
		{X: area.X, Y: bottom, Width: area.Width, Height: area.Y + area.Height - bottom},
		{X: area.X, Y: hole.Y, Width: hole.X - area.X, Height: hole.Height},
		{X: right, Y: hole.Y, Width: area.X + area.Width - right, Height: hole.Height},
	}, func(rest desktop.Rect) bool { return showsThrough(rest, above[i+1:]) })
}
