package act

import (
	"context"
	"slices"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/see"
	"github.com/deskhand/deskhand/snapshot"
)

func entryTarget(w desktop.Window, entry *desktop.Node) *target {
	e := &snapshot.Element{Handle: entry.Handle, Window: w.ID, Role: entry.Role, Name: entry.Name, State: entry.State}
	return &target{window: w, element: e, shown: e}
}

// planChoice picks an option of a combo box, or enters text into one that takes any.
func (t *attempt) planChoice(ctx context.Context, combo *target, value string) (plan, error) {
	options, err := t.platform.Menus.MenuItems(ctx, combo.window, combo.element.Handle)
	if err != nil && !desktop.HasCode(err, desktop.Unsupported) {
		return plan{}, err
	}
	field, err := t.innerField(ctx, combo)
	if err != nil {
		return plan{}, err
	}
	option, err := see.PickEntry(options, value, desktop.ElementNotFound)
	if takesText(field.element) && (err != nil || option.Name != value || field != combo) {
		return t.planEntry(ctx, field, true, entry{text: value, replace: true})
	}
	switch {
	case len(options) == 0:
	case err != nil:
		return plan{}, err
	case option.State.Has(desktop.Disabled):
		return plan{}, desktop.Errorf(desktop.ElementDisabled, "the option %s is disabled", quoteShort(option.Name)).WithHint("choose another")
	default:
		value = option.Name
	}
	if see.FoldLabel(combo.element.Value) == see.FoldLabel(value) {
		return plan{}, nil
	}
	var routes []route
	if option != nil {
		routes = []route{t.verb(entryTarget(combo.window, option), desktop.VerbPress)}
	} else {
		// The options exist only while the list is open.
		routes = []route{{receipts.AccessibilityAction, func(ctx context.Context) error { return t.openAndPress(ctx, combo, &value) }}}
	}
	routes = append(routes, t.events(func(ctx context.Context, how desktop.Delivery) error { return t.openAndClick(ctx, combo, &value, how) })...)
	return plan{routes, func(ctx context.Context, after *see.Look) verdict {
		shows := ""
		if part, err := t.observer.ReadPart(ctx, combo.window, combo.element.Handle); err == nil && len(part.Elements) > 0 {
			shows = part.Elements[0].Value
		}
		switch shows {
		case value:
			return confirmed
		case "":
			return verdict{state: receipts.DispatchedUnverified, detail: "this combo box does not say what it shows"}
		case combo.element.Value:
			return unchanged
		}
		return verdict{state: receipts.Partial, detail: "it shows " + quoteShort(shows) + " instead"}
	}}, nil
}

// openAndPress picks from a list that fills only when it opens.
func (t *attempt) openAndPress(ctx context.Context, combo *target, value *string) error {
	options, err := t.openMenu(ctx, combo)
	if err != nil {
		return err
	}
	option, err := see.PickEntry(options, *value, desktop.ElementNotFound)
	if err == nil {
		*value = option.Name
		err = t.do(ctx, entryTarget(combo.window, option), desktop.Action{Verb: desktop.VerbPress})
	}
	t.closeMenu(ctx, combo)
	return err
}

// openAndClick picks as a person does.
func (t *attempt) openAndClick(ctx context.Context, combo *target, value *string, how desktop.Delivery) error {
	at, err := t.aim(ctx, combo, how)
	if err != nil {
		return err
	}
	closed := t.before
	if err := t.gesture(ctx, combo.window, how, 0, plainClick(at)); err != nil {
		return err
	}
	var options []*desktop.Node
	err = t.await(ctx, firstEffect+t.before.Lag, func() bool {
		options = nil
		for _, d := range see.Diff(closed.View, t.before.View) {
			if d.Kind == see.Added && (d.Now.Role == desktop.RoleRow || d.Now.Role == desktop.RoleMenuItem) {
				options = append(options, &desktop.Node{Handle: d.Now.Handle, Name: d.Now.Name})
			}
		}
		return len(options) > 0 && len(t.before.Windows) > len(closed.Windows)
	})
	if err == nil {
		err = t.clickOption(ctx, combo, options, value, how)
	}
	if err != nil {
		// Leaving the list open would swallow the next input.
		_, _ = t.platform.Input.Send(ctx, combo.window, how, keyStroke(0, "escape"))
	}
	return err
}

func (t *attempt) clickOption(ctx context.Context, combo *target, visible []*desktop.Node, value *string, how desktop.Delivery) error {
	options, err := t.platform.Menus.MenuItems(ctx, combo.window, combo.element.Handle)
	if err != nil || len(options) == 0 {
		options = visible
	}
	option, err := see.PickEntry(options, *value, desktop.ElementNotFound)
	if err != nil {
		return err
	}
	*value = option.Name
	if shown, err := see.PickEntry(visible, option.Name, desktop.ElementNotFound); err == nil && shown.Name == option.Name {
		on, err := t.recheck(ctx, t.before.ByHandle(shown.Handle))
		if err != nil {
			return err
		}
		if at, err := t.reach(ctx, on, how); err == nil {
			return t.gesture(ctx, on.window, how, 0, plainClick(at))
		}
	}
	// The option is scrolled out of the list, or its place is not known.
	keys := keyStroke(0, "home")
	for _, above := range options[:slices.Index(options, option)] {
		if above.Name != "" && !above.State.Has(desktop.Disabled) {
			keys = append(keys, keyStroke(0, "down")...)
		}
	}
	return t.gesture(ctx, combo.window, how, 0, append(keys, keyStroke(0, "return")...))
}
