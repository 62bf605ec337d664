package apps_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/linux/apps"
)

// machine is a home folder with programs that record how they were started.
type machine struct {
	*apps.Control
	home string
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

func newMachine(t *testing.T) machine {
	t.Helper()
	home := t.TempDir()
	const recorder = "#!/bin/sh\nprintf '%s\\n' \"$(printf '[%s]' \"$@\")$ACCESSIBILITY_ENABLED$QT_LINUX_ACCESSIBILITY_ALWAYS_ON$NO_AT_BRIDGE\" >> record\n"
	entry := func(lines ...string) string { return "[Desktop Entry]\nType=Application\n" + strings.Join(lines, "\n") }
	for path, content := range map[string]string{
		"bin/tool": recorder, "bin/waiter": "#!/bin/sh\nexec /bin/sleep 600\n", "bin/broken": "\x00",
		"electron/bin/chat": recorder, "electron/chrome_100_percent.pak": "",
		"notes.txt": "words", "plain": "words", "picture.png": "\x89PNG\r\n\x1a\n", "blob": "\x00\x01",
		"share/applications/org.example.Pad.desktop": entry("Name=Note Pad", "StartupWMClass=pad", `Exec=tool "a b" "\\$x" 100%% %i -- %F`,
			"MimeType=text/plain;image/png;", "[Desktop Action new]", "Exec=broken"),
		"share/applications/one/view.desktop":    entry("Name=Picture View", "Exec=tool --file=%f", "MimeType=image/png;"),
		"share/applications/two.desktop":         entry("Name=Web View", "Exec=tool web %u", "MimeType=x-scheme-handler/notes;"),
		"share/applications/script.desktop":      entry("Name=Script", `Exec=tool -c "echo %f"`),
		"share/applications/late.desktop":        entry("Name=Late", `Exec=tool %u -c "echo %f"`),
		"share/applications/gone.desktop":        entry("Name=Gone", "Exec=tool"),
		".local/share/applications/gone.desktop": entry("Hidden=true"),
		"share/applications/missing.desktop":     entry("Name=Missing", "Exec=absent"),
		".config/mimeapps.list":                  "[Default Applications]\ninode/directory=missing.desktop;two.desktop\n",
	} {
		path = filepath.Join(home, path)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(content), 0o700))
	}
	return machine{apps.New(nil, []string{"HOME=" + home, "PATH=" + home + "/bin", "XDG_DATA_DIRS=" + home + "/share", "XDG_CONFIG_DIRS=" + home, "NO_AT_BRIDGE=off"}), home}
}

func TestResolve(t *testing.T) {
	m := newMachine(t)
	open := func(texts ...string) desktop.Launch { return desktop.Launch{Open: texts} }
	for _, test := range []struct {
		launch desktop.Launch
		want   string
	}{
		{desktop.Launch{App: "org.example.pad.desktop"}, "Pad org.example.Pad"},
		{desktop.Launch{App: "note pad"}, "Pad org.example.Pad"},
		{desktop.Launch{App: "PAD"}, "Pad org.example.Pad"},
		{desktop.Launch{App: "picture"}, "Picture View one-view"},
		{desktop.Launch{App: "tool"}, "Tool tool"},
		{desktop.Launch{App: m.home + "/share/applications/two.desktop"}, "Web View two"},
		{desktop.Launch{App: "view"}, "AMBIGUOUS_TARGET"},
		{desktop.Launch{App: "gone"}, "APP_NOT_FOUND"},
		{desktop.Launch{App: "missing"}, "APP_NOT_FOUND"},
		{desktop.Launch{App: "tool; tool"}, "APP_NOT_FOUND"},
		{desktop.Launch{}, "INVALID_ARGUMENT"},
		{open(m.home+"/notes.txt", "file://"+m.home+"/plain"), "Pad org.example.Pad"},
		{open(m.home + "/picture.png"), "Picture View one-view"},
		{open(m.home, "notes:today"), "Web View two"},
		{open(m.home+"/notes.txt", m.home), "AMBIGUOUS_TARGET"},
		{open(m.home + "/blob"), "APP_NOT_FOUND"},
		{open(m.home + "/absent.txt"), "FILE_IO_ERROR"},
		{open("--help"), "INVALID_ARGUMENT"},
	} {
		app, err := m.Resolve(t.Context(), test.launch)
		got := app.Name + " " + app.BundleID
		if err != nil {
			got = string(desktop.AsError(err).Code)
		}
		if got != test.want {
			t.Errorf("%+v gives %q (%v), want %q", test.launch, got, err, test.want)
		}
	}
}

func TestArgumentsArriveAsTheyAre(t *testing.T) {
	const odd = `/a b/$(x) "%f" ;'`
	chromium := "[--force-renderer-accessibility]"
	if os.Geteuid() == 0 {
		chromium += "[--no-sandbox]"
	}
	for app, want := range map[string][]string{
		"tool":               {"[-x y][" + odd + "][/c]11"},
		"pad":                {"[a b][$x][100%][-x y][--][" + odd + "][/c]11"},
		"picture":            {"[-x y][--file=" + odd + "]11", "[-x y][--file=/c]11"},
		"/electron/bin/chat": {chromium + "[-x y][" + odd + "][/c]11"},
	} {
		m := newMachine(t)
		if filepath.IsAbs(app) {
			app = m.home + app
		}
		_, err := m.Launch(t.Context(), desktop.Launch{App: app, Args: []string{"-x y"}, Open: []string{odd, "file:///c"}})
		must(t, err)
		var got []string
		eventually(t, "the record", func() bool {
			record, _ := os.ReadFile(m.home + "/record")
			got = strings.Split(string(record), "\n")
			return len(got) > len(want)
		})
		if got = slices.Sorted(slices.Values(got))[1:]; !slices.Equal(got, want) {
			t.Errorf("%s got %q, want %q", app, got, want)
		}
	}
}

func TestLaunchRefusals(t *testing.T) {
	m := newMachine(t)
	for app, code := range map[string]desktop.Code{"script": desktop.Unsupported, "late": desktop.Unsupported, "broken": desktop.InteractionFailed} {
		if _, err := m.Launch(t.Context(), desktop.Launch{App: app, Open: []string{"/a"}}); !desktop.HasCode(err, code) {
			t.Errorf("%s gives %v, want %s", app, err, code)
		}
	}
}

func TestAnAppIsDetachedAndCollected(t *testing.T) {
	pid, err := newMachine(t).Launch(t.Context(), desktop.Launch{App: "waiter"})
	must(t, err)
	session, _ := unix.Getsid(pid)
	must(t, unix.Kill(pid, unix.SIGKILL))
	if session != pid {
		t.Errorf("process %d is in session %d", pid, session)
	}
	eventually(t, "its collection", func() bool {
		_, err := os.Stat(fmt.Sprint("/proc/", pid))
		return err != nil
	})
}
