package standin

import (
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/deskhand/deskhand/desktop"
)

// Wallpaper is the colour of the bare desktop.
const Wallpaper = 0x204060

const menuLayer = 101

func (d *Desk) answerScreen(name string, q question) (any, bool) {
	list := []any{}
	switch name {
	case "windows":
		return d.windowList(whole(q[1]), desktop.WindowID(whole(q[2]))), true
	case "displays":
		for _, display := range d.Displays {
			list = append(list, object{"$": "CGDisplayMode", "bounds": rectObject(display.Bounds), "scale": display.Scale})
		}
	case "screens":
		flip := func(r desktop.Rect) object {
			r.Y = d.Displays[0].Bounds.Height - r.Y - r.Height
			return rectObject(r)
		}
		for _, display := range d.Displays {
			list = append(list, object{"$": "NSScreen", "frame": flip(display.Bounds), "visibleFrame": flip(display.Usable), "localizedName": display.Name})
		}
	case "spaces":
		space := func(id int) object { return object{"ManagedSpaceID": id, "type": 0} }
		list = append(list, object{"Current Space": space(50), "Spaces": []any{space(50), space(51)}})
	case "spaces of":
		if w := d.windowWith(whole(as[[]any](q[1])[0])); w != nil && w.Ordered {
			list = append(list, 50+w.Space)
		}
	case "classic image":
		return d.classicImage(rectOf(q[1]), whole(q[3]), whole(q[4])), true
	case "content":
		return d.content(), true
	case "modern image":
		return d.modernImage(as[object](q[1]), as[object](q[2])), true
	case "handler":
		return d.Handlers != FireNever, true
	case "recognize":
		return d.recognize(as[object](q[1])), true
	default:
		return nil, false
	}
	return list, true
}

func (d *Desk) windowWith(id int) *Window {
	return first(d.Windows, func(w *Window) bool { return w.ID == desktop.WindowID(id) })
}

func (d *Desk) windowList(options int, only desktop.WindowID) []any {
	const onScreenOnly, including = 1, 8
	d.runPrograms()
	windows := slices.Clone(d.Windows)
	if options&onScreenOnly == 0 {
		// Only the list of windows on screen is in order.
		slices.Reverse(windows)
	}
	list := []any{}
	for _, w := range windows {
		if options&onScreenOnly != 0 && !w.onScreen() || options&including != 0 && w.ID != only {
			continue
		}
		info := object{
			"kCGWindowNumber": w.ID, "kCGWindowOwnerPID": w.App.PID, "kCGWindowOwnerName": w.App.Name, "kCGWindowLayer": w.Layer,
			"kCGWindowBounds": rectObject(w.Bounds), "kCGWindowAlpha": 1, "kCGWindowSharingState": 1,
		}
		if w.Private {
			info["kCGWindowSharingState"] = 0
		}
		if w.onScreen() {
			info["kCGWindowIsOnscreen"] = true
		}
		if w.Root != nil && !d.denies(desktop.ScreenRecording) {
			info["kCGWindowName"] = w.Root.Text("AXTitle")
		}
		list = append(list, info)
	}
	return list
}

func (d *Desk) scaleAt(area desktop.Rect) int {
	scale := 1
	for _, display := range d.Displays {
		if display.Bounds.Overlaps(area) {
			scale = max(scale, display.Scale)
		}
	}
	return scale
}

// picture draws windows, back to front, into an image of area. Each control is a
// patch whose colour follows its title and value.
func picture(area desktop.Rect, width, height int, windows []*Window) object {
	shapes := []any{}
	draw := func(r desktop.Rect, colour int) {
		if r = r.Intersect(area); !r.Empty() {
			x, y := (r.X-area.X)*width/area.Width, (r.Y-area.Y)*height/area.Height
			r = desktop.Rect{X: x, Y: y, Width: r.Width * width / area.Width, Height: r.Height * height / area.Height}
			shapes = append(shapes, object{"rect": rectObject(r), "colour": colour})
		}
	}
	var visit func(e *Element, clip desktop.Rect)
	visit = func(e *Element, clip desktop.Rect) {
		hash := fnv.New32a()
		_, _ = fmt.Fprint(hash, e.Attributes["AXTitle"], e.Attributes["AXValue"], e.Attributes["AXEnabled"])
		if len(e.Children) == 0 {
			draw(e.bounds.Intersect(clip), int(hash.Sum32()&0xFFFFFF))
		}
		for _, child := range e.Children {
			if child.role() != "AXMenu" {
				visit(child, clip.Intersect(e.bounds))
			}
		}
	}
	draw(area, Wallpaper)
	for _, w := range slices.Backward(windows) {
		if w.onScreen() && !w.ClickThrough {
			if draw(w.Bounds, w.Colour); w.Root != nil && len(w.Root.Children) > 0 {
				visit(w.Root, w.Bounds)
			}
		}
	}
	return object{"$": "CGImage", "width": width, "height": height, "shapes": shapes}
}

// shadowed is what a capture shows of a window unless it is told otherwise.
func shadowed(r desktop.Rect) desktop.Rect {
	return desktop.Rect{X: r.X - 50, Y: r.Y - 30, Width: r.Width + 100, Height: r.Height + 100}
}

func (d *Desk) classicImage(area desktop.Rect, id, options int) any {
	const ignoreFraming, best = 1, 8
	windows := d.Windows
	if d.denies(desktop.ScreenRecording) {
		windows = nil
	}
	if id != 0 {
		w := d.windowWith(id)
		if w == nil || windows == nil || !w.onScreen() {
			return nil
		}
		if area, windows = w.Bounds, []*Window{w}; options&ignoreFraming == 0 {
			area = shadowed(area)
		}
	}
	scale := 1
	if options&best != 0 {
		scale = d.scaleAt(area)
	}
	return picture(area, area.Width*scale, area.Height*scale, windows)
}

func (d *Desk) content() []any {
	const declined = -3801
	if d.denies(desktop.ScreenRecording) {
		return []any{nil, errorObject(declined)}
	}
	windows, displays := []any{}, []any{}
	for _, w := range d.Windows {
		windows = append(windows, object{"$": "SCWindow", "windowID": w.ID, "frame": rectObject(w.Bounds), "scale": d.scaleAt(w.Bounds)})
	}
	for i, display := range d.Displays {
		displays = append(displays, object{"$": "SCDisplay", "displayID": i + 1, "frame": rectObject(display.Bounds), "scale": display.Scale})
	}
	return []any{object{"$": "SCShareableContent", "windows": windows, "displays": displays}, nil}
}

func (d *Desk) modernImage(source, config object) []any {
	if d.FrameworkError != 0 {
		return []any{nil, errorObject(d.FrameworkError)}
	}
	if whole(config["SRGB"]) != 1 || config["ShowsCursor"] != 0.0 || config["Width"] == nil || config["Height"] == nil {
		d.fault("missing initialisation: a capture needs its size, sRGB and no cursor")
	}
	area, windows := rectOf(source["frame"]), d.Windows
	if w := d.windowWith(whole(source["windowID"])); w != nil {
		if windows = []*Window{w}; whole(config["IgnoreShadowsSingleWindow"]) == 0 {
			area = shadowed(area)
		}
	} else if part := rectOf(config["SourceRect"]); !part.Empty() {
		area = desktop.Rect{X: area.X + part.X, Y: area.Y + part.Y, Width: part.Width, Height: part.Height}
	}
	return []any{picture(area, whole(config["Width"]), whole(config["Height"]), windows), nil}
}

func (d *Desk) recognize(image object) []any {
	if d.FrameworkError != 0 {
		return []any{nil, errorObject(d.FrameworkError)}
	}
	width, height := as[float64](image["width"]), as[float64](image["height"])
	d.Record("recognize", fmt.Sprintf("%vx%v", width, height), fmt.Sprintf("%06x", whole(image["last"])))
	results := []any{}
	for _, line := range d.Text {
		box := line.Box
		results = append(results, object{
			"$":          "VNRecognizedTextObservation",
			"candidates": []any{object{"$": "VNRecognizedText", "string": line.Text, "confidence": line.Confidence}},
			"boundingBox": object{
				"X": float64(box.Min.X) / width, "Y": 1 - float64(box.Max.Y)/height,
				"Width": float64(box.Dx()) / width, "Height": float64(box.Dy()) / height,
			},
		})
	}
	return []any{results, nil}
}
