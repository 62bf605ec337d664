package e2e_test

import (
	_ "embed"
	"strings"
	"testing"

	"github.com/deskhand/deskhand/internal/testdesk"
)

func TestTextIsExactUnderAGermanLayoutWithCapsLockOn(t *testing.T) {
	const text = unicodeText + ` Grüße aus Köln @{}[]\~ <ÀÉß>`
	desk := testdesk.New(t)
	desk.Output("setxkbmap", "de")
	desk.Xdotool("key", "Caps_Lock")
	keyboard := func() string { return desk.Output("xkbcomp", "-w0", desk.Display, "-") }
	before := keyboard()
	for _, toolkit := range testdesk.Toolkits() {
		t.Run(string(toolkit), func(t *testing.T) {
			a := openForm(t, desk.For(t), toolkit)
			a.confirms(a.keysOnWeb("type", text, "--on", "Name")...)
			a.confirms(with(byEvents, "type", text, "--on", "Email")...)
			a.holds("Name", text)
			a.holds("Email", text)
			a.desk.Xdotool("key", "38")
			a.Await(testdesk.Event{Kind: "change", Control: "Email", Value: text + "A"})
		})
	}
	if keyboard() != before {
		t.Error("the keymap has changed")
	}
}

func TestACallerThatDiesMidDragLeavesNothingDown(t *testing.T) {
	a := openForm(t, testdesk.Shared(t), testdesk.GTK3)
	drag := a.desk.Command(testdesk.Binary(t), "drag", "--from", "Notes", "--to", "Name", "--modifiers", "shift", "--duration", "10s",
		"--foreground", "--window-id", a.Arg())
	if err := drag.Start(); err != nil {
		t.Fatal(err)
	}
	start := a.Locate("Notes")
	a.desk.Eventually("the drag to start", func() bool { return a.Control("Notes").Focused && a.desk.Pointer() != start.Center() })
	_ = drag.Process.Kill()
	_ = drag.Wait()
	// This waits its turn behind the drag.
	a.sends("click", "Nothing", "--no-observe")
	pad := a.Locate("Pad").Center()
	a.desk.Xdotool("mousemove", pad.X, pad.Y, "click", 1)
	if got := a.Await(testdesk.Event{Kind: "click", Control: "Pad"}); got.Value != "left" {
		t.Fatalf("the person's click arrived as %s", got.Value)
	}
}

func TestACallerThatDiesAfterAClickDoesNotRepeatIt(t *testing.T) {
	a := openForm(t, testdesk.Shared(t), testdesk.GTK3)
	click := a.desk.Command(testdesk.Binary(t), "click", "Count", "--expect", "never", "--wait-for", "60s", "--window-id", a.Arg())
	if err := click.Start(); err != nil {
		t.Fatal(err)
	}
	a.Await(testdesk.Event{Kind: "click", Control: "Count"})
	_ = click.Process.Kill()
	_ = click.Wait()
	a.confirms("click", "Play")
	if events := a.SettledEvents(); len(events) != 2 {
		t.Fatalf("recorded %v", events)
	}
}

func TestNothingSwitchesOnTheScreenReader(t *testing.T) {
	a := openForm(t, testdesk.Shared(t), testdesk.Qt5)
	a.confirms("click", "Count")
	flag := a.desk.Output("dbus-send", "--session", "--print-reply", "--dest=org.a11y.Bus", "/org/a11y/bus",
		"org.freedesktop.DBus.Properties.Get", "string:org.a11y.Status", "string:ScreenReaderEnabled")
	if !strings.HasSuffix(flag, "false") {
		t.Fatal(flag)
	}
}

//go:embed testdata/tree_view.py
var treeView string

func TestAGTK3TreeView(t *testing.T) {
	desk := testdesk.Shared(t)
	app := desk.Launch("Ready", "/usr/bin/python3", "-c", treeView)
	a := agent{t, desk, app.Window}
	said := func(title string) {
		t.Helper()
		desk.Eventually("the title "+title, func() bool { return app.Title() == title })
	}
	seen := a.seeUntil("Task 0 | 0")
	if table := seen.element("Tasks"); table.Below < 2900 || seen.has("Task 90 | 90") {
		t.Fatalf("the table:\n%s", seen.Text())
	}
	a.confirms("click", "Task 2")
	said("selected Task 2")
	a.confirms("click", "Task 3", "--double")
	said("opened Task 3")
	a.confirms("click", "Task 4")
	a.confirms("set-value", "true", "--on", "checkbox:", "--within", "Task 4", "--foreground")
	said("ticked Task 4")
	a.confirms("drag", "--from", "Task 0", "--to", "Task 5", "--foreground")
	said("first Task 1")
	far := observed(t, a.call("find", "Task 2500")).id("Task 2500 | 2500")
	a.confirms(with(byEvents, "click", far)...)
	said("selected Task 2500")
}

func TestProbingPermissionsLeavesAHeldKeyDown(t *testing.T) {
	a := openForm(t, testdesk.Shared(t), testdesk.GTK3)
	a.Focus("Name")
	a.Activate()
	a.desk.Xdotool("keydown", "shift")
	defer a.desk.Xdotool("keyup", "shift")
	a.call("state").OK()
	a.desk.JSON("permissions", "status").OK()
	a.desk.Xdotool("key", "a")
	a.Await(testdesk.Event{Kind: "change", Control: "Name"})
	a.holds("Name", "A")
}
