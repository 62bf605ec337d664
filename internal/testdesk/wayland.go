package testdesk

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// Wayland starts a headless sway that shares the desk's buses, and gives a desk
// whose programs run on it. Only Command, JSON, Deskhand and [Desk.WaylandForm]
// work there, since the other helpers use the X utilities.
func (d *Desk) Wayland(xwayland bool) *Desk {
	d.t.Helper()
	dir, err := os.MkdirTemp("/tmp", "sway")
	d.check(err)
	d.t.Cleanup(func() { _ = os.RemoveAll(dir) })
	settings := "xwayland disable\nexec "
	if xwayland {
		// XWayland admits only the user that runs it, until that user adds another.
		settings = fmt.Sprintf("xwayland force\nexec xhost '+si:localuser:#%d' && ", os.Getuid())
	}
	settings += "echo \"$WAYLAND_DISPLAY,$DISPLAY\" > \"$XDG_RUNTIME_DIR/ready\"\nswaybg_command -\n"
	path := filepath.Join(dir, "config")
	d.check(os.WriteFile(path, []byte(settings), 0o600))
	sway := d.Command("sway", "--config", path)
	sway.Dir = dir
	sway.Env = append(sway.Env, "XDG_RUNTIME_DIR="+dir, "HOME="+dir, "DISPLAY=", "WLR_BACKENDS=headless", "WLR_RENDERER=pixman")
	if os.Getuid() == 0 {
		// sway does not run as root.
		const nobody = 65534
		d.check(os.Chown(dir, nobody, nobody))
		d.check(os.Chown(path, nobody, nobody))
		sway.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	d.check(sway.Start())
	d.t.Cleanup(func() {
		// Given the chance, it removes XWayland's socket and lock.
		_ = sway.Process.Signal(syscall.SIGTERM)
		_ = sway.Wait()
	})
	var said []byte
	d.Eventually("sway to start", func() bool {
		said, _ = os.ReadFile(filepath.Join(dir, "ready"))
		return len(said) > 0
	})
	socket, display, _ := strings.Cut(strings.TrimSpace(string(said)), ",")
	return d.With("WAYLAND_DISPLAY="+filepath.Join(dir, socket), "DISPLAY="+display, "XDG_SESSION_TYPE=wayland",
		"GDK_BACKEND=wayland", "QT_QPA_PLATFORM=wayland", "DESKHAND_DESKTOP=")
}

// WaylandForm opens a native form on a desk from [Desk.Wayland]. It has a PID
// but no window ID.
func (d *Desk) WaylandForm(toolkit Toolkit) *Form {
	d.t.Helper()
	f := &Form{Fixture: Fixture{link: newLink()}, Toolkit: toolkit}
	cmd := d.Command(d.python(string(toolkit), d.listen(f.link))...)
	d.check(cmd.Start())
	d.t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	f.App = &App{Window: &Window{desk: d}, PID: cmd.Process.Pid}
	f.Painted()
	return f
}
