package apps_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/linux/apps"
	"github.com/deskhand/deskhand/internal/linux/proc"
	"github.com/deskhand/deskhand/internal/linux/x11"
	"github.com/deskhand/deskhand/internal/testdesk"
)

// launched is a real app that Launch started on a private desktop.
type launched struct {
	*apps.Control
	desk   *testdesk.Desk
	server *x11.Server
	window desktop.Window
}

func launch(t *testing.T, what desktop.Launch, file, content, title string) launched {
	t.Helper()
	desk := testdesk.New(t)
	desk.Enter()
	l := launched{desk: desk, server: x11.New()}
	t.Cleanup(func() { _ = l.server.Close() })
	l.Control = apps.New(l.server, desk.Environ())
	what.Open = []string{desk.WriteFile(file, content)}
	_, err := l.Launch(t.Context(), what)
	must(t, err)
	id := desk.AwaitWindow(title).ID
	windows, err := l.server.Windows(t.Context())
	must(t, err)
	l.window = windows[slices.IndexFunc(windows, func(w desktop.Window) bool { return w.ID == id })]
	if promised, err := l.Resolve(t.Context(), what); err != nil || promised.Name != l.window.App.Name {
		t.Errorf("%+v (%v) runs as %+v", promised, err, l.window.App)
	}
	return l
}

func (l launched) awaitEnd() {
	l.desk.Eventually("the app's end", func() bool {
		now, _ := proc.Identify(l.window.App.PID)
		return now != l.window.App.Process
	})
}

func TestHideAndQuitKeepUnsavedWork(t *testing.T) {
	l, ctx := launch(t, desktop.Launch{App: "mousepad"}, "a note.txt", "", "a note.txt"), t.Context()
	app, window := l.window.App, l.desk.AwaitWindow("a note.txt")
	for _, hidden := range []bool{true, true, false} {
		must(t, l.SetHidden(ctx, app, hidden))
		if state := l.desk.Output("xprop", "-id", window.Arg(), "WM_STATE"); strings.Contains(state, "Iconic") != hidden {
			t.Errorf("after hiding = %v the state is %s", hidden, state)
		}
	}
	window.Activate()
	l.desk.Xdotool("key", "x")
	l.desk.AwaitWindow("*")
	must(t, l.Quit(ctx, app, false))
	l.desk.AwaitWindow("Save Changes")

	earlier := app
	earlier.Start--
	for _, force := range []bool{false, true} {
		if err := l.Quit(ctx, earlier, force); !desktop.HasCode(err, desktop.AppNotFound) || !window.Exists() {
			t.Fatalf("quitting an earlier holder of the pid gives %v", err)
		}
	}
	must(t, l.Quit(ctx, app, true))
	l.awaitEnd()
}

func TestChromiumStartsAccessibleAndQuits(t *testing.T) {
	offline := []string{"--no-first-run", "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"}
	l := launch(t, desktop.Launch{App: "chromium", Args: offline}, "page.html", "<title>A page</title>", "A page")
	if line := l.desk.Output("cat", fmt.Sprintf("/proc/%d/cmdline", l.window.App.PID)); !strings.Contains(line, "--force-renderer-accessibility") {
		t.Errorf("it runs as %q", line)
	}
	must(t, l.Quit(t.Context(), l.window.App, false))
	l.awaitEnd()
}
