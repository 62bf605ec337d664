package see

import (
	"strings"
	"testing"

	"github.com/deskhand/deskhand/desktop"
)

// body is a reply's text without its first line.
func body(result Result) string {
	_, rest, _ := strings.Cut(result.Text(), "\n")
	return rest
}

func TestPruning(t *testing.T) {
	field := func(name, value string) *desktop.Node {
		return with(node(desktop.RoleTextField, name), desktop.Editable, value)
	}
	cell := func(name string) *desktop.Node { return node(desktop.RoleCell, name) }
	away := func() *desktop.Node { return with(node(desktop.RoleRow, "Away"), desktop.Offscreen, "") }
	for name, c := range map[string]struct {
		tree *desktop.Node
		want string
	}{
		"decoration": {
			group(group(), static(" • "), node(desktop.RoleImage, ""), node(desktop.RoleSeparator, "-"), node(desktop.RoleScrollBar, "Bar"), group(button("OK"))),
			`e2 button "OK"`,
		},
		"a button's face":      {node(desktop.RoleButton, "", group(node(desktop.RoleImage, ""), static("Save"))), `e2 button "Save"`},
		"a label to the left":  {group(placed(static("City:"), 0, 0), placed(field("", "Köln"), 1, 0)), `e2 textField "City" = "Köln"`},
		"a text far above":     {group(placed(static("Intro"), 0, 0), placed(field("", ""), 0, 3)), "e2 staticText \"Intro\"\ne3 textField"},
		"a combo box's face":   {node(desktop.RoleComboBox, "Fruit", node(desktop.RoleToggleButton, "Apple")), `e2 comboBox "Fruit" = "Apple"`},
		"a row's cells":        {node(desktop.RoleRow, "", cell("a.txt"), cell(""), cell("2 kB")), `e2 row "a.txt | 2 kB"`},
		"a marked password":    {with(node(desktop.RoleTextField, "Key"), desktop.Secure|desktop.Editable, "hunter2"), `e2 textField "Key" secure`},
		"an unmarked password": {group(placed(static("PIN"), 0, 0), placed(field("", "1234"), 1, 0)), `e2 textField "PIN" secure`},
		"an empty sheet cell": {
			node(desktop.RoleTable, "Sheet", with(cell("A1"), desktop.Editable, "3"), with(cell("B1"), desktop.Editable, "")),
			"e2 table \"Sheet\"\n  e3 cell \"A1\" = \"3\"",
		},
		"rows out of view": {
			node(desktop.RoleList, "Recent", away(), with(node(desktop.RoleRow, "Here"), desktop.Selected, ""), away(), away()),
			"e2 list \"Recent\" (+1 above, +2 below: see --root e2)\n  e3 row \"Here\" selected",
		},
		"states": {with(node(desktop.RoleCheckbox, "Agree", static("Agree")), desktop.Checked|desktop.Disabled, ""), `e2 checkbox "Agree" checked disabled`},
	} {
		if got := body(newRig(t, c.tree).see(Request{})); got != c.want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, c.want)
		}
	}
}

func TestAModalComesFirstAndBlocksItsOwner(t *testing.T) {
	r := newRig(t, button("Save"))
	r.Open(desktop.Window{ID: 2, Title: "Sure?", Kind: desktop.DialogWindow, Owner: 1, Modal: true}, button("Yes"))
	want := `e1 dialog "Sure?" --window-id 2 modal
  e2 button "Yes"
e3 window "Main" --window-id 1 blocked
  e4 button "Save"`
	if got := body(r.see(Request{})); got != want {
		t.Errorf("got\n%s", got)
	}
}
