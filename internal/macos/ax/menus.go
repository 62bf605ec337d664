package ax

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/native"
)

// MenuItems implements [desktop.Menus].
func (c *Client) MenuItems(ctx context.Context, w desktop.Window, parent desktop.Handle) ([]*desktop.Node, error) {
	return with(ctx, c, w.App, func(x *session) (items []*desktop.Node, err error) {
		var holder entry
		if parent == "" {
			holder.element, err = x.menuBar()
		} else {
			holder, err = x.element(parent)
		}
		if err != nil {
			return nil, err
		}
		if items, err = x.entries(holder.element, holder.web, 0); err != nil {
			return nil, err
		}
		return items, x.markNeedsFront(items...)
	})
}

// BarItems lists the items of the Dock, which app must be, or app's status items.
func (c *Client) BarItems(ctx context.Context, app desktop.App, bar desktop.Bar) ([]*desktop.Node, error) {
	return with(ctx, c, app, func(x *session) ([]*desktop.Node, error) {
		if bar == desktop.Dock {
			return x.entries(x.root, false, 0)
		}
		// Every process is asked, and many helpers never answer.
		const briefSeconds = 0.25
		x.AXUIElementSetMessagingTimeout(x.root, briefSeconds)
		extras, err := x.related(x.root, "AXExtrasMenuBar")
		if extras == 0 {
			return nil, err
		}
		return x.entries(extras, false, 0)
	})
}

func (x *session) menuBar() (native.Ref, error) {
	if err := x.Running(x.app); err != nil {
		return 0, err
	}
	bar, err := x.related(x.root, "AXMenuBar")
	if bar == 0 && err == nil {
		err = desktop.Errorf(desktop.MenuBarNotFound, "%s has no menu bar", desktop.Quote(x.app.Name)).
			WithHint("run `deskhand menubar list` to see whether it has a status item")
	}
	return bar, err
}

// entries lists what can be chosen under holder, looking through wrappers.
func (x *session) entries(holder native.Ref, web bool, depth int) ([]*desktop.Node, error) {
	const mostEntries, deepestWrapper = 10_000, 4
	children, err := x.slice(holder, "AXChildren", 0, mostEntries+1)
	if len(children) > mostEntries {
		return nil, desktop.Errorf(desktop.LimitExceeded, "the menu has more than %d entries", mostEntries).
			WithHint("open it and type the entry's first letters")
	}
	if err != nil {
		return nil, err
	}
	var items []*desktop.Node
	for _, child := range children {
		n, err := x.node(child, web)
		found := []*desktop.Node{n}
		switch {
		case err != nil:
			found = nil
		case slices.Contains([]desktop.Role{desktop.RoleMenu, desktop.RoleList, desktop.RoleScrollArea, desktop.RoleGroup}, n.Role):
			if found = nil; depth < deepestWrapper {
				found, err = x.entries(child, web, depth+1)
			}
		case n.Role == desktop.RoleSeparator, n.Role == desktop.RoleScrollBar, n.NativeRole == "AXButton":
			// The button is the arrow of a combo box.
			found = nil
		case n.Role == desktop.RoleTextField && depth > 0 && n.Name == "":
			// The list of a combo box is made of text fields.
			n.Role, n.Name, n.Value = desktop.RoleRow, n.Value, ""
		}
		if unlessGone(err) != nil {
			return nil, err
		}
		items = append(items, found...)
	}
	return items, nil
}

func (x *session) completeMenuItem(n *desktop.Node, element native.Ref) error {
	v, err := x.read(element, "AXChildren", "AXMenuItemMarkChar", "AXMenuItemCmdChar", "AXMenuItemCmdVirtualKey", "AXMenuItemCmdModifiers")
	if err != nil {
		return err
	}
	mark := x.Text(v["AXMenuItemMarkChar"])
	mixed := mark == "-" || mark == "–"
	n.State |= flag(desktop.HasMenu, len(x.List(v["AXChildren"])) > 0) | flag(desktop.Checkable, mark != "") |
		flag(desktop.Mixed, mixed) | flag(desktop.Checked, mark != "" && !mixed)
	if n.NativeRole == "AXMenuItem" && n.Name == "" && n.State == desktop.Disabled {
		n.Role = desktop.RoleSeparator
	}
	if key := x.shortcutKey(v); key != "" {
		n.Shortcut = desktop.Chord{Modifiers: shortcutModifiers(x.Int(v["AXMenuItemCmdModifiers"])), Key: key}.String()
	}
	return nil
}

func (x *session) shortcutKey(v values) desktop.Key {
	if code, ok := x.Number(v["AXMenuItemCmdVirtualKey"]); ok {
		if key := native.KeyNamed(uint16(code)); key != "" {
			return key
		}
	}
	text := x.Text(v["AXMenuItemCmdChar"])
	if char, size := utf8.DecodeRuneInString(text); size == 0 || size < len(text) || !unicode.IsPrint(char) || char == ' ' {
		return ""
	}
	return desktop.Key(strings.ToLower(text))
}

func shortcutModifiers(bits int) (set desktop.Modifiers) {
	// Command is the one modifier that is there unless a bit says otherwise.
	bits ^= native.MenuNoCommand
	for bit, modifier := range map[int]desktop.Modifiers{
		native.MenuShift: desktop.Shift, native.MenuOption: desktop.Alt,
		native.MenuControl: desktop.Control, native.MenuNoCommand: desktop.Command,
	} {
		if bits&bit != 0 {
			set |= modifier
		}
	}
	return set
}

// markNeedsFront qualifies the disabled menu items of an app in the background:
// menus follow the key window, which such an app lacks.
func (x *session) markNeedsFront(nodes ...*desktop.Node) error {
	disabled := slices.DeleteFunc(slices.Clone(nodes), func(n *desktop.Node) bool {
		return n.Role != desktop.RoleMenuItem || !n.State.Has(desktop.Disabled)
	})
	if len(disabled) == 0 || x.app.Background {
		return nil
	}
	v, err := x.read(x.root, "AXFrontmost")
	for _, n := range disabled {
		n.State |= flag(desktop.NeedsFront, !x.Bool(v["AXFrontmost"]))
	}
	return err
}
