package e2e_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/testdesk"
	"github.com/deskhand/deskhand/receipts"
)

func TestAnIconIsSelectedByAClickAndOpenedAloneByTwo(t *testing.T) {
	desk := testdesk.Shared(t)
	folder := filepath.Dir(desk.WriteFile("icons/note.txt", "text"))
	desk.WriteFile("icons/inner/deep.txt", "text")
	app := desk.Launch("icons", "pcmanfm", folder)
	a := agent{t, desk, app.Window}
	a.seeUntil("note.txt")
	open := desk.Stacking()
	a.confirms("click", "note.txt")
	if seen := a.see(); !seen.element("note.txt").Selected {
		t.Fatalf("the click selected nothing:\n%s", seen.Text())
	}
	a.confirms("click", "inner", "--double", "--expect", "deep.txt", "--wait-for", "30s")
	if title, now := app.Title(), desk.Stacking(); title != "inner" || len(now) != len(open) {
		t.Fatalf("the title is %q, and the windows went from %v to %v", title, open, now)
	}

	// The name leaves the dialog as it comes into the folder.
	a.confirms("menu", "click", "File > Create New > Folder", "--expect", "Enter a name", "--wait-for", "30s")
	a.confirms("dialog", "input", "Invoices", "--clear")
	a.confirms("dialog", "click", "OK", "--expect", "Invoices", "--wait-for", "30s")
	desk.Output("test", "-d", filepath.Join(folder, "inner", "Invoices"))
}

func TestAPageOfDatesFilesAndDistantRows(t *testing.T) {
	desk := testdesk.Shared(t)
	page := desk.Serve(`<title>Odd</title>
		<p><input type="date" aria-label="Due" value="2030-01-02" onchange="document.title = this.value">
		<p><input type="file" aria-label="Receipt" onchange="document.title = this.files[0].name">
		<ul style="margin-bottom: 3000px"><li>Kettle</ul>
		<table><tr><th>Name<th>Action<tr><td>Far<td><button onclick="this.replaceWith('Paid')">Pay</button>
		<tr><td>Idle<td><button>Wait</button></table>`)
	app := desk.Chromium(page, "Odd")
	a := agent{t, desk, app.Window}
	titled := func(title string) {
		desk.Eventually("the title "+title, func() bool { return strings.HasPrefix(app.Title(), title) })
	}
	if seen := a.seeUntil("Kettle"); seen.element("Day Due").Value != "2" {
		t.Fatalf("the date is not shown:\n%s", seen.Text())
	}
	a.confirms("set-value", "11", "--on", "Month Due", "--foreground", "--wait-for", "30s")
	titled("2030-11-02")

	a.call("find", "Wait").OK()
	a.ends(receipts.DispatchedUnverified, "click", "Wait")
	a.call("find", "Pay").OK()
	a.confirms("click", "Pay", "--wait-for", "30s")

	receipt := desk.WriteFile("receipts/lunch ü.txt", "14 euros")
	desk.WriteFile("receipts/lunch ü.txt.old", "13 euros")
	a.call("find", "Receipt").OK()
	a.confirms("click", "button:Receipt", "--expect", "Open File", "--wait-for", "30s")
	refused(t, a.call("dialog", "file", receipt), desktop.ForegroundRequired)
	a.confirms("dialog", "file", receipt, "--foreground", "--wait-for", "10s")
	titled("lunch ü.txt - ")
}

func TestALaunchWithNoTreeGivesASnapshotOfTheText(t *testing.T) {
	desk := testdesk.New(t)
	path := desk.Path("typed")
	reply := desk.JSON("app", "launch", "xterm", "--", "-e", "sh", "-c", `head -n 1 > "$0"; cat`, path).OK()
	desk.JSON("type", "hello", "--submit", "--foreground", "--snapshot", reply.Field("data.snapshot_id")).OK()
	awaitFile(t, desk, path, "hello")
}
