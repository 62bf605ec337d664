package act

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/see"
	"github.com/deskhand/deskhand/snapshot"
)

// NoDialog is the code for a window that has no dialog open.
const NoDialog desktop.Code = "NO_ACTIVE_DIALOG"

// dialog is a dialog as one view shows it.
type dialog struct {
	*snapshot.Element
	parts []*snapshot.Element
}

// dialogOf finds the dialog that a person would answer next: the top modal one,
// or else the window itself, or else the only one.
func dialogOf(view *snapshot.View) (*dialog, error) {
	var open []*snapshot.Element
	for e := range view.All() {
		w, _ := view.WindowByID(e.Window)
		switch isRoot := e.Parent < 0 && w.Kind == desktop.DialogWindow; {
		case isRoot && w.ID == view.Window().ID:
			open = []*snapshot.Element{e}
		case isRoot, e.Role == desktop.RoleDialog && w.Kind != desktop.DialogWindow:
			open = append(open, e)
		}
	}
	if modal := see.TopModal(view); modal != nil {
		open = []*snapshot.Element{modal}
	}
	switch len(open) {
	case 0:
		return nil, desktop.Errorf(NoDialog, "%s has no dialog open", see.DescribeWindow(view.Window())).
			WithHint("`deskhand window list` shows every window and dialog")
	case 1:
		return dialogAt(view, open[0]), nil
	}
	return nil, desktop.Errorf(desktop.AmbiguousTarget, "%d dialogs are open", len(open)).WithCandidates(describeElements(open)).
		WithHint("name one with --window-title or --window-id")
}

func dialogAt(view *snapshot.View, root *snapshot.Element) *dialog {
	d := &dialog{Element: root}
	inside := map[*snapshot.Element]bool{root: true}
	for e := range view.All() {
		if e.Parent >= 0 && inside[&view.Elements[e.Parent]] {
			inside[e], d.parts = true, append(d.parts, e)
		}
	}
	return d
}

func describeElements(elements []*snapshot.Element) []string {
	found := make([]candidate, len(elements))
	for i, e := range elements {
		found[i].Element = e
	}
	return describeAll(found)
}

func (d *dialog) those(matches fits) []*snapshot.Element {
	return slices.DeleteFunc(slices.Clone(d.parts), func(e *snapshot.Element) bool { return e.Folded || !matches(e) })
}

func isButton(e *snapshot.Element) bool { return e.Role == desktop.RoleButton && e.Name != "" }

func isField(e *snapshot.Element) bool {
	return e.Role == desktop.RoleTextField || e.Role == desktop.RoleTextArea && e.State.Has(desktop.Editable)
}

// first finds the element with the first of these folded labels that any has.
// Of two, the later is in the row of buttons and the earlier in the title bar.
func (d *dialog) first(kind fits, labels ...string) *snapshot.Element {
	for _, label := range labels {
		if found := d.those(func(e *snapshot.Element) bool { return kind(e) && see.FoldLabel(e.Name) == label }); len(found) > 0 {
			return found[len(found)-1]
		}
	}
	return nil
}

// named finds the one element that has an ID, or exactly a label. A part of a
// label is not enough: "Save" is part of "Don't Save".
func (d *dialog) named(kind fits, noun, name string) (*snapshot.Element, error) {
	id, isID := snapshot.ParseElementID(name)
	plain := func(label string) string { return see.FoldLabel(strings.ReplaceAll(label, "’", "'")) }
	found := d.those(func(e *snapshot.Element) bool {
		return isID && e.ID == id || kind(e) && plain(e.Name) == plain(name)
	})
	switch len(found) {
	case 0:
		return nil, desktop.Errorf(desktop.ElementNotFound, "the dialog has no %s %s", noun, quoteShort(name)).
			WithCandidates(describeElements(d.those(kind))).WithHint("give a whole label, or an element ID")
	case 1:
		return found[0], nil
	}
	return nil, desktop.Errorf(desktop.AmbiguousTarget, "the dialog has %d of them", len(found)).
		WithCandidates(describeElements(found)).WithHint("give an element ID")
}

// question is what a dialog says, since an app may ask the next one in the same
// dialog. One that reports progress asks nothing, and a clock is no part of it.
func (d *dialog) question() string {
	var text strings.Builder
	for _, e := range d.parts {
		switch e.Role {
		case desktop.RoleProgress:
			return ""
		case desktop.RoleStaticText, desktop.RoleHeading:
			text.WriteString(clockTime().ReplaceAllString(e.Name, "") + "\n")
		default:
		}
	}
	return text.String()
}

// dialogIn is [dialogOf], where the flags may name one of several that are open.
func (t *attempt) dialogIn(view *snapshot.View) (*dialog, error) {
	found, err := dialogOf(view)
	if !desktop.HasCode(err, desktop.AmbiguousTarget) || !t.opts.Given() {
		return found, err
	}
	if named, _ := t.opts.Windows(t.before.Desktop, see.Exactly); len(named) == 1 && named[0].Kind == desktop.DialogWindow {
		if root := view.First(func(e *snapshot.Element) bool { return e.Window == named[0].ID && e.Parent < 0 }); root != nil {
			return dialogAt(view, root), nil
		}
	}
	return nil, err
}

// findDialog gives the snapshot's dialog, if that is the one in front now.
func (t *attempt) findDialog() (shown, live *dialog, err error) {
	shown, err = t.dialogIn(t.snap.View)
	live, liveErr := t.dialogIn(t.before.View)
	switch {
	case live != nil && (shown == nil || shown.Handle != live.Handle || shown.Name != live.Name):
		return nil, nil, stale("%s is in front, which the snapshot did not show there", live.Describe())
	case shown != nil && desktop.HasCode(liveErr, NoDialog):
		return nil, nil, stale("%s has closed since the snapshot", shown.Describe())
	}
	return shown, live, cmp.Or(err, liveErr)
}

// use checks an element again and makes it the subject.
func (t *attempt) use(ctx context.Context, e *snapshot.Element) (*target, error) {
	on, err := t.recheck(ctx, e)
	if err == nil {
		t.about(on)
	}
	return on, err
}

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

func (d *dialog) isOpen(look *see.Look) bool {
	if d.Parent < 0 {
		_, open := see.FindWindow(look.Desktop, d.Window)
		return open
	}
	return look.ByHandle(d.Handle) != nil
}
