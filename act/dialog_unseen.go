package act

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/see"
)

// On Linux, Chromium and Electron show GTK's file dialog but leave it out of
// their tree. It is known by its title and answered with keys.

func (c *chooser) planUnseen() (plan, error) {
	title := see.FoldLabel(c.dialog.Name)
	if c.isMac() || c.Select != "" || !slices.Contains([]string{"open file", "open files", "save file"}, title) {
		return plan{}, desktop.Errorf(desktop.Unsupported, "%s has no tree, and is not a file dialog whose keys are known", c.dialog.Describe()).
			WithHint("run `deskhand see --window-id %d --ocr`, and answer it with `type` and `click --at`", c.dialog.Window)
	}
	verb, _, _ := strings.Cut(title, " ")
	if err := c.checkPath(verb, true); err != nil {
		return plan{}, err
	}
	if c.saves && len(c.existing.paths()) > 0 {
		return plan{}, desktop.Errorf(desktop.Unsupported, "%s has no tree, so its question about replacing a file could not be read", c.dialog.Describe()).
			WithHint("choose a name that is not taken")
	}
	c.mentions = see.CountText(c.before, filepath.Base(c.Path))
	c.intent.Window, _ = c.before.WindowByID(c.dialog.Window)
	c.subject = c.dialog.Describe()
	return plan{[]route{{receipts.AccessibilityAction, c.answer}}, func(context.Context, *see.Look) verdict { return c.judged }}, nil
}

func (c *chooser) submitUnseen(ctx context.Context) error {
	// Return would cancel: the browser makes that the default, against held keys.
	accept := desktop.Key("o")
	if c.saves {
		accept = "s"
	}
	strokes := slices.Concat([][]desktop.Event{keyStroke(desktop.Control, "l"), keyStroke(desktop.Control, "a")},
		textStrokes(c.Path, 0), [][]desktop.Event{keyStroke(0, "forwarddelete")})
	send := func(strokes ...[]desktop.Event) error {
		return c.send(ctx, func() (plan, error) {
			routes, err := c.keying(ctx, nil, func(context.Context) [][]desktop.Event { return strokes })
			return plan{routes: routes}, err
		})
	}
	if err := send(strokes...); err != nil {
		return err
	}
	// Its button is enabled some time after the last key, which nothing announces.
	if !desktop.Sleep(ctx, firstEffect) {
		return ctx.Err()
	}
	// A list of completions would take the key for itself. Escape would close
	// the dialog along with it.
	if c.until(ctx, 0, func() bool { return c.countPopups(ctx) > 0 }) {
		if err := send(keyStroke(0, "right")); err != nil {
			return err
		}
	}
	if !c.until(ctx, stepWait, func() bool { return c.countPopups(ctx) == 0 }) || !c.dialog.isOpen(c.before) || c.prompt() != nil {
		return stuck(ctx, "the dialog is no longer in front, so the path was not accepted")
	}
	return send(keyStroke(desktop.Alt, accept))
}

// confirmUnseen judges an open dialog that has closed. Its field could not be read
// back, so the app has to show the file's name.
func (c *chooser) confirmUnseen(ctx context.Context) error {
	c.judged = verdict{state: receipts.DispatchedUnverified, detail: "the dialog has closed, but the app does not show the file's name"}
	if c.until(ctx, cmp.Or(c.WaitFor.Std(), firstEffect+c.before.Lag), func() bool { return see.CountText(c.before, filepath.Base(c.Path)) > c.mentions }) {
		c.judged = confirmed
	}
	return nil
}
