package capture

import (
	"bytes"
	"image"
	"image/png"

	"github.com/klauspost/compress/s2"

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

func newArchive(r raster) *archive {
	a := &archive{width: r.width, stripRows: r.stripRows(), strips: make([][]byte, r.strips())}
	r.inStrips(func(strip, top, bottom int) {
		work := getWorkspace()
		defer workspaces.Put(work)
		rows := r.pix[top*r.stride:][:(bottom-top-1)*r.stride+r.width*pixelBytes]
		if r.stride != r.width*pixelBytes {
			work.rows = work.rows[:0]
			for y := top; y < bottom; y++ {
				work.rows = append(work.rows, r.row(y)...)
			}
			rows = work.rows
		}
		work.packed = s2.Encode(work.packed[:cap(work.packed)], rows)
		a.strips[strip] = bytes.Clone(work.packed)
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
	var rows []byte
	for y := area.Min.Y; y < area.Max.Y; y++ {
		if y == area.Min.Y || y%a.stripRows == 0 {
			var err error
			if rows, err = s2.Decode(rows, a.strips[y/a.stripRows]); err != nil {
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
