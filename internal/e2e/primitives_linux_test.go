package e2e_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/testdesk"
	"github.com/deskhand/deskhand/receipts"
)

const unicodeText = "héllo 世界 🙂"

var byEvents = []string{"--foreground", "--input-strategy", "synthOnly"}

func with(flags []string, args ...string) []string { return append(args, flags...) }

// pixelOf is the middle of a control in the image of an observation.
func (a onForm) pixelOf(shot observation, control string) string {
	at, c := a.Locate(control).Center(), shot.Context
	return fmt.Sprintf("%.0f,%.0f", float64(at.X-c.Bounds.X)*c.OutputScale, float64(at.Y-c.Bounds.Y)*c.OutputScale)
}

func TestClick(t *testing.T) {
	inEachToolkit(t, func(_ *testing.T, a onForm) {
		a.step("by ID", func(a onForm) {
			reply := a.confirms("click", a.see().id("Count"))
			if a.Count(testdesk.Event{Kind: "click", Control: "Count"}) != 1 || !strings.Contains(reply.Text, "Count: 1") {
				a.t.Fatalf("events %v, reply %s", a.Events(), reply)
			}
		})
		a.step("by label, renaming it", func(a onForm) {
			play := a.see().id("Play")
			if reply := a.confirms("click", "Play"); !strings.Contains(reply.Text, `"previous_id": "`+play+`"`) {
				a.t.Fatalf("no rename in %s", reply)
			}
			a.recorded("click", "Play", "")
		})
		a.step("with no effect", func(a onForm) {
			a.ends(receipts.DispatchedUnverified, "click", "Nothing")
			a.ends(receipts.DispatchedUnverified, with(byEvents, "click", "Nothing")...)
			if n := a.Count(testdesk.Event{Kind: "click", Control: "Nothing"}); n != 2 {
				a.t.Fatalf("%d clicks arrived", n)
			}
		})
		a.step("in a row", func(a onForm) {
			refused(a.t, a.call("click", "Delete"), desktop.AmbiguousTarget)
			a.confirms("click", "Delete", "--within", "Bob")
			a.recorded("delete", "People", "Bob")
		})
		a.step("a row", func(a onForm) {
			a.sends("click", "Row 3")
			a.recorded("change", "Rows", "Row 3")
		})
		a.step("a tab", func(a onForm) {
			refused(a.t, a.call("click", "Hidden"), desktop.ElementNotFound)
			a.confirms("click", "Advanced")
			a.sends("click", "Hidden")
			a.recorded("click", "Hidden", "")
			a.confirms("click", "General")
			refused(a.t, a.call("click", "Hidden"), desktop.ElementNotFound)
		})
		a.step("a small target by the pointer", func(a onForm) {
			a.sends(with(byEvents, "click", "Target")...)
			a.recorded("click", "Target", "")
		})
		a.step("by coordinate", func(a onForm) {
			shot := a.see("--screenshot", "--max-size", "600")
			a.sends(with(byEvents, "click", "--at", a.pixelOf(shot, "Target"))...)
			a.recorded("click", "Target", "")
			a.confirms("click", "--at", a.pixelOf(shot, "Count"))
			a.recorded("click", "Count", "")
			a.sends("click", "--at", a.Locate("Pad").Center().String(), "--global", "--foreground")
			a.recorded("click", "Pad", "left")
		})
		a.step("double and with modifiers", func(a onForm) {
			a.sends(a.foregroundIn([]string{"click", "Pad", "--double"}, a.Toolkit)...)
			a.recorded("click", "Pad", "double")
			a.sends("click", "Pad", "--modifiers", "ctrl,shift", "--foreground")
			a.recorded("click", "Pad", "ctrl+shift+left")
		})
		a.step("right, then the menu", func(a onForm) {
			a.confirms("click", "Pad", "--right", "--foreground")
			a.sends(a.foregroundIn([]string{"click", "Unmark"}, testdesk.Qt5)...)
			a.recorded("menu", "Pad menu", "Unmark")
			if a.see().has("Unmark") {
				a.t.Fatal("the menu is still open")
			}
		})
		a.step("a menu item by the pointer", func(a onForm) {
			opened := a.confirms(with(byEvents, "click", "Pad", "--right")...)
			if a.Toolkit != testdesk.Qt5 {
				a.sends(with(byEvents, "click", "Unmark")...)
			} else if strings.Contains(opened.Text, "no tree") {
				// Qt 5 tells the items of such a menu only the first time, when they took the pointer.
				a.sends("press", "down", "down", "return", "--foreground")
			}
			a.recorded("menu", "Pad menu", "Unmark")
		})
	})
}

func TestType(t *testing.T) {
	inEachToolkit(t, func(_ *testing.T, a onForm) {
		a.step("any text", func(a onForm) {
			reply := a.confirms(a.keysOnWeb("type", unicodeText, "--on", "Name")...)
			a.holds("Name", unicodeText)
			if strings.Contains(reply.Text, "héllo") {
				a.t.Fatalf("the reply echoes the text: %s", reply)
			}
			a.confirms(a.keysOnWeb("type", "!", "--on", "Name")...)
			a.holds("Name", unicodeText+"!")
			a.confirms(a.keysOnWeb("type", `C:\new`, "--on", "Name", "--clear")...)
			a.holds("Name", `C:\new`)
		})
		a.step("by keys, after what is there", func(a onForm) {
			a.Set("Email", "to: ")
			a.see()
			a.confirms(with(byEvents, "type", unicodeText, "--on", "Email")...)
			a.holds("Email", "to: "+unicodeText)
			a.confirms(with(byEvents, "type", "?")...)
			a.holds("Email", "to: "+unicodeText+"?")
		})
		a.step("lines", func(a onForm) {
			a.confirms(a.keysOnWeb("type", "one\r\ntwo", "--on", "Notes")...)
			a.holds("Notes", "one\ntwo")
		})
		a.step("without a commit, and with one", func(a onForm) {
			a.confirms(a.keysOnWeb("type", "cats", "--on", "Search")...)
			if n := a.Count(testdesk.Event{Kind: "commit"}); n != 0 {
				a.t.Fatalf("%d commits", n)
			}
			a.ends(receipts.DispatchedUnverified, "type", "dogs", "--on", "Search", "--clear", "--submit", "--foreground")
			a.recorded("commit", "Search", "dogs")
		})
		a.step("into a field that is late", func(a onForm) {
			a.confirms(a.keysOnWeb("type", "fourteen chars", "--on", "Late")...)
			a.holds("Late", "fourteen chars")
		})
		a.step("into a field that rewrites it", func(a onForm) {
			if reply := a.ends(receipts.Partial, a.keysOnWeb("type", "abcdefgh", "--on", "Code")...); !strings.Contains(reply.Error.Message, `"ABCDE"`) {
				a.t.Fatalf("the reply does not say what it holds: %s", reply)
			}
			a.holds("Code", "ABCDE")
		})
	})
}

func TestSetValue(t *testing.T) {
	inEachToolkit(t, func(_ *testing.T, a onForm) {
		a.step("text", func(a onForm) {
			a.confirms(a.keysOnWeb("set-value", unicodeText, "--on", "Name")...)
			a.holds("Name", unicodeText)
			a.ends(receipts.ConfirmedNoChange, "set-value", unicodeText, "--on", "Name")
			a.confirms(a.keysOnWeb("set-value", "", "--on", "Name", "--no-observe")...)
			a.holds("Name", "")
			a.confirms(a.keysOnWeb("set-value", "report", "--on", a.see().id("Email"), "--no-observe")...)
			a.holds("Email", "report")
		})
		a.step("checkbox", func(a onForm) {
			a.confirms(a.foregroundIn([]string{"set-value", "true", "--on", "Agree"}, testdesk.GTK4)...)
			a.ends(receipts.ConfirmedNoChange, "set-value", "true", "--on", "Agree")
			a.holds("Agree", "true")
			refused(a.t, a.call("set-value", "maybe", "--on", "Agree"), desktop.InvalidArgument)
		})
		a.step("radio button", func(a onForm) {
			a.confirms(a.foregroundIn([]string{"set-value", "true", "--on", "Large"}, testdesk.GTK4)...)
			a.holds("Large", "true")
		})
		a.step("slider", func(a onForm) {
			a.confirms("set-value", "75", "--on", "Volume")
			a.holds("Volume", "75")
			refused(a.t, a.call("set-value", "101", "--on", "Volume"), desktop.InvalidArgument)
		})
		a.step("spin button", func(a onForm) {
			a.confirms("set-value", "42", "--on", "Quantity")
			a.holds("Quantity", "42")
		})
		a.step("combo box", func(a onForm) {
			a.confirms(a.foregroundIn([]string{"set-value", "cherry", "--on", "Fruit"}, testdesk.Qt5, testdesk.GTK4)...)
			a.holds("Fruit", "Cherry")
			a.call("set-value", "Durian", "--on", "Fruit", "--foreground").Fails(desktop.ElementNotFound)
			a.holds("Fruit", "Cherry")
			a.see()
			a.confirms(with(byEvents, "set-value", "Banana", "--on", "Fruit")...)
			a.holds("Fruit", "Banana")
		})
	})
}

func TestPressScrollDragAndAction(t *testing.T) {
	inEachToolkit(t, func(_ *testing.T, a onForm) {
		a.step("press", func(a onForm) {
			a.Focus("Pad")
			a.see()
			a.sends(a.foregroundIn([]string{"press", "a", "mod+s", "return"}, a.Toolkit)...)
			for _, key := range []string{"a", "ctrl+s", "return"} {
				a.recorded("key", "Pad", key)
			}
		})
		a.step("press on a field", func(a onForm) {
			a.Set("Name", "abc")
			a.see()
			a.confirms("press", "end", "delete", "--on", "Name", "--foreground")
			a.holds("Name", "ab")
		})
		a.step("scroll", func(a onForm) {
			a.confirms(a.foregroundIn([]string{"scroll", "--direction", "down", "--amount", "5", "--on", "Row 1"}, testdesk.Qt5)...)
			down := a.State().Scroll
			a.confirms(with(byEvents, "scroll", "--direction", "up", "--amount", "2", "--on", "Rows")...)
			if up := a.State().Scroll; down <= 0 || up >= down {
				a.t.Fatalf("it scrolled to %d and then to %d", down, up)
			}
		})
		a.step("click a row that is far out of view", func(a onForm) {
			var list string
			for _, e := range a.see().Elements {
				if e.Below > 100 {
					list = e.ID.String()
				}
			}
			row := observed(a.t, a.desk.JSON("see", "--root", list)).id("Row 180")
			a.sends(with(byEvents, "click", row)...)
			a.recorded("change", "Rows", "Row 180")
		})
		a.step("drag", func(a onForm) {
			a.sends(a.foregroundIn([]string{"drag", "--from", "Drag me", "--to", "Drop here"}, a.Toolkit)...)
			a.recorded("drop", "Drop here", "")
		})
		a.step("action", func(a onForm) {
			a.confirms("action", "AXIncrement", "--on", "Quantity")
			a.holds("Quantity", "2")
			a.confirms("action", "press", "--on", "Count")
			a.recorded("click", "Count", "")
			refused(a.t, a.call("action", "explode", "--on", "Count"), desktop.Unsupported)
			a.confirms("action", "focus", "--on", "Email", "--foreground")
			if !a.Control("Email").Focused {
				a.t.Fatal("Email has no focus")
			}
		})
		a.step("move", func(a onForm) {
			a.confirms("move", "Target", "--foreground")
			if at := a.desk.Pointer(); !a.Locate("Target").Contains(at) {
				a.t.Fatalf("the pointer is at %s", at)
			}
		})
	})
}

func TestMenus(t *testing.T) {
	inEachToolkit(t, func(_ *testing.T, a onForm) {
		a.step("list", func(a onForm) {
			listed := a.desk.Deskhand("menu", "list", "--window-id", a.Arg()).OK().Text
			wanted := []string{`"File"`, `"View"`, `  "Save As…" ctrl+shift+s`, `    "PDF"`, `"Print" disabled`}
			if a.Toolkit == testdesk.GTK4 {
				wanted = []string{`"File" (fills when opened)`}
			}
			for _, want := range wanted {
				if !strings.Contains(listed, want) {
					a.t.Errorf("%s is not in:\n%s", want, listed)
				}
			}
		})
		a.step("click", func(a onForm) {
			for path, item := range map[string]string{"File > Save As": "Save As…", "file>export>html": "HTML", "View > Word wrap": "Word wrap"} {
				a.sends(a.foregroundIn([]string{"menu", "click", path}, testdesk.GTK4)...)
				a.recorded("menu", "Menu", item)
			}
			if n := len(a.Events()); n != 3 {
				a.t.Fatalf("events: %v", a.Events())
			}
		})
		a.step("the focus stays where it was", func(a onForm) {
			a.confirms("press", "x", "--on", "Name", "--foreground")
			a.holds("Name", "x")
		})
		a.step("refusals leave no menu open", func(a onForm) {
			refused(a.t, a.call("menu", "click", "File > Print", "--foreground"), desktop.ElementDisabled)
			refused(a.t, a.call("menu", "click", "File > Nonesuch", "--foreground"), desktop.MenuItemNotFound)
			a.recordedNothing()
			if a.see().has("New") {
				a.t.Fatal("a menu is open")
			}
		})
	}, testdesk.GTK3, testdesk.GTK4, testdesk.Qt5)
}
