package pixels

import (
	"context"
	"image"
	"math"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/native"
)

// Recognize implements [desktop.OCR] with Vision.
func (c *Capturer) Recognize(ctx context.Context, img *image.RGBA) ([]desktop.TextLine, error) {
	return native.Call(ctx, c.frameworks, func(s *native.Scope) ([]desktop.TextLine, error) {
		vision, err := s.Vision()
		if err != nil {
			return nil, err
		}
		observations, err := observe(s, vision, img)
		var lines []desktop.TextLine
		for _, observation := range observations {
			for _, best := range s.List(vision.Candidates(observation, 1)) {
				lines = append(lines, desktop.TextLine{
					Text:       s.Text(vision.String(best)),
					Box:        inPixels(vision.Box(observation), img.Rect),
					Confidence: float64(vision.Confidence(best)),
				})
			}
		}
		return lines, err
	})
}

func observe(s *native.Scope, vision *native.Vision, img *image.RGBA) ([]native.Ref, error) {
	size := img.Rect.Size()
	canvas, pix, err := newCanvas(s, size.X, size.Y, native.AlphaSkipLast)
	if err != nil {
		return nil, err
	}
	for y, row := 0, bytesPerPixel*size.X; y < size.Y; y++ {
		copy(pix[y*row:][:row], img.Pix[y*img.Stride:])
	}
	picture, request := s.Own(s.CGBitmapContextCreateImage(canvas)), s.Own(vision.NewRequest())
	if picture == 0 || request == 0 {
		return nil, unrecognized("it could not be set up")
	}
	vision.SetLevel(request, native.RecognizeAccurate)
	// Correction would turn file names and code into dictionary words.
	vision.SetCorrection(request, false)
	if vision.SetAnyScript != nil {
		vision.SetAnyScript(request, true)
	}
	handler := s.Own(vision.InitHandler(vision.AllocHandler(), picture, s.NewDictionary(nil, nil)))
	var failure native.Ref
	if !vision.Perform(handler, s.NewArray(request), &failure) {
		return nil, unrecognized(s.Text(s.ErrorText(failure)))
	}
	return s.List(vision.Results(request)), nil
}

func unrecognized(reason string) error {
	return desktop.Errorf(desktop.CaptureFailed, "text recognition failed: %s", desktop.Plain(reason)).
		WithHint("use --screenshot and look at the image")
}

// inPixels converts a box that runs from 0 to 1 and from the bottom left.
func inPixels(box native.Rect, within image.Rectangle) image.Rectangle {
	x := func(share float64) int { return int(math.Round(share * float64(within.Dx()))) }
	y := func(share float64) int { return int(math.Round((1 - share) * float64(within.Dy()))) }
	return image.Rect(x(box.Origin.X), y(box.Origin.Y+box.Size.Height), x(box.Origin.X+box.Size.Width), y(box.Origin.Y)).Add(within.Min)
}
