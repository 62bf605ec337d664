package capture

import (
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/snapshot"
)

var _ snapshot.Picture = (*Picture)(nil)

func TestImagePixelsHitASmallTarget(t *testing.T) {
	for _, scale := range []int{1, 2} {
		for _, o := range []Options{{}, {Retina: true}, {MaxSize: 200}, {ROI: "250,150,100,100"}, {ROI: "250,150,999,999", MaxSize: 100, Retina: true}} {
			s := newStage(t)
			s.scale = scale
			paint(s.open(1, 0, rect(-30, 40, 400, 300), white), image.Rect(300*scale, 200*scale, 310*scale, 210*scale), red)
			shot := s.take(t, 1, Request{Options: o, OCR: true})
			img := decode(t, shot.Bytes)
			if want := (Size{img.Rect.Dx(), img.Rect.Dy()}); shot.Context.ImageSize != want || o == (Options{}) && want.Width != 400 {
				t.Errorf("%+v at %dx: the file is %v, the context %+v", o, scale, want, shot.Context)
			}
			line := shot.Lines[0]
			if line.Bounds != rect(270, 240, 10, 10) || img.RGBAAt(line.At.X, line.At.Y) != red {
				t.Errorf("%+v at %dx: OCR gave %+v", o, scale, line)
			}
			s.window(1).Bounds = rect(70, 15, 400, 300)
			seen := centre(boxOf(img, red))
			at, err := shot.Picture.ToScreen(float64(seen.X), float64(seen.Y), s.windows)
			if err != nil || !rect(373, 218, 4, 4).Contains(at) {
				t.Errorf("%+v at %dx: got %v, %v", o, scale, at, err)
			}
			if w, err := shot.Picture.Confirm(t.Context(), at, s.windows, false); err != nil || w.ID != 1 {
				t.Errorf("%+v at %dx: confirmed window %d, %v", o, scale, w.ID, err)
			}
		}
	}
}

func TestPixelsOutsideTheImageAreRefused(t *testing.T) {
	s := newStage(t)
	s.open(1, 0, rect(0, 0, 100, 100), white)
	s.open(2, 1, rect(90, 90, 50, 50), white)
	picture := s.take(t, 1, Request{}).Picture
	for _, x := range []float64{-1, 120, 140, math.NaN(), math.Inf(1)} {
		_, err := picture.ToScreen(x, 5, s.windows)
		wantCode(t, err, desktop.InvalidCoordinates)
	}
}

// list is a window of three rows, each with a name and a button far to the right.
type list struct {
	names        [3]string
	label, clock string
	face         color.RGBA
}

func (l list) draw(t *testing.T, img *image.RGBA) {
	t.Helper()
	paint(img, img.Rect, white)
	for i, name := range l.names {
		write(t, img, 10, 60+30*i, name)
		paint(img, image.Rect(500, 44+30*i, 580, 68+30*i), l.face)
		write(t, img, 515, 60+30*i, l.label)
	}
	write(t, img, 700, 90, l.clock)
}

func TestWhatCountsAsAChange(t *testing.T) {
	before := list{[3]string{"report 16.txt", "report 17.txt", "report 18.txt"}, "Delete 6", "12:00", color.RGBA{225, 225, 225, 255}}
	button, blankEnd := desktop.Point{X: 540, Y: 86}, desktop.Point{X: 250, Y: 86}
	edit := func(change func(*list)) func(*image.RGBA) {
		return func(img *image.RGBA) {
			after := before
			change(&after)
			after.draw(t, img)
		}
	}
	box := func(x, y, width, height int, colour color.RGBA) func(*image.RGBA) {
		return func(img *image.RGBA) { paint(img, image.Rect(x, y, x+width, y+height), colour) }
	}
	for name, c := range map[string]struct {
		at      desktop.Point
		change  func(*image.RGBA)
		changed bool
	}{
		"a caret in the text": {button, box(528, 77, 1, 17, black), false},
		"a block caret":       {blankEnd, box(250, 80, 6, 13, black), false},
		"a hover tint":        {button, edit(func(l *list) { l.face = color.RGBA{200, 215, 250, 255} }), false},
		"a hover underline":   {button, box(515, 92, 50, 1, blue), false},
		"a hover border": {button, func(img *image.RGBA) {
			paint(img, image.Rect(500, 74, 580, 98), blue)
			paint(img, image.Rect(501, 75, 579, 97), before.face)
			write(t, img, 515, 90, before.label)
		}, false},
		"a clock on the line": {button, edit(func(l *list) { l.clock = "12:01" }), false},
		"something far below": {button, box(400, 220, 300, 60, black), false},
		"another label":       {button, edit(func(l *list) { l.label = "Keep" }), true},
		"one other digit":     {button, edit(func(l *list) { l.label = "Delete 8" }), true},
		"another colour":      {button, edit(func(l *list) { l.face = red }), true},
		"rows moved by one":   {button, edit(func(l *list) { l.names = [3]string{"report 17.txt", "report 18.txt", "report 19.txt"} }), true},
		"the row was renamed": {blankEnd, edit(func(l *list) { l.names[1] = "report 42.txt" }), true},
		"a panel in the way":  {button, box(300, 20, 400, 200, white), true},
		"a small target came": {blankEnd, box(245, 81, 10, 10, red), true},
		"a scrim over it all": {blankEnd, box(0, 0, 800, 300, blank), true},
	} {
		for _, target := range []desktop.WindowID{0, 1} {
			t.Run(name, func(t *testing.T) {
				s := newStage(t)
				content := s.open(1, 0, rect(0, 0, 800, 300), white)
				before.draw(t, content)
				picture := s.take(t, target, Request{Options: Options{Format: "jpg", MaxSize: 400}}).Picture
				c.change(content)
				_, err := picture.Confirm(t.Context(), c.at, s.windows, false)
				wantCode(t, err, map[bool]desktop.Code{true: desktop.SnapshotStale}[c.changed])
				_, err = picture.Confirm(t.Context(), c.at, s.windows, true)
				wantCode(t, err, "")
			})
		}
	}
}

func TestAnotherWindowAtThePointIsStale(t *testing.T) {
	const stale = desktop.SnapshotStale
	for name, c := range map[string]struct {
		x                  float64
		change             func(*stage)
		ofWindow, ofScreen desktop.Code
	}{
		"nothing":          {20, func(*stage) {}, "", ""},
		"resized":          {20, func(s *stage) { s.window(1).Bounds.Width++ }, stale, stale},
		"moved":            {20, func(s *stage) { s.window(1).Bounds.X += 5 }, "", stale},
		"minimised":        {20, func(s *stage) { s.window(1).OnScreen = false }, stale, stale},
		"relaunched":       {20, func(s *stage) { s.window(1).App.Start++ }, stale, stale},
		"a dialog opened":  {20, func(s *stage) { s.open(3, 1, rect(0, 0, 50, 50), white) }, stale, stale},
		"another app came": {20, func(s *stage) { s.open(3, 0, rect(0, 0, 50, 50), white) }, "", stale},
		"the dialog moved": {20, func(s *stage) { s.window(2).Bounds.X = 0 }, stale, stale},
		"the dialog shut":  {120, func(s *stage) { s.windows = s.windows[1:] }, stale, stale},
	} {
		for target, want := range []desktop.Code{c.ofScreen, c.ofWindow} {
			t.Run(name, func(t *testing.T) {
				s := newStage(t)
				s.open(1, 0, rect(0, 0, 200, 200), white)
				s.open(2, 1, rect(100, 0, 50, 50), white)
				picture := s.take(t, desktop.WindowID(target), Request{}).Picture
				c.change(s)
				at, err := picture.ToScreen(c.x, 20, s.windows)
				if err == nil {
					_, err = picture.Confirm(t.Context(), at, s.windows, true)
				}
				wantCode(t, err, want)
			})
		}
	}
}
