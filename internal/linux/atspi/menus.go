package atspi

import (
	"cmp"
	"context"
	"strings"

	"github.com/deskhand/deskhand/desktop"
)

// MenuItems implements desktop.Menus.
func (c *Client) MenuItems(ctx context.Context, w desktop.Window, parent desktop.Handle) ([]*desktop.Node, error) {
	var entries []*desktop.Node
	err := c.within(ctx, w, func(k *walk, window *item) error {
		k.shallow = true
		var menu *item
		if parent == "" {
			if menu = k.findMenuBar(window); menu == nil {
				return desktop.Errorf(desktop.MenuBarNotFound, "%s has no menu bar in this window", desktop.Plain(w.App.Name)).
					WithHint("run `deskhand see` and click its menu button, or `press` the item's shortcut")
			}
		} else {
			var err error
			if menu, err = k.lineage(window, parseHandle(parent).object); err != nil {
				return err
			}
		}
		entries = k.entries(menu)
		return nil
	})
	return entries, err
}

// findMenuBar searches level by level. A bar that is showing wins over a hidden one.
func (k *walk) findMenuBar(window *item) *item {
	const deepest = 10
	var hiddenBar *item
	level := []*item{window}
	for depth := 0; depth < deepest && len(level) > 0; depth++ {
		asked := make([]*reply, len(level))
		for i, it := range level {
			asked[i] = k.childrenOf(it.object)
		}
		var next []*item
		for i, parent := range level {
			for _, it := range k.identify(parent, asked[i].objects()) {
				showing := k.sightOf(parent, it) == shown
				switch {
				case it.native == roleMenuBar && showing && k.extents(it.object).rect().Empty():
					// LibreOffice keeps a flattened twin of the native menu bar.
				case it.native == roleMenuBar && showing:
					return it
				case it.native == roleMenuBar && hiddenBar == nil:
					hiddenBar = it
				case showing && (it.node.Role == desktop.RoleGroup || it.node.Role == desktop.RoleScrollArea) && !it.state.has(stateManagesDescendants):
					next = append(next, it)
				}
			}
		}
		level = next
	}
	return hiddenBar
}

// entries lists a menu's entries, through the wrappers that toolkits put between.
func (k *walk) entries(menu *item) []*desktop.Node {
	var nodes []*desktop.Node
	items := k.identify(menu, k.childrenOf(menu.object).objects())
	finish := make([]func(), len(items))
	for i, it := range items {
		switch role := it.node.Role; {
		case k.toolkit == gtk4 && it.extents.rect().Empty():
		case role == desktop.RoleMenuItem || role == desktop.RoleRow || role == desktop.RoleCell:
			// Only GTK marks a hidden entry while its menu is closed.
			if it.state.has(stateVisible) || k.toolkit == qt || k.toolkit == chromium {
				finish[i] = k.askEntry(it)
			}
		case role == desktop.RoleSeparator && it.state.has(stateVisible):
			finish[i] = func() {}
		}
	}
	for i, it := range items {
		switch role := it.node.Role; {
		case finish[i] != nil:
			finish[i]()
			nodes = append(nodes, it.node)
		case !role.IsControl() && role != desktop.RoleStaticText && role != desktop.RoleSeparator && it.depth < maxDepth:
			nodes = append(nodes, k.entries(it)...)
		}
	}
	return nodes
}

func (k *walk) askEntry(it *item) func() {
	name, binding := k.nameOf(it.object), k.call(it.object, actionAPI, "GetKeyBinding", int32(0))
	// Qt and GTK 4 have no state for an entry that opens a submenu.
	var children, relations *reply
	if k.toolkit == gtk4 {
		relations = k.relationsOf(it.object)
	}
	if k.toolkit == qt {
		children = k.childCount(it.object)
	}
	return func() {
		node := it.node
		node.State &^= desktop.Offscreen
		if node.Name = k.cleanName(it, name.text()); node.Name == "" {
			node.Name = cmp.Or(node.Description, k.firstLabel(it))
		}
		if node.Name == "" {
			node.Name = k.caption(relations.label())
		}
		if children.count() > 0 || len(relations.related(relationControls)) > 0 {
			node.State |= desktop.HasMenu
		}
		if !node.State.Has(desktop.HasMenu) {
			node.Shortcut = shortcutOf(binding.text())
		}
	}
}

// firstLabel finds the text of an entry that has it only in a child.
func (k *walk) firstLabel(it *item) string {
	for _, child := range k.identify(it, k.childrenOf(it.object).objects()) {
		text := ""
		if child.native == roleLabel {
			text = strings.TrimSpace(k.nameOf(child.object).text())
		} else if child.node.Role == desktop.RoleGroup {
			text = k.firstLabel(child)
		}
		if text != "" {
			return text
		}
	}
	return ""
}

// shortcutOf reads a key binding: Qt's "Ctrl+S", or the last field of GTK's
// "s;<Alt>f:s;<Primary>s", whose other fields are mnemonics.
func shortcutOf(binding string) string {
	if fields := strings.SplitN(binding, ";", 3); len(fields) == 3 {
		binding = strings.NewReplacer("<Primary>", "ctrl+", "<", "", ">", "+").Replace(fields[2])
	}
	chord, err := desktop.ParseChord(binding, desktop.Control)
	if err != nil {
		return ""
	}
	// On these keyboards the key called Delete erases forwards.
	if lower := strings.ToLower(binding); strings.HasSuffix(lower, "delete") || strings.HasSuffix(lower, "del") {
		chord.Key = "forwarddelete"
	}
	return chord.String()
}
