package capture

import "image"

// weightBits is the precision of a tap's weights. Two passes of it over 8-bit
// channels fit the 21-bit lanes that three channels have in one word.
const (
	weightBits = 6
	laneBits   = 21
)

// tap is the run of source pixels that one output pixel covers.
type tap struct {
	first   int
	weights []uint64
}

// areaTaps weighs each source pixel by how much of it an output pixel covers,
// which keeps thin strokes of text that sampling would drop.
func areaTaps(from, to int) []tap {
	taps := make([]tap, to)
	weights := make([]uint64, 0, from+to)
	for i := range taps {
		// Positions are in units of 1/to of a source pixel.
		start, end := i*from, (i+1)*from
		begin, given := len(weights), 0
		for at := start / to; at*to < end; at++ {
			total := rescale(min((at+1)*to, end)-start, 1<<weightBits, from)
			weights = append(weights, uint64(total-given))
			given = total
		}
		taps[i] = tap{start / to, weights[begin:]}
	}
	return taps
}

// resized returns a copy of r at another size.
func (r raster) resized(size image.Point) raster {
	dst := newRaster(size)
	resample(dst, r)
	return dst
}

// resample fills dst with src, scaled to fit.
func resample(dst, src raster) {
	if dst.size() == src.size() {
		for y := range dst.height {
			copy(dst.row(y), src.row(y))
		}
		return
	}
	columns, rows := areaTaps(src.width, dst.width), areaTaps(src.height, dst.height)
	dst.inStrips(func(_, top, bottom int) {
		blend := make([]uint64, src.width)
		for y := top; y < bottom; y++ {
			clear(blend)
			for i, weight := range rows[y].weights {
				addRow(blend, src.row(rows[y].first+i), weight)
			}
			narrowRow(dst.row(y), blend, columns)
		}
	})
}

func addRow(blend []uint64, row []byte, weight uint64) {
	for x := 0; x < len(blend) && len(row) >= pixelBytes; x, row = x+1, row[pixelBytes:] {
		blend[x] += weight * (uint64(row[0]) | uint64(row[1])<<laneBits | uint64(row[2])<<(2*laneBits))
	}
}

func narrowRow(dst []byte, blend []uint64, columns []tap) {
	const shift = 2 * weightBits
	const half = (1 | 1<<laneBits | 1<<(2*laneBits)) << (shift - 1)
	for x, column := range columns {
		sum := uint64(half)
		for i, weight := range column.weights {
			sum += weight * blend[column.first+i]
		}
		*(*rgb)(dst[x*pixelBytes:]) = rgb{byte(sum >> shift), byte(sum >> (laneBits + shift)), byte(sum >> (2*laneBits + shift))}
	}
}
