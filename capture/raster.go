package capture

import (
	"bytes"
	"encoding/binary"
	"image"
	"math/bits"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"

	"github.com/deskhand/deskhand/desktop"
)

const pixelBytes = 3

type rgb = [pixelBytes]byte

// blankColour stands where the image shows nothing.
var blankColour = rgb{0x80, 0x80, 0x80}

// raster is packed red, green and blue bytes. Every engine's frames become
// rasters first, so that equal pictures have equal bytes.
type raster struct {
	pix                   []byte
	width, height, stride int
	// pooled is nil for a part of another raster.
	pooled *[]byte
	// notes, if set, has an entry for each row.
	notes []rowNote
}

// rowNote is what was learnt of a row while it was being loaded, and so at hand.
type rowNote struct {
	// sum is 0 if it is not known.
	sum uint64
	// same marks a row that is known to equal the one above, as most of a window's do.
	same bool
}

var rasterPool sync.Pool

// newRaster returns a raster with undefined content.
func newRaster(size image.Point) raster {
	n := size.X * size.Y * pixelBytes
	buffer, _ := rasterPool.Get().(*[]byte)
	if buffer == nil || cap(*buffer) < n {
		buffer = new(make([]byte, n))
	}
	return raster{pix: (*buffer)[:n], width: size.X, height: size.Y, stride: size.X * pixelBytes, pooled: buffer}
}

func (r raster) release() {
	if r.pooled != nil {
		rasterPool.Put(r.pooled)
	}
}

func (r raster) size() image.Point { return image.Pt(r.width, r.height) }

func (r raster) rect() image.Rectangle { return image.Rectangle{Max: r.size()} }

func (r raster) row(y int) []byte { return r.pix[y*r.stride:][:r.width*pixelBytes] }

// repeats reports whether a row equals the one above.
func (r raster) repeats(y int) bool {
	return y > 0 && (r.notes != nil && r.notes[y].same || bytes.Equal(r.row(y), r.row(y-1)))
}

// sub shares the pixels of r that lie inside area.
func (r raster) sub(area image.Rectangle) raster {
	area = area.Intersect(r.rect())
	return raster{pix: r.pix[area.Min.Y*r.stride+area.Min.X*pixelBytes:], width: area.Dx(), height: area.Dy(), stride: r.stride}
}

func (r raster) fill(area image.Rectangle, colour rgb) {
	clear(r.notes)
	part := r.sub(area)
	for y := range part.height {
		for row := part.row(y); len(row) > 0; row = row[pixelBytes:] {
			*(*rgb)(row) = colour
		}
	}
}

func (r raster) sum() uint64 {
	sums := append(make([]byte, 0, 8*(1+r.height)), bigEndian(uint64(r.width))...)
	var sum uint64
	for y := range r.height {
		if r.notes != nil && r.notes[y].sum != 0 {
			sum = r.notes[y].sum
		} else if !r.repeats(y) {
			sum = xxhash.Sum64(r.row(y))
		}
		sums = binary.BigEndian.AppendUint64(sums, sum)
	}
	return xxhash.Sum64(sums)
}

// load copies a frame of r's size into r.
func (r raster) load(f *desktop.Frame) {
	r.inStrips(func(_, top, bottom int) {
		var above []byte
		var note rowNote
		for y := top; y < bottom; y++ {
			row := f.Pix[y*f.Stride:][:f.Width*4]
			if note.same = bytes.Equal(row, above); note.same {
				copy(r.row(y), r.row(y-1))
			} else {
				packRow(r.row(y), row, f.BGR)
				above = row
			}
			if r.notes == nil {
				continue
			}
			if !note.same {
				note.sum = xxhash.Sum64(r.row(y))
			}
			r.notes[y] = note
		}
	})
}

// packRow drops every fourth byte of src, and swaps blue and red if bgr.
func packRow(dst, src []byte, bgr bool) {
	const first, second = 0xffffff, 0xffffff << 24
	if bgr {
		// Each store writes two pixels and two bytes that the next overwrites.
		for ; len(src) >= 32 && len(dst) >= 26; src, dst = src[32:], dst[24:] {
			pair := func(at int) uint64 {
				v := bits.RotateLeft64(binary.BigEndian.Uint64(src[at:]), 24)
				return v&first | v>>8&second
			}
			binary.LittleEndian.PutUint64(dst, pair(0))
			binary.LittleEndian.PutUint64(dst[6:], pair(8))
			binary.LittleEndian.PutUint64(dst[12:], pair(16))
			binary.LittleEndian.PutUint64(dst[18:], pair(24))
		}
		for ; len(src) >= 4; src, dst = src[4:], dst[3:] {
			*(*rgb)(dst) = rgb{src[2], src[1], src[0]}
		}
		return
	}
	for ; len(src) >= 8 && len(dst) >= 8; src, dst = src[8:], dst[6:] {
		v := binary.LittleEndian.Uint64(src)
		binary.LittleEndian.PutUint64(dst, v&first|v>>8&second)
	}
	for ; len(src) >= 4; src, dst = src[4:], dst[3:] {
		*(*rgb)(dst) = rgb(src)
	}
}

func (r raster) rgba() *image.RGBA {
	img := image.NewRGBA(r.rect())
	r.inStrips(func(_, top, bottom int) {
		for y := top; y < bottom; y++ {
			dst := img.Pix[y*img.Stride:]
			for src := r.row(y); len(src) > 0; src, dst = src[pixelBytes:], dst[4:] {
				*(*[4]byte)(dst) = [4]byte{src[0], src[1], src[2], 0xff}
			}
		}
	})
	return img
}

// stripRows is the height of the strips in which r is worked on. It depends on
// r's width alone, so that a picture encodes to the same bytes on any machine.
func (r raster) stripRows() int {
	const stripBytes = 128 << 10
	return max(1, stripBytes/max(1, r.width*pixelBytes))
}

func (r raster) strips() int { return (r.height + r.stripRows() - 1) / r.stripRows() }

// inStrips calls work for each strip of rows, on several cores.
func (r raster) inStrips(work func(strip, top, bottom int)) {
	// Each worker holds a compressor, and more than this gain little.
	const mostWorkers = 8
	rows, strips := r.stripRows(), r.strips()
	var next atomic.Int64
	drain := func() {
		for i := int(next.Add(1)) - 1; i < strips; i = int(next.Add(1)) - 1 {
			work(i, i*rows, min((i+1)*rows, r.height))
		}
	}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), strips, mostWorkers) - 1 {
		workers.Go(drain)
	}
	drain()
	workers.Wait()
}

// view is a raster and the part of the screen that it shows.
type view struct {
	raster
	bounds desktop.Rect
}

func (v view) toPixels(area desktop.Rect) image.Rectangle {
	x, y := area.X-v.bounds.X, area.Y-v.bounds.Y
	return image.Rect(
		rescale(x, v.width, v.bounds.Width), rescale(y, v.height, v.bounds.Height),
		rescale(x+area.Width, v.width, v.bounds.Width), rescale(y+area.Height, v.height, v.bounds.Height),
	)
}

func (v view) toPoints(box image.Rectangle) desktop.Rect {
	return desktop.Rect{
		X:      v.bounds.X + rescale(box.Min.X, v.bounds.Width, v.width),
		Y:      v.bounds.Y + rescale(box.Min.Y, v.bounds.Height, v.height),
		Width:  rescale(box.Dx(), v.bounds.Width, v.width),
		Height: rescale(box.Dy(), v.bounds.Height, v.height),
	}
}

// part shares the pixels of area, which must lie inside v.
func (v view) part(area desktop.Rect) view { return view{v.sub(v.toPixels(area)), area} }

// rescale is n*to/from, rounded.
func rescale(n, to, from int) int { return (2*n*to + from) / (2 * from) }

func shifted(r desktop.Rect, by desktop.Point) desktop.Rect {
	r.X += by.X
	r.Y += by.Y
	return r
}
