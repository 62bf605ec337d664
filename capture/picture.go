package capture

import (
	"context"
	"image"
	"slices"

	"github.com/deskhand/deskhand/desktop"
)

// Picture is what is kept of a capture to back coordinates. It is immutable.
type Picture struct {
	platform *desktop.Platform
	engine   desktop.Engine
	verdict  verdict
	// ofScreen marks a picture of a display or region, not of a window.
	ofScreen bool
	// layers are the windows shown, front to back, where they were then.
	layers  []desktop.Window
	blanked []desktop.Rect
	bounds  desktop.Rect
	// size is that of the delivered image. The pixels are one to a point.
	size   image.Point
	pixels *archive
}

// Size is the memory that the picture holds, in bytes.
func (p *Picture) Size() int {
	const perWindow = 256
	return p.pixels.size() + perWindow*(1+len(p.layers))
}

// ToScreen maps a pixel of the delivered image to the screen point that now
// shows the same part of the same window.
func (p *Picture) ToScreen(x, y float64, windows []desktop.Window) (desktop.Point, error) {
	if inside := x >= 0 && y >= 0 && x < float64(p.size.X) && y < float64(p.size.Y); !inside {
		return desktop.Point{}, desktop.Errorf(desktop.InvalidCoordinates, "%g,%g lies outside the image, which is %dx%d", x, y, p.size.X, p.size.Y).
			WithHint("give a pixel of the snapshot's image, or a screen point with --global")
	}
	return p.Follow(desktop.Point{
		X: p.bounds.X + toPoint(x, p.size.X, p.bounds.Width),
		Y: p.bounds.Y + toPoint(y, p.size.Y, p.bounds.Height),
	}, windows)
}

// toPoint aims at the middle of the points that a shrunken pixel stands for.
func toPoint(pixel float64, pixels, points int) int {
	scale := float64(points) / float64(pixels)
	return min(points-1, int(pixel*scale+max(0, scale-1)/2))
}

// Follow maps a screen point as of the capture to where that part of the
// captured window is now. Points of a screen capture stay where they are.
func (p *Picture) Follow(then desktop.Point, windows []desktop.Window) (desktop.Point, error) {
	if p.ofScreen {
		return then, nil
	}
	was, ok := p.layerAt(then)
	if !ok {
		return desktop.Point{}, errNotShown(then)
	}
	now, err := sameWindow(was, windows)
	if err != nil {
		return desktop.Point{}, err
	}
	at := desktop.Point{X: then.X + now.Bounds.X - was.Bounds.X, Y: then.Y + now.Bounds.Y - was.Bounds.Y}
	if front, ok := p.frontAt(at, windows); ok && front.ID != was.ID {
		return desktop.Point{}, errInTheWay(front, at)
	}
	return at, nil
}

// Confirm checks that the picture can back a screen point, and returns the
// window there. On the bare desktop that is the zero Window.
func (p *Picture) Confirm(ctx context.Context, at desktop.Point, windows []desktop.Window, allowChanged bool) (desktop.Window, error) {
	if p.verdict.freshness == Suspect {
		return desktop.Window{}, desktop.Errorf(desktop.SnapshotStale, "the snapshot's image is suspect: %s", p.verdict.reason).
			WithHint("act on an element ID, or bring the window into view and run `deskhand see --screenshot` again")
	}
	locate := p.locateInWindow
	if p.ofScreen {
		locate = p.locateOnScreen
	}
	found, err := locate(ctx, at, windows)
	if err == nil && slices.ContainsFunc(p.blanked, func(area desktop.Rect) bool { return area.Contains(found.at) }) {
		err = desktop.Errorf(desktop.PolicyDenied, "the policy withheld the pixels at %s", at).
			WithHint("run `deskhand policy show` to see the rule")
	}
	if err != nil || allowChanged {
		return found.window, err
	}
	same, err := p.looksTheSame(ctx, found)
	if err == nil && !same {
		err = desktop.Errorf(desktop.SnapshotStale, "the picture has changed around %s", at).
			WithHint("run `deskhand see --screenshot` again; for video or a game, pass --allow-changed-pixels")
	}
	return found.window, err
}

// spot is a place in the picture and the window that is there now.
type spot struct {
	window desktop.Window
	// at and hidden are in screen points as of the capture.
	at desktop.Point
	// hidden are the areas where the picture does not show the window.
	hidden []desktop.Rect
	// moved is how far the window has gone since.
	moved desktop.Point
}

func (p *Picture) locateInWindow(_ context.Context, at desktop.Point, windows []desktop.Window) (spot, error) {
	now, ok := p.frontAt(at, windows)
	if !ok {
		if _, err := sameWindow(p.layers[len(p.layers)-1], windows); err != nil {
			return spot{}, err
		}
		return spot{}, errNotShown(at)
	}
	depth := desktop.IndexOfWindow(p.layers, now.ID)
	if depth < 0 {
		return spot{}, errInTheWay(now, at)
	}
	was := p.layers[depth]
	if _, err := sameWindow(was, windows); err != nil {
		return spot{}, err
	}
	found := spot{window: now, moved: desktop.Point{X: now.Bounds.X - was.Bounds.X, Y: now.Bounds.Y - was.Bounds.Y}}
	found.at = desktop.Point{X: at.X - found.moved.X, Y: at.Y - found.moved.Y}
	if shown, ok := p.layerAt(found.at); !ok {
		return spot{}, errNotShown(at)
	} else if shown.ID != was.ID {
		return spot{}, errStale("window %d is no longer at %s", shown.ID, at)
	}
	for _, front := range p.layers[:depth] {
		found.hidden = append(found.hidden, front.Bounds)
	}
	return found, nil
}

func (p *Picture) locateOnScreen(ctx context.Context, at desktop.Point, windows []desktop.Window) (spot, error) {
	if !p.bounds.Contains(at) {
		return spot{}, errNotShown(at)
	}
	solidHere := func(w desktop.Window) bool { return solid(w) && w.Bounds.Contains(at) }
	if i := slices.IndexFunc(p.layers, solidHere); i >= 0 {
		if j := slices.IndexFunc(windows, solidHere); j < 0 || windows[j].ID != p.layers[i].ID {
			return spot{}, errStale("window %d is no longer in front at %s", p.layers[i].ID, at)
		}
	}
	found := spot{at: at}
	id, err := p.platform.Inventory.WindowAt(ctx, at)
	if err != nil || id == 0 {
		return found, err
	}
	depth := desktop.IndexOfWindow(p.layers, id)
	if depth < 0 {
		return spot{}, errStale("window %d has appeared at %s", id, at)
	}
	if found.window, err = sameWindow(p.layers[depth], windows); err != nil {
		return spot{}, err
	}
	if found.window.Bounds != p.layers[depth].Bounds {
		return spot{}, errStale("window %d has moved since the screen was captured", id)
	}
	return found, nil
}

// layerAt is the window that the picture shows at a point as of the capture.
func (p *Picture) layerAt(then desktop.Point) (desktop.Window, bool) {
	for _, w := range p.layers {
		if w.Bounds.Contains(then) && p.bounds.Contains(then) {
			return w, true
		}
	}
	return desktop.Window{}, false
}

// frontAt is the foremost of the captured windows, and of their popups and
// dialogs, at a point now. Other windows do not count: a covered window can
// still be operated.
func (p *Picture) frontAt(at desktop.Point, windows []desktop.Window) (desktop.Window, bool) {
	app := p.layers[len(p.layers)-1].App
	for _, w := range windows {
		related := desktop.IndexOfWindow(p.layers, w.Owner) >= 0 || w.Owner == 0 && w.Kind != desktop.NormalWindow && w.App.Process == app.Process
		if w.Bounds.Contains(at) && (w.OnScreen && desktop.IndexOfWindow(p.layers, w.ID) >= 0 || solid(w) && related) {
			return w, true
		}
	}
	return desktop.Window{}, false
}

// sameWindow finds was among windows, on screen and at the same size.
func sameWindow(was desktop.Window, windows []desktop.Window) (desktop.Window, error) {
	now, listed := was.Among(windows)
	if !listed {
		return desktop.Window{}, errStale("window %d has closed", was.ID)
	}
	if !now.OnScreen {
		return desktop.Window{}, errStale("window %d is no longer on screen", was.ID)
	}
	if now.Bounds.Width != was.Bounds.Width || now.Bounds.Height != was.Bounds.Height {
		return desktop.Window{}, errStale("window %d was resized from %dx%d to %dx%d", was.ID, was.Bounds.Width, was.Bounds.Height, now.Bounds.Width, now.Bounds.Height)
	}
	return now, nil
}

// looksTheSame captures the spot again and compares the rows around it.
func (p *Picture) looksTheSame(ctx context.Context, s spot) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, engineTimeout)
	defer cancel()
	area := desktop.Rect{X: p.bounds.X, Y: s.at.Y - contextReach, Width: p.bounds.Width, Height: 2*contextReach + 1}.Intersect(p.bounds)
	var frame *desktop.Frame
	var err error
	if p.ofScreen {
		if s.window.Bounds.Contains(s.at) {
			area = area.Intersect(s.window.Bounds)
		}
		frame, err = p.platform.Capturer.CaptureArea(ctx, p.engine, area)
	} else {
		frame, err = p.platform.Capturer.CaptureWindow(ctx, p.engine, s.window)
	}
	if err != nil {
		return false, err
	}
	paint := frame.Paint
	live, err := compose(frame)
	if err != nil {
		return false, err
	}
	defer live.release()
	if paint == desktop.NotPainting {
		return false, errStale("window %d is not drawing itself, so what it shows cannot be checked", s.window.ID)
	}
	live.bounds = shifted(live.bounds, desktop.Point{X: -s.moved.X, Y: -s.moved.Y})
	if area = area.Intersect(live.bounds); !area.Contains(s.at) {
		return false, errStale("that part of window %d is off the screen", s.window.ID)
	}
	then, err := p.pixels.read(image.Rect(0, 0, area.Width, area.Height).Add(image.Pt(area.X-p.bounds.X, area.Y-p.bounds.Y)))
	if err != nil {
		return false, err
	}
	defer then.release()
	now := view{live.part(area).resized(then.size()), area}
	defer now.release()
	for _, hidden := range slices.Concat(s.hidden, p.blanked) {
		box := now.toPixels(hidden.Intersect(area))
		then.fill(box, blankColour)
		now.fill(box, blankColour)
	}
	return !changedAround(then, now.raster, image.Pt(s.at.X-area.X, s.at.Y-area.Y)), nil
}

func errStale(format string, args ...any) error {
	return desktop.Errorf(desktop.SnapshotStale, format, args...).WithHint("run `deskhand see --screenshot` again")
}

func errInTheWay(w desktop.Window, at desktop.Point) error {
	return errStale("window %d %s now lies over %s", w.ID, desktop.Quote(w.Title), at)
}

func errNotShown(at desktop.Point) error {
	return desktop.Errorf(desktop.InvalidCoordinates, "the snapshot's image shows no window at screen point %s", at).
		WithHint("choose a point inside the captured window, or capture the screen with `deskhand see --mode screen`")
}
