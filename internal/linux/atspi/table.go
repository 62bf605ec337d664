package atspi

import (
	"sync"

	"github.com/deskhand/deskhand/desktop"
)

// rowPart marks the handle of a row, which borrows its first cell's object.
const rowPart = "row"

// mostColumns bounds the width of a table that is read whole.
const mostColumns = 64

// readManaged reads a table, list or tree that makes its children on demand,
// one visible cell at a time.
func (k *walk) readManaged(table *item) {
	askRows, askColumns := k.property(table.object, tableAPI, "NRows"), k.property(table.object, tableAPI, "NColumns")
	rows, columns := askRows.count(), askColumns.count()
	switch {
	case !askRows.ok():
		k.readManagedList(table)
	case table.parent != nil && table.parent.native == roleSpreadsheet:
		k.readSheet(table, rows, columns)
	case !table.node.Bounds.Empty():
		k.readRows(table, rows, min(columns, mostColumns))
	}
}

// readManagedList reads the first children of a container that is no table.
func (k *walk) readManagedList(list *item) {
	const most = 500
	total := k.childCount(list.object).count()
	k.adopt(list, k.childrenBetween(list.object, 0, min(total, most)))
	list.node.After += max(total-most, 0)
}

func foundObjects(asked []*reply) []object {
	var objects []object
	for _, answer := range asked {
		if o := answer.object(); o != "" {
			objects = append(objects, o)
		}
	}
	return objects
}

func (s *session) cellAt(table object, row, column int) *reply {
	return s.call(table, tableAPI, "GetAccessibleAt", int32(row), int32(column))
}

func (k *walk) objectAt(it *item, p desktop.Point) object {
	x, y := it.projection.undo(p)
	return k.call(it.object, componentAPI, "GetAccessibleAtPoint", x, y, k.toolkit.space()).object()
}

func (k *walk) readRows(table *item, rows, columns int) {
	if columns > 1 {
		headers := make([]*reply, columns)
		for column := range headers {
			headers[column] = k.call(table.object, tableAPI, "GetColumnHeader", int32(column))
		}
		k.adopt(table, foundObjects(headers))
	} else {
		table.node.Role = desktop.RoleList
	}
	first, end := 0, rows
	if !k.opts.Offscreen {
		first, end = k.rowsInView(table, rows)
	} else if limit := k.opts.MaxNodes / max(columns, 1); k.opts.MaxNodes > 0 && rows > limit {
		end = limit
		k.cut.Store(true)
	}
	const atOnce = 64
	read := make([]*desktop.Node, end-first)
	for start := first; start < end && k.err() == nil; start += atOnce {
		var group sync.WaitGroup
		for row := start; row < min(start+atOnce, end); row++ {
			group.Go(func() { read[row-first] = k.readRow(table, row, columns) })
		}
		group.Wait()
	}
	node := table.node
	node.Before, node.After = first, rows-end
	seen := false
	for _, row := range read {
		switch {
		case row == nil:
		case k.opts.Offscreen || !row.State.Has(desktop.Offscreen):
			node.Children, seen = append(node.Children, row), true
		case seen:
			node.After++
		default:
			node.Before++
		}
	}
	if seen && !k.opts.Offscreen {
		k.noteScrolling(table.object, parseHandle(node.Children[len(node.Children)-1].Handle).object)
	}
}

// rowsInView gives a range of rows that holds all those in view, from the row
// at the table's middle and that row's height.
func (k *walk) rowsInView(table *item, rows int) (first, end int) {
	const few, lowestRow = 16, 14
	if rows <= few {
		return 0, rows
	}
	view := table.node.Bounds
	// The very edge may be a tree's indent, where no cell is.
	for _, x := range []int{view.X + min(40, view.Width/2), view.Center().X} {
		cell := k.objectAt(table, desktop.Point{X: x, Y: view.Center().Y})
		if cell == "" {
			continue
		}
		extents, index := k.extents(cell), k.call(cell, accessibleAPI, "GetIndexInParent")
		row := k.call(table.object, tableAPI, "GetRowAtIndex", int32(index.count()))
		if box := table.projection.apply(extents.rect()); !box.Empty() && index.count() >= 0 && row.ok() {
			const margin = 2
			above, below := (box.Y-view.Y)/box.Height, (view.Y+view.Height-box.Y)/box.Height
			middle := min(max(row.count(), 0), rows)
			return max(0, middle-max(above, 0)-margin), min(rows, middle+max(below, 0)+margin)
		}
	}
	return 0, min(rows, view.Height/lowestRow+1)
}

func (k *walk) readRow(table *item, row, columns int) *desktop.Node {
	asked := make([]*reply, columns)
	for column := range asked {
		asked[column] = k.cellAt(table.object, row, column)
	}
	return k.rowOf(table, foundObjects(asked))
}

// rowOf makes a row of cells. A row of one cell is that cell.
func (k *walk) rowOf(table *item, objects []object) *desktop.Node {
	if len(objects) == 0 {
		return nil
	}
	cells := k.identify(table, objects)
	k.expandAll(cells)
	row := &desktop.Node{
		Handle: address{k.name, objects[0], rowPart}.handle(), Role: desktop.RoleRow, NativeRole: "table row", State: desktop.Offscreen,
	}
	for _, cell := range cells {
		if cell.node.Name == "" && len(cell.node.Children) == 0 && k.toolkit == gtk3 && k.actionName(cell.object, 0).text() == "toggle" {
			cell.node.Role = desktop.RoleCheckbox
		}
		if cell.node.Bounds.Overlaps(table.node.Bounds) && (k.toolkit == qt || cell.state.has(stateShowing)) {
			row.State &^= desktop.Offscreen
			row.Bounds = row.Bounds.Union(cell.node.Bounds)
		} else {
			cell.node.State |= desktop.Offscreen
		}
		const ofTheRow = desktop.Selected | desktop.Expanded | desktop.Collapsed | desktop.Focused
		row.State |= cell.node.State & ofTheRow
		cell.node.State &^= ofTheRow
		row.Children = append(row.Children, cell.node)
	}
	row.State |= table.node.State & desktop.Offscreen
	if only := cells[0].node; len(cells) == 1 && only.Role != desktop.RoleCheckbox {
		row.Name, row.Children = only.Name, only.Children
		row.State |= only.State
	}
	return row
}
