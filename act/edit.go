package act

import (
	"context"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/see"
)

// edit is one entry of text, with what is needed to read it back.
type edit struct {
	*attempt
	entry
	// field is nil while it is not known where the text will go.
	field *target
	// was is the field's text, with the selection that the entry replaces.
	was      desktop.Text
	readable bool
	// moveCaret says that the field's own selection is not yet that one.
	moveCaret bool
	// quick is the field, if it can be replaced the quick way. holdsText says that
	// it was read back with the new text.
	quick     *desktop.Node
	holdsText bool
}

// aim decides where in a field the text goes. A field that has never had a caret
// reports it at the start, and there a person would expect to add to the end.
func (e *edit) aim(ctx context.Context, field *target) {
	text, readable := e.readText(ctx, field)
	e.aimInto(field, text, readable)
}

// aimChecked is [edit.aim] for a field that has only just passed its re-check.
// That has read all but the selection, which a replacement does not need.
func (e *edit) aimChecked(ctx context.Context, field *target) {
	if e.replace && e.checked != nil && e.checked.Handle == field.element.Handle {
		e.quick = e.checked
		e.aimInto(field, desktop.Text{Content: e.quick.Value}, true)
	} else {
		e.aim(ctx, field)
	}
}

func (e *edit) aimInto(field *target, text desktop.Text, readable bool) {
	// A terminal shows what its program makes of the keys, not the keys.
	e.field, e.was, e.readable = field, text, readable && field.element.Role != desktop.RoleTerminal
	end := utf8.RuneCountInString(e.was.Content)
	placed := e.placedCaret.Load()
	switch {
	case e.replace || field.element.Role == desktop.RoleCell:
		e.was.Selection = desktop.TextRange{End: end}
	case e.was.Selection.End == 0 && end > 0 && !field.element.State.Has(desktop.Focused) && (placed == nil || *placed != field.element.Handle):
		e.was.Selection, e.moveCaret = desktop.TextRange{Start: end, End: end}, true
	}
}

// expected is the field's text once the entry has arrived.
func (e *edit) expected() string {
	chars := []rune(e.was.Content)
	return string(chars[:min(e.was.Selection.Start, len(chars))]) + e.text + string(chars[min(e.was.Selection.End, len(chars)):])
}

func (e *edit) insert(ctx context.Context) error {
	if e.quick != nil {
		value, err := e.platform.Fields.SetField(ctx, e.field.window, e.quick, e.text)
		e.holdsText = value == e.text && value != ""
		return staleIfGone(e.field, err)
	}
	if e.replace {
		return e.do(ctx, e.field, desktop.Action{Verb: desktop.VerbSetText, Text: e.text})
	}
	if e.moveCaret {
		// If this fails, so does the insertion, and the keys place the caret anew.
		_ = e.do(ctx, e.field, desktop.Action{Verb: desktop.VerbSelectText, Range: e.was.Selection})
	}
	return e.do(ctx, e.field, desktop.Action{Verb: desktop.VerbInsertText, Text: e.text})
}

// strokes gives the keys of the entry, once its field has the focus.
func (e *edit) strokes(ctx context.Context) [][]desktop.Event {
	if focus := e.before.Focus(); e.field == nil && focus != nil && takesText(focus) {
		e.aim(ctx, &target{window: e.intent.Window, element: focus, shown: focus})
	}
	inCell := e.field != nil && e.field.element.Role == desktop.RoleCell
	var strokes [][]desktop.Event
	switch {
	case inCell && e.text == "" && e.replace:
		// Calc gives the earlier text of an emptied cell until the cursor has left it.
		return [][]desktop.Event{keyStroke(0, "forwarddelete"), keyStroke(0, "down")}
	case inCell:
		// Typing replaces a cell anyway, and there "select all" takes the sheet.
	case e.field != nil && e.field.element.Role == desktop.RoleSpinButton && !e.field.element.State.Has(desktop.Editable):
		// So it does a part of a date, where "select all" takes the page.
	case e.replace && e.text == "":
		strokes = append(strokes, keyStroke(e.platform.Mod, "a"), keyStroke(0, "delete"))
	case e.replace:
		strokes = append(strokes, keyStroke(e.platform.Mod, "a"))
	default:
		e.restoreSelection(ctx)
	}
	strokes = append(strokes, textStrokes(e.text, e.delay)...)
	if e.submit && inCell {
		// A sheet would commit its own completion of the text along with it.
		strokes = append(strokes, keyStroke(0, "forwarddelete"))
	}
	if e.submit {
		strokes = append(strokes, keyStroke(0, "return"))
	}
	return strokes
}

// restoreSelection undoes what getting the focus did to the caret: many fields
// then select all their text, which the first key would erase.
func (e *edit) restoreSelection(ctx context.Context) {
	if !e.readable {
		return
	}
	now, ok := e.readText(ctx, e.field)
	if !ok || now.Selection == e.was.Selection {
		return
	}
	if e.do(ctx, e.field, desktop.Action{Verb: desktop.VerbSelectText, Range: e.was.Selection}) == nil {
		for deadline := time.Now().Add(firstEffect); ; {
			if now, _ = e.readText(ctx, e.field); now.Selection == e.was.Selection || !e.waiter.Next(ctx, deadline) {
				break
			}
		}
	}
	e.was = now
}

// check reads the field back.
func (e *edit) check(ctx context.Context, after *see.Look) verdict {
	if !e.readable {
		return e.anyEvidence(ctx, after)
	}
	if e.holdsText && after == nil {
		return confirmed
	}
	now, ok := e.readText(ctx, e.field)
	inCell := e.field.element.Role == desktop.RoleCell
	// Return and Tab do what they do, and may leave any text behind.
	keysFollow := !inCell && (e.submit || e.field.element.Role != desktop.RoleTextArea && strings.ContainsAny(e.text, "\n\t"))
	switch {
	case !ok || keysFollow:
		return e.checkBeyondField(ctx, after)
	case now.Content == e.expected() && now.Content != e.was.Content, e.arrived(now):
		return confirmed
	case now.Content == e.expected():
		return verdict{state: receipts.DispatchedUnverified, detail: "the field holds that text, as it did before"}
	case inCell && !e.submit && after != nil && see.CountText(after, e.text) > see.CountText(e.before, e.text):
		return verdict{state: receipts.ConfirmedChange, detail: "the cell is still being edited; press return to commit it"}
	case now.Content == e.was.Content:
		return verdict{state: receipts.SuspectedNoop, detail: "the field's text did not change"}
	}
	return verdict{state: receipts.Partial, detail: "the field holds something else: " + excerptAround(now.Content, e.was.Selection.Start)}
}

// checkBeyondField confirms a submitted entry only by a change elsewhere: that
// the text is in the field does not show that Return did anything.
func (e *edit) checkBeyondField(ctx context.Context, after *see.Look) verdict {
	if after == nil {
		return unverified
	}
	if field := after.ByHandle(e.field.element.Handle); field == nil || field.Value == "" || !field.State.Has(desktop.Focused) {
		e.restless[e.field.element.Handle] = false
	} else {
		e.restless[field.Handle] = true
	}
	return e.anyEvidence(ctx, after)
}

// arrived recognises an entry that the app has dressed: a formula's result, an
// input mask's punctuation, a number's format, or a selected completion.
func (e *edit) arrived(now desktop.Text) bool {
	if now.Content == e.was.Content || e.text == "" {
		return false
	}
	expected := e.expected()
	if e.field.element.Role == desktop.RoleCell && strings.HasPrefix(e.text, "=") {
		return now.Content != ""
	}
	if e.field.element.Role == desktop.RoleCell || e.field.element.Role == desktop.RoleSpinButton {
		if want, isNumber := parseNumber(expected); isNumber {
			got, ok := parseNumber(now.Content)
			return ok && got == want
		}
	}
	// A point or a sign put into a number makes it another number.
	if want, isNumber := parseNumber(expected); isNumber {
		if got, ok := parseNumber(now.Content); ok && got != want && now.Selection.Start == now.Selection.End {
			return false
		}
	}
	length := utf8.RuneCountInString(expected)
	completed := strings.HasPrefix(now.Content, expected) && now.Selection == desktop.TextRange{Start: length, End: utf8.RuneCountInString(now.Content)}
	return completed || onlyAdds(expected, now.Content, func(r rune) bool { return unicode.IsPunct(r) || unicode.IsSpace(r) })
}

// onlyAdds reports whether got is all of want, with nothing but filler put in.
func onlyAdds(want, got string, filler func(rune) bool) bool {
	for _, char := range got {
		if next, size := utf8.DecodeRuneInString(want); size > 0 && next == char {
			want = want[size:]
		} else if !filler(char) {
			return false
		}
	}
	return want == ""
}

func excerptAround(text string, offset int) string {
	const lead = 20
	if chars := []rune(text); offset > lead && offset <= len(chars) {
		text = "…" + string(chars[offset-lead:])
	}
	return desktop.QuoteShort(text, 200)
}
