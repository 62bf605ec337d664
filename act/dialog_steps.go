package act

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/snapshot"
)

// stepWait is how long a file dialog gets for each step, and an app to write.
const stepWait = 5 * time.Second

// submit enters the path and accepts it.
func (c *chooser) submit(ctx context.Context) error {
	if c.accept == "" {
		return c.submitUnseen(ctx)
	}
	if err := c.enterPath(ctx); err != nil {
		return err
	}
	return c.press(ctx, c.accept)
}

// send dispatches one step. Its gate is the dialog as it was last read.
func (c *chooser) send(ctx context.Context, prepare func() (plan, error)) error {
	c.snap = &snapshot.Snapshot{ID: c.snap.ID, View: c.before.View}
	c.intent.Chords, c.intent.Characters = nil, 0
	planned, err := prepare()
	if err != nil || len(planned.routes) == 0 {
		return err
	}
	tookFocus := c.intent.Foreground
	err = c.dispatch(ctx, planned.routes...)
	if c.sent = c.sent || err == nil || desktop.AsError(err).MaybeSent; tookFocus {
		c.intent.Mechanism, c.intent.Foreground = receipts.GlobalEvents, true
	}
	return err
}

// until reads the window again until ready holds, and reports whether it did.
func (c *chooser) until(ctx context.Context, patience time.Duration, ready func() bool) bool {
	for deadline := time.Now().Add(patience); ; {
		if look, err := c.lookAfter(ctx); err == nil {
			c.before = look
			if root := look.ByHandle(c.dialog.Handle); root != nil {
				c.dialog = dialogAt(look.View, root)
			}
			if ready() {
				return true
			}
		}
		if !c.waiter.Next(ctx, deadline) {
			return false
		}
	}
}

// stuck is the failure of a step, unless the request was cut short.
func stuck(ctx context.Context, what string) error {
	return cmp.Or(ctx.Err(), error(desktop.Errorf(desktop.InteractionFailed, "%s", what).WithHint("run `deskhand dialog list` to see how it stands")))
}

// prompt is a dialog in front that is not the chooser, or nil.
func (c *chooser) prompt() *dialog {
	if d, _ := dialogOf(c.before.View); d != nil && d.Handle != c.dialog.Handle && len(d.parts) > 0 {
		return d
	}
	return nil
}

func (c *chooser) enterPath(ctx context.Context) error {
	switch {
	case c.isMac() && !c.saves:
		return c.goTo(ctx, c.Path)
	case c.isMac():
		if err := c.goTo(ctx, filepath.Dir(c.Path)); err != nil {
			return err
		}
		return c.fill(ctx, c.nameField(), filepath.Base(c.Path))
	case c.nameField() == nil:
		if err := c.showLocation(ctx); err != nil {
			return err
		}
	}
	return c.fill(ctx, c.nameField(), c.Path)
}

// showLocation brings up the field that GTK's open dialog hides.
func (c *chooser) showLocation(ctx context.Context) error {
	if err := c.send(ctx, func() (plan, error) {
		planned, err := c.chord(ctx, desktop.Chord{Modifiers: desktop.Control, Key: "l"})
		for _, e := range c.dialog.those(func(e *snapshot.Element) bool {
			return e.NativeRole == "file chooser" || e.Name == "File Chooser Widget"
		}) {
			on := &target{window: c.intent.Window, element: e}
			planned.routes = slices.Insert(planned.routes, 0, c.accessibility(on, desktop.Action{Verb: desktop.VerbNamed, Text: "show_location"}))
		}
		return planned, err
	}); err != nil {
		return err
	}
	if !c.until(ctx, stepWait, func() bool { return c.nameField() != nil }) {
		return stuck(ctx, "the dialog shows no field for a path")
	}
	return nil
}

func (c *chooser) chord(ctx context.Context, chord desktop.Chord) (plan, error) {
	planned, err := c.planChords(ctx, nil, []desktop.Chord{chord}, 0, 0)
	if c.opts.Foreground {
		// A panel that another process draws may not get keys aimed at the app.
		planned.routes = slices.DeleteFunc(planned.routes, func(r route) bool { return r.mechanism == receipts.TargetedEvents })
	}
	return planned, err
}

// goTo uses the "Go to" sheet of macOS, where a name field takes no path.
func (c *chooser) goTo(ctx context.Context, path string) error {
	if err := c.send(ctx, func() (plan, error) {
		return c.chord(ctx, desktop.Chord{Modifiers: desktop.Command | desktop.Shift, Key: "g"})
	}); err != nil {
		return err
	}
	var field *snapshot.Element
	if !c.until(ctx, stepWait, func() bool {
		if sheet := c.prompt(); sheet != nil {
			if fields := sheet.those(takesText); len(fields) > 0 {
				field = fields[0]
			}
		}
		return field != nil
	}) {
		return stuck(ctx, "the panel did not open its Go to sheet, which may take --foreground")
	}
	if err := c.fill(ctx, field, path); err != nil {
		return err
	}
	if err := c.send(ctx, func() (plan, error) { return c.chord(ctx, desktop.Chord{Key: "return"}) }); err != nil {
		return err
	}
	if !c.until(ctx, stepWait, func() bool { return c.before.ByHandle(field.Handle) == nil }) {
		return stuck(ctx, "the panel did not go there")
	}
	return nil
}

// fill puts text in a field and reads it back: a completion would name another file.
func (c *chooser) fill(ctx context.Context, field *snapshot.Element, text string) error {
	if field == nil {
		return stuck(ctx, "the dialog shows no field for the name")
	}
	var on *target
	if err := c.send(ctx, func() (_ plan, err error) {
		if on, err = c.use(ctx, field); err != nil {
			return plan{}, err
		}
		return c.planEntry(ctx, on, true, entry{text: text, replace: true})
	}); err != nil {
		return err
	}
	if !c.until(ctx, stepWait, func() bool {
		now, _ := c.readText(ctx, on)
		return now.Content == text
	}) {
		return stuck(ctx, "the dialog's field holds something other than the path, so it was not accepted")
	}
	return nil
}

// press presses a button once it is enabled.
func (c *chooser) press(ctx context.Context, h desktop.Handle) error {
	var button *snapshot.Element
	if !c.until(ctx, stepWait, func() bool {
		button = c.before.ByHandle(h)
		return button != nil && !button.State.Has(desktop.Disabled)
	}) {
		return stuck(ctx, "the dialog does not accept that path")
	}
	return c.send(ctx, func() (plan, error) {
		on, err := c.use(ctx, button)
		if err != nil {
			return plan{}, err
		}
		return plan{routes: c.clickRoutes(on)}, nil
	})
}
