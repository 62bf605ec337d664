package macos

import (
	"context"
	"slices"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/native"
	"github.com/deskhand/deskhand/internal/macos/winserver"
)

// zoom is a window's frame around [backend.Maximize]. macOS has no such state:
// its green button means full screen or "fit the content", as each app likes.
type zoom struct{ before, after desktop.Rect }

func (b *backend) zoomOf(w desktop.Window) (zoom, bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	z, known := b.zoomed[w.ID]
	return z, known && z.after == w.Bounds
}

func (b *backend) isZoomed(w desktop.Window) bool {
	_, zoomed := b.zoomOf(w)
	return zoomed
}

// current is w with the bounds that it has now.
func (b *backend) current(ctx context.Context, w desktop.Window) (desktop.Window, error) {
	live, err := native.Call(ctx, b.frameworks, func(s *native.Scope) (winserver.Window, error) { return winserver.Find(s, w) })
	w.Bounds = live.Bounds
	return w, err
}

// SetBounds implements [desktop.WindowControl].
func (b *backend) SetBounds(ctx context.Context, w desktop.Window, bounds desktop.Rect) error {
	_, err := b.ax.SetBounds(ctx, w, bounds)
	return err
}

// Minimize implements [desktop.WindowControl].
func (b *backend) Minimize(ctx context.Context, w desktop.Window) error { return b.ax.Minimize(ctx, w) }

// CloseWindow implements [desktop.WindowControl].
func (b *backend) CloseWindow(ctx context.Context, w desktop.Window) error {
	return b.ax.CloseWindow(ctx, w)
}

// Maximize implements [desktop.WindowControl] by filling the display that holds most of w.
func (b *backend) Maximize(ctx context.Context, w desktop.Window) error {
	// A new frame does not bring a window out of the Dock.
	if w.Minimized {
		if _, err := b.ax.Unfold(ctx, w); err != nil {
			return err
		}
	}
	w, err := b.current(ctx, w)
	if err != nil || b.isZoomed(w) {
		return err
	}
	displays, err := b.Displays(ctx)
	if err != nil {
		return err
	}
	share := func(d desktop.Display) int {
		part := d.Bounds.Intersect(w.Bounds)
		return part.Width * part.Height
	}
	display := slices.MaxFunc(displays, func(a, b desktop.Display) int { return share(a) - share(b) })
	after, err := b.ax.SetBounds(ctx, w, display.Usable)
	if err == nil {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.zoomed[w.ID] = zoom{w.Bounds, after}
	}
	return err
}

// Restore implements [desktop.WindowControl].
func (b *backend) Restore(ctx context.Context, w desktop.Window) error {
	if unfolded, err := b.ax.Unfold(ctx, w); unfolded || err != nil {
		return err
	}
	w, err := b.current(ctx, w)
	z, zoomed := b.zoomOf(w)
	if err != nil || !zoomed {
		return err
	}
	if err := b.SetBounds(ctx, w, z.before); err != nil {
		return err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.zoomed, w.ID)
	return nil
}
