package act

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/see"
	"github.com/deskhand/deskhand/snapshot"
)

// Click is the arguments of `click`.
type Click struct {
	On        string `json:"on,omitempty" arg:"TARGET" help:"element ID or label"`
	At        string `json:"at,omitempty" help:"x,y in the snapshot's image"`
	Double    bool   `json:"double,omitempty" help:"double click"`
	Triple    bool   `json:"triple,omitempty" mcp:"-" help:"triple click"`
	Right     bool   `json:"right,omitempty" help:"right click"`
	Middle    bool   `json:"middle,omitempty" mcp:"-" help:"middle click"`
	LongPress bool   `json:"long_press,omitempty" mcp:"-" help:"hold the button for 1.2 s"`
	Modifiers string `json:"modifiers,omitempty" help:"keys to hold, as in shift,mod"`
	Coordinates
	Options
}

// Place is the target.
func (c Click) Place() (Place, error) { return required(parseOnOrAt(c.On, c.At, c.Coordinates)) }

// Validate refuses a malformed click.
func (c Click) Validate() error {
	if see.Count(c.Double, c.Triple, c.Right, c.Middle, c.LongPress) > 1 {
		return invalid("--double, --triple, --right, --middle and --long-press exclude each other", "give one of them")
	}
	return cmp.Or(errorOf(c.Place()), checkModifiers(c.Modifiers), c.Options.Validate())
}

func parseModifiers(list string, mod desktop.Modifiers) (desktop.Modifiers, error) {
	return desktop.ParseModifiers(strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == '+' }), mod)
}

// anyMod stands for "mod" while arguments are checked, before the platform is known.
const anyMod = desktop.Modifiers(1 << 7)

func checkModifiers(list string) error {
	_, err := parseModifiers(list, anyMod)
	return err
}

func (c Click) events(at desktop.Point) []desktop.Event {
	const longPress = 1200 * time.Millisecond
	switch {
	case c.Double:
		return clickEvents(at, desktop.LeftButton, 2, dwell)
	case c.Triple:
		return clickEvents(at, desktop.LeftButton, 3, dwell)
	case c.Right:
		return clickEvents(at, desktop.RightButton, 1, dwell)
	case c.Middle:
		return clickEvents(at, desktop.MiddleButton, 1, dwell)
	case c.LongPress:
		return clickEvents(at, desktop.LeftButton, 1, longPress)
	}
	return plainClick(at)
}

// Click clicks an element or a coordinate.
func (a *Actor) Click(ctx context.Context, session string, c Click) (*Result, error) {
	place, err := c.Place()
	if err != nil {
		return nil, err
	}
	modifiers, err := parseModifiers(c.Modifiers, a.platform.Mod)
	if err != nil {
		return nil, err
	}
	return a.perform(ctx, session, "click", c.Options, []Place{place}, func(ctx context.Context, t *attempt) (plan, error) {
		on, err := t.find(ctx, place, nil)
		if err != nil {
			return plan{}, err
		}
		quietly := on
		if place.isPoint {
			if quietly, err = t.controlUnder(on); err != nil {
				return plan{}, err
			}
		}
		var planned plan
		switch {
		case quietly == nil || modifiers != 0 || c.Triple || c.Middle || c.LongPress:
		case c.Double && !place.isPoint:
			planned.routes = []route{t.verb(on, desktop.VerbOpen)}
		case c.Right && !place.isPoint:
			planned.routes = []route{t.verb(on, desktop.VerbShowMenu)}
		case !c.Double && !c.Right:
			planned.routes = t.quietClick(quietly)
			if takesText(quietly.element) {
				planned.check = t.focusOrEvidence(on)
			}
		}
		if planned.check == nil && on.element != nil && on.element.State.Has(desktop.Offscreen) {
			planned.check = t.evidenceAround(ctx, on)
		}
		planned.routes = append(planned.routes, t.pointing(on, modifiers, c.events)...)
		return planned, nil
	})
}

// controlUnder finds the control that a coordinate stands for, if it is one for
// which the exact point cannot matter. Any control there is named in the
// receipt, so that the policy sees a button however it is reached.
func (t *attempt) controlUnder(at *target) (*target, error) {
	e := t.controlAt(at.point, at.window.ID)
	if e == nil {
		return nil, nil
	}
	control := &target{window: at.window, element: e, shown: e}
	if e.State.Has(desktop.Disabled) {
		return nil, desktop.Errorf(desktop.ElementDisabled, "%s at that point is disabled", e.Describe()).WithHint("do first whatever enables it")
	}
	t.intent.Role, t.intent.Label = e.Role, e.Name
	switch e.Role {
	case desktop.RoleButton, desktop.RoleToggleButton, desktop.RoleCheckbox, desktop.RoleRadioButton, desktop.RoleMenuItem:
		// Part of it may be scrolled out of view, under something else.
		if !t.clipped(control).Contains(at.point) || t.opensAbove(e) {
			return nil, nil
		}
		t.subject += " on " + e.Describe()
		return control, nil
	default:
		return nil, nil
	}
}

func takesText(e *snapshot.Element) bool {
	return e.Role == desktop.RoleTextField || e.Role == desktop.RoleTextArea || e.Role == desktop.RoleSpinButton ||
		e.Role == desktop.RoleTerminal || e.State.Has(desktop.Editable)
}

// quietClick gives the accessibility routes that do what one click on an element does.
func (t *attempt) quietClick(on *target) []route {
	switch e := on.element; {
	case takesText(e):
		return []route{t.verb(on, desktop.VerbFocus)}
	case e.Role == desktop.RoleRow || e.Role == desktop.RoleCell || e.Role == desktop.RoleTab:
		return []route{t.verb(on, desktop.VerbPress), t.verb(on, desktop.VerbSelect)}
	case e.Role == desktop.RoleSlider || e.Role == desktop.RoleCanvas:
		return nil
	}
	return []route{t.verb(on, desktop.VerbPress)}
}

// clickRoutes gives every route of a plain click.
func (t *attempt) clickRoutes(on *target) []route {
	return append(t.quietClick(on), t.pointing(on, 0, plainClick)...)
}

// focusOrEvidence judges a click on a field, whose whole purpose is the focus.
func (t *attempt) focusOrEvidence(on *target) check {
	return func(ctx context.Context, after *see.Look) verdict {
		if after != nil && on.element != nil && hasFocus(after, on.element.Handle) {
			if hasFocus(t.before, on.element.Handle) && !t.hasEvidence(after) {
				return unverified
			}
			return confirmed
		}
		return t.anyEvidence(ctx, after)
	}
}

// hasFocus reports whether an element, or one inside it, has the keyboard.
func hasFocus(look *see.Look, h desktop.Handle) bool {
	focus := look.Focus()
	if focus == nil {
		return false
	}
	for node := range look.Lineage(focus.Handle) {
		if node.Handle == h {
			return true
		}
	}
	return false
}
