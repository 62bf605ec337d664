package e2e_test

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/testdesk"
	"github.com/deskhand/deskhand/receipts"
)

// manageEnds runs a command and checks its outcome.
func manageEnds(t *testing.T, desk *testdesk.Desk, state receipts.State, args ...string) *testdesk.Result {
	t.Helper()
	// Flags go first, since a launch takes all that follows "--".
	reply := desk.Deskhand(append([]string{"--json"}, args...)...).Decoded()
	if reply.Outcome.State != string(state) || reply.Success != state.Succeeded() {
		t.Fatalf("%q: want %s, got %s", args, state, reply)
	}
	return reply
}

func manageDoes(t *testing.T, desk *testdesk.Desk, args ...string) *testdesk.Result {
	t.Helper()
	return manageEnds(t, desk, receipts.ConfirmedChange, args...)
}

func manageEqual[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s is %v, want %v", what, got, want)
	}
}

func manageHolds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is not in:\n%s", part, text)
		}
	}
}

// manageRuns reports whether a process is alive, and no zombie.
func manageRuns(pid string) bool {
	status, err := os.ReadFile("/proc/" + pid + "/status")
	return err == nil && !strings.Contains(string(status), "State:\tZ")
}

func TestWindowsGoWhereTheyAreSent(t *testing.T) {
	desk := testdesk.New(t)
	pad, terminal := desk.Mousepad(), desk.Xterm()
	on := agent{t, desk, pad.Window}
	state := func() string { return desk.Output("xprop", "-id", pad.Arg(), "_NET_WM_STATE") }
	seat := desk.Seat()

	on.confirms("window", "set-bounds", "--x", "50", "--y", "60", "--width", "700", "--height", "500")
	manageEqual(t, "the window", pad.Bounds(), desktop.Rect{X: 50, Y: 60, Width: 700, Height: 500})
	on.confirms("window", "move", "-x", "0", "-y", "200")
	on.confirms("window", "resize", "-w", "640", "--height", "480")
	placed := desktop.Rect{X: 0, Y: 200, Width: 640, Height: 480}
	manageEqual(t, "the window", pad.Bounds(), placed)
	on.ends(receipts.ConfirmedNoChange, "window", "move", "--x", "0", "--y", "200")
	manageEqual(t, "the seat", desk.Seat(), seat)

	tiny := on.ends(receipts.Partial, "window", "resize", "--width", "5", "--height", "5")
	manageHolds(t, tiny.Error.Message, pad.Bounds().String())
	manageEqual(t, "the new width", tiny.Field("data.new_bounds.width"), strconv.Itoa(pad.Bounds().Width))
	on.ends(receipts.SuspectedNoop, "window", "resize", "--width", "5", "--height", "5")
	on.confirms("window", "set-bounds", "--x", "0", "--y", "200", "--width", "640", "--height", "480")

	on.confirms("window", "maximize")
	manageHolds(t, state(), "MAXIMIZED_VERT", "MAXIMIZED_HORZ")
	on.confirms("window", "minimize")
	manageHolds(t, state(), "HIDDEN")
	on.ends(receipts.ConfirmedNoChange, "window", "minimize")
	on.confirms("window", "restore")
	manageEqual(t, "the width", pad.Bounds().Width, 1920)
	on.confirms("window", "restore")
	manageEqual(t, "the window", pad.Bounds(), placed)

	manageDoes(t, desk, "app", "hide", "Mousepad")
	manageHolds(t, state(), "HIDDEN")
	manageDoes(t, desk, "app", "unhide", "Mousepad")
	manageEqual(t, "hidden", strings.Contains(state(), "HIDDEN"), false)
	for _, line := range [][]string{{"window", "focus", "--app", "Mousepad"}, {"app", "focus", "Mousepad"}, {"app", "Mousepad"}} {
		terminal.Activate()
		manageEqual(t, "the mode", manageDoes(t, desk, line...).Field("outcome.delivery_mode"), "foreground")
		manageEqual(t, "the focus", desk.Focus(), pad.ID)
	}

	shown := func() string { return desk.Xdotool("get_desktop") }
	on.confirms("space", "move-window", "--to", "3")
	manageEqual(t, "its workspace and the one shown", desk.Xdotool("get_desktop_for_window", pad.ID)+shown(), "20")
	manageDoes(t, desk, "space", "switch", "--to", "2")
	manageEqual(t, "the workspace", shown(), "1")
	manageEqual(t, "the listed one", desk.JSON("space", "list").OK().Field("data.spaces.1.is_active"), "true")
	on.confirms("space", "move-window", "--to-current")
	on.confirms("space", "move-window", "--to", "4", "--follow")
	manageEqual(t, "its workspace and the one shown", desk.Xdotool("get_desktop_for_window", pad.ID)+shown(), "33")
	refused(t, desk.JSON("space", "switch", "--to", "9"), desktop.InvalidArgument)
	manageHolds(t, desk.Deskhand("screen", "list").OK().Text, "at 0,0,1920,1080", "primary")
	manageHolds(t, desk.Deskhand("system", "info").OK().Text, "linux", "x11", "Openbox")

	second := desk.Mousepad()
	refused(t, desk.JSON("window", "close"), desktop.InvalidArgument)
	refused(t, desk.JSON("window", "close", "--app", "Mouse"), desktop.AppNotFound)
	refused(t, desk.JSON("window", "close", "--app", "Mousepad"), desktop.AmbiguousTarget)
	refused(t, desk.JSON("app", "quit", "Mousepad"), desktop.AmbiguousTarget)
	on.confirms("window", "close")
	manageEqual(t, "what is left", fmt.Sprint(pad.Exists(), second.Exists()), "false true")

	second.Freeze()
	pid := strconv.Itoa(second.PID)
	manageEnds(t, desk, receipts.SuspectedNoop, "app", "quit", "--pid", pid, "--wait-for", "300ms")
	refused(t, desk.JSON("app", "quit", "--pid", pid, "--force"), desktop.ConfirmationRequired)
	manageEqual(t, "running", manageRuns(pid), true)
	manageDoes(t, desk, "app", "quit", "--pid", pid, "--force", "--confirm")
	manageEqual(t, "running", manageRuns(pid), false)
}

func TestAnAppIsLaunchedUsedAndQuitWithoutLosingWork(t *testing.T) {
	desk := testdesk.New(t).With("GSETTINGS_BACKEND=memory")
	launched := manageDoes(t, desk, "app", "launch", "Mousepad")
	pid := launched.Field("data.pid")
	manageEqual(t, "the window's process", desk.Xdotool("getwindowpid", launched.Field("data.window_id")), pid)
	manageEqual(t, "a second launch's process", manageEnds(t, desk, receipts.ConfirmedNoChange, "app", "launch", "mousepad").Field("data.pid"), pid)
	manageDoes(t, desk, "type", "unsaved", "--snapshot", launched.Field("data.snapshot_id"))

	for _, line := range [][]string{{"window", "close"}, {"app", "relaunch"}, {"app", "quit"}} {
		asked := manageEnds(t, desk, receipts.Partial, append(line, "--app", "Mousepad")...).Fails(desktop.TargetBlocked)
		manageHolds(t, asked.Text, "save the changes")
		if line[1] != "quit" {
			manageDoes(t, desk, "dialog", "dismiss", "--snapshot", asked.Field("data.snapshot_id"))
		}
		manageEqual(t, "running", manageRuns(pid), true)
	}
	refused(t, desk.JSON("dialog", "click", "Don't", "--snapshot", "latest"), desktop.ElementNotFound)
	refused(t, desk.JSON("dialog", "file", "kept.txt", "--snapshot", "latest"), desktop.Unsupported)
	manageDoes(t, desk, "dialog", "click", "Save", "--snapshot", "latest", "--expect", "Create Folder")
	manageDoes(t, desk, "dialog", "file", "kept.txt", "--snapshot", "latest", "--wait-for", "30s")
	awaitFile(t, desk, desk.Path("kept.txt"), "unsaved")
	desk.Eventually("Mousepad to end", func() bool { return !manageRuns(pid) })

	opened := manageDoes(t, desk, "open", "kept.txt", "--app", "Mousepad")
	manageHolds(t, opened.Text, "kept.txt", "unsaved")
	again := manageDoes(t, desk, "app", "relaunch", "Mousepad", "--wait-for", "30s")
	manageEqual(t, "old and new running", fmt.Sprint(manageRuns(opened.Field("data.pid")), manageRuns(again.Field("data.pid"))), "false true")
	manageDoes(t, desk, "app", "quit", "Mousepad", "--wait-for", "30s")
	manageEqual(t, "running", manageRuns(again.Field("data.pid")), false)

	desk.WriteFile(".config/mimeapps.list", "[Default Applications]\ntext/plain=featherpad.desktop\n")
	for _, name := range []string{"-one $(x).txt", "two.txt"} {
		desk.WriteFile(name, "text of "+name)
		manageHolds(t, manageDoes(t, desk, "open", "--", name).Text, "FeatherPad", "text of "+name)
		desk.AwaitWindow(name)
	}
	refused(t, desk.JSON("open", "missing.txt"), desktop.FileIO)
	refused(t, desk.JSON("app", "launch", "no-such-app"), desktop.AppNotFound)
	manageEnds(t, desk, receipts.SuspectedNoop, "app", "launch", "false", "--wait-for", "300ms")
}

func TestAURLOpensWithItsPageReadable(t *testing.T) {
	desk := testdesk.New(t)
	desk.WriteFile(".local/share/applications/browser.desktop", "[Desktop Entry]\nType=Application\nName=Browser\nExec=chromium --user-data-dir="+
		desk.Path("profile")+` --no-first-run --test-type --disable-gpu --no-proxy-server "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1" %U`+"\n")
	desk.WriteFile(".config/mimeapps.list", "[Default Applications]\nx-scheme-handler/http=browser.desktop\n")
	for _, name := range []string{"First", "Second"} {
		page := desk.Serve("<title>" + name + "</title><button>" + name + " button</button>")
		manageHolds(t, manageDoes(t, desk, "open", page, "--wait-for", "30s").Text, name+" button")
		desk.AwaitWindow(name)
	}
}
