// Package private runs private desktops: virtual X displays, each with its own
// buses, window manager and runtime folder, on which nobody can be disturbed.
//
// No supervisor runs. A desktop is a folder that holds a record, and the
// processes that carry the record's mark. On other systems than Linux every
// function answers [desktop.Unsupported].
package private

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/deskhand/deskhand/desktop"
)

const (
	// NameVariable holds the name of the private desktop that a process is on.
	NameVariable = "DESKHAND_DESKTOP"
	// FolderVariable names the folder that holds the desktops. It is set on
	// each of them, since their own runtime folder is not the user's.
	FolderVariable = "DESKHAND_DESKTOPS_DIR"

	recordFile = "desktop.json"
)

// Desktop describes a private desktop.
type Desktop struct {
	Name     string `json:"name"`
	Display  string `json:"display"`
	Width    int    `json:"width"`
	Height   int    `json:"height"`
	Attended bool   `json:"attended"`
	// Running is false for what a crash left behind.
	Running bool `json:"-"`
	// Dir is its XDG_RUNTIME_DIR, which also holds its logs.
	Dir string `json:"-"`
}

// record is what a desktop's folder says about it.
type record struct {
	Desktop
	Mark uint64 `json:"mark"`
	// Servers is empty until the desktop is ready.
	Servers []desktop.Process `json:"servers"`
}

// List describes the user's desktops in order of name, crashed ones included.
func List(ctx context.Context) ([]Desktop, error) {
	root, err := rootFolder()
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(root)
	if err != nil {
		return nil, fileError(err)
	}
	var desktops []Desktop
	for _, entry := range entries {
		rec, err := loadSettled(ctx, filepath.Join(root, entry.Name()))
		if desktop.HasCode(err, desktop.DesktopNotFound) {
			continue
		}
		if err != nil {
			return nil, err
		}
		desktops = append(desktops, rec.Desktop)
	}
	return desktops, nil
}

// loadSettled waits out a start or stop, which would otherwise look like a crash.
func loadSettled(ctx context.Context, dir string) (*record, error) {
	if rec, err := load(dir); err != nil || rec.Running {
		return rec, err
	}
	unlock, err := lock(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer unlock()
	return load(dir)
}

// rootFolder makes the folder that holds the desktops.
func rootFolder() (string, error) {
	if runtime.GOOS != "linux" {
		return "", desktop.Errorf(desktop.Unsupported, "private desktops exist only on Linux").
			WithHint("leave out --desktop to work on this desktop")
	}
	root := os.Getenv(FolderVariable)
	if root == "" {
		// Not TMPDIR: every shell of the user must find the same desktops.
		root = fmt.Sprintf("/tmp/deskhand-desktops-%d", os.Getuid())
		if dir := os.Getenv("XDG_RUNTIME_DIR"); dir != "" {
			root = filepath.Join(dir, "deskhand-desktops")
		}
	}
	if err := os.MkdirAll(root, 0o700); err != nil {
		return "", fileError(err)
	}
	info, err := os.Lstat(root)
	if err != nil {
		return "", fileError(err)
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok || int(stat.Uid) != os.Getuid() || !info.IsDir() || info.Mode().Perm()&0o077 != 0 || !filepath.IsAbs(root) {
		return "", desktop.Errorf(desktop.FileIO, "%s is not an absolute path to a folder that only you can use", desktop.Quote(root)).
			WithHint("set %s to a folder of yours with mode 0700", FolderVariable)
	}
	return root, nil
}

// folder is where the named desktop lives, whether or not it exists.
func folder(name string) (string, error) {
	root, err := rootFolder()
	if err != nil {
		return "", err
	}
	// Names are short because the folder holds sockets, whose paths are limited.
	if !regexp.MustCompile(`^[A-Za-z0-9][\w.-]*$`).MatchString(name) || len(name) > 20 {
		return "", desktop.Errorf(desktop.InvalidArgument, "%s is not a desktop name", desktop.Quote(name)).
			WithHint("use up to 20 letters, digits, dots, hyphens and underscores, starting with a letter or digit")
	}
	return filepath.Join(root, name), nil
}

// running loads the named desktop if it can be used.
func running(name string) (*record, error) {
	dir, err := folder(name)
	if err != nil {
		return nil, err
	}
	rec, err := load(dir)
	if err != nil {
		return nil, err
	}
	if !rec.Running {
		return nil, desktop.Errorf(desktop.DesktopNotFound, "the private desktop %q has crashed or is not ready", name).
			WithHint("run `deskhand desktop start %s` to start it afresh", name)
	}
	return rec, nil
}

func load(dir string) (*record, error) {
	data, err := os.ReadFile(filepath.Join(dir, recordFile))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, notFound(dir)
	}
	rec := &record{}
	if err == nil {
		err = json.Unmarshal(data, rec)
	}
	if err != nil {
		return nil, fileError(fmt.Errorf("%s: %w", dir, err))
	}
	rec.Dir = dir
	rec.Running = len(rec.Servers) > 0 && !slices.ContainsFunc(rec.Servers, ended)
	return rec, nil
}

func (r *record) save() error {
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	path := filepath.Join(r.Dir, recordFile)
	if err := os.WriteFile(path+".new", data, 0o600); err != nil {
		return fileError(err)
	}
	if err := os.Rename(path+".new", path); err != nil {
		return fileError(err)
	}
	return nil
}

// lock locks a desktop's folder itself, so that no lock file outlives it.
func lock(ctx context.Context, dir string) (unlock func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	held := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	if _, err := held.TryLockContext(ctx, 10*time.Millisecond); errors.Is(err, fs.ErrNotExist) {
		return nil, notFound(dir)
	} else if err != nil {
		return nil, fmt.Errorf("waiting for another start or stop of %s: %w", dir, err)
	}
	unlock = func() { _ = held.Close() }
	locked, lockedErr := held.Stat()
	current, currentErr := os.Stat(dir)
	if lockedErr != nil || currentErr != nil || !os.SameFile(locked, current) {
		unlock()
		return nil, notFound(dir)
	}
	return unlock, nil
}

func notFound(dir string) error {
	name := filepath.Base(dir)
	return desktop.Errorf(desktop.DesktopNotFound, "there is no private desktop %q", name).
		WithHint("run `deskhand desktop list`, or `deskhand desktop start %s`", name)
}

func fileError(err error) error {
	return desktop.Errorf(desktop.FileIO, "cannot use the private desktops' folder: %w", err).
		WithHint("check its permissions and free space, or set %s to another folder", FolderVariable)
}
