package receipts

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/userdirs"
)

// journalVersion is the form of an [Entry]. Readers skip any other.
const journalVersion = 1

// A volume is one file of JSON lines. At its limit it becomes the older of two
// generations. Each kind of entry has its own, so that polling cannot push the
// actions out.
type volume struct {
	name  string
	limit int64
}

const olderSuffix = ".1"

var (
	actions      = volume{"actions.jsonl", 8 << 20}
	observations = volume{"observations.jsonl", 1 << 20}
	captures     = volume{"captures.jsonl", 256 << 10}
)

// Journal is the user's record of receipts. Any number of processes share it.
type Journal struct {
	dir string
	err error

	mu   sync.Mutex
	open map[volume]*pen
}

// NewJournal is the journal in the user's state folder. It opens nothing yet.
func NewJournal() *Journal {
	dir, err := userdirs.State()
	return &Journal{dir: filepath.Join(dir, "journal"), err: err}
}

// Append adds an entry; a later one with the same ID supersedes it. It is with
// the kernel on return, so it survives a crash of this process.
func (j *Journal) Append(entry Entry) error {
	if j.err != nil {
		return j.err
	}
	into := observations
	if entry.Action {
		into = actions
	} else if len(entry.Captures) > 0 {
		into = captures
	}
	entry.Version = journalVersion
	line, err := json.Marshal(entry)
	if err == nil {
		err = j.write(into, append(line, '\n'))
	}
	if err != nil {
		return desktop.Errorf(desktop.FileIO, "cannot write the journal: %w", err).
			WithHint("make %s writable, or set XDG_STATE_HOME", desktop.Quote(j.dir))
	}
	return nil
}

func (j *Journal) write(into volume, line []byte) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.open == nil {
		j.open = map[volume]*pen{}
	}
	if j.open[into] == nil {
		j.open[into] = &pen{path: filepath.Join(j.dir, into.name), limit: into.limit}
	}
	return j.open[into].write(line)
}

// LastCapture is the newest mark that any process journalled under key.
func (j *Journal) LastCapture(key string) (CaptureMark, bool) {
	needle, err := json.Marshal(key)
	if err != nil || j.err != nil {
		return CaptureMark{}, false
	}
	for _, suffix := range []string{"", olderSuffix} {
		// A generation that cannot be read has no marks.
		data, _ := os.ReadFile(filepath.Join(j.dir, captures.name+suffix))
		for len(data) > 0 {
			start := bytes.LastIndexByte(data[:len(data)-1], '\n') + 1
			line := data[start:]
			data = data[:start]
			if !bytes.Contains(line, needle) {
				continue
			}
			entry, _ := parse(line)
			if at := slices.IndexFunc(entry.Captures, func(mark CaptureMark) bool { return mark.Key == key }); at >= 0 {
				return entry.Captures[at], true
			}
		}
	}
	return CaptureMark{}, false
}

// parse is false for a torn line, and for one of another version.
func parse(line []byte) (Entry, bool) {
	var entry Entry
	if json.Unmarshal(line, &entry) != nil || entry.Version != journalVersion {
		return Entry{}, false
	}
	return entry, true
}
