package e2e_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/testdesk"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/see"
)

func TestTheLastOfFiveThousandRowsTakesTwoCalls(t *testing.T) {
	desk := testdesk.Shared(t)
	table := desk.Table(5000)
	a := agent{t, desk, table.Window}
	a.seeUntil("Open 1")
	if text := a.ladderPlain("see"); len(text) > see.DefaultBudget || strings.Contains(text, "Item 5000") {
		t.Errorf("see gave %d bytes", len(text))
	}
	a.sends("click", observed(t, a.call("find", "value 5000")).elementIn("Open 5000", "Item 5000").ID.String())
	table.Await(testdesk.Event{Kind: "click", Control: "Open 5000"})
	if clicks := table.Count(testdesk.Event{Kind: "click"}); clicks != 1 {
		t.Errorf("the page recorded %+v", table.Events())
	}
}

func TestAPageReadsAsProseAndRows(t *testing.T) {
	desk := testdesk.Shared(t)
	page := `<title>Article</title><h1>Report</h1><p>See <a href="#a">the notes</a> for <b>more</b>.</p>
		<table border=1><tr><th>Name<th>Note<th>Sum<tr><td>Ada<td><td>12<tr><td>Bob<td><input aria-label=PIN value=dummy-pin><td>a|b</table>
		<div style="height:3000px"></div><p>Far below</p><label>Passcode <input value=dummy-code></label>` + strings.Repeat("<p><button>Same</button>", 60)
	a := agent{t, desk, desk.Chromium(desk.Serve(page), "Article").Window}
	a.seeUntil("Report")
	text := a.ladderPlain("text")
	ladderHolds(t, text, "> Report\n> See the notes for more.\n> Name | Note | Sum\n> Ada |  | 12\n> Bob | PIN: (withheld) | a\\|b\n", "> Far below\n")
	ladderLacks(t, text, "dummy-")

	ids := map[string]bool{}
	for offset := 0; offset < 60; {
		flags := []string{"find", "Same", "--budget", "700", "--offset", fmt.Sprint(offset)}
		found := observed(t, a.call(flags...))
		if size := len(a.ladderPlain(flags...)); size > 700 || len(found.Elements) == 0 {
			t.Fatalf("a page of %d bytes has %d matches", size, len(found.Elements))
		}
		for _, e := range found.Elements {
			ids[e.ID.String()] = true
		}
		offset += len(found.Elements)
	}
	if len(ids) != 60 {
		t.Errorf("the pages hold %d buttons", len(ids))
	}

	a.confirms("quick", "address", "--foreground")
	a.confirms("paste", desk.Serve("<title>Second page</title>"), "--foreground")
	a.sends("press", "return", "--foreground")
	desk.AwaitWindow("Second page")
}

func TestASheetReadsAsRows(t *testing.T) {
	desk := testdesk.Shared(t)
	a := agent{t, desk, desk.Calc(desk.WriteFile("sums.csv", "Name,Note,Sum\nAda,,12\n")).Window}
	a.seeUntil("A1")
	ladderHolds(t, a.ladderPlain("text"), "> A1: Name | Note | Sum\n> A2: Ada |  | 12\n", "only the cells in view")
	ladderHolds(t, a.ladderPlain("find", "ada"), `cell "A2" = "Ada"`)
	a.ladderVerifies(0, "--on", "C2", "--value-equals", "12")
	a.ladderVerifies(1, "--text", "C2")
	a.see()
	ladderCopy(t, desk, "UTF8_STRING", "copied earlier")
	// Calc asks how to import each of them.
	a.ladderBatch(ladderSteps{
		{"command": "paste", "text": "<table><tr><td>Bob<td>late<td>30</table>", "uti": "text/html", "on": "A3"},
		{"command": "dialog click", "button": "OK"},
		{"command": "verify", "on": "C3", "value_equals": "30", "timeout": "15s"},
		{"command": "paste", "text": "Cy\tsoon\t7\nDi\tnow\t8\n", "on": "A4"},
		{"command": "dialog click", "button": "OK"},
		{"command": "verify", "on": "C5", "value_equals": "8", "timeout": "15s"},
	}, "--foreground", "--wait-for", "15s").OK()
	desk.Eventually("the earlier copy", func() bool { return ladderClipboard(desk, "UTF8_STRING") == "copied earlier" })
}

func TestQuickSavesInEditors(t *testing.T) {
	for name, open := range map[string]func(*testdesk.Desk, ...string) *testdesk.App{"gtk3": (*testdesk.Desk).Mousepad, "qt5": (*testdesk.Desk).FeatherPad} {
		t.Run(name, func(t *testing.T) {
			desk := testdesk.Shared(t)
			file := desk.WriteFile(name+".txt", "old text")
			a := agent{t, desk, open(desk, file).Window}
			a.ladderVerifies(0, "--text", "old text")
			a.see()
			refused(t, a.call("quick", "save"), desktop.ForegroundRequired)
			refused(t, a.call("quick", "address", "--foreground"), desktop.Unsupported)
			a.ladderBatch(ladderSteps{
				{"command": "quick", "alias": "select-all"}, {"command": "paste", "text": "héllo 世界 🙂"}, {"command": "q", "alias": "save"},
			}, "--foreground").OK()
			desk.Eventually("the saved text", func() bool {
				saved, _ := os.ReadFile(file)
				return strings.TrimSpace(string(saved)) == "héllo 世界 🙂"
			})
			copied := desk.Path(name + "-copy.txt")
			a.ladderBatch(ladderSteps{
				{"command": "quick", "alias": "save_as", "wait_for": "1ms"}, {"command": "dialog file", "path": copied},
			}, "--foreground", "--wait-for", "60s").OK()
			if saved, _ := os.ReadFile(copied); !strings.HasPrefix(string(saved), "héllo") {
				t.Errorf("the copy holds %q", saved)
			}
		})
	}
}

// ladderOwnDesk is a desk whose host reads the configuration in its home folder.
func ladderOwnDesk(t *testing.T) *testdesk.Desk {
	t.Helper()
	desk := testdesk.New(t)
	return desk.With("XDG_CONFIG_HOME=" + desk.Path("config"))
}

func TestATerminalIsReadClickedAndPastedInto(t *testing.T) {
	desk := ladderOwnDesk(t)
	// The program turns mouse reports on, and writes all that it is sent to a file.
	terminal := desk.Launch("Terminal", "xterm", "-T", "Terminal", "-fa", "DejaVu Sans Mono", "-fs", "12",
		"-xrm", "*VT100.translations: #override Ctrl Shift <Key>V: insert-selection(CLIPBOARD)",
		"-e", "sh", "-c", `stty -echo -icanon; printf '\033[?1000h\033[?1006h\n\nquarterly report ready\n'; exec cat >received`)
	a := agent{t, desk, terminal.Window}
	received := func(part string) func() bool {
		return func() bool {
			data, _ := os.ReadFile(desk.Path("received"))
			return strings.Contains(string(data), part)
		}
	}
	var row see.Element
	desk.Eventually("the text to be read", func() bool {
		rows := a.see("--ocr").Elements
		at := slices.IndexFunc(rows, func(e see.Element) bool { return e.Label == "quarterly report ready" })
		if at >= 0 {
			row = rows[at]
		}
		return at >= 0
	})
	a.sends("click", "--at", row.At.String(), "--foreground")
	desk.Eventually("a click on the third line", received(";3M"))
	a.ladderVerifies(2, "--text", "quarterly")

	refused(t, a.call("paste", "never", "--foreground"), desktop.Unsupported)
	refused(t, a.call("quick", "copy", "--foreground"), desktop.Unsupported)
	desk.WriteFile("config/deskhand/profiles/xterm.toml", "version = 1\napps = [\"xterm\"]\n[linux]\npaste = \"ctrl+shift+v\"\n")
	desk.WriteFile("config/deskhand/policy.toml", `blocked_shortcuts = ["ctrl+shift+v"]`)
	refused(t, a.call("quick", "paste", "--foreground"), desktop.PolicyDenied)
	refused(t, a.call("paste", "never", "--foreground"), desktop.PolicyDenied)
	desk.WriteFile("config/deskhand/policy.toml", "")

	const picture = "\x89PNG not really"
	// paused pastes while the terminal is stopped, and does meanwhile once the content is on offer.
	paused := func(text string, meanwhile func()) string {
		ladderCopy(t, desk, "image/png", picture)
		terminal.Freeze()
		var said strings.Builder
		paste := desk.Command(testdesk.Binary(t), "paste", text, "--window-id", terminal.Arg(), "--foreground", "--json")
		paste.Stdout = &said
		if err := paste.Start(); err != nil {
			t.Fatal(err)
		}
		desk.Eventually("the clipboard to be borrowed", func() bool { return strings.Contains(ladderClipboard(desk, "TARGETS"), "UTF8_STRING") })
		time.Sleep(time.Second)
		meanwhile()
		terminal.Thaw()
		_ = paste.Wait()
		return said.String()
	}
	ladderLacks(t, paused("late text", func() {}), "late text")
	desk.Eventually("the pasted text", received("late text"))
	desk.Eventually("the picture to be back", func() bool { return ladderClipboard(desk, "image/png") == picture })

	// The reply does not wait for an app that stays stopped, but the restoring does.
	terminal.Freeze()
	if reply := a.sends("paste", "much later", "--foreground"); reply.Field("data.clipboardCleanupStatus") != "pending" {
		t.Errorf("got %s", reply)
	}
	terminal.Thaw()
	desk.Eventually("the pasted text", received("much later"))
	desk.Eventually("the picture to be back", func() bool { return ladderClipboard(desk, "image/png") == picture })

	paused("overtaken", func() { ladderCopy(t, desk, "UTF8_STRING", "newer") })
	// A further paste waits its turn, so by its end any restoring is over.
	a.ends(receipts.DispatchedUnverified, "paste", "last", "--foreground")
	if got := ladderClipboard(desk, "UTF8_STRING"); got != "newer" || received("never")() {
		t.Errorf("the clipboard holds %q", got)
	}
}

func TestBadInputLeavesTheServerAlive(t *testing.T) {
	desk := ladderOwnDesk(t)
	server := desk.Command(testdesk.Binary(t), "mcp")
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: server}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	call := func(fails bool, tool string, args map[string]any, parts ...string) {
		t.Helper()
		result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: args})
		if err != nil {
			t.Fatal(err)
		}
		said, _ := json.Marshal(result.Content)
		if ladderHolds(t, string(said), parts...); result.IsError != fails {
			t.Errorf("%s said %s", tool, said)
		}
	}
	call(false, "state", nil, "no window is open")
	form := desk.Form(testdesk.GTK3)
	call(false, "verify", map[string]any{"window_id": form.ID, "on": "Count", "timeout": "60s"}, "satisfied")
	call(false, "state", nil, "Count: 0")
	desk.WriteFile("config/deskhand/profiles/mine.toml", "version = 1\napps = [\"x\"]\n\n[shortcuts]\nsave = \"ctrl+nokey\"\n")
	call(true, "quick", map[string]any{"alias": "save", "snapshot": "latest"}, "mine.toml", "line 5", "nokey")
	click := map[string]any{"command": "click", "on": "Count"}
	batch := func(steps ...map[string]any) map[string]any {
		return map[string]any{"steps": steps, "snapshot": "latest"}
	}
	call(true, "batch", batch(slices.Repeat([]map[string]any{click}, 101)...), "LIMIT_EXCEEDED", "100 steps")
	huge := map[string]any{"command": "type", "text": strings.Repeat("a", 3<<20)}
	call(true, "batch", batch(huge, huge), "LIMIT_EXCEEDED", "4 MB")
	call(true, "batch", batch(click, map[string]any{"command": "pause"}), "step 2")
	call(true, "batch", batch(click, map[string]any{"command": "press", "keys": "a", "on": "Pad", "foreground": true}), "FOREGROUND_REQUIRED", "dispatched: [1]")
	call(false, "batch", batch(click, click), "Count: 3")
	if events := form.SettledEvents(); len(events) != 3 {
		t.Errorf("the form recorded %+v", events)
	}
}
