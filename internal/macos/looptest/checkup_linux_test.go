package looptest_test

import (
	"bytes"
	"context"
	"image"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/checkup"
	"github.com/deskhand/deskhand/internal/cli"
	"github.com/deskhand/deskhand/internal/macos"
	"github.com/deskhand/deskhand/internal/macos/standin"
)

// textEdit models what the demo and the self-test use of TextEdit.
type textEdit struct {
	path   string
	window *standin.Window
	text   *standin.Element
	// saved is what was last written to the file.
	saved string
}

// install makes a running TextEdit, with a document of the person's, open the file that it is given.
func (e *textEdit) install(d *standin.Desk) {
	app := d.Start("TextEdit", "com.apple.TextEdit")
	d.Open(app, "diary.txt", desktop.Rect{X: 40, Y: 540, Width: 300, Height: 200}, textArea("Diary", "dear diary"))
	app.MenuBar = standin.NewElement("AXMenuBar", "", desktop.Rect{Width: 1440, Height: 24},
		standin.NewElement("AXMenuBarItem", "File", desktop.Rect{X: 100, Width: 40, Height: 24}).WithMenu(
			standin.Item("Save", e.save).Set("AXMenuItemCmdChar", "S").Set("AXMenuItemCmdModifiers", 0).Set("needs front", true),
			standin.Item("Save As…", e.showSavePanel).Set("needs front", true),
		))
	app.OnKey = e.paste
	d.Before = func(string) {
		if at := slices.IndexFunc(d.Events, func(event standin.Event) bool { return event.Kind == "open" }); at >= 0 && e.window == nil {
			arguments := strings.Split(d.Events[at].Value, "|")
			e.open(d, app, arguments[len(arguments)-1])
		}
	}
}

func textArea(name, content string) *standin.Element {
	return standin.Field(name, desktop.Rect{Y: 30, Width: 300, Height: 150}).Set("AXRole", "AXTextArea").Set("AXValue", content).Set("AXFocused", true)
}

func (e *textEdit) open(d *standin.Desk, app *standin.App, path string) {
	content, _ := os.ReadFile(path)
	e.path, e.text = path, textArea("Document", string(content))
	focus := e.text.Settable["AXFocused"]
	e.text.Settable["AXFocused"] = func(d *standin.Desk, value any) {
		focus(d, value)
		const leftMouseUp = 2
		if n := len(d.Posted); n > 0 && d.Posted[n-1].Type == leftMouseUp {
			e.text.Set("AXSelectedTextRange", standin.Selection{Start: len(utf16.Encode([]rune(e.text.Text("AXValue"))))})
		}
	}
	e.window = d.Open(app, filepath.Base(path), desktop.Rect{X: 200, Y: 150, Width: 400, Height: 300}, e.text)
	// Looking an element up makes the desk take in the new ones.
	d.Find("Document")
	d.Text = []desktop.TextLine{{Text: string(content), Box: image.Rect(2, 2, 22, 12), Confidence: 1}}
}

func (e *textEdit) save(*standin.Desk) {
	e.saved = e.text.Text("AXValue")
	_ = os.WriteFile(e.path, []byte(e.saved), 0o600)
}

func (e *textEdit) paste(d *standin.Desk, chord string) bool {
	if chord == "cmd+v" {
		e.text.Settable["AXSelectedText"](d, string(d.Pasteboard[0][0].Data))
	}
	return chord == "cmd+v"
}

func showSheet(d *standin.Desk, parent *standin.Window, name string, children ...*standin.Element) *standin.Window {
	bounds := desktop.Rect{X: parent.Bounds.X + 20, Y: parent.Bounds.Y + 28, Width: 300, Height: 140}
	parent.App.Key = &standin.Window{App: parent.App, Parent: parent, Bounds: bounds, Root: standin.NewElement("AXSheet", name, desktop.Rect{}, children...)}
	return d.Show(parent.App.Key)
}

func (e *textEdit) showSavePanel(d *standin.Desk) {
	row := func(n int) desktop.Rect { return desktop.Rect{X: 20, Y: 10 + 30*n, Width: 200, Height: 24} }
	name, folder := standin.Field("Save As:", row(0)).Set("AXFocused", true), standin.Field("Path", row(0)).Set("AXFocused", true)
	var panel, goTo *standin.Window
	panel = showSheet(d, e.window, "Save panel", name, standin.PopUp("Where:", row(1), "Documents"), standin.Button("Cancel", row(2)),
		standin.Button("Save", row(3), func(d *standin.Desk) {
			e.path = filepath.Join(folder.Text("AXValue"), name.Text("AXValue"))
			e.save(d)
			d.Close(panel)
		}))
	e.window.App.OnKey = func(d *standin.Desk, chord string) bool {
		switch chord {
		case "shift+cmd+g":
			goTo = showSheet(d, panel, "Go to Folder", folder)
		case "return":
			d.Close(goTo)
		default:
			return false
		}
		return true
	}
}

// checkup runs `demo` or `doctor` as on a Mac, with their steps going to this host.
func (h *host) checkup(words ...string) (exit int, output string) {
	var out bytes.Buffer
	exit = cli.Program{
		Commands: checkup.Commands(checkup.System{Mac: true, Run: func(ctx context.Context, _, words []string, stdout, _ io.Writer) int {
			exit, output := h.execute(ctx, append(words, "--bridge-socket", h.socket)...)
			_, _ = io.WriteString(stdout, output)
			return exit
		}}),
		OpenPlatform: func() *desktop.Platform { return macos.Open(h.System) },
		Stdout:       &out, Stderr: &out,
	}.Run(h.Context(), words)
	return exit, out.String()
}

func (h *host) onlyTheDiaryIsOpen(editor *textEdit) {
	h.Helper()
	h.Look(func(d *standin.Desk) {
		if d.Window("diary.txt") == nil || d.Find("Diary").Text("AXValue") != "dear diary" || slices.Contains(d.Windows, editor.window) {
			h.Error("the person's document was touched, or the scratch window is still open")
		}
	})
}

func TestSelfTestPassesOnTextEdit(t *testing.T) {
	clip := [][]desktop.ClipFormat{{{Type: "public.utf8-plain-text", Data: []byte("a private clip")}}}
	var editor textEdit
	h := start(t, editor.install, func(d *standin.Desk) { d.Pasteboard = clip })
	if exit, report := h.checkup("doctor", "--self-test"); exit != 0 || !strings.HasSuffix(report, " ok\n") || strings.Contains(report, "diary") {
		t.Error(report)
	}
	h.onlyTheDiaryIsOpen(&editor)
	h.Look(func(d *standin.Desk) {
		isReal := func(kind int) bool {
			return slices.ContainsFunc(d.Posted, func(e standin.Posted) bool { return e.PID == 0 && e.Type == kind })
		}
		const leftMouseDown, keyDown = 1, 10
		if string(d.Pasteboard[0][0].Data) != "a private clip" || !isReal(leftMouseDown) || !isReal(keyDown) {
			t.Errorf("the pasteboard holds %q, after the events %v", d.Pasteboard, d.Posted)
		}
	})
}

func TestDoctorNamesAMissingGrantAndPromptsForNone(t *testing.T) {
	h := start(t, func(d *standin.Desk) { d.Denied = []desktop.Permission{desktop.Accessibility, desktop.ScreenRecording} })
	exit, report := h.checkup("doctor")
	for _, part := range []string{"failed     accessibility", "limited    screen recording", "Terminal", "to mend: "} {
		if exit != 1 || !strings.Contains(report, part) {
			t.Errorf("want %q and exit code 1, got %d and\n%s", part, exit, report)
		}
	}
	h.recorded()
}

func TestDemoSavesFromTextEdit(t *testing.T) {
	var editor textEdit
	h := start(t, editor.install)
	t.Chdir(t.TempDir())
	exit, transcript := h.checkup("demo")
	if _, err := os.Stat("demo.png"); exit != 0 || err != nil {
		t.Error(transcript)
	}
	h.onlyTheDiaryIsOpen(&editor)
	h.Look(func(*standin.Desk) {
		if editor.saved != "héllo 世界 🙂" || filepath.Base(editor.path) != "hello.txt" {
			t.Errorf("TextEdit saved %q in %s", editor.saved, editor.path)
		}
	})
}
