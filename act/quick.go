package act

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/profiles"
	"github.com/deskhand/deskhand/snapshot"
)

// Quick is the arguments of `quick`.
type Quick struct {
	Alias string `json:"alias" arg:"ALIAS" required:"true" help:"such as address, new_tab, find or save"`
	On    string `json:"on,omitempty" help:"element ID or label"`
	Options
}

// Place is the element to focus, if there is one.
func (q Quick) Place() (Place, error) { return parseElement(q.On) }

// Validate refuses malformed arguments.
func (q Quick) Validate() error { return cmp.Or(errorOf(q.Place()), q.Options.Validate()) }

// Quick presses the keys that an alias stands for in the snapshot's app.
func (a *Actor) Quick(ctx context.Context, session string, q Quick, book *profiles.Book) (*Result, error) {
	place, err := q.Place()
	if err != nil {
		return nil, err
	}
	return a.perform(ctx, session, "quick", q.Options, []Place{place}, func(ctx context.Context, t *attempt) (plan, error) {
		var on *target
		if place.given() {
			if on, err = t.find(ctx, place, nil); err != nil {
				return plan{}, err
			}
		}
		shortcut, err := t.shortcut(book, q.Alias)
		if err != nil {
			return plan{}, err
		}
		if shortcut.Fallback && (t.keysReachShell(on) || t.platform.Mod == desktop.Control && t.before.NoTree != nil) {
			return plan{}, desktop.Errorf(desktop.Unsupported, "the usual keys for %s are not safe in what may be a terminal", desktop.Plain(shortcut.Alias)).
				WithHint("send the right keys with `deskhand press`, or give the app a profile")
		}
		planned, err := t.planChords(ctx, on, shortcut.Chords, 0, 0)
		t.subject = desktop.Plain(shortcut.Alias) + " (" + t.subject + ")"
		return planned, err
	})
}

// shortcut looks an alias up for the app that is acted on.
func (t *attempt) shortcut(book *profiles.Book, alias string) (profiles.Shortcut, error) {
	app := t.before.Window().App
	known, err := book.Shortcuts(app)
	if err != nil {
		return profiles.Shortcut{}, err
	}
	aliases := make([]string, len(known))
	for i, shortcut := range known {
		aliases[i] = shortcut.Alias
	}
	if at := slices.Index(aliases, profiles.FoldAlias(alias)); at >= 0 {
		return known[at], nil
	}
	return profiles.Shortcut{}, desktop.Errorf(desktop.Unsupported, "no shortcut %s is known for %s", quoteShort(alias), desktop.Quote(app.Name)).
		WithHint("use `deskhand press`, `type` or `menu click`, or add a profile; its aliases are: %s", cmp.Or(desktop.Plain(strings.Join(aliases, ", ")), "none"))
}

// keysReachShell reports whether a chord with mod may go to the program in a
// terminal, where ctrl+c stops it and ctrl+s freezes it.
func (t *attempt) keysReachShell(on *target) bool {
	receiver := t.before.Focus()
	if on != nil {
		receiver = on.element
	}
	if receiver == nil {
		receiver = t.before.First(func(e *snapshot.Element) bool { return e.Role == desktop.RoleTerminal })
	}
	return t.platform.Mod == desktop.Control && receiver != nil && receiver.Role == desktop.RoleTerminal
}
