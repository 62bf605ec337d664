package pixels

import (
	"context"
	"math"
	"slices"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/grants"
	"github.com/deskhand/deskhand/internal/macos/native"
)

// modern is the ScreenCaptureKit engine.
type modern struct{}

func (modern) window(ctx context.Context, s *native.Scope, id desktop.WindowID) (native.Ref, error) {
	kit, content, err := shareable(ctx, s)
	if err != nil {
		return 0, err
	}
	windows := s.List(kit.Windows(content))
	i := slices.IndexFunc(windows, func(w native.Ref) bool { return desktop.WindowID(kit.WindowID(w)) == id })
	if i < 0 {
		return 0, failed("ScreenCaptureKit does not offer window %d", id)
	}
	return screenshot(ctx, s, kit, s.Own(kit.WindowFilter(kit.AllocFilter(), windows[i])), desktop.Rect{})
}

func (modern) area(ctx context.Context, s *native.Scope, display desktop.Display, part desktop.Rect) (native.Ref, error) {
	kit, content, err := shareable(ctx, s)
	if err != nil {
		return 0, err
	}
	displays := s.List(kit.Displays(content))
	i := slices.IndexFunc(displays, func(d native.Ref) bool { return kit.DisplayID(d) == display.ID })
	if i < 0 {
		return 0, failed("ScreenCaptureKit does not offer display %d", display.ID)
	}
	part.X, part.Y = part.X-display.Bounds.X, part.Y-display.Bounds.Y
	return screenshot(ctx, s, kit, s.Own(kit.DisplayFilter(kit.AllocFilter(), displays[i], s.NewArray())), part)
}

func shareable(ctx context.Context, s *native.Scope) (*native.ScreenCaptureKit, native.Ref, error) {
	kit, err := s.ScreenCaptureKit()
	if err != nil {
		return nil, 0, desktop.Errorf(desktop.Unsupported, "the modern capture engine needs macOS 14: %w", err).
			WithHint("use --capture-engine classic")
	}
	content, err := await(ctx, s, native.ObjectHandler, func(handler native.Ref) { kit.GetContent(false, false, handler) })
	return kit, content, err
}

// screenshot shows all that filter lets through, or the part of it in source.
func screenshot(ctx context.Context, s *native.Scope, kit *native.ScreenCaptureKit, filter native.Ref, source desktop.Rect) (native.Ref, error) {
	config := s.Own(kit.NewConfig())
	if filter == 0 || config == 0 {
		return 0, failed("ScreenCaptureKit cannot be set up for this capture")
	}
	size, scale := kit.ContentRect(filter).Size, float64(kit.PixelScale(filter))
	if !source.Empty() {
		size = native.RectOf(source).Size
		kit.SetSourceRect(config, native.RectOf(source))
	}
	// Left alone, the image would be 1920 wide, in the display's colours, with
	// the cursor, and shifted by the shadow or cut at the display's edge.
	kit.SetWidth(config, uint64(math.Round(size.Width*scale)))
	kit.SetHeight(config, uint64(math.Round(size.Height*scale)))
	kit.SetResolution(config, native.CaptureBest)
	kit.SetColorSpace(config, s.SRGB)
	kit.SetShowsCursor(config, false)
	kit.SetIgnoreShadows(config, true)
	kit.SetIgnoreClip(config, true)
	if kit.SetChildWindows != nil && source.Empty() {
		kit.SetChildWindows(config, false)
	}
	return await(ctx, s, native.ImageHandler, func(handler native.Ref) { kit.CaptureImage(filter, config, handler) })
}

func await(ctx context.Context, s *native.Scope, signature string, start func(handler native.Ref)) (native.Ref, error) {
	result, failure, err := s.Await(ctx, signature, start)
	switch {
	case err != nil:
		return 0, desktop.AsError(err)
	case result != 0:
		return result, nil
	case failure == 0:
		return 0, failed("ScreenCaptureKit gave neither a result nor a reason")
	case s.ErrorCode(failure) == native.CaptureDeclined:
		return 0, grants.Denied(s, desktop.ScreenRecording)
	default:
		return 0, failed("ScreenCaptureKit failed with error %d: %s", s.ErrorCode(failure), desktop.Plain(s.Text(s.ErrorText(failure))))
	}
}
