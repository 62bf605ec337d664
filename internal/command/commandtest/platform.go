package commandtest

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"github.com/deskhand/deskhand/desktop"
)

// OpenPlatform is a desktop that has only permissions. $PLATFORM names its OS.
func OpenPlatform() *desktop.Platform {
	// No file is no grant.
	granted, _ := os.ReadFile(os.Getenv("GRANTS"))
	return &desktop.Platform{OS: cmp.Or(os.Getenv("PLATFORM"), "linux"), Mod: desktop.Control, Grants: grants(granted)}
}

// EnterDesktop knows the desktops "private" and "attended".
func EnterDesktop(name string) (attended bool, err error) {
	if name != "private" && name != "attended" {
		return false, desktop.Errorf(desktop.DesktopNotFound, "there is no desktop %q", name)
	}
	return name == "attended", errors.Join(os.Setenv("DESKHAND_DESKTOP", name), os.Setenv("DISPLAY", name))
}

// grants are fixed when the process starts, as some are on macOS.
type grants string

func (g grants) Status(context.Context) (desktop.GrantReport, error) {
	return desktop.GrantReport{Responsible: "Terminal", Grants: []desktop.Grant{g.of(desktop.Accessibility), g.of(desktop.ScreenRecording)}}, nil
}

func (g grants) Request(_ context.Context, p desktop.Permission) (desktop.Grant, error) {
	return g.of(p), record("prompt " + string(p))
}

func (g grants) of(p desktop.Permission) desktop.Grant {
	if strings.Contains(string(g), string(p)) {
		return desktop.Grant{Permission: p, Granted: true}
	}
	return desktop.Grant{Permission: p, Remedy: "switch it on in Settings"}
}
