package e2e_test

import (
	"os"
	"strings"
	"testing"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/testdesk"
	"github.com/deskhand/deskhand/receipts"
)

func awaitFile(t *testing.T, desk *testdesk.Desk, path, want string) {
	t.Helper()
	var got []byte
	defer func() {
		if t.Failed() {
			t.Logf("%s holds %q, want %q", path, got, want)
		}
	}()
	desk.Eventually(path+" to be saved", func() bool {
		got, _ = os.ReadFile(path)
		return len(got) > 0 && strings.TrimSpace(string(got)) == want
	})
}

func TestEditorsSaveThroughTheirMenusInTheBackground(t *testing.T) {
	for name, editor := range map[string]struct {
		open  func(*testdesk.Desk, ...string) *testdesk.App
		field string
	}{"Mousepad": {(*testdesk.Desk).Mousepad, "Name"}, "FeatherPad": {(*testdesk.Desk).FeatherPad, "File name"}} {
		t.Run(name, func(t *testing.T) {
			desk := testdesk.Shared(t)
			a := agent{t, desk, editor.open(desk).Window}
			a.seeUntil("File")
			path := desk.Path(name + " ü.txt")
			a.confirms("type", unicodeText, "--on", "textArea:")
			a.confirms("menu", "click", "File > Save As", "--expect", editor.field, "--wait-for", "30s")
			a.confirms("set-value", path, "--on", editor.field)
			a.confirms("click", "button:Save")
			awaitFile(t, desk, path, unicodeText)
		})
	}
}

func TestCalc(t *testing.T) {
	desk := testdesk.Shared(t)
	path := desk.WriteFile("sums.csv", "Item,Cost\nApple,3\nPear,4\n")
	a := agent{t, desk, desk.Calc(path).Window}
	seen := a.seeUntil("A1")
	if seen.element("B2").Value != "3" || seen.has("C9") || strings.Count(seen.Text(), `menuItem "File"`) != 1 {
		t.Fatalf("the sheet reads:\n%s", seen.Text())
	}
	a.confirms("set-value", "12.5", "--on", seen.id("B2"))
	refused(t, a.call("set-value", "App", "--on", "A4"), desktop.ForegroundRequired)
	// Calc would complete this to Apple.
	a.confirms("set-value", "App", "--on", "A4", "--foreground")
	a.confirms("set-value", "=SUM(B2:B3)", "--on", "B4", "--foreground")
	a.confirms("set-value", "7", "--on", "D2")
	a.confirms("set-value", "", "--on", "D2", "--foreground")
	if emptied := a.see(); emptied.has("D2") {
		t.Fatalf("D2 is still shown:\n%s", emptied.Text())
	}
	a.confirms("click", "A5", "--foreground")
	a.confirms("type", "Grüße 世界", "--foreground")
	a.confirms("press", "return", "--foreground")
	a.confirms("drag", "--from", "A2", "--to", "B3", "--foreground")
	if reply := a.see(); !strings.Contains(reply.Text(), `"A2:B3"`) {
		t.Fatalf("the drag selected nothing:\n%s", reply.Text())
	}
	a.confirms("click", "Bold")
	a.confirms("click", "A2", "--right", "--foreground")
	a.confirms("press", "escape", "--foreground")
	a.confirms("scroll", "--direction", "down", "--amount", "4")
	if a.see().has("A1") {
		t.Fatal("A1 is still in view")
	}
	a.ends(receipts.ConfirmedChange, "menu", "click", "File > Save", "--expect", "Use Text CSV", "--wait-for", "30s")
	a.confirms("action", "press", "--on", "Use Text CSV")
	awaitFile(t, desk, path, "Item,Cost\nApple,12.5\nPear,4\nApp,16.5\nGrüße 世界,")
}

func TestAWindowWithNoTreeSaysWhy(t *testing.T) {
	desk := testdesk.Shared(t)
	path := desk.Path("typed")
	a := agent{t, desk, desk.Xterm("sh", "-c", `head -n 1 > "$0"; cat`, path).Window}
	if reply := a.call("see").Fails(desktop.AccessibilityIncomplete); !strings.Contains(reply.Error.Hint, "--ocr") {
		t.Fatalf("no way on is named: %s", reply)
	}
	if shot := a.see("--screenshot"); len(shot.Warnings) == 0 {
		t.Fatalf("nothing says that the tree is missing:\n%s", shot.Text())
	}
	a.ends(receipts.DispatchedUnverified, "type", unicodeText, "--submit", "--foreground")
	awaitFile(t, desk, path, unicodeText)
}

func TestABrowserShowsItsTabsAndItsOwnDialogs(t *testing.T) {
	desk := testdesk.Shared(t)
	page := desk.Serve(`<title>Asking</title><button onclick="document.title = confirm('Really?') ? 'Yes' : 'No'">Ask</button>
		<div style="margin-top: 3000px"><button style="position: fixed; top: 80px" onclick="document.title = 'Pinned'">Pin</button></div>`)
	app := desk.Chromium(page, "Asking")
	a := agent{t, desk, app.Window}
	seen := a.seeUntil("Ask")
	if !seen.has("New Tab") {
		t.Errorf("no tab strip in:\n%s", seen.Text())
	}
	a.confirms("click", "Pin", "--expect", "Pinned")
	a.confirms("click", "Ask", "--expect", "Really?")
	refused(t, desk.JSON("press", "return", "--snapshot", *seen.SnapshotID, "--foreground"), desktop.SnapshotStale)
	refused(t, desk.JSON("click", seen.id("Ask")), desktop.SnapshotStale)
	a.confirms("click", "OK", "--expect", "Yes")
	desk.Eventually("the page to say yes", func() bool { return strings.HasPrefix(app.Title(), "Yes") })
}
