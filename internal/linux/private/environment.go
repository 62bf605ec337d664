package private

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Enter points this process, and whatever it starts from now on, at the named
// desktop, and reports whether that was started as attended. [Stop] ends those
// children but not this process, unless it was itself started on the desktop.
func Enter(name string) (attended bool, err error) {
	rec, err := running(name)
	if err != nil {
		return false, err
	}
	for key, value := range rec.variables() {
		if value == "" {
			err = os.Unsetenv(key)
		} else {
			err = os.Setenv(key, value)
		}
		if err != nil {
			return false, err
		}
	}
	if environmentMark(os.Getpid()) == rec.Mark {
		err = setLimitMark(rec.Mark)
	}
	return rec.Attended, err
}

// Environ is base as [Enter] would change it.
func Environ(name string, base []string) ([]string, error) {
	rec, err := running(name)
	if err != nil {
		return nil, err
	}
	return rec.environ(base), nil
}

func (r *record) environ(base []string) []string {
	variables := r.variables()
	env := slices.DeleteFunc(slices.Clone(base), func(entry string) bool {
		key, _, _ := strings.Cut(entry, "=")
		_, ours := variables[key]
		return ours
	})
	for key, value := range variables {
		if value != "" {
			env = append(env, key+"="+value)
		}
	}
	return env
}

// variables is the desktop's environment. An empty value means unset.
func (r *record) variables() map[string]string {
	return map[string]string{
		NameVariable:   r.Name,
		FolderVariable: filepath.Dir(r.Dir),
		markVariable:   strconv.FormatUint(r.Mark, 10),

		"DISPLAY":                  r.Display,
		"XAUTHORITY":               r.cookieFile(),
		"DBUS_SESSION_BUS_ADDRESS": r.busAddress(),
		"XDG_RUNTIME_DIR":          r.Dir,
		"XDG_SESSION_TYPE":         "x11",
		"GDK_BACKEND":              "x11",
		"QT_QPA_PLATFORM":          "xcb",
		"GSK_RENDERER":             "cairo",

		"ACCESSIBILITY_ENABLED":            "1",
		"GNOME_ACCESSIBILITY":              "1",
		"QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1",
		"SAL_USE_VCLPLUGIN":                "gtk3",
		"GTK_MODULES":                      "gail:atk-bridge",
		"NO_AT_BRIDGE":                     "",
		"GTK_A11Y":                         "",

		// These apps hand a new window to whichever instance has their profile
		// open, and that one may be on the person's screen.
		"CHROME_CONFIG_HOME":   filepath.Join(r.Dir, "profiles"),
		"CHROME_USER_DATA_DIR": "",
		"UserInstallation":     r.officeProfile(),
		"MOZ_NO_REMOTE":        "1",

		// A FUSE mount in the runtime folder would outlast the desktop.
		"GVFS_DISABLE_FUSE": "1",

		// Each of these leads back to the person's session.
		"AT_SPI_BUS_ADDRESS":  "",
		"WAYLAND_DISPLAY":     "",
		"WAYLAND_SOCKET":      "",
		"SWAYSOCK":            "",
		"SESSION_MANAGER":     "",
		"DESKTOP_STARTUP_ID":  "",
		"XDG_CURRENT_DESKTOP": "",
		"XDG_SESSION_ID":      "",
		"GTK_IM_MODULE":       "",
		"QT_IM_MODULE":        "",
		"XMODIFIERS":          "",
	}
}

func (r *record) cookieFile() string { return filepath.Join(r.Dir, "Xauthority") }

func (r *record) busAddress() string {
	return "unix:path=" + (&url.URL{Path: filepath.Join(r.Dir, "bus")}).EscapedPath()
}
