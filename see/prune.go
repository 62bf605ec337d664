package see

import (
	"cmp"
	"slices"
	"strings"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/snapshot"
)

// part is an element while its tree is being pruned.
type part struct {
	snapshot.Element
	// hint is a tooltip or placeholder, the name of last resort.
	hint     string
	children []*part
}

// pruner simplifies the trees of one family of windows.
type pruner struct {
	window desktop.WindowID
	// taken keeps out a menu that is both in its window's tree and in its own.
	taken map[desktop.Handle]bool
}

// prune turns a node into the parts that stand for it: none for decoration,
// its children for a wrapper. named is the nearest name above it.
func (p *pruner) prune(n *desktop.Node, named string) []*part {
	if n.Role == desktop.RoleSeparator || n.Role == desktop.RoleScrollBar || p.taken[n.Handle] {
		return nil
	}
	self := p.keep(n, named)
	switch {
	case isDecoration(self, named):
		return nil
	case isWrapper(self, named):
		return self.children
	}
	return []*part{self}
}

// keep prunes what is under a node and makes a part of the node itself.
func (p *pruner) keep(n *desktop.Node, named string) *part {
	p.taken[n.Handle] = true
	self := &part{hint: n.Description, Element: snapshot.Element{
		Handle: n.Handle, Window: p.window, Role: n.Role, NativeRole: n.NativeRole, Name: n.Name, Value: n.Value,
		ValueLength: n.ValueLength, Range: n.Range, State: n.State, Bounds: n.Bounds, Before: n.Before, After: n.After,
	}}
	if n.Role == desktop.RoleRow || n.Role == desktop.RoleStaticText {
		self.Name = withoutBullet(n.Name)
	}
	boxes := make([][]*part, len(n.Children))
	for i, child := range n.Children {
		boxes[i] = p.prune(child, cmp.Or(n.Name, named))
		self.children = append(self.children, boxes[i]...)
	}
	markCards(n, boxes)
	// A wrapper's children get their labels among those of its parent.
	if !isWrapper(self, named) {
		self.children = attachLabels(self.children)
		markLines(self.children)
	}
	lendName(self)
	absorb(self)
	if n.Role == desktop.RoleRow {
		giveContext(self.children, n)
	}
	return self
}

// withoutBullet takes off the marker that a page puts before an item of a list.
func withoutBullet(text string) string {
	if marker, item, found := strings.Cut(text, " "); found && slices.Contains([]string{"•", "◦", "■"}, marker) {
		return item
	}
	return text
}

func isDecoration(p *part, named string) bool {
	if len(p.children) > 0 || p.Before+p.After > 0 {
		return false
	}
	switch p.Role {
	case desktop.RoleStaticText, desktop.RoleHeading:
		return strings.Trim(p.Name, " \t\n•") == ""
	case desktop.RoleImage:
		return p.Name == "" && p.hint == ""
	case desktop.RoleGroup, desktop.RoleOther, desktop.RoleAlert, desktop.RoleScrollArea:
		return p.Name == "" || p.Name == named
	case desktop.RoleToolbar, desktop.RoleStatusBar, desktop.RoleMenuBar, desktop.RoleMenu, desktop.RoleTabList:
		return p.Name == "" || p.Role != desktop.RoleStatusBar
	case desktop.RoleRow, desktop.RoleCell, desktop.RoleHeader:
		return p.Name == "" && p.Value == "" && !p.State.Has(desktop.Focused|desktop.Selected|desktop.Editable)
	case desktop.RoleList:
		return p.Bounds.Empty()
	default:
		return false
	}
}

func isWrapper(p *part, named string) bool {
	if p.Before+p.After > 0 || len(p.children) == 0 {
		return false
	}
	switch p.Role {
	case desktop.RoleGroup, desktop.RoleScrollArea, desktop.RoleOther, desktop.RoleWindow:
		return p.Name == "" || p.Name == named
	case desktop.RoleToolbar, desktop.RoleStatusBar:
		return len(p.children) == 1
	case desktop.RoleMenuBar, desktop.RoleTabList:
		return true
	case desktop.RoleButton:
		// A GTK 4 menu button is only a box around the button that works.
		return len(p.children) == 1 && p.children[0].Role == desktop.RoleButton && p.children[0].Name != ""
	case desktop.RoleTab:
		// A notebook with its tabs hidden still has one around its page.
		return p.Bounds.Empty() && p.Name == ""
	case desktop.RoleCell:
		return !p.State.Has(desktop.Focused | desktop.Selected | desktop.Editable)
	default:
		return false
	}
}

func isContent(p *part) bool {
	return len(p.children) == 0 && (p.Role == desktop.RoleStaticText || p.Role == desktop.RoleImage)
}

// isPlainCell reports whether a cell only shows text.
func isPlainCell(p *part) bool {
	return (p.Role == desktop.RoleCell || p.Role == desktop.RoleHeader) && len(p.children) == 0 && p.Value == ""
}

func all(parts []*part, holds func(*part) bool) bool {
	return !slices.ContainsFunc(parts, func(p *part) bool { return !holds(p) })
}

func joinNames(parts []*part, separator string) string {
	return strings.Join(filter(mapped(parts, func(p *part) string { return p.Name }), func(name string) bool { return name != "" }), separator)
}

// partsOf gives a test for being a part of name. Parts that are asked for in their
// order cost one pass over it together.
func partsOf(name string) func(part string) bool {
	rest := name
	return func(part string) bool {
		if at := strings.Index(rest, part); at >= 0 {
			rest = rest[at+len(part):]
			return true
		}
		return strings.Contains(name, part)
	}
}

// absorb folds into an element the children that only spell it out.
func absorb(p *part) {
	switch {
	case p.Role == desktop.RoleComboBox:
		absorbChoice(p)
	case p.Role == desktop.RoleRow:
		absorbCells(p)
	case p.Role == desktop.RoleCell && p.State.Has(desktop.Editable) && p.Value == "" && len(p.children) == 0:
		p.Folded = !p.State.Has(desktop.Focused)
	case (p.Role.IsControl() || p.Role == desktop.RoleHeading) && !takesLabel(p.Role) && all(p.children, isContent):
		p.Name = cmp.Or(p.Name, joinNames(p.children, " "))
		// A GTK 3 tab holds its page, whose text is not the tab's name.
		inName := partsOf(p.Name)
		p.children = slices.DeleteFunc(p.children, func(c *part) bool {
			return p.Role != desktop.RoleTab && p.Role != desktop.RoleCell || c.Role == desktop.RoleImage || inName(c.Name)
		})
	default:
		p.children = slices.DeleteFunc(p.children, func(c *part) bool { return isContent(c) && c.Name == p.Name && p.Role != desktop.RoleDocument })
	}
	if p.Name == "" && !takesLabel(p.Role) {
		p.Name = p.hint
	}
}

// absorbChoice makes a combo box's value of the label or field inside it.
func absorbChoice(combo *part) {
	combo.children = slices.DeleteFunc(combo.children, func(c *part) bool {
		if c.Role == desktop.RoleTextField {
			combo.Name, combo.Value = cmp.Or(combo.Name, c.Name), ""
			c.Name = cmp.Or(c.Name, combo.Name)
		}
		// libadwaita shows the choice as a list of one, after a title.
		onlyRow := c.Role == desktop.RoleList && len(c.children) == 1 && c.Before+c.After == 0 && combo.Bounds.Contains(c.Bounds.Center())
		if onlyRow {
			combo.Value = c.children[0].Name
		}
		face := onlyRow || len(c.children) == 0 && (c.Role == desktop.RoleButton || c.Role == desktop.RoleToggleButton || isContent(c))
		if face && combo.Value == "" {
			combo.Value = c.Name
		}
		if face {
			combo.State |= c.State & desktop.Focused
		}
		return face
	})
}

// absorbCells puts a row's text on one line. Its cells can still be named.
func absorbCells(row *part) {
	texts := filter(row.children, func(c *part) bool { return isContent(c) || isPlainCell(c) })
	if len(texts) > 0 && (row.Name == "" || len(texts) > 1 && !strings.Contains(row.Name, texts[len(texts)-1].Name)) {
		row.Name = joinNames(texts, " | ")
	}
	inName := partsOf(row.Name)
	for _, text := range texts {
		text.Folded = inName(text.Name) && !text.State.Has(desktop.Focused)
	}
	row.children = slices.DeleteFunc(row.children, func(c *part) bool { return c.Folded && (!isPlainCell(c) || len(texts) == 1) })
}
