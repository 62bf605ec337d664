package e2e_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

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

// The bridge's cache lacks a page that is loaded once it has a client, as here by the link.
func TestALongPageKeepsTheStatesOfWhatIsOutOfView(t *testing.T) {
	var page strings.Builder
	page.WriteString(`<title>Orders</title><table>`)
	for n := 1; n <= 300; n++ {
		fmt.Fprintf(&page, `<tr><td>Order %d<td><input type=checkbox aria-label="Paid %[1]d" %s><td><button %s>Ship %[1]d</button>`,
			n, map[bool]string{true: "checked"}[n == 280], map[bool]string{true: "disabled"}[n == 290])
	}
	page.WriteString(`</table><p hidden>Order 301</p>`)
	desk := testdesk.Shared(t)
	a := agent{t, desk, desk.Chromium(desk.Serve(`<title>Start</title><a href="`+desk.Serve(page.String())+`">Orders</a>`), "Start").Window}
	a.sends("click", a.seeUntil("Orders").id("Orders"))
	a.seeUntil("Ship 1")
	for query, want := range map[string]string{
		"Paid 280": `"Paid 280" checked offscreen`, "Paid 281": `"Paid 281" offscreen`,
		"Ship 290": `"Ship 290" disabled offscreen`, "Ship 300": `"Ship 300" offscreen in "Order 300"`,
	} {
		if found := desk.Deskhand("find", query, "--window-id", a.window.Arg()).OK(); !strings.Contains(found.Text, want) {
			t.Errorf("no %s in %s", want, found)
		}
	}
	if text := desk.Deskhand("text", "--window-id", a.window.Arg()).OK().Text; !strings.Contains(text, "Order 300") || strings.Contains(text, "Order 301") {
		t.Errorf("got %s", text)
	}
}

// A page that has been at rest is not flushed, so nothing may still be held back by then.
func TestAChangeThatAPageDoesNotDrawIsSeenAfterAnyPause(t *testing.T) {
	labels, waiting := make(chan string), make(chan struct{}, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			fmt.Fprint(w, `<!doctype html><title>Quiet</title><button aria-label="Start">x</button><script type=module>
				for (;;) document.querySelector("button").ariaLabel = await (await fetch("/", {method: "POST"})).text()</script>`)
			return
		}
		waiting <- struct{}{}
		select {
		case label := <-labels:
			fmt.Fprint(w, label)
		case <-r.Context().Done():
		}
	}))
	t.Cleanup(server.Close)
	desk := testdesk.Shared(t)
	a := agent{t, desk, desk.Chromium(server.URL, "Quiet").Window}
	a.seeUntil("Start")
	<-waiting
	for _, rest := range []time.Duration{0, time.Second} {
		for _, pause := range []time.Duration{0, 100 * time.Millisecond, 900 * time.Millisecond} {
			label := fmt.Sprint("After ", rest, " and ", pause)
			time.Sleep(rest)
			labels <- label
			<-waiting
			time.Sleep(pause)
			if seen := a.see(); !seen.has(label) {
				t.Errorf("no %q in:\n%s", label, seen.Text())
			}
		}
	}
}
