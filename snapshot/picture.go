package snapshot

import (
	"context"

	"github.com/deskhand/deskhand/desktop"
)

// Picture is what a snapshot keeps of its screenshot, to back coordinates.
type Picture interface {
	// ToScreen maps a pixel of the delivered image to a screen point, given
	// where the captured window is now.
	ToScreen(x, y float64, windows []desktop.Window) (desktop.Point, error)
	// Follow maps a screen point as of the capture to where it is now.
	Follow(then desktop.Point, windows []desktop.Window) (desktop.Point, error)
	// Confirm checks that the picture can back a screen point: the same window
	// is there at the same size and, unless allowChanged is set, it still
	// looks the same around the point. It returns that window.
	Confirm(ctx context.Context, p desktop.Point, windows []desktop.Window, allowChanged bool) (desktop.Window, error)
	// Size is the memory that the picture holds, in bytes.
	Size() int
}
