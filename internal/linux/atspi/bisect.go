package atspi

import (
	"cmp"
	"maps"
	"slices"
	"sort"

	"github.com/deskhand/deskhand/desktop"
)

// flow is how closely the children of a page's container follow each other downwards.
type flow struct {
	// head and tail count those at either end that may stay in view, as a header or dialog does.
	head, tail int
	// margin counts those that are read on either side of the ones found in view.
	margin int
	// slack is how far above an earlier one a child may start.
	slack int
}

// flowOf is false for a container that is better asked which children are showing.
// That can take Chromium a time that grows with the square of their number.
func flowOf(it *item, total int) (flow, bool) {
	switch {
	case !it.inPage && it.native != roleWebDocument:
		return flow{}, false
	case it.node.Role == desktop.RoleTable || it.node.Role == desktop.RoleList:
		return flow{head: 1}, true
	}
	return flow{head: longList / 2, tail: longList / 2, margin: longList, slack: it.view().Height}, total > bulkFrom
}

// view is the area in which an item's children can be seen.
func (it *item) view() desktop.Rect {
	if it.native == roleWebDocument {
		return it.node.Bounds
	}
	return it.clip
}

func (k *walk) placeOfChild(it *item, index int) desktop.Rect {
	return it.projection.apply(k.extents(cmp.Or(k.childAt(it.object, index).object(), nullPath)).rect())
}

// adoptByPosition finds the children in view by bisection. It gives up unless
// those that it meets run from top to bottom.
func (k *walk) adoptByPosition(it *item, total int) bool {
	f, ok := flowOf(it, total)
	view, tail := it.view(), total-f.tail
	if !ok || view.Empty() {
		return false
	}
	boxes := map[int]desktop.Rect{}
	box := func(index int) desktop.Rect {
		// A child without a size, such as a line break, stands where the next does.
		for next := index; boxes[index].Empty() && next <= min(index+f.margin, tail-1); next++ {
			boxes[index] = k.placeOfChild(it, next)
		}
		return boxes[index]
	}
	search := func(past func(desktop.Rect) bool) int {
		return f.head + sort.Search(tail-f.head, func(i int) bool { return past(box(f.head + i)) })
	}
	first := search(func(b desktop.Rect) bool { return b.Y+b.Height > view.Y })
	end := search(func(b desktop.Rect) bool { return b.Y >= view.Y+view.Height })
	box(tail - 1 - f.margin)
	met := slices.Sorted(maps.Keys(boxes))
	for i, index := range met {
		if boxes[index].Empty() || i > 0 && boxes[index].Y+f.slack < boxes[met[i-1]].Y {
			return false
		}
	}
	const mostInView = 500
	if end < first || end-first > mostInView {
		return false
	}
	first, end = max(first-f.margin, f.head), min(end+f.margin, tail)
	k.adopt(it, slices.Concat(k.childrenBetween(it.object, 0, f.head), k.childrenBetween(it.object, first, end), k.childrenBetween(it.object, tail, total)))
	it.node.Before += first - f.head
	it.node.After += tail - end
	return true
}
