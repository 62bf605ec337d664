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

// MenuClick is the arguments of `menu click`.
type MenuClick struct {
	Path string `json:"path,omitempty" arg:"PATH" alias:"item" required:"true" help:"menu path, as in File > Save As"`
	Options
}

// Validate refuses a malformed path.
func (m MenuClick) Validate() error {
	_, err := see.ParseMenuPath(m.Path)
	return cmp.Or(err, m.Options.Validate())
}

// MenuClick chooses an item of the menu bar. The path is resolved live.
func (a *Actor) MenuClick(ctx context.Context, session string, m MenuClick) (*Result, error) {
	path, err := see.ParseMenuPath(m.Path)
	if err != nil {
		return nil, err
	}
	return a.perform(ctx, session, "menu click", m.Options, nil, func(ctx context.Context, t *attempt) (plan, error) {
		return t.planMenu(ctx, path)
	})
}

// descent is a walk down a menu path.
type descent struct {
	*attempt
	window desktop.Window
	// trail holds the entries found so far.
	trail []*desktop.Node
	// opened is the menu bar's entry, once its menu has been opened.
	opened *target
	press  presser
}

func (t *attempt) planMenu(ctx context.Context, path []string) (plan, error) {
	if root := t.before.First(func(e *snapshot.Element) bool { return e.Window == t.before.Window().ID }); root != nil && root.Blocked {
		return plan{}, t.blocked("the menu bar")
	}
	d := &descent{attempt: t, window: t.before.Window()}
	t.intent.Role, t.intent.MenuPath = desktop.RoleMenuItem, path
	t.subject = quoteShort(strings.Join(path, " > "))
	if len(path) == 1 {
		var err error
		if path, err = d.search(ctx, path[0]); err != nil {
			return plan{}, err
		}
	}
	// Most menus can be read and chosen from while closed. Others are filled, or
	// brought up to date, only as they open.
	closedErr := d.follow(ctx, path, false)
	if closedErr != nil && (len(d.trail) == 0 || desktop.HasCode(closedErr, desktop.AmbiguousTarget)) {
		return plan{}, closedErr
	}
	var wasChecked bool
	choose := func(ctx context.Context, press presser) (err error) {
		if d.press = press; closedErr != nil || t.intent.Foreground {
			defer func() {
				if d.opened != nil {
					t.closeMenu(ctx, d.opened, err == nil)
				}
			}()
			if err := d.follow(ctx, path, true); err != nil {
				return err
			}
			// The item's real name may be known only now.
			if err := receipts.Clear(ctx, t.intent); err != nil {
				return err
			}
		}
		wasChecked = d.leaf().element.State.Has(desktop.Checked)
		return press(ctx, d.leaf())
	}
	var routes []route
	if !desktop.HasCode(closedErr, desktop.ForegroundRequired) {
		routes = []route{{receipts.AccessibilityAction, func(ctx context.Context) error { return choose(ctx, t.pressQuietly) }}}
	}
	routes = append(routes, t.realInputRoute(func(ctx context.Context) error {
		if err := t.platform.Input.Activate(ctx, d.window); err != nil {
			return err
		}
		return choose(ctx, t.pressOrPoint)
	}))
	return plan{routes, func(ctx context.Context, after *see.Look) verdict {
		judged := t.anyEvidence(ctx, after)
		if leaf := d.leaf(); judged != confirmed {
			if now, err := t.platform.Reader.ReadElement(ctx, d.window, leaf.element.Handle); err == nil && now.State.Has(desktop.Checked) != wasChecked {
				return confirmed
			}
		}
		return judged
	}}.unlessUnobserved(t), nil
}

func (d *descent) leaf() *target { return entryTarget(d.window, d.trail[len(d.trail)-1]) }

// search gives the path of the one item, in any menu, that has a name.
func (d *descent) search(ctx context.Context, name string) ([]string, error) {
	menus, err := d.observer.ReadMenus(ctx, d.window, "")
	if err != nil {
		return nil, err
	}
	var entries []*desktop.Node
	paths := map[*desktop.Node][]string{}
	var gather func(items []see.MenuItem, above []string)
	gather = func(items []see.MenuItem, above []string) {
		for _, item := range items {
			path := append(slices.Clip(above), item.Title)
			if entry := (&desktop.Node{Name: item.Title}); !item.Submenu {
				entries, paths[entry] = append(entries, entry), path
			}
			gather(item.Items, path)
		}
	}
	gather(menus, nil)
	entry, err := see.PickEntry(entries, name, desktop.MenuItemNotFound)
	if err != nil {
		return nil, desktop.AsError(err).WithHint("give its whole path, as `deskhand menu list` shows it")
	}
	return paths[entry], nil
}

// follow walks a path to an item that can be chosen.
func (d *descent) follow(ctx context.Context, path []string, opening bool) error {
	d.trail = nil
	entries, err := d.platform.Menus.MenuItems(ctx, d.window, "")
	var names []string
	for i, name := range path {
		if err != nil {
			return err
		}
		var entry *desktop.Node
		if entry, err = see.PickEntry(entries, name, desktop.MenuItemNotFound); err != nil {
			return err
		}
		d.trail, names = append(d.trail, entry), append(names, entry.Name)
		switch last := i == len(path)-1; {
		case entry.State.Has(desktop.NeedsFront) && !opening:
			return desktop.Errorf(desktop.ForegroundRequired, "%s is disabled while its app is in the background", quoteShort(entry.Name))
		case entry.State.Has(desktop.Disabled):
			return desktop.Errorf(desktop.ElementDisabled, "the menu item %s is disabled", quoteShort(entry.Name)).WithHint("do first whatever enables it")
		case last && entry.State.Has(desktop.HasMenu):
			d.trail = nil
			return invalid(quoteShort(entry.Name)+" is a menu, not an item", "add the item to the path; `deskhand menu list` shows them")
		case last:
		case !entry.State.Has(desktop.HasMenu):
			return desktop.Errorf(desktop.MenuItemNotFound, "%s has no submenu", quoteShort(entry.Name)).WithHint("run `deskhand menu list`")
		case opening:
			if i == 0 {
				d.opened = d.leaf()
			}
			entries, err = d.openMenu(ctx, d.leaf(), d.press)
		default:
			entries, err = d.platform.Menus.MenuItems(ctx, d.window, entry.Handle)
		}
	}
	d.intent.MenuPath, d.intent.Label = names, names[len(names)-1]
	d.subject = quoteShort(strings.Join(names, " > "))
	return nil
}
