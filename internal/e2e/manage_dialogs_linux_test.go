package e2e_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/deskhand/deskhand/act"
	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/testdesk"
	"github.com/deskhand/deskhand/receipts"
)

func manageTestdata(name string) string {
	return filepath.Join(testdesk.ModuleDir(), "internal/e2e/testdata", name)
}

func manageRead(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// manageAwaitDialog takes a snapshot once a window's dialog shows a label.
func manageAwaitDialog(on agent, label string) {
	on.t.Helper()
	on.desk.Eventually("a dialog with "+label, func() bool {
		reply := on.call("dialog", "list")
		return reply.Success && observed(on.t, reply).has(label)
	})
}

func TestFileDialogsAreAnsweredInOneCall(t *testing.T) {
	for _, toolkit := range []testdesk.Toolkit{testdesk.GTK3, testdesk.GTK4, testdesk.Qt5} {
		t.Run(string(toolkit), func(t *testing.T) {
			desk, folder := testdesk.Shared(t), t.TempDir()
			old, record := desk.WriteFile(string(toolkit)+"/old.txt", "precious"), filepath.Join(folder, "record")
			// choose shows a dialog, and checks what its app was told at the end.
			choose := func(mode, want string, answer func(on agent)) {
				t.Helper()
				_ = os.Remove(record)
				app := desk.Launch("Choose a file", "/usr/bin/python3", manageTestdata("chooser.py"), string(toolkit), mode, record)
				on := agent{t, desk, app.Window}
				manageAwaitDialog(on, "Cancel")
				answer(on)
				awaitFile(t, desk, record, want)
				app.Kill()
			}
			fresh := filepath.Join(folder, "naïve $HOME report.txt")
			choose("save", fresh, func(on agent) {
				refused(t, on.call("dialog", "file", old), act.FileExists)
				refused(t, on.call("dialog", "file", old[:len(old)-len(".txt")]), act.FileExists)
				refused(t, on.call("dialog", "file", filepath.Join(folder, "no/such.txt")), desktop.FileIO)
				refused(t, on.call("dialog", "file", folder), desktop.InvalidArgument)
				shown := on.call("dialog", "list").Field("data.snapshot_id")
				on.confirms("dialog", "input", "something else", "--index", "0", "--clear")
				reply := on.confirms("dialog", "file", "--path", folder, "--name", filepath.Base(fresh), "--snapshot", shown)
				manageEqual(t, "the saved path and mode", reply.Field("data.saved_path")+reply.Field("outcome.delivery_mode"), fresh+"background")
			})
			manageEqual(t, "the old file", manageRead(t, old), "precious")
			choose("open", old, func(on agent) {
				refused(t, on.call("dialog", "file", old+".missing"), desktop.FileIO)
				if toolkit == testdesk.GTK4 {
					refused(t, on.call("dialog", "file", old), desktop.ForegroundRequired)
					on.confirms("dialog", "file", old, "--foreground")
					return
				}
				on.confirms("dialog", "file", old)
			})
			choose("save", old, func(on agent) {
				path := old
				if toolkit == testdesk.Qt5 {
					path = old[:len(old)-len(".txt")]
				}
				manageEqual(t, "the saved path", on.confirms("dialog", "file", path, "--overwrite").Field("data.saved_path"), old)
			})
			manageEqual(t, "the old file", manageRead(t, old), "saved")
		})
	}
}

func TestLibreOfficeSavesThroughItsDialog(t *testing.T) {
	desk := testdesk.Shared(t)
	on := agent{t, desk, desk.Calc().Window}
	on.seeUntil("File")
	path := filepath.Join(t.TempDir(), "sheet")
	saveAs := func() {
		on.see()
		on.sends("press", "ctrl+shift+s", "--foreground")
		manageAwaitDialog(on, "Save")
	}
	saveAs()
	manageEqual(t, "the saved path", on.confirms("dialog", "file", path, "--wait-for", "30s").Field("data.saved_path"), path+".ods")
	manageHolds(t, manageRead(t, path+".ods"), "opendocument.spreadsheet")

	other := desk.WriteFile("taken.ods", "precious")
	saveAs()
	refused(t, on.call("dialog", "file", desk.Path("taken")), act.FileExists)
	manageEqual(t, "the other file", manageRead(t, other), "precious")
	on.confirms("dialog", "file", desk.Path("taken"), "--overwrite", "--wait-for", "30s")
	manageHolds(t, manageRead(t, other), "opendocument.spreadsheet")

	saveAs()
	asked := on.ends(receipts.Partial, "dialog", "file", path+".csv", "--wait-for", "30s").Fails(desktop.TargetBlocked)
	manageHolds(t, asked.Text, "Use Text CSV Format")
}

func TestOnlyADialogThatWasShownIsAnswered(t *testing.T) {
	inEachToolkit(t, func(t *testing.T, a onForm) {
		refused(t, a.call("dialog", "dismiss"), act.NoDialog)
		before := *a.see().SnapshotID
		a.OpenModal()
		manageAwaitDialog(a.agent, "OK")
		for _, line := range [][]string{{"click", "OK"}, {"dismiss"}, {"file", "x.txt"}, {"input", "x"}} {
			refused(t, a.call(append(append([]string{"dialog"}, line...), "--snapshot", before)...), desktop.SnapshotStale)
		}
		listed := a.call("dialog", "list")
		manageEqual(t, "the form being listed", observed(t, listed).has("Count"), false)
		a.confirms("dialog", "click", "ok")
		a.Await(testdesk.Event{Kind: "close", Control: "Confirm", Value: "OK"})

		a.OpenModal()
		manageAwaitDialog(a.agent, "OK")
		a.confirms("dialog", "dismiss")
		a.Await(testdesk.Event{Kind: "close", Control: "Confirm", Value: "Cancel"})
		manageEqual(t, "the answers", a.Count(testdesk.Event{Kind: "close"}), 2)
	})
}
