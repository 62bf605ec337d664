package manage

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/see"
	"github.com/deskhand/deskhand/snapshot"
)

// BarEntry is an item of the Dock or a status item, as replies give it.
type BarEntry struct {
	ID    snapshot.ElementID `json:"id"`
	Title string             `json:"title"`
	// Owner is the app that a status item belongs to.
	Owner  string       `json:"owner_name,omitempty"`
	Bounds desktop.Rect `json:"bounds"`
}

// BarList is the reply of `dock list` and `menubar list`.
type BarList struct {
	SnapshotID string     `json:"snapshot_id"`
	Count      int        `json:"count"`
	Items      []BarEntry `json:"items"`
	// Withheld counts the items of denied apps.
	Withheld int `json:"withheld,omitempty"`
}

// Text is the snapshot, and one item to a line.
func (l BarList) Text() string {
	head := "snapshot " + l.SnapshotID + suffixIf(l.Withheld > 0, fmt.Sprintf("(%d withheld by the policy)", l.Withheld))
	return strings.TrimSpace(head + "\n" + eachLine(l.Items, func(e BarEntry) string {
		return e.ID.String() + " " + desktop.QuoteShort(e.Title, 200) + suffixIf(e.Owner != "", "of "+desktop.Plain(e.Owner))
	}))
}

// ListDock lists the Dock's items.
func (m *Manager) ListDock(ctx context.Context, _ struct{}) (BarList, error) {
	return m.listBar(ctx, desktop.Dock)
}

// ListStatusItems lists the items at the right of the menu bar.
func (m *Manager) ListStatusItems(ctx context.Context, _ struct{}) (BarList, error) {
	return m.listBar(ctx, desktop.StatusItems)
}

// subjects gives, for each item, the app that the policy must admit. A Dock item
// stands for the app of that name, or for the app of a minimised window.
func (m *Manager) subjects(ctx context.Context, bar desktop.Bar) (func(desktop.BarItem) desktop.App, error) {
	windows, err := m.Platform.Inventory.Windows(ctx)
	return func(item desktop.BarItem) desktop.App {
		if bar != desktop.Dock {
			return item.App
		}
		name := item.Node.Name
		for _, w := range windows {
			if w.App.Name == name || w.Minimized && w.Title == name {
				return w.App
			}
		}
		installed, _ := m.Platform.Apps.Resolve(ctx, desktop.Launch{App: name})
		installed.Name = name
		return installed
	}, err
}

func barRoot(bar desktop.Bar) desktop.Handle { return desktop.Handle("bar " + bar) }

func (m *Manager) listBar(ctx context.Context, bar desktop.Bar) (BarList, error) {
	items, err := m.Platform.Shell.BarItems(ctx, bar)
	if err = cmp.Or(err, m.AdmitReading()); err != nil {
		return BarList{}, err
	}
	subject, err := m.subjects(ctx, bar)
	if err != nil {
		return BarList{}, err
	}
	list := BarList{Items: []BarEntry{}}
	view := &snapshot.View{Elements: []snapshot.Element{{Handle: barRoot(bar), Parent: -1, Role: desktop.RoleToolbar}}, Hash: xxhash.Sum64String(string(bar))}
	for _, item := range items {
		node := item.Node
		if m.Admit(subject(item)) != nil {
			list.Withheld++
			continue
		}
		view.Elements = append(view.Elements, snapshot.Element{Handle: node.Handle, Depth: 1, Role: node.Role, Name: node.Name, Bounds: node.Bounds})
		view.Hash = xxhash.Sum64(fmt.Appendln(nil, view.Hash, node.Handle, node.Name))
		entry := BarEntry{Title: node.Name, Bounds: node.Bounds}
		if bar == desktop.StatusItems {
			entry.Owner = item.App.Name
		}
		list.Items = append(list.Items, entry)
	}
	if err := m.Store.Identify(ctx, view); err != nil {
		return BarList{}, err
	}
	for i := range list.Items {
		list.Items[i].ID = view.Elements[i+1].ID
	}
	list.SnapshotID, list.Count = m.Store.Add(m.Session, snapshot.Snapshot{View: view}).ID, len(list.Items)
	return list, nil
}

// BarTarget names an item that a list showed.
type BarTarget struct {
	Item     string `json:"item" arg:"ITEM" alias:"app" required:"true" help:"title or ID from the list"`
	Snapshot string `json:"snapshot,omitempty" mcp:"-" help:"snapshot ID (default the newest list)"`
}

// Validate refuses a malformed snapshot ID.
func (t BarTarget) Validate() error { return snapshot.CheckID(t.Snapshot) }

// BarMenu names an item, and perhaps an entry of its menu.
type BarMenu struct {
	BarTarget
	Select string `json:"select,omitempty" help:"menu path to choose (default only list the menu)"`
}

// shownItem finds an item in the snapshot that backs the action.
func (m *Manager) shownItem(bar desktop.Bar, target BarTarget) (*desktop.Node, error) {
	isList := func(s *snapshot.Snapshot) bool { return s.View.ByHandle(barRoot(bar)) != nil }
	snap := m.Store.Newest(m.Session, isList)
	if target.Snapshot != "" {
		var err error
		if snap, err = m.Store.Get(m.Session, target.Snapshot); err != nil {
			return nil, err
		}
	}
	if snap == nil || !isList(snap) {
		return nil, desktop.Errorf(desktop.SnapshotNotFound, "no live snapshot shows the %s", bar).WithHint("run `deskhand %s list` first", bar)
	}
	var nodes []*desktop.Node
	for _, e := range snap.View.Elements[1:] {
		if nodes = append(nodes, &desktop.Node{Handle: e.Handle, Name: e.Name}); e.ID.String() == target.Item {
			return nodes[len(nodes)-1], nil
		}
	}
	return see.PickEntry(nodes, target.Item, desktop.ElementNotFound)
}

// barAction is an action on an item that is still the one that its list showed.
type barAction struct {
	*action
	// holder is the app that the item's handle belongs to.
	holder desktop.Window
	item   desktop.Handle
}

func (m *Manager) onItem(ctx context.Context, verb string, bar desktop.Bar, target BarTarget) (*barAction, error) {
	items, err := m.Platform.Shell.BarItems(ctx, bar)
	if err != nil {
		return nil, err
	}
	shown, err := m.shownItem(bar, target)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(items, func(item desktop.BarItem) bool {
		return item.Node.Handle == shown.Handle && item.Node.Name == shown.Name
	})
	if at < 0 {
		return nil, desktop.Errorf(desktop.SnapshotStale, "%s is gone or has changed", desktop.Quote(shown.Name)).WithHint("run `deskhand %s list`", bar)
	}
	subject, err := m.subjects(ctx, bar)
	if err != nil {
		return nil, err
	}
	a := m.begin(verb, desktop.Window{App: subject(items[at])})
	a.intent.Mechanism, a.intent.Foreground, a.intent.Label = receipts.AccessibilityAction, true, shown.Name
	return &barAction{a, desktop.Window{App: items[at].App}, shown.Handle}, a.admit(ctx)
}

func (b *barAction) perform(ctx context.Context, h desktop.Handle, verb desktop.Verb) error {
	return b.Platform.Actor.Perform(ctx, b.holder, h, desktop.Action{Verb: verb})
}

// DockLaunch presses a Dock item, and shows the window that comes forward.
func (m *Manager) DockLaunch(ctx context.Context, target BarTarget) (*Result, error) {
	b, err := m.onItem(ctx, "dock launch", desktop.Dock, target)
	if err != nil {
		return nil, err
	}
	if err := b.send(ctx, func() error { return b.perform(ctx, b.item, desktop.VerbPress) }); err != nil {
		return nil, err
	}
	// A folder or the Trash has no app of its own to wait for.
	app, wait := b.intent.Window.App, effectWait
	if app.BundleID != "" {
		wait = startWait
	}
	return b.awaitWindow(ctx, wait, func(w desktop.Window) bool {
		return w.Focused && (w.App.Name == app.Name || sameName(w.App.BundleID, app.BundleID))
	})
}

// awaitWindow ends an action whose evidence is a window that it brought up.
func (b *barAction) awaitWindow(ctx context.Context, wait time.Duration, wanted func(desktop.Window) bool) (*Result, error) {
	var found desktop.Window
	arrived, err := b.await(ctx, wait, func(windows []desktop.Window) (bool, error) {
		at := slices.IndexFunc(windows, wanted)
		if at >= 0 {
			found = windows[at]
		}
		return at >= 0 && b.awaitTree(ctx, found, time.Now().Add(wait)), nil
	})
	if err != nil {
		return nil, err
	}
	if arrived {
		b.show(ctx, found, see.Budget{})
	}
	if was, _ := found.Among(b.before); !arrived || was.Focused {
		return b.end(receipts.DispatchedUnverified), nil
	}
	return b.end(receipts.ConfirmedChange), nil
}

// DockMenu opens a Dock item's menu, and lists it or chooses from it.
func (m *Manager) DockMenu(ctx context.Context, r BarMenu) (*Result, error) {
	return m.useMenu(ctx, "dock right-click", desktop.Dock, desktop.VerbShowMenu, r)
}

// StatusClick presses a status item, and lists its menu or chooses from it.
func (m *Manager) StatusClick(ctx context.Context, r BarMenu) (*Result, error) {
	return m.useMenu(ctx, "menubar click", desktop.StatusItems, desktop.VerbPress, r)
}

func (m *Manager) useMenu(ctx context.Context, verb string, bar desktop.Bar, opener desktop.Verb, r BarMenu) (*Result, error) {
	b, err := m.onItem(ctx, verb, bar, r.BarTarget)
	if err == nil && r.Select != "" {
		b.intent.MenuPath, err = see.ParseMenuPath(r.Select)
	}
	if err == nil {
		err = b.send(ctx, func() error { return b.perform(ctx, b.item, opener) })
	}
	if err != nil {
		return nil, err
	}
	opened := func(w desktop.Window) bool { return b.isNew(w) && sameRun(w.App, b.intent.Window.App) }
	var entries []*desktop.Node
	_, err = b.await(ctx, effectWait, func(windows []desktop.Window) (bool, error) {
		entries, _ = m.Platform.Menus.MenuItems(ctx, b.holder, b.item)
		return len(entries) > 0 || slices.ContainsFunc(windows, func(w desktop.Window) bool { return opened(w) && w.Kind != desktop.PopupWindow }), nil
	})
	switch {
	case err != nil:
	case len(entries) == 0 && r.Select == "":
		// Some items show a panel in place of a menu.
		return b.awaitWindow(ctx, 0, opened)
	case r.Select != "":
		if err = b.choose(ctx, entries); err == nil {
			return b.awaitWindow(ctx, time.Second, func(w desktop.Window) bool { return opened(w) && see.Listable(w) })
		}
	}
	// A menu left open would swallow the person's next click.
	closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), effectWait)
	defer cancel()
	if err := b.perform(closing, b.item, desktop.VerbCancel); err != nil {
		b.note("the menu may still be open: " + err.Error())
	}
	if err != nil {
		return b.fail(receipts.Partial, desktop.AsError(err))
	}
	for _, entry := range entries {
		if entry.Name != "" {
			b.result.Menu = append(b.result.Menu, entry.Name)
		}
	}
	return b.end(receipts.ConfirmedNoChange), nil
}

// choose follows the intent's path through an open menu, and presses its end.
func (b *barAction) choose(ctx context.Context, entries []*desktop.Node) error {
	var entry *desktop.Node
	for i, name := range b.intent.MenuPath {
		var err error
		if entry != nil {
			if entries, err = b.Platform.Menus.MenuItems(ctx, b.holder, entry.Handle); err != nil {
				return err
			}
		}
		if entry, err = see.PickEntry(entries, name, desktop.MenuItemNotFound); err != nil {
			return err
		}
		b.intent.MenuPath[i] = entry.Name
	}
	switch {
	case entry.State.Has(desktop.Disabled):
		return desktop.Errorf(desktop.ElementDisabled, "the menu item %s is disabled", desktop.Quote(entry.Name)).WithHint("do first whatever enables it")
	case entry.State.Has(desktop.HasMenu):
		return invalid(desktop.Quote(entry.Name)+" is a menu, not an item", "add the item to the path")
	}
	// Only now is it known which entry a part of a name stands for.
	if err := receipts.Clear(ctx, b.intent); err != nil {
		return err
	}
	return b.perform(ctx, entry.Handle, desktop.VerbPress)
}
