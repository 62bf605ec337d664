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
	deflater *flate.Writer
	packed   bytes.Buffer
	// sum is of what the deflater has been given for the piece in hand.
	sum adler
	// row is room for one filtered row, and repeat is a row that equals the one above.
	row, repeat []byte
	// band is the piece for a band of such rows, once one has been needed.
	band piece
}

var workspaces sync.Pool

func getWorkspace(width int) *workspace {
	work, ok := workspaces.Get().(*workspace)
	if !ok {
		work = &workspace{}
		// On screen content, twice the effort saves about a twentieth.
		work.deflater, _ = flate.NewWriter(&work.packed, flate.BestSpeed) // Only a bad level fails.
	}
	if length := 1 + width*pixelBytes; len(work.repeat) != length {
		work.repeat, work.band = make([]byte, length), piece{}
		work.repeat[0] = filterUp
	}
	return work
}

// piece is some rows, deflated. It ends on a byte boundary, so that pieces join
// into one stream.
type piece struct {
	data []byte
	sum  adler
}

// add takes a row while it is still in the nearest cache.
func (work *workspace) add(row []byte, sum adler) {
	// Writing to memory cannot fail.
	_, _ = work.deflater.Write(row)
	work.sum = work.sum.then(sum)
}

func (work *workspace) addRepeats(rows int) {
	length := uint64(len(work.repeat))
	for range rows {
		work.add(work.repeat, adler{a: filterUp, b: filterUp * length, length: length})
	}
}

// finish makes a piece of the rows so far.
func (work *workspace) finish() piece {
	_ = work.deflater.Flush()
	made := piece{bytes.Clone(work.packed.Bytes()), work.sum}
	work.packed.Reset()
	work.deflater.Reset(&work.packed)
	work.sum = adler{}
	return made
}

// bandRows is the height of a band: rows that each repeat the one above. Windows
// have many, and all of one width deflate to the same piece.
const bandRows = 32

func (work *workspace) deflateStrip(r raster, top, bottom int) (pieces []piece) {
	finish := func() {
		if work.sum.length > 0 {
			pieces = append(pieces, work.finish())
		}
	}
	for y := top; y < bottom; {
		repeats := 0
		for repeats < min(bandRows, bottom-y) && r.repeats(y+repeats) {
			repeats++
		}
		switch {
		case repeats == bandRows:
			if finish(); work.band.data == nil {
				work.addRepeats(bandRows)
				work.band = work.finish()
			}
			pieces = append(pieces, work.band)
		case repeats > 0:
			work.addRepeats(repeats)
		default:
			work.row = appendFiltered(work.row[:0], r.row(y))
			work.add(work.row, adlerOf(work.row))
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
		work := getWorkspace(r.width)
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
