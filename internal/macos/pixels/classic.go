package pixels

import (
	"context"
	"math"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/native"
)

// classic is the CGWindowList engine.
type classic struct{}

func (e classic) window(_ context.Context, s *native.Scope, id desktop.WindowID) (native.Ref, error) {
	// This is CGRectNull, which stands for the window's own frame.
	null := native.Rect{Origin: native.Point{X: math.Inf(1), Y: math.Inf(1)}}
	return e.image(s, null, native.ListIncluding, id, native.ImageIgnoreFraming|native.ImageBest)
}

func (e classic) area(_ context.Context, s *native.Scope, _ desktop.Display, part desktop.Rect) (native.Ref, error) {
	return e.image(s, native.RectOf(part), native.ListOnScreen, 0, native.ImageBest)
}

func (classic) image(s *native.Scope, area native.Rect, list uint32, id desktop.WindowID, options uint32) (native.Ref, error) {
	if s.CGWindowListCreateImage == nil {
		return 0, desktop.Errorf(desktop.Unsupported, "this version of macOS no longer has the classic capture engine").
			WithHint("use --capture-engine modern")
	}
	image := s.Own(s.CGWindowListCreateImage(area, list, uint32(id), options))
	if image == 0 {
		return 0, failed("the window server gave no image; a minimised or hidden window has none")
	}
	return image, nil
}
