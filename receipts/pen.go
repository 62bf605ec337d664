package receipts

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// pen appends to a volume, whose file it keeps open. Other processes do so too,
// and need no lock, since the kernel keeps appends whole.
type pen struct {
	path  string
	limit int64

	file     *os.File
	identity fs.FileInfo
	// end is the file's size after this pen's last line, if nobody wrote in between.
	end int64
}

func (p *pen) write(line []byte) error {
	// The file may have been rotated or removed.
	info, err := os.Stat(p.path)
	if err != nil || !os.SameFile(info, p.identity) {
		if info, err = p.reopen(); err != nil {
			return err
		}
	}
	if info.Size() != p.end {
		var last [1]byte
		if _, err := p.file.ReadAt(last[:], info.Size()-1); err == nil && last[0] != '\n' {
			// A torn line must not swallow this one.
			line = append([]byte{'\n'}, line...)
		}
	}
	if _, err := p.file.Write(line); err != nil {
		return err
	}
	if p.end = info.Size() + int64(len(line)); info.Size() < p.limit {
		return nil
	}
	return p.rotate()
}

func (p *pen) reopen() (fs.FileInfo, error) {
	// Each write has reported its own error.
	_ = p.file.Close()
	p.identity, p.end = nil, 0

	const flags = os.O_RDWR | os.O_APPEND | os.O_CREATE
	var err error
	if p.file, err = os.OpenFile(p.path, flags, 0o600); errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(filepath.Dir(p.path), 0o700); err == nil {
			p.file, err = os.OpenFile(p.path, flags, 0o600)
		}
	}
	if err == nil {
		p.identity, err = p.file.Stat()
	}
	return p.identity, err
}

// rotate retires the full file, unless another writer is doing so or has done.
func (p *pen) rotate() error {
	lock := flock.New(p.path + ".lock")
	if mine, err := lock.TryLock(); !mine {
		return err
	}
	var err error
	if now, statErr := os.Stat(p.path); statErr == nil && os.SameFile(now, p.identity) {
		err = os.Rename(p.path, p.path+olderSuffix)
	}
	return errors.Join(err, lock.Unlock())
}
