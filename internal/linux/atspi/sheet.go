package atspi

import (
	"fmt"
	"strconv"
	"strings"
	"sync"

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
	return fmt.Sprintf("%s%d", letters, p.row+1)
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
	lines := make([][]*desktop.Node, max(0, last.row-first.row+1))
	var group sync.WaitGroup
	for i := range lines {
		k.busy <- struct{}{}
		group.Go(func() {
			defer func() { <-k.busy }()
			var places []position
			for column := first.column; column <= last.column; column++ {
				places = append(places, position{first.row + i, column})
			}
			lines[i] = k.readCells(sheet, places)
		})
	}
	group.Wait()
	for _, line := range lines {
		sheet.node.Children = append(sheet.node.Children, line...)
	}
	sheet.node.Value = first.String() + ":" + last.String()
	sheet.node.State &^= desktop.Editable
}

func (k *walk) readCells(sheet *item, places []position) []*desktop.Node {
	asked := make([]*reply, len(places))
	for i, at := range places {
		asked[i] = k.cellAt(sheet.object, at.row, at.column)
	}
	facts := make([][3]*reply, len(places))
	for i := range places {
		if cell := asked[i].object(); cell != "" {
			facts[i] = [3]*reply{k.call(cell, textAPI, "GetText", int32(0), int32(-1)), k.state(cell), k.extents(cell)}
		}
	}
	var cells []*desktop.Node
	for i, at := range places {
		if bounds := sheet.projection.apply(facts[i][2].rect()); !bounds.Empty() {
			cells = append(cells, &desktop.Node{
				Handle: address{k.name, sheet.object, at.String()}.handle(), Role: desktop.RoleCell, NativeRole: roleTableCell.info().name,
				Name: at.String(), Value: facts[i][0].text(), Bounds: bounds,
				State: portableState(k.toolkit, desktop.RoleCell, roleTableCell, facts[i][1].states()),
			})
			if !sheet.state.has(stateFocused) {
				cells[len(cells)-1].State &^= desktop.Focused
			}
		}
	}
	return cells
}
