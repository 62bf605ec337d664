package act

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/snapshot"
)

// The most text that one action enters: in bytes, and by keys in characters.
const (
	MaxTextBytes = 4 << 20
	mostKeyed    = 20_000
)

// Type is the arguments of `type`.
type Type struct {
	Text   string           `json:"text,omitempty" arg:"TEXT" help:"the text, taken literally"`
	On     string           `json:"on,omitempty" help:"element ID or label (default the focus)"`
	Clear  bool             `json:"clear,omitempty" help:"replace what is there"`
	Submit bool             `json:"submit,omitempty" help:"press Return after it"`
	Delay  desktop.Duration `json:"delay,omitempty" mcp:"-" help:"send keys, with this pause after each"`
	Options
}

// Place is the field, if one is named.
func (y Type) Place() (Place, error) { return parseElement(y.On) }

// Validate refuses text that cannot be typed.
func (y Type) Validate() error {
	if y.Text == "" && !y.Clear && !y.Submit {
		return invalid("there is nothing to type", "give the text, or --clear to empty a field")
	}
	return cmp.Or(checkText(y.Text), errorOf(y.Place()), checkDuration(y.ExtraTime()), y.Options.Validate())
}

// ExtraTime is what a long text adds to the deadline.
func (y Type) ExtraTime() time.Duration {
	const perKey = 5 * time.Millisecond
	return y.Options.ExtraTime() + time.Duration(min(utf8.RuneCountInString(y.Text), mostKeyed))*(y.Delay.Std()+perKey)
}

func checkText(text string) error {
	if len(text) > MaxTextBytes {
		return desktop.Errorf(desktop.LimitExceeded, "the text is over %d bytes", MaxTextBytes).WithHint("enter it in parts")
	}
	if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\r' && r != '\t' }) {
		return invalid("the text holds a control character, or is not UTF-8", "use `press` for keys such as escape")
	}
	return nil
}

// entry is text to be put into a field.
type entry struct {
	text    string
	replace bool
	submit  bool
	delay   time.Duration
}

// Type enters text at the caret.
func (a *Actor) Type(ctx context.Context, session string, y Type) (*Result, error) {
	place, err := y.Place()
	if err != nil {
		return nil, err
	}
	return a.perform(ctx, session, "type", y.Options, []Place{place}, func(ctx context.Context, t *attempt) (plan, error) {
		on, named, err := t.findField(ctx, place)
		if err != nil {
			return plan{}, err
		}
		return t.planEntry(ctx, on, named, entry{y.Text, y.Clear, y.Submit, y.Delay.Std()})
	})
}

// findField finds where text is to go: the named field, or else the focused one,
// or else the only one. It is nil when only the keyboard can find out.
func (t *attempt) findField(ctx context.Context, place Place) (on *target, named bool, err error) {
	if place.given() {
		if on, err = t.find(ctx, place, takesText); err != nil {
			return nil, false, err
		}
		on, err = t.innerField(ctx, on)
		return on, true, err
	}
	t.intent.Window = t.keyWindow()
	if err := cmp.Or(t.checkPrompts(), t.checkFocus(ctx)); err != nil {
		return nil, false, err
	}
	field := t.snap.View.Focus()
	if field == nil {
		fields := slices.DeleteFunc(slices.Collect(t.snap.View.All()), func(e *snapshot.Element) bool {
			return !takesText(e) || e.Blocked || e.State.Has(desktop.Disabled)
		})
		if len(fields) == 1 && t.before.Focus() == nil {
			field, named = fields[0], true
		}
	}
	if field == nil || !takesText(field) {
		return nil, false, nil
	}
	if on, err = t.recheck(ctx, field); err == nil {
		t.about(on)
	}
	return on, named, err
}

// innerField goes from a combo box to the text field inside it, if it has one.
func (t *attempt) innerField(ctx context.Context, on *target) (*target, error) {
	if on.element.Role != desktop.RoleComboBox {
		return on, nil
	}
	inner := t.before.First(func(e *snapshot.Element) bool {
		return e.Role == desktop.RoleTextField && e.Parent >= 0 && t.before.Elements[e.Parent].Handle == on.element.Handle
	})
	if inner == nil {
		return on, nil
	}
	return t.recheck(ctx, inner)
}

// planEntry plans to put text into a field: by insertion, or else by keys. named
// says that the field may have to be given the focus.
func (t *attempt) planEntry(ctx context.Context, on *target, named bool, e entry) (plan, error) {
	e.text = strings.ReplaceAll(strings.ReplaceAll(e.text, "\r\n", "\n"), "\r", "\n")
	t.intent.Characters = utf8.RuneCountInString(e.text)
	t.private = []string{e.text}
	if on == nil {
		if t.subject = counted(t.intent.Characters, "character"); !t.opts.Foreground && !t.canAimEvents(ctx) {
			return plan{}, desktop.Errorf(desktop.ForegroundRequired, "the snapshot shows no focused field, so only real keys can find one").
				WithHint("name the field with --on, or add --foreground")
		}
	} else if field := on.element; !field.State.Has(desktop.Editable) && (field.Role == desktop.RoleTextField || field.Role == desktop.RoleTextArea) {
		return plan{}, desktop.Errorf(desktop.ElementDisabled, "%s is read-only", on.shown.Describe()).WithHint("choose a field that can be edited")
	} else if !takesText(field) && field.Role != desktop.RoleComboBox && field.Role.IsControl() {
		return plan{}, invalid(on.shown.Describe()+" takes no text", "use `click` or `set-value` on it, or `press --on` for keys")
	}
	if e.submit {
		t.intent.Chords = []desktop.Chord{{Key: "return"}}
	}
	edit := &edit{attempt: t, entry: e}
	var planned plan
	if on != nil {
		edit.aimChecked(ctx, on)
		// Outside a text area, a line break or tab is a key and not a character.
		literal := on.element.Role == desktop.RoleTextArea || !strings.ContainsAny(e.text, "\n\t")
		if e.replace && !e.submit && edit.readable && edit.was.Content == e.text {
			return plan{}, nil
		}
		if literal && !e.submit && e.delay == 0 {
			planned.routes = []route{{receipts.AccessibilityValue, edit.insert}}
		}
	}
	if t.intent.Characters <= mostKeyed {
		keyed := on
		if !named {
			keyed = nil
		}
		routes, err := t.keying(ctx, keyed, edit.strokes)
		if err != nil {
			return plan{}, err
		}
		planned.routes = append(planned.routes, routes...)
	} else {
		planned.routes = append(planned.routes, route{receipts.AccessibilityValue, func(context.Context) error {
			return desktop.Errorf(desktop.LimitExceeded, "this field takes text only by keys, and that is over %d characters", mostKeyed).WithHint("use `deskhand paste`")
		}})
	}
	planned.check = edit.check
	if on == nil || !edit.readable {
		return planned.unlessUnobserved(t), nil
	}
	return planned, nil
}
