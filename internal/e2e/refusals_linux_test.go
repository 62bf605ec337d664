package e2e_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/testdesk"
)

func TestAnActionNeedsALiveSnapshotOfThisHost(t *testing.T) {
	desk := testdesk.New(t)
	form := desk.Form(testdesk.GTK3)
	a := onForm{agent{t, desk, form.Window}, form}
	click := func(args ...string) *testdesk.Result { return desk.JSON(append([]string{"click"}, args...)...) }

	refused(t, click("Count"), desktop.SnapshotNotFound)
	refused(t, a.call("click", "Count"), desktop.SnapshotNotFound)
	refused(t, click("e1"), desktop.SnapshotNotFound)
	refused(t, click("Count", "--snapshot", "latest"), desktop.SnapshotNotFound)

	local := a.see("--no-remote")
	if local.Reusable {
		t.Error("a --no-remote snapshot says that it is reusable")
	}
	refused(t, click("Count", "--snapshot", *local.SnapshotID), desktop.SnapshotForeign)
	refused(t, click(local.id("Count")), desktop.SnapshotForeign)
	refused(t, click("Count", "--snapshot", *local.SnapshotID, "--no-remote"), desktop.SnapshotForeign)

	socket := filepath.Join(desk.Home, "other.sock")
	desk.JSON("daemon", "start", "--bridge-socket", socket).OK()
	other := a.see("--bridge-socket", socket)
	refused(t, click("Count", "--snapshot", *other.SnapshotID), desktop.SnapshotForeign)
	refused(t, click(other.id("Count")), desktop.SnapshotForeign)
	desk.JSON("daemon", "stop", "--bridge-socket", socket).OK()

	mine := a.see("--session", "mine")
	refused(t, click(mine.id("Count"), "--session", "yours"), desktop.SnapshotNotFound)

	before := a.see()
	desk.JSON("daemon", "stop").OK()
	a.see()
	refused(t, click("Count", "--snapshot", *before.SnapshotID), desktop.SnapshotForeign)
	refused(t, click(before.id("Count")), desktop.SnapshotForeign)

	desk.JSON("daemon", "stop").OK()
	desk.With("DESKHAND_SNAPSHOT_LIFETIME=1ms").JSON("daemon", "start").OK()
	brief := a.see()
	refused(t, click("Count", "--snapshot", *brief.SnapshotID), desktop.SnapshotNotFound)
	refused(t, click(brief.id("Count")), desktop.SnapshotNotFound)
	a.recordedNothing()

	desk.JSON("daemon", "stop").OK()
	old := a.see()
	form.Kill()
	again := desk.Form(testdesk.GTK3)
	refused(t, click(old.id("Count")), desktop.SnapshotStale)
	refused(t, click("Count", "--snapshot", *old.SnapshotID), desktop.SnapshotStale)
	refused(t, click("Count", "--window-id", again.Arg()), desktop.SnapshotNotFound)
	if events := again.SettledEvents(); len(events) > 0 {
		t.Fatalf("the relaunched app recorded %v", events)
	}
}

func TestAChangedTargetIsRefused(t *testing.T) {
	inEachToolkit(t, func(t *testing.T, a onForm) {
		seen := a.see()
		refuses := func(code desktop.Code, args ...string) {
			t.Helper()
			refused(t, a.desk.JSON(append(args, "--snapshot", *seen.SnapshotID)...), code)
		}
		refuses(desktop.ElementDisabled, "click", "Disabled")
		refuses(desktop.ForegroundRequired, "press", "return")
		refuses(desktop.SnapshotNotFound, "click", "--at", "20,20")

		a.Relabel("Count", "Erase")
		refuses(desktop.SnapshotStale, "click", seen.id("Count"))
		a.Remove("Play")
		refuses(desktop.SnapshotStale, "click", seen.id("Play"))
		a.SetEnabled("Submit", false)
		refuses(desktop.SnapshotStale, "click", seen.id("Submit"))
		a.SetEnabled("Submit", true)
		a.SetVisible("Nothing", false)
		refuses(desktop.SnapshotStale, "click", seen.id("Nothing"))
		a.Relabel("Alice", "Zed")
		refuses(desktop.SnapshotStale, "click", seen.elementIn("Delete", "Alice").ID.String())

		a.Focus("Name")
		a.Painted()
		seen = a.see()
		a.Focus("Email")
		refuses(desktop.SnapshotStale, "press", "x", "--foreground")
		refuses(desktop.SnapshotStale, "type", "x", "--foreground")

		a.Painted()
		seen = a.see("--screenshot")
		a.Recolor("#00ff00")
		a.Painted()
		refuses(desktop.SnapshotStale, "click", "--at", a.pixelOf(seen, "Swatch"), "--foreground")
		refuses(desktop.InvalidCoordinates, "click", "--at", "5000,20", "--foreground")

		a.OpenModal()
		a.Forget()
		refuses(desktop.SnapshotStale, "press", "return", "--foreground")
		for _, args := range [][]string{{"click", seen.id("Erase")}, {"set-value", "x", "--on", seen.id("Name"), "--foreground"}} {
			// A browser takes what is behind a modal out of the tree.
			refuses(map[bool]desktop.Code{true: desktop.SnapshotStale, false: desktop.TargetBlocked}[a.Toolkit == testdesk.Web], args...)
		}
		if a.Toolkit != testdesk.Web {
			refuses(desktop.TargetBlocked, "menu", "click", "File > New")
		}
		a.recordedNothing()
	})
}

func TestAnIDFollowsItsElementAndNotItsPlace(t *testing.T) {
	inEachToolkit(t, func(t *testing.T, a onForm) {
		seen := a.see()
		a.Insert("Cancel", "Count")
		a.desk.JSON("click", seen.id("Count")).OK()
		a.Reorder("Carol", "Bob", "Alice")
		reply := a.desk.JSON("click", seen.elementIn("Delete", "Alice").ID.String(), "--snapshot", *seen.SnapshotID)
		want := []testdesk.Event{{Kind: "click", Control: "Count"}, {Kind: "delete", Control: "People", Value: "Alice"}}
		// A browser makes new objects of the rows that it moves.
		if a.Toolkit == testdesk.Web && !reply.Success {
			refused(t, reply, desktop.SnapshotStale)
			want = want[:1]
		}
		got := a.SettledEvents()
		if len(got) != len(want) || got[0].Control != "Count" || len(got) > 1 && got[1] != want[1] {
			t.Fatalf("recorded %v, want %v, after %s", got, want, reply)
		}
	})
}

func TestThePointerNeverLandsOnACover(t *testing.T) {
	a := openForm(t, testdesk.Shared(t), testdesk.GTK3)
	seen := a.see("--screenshot")
	cover := a.Cover()
	refused(t, a.call(with(byEvents, "click", "Count")...), desktop.TargetBlocked)
	refused(t, a.call("click", "--at", a.pixelOf(seen, "Pad"), "--foreground"), desktop.TargetBlocked)
	a.recordedNothing()
	if got := cover.Received(); got != "" {
		t.Fatalf("the cover received %q", got)
	}
}

func TestAStoppedAppIsRefusedAndStallsNothingElse(t *testing.T) {
	desk := testdesk.Shared(t)
	other := openForm(t, desk, testdesk.Qt5)
	a := openForm(t, desk, testdesk.GTK3)
	a.Freeze()
	a.call("see").Fails(desktop.AppNotResponding)
	refused(t, a.call("click", "Count"), desktop.AppNotResponding)
	other.confirms("click", "Count")
	desk.JSON("permissions", "status").OK()
	a.Thaw()
	a.recordedNothing()
	a.confirms("click", "Count")
}

func TestBadInputGetsItsOwnErrorAndChangesNothing(t *testing.T) {
	desk := testdesk.Shared(t)
	a := openForm(t, desk, testdesk.GTK3)
	for _, bad := range []struct {
		code desktop.Code
		line string
	}{
		{desktop.AppNotFound, "see --app Nonesuch"},
		{desktop.AppNotFound, "window list --pid 1"},
		{desktop.WindowNotFound, "see --window-id 7"},
		{desktop.InvalidArgument, "click elem_12"},
		{desktop.InvalidArgument, "click e12 --snapshot nonsense"},
		{desktop.InvalidArgument, "see --root 12"},
		{desktop.InvalidArgument, "press ctrl+ctrl+s --snapshot latest --foreground"},
		{desktop.InvalidArgument, "press Save --snapshot latest --foreground"},
		{desktop.InvalidArgument, "menu click File>>New --snapshot latest"},
		{desktop.InvalidArgument, "scroll --direction sideways --snapshot latest"},
		{desktop.InvalidArgument, "click Count --at 1,1 --snapshot latest"},
		{desktop.InvalidCoordinates, "click --at 12;7 --snapshot latest"},
		{desktop.InvalidCoordinates, "click --at NaN,3 --snapshot latest"},
		{desktop.FileIO, "see --path /proc/none/shot.png"},
		{desktop.BridgeUnavailable, "see --bridge-socket " + desk.Path("none.sock")},
		{desktop.DesktopNotFound, "see --desktop nonesuch"},
	} {
		desk.JSON(strings.Fields(bad.line)...).Fails(bad.code)
	}
	a.recordedNothing()
}

func TestAnUnreachableDesktopIsNamed(t *testing.T) {
	desk := testdesk.New(t)
	form := desk.Form(testdesk.GTK3)
	without := func(settings ...string) *testdesk.Result {
		return desk.With(append(settings, "DESKHAND_DESKTOP=")...).JSON("see", "--no-remote", "--window-id", form.Arg())
	}
	without().OK()
	without("DISPLAY=").Fails(desktop.DisplayUnavailable)
	without("XAUTHORITY=" + os.DevNull).Fails(desktop.DisplayUnauthorized)
	desk.Output("xprop", "-root", "-remove", "AT_SPI_BUS")
	without("DBUS_SESSION_BUS_ADDRESS=unix:path=" + desk.Path("none")).Fails(desktop.AccessibilityUnavailable)
}

func TestThePointerNeverLandsOnABanner(t *testing.T) {
	desk := testdesk.Shared(t)
	app := desk.Chromium(desk.Serve(`<title>Banner</title><body onclick="document.title += ' ' + event.target.id">
		<p><button id=under>Under</button><p style="margin-top: 200px"><button id=free><b id=free>Free</b></button>
		<div id=banner style="position: fixed; inset: 0 0 auto; height: 100px; background: gold"></div>`), "Banner")
	a := agent{t, desk, app.Window}
	a.seeUntil("Under")
	refused(t, a.call(with(byEvents, "click", "Under")...), desktop.TargetBlocked)
	a.confirms(with(byEvents, "click", "Free")...)
	desk.Eventually("a click", func() bool { return app.Title() != "Banner - Chromium" })
	if title := app.Title(); title != "Banner free - Chromium" {
		t.Fatalf("the title is %q", title)
	}
}
