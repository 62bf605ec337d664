// Package shell is the Linux desktop around the applications: notifications
// and facts about the session.
package shell

import (
	"cmp"
	"context"
	"html"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"
	"golang.org/x/sys/unix"

	"github.com/deskhand/deskhand/desktop"
)

// Screen is what the window system knows of the session.
type Screen interface {
	WindowManager(ctx context.Context) (string, error)
	Locked(ctx context.Context) (bool, error)
}

// Shell is a [desktop.Shell].
type Shell struct {
	screen Screen
	getenv func(string) string
}

// New is the shell of the session that getenv describes.
func New(screen Screen, getenv func(string) string) *Shell {
	return &Shell{screen: screen, getenv: getenv}
}

// BarItems is always [desktop.Unsupported]: the bars are those of macOS.
func (*Shell) BarItems(_ context.Context, bar desktop.Bar) ([]desktop.BarItem, error) {
	return nil, desktop.Errorf(desktop.Unsupported, "%s is for macOS; a Linux panel is an ordinary window", bar).
		WithHint("find the panel with `deskhand window list`, or start an app with `deskhand app launch`")
}

// Notify shows a desktop notification.
func (s *Shell) Notify(ctx context.Context, title, body string) error {
	const service, patience = "org.freedesktop.Notifications", 5 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	bus, err := sessionBus(ctx, s.getenv)
	if err != nil {
		return err
	}
	defer bus.Close() //nolint:errcheck // Nothing is left to send.
	server := bus.Object(service, "/org/freedesktop/Notifications")
	var capabilities []string
	if err := server.CallWithContext(ctx, service+".GetCapabilities", 0).Store(&capabilities); err != nil {
		return desktop.Errorf(desktop.Unsupported, "nothing on this desktop shows notifications: %s", desktop.Plain(err.Error())).
			WithHint("run a notification daemon, such as dunst")
	}
	if slices.Contains(capabilities, "body-markup") {
		body = html.EscapeString(body)
	}
	const replacesNone, defaultExpiry = uint32(0), int32(-1)
	err = server.CallWithContext(ctx, service+".Notify", 0, "Deskhand", replacesNone, "", title, body, []string{}, map[string]dbus.Variant{}, defaultExpiry).Err
	if err != nil {
		return desktop.Errorf(desktop.InteractionFailed, "the notification was not accepted: %s", desktop.Plain(err.Error())).
			WithHint("check the desktop's notification daemon")
	}
	return nil
}

// System describes the machine and the session.
func (s *Shell) System(ctx context.Context) (desktop.SystemInfo, error) {
	info := desktop.SystemInfo{OS: "linux", Version: version(), Arch: runtime.GOARCH, Session: "x11"}
	if s.getenv("WAYLAND_DISPLAY") != "" || s.getenv("XDG_SESSION_TYPE") == "wayland" {
		info.Session, info.WindowManager, info.Locked = "wayland", s.getenv("XDG_CURRENT_DESKTOP"), ScreenSaverActive(ctx, s.getenv)
		return info, nil
	}
	var err error
	if info.WindowManager, err = s.screen.WindowManager(ctx); err != nil {
		return desktop.SystemInfo{}, err
	}
	info.Locked, err = s.screen.Locked(ctx)
	return info, err
}

// version names the distribution, or failing that the kernel.
func version() string {
	release, _ := os.ReadFile("/etc/os-release")
	for line := range strings.Lines(string(release)) {
		if name, ok := strings.CutPrefix(line, "PRETTY_NAME="); ok {
			return strings.Trim(name, "\"'\n")
		}
	}
	var kernel unix.Utsname
	_ = unix.Uname(&kernel) // It fails only on a bad address.
	return unix.ByteSliceToString(kernel.Release[:])
}

// ScreenSaverActive reports whether the desktop says that its lock screen is up.
func ScreenSaverActive(ctx context.Context, getenv func(string) string) bool {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	bus, err := sessionBus(ctx, getenv)
	if err != nil {
		return false
	}
	defer bus.Close() //nolint:errcheck // Nothing is left to send.
	for _, desk := range []string{"freedesktop", "gnome", "cinnamon", "mate", "xfce"} {
		service, active := "org."+desk+".ScreenSaver", false
		saver := bus.Object(service, dbus.ObjectPath("/org/"+desk+"/ScreenSaver"))
		if saver.CallWithContext(ctx, service+".GetActive", dbus.FlagNoAutoStart).Store(&active) == nil && active {
			return true
		}
	}
	return false
}

// sessionBus connects for as long as ctx lasts. It never starts a bus.
func sessionBus(ctx context.Context, getenv func(string) string) (*dbus.Conn, error) {
	address := cmp.Or(getenv("DBUS_SESSION_BUS_ADDRESS"), "unix:path="+dbus.EscapeBusAddressValue(filepath.Join(getenv("XDG_RUNTIME_DIR"), "bus")))
	bus, err := dbus.Connect(address, dbus.WithContext(ctx))
	if err != nil {
		return nil, desktop.Errorf(desktop.Unsupported, "the session bus cannot be reached: %w", err).
			WithHint("set DBUS_SESSION_BUS_ADDRESS to the desktop's bus")
	}
	return bus, nil
}
