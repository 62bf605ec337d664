package atspi

import (
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/deskhand/deskhand/desktop"
)

// position is a cell's place in a sheet. A cell's object lives only for a few
// seconds after it was asked for, so its handle names the sheet and the place.
type position struct{ row, column int }

func (p position) String() string {
	letters := ""
	for n := p.column + 1; n > 0; n = (n - 1) / 26 {
		letters = string(rune('A'+(n-1)%26)) + letters
	}
	return letters + strconv.Itoa(p.row+1)
}

func parsePosition(name string) (position, bool) {
	digits := strings.TrimLeft(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	row, err := strconv.Atoi(digits)
	column := 0
	for _, letter := range name[:len(name)-len(digits)] {
		column = column*26 + int(letter-'A') + 1
	}
	return position{row - 1, column - 1}, err == nil && row > 0 && column > 0
}

// positionAt finds the cell at a point by its name, since its index overflows.
func (k *walk) positionAt(sheet *item, p desktop.Point) (position, bool) {
	cell := k.objectAt(sheet, p)
	if cell == "" {
		return position{}, false
	}
	for word := range strings.FieldsSeq(k.nameOf(cell).text()) {
		if at, ok := parsePosition(word); ok {
			return at, true
		}
	}
	return position{}, false
}

// readSheet reads the cells in view, whatever the options: a sheet has no end.
func (k *walk) readSheet(sheet *item, rows, columns int) {
	view := sheet.node.Bounds
	first, ok := k.positionAt(sheet, desktop.Point{X: view.X + 2, Y: view.Y + 2})
	last, ok2 := k.positionAt(sheet, desktop.Point{X: view.X + view.Width - 3, Y: view.Y + view.Height - 3})
	if !ok || !ok2 {
		return
	}
	// A right-to-left sheet runs the other way.
	first.column, last.column = min(first.column, last.column), max(first.column, last.column)
	const mostRows = 400
	last.row, last.column = min(last.row, first.row+mostRows, rows-1), min(last.column, first.column+mostColumns, columns-1)
	if last.column < first.column {
		return
	}
	cursor, lost := k.sheetCursor(sheet)
	lines := make([][]*desktop.Node, max(0, last.row-first.row+1))
	var group errgroup.Group
	group.SetLimit(2 + mostBranches/(last.column-first.column+1))
	for i := range lines {
		group.Go(func() error {
			var places []position
			for column := first.column; column <= last.column; column++ {
				places = append(places, position{first.row + i, column})
			}
			lines[i] = k.readCells(sheet, places, func(at position) bool { return lost || at == cursor })
			return nil
		})
	}
	_ = group.Wait()
	for _, line := range lines {
		sheet.node.Children = append(sheet.node.Children, line...)
	}
	sheet.node.Value = first.String() + ":" + last.String()
	sheet.node.State &^= desktop.Editable
}

// sheetCursor gives the cell that had the focus at the last read, and reports
// whether another has it now.
func (k *walk) sheetCursor(sheet *item) (cursor position, lost bool) {
	if known := k.cursor.Load(); known != nil {
		cursor = *known
	}
	cell := k.cellAt(sheet.object, cursor.row, cursor.column).object()
	return cursor, sheet.state.has(stateFocused) && (cell == "" || !k.state(cell).states().has(stateFocused))
}

// leasedCell is a cell's object, with the time when it was asked for.
type leasedCell struct {
	object object
	since  time.Time
}

func cellKey(sheet object, at position) object { return sheet + " " + object(at.String()) }

// cellObjects gives the object of each place, or "". LibreOffice makes a new one
// whenever it is asked, and never frees its 7 kB, so an empty cell's is used again.
func (s *session) cellObjects(sheet object, places []position) []object {
	// The bridge keeps an object for 15 seconds, and a read must end within them.
	const usable = 10 * time.Second
	objects, asked, now := make([]object, len(places)), make([]*reply, len(places)), time.Now()
	for i, at := range places {
		if known, _ := s.cells.get(cellKey(sheet, at)); now.Sub(known.since) < usable {
			objects[i] = known.object
		} else {
			asked[i] = s.cellAt(sheet, at.row, at.column)
		}
	}
	for i, answer := range asked {
		if o := answer.object(); o != "" {
			objects[i] = o
			s.cells.put(cellKey(sheet, places[i]), leasedCell{o, now})
		}
	}
	return objects
}

// readCells reads a run of cells. Most are empty and will fold away, so of those
// only the ones that may have the focus are asked for more than their text.
func (k *walk) readCells(sheet *item, places []position, mayHaveFocus func(position) bool) []*desktop.Node {
	type cell struct {
		at                   position
		object               object
		text, state, extents *reply
	}
	var cells []*cell
	objects := k.cellObjects(sheet.object, places)
	for i, at := range places {
		c := &cell{at: at, object: objects[i]}
		if cells = append(cells, c); c.object != "" {
			c.text = k.call(c.object, textAPI, "GetText", int32(0), int32(-1))
		}
	}
	for _, c := range cells {
		if c.text.text() != "" || !c.text.ok() {
			// An object that has given a text would go on giving it once the cell is emptied.
			k.cells.put(cellKey(sheet.object, c.at), leasedCell{})
		}
		if c.object != "" && (c.text.text() != "" || mayHaveFocus(c.at)) {
			c.state = k.state(c.object)
		}
	}
	for _, c := range cells {
		if c.object != "" && (c.text.text() != "" || c.state.states().has(stateFocused) || len(places) == 1) {
			c.extents = k.extents(c.object)
		}
	}
	var nodes []*desktop.Node
	for _, c := range cells {
		node := &desktop.Node{
			Handle: address{k.name, sheet.object, c.at.String()}.handle(), Role: desktop.RoleCell, NativeRole: roleTableCell.info().name,
			Name: c.at.String(), Value: c.text.text(), Bounds: sheet.projection.apply(c.extents.rect()),
			State: desktop.Editable,
		}
		if c.extents != nil {
			node.State = portableState(k.toolkit, desktop.RoleCell, roleTableCell, c.state.states())
		}
		if node.State.Has(desktop.Focused) {
			k.cursor.Store(new(c.at))
		}
		if !sheet.state.has(stateFocused) {
			node.State &^= desktop.Focused
		}
		// A cell in a hidden row or column has no size.
		if c.object != "" && (c.extents == nil || !node.Bounds.Empty()) {
			nodes = append(nodes, node)
		}
	}
	return nodes
}
