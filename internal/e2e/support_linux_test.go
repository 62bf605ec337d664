package e2e_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/testdesk"
	"github.com/deskhand/deskhand/receipts"
)

var updateSupport = flag.Bool("update", false, "rewrite the table in docs/support.md")

// capability is a command line and the event by which the form shows that it worked.
type capability struct {
	name, line string
	proof      testdesk.Event
}

func capabilities() []capability {
	event := func(kind, control, value string) testdesk.Event {
		return testdesk.Event{Kind: kind, Control: control, Value: value}
	}
	return []capability{
		{"`click` a button", "click|Count", event("click", "Count", "")},
		{"`click` a checkbox", "click|Agree", event("change", "Agree", "true")},
		{"`click` a tab", "click|Advanced", event("change", "Tabs", "Advanced")},
		{"`click` a row", "click|Row 2", event("change", "Rows", "Row 2")},
		{"`click --at` a button", "click|--at|@Submit", event("click", "Submit", "")},
		{"`click --at` anything else", "click|--at|@Pad", event("click", "Pad", "left")},
		{"`click --double`", "click|Pad|--double", event("click", "Pad", "double")},
		{"`click --modifiers`", "click|Pad|--modifiers|ctrl,shift", event("click", "Pad", "ctrl+shift+left")},
		{"`type`", "type|é世🙂|--on|Name", event("change", "Name", "é世🙂")},
		{"`type --submit`", "type|go|--on|Search|--submit", event("commit", "Search", "go")},
		{"`press`", "press|z|--on|Email", event("change", "Email", "z")},
		{"`paste`", "paste|pasted|--on|Notes", event("change", "Notes", "pasted")},
		{"`set-value` text", "set-value|new|--on|Name", event("change", "Name", "new")},
		{"`set-value` slider", "set-value|55|--on|Volume", event("change", "Volume", "55")},
		{"`set-value` spin button", "set-value|7|--on|Quantity", event("change", "Quantity", "7")},
		{"`set-value` combo box", "set-value|Banana|--on|Fruit", event("change", "Fruit", "Banana")},
		{"`action`", "action|increment|--on|Quantity", event("change", "Quantity", "8")},
		{"`scroll` a list", "scroll|down|--on|Rows", event("scroll", "Rows", "")},
		{"`drag`", "drag|--from|Drag me|--to|Drop here", event("drop", "Drop here", "")},
		{"`menu click`", "menu|click|View > Word wrap", event("menu", "Menu", "Word wrap")},
		{"`click --right`", "click|Pad|--right", event("menu", "Pad menu", "Mark")},
	}
}

// support finds the quietest way in which a capability works.
func (a onForm) support(c capability) string {
	a.t.Helper()
	args := strings.Split(c.line, "|")
	if control, ok := strings.CutPrefix(args[len(args)-1], "@"); ok {
		a.Painted()
		args[len(args)-1] = a.pixelOf(a.see("--screenshot"), control)
	}
	for _, mode := range []string{"background", "foreground"} {
		reply := a.call(append(args, "--no-observe")...)
		switch {
		case reply.Success:
			if c.proof.Control == "Pad menu" {
				a.seeUntil(c.proof.Value)
				a.sends("click", c.proof.Value, "--foreground")
			}
			a.recorded(c.proof.Kind, c.proof.Control, c.proof.Value)
			return mode
		case reply.Outcome.State != string(receipts.Refused) || len(a.Events()) > 0:
			a.t.Fatalf("it neither worked nor was refused: %s", reply)
		case reply.Error.Code == desktop.ForegroundRequired:
			args = append(args, "--foreground")
		case !slices.Contains([]desktop.Code{desktop.Unsupported, desktop.MenuBarNotFound}, reply.Error.Code):
			a.t.Fatalf("an unexpected refusal: %s", reply)
		}
	}
	return "refused"
}

func TestTheSupportTableIsWhatTheAppsRecord(t *testing.T) {
	found := map[string][]string{}
	inEachToolkit(t, func(_ *testing.T, a onForm) {
		for _, c := range capabilities() {
			a.step(c.line, func(a onForm) { found[c.name] = append(found[c.name], a.support(c)) })
		}
	})
	var table strings.Builder
	table.WriteString("| Command | GTK 3 | GTK 4 | Qt 5 | Chromium page | macOS |\n|---|---|---|---|---|---|\n")
	for _, c := range capabilities() {
		fmt.Fprintf(&table, "| %s | %s | unproved |\n", c.name, strings.Join(found[c.name], " | "))
	}
	path := filepath.Join(testdesk.ModuleDir(), "docs", "support.md")
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, _ := strings.Cut(string(page), "| Command |")
	_, after, _ := strings.Cut(rest, "\n\n")
	want := before + table.String() + "\n" + after
	if *updateSupport && !t.Failed() {
		if err := os.WriteFile(path, []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if want != string(page) {
		t.Errorf("docs/support.md is out of date; rerun this test with -update. It found:\n%s", table.String())
	}
}
