package act

import (
	"cmp"
	"context"
	"strings"
	"unicode/utf8"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/see"
)

// SelectText is the arguments of `select-text`.
type SelectText struct {
	Text   string `json:"text" arg:"TEXT" required:"true" help:"exact text that occurs once"`
	On     string `json:"on" required:"true" help:"element ID or label"`
	Prefix string `json:"prefix,omitempty" help:"the text just before it"`
	Suffix string `json:"suffix,omitempty" help:"the text just after it"`
	Type   string `json:"selection_type,omitempty" enum:"text,cursor_before,cursor_after" help:"what to leave (default text)"`
	Options
}

// Place is the field.
func (s SelectText) Place() (Place, error) { return required(parseElement(s.On)) }

// Validate refuses malformed arguments.
func (s SelectText) Validate() error {
	return cmp.Or(checkText(s.Prefix+s.Text+s.Suffix), errorOf(s.Place()), s.Options.Validate())
}

// span finds the range to select in a field's content.
func (s SelectText) span(content string) (desktop.TextRange, error) {
	whole := s.Prefix + s.Text + s.Suffix
	at := strings.Index(content, whole)
	switch {
	case at < 0:
		return desktop.TextRange{}, desktop.Errorf(desktop.ElementNotFound, "the field does not hold that text").
			WithHint("case and spaces count; read the field with `deskhand text --on ID`")
	case strings.Contains(content[at+1:], whole):
		return desktop.TextRange{}, desktop.Errorf(desktop.AmbiguousTarget, "the field holds that text more than once").
			WithHint("tell them apart with --prefix or --suffix")
	}
	start := utf8.RuneCountInString(content[:at+len(s.Prefix)])
	span := desktop.TextRange{Start: start, End: start + utf8.RuneCountInString(s.Text)}
	switch s.Type {
	case "cursor_before":
		span.End = span.Start
	case "cursor_after":
		span.Start = span.End
	}
	return span, nil
}

// SelectText selects text in a field, or puts the caret beside it.
func (a *Actor) SelectText(ctx context.Context, session string, s SelectText) (*Result, error) {
	place, err := s.Place()
	if err != nil {
		return nil, err
	}
	return a.perform(ctx, session, "select-text", s.Options, []Place{place}, func(ctx context.Context, t *attempt) (plan, error) {
		on, _, err := t.findField(ctx, place)
		if err != nil {
			return plan{}, err
		}
		was, ok := t.readText(ctx, on)
		if !ok {
			return plan{}, desktop.Errorf(desktop.Unsupported, "the text of %s cannot be read, or is a secret", on.shown.Describe()).
				WithHint("name a text field, or select all of it with `deskhand press mod+a`")
		}
		span, err := s.span(was.Content)
		if err != nil {
			return plan{}, err
		}
		if was.Selection == span {
			a.placedCaret.Store(&on.element.Handle)
			return plan{}, nil
		}
		selecting := t.accessibility(on, desktop.Action{Verb: desktop.VerbSelectText, Range: span})
		return plan{[]route{selecting}, func(ctx context.Context, _ *see.Look) verdict {
			switch now, ok := t.readText(ctx, on); {
			case !ok:
				return unverified
			case now == desktop.Text{Content: was.Content, Selection: span}:
				a.placedCaret.Store(&on.element.Handle)
				return confirmed
			case now == was:
				return verdict{state: receipts.SuspectedNoop, detail: "the selection did not change"}
			}
			return verdict{state: receipts.Partial, detail: "something else is selected"}
		}}, nil
	})
}
