package private

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/deskhand/deskhand/desktop"
)

const (
	startTimeout     = 60 * time.Second
	minSide, maxSide = 200, 8192
)

// Options shape a new desktop.
type Options struct {
	// Width and Height are 1920 and 1080 when both are zero.
	Width, Height int
	// Attended makes Deskhand behave as if a person were at the desktop.
	Attended bool
	// Env holds KEY=VALUE entries for the desktop's servers and the services
	// that its bus starts, on top of this process's environment.
	Env []string
}

// Start starts a desktop and returns once programs can use it. It clears away
// a crashed desktop of that name, and refuses the name of a running one.
func Start(ctx context.Context, name string, opts Options) (Desktop, error) {
	dir, err := folder(name)
	if err != nil {
		return Desktop{}, err
	}
	if opts.Width == 0 && opts.Height == 0 {
		opts.Width, opts.Height = 1920, 1080
	}
	if min(opts.Width, opts.Height) < minSide || max(opts.Width, opts.Height) > maxSide {
		return Desktop{}, desktop.Errorf(desktop.InvalidArgument, "a desktop cannot be %dx%d", opts.Width, opts.Height).
			WithHint("give each side from %d to %d pixels", minSide, maxSide)
	}
	if err := CheckPackages(); err != nil {
		return Desktop{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	unlock, err := claim(ctx, dir)
	if err != nil {
		return Desktop{}, err
	}
	defer unlock()

	rec := &record{
		Desktop: Desktop{Name: name, Width: opts.Width, Height: opts.Height, Attended: opts.Attended, Dir: dir},
		// Far above any real limit on locks, and below "unlimited".
		Mark: binary.BigEndian.Uint64(random(8))>>2 | 1<<62,
	}
	if err := rec.boot(ctx, append(os.Environ(), opts.Env...)); err != nil {
		_ = rec.destroy()
		return Desktop{}, err
	}
	rec.Running = true
	return rec.Desktop, nil
}

// claim locks dir once it holds no desktop.
func claim(ctx context.Context, dir string) (unlock func(), err error) {
	for ctx.Err() == nil {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return nil, fileError(err)
		}
		unlock, err := lock(ctx, dir)
		if desktop.HasCode(err, desktop.DesktopNotFound) {
			continue
		}
		if err != nil {
			return nil, err
		}
		old, err := load(dir)
		switch {
		case desktop.HasCode(err, desktop.DesktopNotFound):
			return unlock, nil
		case err == nil && old.Running:
			err = desktop.Errorf(desktop.InvalidArgument, "the private desktop %q is already running", old.Name).
				WithHint("use it with --desktop %s, or choose another name", old.Name)
		case err == nil:
			err = old.destroy()
		}
		unlock()
		if err != nil {
			return nil, err
		}
	}
	return nil, ctx.Err()
}

func random(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.Read(data)
	return data
}

// busLauncher finds a program that distributions keep off the PATH.
func busLauncher() string {
	const name = "at-spi-bus-launcher"
	for _, dir := range []string{"/usr/libexec", "/usr/lib/at-spi2-core", "/usr/lib"} {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return path
		}
	}
	return name
}

// CheckPackages names the packages that private desktops need and that are missing.
func CheckPackages() error {
	var missing []string
	for program, pkg := range map[string]string{
		"Xvfb": "xvfb", "dbus-daemon": "dbus", busLauncher(): "at-spi2-core", "openbox": "openbox", "prlimit": "util-linux",
	} {
		if _, err := exec.LookPath(program); err != nil {
			missing = append(missing, pkg)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	slices.Sort(missing)
	return desktop.Errorf(desktop.Unsupported, "private desktops need packages that are not installed: %s", strings.Join(missing, ", ")).
		WithHint("on Debian or Ubuntu, run `sudo apt-get install %s`", strings.Join(missing, " "))
}
