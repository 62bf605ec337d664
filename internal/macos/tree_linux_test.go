package macos_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/standin"
)

func TestNodes(t *testing.T) {
	place := rect(200, 300, 50, 20)
	element := func(role string) *standin.Element { return standin.NewElement(role, "X", place) }
	long := strings.Repeat("😀", desktop.MaxValueLength+1)
	for _, test := range []struct {
		element *standin.Element
		want    desktop.Node
	}{
		{element("AXCheckBox").Set("AXValue", 2), desktop.Node{Role: desktop.RoleCheckbox, State: desktop.Mixed}},
		{element("AXCheckBox").Set("AXSubrole", "AXToggle").Set("AXValue", true), desktop.Node{Role: desktop.RoleToggleButton, State: desktop.Checked}},
		{element("AXRadioButton").Set("AXSubrole", "AXTabButton").Set("AXValue", 1), desktop.Node{Role: desktop.RoleTab, State: desktop.Selected}},
		{element("AXDisclosureTriangle").Set("AXValue", 0), desktop.Node{Role: desktop.RoleToggleButton, State: desktop.Collapsed}},
		{element("AXHeading").Set("AXValue", 2), desktop.Node{Role: desktop.RoleHeading}},
		{element("AXGroup").Set("AXEnabled", false).Set("AXElementBusy", true), desktop.Node{Role: desktop.RoleGroup, State: desktop.Busy}},
		{element("AXSecureTextField").Set("AXValue", "secret"), desktop.Node{Role: desktop.RoleTextField, State: desktop.Secure | desktop.Editable}},
		{element("AXTextArea").Set("AXValue", standin.RichText("a\x00\"b\n")), desktop.Node{Role: desktop.RoleTextArea, Value: "a\x00\"b\n"}},
		{element("AXTextArea").Set("AXValue", long), desktop.Node{Role: desktop.RoleTextArea, Value: long[4:], ValueLength: desktop.MaxValueLength + 1}},
		{element("AXTextField").Set("AXTitle", 7).Set("AXPlaceholderValue", "X").Set("AXValue", 3), desktop.Node{Role: desktop.RoleTextField, Value: "3"}},
		{element("AXImage").Set("AXTitle", "").Set("AXDescription", "X").Set("AXHelp", "tip"), desktop.Node{Role: desktop.RoleImage, Description: "tip"}},
		{element("AXNew").Set("AXValue", []*standin.Element{}), desktop.Node{Role: desktop.RoleOther}},
		{
			standin.Slider("X", place, float64(float32(0.1))),
			desktop.Node{Role: desktop.RoleSlider, Value: "0.1", State: desktop.Editable, Range: &desktop.Range{Max: 100, Current: float64(float32(0.1))}},
		},
	} {
		t.Run(test.element.Text("AXRole"), func(t *testing.T) {
			r := start(t, adding(test.element))
			got, want := *r.control("X"), test.want
			want.Name, want.Handle, want.NativeRole, want.Bounds = "X", got.Handle, test.element.Text("AXRole"), rect(300, 400, 50, 20)
			r.equal(got, want)
		})
	}
}

func TestAPasswordDoesNotNameAnotherElement(t *testing.T) {
	r := start(t, func(d *desk) { d.Find("Name").Set("AXTitleUIElement", d.Find("Password").Set("AXValue", "secret")) })
	r.equal(slices.Contains(names(r.nodes(r.form)), "secret"), false)
}

func TestRoundTripsPerNode(t *testing.T) {
	r := start(t)
	var nodes []*desktop.Node
	// Beyond two for each node, a read pairs the window, wakes the app and bisects the table.
	if trips := r.Trips(func() { nodes = r.nodes(r.form) }); trips > 2*len(nodes)+20 {
		t.Errorf("%d nodes took %d round trips", len(nodes), trips)
	}
	before := r.Trips(func() { r.nodes(r.form) })
	const buttons = 300
	r.Change(func(d *desk) {
		for i := range buttons {
			adding(standin.Button(fmt.Sprint(i), rect(200, 300, 10, 10)))(d)
		}
	})
	if added := r.Trips(func() { nodes = r.nodes(r.form) }) - before; added > buttons+3 {
		t.Errorf("%d more buttons took %d more round trips", buttons, added)
	}
	r.named(nodes, "299")
}

func TestRoundTripsPerCall(t *testing.T) {
	r := start(t)
	count, name := r.control("Count"), r.control("Name")
	for _, test := range []struct {
		name string
		most int
		call func() error
	}{
		{"Apps", 0, func() error { return errOf(r.Inventory.Apps(t.Context())) }},
		{"Windows", 8, func() error { return errOf(r.Inventory.Windows(t.Context())) }},
		{"ReadElement", 3, func() error { return errOf(r.Reader.ReadElement(t.Context(), r.form, count.Handle)) }},
		{"ReadText", 1, func() error { return errOf(r.Reader.ReadText(t.Context(), r.form, name.Handle)) }},
		{"Perform", 2, func() error { return r.do(count, desktop.VerbPress) }},
		{"MenuItems", 8, func() error { return errOf(r.Menus.MenuItems(t.Context(), r.form, "")) }},
		{"Watch", 15, func() error { return errOf(r.Watcher.Watch(t.Context(), r.form)) }},
	} {
		if trips := r.Trips(func() { r.ok(test.call()) }); trips > test.most {
			t.Errorf("%s took %d round trips, want at most %d", test.name, trips, test.most)
		}
	}
}

func TestALongTableIsReadWhereItShows(t *testing.T) {
	r := start(t, func(d *desk) {
		d.Find("Rows area").Remove()
		adding(standin.Table("Long", rect(340, 40, 240, 100), 5000))(d)
		d.Find("Long area").Scroll = 20 * 3000
	})
	table := r.control("Long")
	r.equal([]int{table.Before, table.After}, []int{3000, 1995})
	r.equal(names(slices.Collect(table.All())), []string{"Long", "Row 3001", "Row 3002", "Row 3003", "Row 3004", "Row 3005"})
	if trips := r.Trips(func() { r.read(r.form, desktop.ReadOptions{Root: table.Handle}) }); trips > 70 {
		t.Errorf("the table took %d round trips", trips)
	}
}

func TestOffscreenRows(t *testing.T) {
	r := start(t)
	table := r.read(r.form, desktop.ReadOptions{Root: r.control("Rows").Handle, Offscreen: true}).Root
	r.equal([]int{len(table.Children), table.Before, table.After}, []int{200, 0, 0})
	first, last := table.Children[0], table.Children[199]
	r.equal([]desktop.State{first.State, last.State}, []desktop.State{0, desktop.Offscreen})

	r.ok(r.do(last, desktop.VerbScrollIntoView))
	for row, want := range map[*desktop.Node]desktop.State{first: desktop.Offscreen, last: 0} {
		details, err := r.Reader.ReadElement(t.Context(), r.form, row.Handle)
		r.ok(err)
		r.equal(details.State, want)
		actions, err := r.Reader.ReadActions(t.Context(), r.form, row.Handle)
		r.equal(err, nil)
		r.equal(actions, []string{"AXScrollToVisible"})
	}
}

func TestWhatChromiumFlattensIsOutOfView(t *testing.T) {
	r := start(t, adding(standin.NewElement("AXScrollArea", "Area", rect(200, 300, 100, 100),
		standin.Button("Above", rect(200, 300, 50, 0)),
		standin.NewElement("AXGroup", "", rect(200, 300, 100, 0), standin.Button("Floating", rect(200, 320, 50, 20))),
		standin.Button("Below", rect(200, 400, 50, 0)))))
	area := r.control("Area")
	r.equal(names(slices.Collect(area.All())), []string{"Area", "Floating"})
	r.equal([]int{area.Before, area.After}, []int{1, 1})
}

func TestHostileTrees(t *testing.T) {
	t.Run("endless", func(t *testing.T) {
		r := start(t, func(d *desk) {
			d.Find("Rows").Endless = true
		})
		table := r.control("Rows")
		r.equal([]int{len(table.Children), table.After}, []int{5, math.MaxInt32 - 5})
	})
	t.Run("cycle", func(t *testing.T) {
		r := start(t, func(d *desk) { d.Find("Pad").Children = []*standin.Element{d.Window("Form").Root, d.Find("Count")} })
		r.equal(len(r.control("Pad").Children), 0)
	})
	t.Run("deep", func(t *testing.T) {
		inner := standin.Button("Deep", rect(200, 300, 10, 10))
		for range 300 {
			inner = standin.NewElement("AXGroup", "", inner.Frame, inner)
		}
		r := start(t, adding(inner))
		r.equal(strings.Contains(r.read(r.form, desktop.ReadOptions{}).Gap, "--root"), true)
	})
	t.Run("vanishing", func(t *testing.T) {
		r := start(t, func(d *desk) { d.Find("Count").Errors["read"] = standin.InvalidElement })
		all := names(r.nodes(r.form))
		r.equal([]bool{slices.Contains(all, "Count"), slices.Contains(all, "Agree")}, []bool{false, true})
	})
	t.Run("stalling", func(t *testing.T) {
		r := start(t, func(d *desk) { d.Find("Row 2").Errors["read"] = standin.CannotComplete })
		r.refused(errOf(r.Reader.ReadTree(t.Context(), r.form, desktop.ReadOptions{})), desktop.AppNotResponding)
	})
	t.Run("empty", func(t *testing.T) {
		r := start(t, func(d *desk) { d.Window("Form").Root.Set("AXCloseButton", nil).Children = nil })
		r.refused(errOf(r.Reader.ReadTree(t.Context(), r.form, desktop.ReadOptions{})), desktop.AccessibilityIncomplete)
	})
}

func openTwin(d *desk) {
	d.Open(d.App("Form"), "Twin", d.Window("Form").Bounds, standin.Button("In the twin", rect(20, 40, 80, 20))).Root.Set("AXTitle", "Form")
}

func TestTwinWindowsArePairedExactly(t *testing.T) {
	r := start(t, openTwin)
	r.control("Count")
	r.named(r.nodes(r.Window("Twin")), "In the twin")
	r.equal(r.read(r.form, desktop.ReadOptions{}).Partial, "")
}

func TestPairingWithoutThePrivateCall(t *testing.T) {
	r := start(t, lacking("_AXUIElementGetWindow"))
	r.equal(r.read(r.form, desktop.ReadOptions{}).Partial, "")
	r.ok(r.Input.Activate(t.Context(), r.form))

	r.Change(openTwin)
	r.equal(r.read(r.form, desktop.ReadOptions{}).Partial != "", true)
	r.refused(r.Windows.CloseWindow(t.Context(), r.form), desktop.AmbiguousTarget)
}

func TestAHandleNamesOneRunOfOneApp(t *testing.T) {
	r := start(t)
	count := r.control("Count")
	r.refused(errOf(r.Reader.ReadElement(t.Context(), r.Window("Page"), count.Handle)), desktop.ElementNotFound)
	r.Change(func(d *desk) { d.App("Form").Start++ })
	r.refused(r.do(count, desktop.VerbPress), desktop.ElementNotFound)
	r.refused(errOf(r.Reader.ReadTree(t.Context(), r.form, desktop.ReadOptions{})), desktop.WindowNotFound)
	r.refused(r.Apps.Quit(t.Context(), r.form.App, true), desktop.AppNotFound)
	r.recorded()
}

func TestRereadingKeepsNoMoreElements(t *testing.T) {
	r := start(t)
	r.nodes(r.form)
	before := r.Live("AXUIElement")
	for range 3 {
		r.nodes(r.form)
	}
	if after := r.Live("AXUIElement"); after > before {
		t.Errorf("the live elements went from %d to %d", before, after)
	}
}

func TestASheetIsAWindowOfItsOwn(t *testing.T) {
	r := start(t)
	r.ok(r.do(r.control("Open dialog"), desktop.VerbPress))
	// Until it has been listed, the sheet shows in its owner's tree.
	r.equal(r.control("Confirm").State, desktop.Modal)

	sheet := r.window(func(w desktop.Window) bool { return w.Modal })
	r.equal([]any{sheet.Kind, sheet.Owner, sheet.Title}, []any{desktop.DialogWindow, r.form.ID, "Confirm"})
	r.equal(names(r.nodes(sheet)), []string{"Confirm", "Are you sure?", "Cancel", "OK"})
	r.equal(slices.Contains(names(r.nodes(r.form)), "OK"), false)

	r.ok(r.Input.Activate(t.Context(), sheet))
	r.equal(r.window(func(w desktop.Window) bool { return w.Focused && w.App.Name == "Form" }).ID, sheet.ID)
	r.refused(errOf(r.Input.Send(t.Context(), r.form, desktop.Global, []desktop.Event{{Kind: desktop.EventKey, Key: "return"}})), desktop.Interrupted)
	r.ok(r.Windows.CloseWindow(t.Context(), sheet))
	r.recorded(ev("click", "Open dialog", ""), ev("open", "Confirm", ""), ev("close", "Confirm", "Cancel"))
}

func TestWebContent(t *testing.T) {
	asleep := func(d *desk) (wake func(*desk, any)) {
		root := d.App("Browser").Root
		wake = root.Settable["AXManualAccessibility"]
		delete(root.Settable, "AXManualAccessibility")
		return wake
	}
	t.Run("Electron", func(t *testing.T) {
		r := start(t)
		page := r.Window("Page")
		search := r.named(r.nodes(page), "Search")
		r.refused(r.Actor.Perform(t.Context(), page, search.Handle, desktop.Action{Verb: desktop.VerbInsertText, Text: "x"}), desktop.Unsupported)
		r.nodes(r.form)
		r.Look(func(d *desk) { r.equal(d.App("Form").Root.Attributes["AXEnhancedUserInterface"], nil) })
	})
	t.Run("Chrome, a while after it is asked", func(t *testing.T) {
		r := start(t, func(d *desk) {
			wake, questions := asleep(d), 0
			d.App("Browser").BundleID = "com.google.Chrome.beta"
			d.App("Browser").Root.Settable["AXEnhancedUserInterface"] = func(d *desk, _ any) {
				d.Before = func(string) {
					if questions++; questions == 10 {
						wake(d, true)
						d.Find("Go")
					}
				}
			}
		})
		r.named(r.nodes(r.Window("Page")), "Go")
	})
	t.Run("only with the focus", func(t *testing.T) {
		r := start(t, func(d *desk) { d.Find("Web page").Settable["AXFocused"] = asleep(d) })
		page := r.Window("Page")
		r.equal(strings.Contains(r.read(page, desktop.ReadOptions{}).Gap, "--web-focus"), true)
		tree := r.read(page, desktop.ReadOptions{WebFocus: true})
		r.equal(tree.Gap, "")
		r.named(slices.Collect(tree.Root.All()), "Go")
	})
}
