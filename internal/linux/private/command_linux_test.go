package private_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/linux/private"
	"github.com/deskhand/deskhand/internal/testdesk"
)

func TestMain(m *testing.M) { testdesk.Main(m) }

func alive(pid string) bool {
	_, err := os.Readlink("/proc/" + pid + "/exe")
	return err == nil
}

func TestTheCommandsRunADesktopFromStartToStop(t *testing.T) {
	person := testdesk.New(t)
	dir := person.JSON("desktop", "start", "work", "--size", "1280x800").OK().Field("data.runtime_dir")
	if list := person.Deskhand("desktop", "list").OK().Text; !strings.Contains(list, "work 1280x800 display :") {
		t.Errorf("listed %q", list)
	}
	waited := person.Deskhand("desktop", "run", "work", "--wait", "--", "sh", "-c", `xdotool getdisplaygeometry; echo "$1"; exit 3`, "sh", "--json $HOME")
	if waited.Exit != 3 || waited.Text != "1280 800\n--json $HOME\n" {
		t.Error(waited)
	}
	if r := person.JSON("desktop", "run", "work", "--wait", "--", "echo", "noise").OK(); r.Field("data.exit_status") != "0" || r.Stderr != "noise\n" {
		t.Error(r)
	}
	program := person.JSON("desktop", "run", "work", "--", "sleep", "600").OK().Field("data.pid")
	host := person.JSON("daemon", "start", "--desktop", "work").OK().Field("data.pid")
	inside := person.Deskhand("desktop", "run", "work", "--wait", "--", testdesk.Binary(t), "daemon", "status", "--json").OK()
	if !alive(program) || !alive(host) || inside.Field("data.pid") != host {
		t.Fatalf("program %s, host %s; from inside: %v", program, host, inside)
	}
	person.JSON("desktop", "start", "work").Fails(desktop.InvalidArgument)
	person.JSON("desktop", "run", "work", "--", "no-such-program").Fails(desktop.AppNotFound)

	person.JSON("desktop", "stop", "work").OK()
	if _, err := os.Stat(dir); err == nil || alive(program) || alive(host) {
		t.Errorf("after the stop: folder %v, program %v, host %v", err, alive(program), alive(host))
	}
	person.JSON("desktop", "stop", "work").Fails(desktop.DesktopNotFound)
	person.JSON("daemon", "status", "--desktop", "work").Fails(desktop.DesktopNotFound)
	// The hint of that error must work in a shell that has exported the name.
	exported := person.With(private.NameVariable + "=work")
	exported.JSON("desktop", "start", "work").OK()
	exported.JSON("desktop", "stop", "work").OK()
	for _, size := range []string{"big", "0x0", "800x", "800x600x24", "-800x600", "99999999999999999999x600"} {
		person.JSON("desktop", "start", "work", "--size="+size).Fails(desktop.InvalidArgument)
	}
}

func TestSingleInstanceAppsStayOnTheirDesktop(t *testing.T) {
	for title, argv := range map[string][]string{
		"Chromium":    {"chromium", "--disable-gpu", "--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND", "about:blank"},
		"LibreOffice": {"soffice", "--nologo"},
		"Mousepad":    {"mousepad"},
		"Untitled":    {"featherpad"},
	} {
		t.Run(argv[0], func(t *testing.T) {
			person, agent := testdesk.New(t), testdesk.New(t)
			// The person's instance has the profile that is usual for the home folder.
			usual := person.With("CHROME_CONFIG_HOME="+person.Path(".config"), "UserInstallation=file://"+person.Path(".config/libreoffice/4"))
			t.Cleanup(func() { _ = os.Remove(private.OfficeSocket("file://" + person.Path(".config/libreoffice/4"))) })
			usual.Launch(title, argv...)
			before := person.Stacking()

			usual.Deskhand(slices.Concat([]string{"desktop", "run", agent.Name, "--"}, argv)...).OK()
			pid := agent.Xdotool("getwindowpid", agent.AwaitWindow(title).ID)
			if after := person.Stacking(); !slices.Equal(before, after) {
				t.Errorf("the person's windows went from %v to %v", before, after)
			}
			socket := private.OfficeSocket("file://" + filepath.Join(agent.Dir, "profiles", "libreoffice"))
			if _, err := os.Stat(socket); (err == nil) != (title == "LibreOffice") {
				t.Errorf("LibreOffice's socket: %v", err)
			}
			person.Deskhand("desktop", "stop", agent.Name).OK()
			if _, err := os.Stat(socket); err == nil || alive(pid) {
				t.Errorf("after the stop: socket %v, program %v", err, alive(pid))
			}
		})
	}
}
