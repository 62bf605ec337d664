package act

import (
	"cmp"
	"context"
	"slices"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/see"
	"github.com/deskhand/deskhand/snapshot"
)

// DialogList is the reply of `dialog list`.
type DialogList struct {
	see.Result
	Title   string   `json:"title"`
	Buttons []string `json:"buttons"`
}

// ListDialog reads the dialog in front of a window, and keeps a snapshot.
func ListDialog(ctx context.Context, observer *see.Observer, session string, target see.Target) (DialogList, error) {
	look, err := observer.LookFor(ctx, target, see.LookOptions{})
	if err != nil {
		return DialogList{}, err
	}
	d, err := dialogOf(look.View)
	if err != nil {
		return DialogList{}, err
	}
	seen, err := observer.See(ctx, session, see.Request{Target: see.Target{WindowID: look.Window().ID}})
	if err != nil {
		return DialogList{}, err
	}
	list := DialogList{Result: seen, Title: d.Name, Buttons: []string{}}
	// What is behind the dialog is left out, but never something in front of it.
	behind := map[snapshot.ElementID]bool{}
	for e := range look.All() {
		behind[e.ID] = e != d.Element
	}
	for _, e := range d.parts {
		behind[e.ID] = false
	}
	list.Elements = slices.DeleteFunc(list.Elements, func(e see.Element) bool { return behind[e.ID] })
	for _, e := range list.Elements {
		if e.Role == desktop.RoleButton && e.Label != "" {
			list.Buttons = append(list.Buttons, e.Label)
		}
	}
	list.Count = len(list.Elements)
	return list, nil
}

// DialogClick is the arguments of `dialog click`.
type DialogClick struct {
	Button string `json:"button" arg:"BUTTON" required:"true" help:"a button's whole label, or its ID"`
	Options
}

func placeOfID(text string) []Place {
	if id, isID := snapshot.ParseElementID(text); isID {
		return []Place{{id: id}}
	}
	return nil
}

// DialogClick presses a button of the dialog that the snapshot showed.
func (a *Actor) DialogClick(ctx context.Context, session string, c DialogClick) (*Result, error) {
	return a.perform(ctx, session, "dialog click", c.Options, placeOfID(c.Button), func(ctx context.Context, t *attempt) (plan, error) {
		d, live, err := t.findDialog()
		if err != nil {
			return plan{}, err
		}
		if d.question() != live.question() {
			return plan{}, stale("%s no longer says what the snapshot showed", d.Describe())
		}
		button, err := d.named(isButton, "button", c.Button)
		if err != nil {
			return plan{}, err
		}
		on, err := t.use(ctx, button)
		if err != nil {
			return plan{}, err
		}
		return plan{routes: t.clickRoutes(on)}, nil
	})
}

// DialogInput is the arguments of `dialog input`.
type DialogInput struct {
	Text  string `json:"text,omitempty" arg:"TEXT" help:"the text, taken literally"`
	Field string `json:"field,omitempty" help:"a field's label or ID (default the only or focused one)"`
	Index *int   `json:"index,omitempty" mcp:"-" help:"the field's position, from 0"`
	Clear bool   `json:"clear,omitempty" help:"replace what is there"`
	Options
}

// Validate refuses text that cannot be typed.
func (n DialogInput) Validate() error {
	if n.Field != "" && n.Index != nil {
		return invalid("--field and --index exclude each other", "give one of them")
	}
	return Type{Text: n.Text, Clear: n.Clear, Options: n.Options}.Validate()
}

func (n DialogInput) field(d *dialog) (*snapshot.Element, error) {
	fields := d.those(isField)
	focused := slices.IndexFunc(fields, func(e *snapshot.Element) bool { return e.State.Has(desktop.Focused) })
	switch {
	case n.Field != "":
		return d.named(takesText, "field", n.Field)
	case n.Index != nil && *n.Index >= 0 && *n.Index < len(fields):
		return fields[*n.Index], nil
	case n.Index != nil, len(fields) == 0:
		return nil, desktop.Errorf(desktop.ElementNotFound, "the dialog has %s", counted(len(fields), "text field")).WithHint("run `deskhand dialog list`")
	case len(fields) == 1, focused >= 0:
		return fields[max(focused, 0)], nil
	}
	return nil, desktop.Errorf(desktop.AmbiguousTarget, "the dialog has %d text fields", len(fields)).
		WithCandidates(describeElements(fields)).WithHint("choose one with --field")
}

// DialogInput enters text in a field of the dialog that the snapshot showed.
func (a *Actor) DialogInput(ctx context.Context, session string, n DialogInput) (*Result, error) {
	return a.perform(ctx, session, "dialog input", n.Options, placeOfID(n.Field), func(ctx context.Context, t *attempt) (plan, error) {
		d, _, err := t.findDialog()
		if err != nil {
			return plan{}, err
		}
		field, err := n.field(d)
		if err != nil {
			return plan{}, err
		}
		on, err := t.use(ctx, field)
		if err != nil {
			return plan{}, err
		}
		return t.planEntry(ctx, on, true, entry{text: n.Text, replace: n.Clear})
	})
}

// DialogDismiss is the arguments of `dialog dismiss`.
type DialogDismiss struct {
	Force bool `json:"force,omitempty" mcp:"-" help:"press Escape instead"`
	Options
}

// cancelLabels are the buttons that leave things as they are. "No" is not among
// them, since it often answers "save changes?".
var cancelLabels = []string{"cancel", "abbrechen", "annuler", "cancelar", "not now", "dismiss", "close", "schließen", "fermer", "cerrar"}

// DialogDismiss cancels the dialog that the snapshot showed.
func (a *Actor) DialogDismiss(ctx context.Context, session string, r DialogDismiss) (*Result, error) {
	return a.perform(ctx, session, "dialog dismiss", r.Options, nil, func(ctx context.Context, t *attempt) (planned plan, err error) {
		d, _, err := t.findDialog()
		if err != nil {
			return plan{}, err
		}
		w, _ := t.before.WindowByID(d.Window)
		switch button := d.first(isButton, cancelLabels...); {
		case !r.Force && button != nil:
			on, err := t.use(ctx, button)
			if err != nil {
				return plan{}, err
			}
			planned.routes = t.clickRoutes(on)
		case !r.Force && d.Parent < 0:
			t.intent.Window, t.subject = w, d.Describe()
			planned.routes = []route{{receipts.NativeFramework, func(ctx context.Context) error { return t.platform.Windows.CloseWindow(ctx, w) }}}
		default:
			if planned, err = t.planChords(ctx, nil, []desktop.Chord{{Key: "escape"}}, 0, 0); err != nil {
				return plan{}, err
			}
		}
		t.opts.WaitFor = cmp.Or(t.opts.WaitFor, desktop.Duration(longestSettle))
		planned.check = func(_ context.Context, after *see.Look) verdict {
			switch {
			case after == nil:
				return unverified
			case d.isOpen(after):
				return verdict{state: receipts.SuspectedNoop, detail: "the dialog is still open"}
			}
			return confirmed
		}
		return planned.unlessUnobserved(t), nil
	})
}
