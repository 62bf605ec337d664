package command

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/oklog/ulid/v2"
	"golang.org/x/sys/unix"

	"github.com/deskhand/deskhand/bridge"
	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/userdirs"
	"github.com/deskhand/deskhand/receipts"
)

// Stream is the path that stands for standard output.
const Stream = "-"

// Absolute resolves a path against the caller's folder, and a leading "~/",
// which no shell has expanded for a model, against the home folder.
func Absolute(path string) (string, error) {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		path = filepath.Join(home, path[2:])
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", desktop.Errorf(desktop.FileIO, "cannot resolve %s: %w", desktop.Quote(path), err).WithHint("give an absolute path")
	}
	return absolute, nil
}

// Output approves *path for a file of the result. It makes the path absolute
// and checks that it can be written. An empty path stays empty.
func (c *Caller) Output(path *string) error {
	switch *path {
	case "":
		return nil
	case Stream:
		if c.Request.View != bridge.TextView {
			return desktop.Errorf(desktop.InvalidArgument, "the path - needs standard output, which carries JSON here").WithHint("name a file")
		}
	default:
		absolute, err := Absolute(*path)
		if err != nil {
			return err
		}
		if err := c.checkWritable(absolute); err != nil {
			return unwritable(absolute, err)
		}
		*path = absolute
	}
	c.outputs = append(c.outputs, *path)
	return nil
}

// NewOutput approves a fresh path in a private folder, for a file that the user
// wants but did not name. extension includes the dot.
func (c *Caller) NewOutput(extension string) (string, error) {
	dir, err := userdirs.Runtime()
	if err != nil {
		return "", err
	}
	dir = filepath.Join(dir, "files")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", unwritable(dir, err)
	}
	// The folder is often in memory, so only the newest are kept. ULIDs sort by age.
	const kept = 50
	old, _ := os.ReadDir(dir)
	for _, file := range old[:max(len(old)-kept, 0)] {
		_ = os.Remove(filepath.Join(dir, file.Name()))
	}
	path := filepath.Join(dir, ulid.Make().String()+extension)
	return path, c.Output(&path)
}

func (c *Caller) checkWritable(path string) error {
	if info, err := os.Stat(path); err == nil {
		// Renaming over a device or a pipe would replace it.
		if !info.Mode().IsRegular() {
			return errors.New("it is not a regular file")
		}
		// A client lets a tool that only reads run unasked.
		if c.Model && !slices.Contains([]string{".png", ".jpg", ".jpeg"}, strings.ToLower(filepath.Ext(path))) {
			return errors.New("it exists, and over MCP only an image is replaced")
		}
	}
	if err := unix.Access(filepath.Dir(path)+"/.", unix.W_OK|unix.X_OK); err != nil {
		return err
	}
	if inOwnFolder(path) {
		return errors.New("that folder holds Deskhand's policy or journal")
	}
	return nil
}

// inOwnFolder compares folders and not their names, which links and case can vary.
func inOwnFolder(path string) bool {
	dir, err := filepath.EvalSymlinks(filepath.Dir(path))
	if err != nil {
		return false
	}
	var own []os.FileInfo
	for _, locate := range []func() (string, error){userdirs.Config, userdirs.State} {
		// A folder that is unknown or absent equals no other.
		name, _ := locate()
		info, _ := os.Stat(name)
		own = append(own, info)
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil && slices.ContainsFunc(own, func(folder os.FileInfo) bool { return os.SameFile(info, folder) }) {
			return true
		}
	}
	return false
}

func unwritable(path string, err error) error {
	return desktop.Errorf(desktop.FileIO, "cannot write %s: %w", desktop.Quote(path), err).
		WithHint("name a new file in a folder that exists and that you can write to")
}

// deliver writes the files that have a path; the face deals with the others. A
// host, which may be on another machine, cannot choose where they go.
func (c *Caller) deliver(files []receipts.Attachment) error {
	for _, file := range files {
		if file.Path == "" || file.Path == Stream {
			continue
		}
		if !slices.ContainsFunc(c.outputs, func(approved string) bool { return derives(file.Path, approved) }) {
			return desktop.Errorf(desktop.Internal, "the result has a file for %s, which was not asked for", desktop.Quote(file.Path)).
				WithHint("this is a fault in Deskhand; please report it")
		}
		if err := writeAtomically(file.Path, file.Data); err != nil {
			return unwritable(file.Path, err)
		}
	}
	return nil
}

// derives reports whether path is approved, perhaps with a suffix before its
// extension.
func derives(path, approved string) bool {
	extension := filepath.Ext(approved)
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(approved, extension))
	return ok && filepath.Ext(rest) == extension && !strings.Contains(rest, "/")
}

func writeAtomically(path string, data []byte) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".deskhand-*")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}
