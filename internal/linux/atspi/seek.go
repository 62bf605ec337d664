package atspi

import (
	"slices"
	"sort"

	"github.com/deskhand/deskhand/desktop"
)

// GTK lists a container's children in a time that grows with the square of their
// number, and answers nothing meanwhile. So a long one is read by index.

// mayBeLong picks the GTK containers that are counted before they are listed.
func (k *walk) mayBeLong(it *item) bool {
	role := it.node.Role
	switch {
	case k.toolkit != gtk3 && k.toolkit != gtk4, !it.scrolls, it.inPage:
		return false
	case it.parent.native == roleScrollPane:
		// That is a viewport, or a view that keeps only a few hundred children.
		return false
	case role == desktop.RoleGroup && k.toolkit == gtk4:
		return it.projection.apply(it.extents.rect()).Height > 2*it.clip.Height
	}
	return role == desktop.RoleGroup || role == desktop.RoleList || role == desktop.RoleTable
}

func (k *walk) adoptCounted(it *item, total int) {
	switch {
	case total > longList && !k.opts.Offscreen:
		k.adoptAround(it, total)
	case total > bulkFrom:
		k.adopt(it, k.childrenBetween(it.object, 0, total))
	default:
		k.adopt(it, k.childrenOf(it.object).objects())
	}
}

// adoptAround starts with the children that would be in view if all were of one
// size, and widens its search until those that it has found fill the view.
func (k *walk) adoptAround(it *item, total int) {
	if it.extents == nil {
		it.extents = k.extents(it.object)
	}
	box := it.projection.apply(it.extents.rect())
	view, first, step := box.Intersect(it.clip), 0, total
	if !view.Empty() {
		const spare = 3
		first, step = k.aimAt(view, it, total*(view.Center().Y-box.Y)/box.Height, total), total*view.Height/box.Height/2+spare
	}
	var items []*item
	var sights []sight
	end := first
	for ; end-first < total && !k.cut.Load() && k.err() == nil && !k.fill(view, items, sights); step *= 2 {
		from, to := max(first-step, 0), min(end+step, total)
		above, aboveSights := k.survey(it, k.childrenBetween(it.object, from, first))
		below, belowSights := k.survey(it, k.childrenBetween(it.object, end, to))
		items, sights = slices.Concat(above, items, below), slices.Concat(aboveSights, sights, belowSights)
		first, end = from, to
	}
	k.take(it, items, sights)
	it.node.Before += first
	it.node.After += total - end
}

// aimAt mends a guess at the index of a child in view, by bisection. GTK 3 gives
// no place for what is out of view, so there the guess must do.
func (k *walk) aimAt(view desktop.Rect, it *item, guess, total int) int {
	if k.toolkit != gtk4 || k.placeOfChild(it, guess).Overlaps(view) {
		return guess
	}
	return sort.Search(total-1, func(index int) bool { return k.placeOfChild(it, index).Y >= view.Center().Y })
}

// fill reports whether the children that are shown leave no room in view for
// another. It is false for a filtered list, whose other rows cannot just be counted.
func (k *walk) fill(view desktop.Rect, items []*item, sights []sight) bool {
	var inView []*item
	for i, it := range items {
		if sights[i] == hidden && it.isEntry() {
			return false
		}
		if sights[i] == shown {
			if inView = append(inView, it); it.extents == nil {
				it.extents = k.extents(it.object)
			}
		}
	}
	var places []desktop.Rect
	for _, it := range inView {
		const padding = 20
		place := it.extents.rect()
		places = append(places, it.projection.apply(desktop.Rect{X: place.X - padding, Y: place.Y - padding, Width: place.Width + 2*padding, Height: place.Height + 2*padding}))
	}
	return len(places) > 0 && covers(places, view)
}

// covers reports whether every point of area is in one of places.
func covers(places []desktop.Rect, area desktop.Rect) bool {
	// The first point that is left out lies on an edge of the area, or just past a place.
	lefts, tops := []int{area.X}, []int{area.Y}
	for _, place := range places {
		lefts, tops = append(lefts, place.X+place.Width), append(tops, place.Y+place.Height)
	}
	slices.Sort(lefts)
	slices.Sort(tops)
	lefts = slices.Compact(lefts)
	for _, y := range slices.Compact(tops) {
		for _, x := range lefts {
			point := desktop.Point{X: x, Y: y}
			if area.Contains(point) && !slices.ContainsFunc(places, func(place desktop.Rect) bool { return place.Contains(point) }) {
				return false
			}
		}
	}
	return true
}
