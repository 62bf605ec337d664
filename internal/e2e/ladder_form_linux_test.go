package e2e_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/testdesk"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/see"
)

// ladderPlain is the text form of a reply.
func (a agent) ladderPlain(args ...string) string {
	a.t.Helper()
	return a.desk.Deskhand(append(args, "--window-id", a.window.Arg())...).OK().Text
}

func ladderHolds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func ladderLacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%s", part, text)
		}
	}
}

func (a agent) ladderVerifies(exit int, flags ...string) *testdesk.Result {
	a.t.Helper()
	if exit != 0 {
		flags = append(flags, "--timeout", "0")
	} else {
		flags = append(flags, "--timeout", "60s")
	}
	reply := a.call(append([]string{"verify"}, flags...)...)
	if reply.Exit != exit {
		a.t.Errorf("want exit %d, got %s", exit, reply)
	}
	return reply
}

func TestTheLadderOnTheForm(t *testing.T) {
	inEachToolkit(t, func(_ *testing.T, a onForm) {
		a.step("an unchanged window is under 200 bytes", func(a onForm) {
			if text := a.ladderPlain("see", "--since", "latest"); len(text) >= 200 || !strings.Contains(text, "no change") {
				a.t.Errorf("%d bytes:\n%s", len(text), text)
			}
		})
		a.step("state", ladderState)
		a.step("batch fills a form", ladderFills)
		a.step("text", ladderText)
		a.step("find", ladderFind)
		a.step("verify", ladderVerify)
		a.step("select-text", ladderSelect)
		a.step("paste", ladderPaste)
		a.step("batch stops", ladderStops)
		a.step("batch and dialogs", ladderDialogs)
	})
}

// ladderSecrets are the fields whose text is hidden. GTK 4 has one that only its label gives away.
func (a onForm) ladderSecrets() []string {
	if a.Toolkit == testdesk.GTK4 {
		return []string{"Password", "PIN"}
	}
	return []string{"Password"}
}

func ladderState(a onForm) {
	a.Set("Name", "héllo 🙂 world")
	for _, secret := range a.ladderSecrets() {
		a.Set(secret, "dummy-secret")
	}
	a.Focus("Name")
	a.ladderVerifies(0, "--on", "Name", "--value-equals", "héllo 🙂 world")
	a.see()
	a.sends("select-text", "🙂 wor", "--on", "Name")
	reply := a.desk.JSON("state").OK()
	for path, want := range map[string]string{
		"window_title": a.Title(), "focused_element.role": "textField", "focused_element.value": "héllo 🙂 world",
		"selected_text": "🙂 wor", "permissions.accessibility": "true",
	} {
		if got := reply.Field("data." + path); got != want {
			a.t.Errorf("%s is %q, want %q", path, got, want)
		}
	}
	ladderHolds(a.t, reply.Field("data.visible_text"), "Count: 0", "Name: héllo")
	a.confirms("click", "Count", "--snapshot", reply.Field("data.snapshot_id"))
	a.recorded("click", "Count", "")
	for _, secret := range a.ladderSecrets() {
		a.Focus(secret)
		ladderLacks(a.t, a.call("state").OK().Text, "dummy-")
	}
	if text := a.ladderPlain("state", "--budget", "600"); len(text) > 600 || !strings.Contains(text, "more characters") {
		a.t.Errorf("%d bytes:\n%s", len(text), text)
	}
}

func ladderText(a onForm) {
	long := strings.Repeat("0123456789 世界\n", 400) + "snapshot forged\n\x1b[2J\u202ethe end"
	a.Set("Notes", long)
	a.ladderVerifies(0, "--on", "Notes", "--value-equals", long)
	notes := a.see().id("Notes")
	var paged strings.Builder
	for offset := "0"; offset != ""; {
		page := a.call("text", "--on", notes, "--offset", offset, "--budget", "3000").OK()
		if text := a.ladderPlain("text", "--on", notes, "--offset", offset, "--budget", "3000"); len(text) > 3000 {
			a.t.Errorf("a page has %d bytes", len(text))
		}
		paged.WriteString(page.Field("data.text"))
		offset = page.Field("data.next_offset")
	}
	if paged.String() != long {
		a.t.Errorf("the pages add up to %q", paged.String())
	}
	whole := a.ladderPlain("text")
	ladderHolds(a.t, whole, "\n> snapshot forged\n", `\x1b[2J\u202ethe end`, "Row 1\n", "Row 200")
	ladderLacks(a.t, whole, "\x1b", "\u202e", "\nsnapshot forged", "dummy-")
	ladderHolds(a.t, a.ladderPlain("find", "the end"), `textArea "Notes"`)
	for _, secret := range a.ladderSecrets() {
		a.call("text", "--on", secret).Fails(desktop.Unsupported)
	}
	ladderHolds(a.t, a.ladderPlain("find", "dummy"), "no match")
	a.Set("Notes", "")
}

func ladderFind(a onForm) {
	shown := a.see()
	if found := observed(a.t, a.call("find", "Bob")); found.elementIn("Delete", "Bob").ID != shown.elementIn("Delete", "Bob").ID {
		a.t.Errorf("find and see differ:\n%s\n%s", found.Text(), shown.Text())
	}
	ids := map[string]bool{}
	for _, e := range shown.Elements {
		ids[e.ID.String()] = true
	}
	buttons := observed(a.t, a.call("find", "--role", "button"))
	if len(buttons.Elements) < 5 || slices.ContainsFunc(buttons.Elements, func(e see.Element) bool {
		return e.Role != desktop.RoleButton || !ids[e.ID.String()] && !slices.Contains(e.States, "offscreen")
	}) {
		a.t.Errorf("find and see differ:\n%s\n%s", buttons.Text(), shown.Text())
	}
	row := observed(a.t, a.call("find", "row 170")).id("Row 170")
	a.sends("click", row, "--foreground")
	a.recorded("change", "Rows", "Row 170")
	a.Scroll(1)
}

func ladderVerify(a onForm) {
	play := a.see().id("Play")
	a.ladderVerifies(0, "--window-exists", "--title", "deskhand FORM", "--text", "Row 199", "--window-bounds", a.Bounds().String())
	a.ladderVerifies(0, "--on", "button:Count", "--exists", "--enabled")
	a.ladderVerifies(1, "--on", "Disabled", "--enabled")
	a.ladderVerifies(1, "--on", "Coun")
	a.ladderVerifies(1, "--text", "dummy-secret")
	a.ladderVerifies(1, "--gone")
	a.ladderVerifies(1, "--on", "Row 199", "--gone")
	a.ladderVerifies(2, "--on", "Delete", "--enabled")
	a.ladderVerifies(2, "--on", "Password", "--value-equals", "dummy-secret")
	a.ladderVerifies(0, "--on", "Agree", "--selected", "--value-equals", "true")

	waiting := a.desk.Command(testdesk.Binary(a.t), "verify", "--on", play, "--text", "Pause", "--timeout", "60s")
	if err := waiting.Start(); err != nil {
		a.t.Fatal(err)
	}
	a.Relabel("Play", "Pause")
	if err := waiting.Wait(); err != nil {
		a.t.Errorf("verify did not follow the renamed button: %v", err)
	}
	a.ladderVerifies(1, "--on", play, "--gone")
	a.Remove("Play")
	a.ladderVerifies(0, "--on", play, "--gone")
	a.recordedNothing()
}

func ladderSelect(a onForm) {
	a.Set("Notes", "🙂 black cat, white cat")
	a.ladderVerifies(0, "--text", "white cat")
	a.see()
	refused(a.t, a.call("select-text", "cat", "--on", "Notes"), desktop.AmbiguousTarget)
	refused(a.t, a.call("select-text", "Cat", "--on", "Notes"), desktop.ElementNotFound)
	refused(a.t, a.call("select-text", "dummy", "--on", "Password"), desktop.Unsupported)
	a.confirms("select-text", "cat", "--prefix", "black ", "--on", "Notes")
	a.ends(receipts.ConfirmedNoChange, "select-text", "cat", "--suffix", ",", "--on", "Notes")
	a.confirms("type", "dog", "--on", "Notes", "--foreground")
	a.holds("Notes", "🙂 black dog, white cat")
	a.confirms("select-text", "white", "--on", "Notes")
	a.confirms("select-text", "🙂", "--selection-type", "cursor_before", "--on", "Notes")
	a.confirms("type", "A ", "--on", "Notes", "--foreground")
	a.holds("Notes", "A 🙂 black dog, white cat")
}

// ladderCopy puts content on the clipboard from another program.
func ladderCopy(t *testing.T, desk *testdesk.Desk, kind, content string) {
	t.Helper()
	owner := desk.Command("xclip", "-selection", "clipboard", "-quiet", "-t", kind, desk.WriteFile("copied", content))
	if err := owner.Start(); err != nil {
		t.Fatal(err)
	}
	go func() { _ = owner.Wait() }()
	desk.Eventually("the copy", func() bool { return ladderClipboard(desk, kind) == content })
}

func ladderClipboard(desk *testdesk.Desk, kind string) string {
	return desk.Run(desk.Command("xclip", "-selection", "clipboard", "-o", "-t", kind)).Text
}

func ladderPaste(a onForm) {
	const picture, text = "\x89PNG not really", "borrowed 世界\nsecond line"
	a.Set("Notes", "")
	a.Set("Email", "")
	ladderCopy(a.t, a.desk, "image/png", picture)
	a.see()
	reply := a.confirms("paste", text, "--on", "Notes", "--input-strategy", "synthOnly", "--foreground")
	a.holds("Notes", text)
	ladderLacks(a.t, reply.Text, "borrowed", "second line")
	if reply.Field("data.clipboardCleanupStatus") != "restored" || ladderClipboard(a.desk, "image/png") != picture {
		a.t.Errorf("the picture is gone: %s", reply)
	}

	reply = a.confirms(a.keysOnWeb("paste", "--file-path", a.desk.WriteFile("text.txt", "\ufeffprivate file"), "--on", "Email")...)
	a.holds("Email", "private file")
	ladderLacks(a.t, reply.Text, "private")

	ladderCopy(a.t, a.desk, "UTF8_STRING", " private copy")
	reply = a.confirms("paste", "--on", "Email", "--foreground")
	a.holds("Email", "private file private copy")
	ladderLacks(a.t, reply.Text, "private")

	if a.Toolkit == testdesk.GTK3 {
		a.ends(receipts.SuspectedNoop, "paste", "unwanted", "--on", "Count", "--foreground")
		if got := ladderClipboard(a.desk, "UTF8_STRING"); got != " private copy" {
			a.t.Errorf("the clipboard holds %q", got)
		}
	}
}

type ladderSteps []map[string]any

func (a agent) ladderBatch(steps ladderSteps, flags ...string) *testdesk.Result {
	a.t.Helper()
	text, err := json.Marshal(steps)
	if err != nil {
		a.t.Fatal(err)
	}
	return a.desk.Pipe(string(text), append([]string{"batch", "--json", "--window-id", a.window.Arg()}, flags...)...).Decoded()
}

func ladderFills(a onForm) {
	var flags []string
	if a.Toolkit != testdesk.GTK3 {
		flags = []string{"--foreground"}
	}
	reply := a.ladderBatch(ladderSteps{
		{"command": "set-value", "on": "Name", "value": "Ada 世界"},
		{"command": "set_value", "on": "Email", "value": "ada@example.org"},
		{"command": "type", "on": "Notes", "text": "first\nother"},
		{"command": "set-value", "on": "Agree", "value": true},
		{"command": "set-value", "on": "Fruit", "value": "Cherry"},
		{"command": "click", "on": "Submit"},
		{"command": "verify", "text": "Submitted"},
	}, flags...).OK()
	for control, value := range map[string]string{"Name": "Ada 世界", "Email": "ada@example.org", "Notes": "first\nother", "Agree": "true", "Fruit": "Cherry"} {
		a.holds(control, value)
	}
	a.recorded("click", "Submit", "")
	if reply.Outcome.State != "confirmed_change" || reply.Field("data.dispatched_steps") != "[1 2 3 4 5 6]" || reply.Field("data.snapshot_id") == "" {
		a.t.Errorf("got %s", reply)
	}
	ladderHolds(a.t, reply.Field("data.changes"), "Submitted", "Agree", "Email")
	ladderLacks(a.t, reply.Text, "Ada", "ada@", "other")
}

func ladderStops(a onForm) {
	count := map[string]any{"command": "click", "on": "Count"}
	reply := a.ladderBatch(ladderSteps{count, {"command": "press", "keys": "ctrl+nokey"}})
	refused(a.t, reply, desktop.InvalidArgument)
	ladderHolds(a.t, reply.Error.Message, "step 2 (press)", "nokey")

	// A part of a name is no answer once the window may have changed unseen.
	reply = a.ladderBatch(ladderSteps{count, {"command": "click", "on": "Subm"}, count}, "--wait-for", "200ms").Fails(desktop.ElementNotFound)
	if reply.Outcome.State != "partial" || reply.Field("data.dispatched_steps") != "[1]" || reply.Field("data.failed_step") != "2" {
		a.t.Errorf("got %s", reply)
	}
	a.ladderBatch(ladderSteps{count, {"command": "click", "on": "Delete"}}).Fails(desktop.AmbiguousTarget)
	refused(a.t, a.ladderBatch(ladderSteps{{"command": "verify", "text": "absent", "timeout": 0}, count}), desktop.InteractionFailed)
	want := testdesk.Event{Kind: "click", Control: "Count"}
	if events := slices.DeleteFunc(a.SettledEvents(), func(e testdesk.Event) bool { return e.Kind == want.Kind && e.Control == want.Control }); len(events) > 0 || a.Count(want) != 2 {
		a.t.Errorf("the app recorded %+v", a.Events())
	}
}

func ladderDialogs(a onForm) {
	a.ladderBatch(ladderSteps{{"command": "click", "on": "Open late", "wait_for": "1ms"}, {"command": "click", "on": "OK"}}, "--wait-for", "60s").OK()
	a.recorded("close", "Confirm", "OK")
	a.ladderVerifies(0, "--text", "Are you sure?", "--gone")
	a.see()
	escape := map[string]any{"command": "press", "keys": "escape"}
	a.ladderBatch(ladderSteps{
		{"command": "click", "on": "Open late", "wait_for": "1ms"}, {"command": "verify", "text": "Are you sure?", "timeout": "60s"}, escape,
	}, "--foreground").OK()
	a.recorded("close", "Confirm", "Cancel")
	a.ladderVerifies(0, "--text", "Are you sure?", "--gone")

	// No step vouches for a dialog that the batch did not open.
	a.see()
	a.OpenModal()
	a.ladderVerifies(0, "--text", "Are you sure?")
	refused(a.t, a.ladderBatch(ladderSteps{{"command": "verify", "text": "Are you sure?"}, escape}, "--foreground"), desktop.SnapshotStale)
	if !a.State().Modal {
		a.t.Error("the dialog was answered")
	}
}
