package x11

import (
	"cmp"
	"context"
	"encoding/binary"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/deskhand/deskhand/desktop"
)

const cookieScheme = "MIT-MAGIC-COOKIE-1"

// address is what the environment says about reaching the X server.
type address struct {
	display   string
	authority string
	wayland   bool
}

func addressIn(getenv func(string) string) address {
	return address{
		display:   getenv("DISPLAY"),
		authority: cmp.Or(getenv("XAUTHORITY"), filepath.Join(getenv("HOME"), ".Xauthority")),
		wayland:   getenv("WAYLAND_DISPLAY") != "" || getenv("XDG_SESSION_TYPE") == "wayland",
	}
}

// endpoint is a display name taken apart.
type endpoint struct {
	host           string
	number, screen int
}

func (a address) parse() (endpoint, error) {
	if a.display == "" && a.wayland {
		return endpoint{}, desktop.Errorf(desktop.Unsupported, "this is a Wayland session without an X server, so displays, pixels, real input and the clipboard cannot be reached").
			WithHint("run the app under XWayland with DISPLAY set, or on a private desktop: `deskhand desktop start NAME`")
	}
	if a.display == "" {
		return endpoint{}, desktop.Errorf(desktop.DisplayUnavailable, "DISPLAY is not set").
			WithHint("set DISPLAY to the desktop's display, such as :0, or start a private one: `deskhand desktop start NAME`")
	}
	colon := strings.LastIndexByte(a.display, ':')
	first, second, _ := strings.Cut(a.display[colon+1:], ".")
	number, badNumber := strconv.ParseUint(first, 10, 31)
	screen, badScreen := strconv.ParseUint(cmp.Or(second, "0"), 10, 8)
	if colon < 0 || badNumber != nil || badScreen != nil {
		return endpoint{}, desktop.Errorf(desktop.DisplayUnavailable, "DISPLAY is %s, which is not a display name", desktop.Quote(a.display)).
			WithHint("a display name looks like :0")
	}
	return endpoint{host: a.display[:colon], number: int(number), screen: int(screen)}, nil
}

func (a address) dial(ctx context.Context, at endpoint) (net.Conn, error) {
	var (
		dialer net.Dialer
		socket net.Conn
		err    error
	)
	if at.host == "" || at.host == "unix" {
		// A server listens on a file, on the abstract socket of that name, or on both.
		file := "/tmp/.X11-unix/X" + strconv.Itoa(at.number)
		if socket, err = dialer.DialContext(ctx, "unix", file); err != nil {
			socket, err = dialer.DialContext(ctx, "unix", "@"+file)
		}
	} else {
		const firstPort = 6000
		socket, err = dialer.DialContext(ctx, "tcp", net.JoinHostPort(at.host, strconv.Itoa(firstPort+at.number)))
	}
	if err != nil {
		return nil, desktop.Errorf(desktop.DisplayUnavailable, "no X server is running on display %s", desktop.Quote(a.display)).
			WithHint("check DISPLAY, or start a private desktop: `deskhand desktop start NAME`")
	}
	return socket, nil
}

// cookie finds the display's secret in the authority file. Without one it
// returns nil, which a server that trusts this user accepts.
func (a address) cookie(at endpoint) []byte {
	const familyLocal, familyWild = 256, 65535
	rest, _ := os.ReadFile(a.authority)
	machine, _ := os.Hostname()
	var otherHost []byte
	for len(rest) >= 2 {
		family := binary.BigEndian.Uint16(rest)
		rest = rest[2:]
		var fields [4]string
		for i := range fields {
			if len(rest) < 2 || len(rest) < 2+int(binary.BigEndian.Uint16(rest)) {
				return otherHost
			}
			end := 2 + int(binary.BigEndian.Uint16(rest))
			fields[i], rest = string(rest[2:end]), rest[end:]
		}
		host, number, scheme, secret := fields[0], fields[1], fields[2], fields[3]
		if scheme != cookieScheme || number != "" && number != strconv.Itoa(at.number) {
			continue
		}
		if family == familyWild || family == familyLocal && host == machine {
			return []byte(secret)
		}
		if family != familyLocal && net.IP(host).String() == at.host {
			otherHost = []byte(secret)
		}
	}
	return otherHost
}

func (a address) silent() error {
	return desktop.Errorf(desktop.DisplayUnavailable, "the X server on display %s does not answer", desktop.Quote(a.display)).
		WithHint("it is stopped, or another program has grabbed it; resume or restart it")
}

func (a address) refused(hadCookie bool) error {
	reason := "there is no cookie for it in"
	if hadCookie {
		reason = "it does not accept the cookie in"
	}
	return desktop.Errorf(desktop.DisplayUnauthorized, "display %s refused the connection: %s %s", desktop.Quote(a.display), reason, desktop.Quote(a.authority)).
		WithHint("set XAUTHORITY to the cookie file of the desktop's session")
}
