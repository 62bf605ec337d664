package see

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/snapshot"
)

const (
	cellSeparator = " | "
	// margin starts every line of screen text, and none of ours.
	margin = "> "
)

// prose writes a look out as a person would read it.
type prose struct {
	*Look
	elements map[desktop.Handle]*snapshot.Element
	// rows holds the native rows, since pruning drops the empty cells that keep
	// the others in their columns.
	rows map[desktop.Handle]*desktop.Node
	text strings.Builder
	// last is the element at the end of the line, if another may follow it there.
	last *snapshot.Element
}

// writeOut gives the text of a look, in reading order.
func writeOut(look *Look) string {
	p := &prose{Look: look, elements: byHandle(look.View), rows: map[desktop.Handle]*desktop.Node{}}
	for _, tree := range look.Trees {
		for n := range tree.Root.All() {
			if n.Role == desktop.RoleRow {
				p.rows[n.Handle] = n
			}
		}
	}
	for i := 0; i < len(look.Elements); {
		i = p.write(i)
	}
	return p.text.String()
}

// write adds an element, perhaps with others, and gives the index of the next.
func (p *prose) write(i int) int {
	e := &p.Elements[i]
	switch {
	case e.Role == desktop.RoleWindow && e.Window == p.Window().ID, e.Role == desktop.RoleDocument && e.Value == "", isSheet(e):
		// The reply's first line has the title.
	case e.State.Has(desktop.Secure):
		p.add(nil, spell(e))
		return subtreeEnd(p.Elements, i)
	case e.Role == desktop.RoleRow && p.isFlat(i):
		p.add(nil, p.rowText(e))
		return subtreeEnd(p.Elements, i)
	case e.Role == desktop.RoleCell && e.Parent >= 0 && isSheet(&p.Elements[e.Parent]):
		return p.writeSheetRow(i)
	case e.Folded:
	case takesLabel(e.Role) || e.Role == desktop.RoleTerminal || i+1 < len(p.Elements) && p.Elements[i+1].Parent == i:
		p.add(nil, spell(e))
	default:
		p.add(e, spell(e))
	}
	return i + 1
}

// add puts text on a new line, unless e stands beside the element before it.
func (p *prose) add(e *snapshot.Element, text string) {
	if strings.TrimSpace(text) == "" {
		return
	}
	inSentence := func(e *snapshot.Element) bool { return e.Role == desktop.RoleStaticText || e.Role == desktop.RoleLink }
	switch last := p.last; {
	case p.text.Len() == 0:
	case e == nil || last == nil || last.Parent != e.Parent || !leftOf(last.Bounds, e.Bounds):
		p.text.WriteByte('\n')
	case inSentence(last) && inSentence(e):
		p.text.WriteByte(' ')
	default:
		p.text.WriteString(cellSeparator)
	}
	p.text.WriteString(text)
	p.last = e
}

// spell gives the text of one element.
func spell(e *snapshot.Element) string {
	value := e.Value
	switch {
	case e.State.Has(desktop.Secure):
		value = "(withheld)"
	case IsToggle(e) && e.State.Has(desktop.Mixed):
		return strings.TrimSpace("[-] " + e.Name)
	case IsToggle(e) && e.State.Has(desktop.Checked):
		return strings.TrimSpace("[x] " + e.Name)
	case IsToggle(e):
		return strings.TrimSpace("[ ] " + e.Name)
	}
	switch {
	case e.Name != "" && strings.Contains(value, "\n"):
		return e.Name + ":\n" + value
	case e.Name != "" && (value != "" || takesLabel(e.Role)):
		return strings.TrimRight(e.Name+": "+value, " ")
	}
	return e.Name + value
}

// isFlat reports whether a row is one line, and not the frame of a tree or a page.
func (p *prose) isFlat(i int) bool {
	return p.rows[p.Elements[i].Handle] != nil && !slices.ContainsFunc(p.Elements[i+1:subtreeEnd(p.Elements, i)], func(e snapshot.Element) bool {
		return e.Role == desktop.RoleRow || e.Role == desktop.RoleTextArea
	})
}

func (p *prose) rowText(row *snapshot.Element) string {
	n := p.rows[row.Handle]
	if !slices.ContainsFunc(n.Children, func(c *desktop.Node) bool { return c.Role == desktop.RoleCell || c.Role == desktop.RoleHeader }) {
		return cmp.Or(p.nodeText(n), spell(row))
	}
	return joinCells(mapped(n.Children, p.nodeText))
}

// nodeText gives the text in a native node. A value comes only from the view,
// which knows what is a secret.
func (p *prose) nodeText(n *desktop.Node) string {
	e := p.elements[n.Handle]
	if e != nil && (takesLabel(e.Role) || IsToggle(e) || e.Value != "") {
		return spell(e)
	}
	inner := filter(mapped(n.Children, p.nodeText), func(text string) bool { return text != "" })
	return cmp.Or(strings.Join(inner, " "), strings.TrimSpace(n.Name))
}

func joinCells(cells []string) string {
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return strings.Join(mapped(cells, strings.NewReplacer("\n", " ", "|", `\|`).Replace), cellSeparator)
}

// isSheet recognises a spreadsheet, whose value is the range of cells that was read.
func isSheet(e *snapshot.Element) bool { return e.Role == desktop.RoleTable && e.Value != "" }

// writeSheetRow adds the cells of one row after the address of the first.
func (p *prose) writeSheetRow(i int) int {
	number := func(cell *snapshot.Element) string { return strings.TrimLeft(cell.Name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") }
	first := &p.Elements[i]
	var cells []string
	for ; i < len(p.Elements) && p.Elements[i].Parent == first.Parent && number(&p.Elements[i]) == number(first); i++ {
		cells = append(cells, p.Elements[i].Value)
	}
	if row := joinCells(cells); row != "" {
		p.add(nil, first.Name+": "+row)
	}
	return i
}

// escaped is how a character of screen text is printed within its line.
func escaped(char rune) string {
	if char == '\t' || char != utf8.RuneError && strconv.IsGraphic(char) {
		return string(char)
	}
	return desktop.Plain(string(char))
}

// inMargin gives the lines in which screen text is printed.
func inMargin(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		printed := []byte(margin)
		for _, char := range strings.TrimSuffix(line, "\n") {
			printed = append(printed, escaped(char)...)
		}
		lines = append(lines, string(printed))
	}
	return lines
}

// firstPage gives the start of text that can be printed in room: whole lines,
// unless most of the room would then stay empty, and at least one character.
func firstPage(text string, room int) string {
	room -= len(margin)
	for at, char := range text {
		cost := len(escaped(char))
		if char == '\n' {
			cost = 1 + len(margin)
		}
		if room -= cost; room < 0 && at > 0 {
			if end := strings.LastIndexByte(text[:at], '\n') + 1; end > at/2 {
				return text[:end]
			}
			return text[:at]
		}
	}
	return text
}
