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
	// band is the piece for a band of bandWidth pixels.
	band      piece
	bandWidth int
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

// piece is some rows, deflated. It ends on a byte boundary, so that pieces join
// into one stream.
type piece struct {
	data []byte
	sum  adler
}

// deflate makes a piece of the workspace's rows, and empties them.
func (work *workspace) deflate() piece {
	out := bytes.NewBuffer(work.packed[:0])
	work.deflater.Reset(out)
	// Writing to memory cannot fail.
	_, _ = work.deflater.Write(work.rows)
	_ = work.deflater.Flush()
	made := piece{bytes.Clone(out.Bytes()), adlerOf(work.rows)}
	work.packed, work.rows = out.Bytes(), work.rows[:0]
	return made
}

// bandRows is the height of a band: rows that each repeat the one above. Windows
// have many, and all of one width deflate to the same piece.
const bandRows = 32

func (work *workspace) deflateStrip(r raster, top, bottom int) (pieces []piece) {
	work.rows = work.rows[:0]
	finish := func() {
		if len(work.rows) > 0 {
			pieces = append(pieces, work.deflate())
		}
	}
	for y := top; y < bottom; {
		repeats := 0
		for repeats < min(bandRows, bottom-y) && y > 0 && bytes.Equal(r.row(y+repeats), r.row(y-1)) {
			repeats++
		}
		switch {
		case repeats == bandRows:
			finish()
			if work.bandWidth != r.width {
				work.rows = appendRepeats(work.rows, r.width, bandRows)
				work.band, work.bandWidth = work.deflate(), r.width
			}
			pieces = append(pieces, work.band)
		case repeats > 0:
			work.rows = appendRepeats(work.rows, r.width, repeats)
		default:
			work.rows = appendFiltered(work.rows, r.row(y))
		}
		y += max(repeats, 1)
	}
	finish()
	return pieces
}

// encodePNG deflates strips of rows side by side.
func encodePNG(r raster) []byte {
	strips := make([][]piece, r.strips())
	r.inStrips(func(strip, top, bottom int) {
		work := getWorkspace()
		defer workspaces.Put(work)
		strips[strip] = work.deflateStrip(r, top, bottom)
	})

	const framing, bitDepth, truecolour = 64, 8, 2
	stream, lastBlock := [][]byte{{0x78, 0x01}}, []byte{0x03, 0x00}
	size, sum := framing, adler{a: 1}
	for _, p := range slices.Concat(strips...) {
		stream, size, sum = append(stream, p.data), size+len(p.data), sum.then(p.sum)
	}
	file := append(make([]byte, 0, size), "\x89PNG\r\n\x1a\n"...)
	file = appendChunk(file, "IHDR", bigEndian(uint64(r.width)), bigEndian(uint64(r.height)), []byte{bitDepth, truecolour, 0, 0, 0})
	file = appendChunk(file, "IDAT", append(stream, lastBlock, bigEndian(sum.b<<16|sum.a))...)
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
func appendFiltered(out, row []byte) []byte {
	if isSmooth(row) {
		return appendDifference(append(append(out, filterSub), row[:pixelBytes]...), row[pixelBytes:], row)
	}
	return append(append(out, filterNone), row...)
}

func appendRepeats(out []byte, width, rows int) []byte {
	for range rows {
		out = append(append(out, filterUp), make([]byte, width*pixelBytes)...)
	}
	return out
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
