package conformance

import (
	"slices"

	"github.com/deskhand/deskhand/desktop"
)

func (c *check) press() {
	button, box := c.control(c.Button), c.control(c.Checkbox)
	ctx := c.ctx()
	changed, err := c.p.Watcher.Watch(ctx, c.w)
	c.ok(err)
	c.perform(button, desktop.Action{Verb: desktop.VerbPress})
	c.await(Event{Kind: "click", Control: c.Button})
	select {
	case <-changed:
	case <-ctx.Done():
		c.Error("the watcher stayed silent")
	}

	c.perform(box, desktop.Action{Verb: desktop.VerbPress})
	c.await(Event{Kind: "change", Control: c.Checkbox, Value: "true"})
	c.eventually("the check mark to be read", func() bool { return c.control(c.Checkbox).State.Has(desktop.Checked) })

	c.refused(c.p.Actor.Perform(ctx, c.w, button.Handle, desktop.Action{Verb: desktop.VerbSetText, Text: "x"}), desktop.Unsupported)
	c.refused(c.p.Actor.Perform(ctx, c.w, button.Handle, desktop.Action{Verb: desktop.VerbNamed, Text: "fly"}), desktop.Unsupported)
	c.expect(c.count(Event{Kind: "click", Control: c.Button}) == 1, "the app recorded %v", c.Events())
}

func (c *check) text() {
	field := c.control(c.Field)
	awaitText := func(want desktop.Text) {
		c.Helper()
		c.eventually("the text "+want.Content+" and its selection", func() bool {
			text, err := c.p.Reader.ReadText(c.ctx(), c.w, field.Handle)
			c.ok(err)
			return text == want
		})
	}
	c.perform(field, desktop.Action{Verb: desktop.VerbFocus})
	c.perform(field, desktop.Action{Verb: desktop.VerbSetText, Text: "😀 é 你好!"})
	c.await(Event{Kind: "change", Control: c.Field, Value: "😀 é 你好!"})

	// Ranges count code points, whatever the platform counts.
	c.perform(field, desktop.Action{Verb: desktop.VerbSelectText, Range: desktop.TextRange{Start: 4, End: 6}})
	awaitText(desktop.Text{Content: "😀 é 你好!", Selection: desktop.TextRange{Start: 4, End: 6}})
	c.perform(field, desktop.Action{Verb: desktop.VerbInsertText, Text: "🙂ß"})
	c.await(Event{Kind: "change", Control: c.Field, Value: "😀 é 🙂ß!"})
	awaitText(desktop.Text{Content: "😀 é 🙂ß!", Selection: desktop.TextRange{Start: 6, End: 6}})
	c.expect(c.control(c.Field).Value == "😀 é 🙂ß!", "the tree has another text")
	if c.p.Fields != nil {
		c.quickField()
	}
}

// quickField holds the quick way to a field to the tree, in a toolkit that has one.
func (c *check) quickField() {
	field := c.control(c.Field)
	quick, err := c.p.Fields.ReadField(c.ctx(), c.w, field.Handle)
	if desktop.HasCode(err, desktop.Unsupported) && !c.QuickField {
		return
	}
	c.ok(err)
	c.expect(quick.Name == field.Name && quick.Value == field.Value && quick.State == field.State, "the field is %+v, and in the tree %+v", quick, field)
	value, err := c.p.Fields.SetField(c.ctx(), c.w, quick, "ß 😀")
	c.ok(err)
	c.expect(value == "ß 😀", "%q was read back", value)
	c.await(Event{Kind: "change", Control: c.Field, Value: "ß 😀"})

	c.Remove(c.Field)
	_, err = c.p.Fields.ReadField(c.ctx(), c.w, field.Handle)
	c.expect(err != nil, "a field that was removed can be read")
}

func (c *check) menus() {
	bar, err := c.p.Menus.MenuItems(c.ctx(), c.w, "")
	c.ok(err)
	menu := c.find(bar, c.Menu)
	c.expect(menu.Role == desktop.RoleMenuItem && menu.State.Has(desktop.HasMenu) && menu.Children == nil, "the menu is %+v", menu)
	items, err := c.p.Menus.MenuItems(c.ctx(), c.w, menu.Handle)
	c.ok(err)
	item := c.find(items, c.MenuItem)
	c.expect(item.Role == desktop.RoleMenuItem && !item.State.Has(desktop.HasMenu|desktop.Disabled), "the item is %+v", item)
	for n := range c.read(desktop.ReadOptions{Offscreen: true}).Root.All() {
		c.expect(n.Handle != item.Handle, "the tree holds a closed menu")
	}
	c.perform(item, desktop.Action{Verb: desktop.VerbPress})
	c.await(Event{Kind: "menu", Value: c.MenuItem})
}

func click(at desktop.Point) []desktop.Event {
	return []desktop.Event{
		{Kind: desktop.EventMove, At: at},
		{Kind: desktop.EventButtonDown, At: at, Clicks: 1},
		{Kind: desktop.EventButtonUp, At: at, Clicks: 1},
	}
}

func (c *check) send(events ...desktop.Event) {
	c.Helper()
	sent, err := c.p.Input.Send(c.ctx(), c.w, desktop.Global, events)
	c.ok(err)
	c.expect(sent == len(events), "%d of %d events went out", sent, len(events))
}

func (c *check) realInput() {
	c.ok(c.p.Input.Activate(c.ctx(), c.w))
	c.eventually("the window to be listed as focused", func() bool { return c.refresh().Focused && c.w.App.Active })

	at := c.control(c.Button).Bounds.Center()
	c.send(click(at)...)
	c.await(Event{Kind: "click", Control: c.Button})
	pointer, err := c.p.Input.Pointer(c.ctx())
	c.ok(err)
	c.expect(pointer == at, "the pointer is at %v after a click at %v", pointer, at)

	const text = "Hello <ÀÉß@> 你好 😀"
	events := click(c.control(c.Field).Bounds.Center())
	for _, char := range text {
		events = append(events, desktop.Event{Kind: desktop.EventChar, Char: char})
	}
	c.send(events...)
	c.await(Event{Kind: "change", Control: c.Field, Value: text})

	// A modifier that a gesture leaves down must not reach the next one.
	c.send(desktop.Event{Kind: desktop.EventKey, Key: "a", Modifiers: c.p.Mod}, desktop.Event{Kind: desktop.EventModifiers, Modifiers: desktop.Shift})
	c.send(desktop.Event{Kind: desktop.EventKey, Key: "z"})
	c.await(Event{Kind: "change", Control: c.Field, Value: "z"})
}

func (c *check) windowControl() {
	bounds := c.w.Bounds
	bounds.X, bounds.Y, bounds.Width = 60, 70, bounds.Width+20
	c.ok(c.p.Windows.SetBounds(c.ctx(), c.w, bounds))
	c.eventually("the new bounds", func() bool { return c.refresh().Bounds == bounds })

	c.ok(c.p.Windows.Maximize(c.ctx(), c.w))
	c.eventually("the window to be maximised", func() bool { return c.refresh().Maximized && c.w.Bounds.Width > bounds.Width })
	c.ok(c.p.Windows.Minimize(c.ctx(), c.w))
	c.eventually("the window to be minimised", func() bool { return c.refresh().Minimized && !c.w.OnScreen })
	c.ok(c.p.Windows.Restore(c.ctx(), c.w))
	c.eventually("the window to be back", func() bool { return c.refresh().OnScreen && !c.w.Minimized && c.w.Maximized })
	c.ok(c.p.Windows.Restore(c.ctx(), c.w))
	c.eventually("the bounds from before", func() bool { return c.refresh().Bounds == bounds && !c.w.Maximized })

	c.ok(c.p.Windows.CloseWindow(c.ctx(), c.w))
	c.eventually("the window to close", func() bool { return c.refresh().ID == 0 })
	_, err := c.p.Capturer.CaptureWindow(c.ctx(), desktop.Modern, c.w)
	c.refused(err, desktop.WindowNotFound)
}

func (c *check) clipboard() {
	formats := []desktop.ClipFormat{
		{Type: desktop.ClipText, Data: []byte("é 😀")},
		{Type: desktop.ClipPNG, Data: []byte("\x89PNG\x00\xff")},
	}
	offer, err := c.p.Clipboard.WriteClip(c.ctx(), desktop.Clip{Formats: formats})
	c.ok(err)
	clip, err := c.p.Clipboard.ReadClip(c.ctx())
	c.ok(err)
	for _, want := range formats {
		c.expect(slices.ContainsFunc(clip.Formats, func(f desktop.ClipFormat) bool { return f.Type == want.Type && slices.Equal(f.Data, want.Data) }),
			"%s is not among %q", want.Type, clip.Formats)
	}
	current, err := offer.Current(c.ctx())
	c.ok(err)
	c.expect(current, "the offer is not current")

	_, err = c.p.Clipboard.WriteClip(c.ctx(), desktop.Clip{})
	c.ok(err)
	current, err = offer.Current(c.ctx())
	c.ok(err)
	clip, err = c.p.Clipboard.ReadClip(c.ctx())
	c.ok(err)
	c.expect(!current && len(clip.Formats) == 0, "after clearing, the offer is current (%t) or the clipboard holds %q", current, clip.Formats)
}
