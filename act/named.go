package act

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/see"
)

// Named is the arguments of `action`.
type Named struct {
	Name string `json:"name" arg:"NAME" alias:"action" required:"true" help:"press, open, showMenu, focus, select, scrollIntoView, increment, decrement, or a native name"`
	On   string `json:"on" required:"true" help:"element ID or label"`
	Options
}

// Place is the element to act on.
func (n Named) Place() (Place, error) { return required(parseElement(n.On)) }

// Validate refuses a malformed action.
func (n Named) Validate() error { return cmp.Or(errorOf(n.Place()), n.Options.Validate()) }

var portableVerbs = []desktop.Verb{
	desktop.VerbPress, desktop.VerbOpen, desktop.VerbShowMenu, desktop.VerbFocus, desktop.VerbSelect,
	desktop.VerbScrollIntoView, desktop.VerbIncrement, desktop.VerbDecrement,
}

func sameAction(a, b string) bool {
	bare := func(name string) string { return strings.TrimPrefix(strings.ToLower(name), "ax") }
	return bare(a) == bare(b)
}

// Named performs an accessibility action by its portable or native name.
func (a *Actor) Named(ctx context.Context, session string, n Named) (*Result, error) {
	place, err := n.Place()
	if err != nil {
		return nil, err
	}
	return a.perform(ctx, session, "action", n.Options, []Place{place}, func(ctx context.Context, t *attempt) (plan, error) {
		on, err := t.find(ctx, place, nil)
		if err != nil {
			return plan{}, err
		}
		t.subject = desktop.Plain(n.Name) + " " + t.subject
		if at := slices.IndexFunc(portableVerbs, func(verb desktop.Verb) bool { return sameAction(string(verb), n.Name) }); at >= 0 {
			return t.planVerb(on, portableVerbs[at]), nil
		}
		names, err := t.platform.Reader.ReadActions(ctx, on.window, on.element.Handle)
		if err != nil {
			return plan{}, err
		}
		at := slices.IndexFunc(names, func(name string) bool { return sameAction(name, n.Name) })
		if at < 0 {
			for i, name := range names {
				names[i] = desktop.Quote(name)
			}
			return plan{}, desktop.Errorf(desktop.Unsupported, "%s has no action called %s", on.shown.Describe(), quoteShort(n.Name)).
				WithCandidates(names).WithHint("use one of its own actions, or a portable one such as press")
		}
		return plan{routes: []route{t.accessibility(on, desktop.Action{Verb: desktop.VerbNamed, Text: names[at]})}}, nil
	})
}

func (t *attempt) planVerb(on *target, verb desktop.Verb) plan {
	planned := plan{routes: []route{t.verb(on, verb)}}
	switch verb {
	case desktop.VerbFocus:
		if hasFocus(t.before, on.element.Handle) {
			return plan{}
		}
		planned.routes = append(planned.routes, t.realInputRoute(func(ctx context.Context) error {
			if err := t.activate(ctx, on.window, false); err != nil {
				return err
			}
			return t.moveFocus(ctx, on, desktop.Global)
		}))
		planned.check = t.reached(func(after *see.Look) bool { return hasFocus(after, on.element.Handle) })
	case desktop.VerbScrollIntoView:
		if !t.clipped(on).Empty() {
			return plan{}
		}
		planned.routes = append([]route{{receipts.AccessibilityAction, func(ctx context.Context) error { return t.scrollTo(ctx, on, desktop.Targeted) }}},
			t.realInputRoute(func(ctx context.Context) error {
				_, err := t.aim(ctx, on, desktop.Global)
				return err
			}))
		planned.check = t.reached(func(after *see.Look) bool { return after.ByHandle(on.element.Handle) != nil })
	default:
	}
	return planned.unlessUnobserved(t)
}
