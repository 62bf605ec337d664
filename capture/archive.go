package capture

import (
	"bytes"
	"image"
	"image/png"
	"slices"
	"sync"

	"github.com/pierrec/lz4/v4"

	"github.com/deskhand/deskhand/desktop"
)

// archive is a raster compressed without loss, in strips so that a few rows can
// be read back without the rest.
type archive struct {
	width, stripRows int
	strips           [][]byte
	// png stands in for the strips when the delivered file holds these very pixels.
	png []byte
}

var packingRoom = sync.Pool{New: func() any { return new([]byte) }}

func newArchive(r raster) *archive {
	a := &archive{width: r.width, stripRows: r.stripRows(), strips: make([][]byte, r.strips())}
	r.inStrips(func(strip, top, bottom int) {
		rows := r.pix[top*r.stride:][:(bottom-top-1)*r.stride+r.width*pixelBytes]
		if r.stride != r.width*pixelBytes {
			part := newRaster(image.Pt(r.width, bottom-top))
			defer part.release()
			for y := top; y < bottom; y++ {
				copy(part.row(y-top), r.row(y))
			}
			rows = part.pix
		}
		room, _ := packingRoom.Get().(*[]byte)
		defer packingRoom.Put(room)
		*room = slices.Grow(*room, lz4.CompressBlockBound(len(rows)))
		// With that much room it cannot fail.
		size, _ := lz4.CompressBlock(rows, (*room)[:cap(*room)], nil)
		a.strips[strip] = bytes.Clone((*room)[:size])
	})
	return a
}

func (a *archive) size() int {
	total := cap(a.png)
	for _, strip := range a.strips {
		total += cap(strip)
	}
	return total
}

// read unpacks area, which must lie inside the archived raster.
func (a *archive) read(area image.Rectangle) (raster, error) {
	out := newRaster(area.Size())
	if a.png != nil {
		return out, a.readPNG(out, area.Min)
	}
	rows := make([]byte, a.stripRows*a.width*pixelBytes)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		if y == area.Min.Y || y%a.stripRows == 0 {
			if _, err := lz4.UncompressBlock(a.strips[y/a.stripRows], rows); err != nil {
				return raster{}, desktop.AsError(err)
			}
		}
		copy(out.row(y-area.Min.Y), rows[(y%a.stripRows*a.width+area.Min.X)*pixelBytes:])
	}
	return out, nil
}

func (a *archive) readPNG(out raster, from image.Point) error {
	decoded, err := png.Decode(bytes.NewReader(a.png))
	whole, ok := decoded.(*image.RGBA)
	if !ok {
		return desktop.Errorf(desktop.Internal, "the kept image cannot be read: %w", err).WithHint("take a new screenshot")
	}
	out.load(&desktop.Frame{Pix: whole.Pix[whole.PixOffset(from.X, from.Y):], Width: out.width, Height: out.height, Stride: whole.Stride})
	return nil
}
