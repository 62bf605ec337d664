package capture

import (
	"context"
	"fmt"
	"image"
	"slices"
	"time"

	"github.com/deskhand/deskhand/desktop"
)

const (
	// engineTimeout leaves time for the second engine when the first hangs.
	engineTimeout = 6 * time.Second
	// maxPixels is two 8K displays.
	maxPixels = 64 << 20
)

// scene is what one engine saw, at native resolution.
type scene struct {
	view
	engine desktop.Engine
	time   time.Time
	key    string
	hash   uint64
	paint  desktop.Paint
	// layers are the windows that it shows, front to back.
	layers []desktop.Window
	// blanked are the areas painted over to hide the withheld windows.
	blanked  []desktop.Rect
	withheld []desktop.WindowID
}

// grabFunc captures a request's target with one engine.
type grabFunc func(ctx context.Context, engine desktop.Engine) (*scene, error)

func (s *Service) grabber(ctx context.Context, req *Request, p plan) (grabFunc, error) {
	var area desktop.Rect
	switch {
	case req.Window == nil && !p.roi.Empty():
		return nil, desktop.Errorf(desktop.InvalidArgument, "--roi crops a window, and none is targeted").
			WithHint("name a window, or use --region for part of the screen")
	case req.Window == nil:
		var err error
		if area, err = s.screenArea(ctx, req, p.region); err != nil {
			return nil, err
		}
	case !p.region.Empty() || req.ScreenIndex != nil:
		return nil, desktop.Errorf(desktop.InvalidArgument, "--region and --screen-index capture the screen, not a window").
			WithHint("leave out the window, or use --roi for part of it")
	case req.withholds(*req.Window):
		return nil, errWithheld(*req.Window)
	}
	return func(ctx context.Context, engine desktop.Engine) (sc *scene, err error) {
		ctx, cancel := context.WithTimeout(ctx, engineTimeout)
		defer cancel()
		if req.Window == nil {
			sc, err = s.grabArea(ctx, engine, req, area)
		} else {
			sc, err = s.grabWindow(ctx, engine, req)
		}
		if err != nil {
			return nil, err
		}
		sc.engine, sc.time, sc.hash = engine, time.Now(), sc.sum()
		return sc, nil
	}, nil
}

func errWithheld(w desktop.Window) error {
	return desktop.Errorf(desktop.PolicyDenied, "the policy withholds the pixels of %s", desktop.Quote(w.App.Name)).
		WithHint("run `deskhand policy show` to see the rule")
}

// firstWorking grabs with the first engine that can, and says why the one
// before it could not.
func firstWorking(ctx context.Context, engines []desktop.Engine, grab grabFunc) (*scene, string, error) {
	sc, err := grab(ctx, engines[0])
	if err == nil || len(engines) == 1 || ctx.Err() != nil || desktop.HasCode(err, desktop.WindowNotFound) {
		return sc, "", err
	}
	why := err.Error()
	if sc, err = grab(ctx, engines[1]); err == nil || err.Error() == why {
		return sc, why, err
	}
	both := *desktop.AsError(err)
	both.Message = fmt.Sprintf("%s engine: %s; %s engine: %s", engines[0], why, engines[1], both.Message)
	return nil, "", &both
}

func (s *Service) screenArea(ctx context.Context, req *Request, region desktop.Rect) (desktop.Rect, error) {
	displays, err := s.platform.Inventory.Displays(ctx)
	if err != nil {
		return desktop.Rect{}, err
	}
	var all desktop.Rect
	index := 0
	for i, d := range displays {
		all = all.Union(d.Bounds)
		if d.Primary {
			index = i
		}
	}
	switch {
	case !region.Empty() && !region.Overlaps(all):
		return desktop.Rect{}, desktop.Errorf(desktop.InvalidCoordinates, "the region %s lies outside the screen, which is %s", region, all).
			WithHint("run `deskhand screen list` for the displays")
	case !region.Empty():
		return region.Intersect(all), nil
	case req.ScreenIndex != nil:
		index = *req.ScreenIndex
	case req.AllScreens && !all.Empty():
		return all, nil
	}
	if index >= len(displays) {
		return desktop.Rect{}, desktop.Errorf(desktop.InvalidArgument, "there is no display %d among the %d connected", index, len(displays)).
			WithHint("run `deskhand screen list`; the first is 0")
	}
	return displays[index].Bounds, nil
}

func (s *Service) grabArea(ctx context.Context, engine desktop.Engine, req *Request, area desktop.Rect) (*scene, error) {
	frame, err := s.platform.Capturer.CaptureArea(ctx, engine, area)
	if err != nil {
		return nil, err
	}
	sc := &scene{key: "area " + area.String(), paint: frame.Paint}
	if sc.view, err = compose(frame); err != nil {
		return nil, err
	}
	for _, w := range req.Windows {
		if w.OnScreen {
			sc.layers = append(sc.layers, w)
		}
	}
	if req.Withhold == nil {
		return sc, nil
	}
	// A window may have opened or moved between the caller's list and the grab.
	after, err := s.platform.Inventory.Windows(ctx)
	if err != nil {
		sc.release()
		return nil, err
	}
	sc.withhold(req, req.Windows)
	sc.withhold(req, after)
	return sc, nil
}

func (s *Service) grabWindow(ctx context.Context, engine desktop.Engine, req *Request) (*scene, error) {
	w := *req.Window
	sc := &scene{key: fmt.Sprintf("window %d %d %d", w.App.PID, w.App.Start, w.ID)}
	var frames []*desktop.Frame
	for _, layer := range slices.Backward(append(slices.Clone(req.Attached), w)) {
		attached := layer.ID != w.ID
		if attached && (!layer.OnScreen || req.withholds(layer)) {
			continue
		}
		frame, err := s.platform.Capturer.CaptureWindow(ctx, engine, layer)
		if attached && desktop.HasCode(err, desktop.WindowNotFound) {
			continue
		}
		if err != nil {
			releaseFrames(frames)
			return nil, err
		}
		if frame.Paint == desktop.NotPainting {
			sc.paint = desktop.NotPainting
		}
		if frame.Bounds.Intersect(layer.Bounds) != frame.Bounds {
			// It has moved or grown since it was listed.
			layer.Bounds = frame.Bounds
		}
		frames = append(frames, frame)
		sc.layers = slices.Insert(sc.layers, 0, layer)
	}
	var err error
	if sc.view, err = compose(frames...); err != nil {
		return nil, err
	}
	if engine == desktop.Classic {
		// A read of the screen includes the window's dialogs, and a password
		// prompt is another app's.
		sc.withhold(req, slices.DeleteFunc(slices.Clone(req.inFront()), func(front desktop.Window) bool { return front.Owner == 0 }))
	}
	return sc, nil
}

// compose draws frames, back to front, at the first one's scale, and releases them.
func compose(frames ...*desktop.Frame) (view, error) {
	defer releaseFrames(frames)
	var bounds desktop.Rect
	for _, f := range frames {
		if f.Width <= 0 || f.Height <= 0 || f.Bounds.Empty() {
			return view{}, desktop.Errorf(desktop.CaptureFailed, "the engine returned an empty image").
				WithHint("check that the window is on screen, or try the other --capture-engine")
		}
		bounds = bounds.Union(f.Bounds)
	}
	base := frames[0]
	size := image.Pt(rescale(bounds.Width, base.Width, base.Bounds.Width), rescale(bounds.Height, base.Height, base.Bounds.Height))
	if size.X*size.Y > maxPixels {
		return view{}, desktop.Errorf(desktop.LimitExceeded, "an image of %dx%d is over the limit of %d megapixels", size.X, size.Y, maxPixels>>20).
			WithHint("capture part of the screen with --region")
	}
	canvas := view{newRaster(size), bounds}
	if len(frames) == 1 {
		canvas.notes = make([]rowNote, size.Y)
		canvas.load(base)
		return canvas, nil
	}
	if bounds != base.Bounds {
		canvas.fill(canvas.rect(), blankColour)
	}
	for _, f := range frames {
		target := canvas.sub(canvas.toPixels(f.Bounds))
		if target.size() == image.Pt(f.Width, f.Height) {
			target.load(f)
			continue
		}
		// The frame is from a display with another scale.
		native := newRaster(image.Pt(f.Width, f.Height))
		native.load(f)
		resample(target, native)
		native.release()
	}
	return canvas, nil
}

func releaseFrames(frames []*desktop.Frame) {
	for _, f := range frames {
		if f.Release != nil {
			f.Release()
		}
	}
}

// crop is the part of a window's scene inside roi, which is relative to the window.
func (sc *scene) crop(roi desktop.Rect) (view, error) {
	if roi.Empty() {
		return sc.view, nil
	}
	w := sc.layers[len(sc.layers)-1]
	area := shifted(roi, desktop.Point{X: w.Bounds.X, Y: w.Bounds.Y}).Intersect(sc.bounds)
	if area.Empty() {
		return view{}, desktop.Errorf(desktop.InvalidCoordinates, "--roi %s lies outside the window, which is %dx%d", roi, w.Bounds.Width, w.Bounds.Height).
			WithHint("count from the window's top left")
	}
	return sc.part(area), nil
}
