package testdesk_test

import (
	"image/color"
	"slices"
	"testing"

	"github.com/deskhand/deskhand/internal/testdesk"
)

func TestMain(m *testing.M) { testdesk.Main(m) }

func eachForm(t *testing.T, test func(t *testing.T, desk *testdesk.Desk, form *testdesk.Form)) {
	t.Helper()
	for _, toolkit := range testdesk.Toolkits() {
		t.Run(string(toolkit), func(t *testing.T) {
			desk := testdesk.Shared(t)
			test(t, desk, desk.Form(toolkit))
		})
	}
}

func TestTheFormRecordsWhatAPersonDoes(t *testing.T) {
	eachForm(t, func(t *testing.T, desk *testdesk.Desk, form *testdesk.Form) {
		at := func(control string, args ...any) {
			p := form.Locate(control).Center()
			desk.Xdotool(append([]any{"mousemove", p.X, p.Y}, args...)...)
		}
		await := func(kind, control, value string) {
			t.Helper()
			form.Await(testdesk.Event{Kind: kind, Control: control, Value: value})
		}
		// The window manager holds a click and replays it, so a key could overtake it.
		enter := func(control string, keys ...any) {
			at(control, "click", 1)
			desk.Eventually("the focus", func() bool { return form.Control(control).Focused })
			desk.Xdotool(keys...)
		}
		for _, button := range []string{"Count", "Target", "Play", "Submit"} {
			at(button, "click", 1)
			await("click", button, "")
		}
		for field, want := range map[string]string{"Name": "abcdefg", "Late": "abcdefg", "Code": "ABCDE", "Password": "abcdefg", "Notes": "abcdefg"} {
			enter(field, "type", "abcdefg")
			await("change", field, want)
		}
		enter("Search", "key", "x", "Return")
		await("commit", "Search", "x")
		for _, toggle := range []string{"Agree", "Large"} {
			at(toggle, "click", 1)
			await("change", toggle, "true")
		}
		at("Rows", "click", 1, "click", 5)
		await("change", "Rows", "")
		await("scroll", "Rows", "")
		at("Delete Bob", "click", 1)
		await("delete", "People", "Bob")
		form.Painted()
		at("Pad", "click", "--repeat", 2, "--delay", 80, 1)
		await("click", "Pad", "double")
		desk.Xdotool("key", "ctrl+k")
		await("key", "Pad", "ctrl+k")
		if form.Toolkit != testdesk.Web {
			enter("Name", "key", "ctrl+shift+s")
			await("menu", "Menu", "Save As…")
		}
		at("Drag me", "mousedown", 1)
		for range 10 {
			desk.Xdotool("mousemove_relative", 3, 0)
		}
		for range 10 {
			at("Drop here", "mousemove_relative", 1, 1)
			form.Painted()
		}
		desk.Xdotool("mouseup", 1)
		await("drop", "Drop here", "")
		at("Open late", "click", 1)
		await("open", "Confirm", "")
		if form.Toolkit != testdesk.Web {
			desk.AwaitWindow("Confirm").Activate()
		}
		state := form.State()
		desk.Xdotool("key", "Escape")
		await("close", "Confirm", "Cancel")
		if c := state.Controls; !state.Modal || c["Counter"].Label != "Count: 1" || c["Play"].Label != "Pause" ||
			c["Target"].Bounds.Width != 10 || c["Target"].Bounds.Height != 10 || !slices.Equal(state.People, []string{"Alice", "Carol"}) {
			t.Errorf("state: %+v", state)
		}
		form.Activate()
		at("Pad", "click", 3)
		await("click", "Pad", "right")
	})
}

func TestAScaledFormAndItsTwinRecordTheirOwnClicks(t *testing.T) {
	for _, toolkit := range testdesk.Toolkits() {
		t.Run(string(toolkit), func(t *testing.T) {
			desk := testdesk.Shared(t)
			form := desk.ScaledForm(toolkit, 2)
			target := form.Locate("Target")
			if target.Width != 20 || target.Height != 20 {
				t.Errorf("the target is at %v", target)
			}
			desk.Xdotool("mousemove", target.Center().X, target.Center().Y, "click", 1)
			form.Await(testdesk.Event{Kind: "click", Control: "Target"})
			form.OpenTwin()
			// Nothing says when the twin has laid itself out.
			desk.Eventually("a click in the twin", func() bool {
				desk.Xdotool("click", 1)
				return form.Count(testdesk.Event{Kind: "click", Control: "Target", Twin: true}) > 0
			})
			if n := form.Count(testdesk.Event{Kind: "click"}); n != 1 {
				t.Errorf("the first window recorded %d clicks", n)
			}
		})
	}
}

func TestTheFormObeysCommandsWithoutRecordingThem(t *testing.T) {
	eachForm(t, func(t *testing.T, desk *testdesk.Desk, form *testdesk.Form) {
		values := map[string]string{
			"Name": "héllo 世界 🙂", "Late": "x", "Notes": "a\nb", "Agree": "true", "Medium": "true", "Fruit": "Cherry",
			"Volume": "70", "Quantity": "9", "Tabs": "Advanced", "Rows": "Row 3",
		}
		if form.Control("Hidden").Visible {
			t.Error("the hidden tab's button is visible")
		}
		for control, value := range values {
			form.Set(control, value)
		}
		form.Relabel("Alice", "Zoe")
		form.Reorder("Carol", "Bob", "Alice")
		form.Remove("Bob row")
		form.Insert("Extra", "Submit")
		form.SetEnabled("Count", false)
		form.SetVisible("Nothing", false)
		form.Focus("Pad")
		form.Scroll(100)
		form.Recolor("#00ff00")
		form.Retitle("Renamed")
		form.Painted()
		state := form.State()
		c := state.Controls
		for control, value := range values {
			if c[control].Value != value {
				t.Errorf("%s is %q, want %q", control, c[control].Value, value)
			}
		}
		if c["Count"].Enabled || c["Nothing"].Visible || !c["Hidden"].Visible || !c["Pad"].Focused || state.Scroll == 0 ||
			c["Extra"].Bounds.X >= c["Submit"].Bounds.X || c["Carol"].Bounds.Y >= c["Alice"].Bounds.Y || !slices.Equal(state.People, []string{"Carol", "Zoe"}) {
			t.Errorf("state: %+v", state)
		}
		if events := form.SettledEvents(); len(events) > 0 {
			t.Errorf("commands were recorded: %+v", events)
		}
		swatch := form.Locate("Swatch").Center()
		shows := func(want color.RGBA) {
			desk.Eventually("the colour", func() bool { return color.RGBAModel.Convert(desk.Screenshot().At(swatch.X, swatch.Y)) == want })
		}
		shows(color.RGBA{G: 255, A: 255})
		form.StartClock()
		desk.Eventually("a tick", func() bool { return form.Control("Clock").Label != "Tick 0" })

		cover := form.Cover()
		shows(color.RGBA{B: 255, A: 255})
		desk.Xdotool("key", "q")
		desk.Eventually("the key", func() bool { return cover.Received() == "q" })
		cover.Kill()
		form.Minimize()
		form.Activate()
		form.Move(40, 60)

		twin := form.OpenTwin()
		if twin.ID == form.ID || desk.Seat().Focus != twin.ID || desk.Xdotool("getwindowpid", twin.ID) != desk.Xdotool("getwindowpid", form.ID) {
			t.Error("the twin is not a second window of the process")
		}
		form.OpenModal()
		form.Await(testdesk.Event{Kind: "open"})
	})
}
