package shell_test

import (
	"os"
	"testing"

	"github.com/godbus/dbus/v5"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/linux/shell"
	"github.com/deskhand/deskhand/internal/linux/x11"
	"github.com/deskhand/deskhand/internal/testdesk"
)

func start(t *testing.T) *shell.Shell {
	t.Helper()
	testdesk.New(t).Enter()
	server := x11.New()
	t.Cleanup(func() { _ = server.Close() })
	return shell.New(server, os.Getenv)
}

// serve puts a service on the private desktop's session bus.
func serve(t *testing.T, name string, path dbus.ObjectPath, methods map[string]any) {
	t.Helper()
	bus, err := dbus.Connect(os.Getenv("DBUS_SESSION_BUS_ADDRESS"), dbus.WithContext(t.Context()))
	if err == nil {
		err = bus.ExportMethodTable(methods, path, name)
	}
	if err == nil {
		_, err = bus.RequestName(name, 0)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestANotificationStaysText(t *testing.T) {
	s, shown := start(t), make(chan string, 1)
	serve(t, "org.freedesktop.Notifications", "/org/freedesktop/Notifications", map[string]any{
		"GetCapabilities": func() ([]string, *dbus.Error) { return []string{"body-markup"}, nil },
		"Notify": func(_ string, _ uint32, _, title, body string, _ []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
			shown <- title + "|" + body
			return 1, nil
		},
	})
	if err := s.Notify(t.Context(), "a<b", "<b>é & ü</b>"); err != nil {
		t.Fatal(err)
	}
	if got := <-shown; got != "a<b|&lt;b&gt;é &amp; ü&lt;/b&gt;" {
		t.Errorf("the daemon got %q", got)
	}
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+t.TempDir()+"/none")
	if err := s.Notify(t.Context(), "a", "b"); !desktop.HasCode(err, desktop.Unsupported) {
		t.Errorf("without a bus: %v", err)
	}
}

func TestSystem(t *testing.T) {
	s := start(t)
	info, err := s.System(t.Context())
	if err != nil || info.Session != "x11" || info.WindowManager != "Openbox" || info.Locked || info.Version == "" {
		t.Errorf("got %+v, %v", info, err)
	}
	if _, err := s.BarItems(t.Context(), desktop.Dock); !desktop.HasCode(err, desktop.Unsupported) {
		t.Errorf("the Dock gives %v", err)
	}
	serve(t, "org.gnome.ScreenSaver", "/org/gnome/ScreenSaver", map[string]any{"GetActive": func() (bool, *dbus.Error) { return true, nil }})
	t.Setenv("XDG_SESSION_TYPE", "wayland")
	if info, err = s.System(t.Context()); err != nil || info.Session != "wayland" || !info.Locked {
		t.Errorf("on a locked Wayland session: %+v, %v", info, err)
	}
}
