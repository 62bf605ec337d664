package see

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/deskhand/deskhand/desktop"
)

const deepestMenu = 12

// ParseMenuPath splits "File > Save As". Where the separators have spaces around
// them, a bare ">" is part of a name.
func ParseMenuPath(text string) ([]string, error) {
	separator := ">"
	if strings.Contains(text, " > ") {
		separator = " > "
	}
	path := mapped(strings.Split(text, separator), strings.TrimSpace)
	if slices.Contains(path, "") || len(path) > deepestMenu {
		return nil, desktop.Errorf(desktop.InvalidArgument, "%s is not a menu path", desktop.QuoteShort(text, 80)).WithHint(`join the names with >, as in "File > Save As"`)
	}
	return path, nil
}

// MenusRequest is the arguments of `menu list`.
type MenusRequest struct {
	Path string `json:"path,omitempty" arg:"PATH" help:"list only this menu"`
	Target
	Budget
	IncludeDisabled bool `json:"include_disabled,omitempty" mcp:"-" help:"list disabled items (the default)"`
}

// Validate refuses a malformed request.
func (r MenusRequest) Validate() error {
	if _, err := ParseMenuPath(r.Path); r.Path != "" && err != nil {
		return err
	}
	return cmp.Or(r.Target.Validate(), r.Budget.Validate())
}

// MenuItem is an entry of a menu.
type MenuItem struct {
	Title    string     `json:"title"`
	Enabled  bool       `json:"enabled"`
	Checked  bool       `json:"checked,omitempty"`
	Shortcut string     `json:"shortcut,omitempty"`
	Submenu  bool       `json:"has_submenu,omitempty"`
	Items    []MenuItem `json:"items,omitempty"`
	// Omitted counts the items of a submenu that are over the budget.
	Omitted int `json:"omitted,omitempty"`
}

// MenuList is the reply of `menu list`.
type MenuList struct {
	App   string     `json:"app"`
	Menus []MenuItem `json:"menu_structure"`
	// Warning says how to get what was cut.
	Warning string `json:"warning,omitempty"`

	window desktop.Window
}

// TargetWindow is the window whose menus these are.
func (l MenuList) TargetWindow() desktop.Window { return l.window }

// Text is one item to a line.
func (l MenuList) Text() string {
	var lines []string
	var add func(items []MenuItem, indent string)
	add = func(items []MenuItem, indent string) {
		for _, item := range items {
			line := indent + desktop.QuoteWithin(item.Title, 200) + flags([]string{desktop.Plain(item.Shortcut), "checked", "disabled", "(+" + strconv.Itoa(item.Omitted) + ")", "(fills when opened)"},
				item.Shortcut != "", item.Checked, !item.Enabled, item.Omitted > 0, item.Submenu && item.Enabled && len(item.Items)+item.Omitted == 0)
			lines = append(lines, line)
			add(item.Items, indent+"  ")
		}
	}
	add(l.Menus, "")
	if l.Warning != "" {
		lines = append(lines, "("+l.Warning+")")
	}
	return joinLines(lines)
}

// ReadMenus reads every menu under parent, or under the menu bar, without opening any.
func (o *Observer) ReadMenus(ctx context.Context, w desktop.Window, parent desktop.Handle) ([]MenuItem, error) {
	return o.readMenus(ctx, w, parent, deepestMenu)
}

func (o *Observer) readMenus(ctx context.Context, w desktop.Window, parent desktop.Handle, levels int) ([]MenuItem, error) {
	entries, err := o.platform.Menus.MenuItems(ctx, w, parent)
	if err != nil {
		return nil, err
	}
	entries = filter(entries, func(n *desktop.Node) bool { return n.Name != "" })
	items := make([]MenuItem, len(entries))
	var group errgroup.Group
	group.SetLimit(4)
	for i, n := range entries {
		items[i] = MenuItem{
			Title: n.Name, Enabled: !n.State.Has(desktop.Disabled), Checked: n.State.Has(desktop.Checked),
			Shortcut: n.Shortcut, Submenu: n.State.Has(desktop.HasMenu),
		}
		if items[i].Submenu && levels > 1 {
			group.Go(func() (err error) {
				items[i].Items, err = o.readMenus(ctx, w, n.Handle, levels-1)
				return err
			})
		}
	}
	return items, group.Wait()
}

// ListMenus lists a window's menus. Over the budget, the deepest go first.
func (o *Observer) ListMenus(ctx context.Context, req MenusRequest) (MenuList, error) {
	w, _, err := o.Resolve(ctx, req.Target, Loosely)
	if err != nil {
		return MenuList{}, err
	}
	var parent desktop.Handle
	if req.Path != "" {
		path, _ := ParseMenuPath(req.Path)
		for _, name := range path {
			entries, err := o.platform.Menus.MenuItems(ctx, w, parent)
			if err != nil {
				return MenuList{}, err
			}
			entry, err := PickEntry(entries, name, desktop.MenuItemNotFound)
			if err != nil {
				return MenuList{}, err
			}
			parent = entry.Handle
		}
	}
	list := MenuList{App: w.App.Name, window: w}
	if list.Menus, err = o.ReadMenus(ctx, w, parent); err != nil {
		return MenuList{}, err
	}
	for levels := deepestMenu; levels > 0 && len(list.Text()) > req.room(); levels-- {
		foldMenus(list.Menus, levels)
		list.Warning = `submenus marked +N are over the budget: menu list "MENU > SUBMENU"`
	}
	fitting := page(list.Menus, req.room(), func(item MenuItem) string { return MenuList{Menus: []MenuItem{item}}.Text() })
	if over := cut(len(list.Menus)-len(fitting), "items are over the budget too: raise --budget"); over != nil {
		list.Menus, list.Warning = fitting, list.Warning+"; "+over.Warning
	}
	return list, nil
}

func foldMenus(items []MenuItem, levels int) {
	for i := range items {
		if item := &items[i]; levels > 1 {
			foldMenus(item.Items, levels-1)
		} else if len(item.Items) > 0 {
			item.Items, item.Omitted = nil, len(item.Items)
		}
	}
}
