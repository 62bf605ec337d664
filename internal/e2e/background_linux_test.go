package e2e_test

import (
	"bytes"
	"fmt"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/testdesk"
	"github.com/deskhand/deskhand/receipts"
)

func readImage(t *testing.T, path string) (image.Image, string) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	decoded, format, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return decoded, format
}

// swatchIsGreen looks at the swatch in the file of an observation.
func (a onForm) swatchIsGreen(shot observation) bool {
	picture, _ := readImage(a.t, shot.Capture.Path)
	at := a.Locate("Swatch").Center()
	r, g, b, _ := picture.At(at.X-shot.Context.Bounds.X, at.Y-shot.Context.Bounds.Y).RGBA()
	return r < 0x2000 && g > 0xe000 && b < 0x2000
}

func TestACoveredWindowIsSeenAndOperatedWithoutDisturbing(t *testing.T) {
	inEachToolkit(t, func(t *testing.T, a onForm) {
		cover := a.Cover()
		seat := a.desk.Seat()
		a.Recolor("#00ff00")
		a.Painted()
		shot := a.see("--path", a.desk.Path("covered.png"))
		if !a.swatchIsGreen(shot) || !shot.Capture.Covered {
			t.Errorf("these are not the window's true pixels: %+v", shot.Capture)
		}
		a.call("see", "--screenshot", "--capture-engine", "classic").Fails(desktop.CaptureFailed)
		a.confirms("click", "--at", a.pixelOf(shot, "Count"))
		a.confirms("click", "Count")
		a.confirms("set-value", "60", "--on", "Volume")
		if a.Toolkit != testdesk.Web {
			a.confirms("type", unicodeText, "--on", "Name")
			a.holds("Name", unicodeText)
		}
		a.holds("Volume", "60")
		if n := a.Count(testdesk.Event{Kind: "click", Control: "Count"}); n != 2 {
			t.Errorf("%d clicks arrived", n)
		}
		if now := a.desk.Seat(); now != seat || cover.Received() != "" {
			t.Errorf("the seat went from %+v to %+v, and the cover received %q", seat, now, cover.Received())
		}
	})
}

func TestAMinimisedWindowStillGivesItsTree(t *testing.T) {
	inEachToolkit(t, func(t *testing.T, a onForm) {
		a.Minimize()
		a.Set("Name", "hidden")
		if got := a.see().element("Name").Value; got != "hidden" {
			t.Errorf("Name reads %q", got)
		}
		a.confirms("click", "Count")
		a.recorded("click", "Count", "")
	})
}

func TestADialogIsInTheReplyAndCanBeAnswered(t *testing.T) {
	inEachToolkit(t, func(_ *testing.T, a onForm) {
		for button, answer := range map[string]string{"Open dialog": "OK", "Open late": "Cancel"} {
			a.step(button, func(a onForm) {
				// The longer wait is for a busy machine: the reply comes with the dialog.
				reply := a.confirms("click", button, "--wait-for", "20s")
				if !strings.Contains(reply.Text, "Are you sure?") || !a.State().Modal {
					a.t.Fatalf("the dialog is not in %s", reply)
				}
				a.sends("press", "left", "--foreground")
				a.confirms("click", answer)
				a.recorded("close", "Confirm", answer)
			})
		}
	})
}

func TestALateDialogNeedsNoFlag(t *testing.T) {
	a := openForm(t, testdesk.Shared(t), testdesk.GTK3)
	if reply := a.confirms("click", "Open late"); !strings.Contains(reply.Text, "Are you sure?") {
		t.Fatalf("the dialog is not in %s", reply)
	}
	dialog := a.desk.AwaitWindow("Confirm")
	inDialog := agent{t, a.desk, dialog}
	inDialog.see()
	if reply := inDialog.confirms("click", "OK"); reply.Field("data.window_id") != a.Arg() || reply.Field("data.snapshot_id") == "" {
		t.Fatalf("the successor is not the owner's: %s", reply)
	}
	a.recorded("close", "Confirm", "OK")
}

func TestAClockIsNoEvidence(t *testing.T) {
	inEachToolkit(t, func(t *testing.T, a onForm) {
		a.StartClock()
		a.desk.Eventually("a tick", func() bool { return !a.see().has("Tick 0") })
		for range 3 {
			a.ends(receipts.DispatchedUnverified, "click", "Nothing")
		}
		if reply := a.confirms("click", "Count"); reply.Field("data.settled") != "true" {
			t.Errorf("the clock kept it from settling: %s", reply)
		}
	})
}

func TestExpect(t *testing.T) {
	a := openForm(t, testdesk.Shared(t), testdesk.GTK3)
	a.ends(receipts.SuspectedNoop, "click", "Count", "--expect", "Submitted", "--wait-for", "200ms")
	a.confirms("click", "Submit", "--expect", "Submitted")
	a.ends(receipts.SuspectedNoop, "click", "Nothing", "--expect", "Submitted", "--wait-for", "200ms")
}

func TestAPasswordIsInNoOutputAndNoFile(t *testing.T) {
	const secret = "hunter2-e2-secret"
	inEachToolkit(t, func(t *testing.T, a onForm) {
		fields := []string{"Password"}
		if a.Toolkit == testdesk.GTK4 {
			fields = append(fields, "PIN")
		}
		var said strings.Builder
		say := func(args ...string) {
			for _, form := range [][]string{args, append([]string{"--json"}, args...)} {
				reply := a.desk.Deskhand(append(form, "--window-id", a.Arg())...)
				said.WriteString(reply.Text + reply.Stderr)
			}
		}
		for _, field := range fields {
			id := a.see().id(field)
			say("set-value", secret, "--on", id, "--foreground")
			a.holds(field, secret)
			say("type", secret, "--on", id, "--clear", "--foreground", "--input-strategy", "synthOnly")
			a.holds(field, secret)
			say("see")
			say("see", "--root", id)
			say("see", "--since", "latest", "--fresh")
		}
		if strings.Contains(said.String(), "hunter2") || strings.Contains(said.String(), "••") || !strings.Contains(said.String(), " secure") {
			t.Errorf("the output:\n%s", said.String())
		}
		err := filepath.WalkDir(a.desk.Home, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() || !strings.Contains(path, "/deskhand/") {
				return nil //nolint:nilerr // Other programs' files come and go.
			}
			data, err := os.ReadFile(path)
			if bytes.Contains(data, []byte("hunter2")) {
				t.Errorf("%s holds the secret", path)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	})
}

func TestTwinWindowsAreToldApartOrRefused(t *testing.T) {
	for _, toolkit := range []testdesk.Toolkit{testdesk.GTK3, testdesk.GTK4, testdesk.Qt5} {
		t.Run(string(toolkit), func(t *testing.T) {
			desk := testdesk.Shared(t)
			form := desk.Form(toolkit)
			twin := form.OpenTwin()
			first, second := agent{t, desk, form.Window}, agent{t, desk, twin}
			form.Cover()
			if unsure := first.see(); unsure.SnapshotID != nil || unsure.Scope != "application_partial" || unsure.element("Count").Actionable {
				t.Fatalf("with neither in focus, it claims to know which is which:\n%s", unsure.Text())
			}
			refused(t, first.call("click", "Count"), desktop.SnapshotNotFound)
			twin.Activate()
			desk.Eventually("the twins to be told apart", func() bool { return second.see().SnapshotID != nil })
			first.see()
			second.confirms("click", "Count")
			first.confirms("click", "Play")
			events := form.Events()
			if len(events) != 2 || !events[0].Twin || events[0].Control != "Count" || events[1].Twin || events[1].Control != "Play" {
				t.Fatalf("recorded %+v", events)
			}
		})
	}
}

func TestClicksLandAtDoubleScaleInAMovedWindow(t *testing.T) {
	desk := testdesk.NewWith(t, testdesk.Options{Width: 2560, Height: 1440})
	for _, toolkit := range testdesk.Toolkits() {
		t.Run(string(toolkit), func(t *testing.T) {
			desk := desk.For(t)
			a := onFormOf(t, desk, desk.ScaledForm(toolkit, 2))
			shot := a.see("--screenshot", "--max-size", "900")
			at := a.pixelOf(shot, "Target")
			a.Move(137, 111)
			a.sends(with(byEvents, "click", "--at", at, "--no-observe")...)
			a.recorded("click", "Target", "")
			a.Forget()
			a.sends(with(byEvents, "click", "Target", "--no-observe")...)
			a.recorded("click", "Target", "")
		})
	}
}

func TestADialogOutlivesTheHostThatOpenedIt(t *testing.T) {
	a := openForm(t, testdesk.New(t), testdesk.GTK3)
	a.confirms("click", "Open dialog", "--wait-for", "20s")
	a.desk.JSON("daemon", "stop").OK()
	a.desk.AwaitWindow("Confirm").Activate()
	a.desk.Xdotool("key", "Escape")
	a.Await(testdesk.Event{Kind: "close", Control: "Confirm", Value: "Cancel"})
}

// GTK 3 polls every connection that it has ever had, and would get slower with each action.
func TestActionsShareAFewConnectionsToTheApp(t *testing.T) {
	const clicks = 80
	a := openForm(t, testdesk.Shared(t), testdesk.GTK3)
	opened := map[string]bool{}
	for range clicks {
		a.confirms("click", "Agree")
		descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", a.PID))
		for _, descriptor := range descriptors {
			if target, _ := os.Readlink(descriptor); strings.HasPrefix(target, "socket:") {
				opened[target] = true
			}
		}
	}
	if len(opened) > clicks/2 || len(opened) == 0 {
		t.Errorf("the app has had %d sockets", len(opened))
	}
}
