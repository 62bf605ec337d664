package e2e_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/testdesk"
	"github.com/deskhand/deskhand/see"
)

func TestSeeShowsEveryVisibleControlAsTheAppHasIt(t *testing.T) {
	inEachToolkit(t, func(t *testing.T, a onForm) {
		a.Set("Name", "Ada \"x\"\u202e")
		a.Set("Agree", true)
		a.Set("Volume", 33)
		a.Painted()
		seen := a.see()
		for _, name := range []string{"Name", "Email", "Fruit", "Volume", "Quantity", "Notes", "Count", "Disabled", "Target", "Agree", "Small"} {
			got, want := seen.element(name), a.Control(name)
			if got.Role == desktop.RoleCheckbox || got.Role == desktop.RoleRadioButton {
				got.Value = map[bool]string{true: "true", false: "false"}[got.Checked]
			}
			if got.Value != want.Value || got.Enabled != want.Enabled || !a.Locate(name).Contains(got.Bounds.Center()) {
				t.Errorf("%s reads %+v, and is %+v", name, got, want)
			}
		}
		if seen.has("Hidden") || seen.has("Row 150") || seen.element("Rows").Below < 150 {
			t.Errorf("what is out of view is shown, or not announced:\n%s", seen.Text())
		}

		a.Set("Email", "new")
		a.Painted()
		since := a.see("--since", *seen.SnapshotID)
		if len(since.Changes) != 1 || since.Changes[0].ID != seen.element("Email").ID || since.Changes[0].Value != "new" {
			t.Errorf("the changes:\n%s", since.Text())
		}
		if fresh := a.see("--fresh"); fresh.UsedCache || fresh.id("Count") != seen.id("Count") {
			t.Errorf("a fresh read:\n%s", fresh.Text())
		}

		a.OpenModal()
		cut := a.desk.Deskhand("see", "--window-id", a.Arg(), "--budget", "700").OK().Text
		if len(cut) > 700 || !strings.Contains(cut, `button "Cancel"`) || a.Toolkit != testdesk.Web && !strings.Contains(cut, "over the budget") {
			t.Errorf("%d bytes:\n%s", len(cut), cut)
		}
	})
}

func TestDepthCutsAreAnnounced(t *testing.T) {
	a := openForm(t, testdesk.Shared(t), testdesk.GTK3)
	shallow := a.see("--depth", "1")
	rows := shallow.element("Rows")
	if shallow.has("Row 1") || rows.Deeper == 0 || !shallow.has("Count") {
		t.Fatalf("one level:\n%s", shallow.Text())
	}
	if under := observed(t, a.desk.JSON("see", "--root", rows.ID.String())); !under.has("Row 1") || !under.has("Row 200") {
		t.Fatalf("under the list:\n%s", under.Text())
	}
}

func TestAnAppWithItsAccessibilityOffGivesATreeOrAReason(t *testing.T) {
	desk := testdesk.New(t)
	desk.Output("xprop", "-root", "-remove", "AT_SPI_BUS")
	deaf := desk.With("ACCESSIBILITY_ENABLED=", "QT_LINUX_ACCESSIBILITY_ALWAYS_ON=", "DBUS_SESSION_BUS_ADDRESS=unix:path="+desk.Path("none"))
	page := desk.Serve("<title>Quiet</title><button>Inside</button>")
	for remedy, app := range map[string]*testdesk.App{
		"QT_LINUX_ACCESSIBILITY_ALWAYS_ON": deaf.FeatherPad(),
		"--force-renderer-accessibility":   desk.Chromium(page, "Quiet", "--disable-renderer-accessibility"),
	} {
		reply := desk.JSON("see", "--window-id", app.Arg())
		hasPage := reply.Success && slices.ContainsFunc(observed(t, reply).Elements, func(e see.Element) bool { return e.Label == "Inside" })
		if !hasPage && !strings.Contains(reply.Text, remedy) {
			t.Errorf("neither a tree nor its remedy: %s", reply)
		}
	}
}

func TestAFlatPageOfManyCardsShowsWhatIsInViewAndWhatIsPinned(t *testing.T) {
	var page strings.Builder
	page.WriteString(`<title>Cards</title><button style="position:fixed;top:0;right:0">Top</button>`)
	for n := 1; n <= 600; n++ {
		fmt.Fprintf(&page, `<div id="c%d"><h3>Card %[1]d</h3><p>Text</p><button>Open %[1]d</button><br><br></div>`, n)
	}
	page.WriteString(`<button style="position:fixed;bottom:0;right:0">Accept</button>`)
	desk := testdesk.Shared(t)
	a := agent{t, desk, desk.Chromium(desk.Serve(page.String())+"#c300", "Cards").Window}
	seen := a.seeUntil("Open 300")
	for label, want := range map[string]bool{"Top": true, "Accept": true, "Card 300": true, "Open 302": true, "Open 1": false, "Open 290": false, "Open 330": false} {
		if seen.has(label) != want {
			t.Errorf("%s is shown: %v, in:\n%s", label, !want, seen.Text())
		}
	}
	if found := a.call("find", "Open 590").OK(); found.Field("data.match_count") != "1" {
		t.Errorf("got %s", found)
	}
}
