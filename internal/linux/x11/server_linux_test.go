package x11_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/deskhand/deskhand/desktop"
)

func TestEachWayOfMissingTheDisplayHasItsOwnError(t *testing.T) {
	d := deskStart(t)
	wrong := filepath.Join(t.TempDir(), "wrong")
	cookie, err := os.ReadFile(d.getenv("XAUTHORITY"))
	deskOK(t, err)
	cookie[len(cookie)-1]++
	deskOK(t, os.WriteFile(wrong, cookie, 0o600))
	for _, test := range []struct {
		settings []string
		code     desktop.Code
		says     string
	}{
		{[]string{"DISPLAY="}, desktop.DisplayUnavailable, "not set"},
		{[]string{"DISPLAY=nonsense"}, desktop.DisplayUnavailable, "not a display name"},
		{[]string{"DISPLAY=" + d.getenv("DISPLAY") + ".7"}, desktop.DisplayUnavailable, "no screen 7"},
		{[]string{"XAUTHORITY=" + wrong + ".missing"}, desktop.DisplayUnauthorized, "no cookie"},
		{[]string{"XAUTHORITY=" + wrong}, desktop.DisplayUnauthorized, "does not accept"},
		{[]string{"DISPLAY=", "WAYLAND_DISPLAY=wayland-0"}, desktop.Unsupported, "Wayland"},
	} {
		_, err := (&desk{env: slices.Concat(d.env, test.settings)}).another(t).Windows(t.Context())
		deskRefused(t, err, test.code)
		if !strings.Contains(err.Error(), test.says) {
			t.Errorf("with %q the error is %q", test.settings, err)
		}
	}
}

func TestAStoppedServerIsNamedAndComesBack(t *testing.T) {
	d := deskStart(t)
	d.list(t)
	resume := appStop(t, d.own(t, "Xvfb"))
	for range 2 { // On the connection that was open, then on a new one.
		ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
		_, err := d.Windows(ctx)
		cancel()
		deskRefused(t, err, desktop.DisplayUnavailable)
		deskEqual(t, "the mention of silence", strings.Contains(err.Error(), "does not answer"), true)
	}
	resume()
	bus, err := d.AccessibilityBus(t.Context())
	deskOK(t, err)
	deskEqual(t, "the bus", `AT_SPI_BUS(STRING) = "`+bus+"\"\n", d.run(t, "xprop", "-root", "AT_SPI_BUS"))
}

func TestARestartedServerIsFoundAgain(t *testing.T) {
	// A number far above those that servers pick for themselves, so that no other takes it meanwhile.
	d := deskStart(t)
	d.env = append(d.env, "DISPLAY=:"+strconv.Itoa(100000+os.Getpid()))
	d.Server = d.another(t)
	for _, size := range []desktop.Rect{{Width: 320, Height: 200}, {Width: 640, Height: 480}} {
		_, err := d.Displays(t.Context())
		deskRefused(t, err, desktop.DisplayUnavailable)
		server := d.spawn(t, "Xvfb", d.getenv("DISPLAY"), "-nolisten", "tcp", "-auth", d.getenv("XAUTHORITY"), "-screen", "0", fmt.Sprintf("%dx%dx24", size.Width, size.Height))
		deskEventually(t, "the display", func() (bool, any) {
			displays, err := d.Displays(t.Context())
			return len(displays) == 1 && displays[0].Bounds == size && displays[0].Usable == size && displays[0].Primary, err
		})
		deskOK(t, server.Signal(syscall.SIGTERM))
		_, _ = server.Wait()
	}
}
