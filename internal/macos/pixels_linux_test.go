package macos_test

import (
	"context"
	"image"
	"image/color"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/standin"
)

func colourAt(f *desktop.Frame, x, y int) int {
	x, y = (x-f.Bounds.X)*f.Width/f.Bounds.Width, (y-f.Bounds.Y)*f.Height/f.Bounds.Height
	pixel := f.Pix[y*f.Stride+4*x:]
	return int(pixel[0])<<16 | int(pixel[1])<<8 | int(pixel[2])
}

func (r *rig) capture(engine desktop.Engine) (*desktop.Frame, error) {
	return r.Capturer.CaptureWindow(r.Context(), engine, r.form)
}

func eachEngine(t *testing.T, test func(*rig, desktop.Engine)) {
	t.Helper()
	for _, engine := range []desktop.Engine{desktop.Modern, desktop.Classic} {
		t.Run(string(engine), func(t *testing.T) { test(start(t), engine) })
	}
}

func TestAWindowIsCapturedAloneAtItsDisplaysScale(t *testing.T) {
	eachEngine(t, func(r *rig, engine desktop.Engine) {
		r.Change(func(d *desk) { d.Window("Form").Colour, d.Window("Page").Bounds = 0x102030, r.form.Bounds })
		frame, err := r.capture(engine)
		r.ok(err)
		r.equal([]any{frame.Bounds, frame.Width, frame.Height, frame.BGR}, []any{r.form.Bounds, 1200, 840, false})
		r.equal([]int{colourAt(frame, 100, 100), colourAt(frame, 699, 519)}, []int{0x102030, 0x102030})
		r.equal(colourAt(frame, 130, 150) != 0x102030, true)

		r.Change(func(d *desk) { d.Window("Form").Bounds.X = -700 })
		frame, err = r.capture(engine)
		r.ok(err)
		r.equal([]int{frame.Bounds.X, frame.Width}, []int{-700, 600})
		r.Look(func(d *desk) { r.equal(slices.Contains(d.Loaded, "ScreenCaptureKit"), engine == desktop.Modern) })
	})
}

func TestAnAreaSpansDisplays(t *testing.T) {
	eachEngine(t, func(r *rig, engine desktop.Engine) {
		r.Change(func(d *desk) { d.Window("Page").Bounds = rect(-100, 600, 150, 80) })
		frame, err := r.Capturer.CaptureArea(r.Context(), engine, rect(-200, 500, 400, 1000))
		r.ok(err)
		r.equal([]any{frame.Bounds, frame.Width}, []any{rect(-200, 500, 400, 400), 800})
		r.equal([]int{colourAt(frame, -20, 610), colourAt(frame, 20, 610), colourAt(frame, -150, 510), colourAt(frame, -150, 800)},
			[]int{0xFFCC00, 0xFFCC00, standin.Wallpaper, 0})
		r.refused(errOf(r.Capturer.CaptureArea(r.Context(), engine, rect(5000, 0, 10, 10))), desktop.InvalidCoordinates)
	})
}

func TestNoPictureOfSomethingElse(t *testing.T) {
	eachEngine(t, func(r *rig, engine desktop.Engine) {
		r.Look(denying(desktop.ScreenRecording))
		r.refused(errOf(r.capture(engine)), desktop.PermissionScreenRecording)
		r.refused(errOf(r.Capturer.CaptureArea(r.Context(), engine, r.form.Bounds)), desktop.PermissionScreenRecording)

		r.Look(func(d *desk) { d.Denied, d.Locked = nil, true })
		r.refused(errOf(r.capture(engine)), desktop.ScreenLocked)

		r.Look(func(d *desk) { d.Locked, d.Window("Form").Private = false, true })
		r.refused(errOf(r.capture(engine)), desktop.CaptureFailed)

		r.Look(func(d *desk) {
			d.Window("Form").Private = false
			d.Before = func(question string) {
				if strings.HasSuffix(question, "image") {
					d.Window("Form").Bounds.X++
				}
			}
		})
		r.refused(errOf(r.capture(engine)), desktop.CaptureFailed)
	})
}

func TestAMinimisedWindow(t *testing.T) {
	r := start(t, func(d *desk) { d.Window("Form").Root.Set("AXMinimized", true) })
	r.refused(errOf(r.capture(desktop.Classic)), desktop.CaptureFailed)
	frame, err := r.capture(desktop.Modern)
	r.ok(err)
	r.equal(frame.Paint, desktop.NotPainting)
}

func TestOneEngineFailsAlone(t *testing.T) {
	for name, test := range map[string]struct {
		setup  func(*desk)
		broken desktop.Engine
		want   desktop.Code
	}{
		"macOS 12.0":        {lacking("ScreenCaptureKit"), desktop.Modern, desktop.Unsupported},
		"macOS 13":          {lacking("SCScreenshotManager"), desktop.Modern, desktop.Unsupported},
		"classic withdrawn": {lacking("CGWindowListCreateImage", "setIncludeChildWindows:"), desktop.Classic, desktop.Unsupported},
		"internal error":    {func(d *desk) { d.FrameworkError = -3811 }, desktop.Modern, desktop.CaptureFailed},
		"declined":          {func(d *desk) { d.FrameworkError = -3801 }, desktop.Modern, desktop.PermissionScreenRecording},
		"handler is lost":   {func(d *desk) { d.Handlers = standin.FireNever }, desktop.Modern, desktop.CaptureFailed},
		"handler is late":   {func(d *desk) { d.Handlers = standin.FireLate }, desktop.Modern, desktop.CaptureFailed},
		"classic blocks":    {func(d *desk) { d.Stuck = "classic image" }, desktop.Classic, desktop.CaptureFailed},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t, test.setup)
			ctx, cancel := context.WithTimeout(t.Context(), 4*time.Second)
			defer cancel()
			r.refused(errOf(r.Capturer.CaptureWindow(ctx, test.broken, r.form)), test.want)
			r.ok(errOf(r.capture(map[desktop.Engine]desktop.Engine{desktop.Modern: desktop.Classic, desktop.Classic: desktop.Modern}[test.broken])))
			r.Look(func(d *desk) { d.Handlers, d.Stuck = standin.FireAtOnce, "" })
			if strings.HasPrefix(name, "handler") || name == "classic blocks" {
				r.ok(errOf(r.capture(test.broken)))
			}
		})
	}
}

func TestCapturesSpendNoCallbacks(t *testing.T) {
	r := start(t)
	r.Change(func(d *desk) { d.Windows = nil })
	// Each needs two handlers, and a process may make 2000 callbacks.
	for range 1010 {
		r.ok(errOf(r.Capturer.CaptureArea(t.Context(), desktop.Modern, rect(0, 0, 4, 4))))
	}
}

func TestProofOfRepaint(t *testing.T) {
	cover := func(areas ...desktop.Rect) func(*desk) {
		return func(d *desk) {
			for _, area := range areas {
				d.Open(d.App("Browser"), "Cover", area)
			}
		}
	}
	for name, test := range map[string]struct {
		change func(*desk)
		want   bool
	}{
		"partly covered": {cover(rect(0, 0, 400, 900), rect(401, 0, 400, 900)), true},
		"covered by two": {cover(rect(0, 0, 400, 900), rect(400, 0, 400, 900)), false},
		"hidden":         {func(d *desk) { d.App("Form").Hidden = true }, false},
		"off the screen": {func(d *desk) { d.Window("Form").Bounds.X = 3000 }, false},
		"hung":           {func(d *desk) { d.App("Form").Hung = true }, false},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t)
			r.Change(test.change)
			painting, err := r.Capturer.ProveRepaint(t.Context(), r.form)
			r.ok(err)
			r.equal(painting, test.want)
		})
	}
}

func TestRecognize(t *testing.T) {
	line := desktop.TextLine{Text: "héllo", Box: image.Rect(10, 5, 60, 20), Confidence: 0.5}
	r := start(t, lacking("setAutomaticallyDetectsLanguage:"), func(d *desk) { d.Text = []desktop.TextLine{line} })
	whole := image.NewRGBA(image.Rect(0, 0, 300, 200))
	whole.SetRGBA(129, 89, color.RGBA{R: 0x12, G: 0x34, B: 0x56})
	part, _ := whole.SubImage(image.Rect(30, 40, 130, 90)).(*image.RGBA)
	lines, err := r.OCR.Recognize(t.Context(), part)
	r.ok(err)
	line.Box = image.Rect(40, 45, 90, 60)
	r.equal(lines, []desktop.TextLine{line})
	r.recorded(ev("recognize", "100x50", "123456"))

	r.refused(errOf(r.OCR.Recognize(t.Context(), new(image.RGBA))), desktop.CaptureFailed)
	r.Look(func(d *desk) { d.FrameworkError = 9 })
	r.refused(errOf(r.OCR.Recognize(t.Context(), part)), desktop.CaptureFailed)
}
