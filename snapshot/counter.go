package snapshot

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/deskhand/deskhand/desktop"
)

// Counter hands out numbers for element IDs, each of them once.
type Counter interface {
	// Draw reserves n numbers and gives the first.
	Draw(ctx context.Context, n uint64) (first uint64, err error)
}

// FileCounter is a Counter that all of a user's processes share through a file
// in the folder that the function names.
type FileCounter func() (string, error)

// Draw implements [Counter].
func (folder FileCounter) Draw(ctx context.Context, n uint64) (uint64, error) {
	dir, err := folder()
	if err != nil {
		return 0, err
	}
	first, err := advance(ctx, filepath.Join(dir, "element-ids"), n)
	if err != nil {
		return 0, desktop.Errorf(desktop.FileIO, "cannot reserve element IDs: %w", err).WithHint("make %s writable, or set XDG_STATE_HOME", desktop.Quote(dir))
	}
	return first, nil
}

func advance(ctx context.Context, path string, n uint64) (uint64, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return 0, err
	}
	lock := flock.New(path)
	if _, err := lock.TryLockContext(ctx, time.Millisecond); err != nil {
		return 0, err
	}
	defer lock.Close()
	file, err := os.OpenFile(filepath.Clean(path), os.O_RDWR, 0)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	// Eight bytes are written whole or not at all, even by a process that is killed.
	var stored [8]byte
	if _, err := file.ReadAt(stored[:], 0); err != nil && !errors.Is(err, io.EOF) {
		return 0, err
	}
	last := binary.BigEndian.Uint64(stored[:])
	binary.BigEndian.PutUint64(stored[:], last+n)
	_, err = file.WriteAt(stored[:], 0)
	return last + 1, err
}
