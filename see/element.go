package see

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/snapshot"
)

// Element is an element as replies give it.
type Element struct {
	ID     snapshot.ElementID `json:"id,omitempty"`
	Role   desktop.Role       `json:"role"`
	AXRole string             `json:"ax_role,omitempty"`
	Label  string             `json:"label,omitempty"`
	Value  string             `json:"value,omitempty"`
	// ValueLength counts the characters of a value that is cut or left out.
	ValueLength int                `json:"value_length,omitempty"`
	Min         *float64           `json:"min,omitempty"`
	Max         *float64           `json:"max,omitempty"`
	Bounds      desktop.Rect       `json:"bounds"`
	ParentID    snapshot.ElementID `json:"parent_id,omitempty"`
	// WindowID is set on a window or dialog that is not inside another.
	WindowID desktop.WindowID `json:"window_id,omitempty"`
	// Context is the text of the row or card that the element is in.
	Context    string `json:"context,omitempty"`
	Actionable bool   `json:"is_actionable"`
	Enabled    bool   `json:"is_enabled"`
	Checked    bool   `json:"is_checked,omitempty"`
	Focused    bool   `json:"is_focused,omitempty"`
	Selected   bool   `json:"is_selected,omitempty"`
	Settable   bool   `json:"is_value_settable,omitempty"`
	// States are those that are not the default, as the text form spells them.
	States []string `json:"states,omitempty"`
	// Above and Below count the children that are scrolled out of view.
	Above int `json:"hidden_above,omitempty"`
	Below int `json:"hidden_below,omitempty"`
	// Deeper counts the elements under this one that --depth left out.
	Deeper int `json:"hidden_deeper,omitempty"`
	// At and Confidence belong to text that OCR found.
	At         *desktop.Point `json:"at,omitempty"`
	Confidence float64        `json:"confidence,omitempty"`

	indent int
	// nameCut is how many fewer characters of the name than usual are printed.
	nameCut int
}

// Lengths at which the text of one element is cut.
const (
	longestName  = 400
	longestValue = 300
	// longestFocusedValue also holds for a text area.
	longestFocusedValue = 2000
)

var stateNames = []struct {
	state desktop.State
	name  string
}{
	{desktop.Secure, "secure"}, {desktop.Checked, "checked"}, {desktop.Mixed, "mixed"}, {desktop.Selected, "selected"},
	{desktop.Expanded, "expanded"}, {desktop.Collapsed, "collapsed"}, {desktop.Disabled, "disabled"}, {desktop.Focused, "focused"},
	{desktop.Modal, "modal"}, {desktop.Busy, "loading"}, {desktop.Offscreen, "offscreen"},
}

// present makes the public form of one of a view's elements.
func present(view *snapshot.View, e *snapshot.Element) Element {
	shown := Element{
		ID: e.ID, Role: e.Role, AXRole: e.NativeRole, Label: e.Name, Value: e.Value, ValueLength: e.ValueLength, Bounds: e.Bounds,
		Context: e.Context, Enabled: !e.State.Has(desktop.Disabled), Checked: e.State.Has(desktop.Checked),
		Focused: e.State.Has(desktop.Focused), Selected: e.State.Has(desktop.Selected), Above: e.Before, Below: e.After,
	}
	shown.Actionable = e.Role.IsControl() && shown.Enabled && !e.Blocked && view.Partial == ""
	shown.Settable = shown.Actionable && (e.State.Has(desktop.Editable) || e.Range != nil || e.Role == desktop.RoleComboBox || IsToggle(e))
	if e.Parent >= 0 {
		shown.ParentID = view.Elements[e.Parent].ID
	} else if w, _ := view.WindowByID(e.Window); Listable(w) && (e.Role == desktop.RoleWindow || e.Role == desktop.RoleDialog) {
		shown.WindowID = e.Window
	}
	if span(e) != [2]float64{} {
		shown.Min, shown.Max = &e.Range.Min, &e.Range.Max
	}
	limit := longestValue
	if shown.Focused || e.Role == desktop.RoleTextArea || e.Role == desktop.RoleTerminal {
		limit = longestFocusedValue
	}
	if length := utf8.RuneCountInString(e.Value); length > limit {
		shown.Value, shown.ValueLength = string([]rune(e.Value)[:limit]), max(length, e.ValueLength)
	}
	for _, known := range stateNames {
		if e.State.Has(known.state) {
			shown.States = append(shown.States, known.name)
		}
	}
	if (e.Role == desktop.RoleTextField || e.Role == desktop.RoleTextArea) && !e.State.Has(desktop.Editable|desktop.Disabled) {
		shown.States = append(shown.States, "readonly")
	}
	if e.Blocked && e.Parent < 0 {
		shown.States = append(shown.States, "blocked")
	}
	return shown
}

// IsToggle reports whether an element is either on or off.
func IsToggle(e *snapshot.Element) bool {
	return e.Role == desktop.RoleCheckbox || e.Role == desktop.RoleRadioButton || e.Role == desktop.RoleToggleButton ||
		e.State.Has(desktop.Checkable|desktop.Checked)
}

// String is the element's line, without its indent.
func (e Element) String() string {
	var line strings.Builder
	if e.At != nil {
		return fmt.Sprintf("ocr %s at %s", desktop.QuoteShort(e.Label, longestName), e.At)
	}
	line.WriteString(e.ID.String() + " " + string(e.Role))
	if e.Label != "" {
		limit := longestName - e.nameCut
		line.WriteString(" " + desktop.QuoteShort(e.Label, limit))
		if len(e.Label) > limit && utf8.RuneCountInString(e.Label) > limit {
			fmt.Fprintf(&line, " (cut: text --on %s)", e.ID)
		}
	}
	if e.WindowID != 0 {
		line.WriteString(" --window-id " + strconv.FormatUint(uint64(e.WindowID), 10))
	}
	switch {
	case e.Value != "" && e.ValueLength > 0:
		fmt.Fprintf(&line, " = %s (of %d characters: text --on %s)", desktop.Quote(e.Value+"…"), e.ValueLength, e.ID)
	case e.Value != "":
		line.WriteString(" = " + desktop.Quote(e.Value))
	case e.ValueLength > 0:
		fmt.Fprintf(&line, " = (%d characters)", e.ValueLength)
	}
	if e.Min != nil && e.Max != nil {
		line.WriteString(" (" + desktop.FormatNumber(*e.Min) + ".." + desktop.FormatNumber(*e.Max) + ")")
	}
	for _, state := range e.States {
		line.WriteString(" " + state)
	}
	var unseen []string
	for i, count := range []int{e.Above, e.Below, e.Deeper} {
		if count > 0 {
			unseen = append(unseen, fmt.Sprintf("+%d %s", count, [...]string{"above", "below", "deeper"}[i]))
		}
	}
	if unseen != nil {
		fmt.Fprintf(&line, " (%s: see --root %s)", strings.Join(unseen, ", "), e.ID)
	}
	return line.String()
}

// within shortens the value and then the name, until the line fits in room.
func (e Element) within(room int) Element {
	const leastName = 12
	for len(e.line())+len(e.inContext()) >= room {
		value, name := []rune(e.Value), min(utf8.RuneCountInString(e.Label), longestName-e.nameCut)
		switch {
		case len(value) > 0 && (len(value) > name || name <= leastName):
			e.Value, e.ValueLength = string(value[:len(value)/2]), max(e.ValueLength, len(value))
		case name > 1:
			e.nameCut = longestName - name/2
		default:
			e.Context, e.indent = "", 0
			return e
		}
	}
	return e
}

// deepestIndent keeps a deep tree from spending its budget on spaces.
const deepestIndent = 12

func (e Element) line() string {
	return strings.Repeat("  ", min(e.indent, deepestIndent)) + e.String()
}
