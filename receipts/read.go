package receipts

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/deskhand/deskhand/desktop"
)

// Reader reads the journal, and then what is added to it.
type Reader struct {
	journal *Journal
	volumes []volume
	// read says how far each file was read, under whatever name it had then.
	read []progress
}

type progress struct {
	file   fs.FileInfo
	offset int64
	// head tells this file from a later one that reuses its inode.
	head [64]byte
}

// NewReader reads the actions, and with all the observations too.
func (j *Journal) NewReader(all bool) *Reader {
	if all {
		return &Reader{journal: j, volumes: []volume{actions, observations, captures}}
	}
	return &Reader{journal: j, volumes: []volume{actions}}
}

// Next gives the entries since the last call, oldest first. Of those with one
// ID it gives the last.
func (r *Reader) Next() ([]Entry, error) {
	if r.journal.err != nil {
		return nil, r.journal.err
	}
	var entries []Entry
	var seen []progress
	position := map[string]int{}
	for _, volume := range r.volumes {
		for _, suffix := range []string{olderSuffix, ""} {
			data, now, err := r.unread(filepath.Join(r.journal.dir, volume.name+suffix))
			if errors.Is(err, fs.ErrNotExist) {
				continue
			}
			if err != nil {
				return nil, desktop.Errorf(desktop.FileIO, "cannot read the journal: %w", err).WithHint("check the rights on that file")
			}
			seen = append(seen, now)
			for line := range bytes.Lines(data) {
				entry, ok := parse(line)
				if at, again := position[entry.ID]; again {
					entries[at] = entry
				} else if ok {
					position[entry.ID], entries = len(entries), append(entries, entry)
				}
			}
		}
	}
	// A rotation between two opens hides a file for one round, so a few of the
	// earlier ones are remembered too.
	r.read = slices.Concat(seen, r.read)
	r.read = r.read[:min(len(r.read), 4*len(r.volumes))]
	slices.SortStableFunc(entries, func(a, b Entry) int { return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.ID, b.ID)) })
	return entries, nil
}

// unread gives the whole lines of a file that were not read before.
func (r *Reader) unread(path string) (data []byte, now progress, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, now, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	if now.file, err = file.Stat(); err != nil {
		return nil, now, err
	}
	// A shorter file leaves zeros, which serve as well.
	_, _ = file.ReadAt(now.head[:], 0)
	if at := slices.IndexFunc(r.read, func(p progress) bool { return os.SameFile(p.file, now.file) && p.head == now.head }); at >= 0 {
		now.offset = r.read[at].offset
	}
	data, err = io.ReadAll(io.NewSectionReader(file, now.offset, max(now.file.Size()-now.offset, 0)))
	data = data[:bytes.LastIndexByte(data, '\n')+1]
	now.offset += int64(len(data))
	return data, now, err
}
