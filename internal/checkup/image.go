package checkup

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"slices"
)

// imageName is the first name that is free, or that holds an untouched image from an earlier demo.
func imageName() string {
	name := "demo.png"
	for n := 2; ; n++ {
		if info, err := os.Lstat(name); err != nil || isOwnImage(name, info) {
			return name
		}
		name = fmt.Sprintf("demo-%d.png", n)
	}
}

// endChunk is the size of the chunk that ends every PNG.
const endChunk = 12

// signature is a PNG text chunk with the hash of what precedes it, so an edited copy is not ours.
func signature(head []byte) []byte {
	const kind = "tEXt"
	text := fmt.Sprintf("Comment\x00deskhand demo %x", sha256.Sum256(head))
	chunk := append(binary.BigEndian.AppendUint32(nil, uint32(len(text))), kind+text...)
	return binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE([]byte(kind+text)))
}

func signImage(path string) error {
	data, err := os.ReadFile(path)
	if err == nil {
		at := max(len(data)-endChunk, 0)
		err = os.WriteFile(path, slices.Insert(data, at, signature(data[:at])...), 0o600)
	}
	if err != nil {
		return fileError(err)
	}
	return nil
}

func isOwnImage(path string, info os.FileInfo) bool {
	const largest = 64 << 20
	if !info.Mode().IsRegular() || info.Size() > largest {
		return false
	}
	data, _ := os.ReadFile(path)
	at := len(data) - endChunk - len(signature(nil))
	return at > 0 && bytes.HasPrefix(data[at:], signature(data[:at]))
}
