package act

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/deskhand/deskhand/desktop"
)

// FileExists is the code for a save that would replace a file.
const FileExists desktop.Code = "FILE_EXISTS"

// namesakes holds the files that saving under one path could write: that very
// one, and those with an extension more, which a dialog or its app may append.
type namesakes map[string]fs.FileInfo

// leftovers are extensions that editors give to their own copies, and no dialog appends.
var leftovers = []string{"bak", "old", "orig", "tmp", "swp", "lock", "part", "crdownload"}

func readNamesakes(path string) (namesakes, error) {
	folder, name := filepath.Split(path)
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, desktop.Errorf(desktop.FileIO, "cannot read the folder: %w", err).WithHint("give a path in a folder that exists")
	}
	found := namesakes{}
	add := func(path string) {
		// A link is written through, and one that leads nowhere is in the way too.
		for _, stat := range []func(string) (fs.FileInfo, error){os.Lstat, os.Stat} {
			if info, err := stat(path); err == nil {
				found[path] = info
			}
		}
	}
	add(path)
	for _, entry := range entries {
		// The file system knows whether case matters, so it is asked for the name as given.
		extension := filepath.Ext(entry.Name())
		if !entry.IsDir() && extension != "" && strings.EqualFold(entry.Name(), name+extension) && !slices.Contains(leftovers, extension[1:]) {
			add(path + extension)
		}
	}
	return found, nil
}

func (n namesakes) paths() []string { return slices.Sorted(maps.Keys(n)) }

// refusal says why saving under path needs --overwrite, or is nil.
func (n namesakes) refusal(path string) error {
	switch {
	case len(n) == 0:
		return nil
	case n[path] != nil:
		return desktop.Errorf(FileExists, "%s exists", desktop.Quote(path)).WithHint("choose another name, or add --overwrite to replace it")
	}
	return desktop.Errorf(FileExists, "%s exists, and the dialog may append that extension", desktop.Quote(n.paths()[0])).
		WithHint("choose another name or give its extension, or add --overwrite to replace it")
}

// written names the file that has been made or changed since n was read, or is empty.
func (n namesakes) written(path string) string {
	now, _ := readNamesakes(path)
	for _, path := range now.paths() {
		was, is := n[path], now[path]
		if was == nil || !os.SameFile(was, is) || was.Size() != is.Size() || !was.ModTime().Equal(is.ModTime()) {
			return path
		}
	}
	return ""
}
