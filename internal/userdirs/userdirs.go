// Package userdirs names the per-user folders that Deskhand keeps files in.
package userdirs

import (
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"

	"github.com/deskhand/deskhand/desktop"
)

const product = "deskhand"

// Config is the folder of the files that the user writes.
func Config() (string, error) { return under("XDG_CONFIG_HOME", ".config") }

// State is the folder of the files that outlive a login, such as the journal.
func State() (string, error) { return under("XDG_STATE_HOME", ".local/state") }

func under(variable, fallback string) (string, error) {
	if base := os.Getenv(variable); filepath.IsAbs(base) {
		return filepath.Join(base, product), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", desktop.Errorf(desktop.FileIO, "there is no home folder: %w", err).WithHint("set HOME or %s", variable)
	}
	return filepath.Join(home, fallback, product), nil
}

// Runtime is the folder for sockets and other short-lived files. It creates the
// folder and checks that no other user can enter it.
func Runtime() (string, error) {
	dir := "/tmp/" + product + "-" + strconv.Itoa(os.Getuid())
	if base := os.Getenv("XDG_RUNTIME_DIR"); filepath.IsAbs(base) {
		dir = filepath.Join(base, product)
	} else if home, err := os.UserHomeDir(); err == nil && runtime.GOOS == "darwin" {
		dir = filepath.Join(home, "Library/Caches", product)
	}
	const hint = "set XDG_RUNTIME_DIR to a folder that only you can enter"
	info, err := os.Lstat(dir)
	if err != nil {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return "", desktop.Errorf(desktop.FileIO, "cannot make the runtime folder: %w", err).WithHint(hint)
		}
		info, err = os.Lstat(dir)
	}
	if err != nil {
		return "", desktop.Errorf(desktop.FileIO, "cannot read the runtime folder: %w", err).WithHint(hint)
	}
	owner, ok := info.Sys().(*syscall.Stat_t)
	if !ok || !info.IsDir() || int(owner.Uid) != os.Getuid() || info.Mode().Perm()&0o077 != 0 {
		return "", desktop.Errorf(desktop.FileIO, "%s is not a private folder of this user", desktop.Quote(dir)).
			WithHint("remove it, give it mode 0700, or " + hint)
	}
	return dir, nil
}
