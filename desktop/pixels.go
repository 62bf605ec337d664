package desktop

import (
	"context"
	"image"
)

// Engine is a way of reading pixels.
type Engine string

const (
	// Modern is ScreenCaptureKit on macOS, and Composite with shared memory on X11.
	Modern Engine = "modern"
	// Classic is CGWindowList on macOS, and a read of the screen on X11.
	Classic Engine = "classic"
)

// Paint is what a backend knows of whether a window's pixels are current.
type Paint int

const (
	// Painting means that nothing speaks against the pixels.
	Painting Paint = iota
	// NotPainting means that the window is known not to draw, or has not drawn
	// since the backend began to keep its pixels.
	NotPainting
)

// Frame is captured pixels at native resolution, four bytes to a pixel.
type Frame struct {
	Pix                   []byte
	Width, Height, Stride int
	// BGR says that the bytes run blue, green, red and not red, green, blue.
	// The fourth byte carries nothing.
	BGR bool
	// Bounds is the part of the screen that the pixels show.
	Bounds Rect
	Paint  Paint
	// Release, if set, gives Pix back to the backend.
	Release func()
}

// Capturer reads pixels with the named engine and no other. Without permission
// it fails; it never gives a picture of something else.
type Capturer interface {
	// CaptureWindow shows w alone.
	CaptureWindow(ctx context.Context, engine Engine, w Window) (*Frame, error)
	// CaptureArea shows what is on the screen, clipped to its edges.
	CaptureArea(ctx context.Context, engine Engine, area Rect) (*Frame, error)
	// ProveRepaint reports whether w can be shown to be drawing itself now.
	ProveRepaint(ctx context.Context, w Window) (bool, error)
}

// TextLine is text found in an image.
type TextLine struct {
	Text string
	// Box is in the image's pixels.
	Box image.Rectangle
	// Confidence runs from 0 to 1.
	Confidence float64
}

// OCR finds text in pixels.
type OCR interface {
	Recognize(ctx context.Context, img *image.RGBA) ([]TextLine, error)
}
