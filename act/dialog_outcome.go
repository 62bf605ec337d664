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
	"github.com/deskhand/deskhand/snapshot"
)

// awaitOutcome waits until the dialog has closed and a saved file is there.
func (c *chooser) awaitOutcome(ctx context.Context) error {
	var answered desktop.Handle
	for {
		var prompt *dialog
		ended := c.until(ctx, cmp.Or(c.WaitFor.Std(), stepWait), func() bool {
			if prompt = c.prompt(); prompt != nil && prompt.Handle == answered {
				prompt = nil
			}
			if c.saves {
				c.saved = c.existing.written(c.Path)
			}
			if c.dialog.isOpen(c.before) {
				return prompt != nil
			}
			return len(c.Answers) == 0 && (!c.saves || c.saved != "") || prompt != nil && c.isAsking(prompt)
		})
		switch open := c.dialog.isOpen(c.before); {
		case ended && !open && prompt != nil && len(c.Answers) > 0:
			if err := c.reply(ctx, prompt); err != nil {
				return err
			}
			answered = prompt.Handle
			continue
		case !open && c.saved != "":
			c.judged = verdict{state: receipts.ConfirmedChange, detail: "saved " + desktop.Quote(c.saved)}
			return nil
		case !open && !c.saves && c.accept == "":
			return c.confirmUnseen(ctx)
		case !open && !c.saves:
			c.judged = confirmed
			return nil
		case !ended && open:
			return stuck(ctx, "the dialog is still open")
		case !ended:
			return stuck(ctx, "the dialog has closed, but no file has been written there yet")
		case answered != "" || !c.asksToReplace(prompt):
			return desktop.Errorf(desktop.TargetBlocked, "%s has opened, and waits for an answer", prompt.Describe()).
				WithHint("read it in the changes, and answer with `deskhand dialog click BUTTON --snapshot latest`")
		case !c.Overwrite:
			return c.decline(ctx, prompt)
		}
		answered = prompt.Handle
		if err := c.press(ctx, prompt.first(isButton, replaceLabels...).Handle); err != nil {
			return err
		}
	}
}

// isAsking tells a question from a progress dialog, which has one button at most.
func (c *chooser) isAsking(prompt *dialog) bool {
	return len(prompt.those(isButton)) > 1 || len(c.Answers) > 0 && prompt.first(isButton, see.FoldLabel(c.Answers[0])) != nil
}

// reply gives the caller's next answer to a question that has followed the dialog.
func (c *chooser) reply(ctx context.Context, prompt *dialog) error {
	button, err := prompt.named(isButton, "button", c.Answers[0])
	if err != nil {
		return err
	}
	c.Answers = c.Answers[1:]
	return c.press(ctx, button.Handle)
}

// asksToReplace recognises the question about a file that is known to be there.
func (c *chooser) asksToReplace(prompt *dialog) bool {
	known := c.existing
	if !c.Overwrite {
		// It may have been made a moment ago.
		known, _ = readNamesakes(c.Path)
	}
	namesFile := func(e *snapshot.Element) bool {
		return slices.ContainsFunc(known.paths(), func(path string) bool { return strings.Contains(e.Name+e.Value, filepath.Base(path)) })
	}
	return c.saves && prompt.first(isButton, replaceLabels...) != nil && prompt.first(isButton, keepLabels...) != nil &&
		(namesFile(prompt.Element) || len(prompt.those(namesFile)) > 0)
}

func (c *chooser) decline(ctx context.Context, prompt *dialog) error {
	if err := c.press(ctx, prompt.first(isButton, keepLabels...).Handle); err != nil {
		return err
	}
	c.until(ctx, stepWait, func() bool { return !prompt.isOpen(c.before) })
	return desktop.Errorf(FileExists, "the dialog asked to replace a file, and was told not to").WithHint("choose another name, or add --overwrite")
}
