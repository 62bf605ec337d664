package macos_test

import (
	"context"
	"testing"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/standin"
)

func TestVerbs(t *testing.T) {
	r := start(t, func(d *desk) {
		for _, action := range []string{"AXOpen", "AXShowMenu", "AXConfirm", "AXCancel"} {
			d.Find("Pad").On(action, func(d *desk) { d.Record(action, "Pad", "") })
		}
		list := standin.NewElement("AXList", "Icons", rect(200, 300, 50, 50), standin.NewElement("AXImage", "Icon", rect(200, 300, 20, 20)))
		list.Settable["AXSelectedChildren"] = func(d *desk, _ any) { d.Record("select", "Icons", "") }
		adding(list, standin.Button("Tab", rect(200, 360, 50, 20)).Set("AXRole", "AXRadioButton"))(d)
	})
	rows, volume, pad := r.control("Rows"), r.control("Volume"), r.control("Pad")
	for _, test := range []struct {
		node   *desktop.Node
		action desktop.Action
		want   event
	}{
		{volume, desktop.Action{Verb: desktop.VerbSetNumber, Number: 42.5}, ev("change", "Volume", "42.5")},
		{volume, desktop.Action{Verb: desktop.VerbIncrement}, ev("change", "Volume", "43.5")},
		{volume, desktop.Action{Verb: desktop.VerbDecrement}, ev("change", "Volume", "42.5")},
		{pad, desktop.Action{Verb: desktop.VerbOpen}, ev("AXOpen", "Pad", "")},
		{pad, desktop.Action{Verb: desktop.VerbShowMenu}, ev("AXShowMenu", "Pad", "")},
		{pad, desktop.Action{Verb: desktop.VerbCancel}, ev("AXCancel", "Pad", "")},
		{pad, desktop.Action{Verb: desktop.VerbNamed, Text: "AXConfirm"}, ev("AXConfirm", "Pad", "")},
		{rows.Children[1], desktop.Action{Verb: desktop.VerbPress}, ev("change", "Rows", "Row 2")},
		{rows.Children[2], desktop.Action{Verb: desktop.VerbSelect}, ev("change", "Rows", "Row 3")},
		{rows.Children[3].Children[0], desktop.Action{Verb: desktop.VerbSelect}, ev("change", "Rows", "Row 4")},
		{r.control("Icon"), desktop.Action{Verb: desktop.VerbSelect}, ev("select", "Icons", "")},
		{r.control("Tab"), desktop.Action{Verb: desktop.VerbSelect}, ev("click", "Tab", "")},
		{rows, desktop.Action{Verb: desktop.VerbScrollPage, Text: "down"}, ev("scroll", "Rows", "100")},
		{rows, desktop.Action{Verb: desktop.VerbScrollPage, Text: "up"}, ev("scroll", "Rows", "0")},
	} {
		r.ok(r.Actor.Perform(t.Context(), r.form, test.node.Handle, test.action))
		r.recorded(test.want)
	}

	r.refused(r.do(pad, desktop.VerbPress), desktop.Unsupported)
	r.refused(r.do(pad, desktop.VerbScrollPage), desktop.Unsupported)
	r.refused(r.do(pad, "dance"), desktop.InvalidArgument)
	r.refused(errOf(r.Reader.ReadText(t.Context(), r.form, pad.Handle)), desktop.Unsupported)
	r.refused(r.Actor.Perform(t.Context(), r.form, rows.Handle, desktop.Action{Verb: desktop.VerbScrollPage, Text: "left"}), desktop.Unsupported)
	tooLong := desktop.Action{Verb: desktop.VerbSelectText, Range: desktop.TextRange{End: 1}}
	r.refused(r.Actor.Perform(t.Context(), r.form, r.control("Name").Handle, tooLong), desktop.InvalidArgument)
	r.recorded()
}

func TestAnErrorAfterSendingSaysSo(t *testing.T) {
	r := start(t)
	count, name, click := r.control("Count"), r.control("Name"), ev("click", "Count", "")
	inject := func(control, request string, code int) {
		r.Look(func(d *desk) { d.Find(control).Errors[request] = code })
	}

	inject("Count", "AXPress", standin.CannotComplete)
	r.ok(r.do(count, desktop.VerbPress))
	r.recorded(click)

	for _, code := range []int{standin.Failure, standin.InvalidElement} {
		inject("Count", "AXPress", code)
		r.failed(r.do(count, desktop.VerbPress), desktop.InteractionFailed, true)
		r.recorded(click)
	}

	inject("Count", "AXPress", standin.NoAction)
	r.refused(r.do(count, desktop.VerbPress), desktop.Unsupported)
	r.recorded()

	inject("Name", "AXValue", standin.CannotComplete)
	r.failed(r.do(name, desktop.VerbSetText), desktop.AppNotResponding, true)
}

func TestAnAbandonedActionIsNotSentLate(t *testing.T) {
	for question, sent := range map[string]bool{"ax actions": false, "ax perform": true} {
		t.Run(question, func(t *testing.T) {
			r := start(t)
			count := r.control("Count")
			ctx, cancel := context.WithCancel(t.Context())
			r.Look(func(d *desk) { d.Stuck = question })
			go func() {
				r.Await("the call to get stuck", func(d *desk) bool { return d.Waiting > 0 })
				cancel()
			}()
			r.failed(r.Actor.Perform(ctx, r.form, count.Handle, desktop.Action{Verb: desktop.VerbPress}), desktop.Interrupted, sent)
			r.equal(len(r.Finish()), 0)
			r.equal(len(r.Events()) == 1, sent)
		})
	}
}

func TestMenus(t *testing.T) {
	r := start(t, func(d *desk) {
		d.Find("Print").Set("AXMenuItemCmdVirtualKey", 126).Set("AXMenuItemCmdModifiers", 8|4|2)
	})
	bar := r.menu("")
	r.equal(names(bar), []string{"Apple", "File", "View"})
	file := r.menu(bar[1].Handle)
	r.equal(len(file), 6)
	for name, want := range map[string][]any{
		"New":      {desktop.State(0), "cmd+n"},
		"Save As…": {desktop.State(0), "shift+cmd+s"},
		"Export":   {desktop.HasMenu, ""},
		"Print":    {desktop.Disabled | desktop.NeedsFront, "ctrl+alt+up"},
		"Revert":   {desktop.Disabled | desktop.NeedsFront, ""},
	} {
		r.equal([]any{r.named(file, name).State, r.named(file, name).Shortcut}, want)
	}

	r.ok(r.do(r.menu(bar[2].Handle)[0], desktop.VerbPress))
	r.equal(r.menu(bar[2].Handle)[0].State, desktop.Checkable|desktop.Checked)

	r.ok(r.Input.Activate(t.Context(), r.form))
	file = r.menu(bar[1].Handle)
	r.equal([]desktop.State{r.named(file, "Print").State, r.named(file, "Revert").State}, []desktop.State{desktop.Disabled, 0})

	recent := r.named(file, "Recent")
	r.equal(len(r.menu(recent.Handle)), 0)
	r.ok(r.do(recent, desktop.VerbPress))
	r.equal(names(r.menu(recent.Handle)), []string{"notes.txt"})
	r.ok(r.do(recent, desktop.VerbCancel))
	r.Look(func(d *desk) { r.equal(d.Window("Recent menu") == nil, true) })
}

func TestAnOpenMenuIsAPopupWindow(t *testing.T) {
	r := start(t)
	r.ok(r.do(r.control("Fruit"), desktop.VerbPress))
	popup := r.window(isPopup)
	r.equal(popup.Owner, r.form.ID)
	items := r.nodes(popup)
	r.equal([]any{items[0].Role, names(items)}, []any{desktop.RoleMenu, []string{"Apple", "Banana", "Cherry"}})
	r.equal(len(r.control("Fruit").Children), 0)
	down := []desktop.Event{key(0, "down")}
	r.ok(r.Input.Activate(t.Context(), popup))
	r.ok(errOf(r.Input.Send(t.Context(), popup, desktop.Targeted, down)))
	r.Look(func(d *desk) { r.equal(d.Front.Name, "Browser") })

	r.ok(r.Actor.Perform(t.Context(), popup, items[2].Handle, desktop.Action{Verb: desktop.VerbPress}))
	r.refused(errOf(r.Input.Send(t.Context(), popup, desktop.Global, down)), desktop.WindowNotFound)
	r.recorded(ev("key", "Form", "down"), ev("change", "Fruit", "Banana"))
}

func TestAComboBoxListsItsChoices(t *testing.T) {
	place := rect(200, 300, 50, 20)
	r := start(t, adding(standin.NewElement("AXComboBox", "Font", place, standin.Button("Arrow", place),
		standin.NewElement("AXScrollArea", "", place, standin.NewElement("AXList", "", place, standin.Field("", place).Set("AXValue", "Menlo"))))))
	r.equal(names(r.menu(r.control("Font").Handle)), []string{"Menlo"})
}

func TestAnAppWithoutAWindowHasMenus(t *testing.T) {
	r := start(t)
	r.Change(func(d *desk) { d.Close(d.Window("Form")) })
	r.form = desktop.Window{App: r.form.App}
	r.equal(names(r.nodes(r.form)), []string{"Apple", "File", "View"})
	r.ok(r.do(r.menu(r.menu("")[1].Handle)[0], desktop.VerbPress))
	r.recorded(ev("menu", "Menu", "New"))
	r.refused(errOf(r.Menus.MenuItems(t.Context(), r.Window("Page"), "")), desktop.MenuBarNotFound)
}

func TestBars(t *testing.T) {
	r := start(t, func(d *desk) { d.Start("Helper", "com.example.helper").Hung = true })
	dock, err := r.Shell.BarItems(t.Context(), desktop.Dock)
	r.ok(err)
	r.equal([]any{len(dock), dock[0].Node.Name, dock[0].App.Name}, []any{2, "Form", "Dock"})
	r.ok(r.Actor.Perform(t.Context(), desktop.Window{App: dock[0].App}, dock[0].Node.Handle, desktop.Action{Verb: desktop.VerbPress}))
	r.Look(func(d *desk) { r.equal(d.Front.Name, "Form") })

	status, err := r.Shell.BarItems(t.Context(), desktop.StatusItems)
	r.ok(err)
	r.equal([]any{len(status), status[0].Node.Name, names(r.menu(status[0].Node.Handle))}, []any{1, "Form", []string{"Pause"}})

	r.refused(errOf(r.Shell.BarItems(t.Context(), "tray")), desktop.InvalidArgument)
	r.Change(func(d *desk) { d.Quit(d.App("Dock")) })
	r.refused(errOf(r.Shell.BarItems(t.Context(), desktop.Dock)), desktop.AppNotFound)
}

func TestWatching(t *testing.T) {
	r := start(t)
	ctx, cancel := context.WithCancel(t.Context())
	changed, err := r.Watcher.Watch(ctx, r.form)
	r.ok(err)
	r.Change(func(d *desk) { d.Find("Count").Set("AXTitle", "Other") })
	<-changed
	cancel()
	r.Await("the observer to be released", func(*desk) bool { return r.Live("AXObserver") == 0 })

	// Look notifies nobody, so only the set of windows can signal.
	changed, err = r.Watcher.Watch(t.Context(), desktop.Window{})
	r.ok(err)
	r.Look(func(d *desk) { d.Close(d.Window("Page")) })
	<-changed
}
