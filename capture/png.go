package capture

import (
	"bytes"
	"encoding/binary"
	"hash/adler32"
	"hash/crc32"
	"sync"

	"github.com/klauspost/compress/flate"
)

const deflateLevel = 2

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
	deflater, _ := flate.NewWriter(nil, deflateLevel) // Only a bad level fails.
	return &workspace{deflater: deflater}
}

func encodePNG(r raster) []byte {
	var all []byte
	for y := range r.height {
		all = append(append(all, 0), r.row(y)...)
	}
	work := getWorkspace()
	defer workspaces.Put(work)
	data := bytes.NewBuffer([]byte{0x78, 0x01})
	work.deflater.Reset(data)
	_, _ = work.deflater.Write(all)
	_ = work.deflater.Close()
	header := binary.BigEndian.AppendUint64(nil, uint64(r.width)<<32|uint64(r.height))
	file := appendChunk([]byte("\x89PNG\r\n\x1a\n"), "IHDR", append(header, 8, 2, 0, 0, 0))
	file = appendChunk(file, "IDAT", binary.BigEndian.AppendUint32(data.Bytes(), adler32.Checksum(all)))
	return appendChunk(file, "IEND", nil)
}

func appendChunk(file []byte, kind string, data []byte) []byte {
	file = binary.BigEndian.AppendUint32(file, uint32(len(data)))
	start := len(file)
	file = append(append(file, kind...), data...)
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start:]))
}
