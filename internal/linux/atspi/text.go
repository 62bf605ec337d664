package atspi

import (
	"context"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/deskhand/deskhand/desktop"
)

// ReadText implements desktop.Reader.
func (c *Client) ReadText(ctx context.Context, _ desktop.Window, h desktop.Handle) (desktop.Text, error) {
	var text desktop.Text
	err := c.withOwner(ctx, h, func(e element) error {
		var length *reply
		var selection func() desktop.TextRange
		if err := e.meet(func() { length, selection = e.property(e.object, textAPI, "CharacterCount"), e.selection() }); err != nil {
			return err
		}
		if e.role == rolePasswordText {
			return desktop.Errorf(desktop.Unsupported, "a password field's text is withheld").WithHint("judge it by what the app does next")
		}
		if !length.ok() && e.err() == nil {
			return desktop.Errorf(desktop.Unsupported, "this element has no text of its own").WithHint("read it with `deskhand see --root ID`")
		}
		text.Content = e.textOf(e.object, length.count(), 0)
		span := selection()
		text.Selection = desktop.TextRange{Start: e.characters(text.Content, span.Start), End: e.characters(text.Content, span.End)}
		text.Selection = e.trueSelection(text)
		return e.err()
	})
	return text, err
}

// selection asks for the selected span, in the toolkit's units.
func (e element) selection() func() desktop.TextRange {
	caret, selections := e.property(e.object, textAPI, "CaretOffset"), e.call(e.object, textAPI, "GetNSelections")
	return func() desktop.TextRange {
		if selections.count() > 0 {
			if ends := e.call(e.object, textAPI, "GetSelection", int32(0)).wait(); len(ends) == 2 {
				start, _ := ends[0].(int32)
				end, _ := ends[1].(int32)
				if start != end && min(start, end) >= 0 {
					return desktop.TextRange{Start: int(min(start, end)), End: int(max(start, end))}
				}
			}
		}
		at := max(caret.count(), 0)
		return desktop.TextRange{Start: at, End: at}
	}
}

// textOf reads the first units of an object's text. Rich text holds a mark for
// each paragraph or link in it, which is replaced by that child's text.
func (s *session) textOf(o object, units, depth int) string {
	if units == 0 {
		return ""
	}
	text := s.call(o, textAPI, "GetText", int32(0), int32(units)).text()
	const deepest = 16
	if !strings.Contains(text, embeddedObject) || depth > deepest {
		return text
	}
	pieces := strings.Split(text, embeddedObject)
	var whole strings.Builder
	for i, piece := range pieces {
		whole.WriteString(piece)
		if i == len(pieces)-1 {
			break
		}
		link := s.call(o, hypertextAPI, "GetLink", int32(i)).object()
		if link == "" {
			continue
		}
		child := s.call(link, hyperlinkAPI, "GetObject", int32(0)).object()
		if child == "" {
			continue
		}
		length, role := s.property(child, textAPI, "CharacterCount"), s.call(child, accessibleAPI, "GetRole").role()
		inner := s.textOf(child, length.count(), depth+1)
		if role == roleParagraph || role == roleSection || role == roleHeading {
			inner = strings.TrimSuffix(inner, "\n")
			if i > 0 || piece != "" {
				inner = "\n" + inner
			}
		}
		if role != rolePasswordText {
			whole.WriteString(inner)
		}
	}
	return whole.String()
}

// characters turns an offset in the toolkit's units into a count of characters.
func (s *session) characters(text string, offset int) int {
	if !s.toolkit.countsUTF16() {
		return min(offset, utf8.RuneCountInString(text))
	}
	count := 0
	for _, char := range text {
		if offset -= utf16.RuneLen(char); offset < 0 {
			break
		}
		count++
	}
	return count
}

// units is the length of text as the toolkit counts offsets.
func (s *session) units(text string) int {
	if s.toolkit.countsUTF16() {
		return len(utf16.Encode([]rune(text)))
	}
	return utf8.RuneCountInString(text)
}
