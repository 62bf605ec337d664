package act

import (
	"cmp"
	"context"
	"math"
	"strconv"
	"strings"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/see"
	"github.com/deskhand/deskhand/snapshot"
)

// SetValue is the arguments of `set-value`.
type SetValue struct {
	Value *string `json:"value" arg:"VALUE" required:"true" help:"text, a number, an option, or true or false"`
	On    string  `json:"on" required:"true" help:"element ID or label"`
	Options
}

// Place is the element to set.
func (s SetValue) Place() (Place, error) { return required(parseElement(s.On)) }

// Validate refuses a value that no element could take.
func (s SetValue) Validate() error {
	if s.Value == nil {
		return invalid("no value is given", `give one, or "" to empty a field`)
	}
	return cmp.Or(checkText(*s.Value), errorOf(s.Place()), s.Options.Validate())
}

func hasValue(e *snapshot.Element) bool {
	return takesText(e) || see.IsToggle(e) || e.Range != nil || e.Role == desktop.RoleComboBox
}

// SetValue sets a field, cell, checkbox, slider or combo box, and reads it back.
func (a *Actor) SetValue(ctx context.Context, session string, s SetValue) (*Result, error) {
	place, err := s.Place()
	if err != nil {
		return nil, err
	}
	return a.perform(ctx, session, "set-value", s.Options, []Place{place}, func(ctx context.Context, t *attempt) (plan, error) {
		on, err := t.find(ctx, place, hasValue)
		if err != nil {
			return plan{}, err
		}
		return t.planValue(ctx, on, *s.Value)
	})
}

func (t *attempt) planValue(ctx context.Context, on *target, value string) (plan, error) {
	switch e := on.element; {
	case e.Role == desktop.RoleComboBox:
		return t.planChoice(ctx, on, value)
	case e.Role == desktop.RoleCell && e.State.Has(desktop.Editable):
		return t.planCell(ctx, on, value)
	case e.Range != nil && e.Role != desktop.RoleProgress:
		return t.planNumber(ctx, on, value)
	case takesText(e):
		if e.Role != desktop.RoleTextArea && strings.ContainsAny(value, "\r\n") {
			return plan{}, invalid(on.shown.Describe()+" holds one line", "leave out the line break, or use `type --submit`")
		}
		return t.planEntry(ctx, on, true, entry{text: value, replace: true})
	case see.IsToggle(e):
		return t.planState(on, value, desktop.Checked)
	case e.Role == desktop.RoleTab || e.Role == desktop.RoleRow:
		return t.planState(on, value, desktop.Selected)
	}
	return plan{}, desktop.Errorf(desktop.Unsupported, "%s has no value to set", on.shown.Describe()).WithHint("use `deskhand click`")
}

// readBack makes a check of a live read of one element.
func (t *attempt) readBack(on *target, judge func(now *desktop.Node) verdict) check {
	return func(ctx context.Context, after *see.Look) verdict {
		live, err := t.platform.Reader.ReadElement(ctx, on.window, on.element.Handle)
		if err != nil {
			// Setting a value can close its window.
			return t.anyEvidence(ctx, after)
		}
		return judge(live)
	}
}

var unchanged = verdict{state: receipts.SuspectedNoop, detail: "the value did not change"}

func (t *attempt) planState(on *target, value string, state desktop.State) (plan, error) {
	want, known := map[string]bool{"true": true, "on": true, "yes": true, "1": true, "false": false, "off": false, "no": false, "0": false}[strings.ToLower(value)]
	holds := func(now desktop.State) bool { return now.Has(state) == want && !now.Has(desktop.Mixed) }
	switch e := on.element; {
	case !known:
		return plan{}, invalid(on.shown.Describe()+" is either on or off", "give true or false")
	case holds(e.State):
		return plan{}, nil
	case !want && (state == desktop.Selected || e.Role == desktop.RoleRadioButton):
		return plan{}, invalid(on.shown.Describe()+" is turned off by choosing another", "set that one to true")
	}
	return plan{t.clickRoutes(on), t.readBack(on, func(now *desktop.Node) verdict {
		switch {
		case holds(now.State):
			return confirmed
		case now.State.Has(desktop.Mixed) != on.element.State.Has(desktop.Mixed):
			return verdict{state: receipts.Partial, detail: "it has three states, and went to the third; set it once more"}
		}
		return unchanged
	})}, nil
}

func parseNumber(text string) (float64, bool) {
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return number, err == nil && !strings.ContainsAny(text, "xXnN_pP") && !math.IsInf(number, 0)
}

func (t *attempt) planNumber(ctx context.Context, on *target, value string) (plan, error) {
	want, ok := parseNumber(value)
	if !ok {
		return plan{}, invalid(on.shown.Describe()+" holds a number", "give one such as 12 or 0.5")
	}
	live, err := t.platform.Reader.ReadElement(ctx, on.window, on.element.Handle)
	if err != nil {
		return plan{}, err
	}
	span := on.element.Range
	if live.Range != nil {
		span = live.Range
	}
	is := func(now *desktop.Node) bool {
		return now.Range != nil && now.Value != "" && desktop.FormatNumber(now.Range.Current) == desktop.FormatNumber(want)
	}
	switch {
	case span.Max > span.Min && (want < span.Min || want > span.Max):
		return plan{}, invalid(value+" is out of the range of "+on.shown.Describe(), "give "+desktop.FormatNumber(span.Min)+" to "+desktop.FormatNumber(span.Max))
	case is(live):
		return plan{}, nil
	}
	routes := []route{t.accessibility(on, desktop.Action{Verb: desktop.VerbSetNumber, Number: want})}
	if takesText(on.element) {
		typed, err := t.planEntry(ctx, on, true, entry{text: value, replace: true})
		if err != nil {
			return plan{}, err
		}
		routes = append(routes, typed.routes...)
	}
	return plan{routes, t.readBack(on, func(now *desktop.Node) verdict {
		switch {
		case is(now):
			return confirmed
		case now.Value == live.Value:
			return unchanged
		}
		return verdict{state: receipts.Partial, detail: "it holds " + quoteShort(now.Value) + " instead"}
	})}, nil
}

// planCell sets a spreadsheet's cell. A number needs no keys.
func (t *attempt) planCell(ctx context.Context, on *target, value string) (plan, error) {
	if strings.ContainsAny(value, "\r\n\t") {
		return plan{}, invalid("a tab or line break would leave the cell", "set one cell at a time, or use `paste`")
	}
	// A formula may show this very number, so equal text alone proves nothing to do.
	planned, err := t.planEntry(ctx, on, true, entry{text: value, replace: true, submit: value != ""})
	if number, ok := parseNumber(value); ok && err == nil && desktop.FormatNumber(number) == value {
		planned.routes = append([]route{t.accessibility(on, desktop.Action{Verb: desktop.VerbSetNumber, Number: number})}, planned.routes...)
	}
	return planned, err
}
