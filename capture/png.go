package capture

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"sync"

	"github.com/klauspost/compress/flate"
)

// PNG's row filters.
const (
	filterNone = 0
	filterSub  = 1
	filterUp   = 2
)

// workspace is what one worker needs to compress a strip.
type workspace struct {
	deflater     *flate.Writer
	rows, packed []byte
}

var workspaces sync.Pool

func getWorkspace() *workspace {
	if work, ok := workspaces.Get().(*workspace); ok {
		return work
	}
	// On screen content, twice the effort saves about a twentieth.
	deflater, _ := flate.NewWriter(nil, flate.BestSpeed) // Only a bad level fails.
	return &workspace{deflater: deflater}
}

// encodePNG deflates strips of rows side by side. Each ends on a byte boundary,
// so that together they are one stream.
func encodePNG(r raster) []byte {
	type piece struct {
		data []byte
		sum  adler
	}
	pieces := make([]piece, r.strips())
	r.inStrips(func(strip, top, bottom int) {
		work := getWorkspace()
		defer workspaces.Put(work)
		work.rows = work.rows[:0]
		for y := top; y < bottom; y++ {
			work.rows = appendFiltered(work.rows, r, y)
		}
		out := bytes.NewBuffer(work.packed[:0])
		work.deflater.Reset(out)
		// Writing to memory cannot fail.
		_, _ = work.deflater.Write(work.rows)
		if bottom < r.height {
			_ = work.deflater.Flush()
		} else {
			_ = work.deflater.Close()
		}
		work.packed = out.Bytes()
		pieces[strip] = piece{bytes.Clone(work.packed), adlerOf(work.rows)}
	})

	const framing, bitDepth, truecolour = 64, 8, 2
	stream := [][]byte{{0x78, 0x01}}
	size, sum := framing, adler{a: 1}
	for _, p := range pieces {
		stream, size, sum = append(stream, p.data), size+len(p.data), sum.then(p.sum)
	}
	file := append(make([]byte, 0, size), "\x89PNG\r\n\x1a\n"...)
	file = appendChunk(file, "IHDR", bigEndian(uint64(r.width)), bigEndian(uint64(r.height)), []byte{bitDepth, truecolour, 0, 0, 0})
	file = appendChunk(file, "IDAT", append(stream, bigEndian(sum.b<<16|sum.a))...)
	return appendChunk(file, "IEND")
}

func bigEndian(n uint64) []byte { return binary.BigEndian.AppendUint32(nil, uint32(n)) }

func appendChunk(file []byte, kind string, parts ...[]byte) []byte {
	start := len(file)
	file = append(append(file, 0, 0, 0, 0), kind...)
	for _, part := range parts {
		file = append(file, part...)
	}
	binary.BigEndian.PutUint32(file[start:], uint32(len(file)-start-8))
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start+4:]))
}

// appendFiltered leaves text and flat colour unfiltered, which keeps their
// repeats whole, and takes differences for photographs and gradients.
func appendFiltered(out []byte, r raster, y int) []byte {
	row := r.row(y)
	switch {
	case y > 0 && bytes.Equal(row, r.row(y-1)):
		return append(append(out, filterUp), make([]byte, len(row))...)
	case isSmooth(row):
		return appendDifference(append(append(out, filterSub), row[:pixelBytes]...), row[pixelBytes:], row)
	}
	return append(append(out, filterNone), row...)
}

// isSmooth samples whether a row changes in small steps more than in large ones.
func isSmooth(row []byte) bool {
	const spacing, smallStep = 13 * pixelBytes, 12
	small, large := 0, 0
	for rest := row; len(rest) >= spacing; rest = rest[spacing:] {
		if *(*rgb)(rest) == *(*rgb)(rest[pixelBytes:]) {
			continue
		}
		if distance(rest[1], rest[1+pixelBytes]) <= smallStep {
			small++
		} else {
			large++
		}
	}
	return small > large && small > len(row)/spacing/32
}

// appendDifference appends a[i]-b[i] for all of a, eight bytes at a time.
func appendDifference(out, a, b []byte) []byte {
	const high = 0x8080808080808080
	start := len(out)
	out = slices.Grow(out, len(a))[:start+len(a)]
	dst := out[start:]
	for ; len(a) >= 8 && len(b) >= 8 && len(dst) >= 8; a, b, dst = a[8:], b[8:], dst[8:] {
		x, y := binary.LittleEndian.Uint64(a), binary.LittleEndian.Uint64(b)
		binary.LittleEndian.PutUint64(dst, ((x|high)-(y&^high))^((x^^y)&high))
	}
	for i := range a {
		dst[i] = a[i] - b[i]
	}
	return out
}
