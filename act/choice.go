package act

import (
	"context"
	"slices"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/see"
)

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
		routes = []route{{receipts.AccessibilityAction, func(ctx context.Context) error { return t.openAndPick(ctx, combo, &value, t.pressQuietly) }}}
	}
	routes = append(routes, t.realInputRoute(func(ctx context.Context) error {
		if _, err := t.aim(ctx, combo, desktop.Global); err != nil {
			return err
		}
		return t.openAndPick(ctx, combo, &value, t.pressOrPoint)
	}))
	return plan{routes, func(ctx context.Context, _ *see.Look) verdict {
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

// openAndPick opens a combo box and picks from its list. It puts the option's
// whole name in value.
func (t *attempt) openAndPick(ctx context.Context, combo *target, value *string, press presser) (err error) {
	options, err := t.openMenu(ctx, combo, press)
	if err != nil {
		return err
	}
	defer func() { t.closeMenu(ctx, combo, err == nil) }()
	if len(options) == 0 {
		return desktop.Errorf(desktop.AccessibilityIncomplete, "%s does not tell the names of its options", combo.shown.Describe()).
			WithHint("click it, run `deskhand see --ocr`, and click the option's coordinate")
	}
	option, err := see.PickEntry(options, *value, desktop.ElementNotFound)
	if err != nil {
		return err
	}
	*value = option.Name
	if err = press(ctx, entryTarget(combo.window, option)); !desktop.HasCode(err, desktop.Unsupported) || !t.intent.Foreground {
		return err
	}
	// The option is scrolled out of the list.
	keys := keyStroke(0, "home")
	for _, above := range options[:slices.Index(options, option)] {
		if above.Name != "" && !above.State.Has(desktop.Disabled) {
			keys = append(keys, keyStroke(0, "down")...)
		}
	}
	return t.gesture(ctx, combo.window, desktop.Global, 0, append(keys, keyStroke(0, "return")...))
}
