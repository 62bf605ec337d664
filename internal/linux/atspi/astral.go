package atspi

import (
	"unicode/utf16"

	"github.com/deskhand/deskhand/desktop"
)

// trueSelection undoes a fault of Chromium, which takes the ends of a selection
// for UTF-16 offsets although they count characters, and converts them again.
// Its caret is right, and is at one of the true ends.
func (e element) trueSelection(text desktop.Text) desktop.TextRange {
	reported := text.Selection
	if e.toolkit != chromium || reported.Start == reported.End {
		return reported
	}
	chars := []rune(text.Content)
	undo := func(offset int) int { return min(len(utf16.Encode(chars[:offset])), len(chars)) }
	span := desktop.TextRange{Start: undo(reported.Start), End: undo(reported.End)}
	if span == reported {
		return reported
	}
	if caret := e.property(e.object, textAPI, "CaretOffset").count(); caret != span.Start && caret != span.End {
		return reported
	}
	return span
}
