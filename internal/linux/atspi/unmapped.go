package atspi

import (
	"slices"

	"github.com/deskhand/deskhand/desktop"
)

// A GTK container can hide a child that still calls itself visible and keeps its
// last size: a page of a stack, a row that is filtered out, the content of a revealer.

// hideUnmapped finds such children in GTK 4, where only they deny containing their
// own centre.
func (k *walk) hideUnmapped(parent *item, items []*item, sights []sight) {
	asked := make([]*reply, len(items))
	for i, it := range items {
		// From 4.12 on they are left out of the tree and the rest say that they are
		// showing. Those must not be asked, since later versions deny nearly any point.
		if sights[i] != hidden && !it.state.has(stateShowing) && it.extents.ok() && mayBeUnmapped(parent, it, items) {
			centre := it.extents.rect().Center()
			asked[i] = k.call(it.object, componentAPI, "Contains", int32(centre.X), int32(centre.Y), windowSpace)
		}
	}
	for i, it := range items {
		if !asked[i].ok() || as[bool](asked[i]) {
			continue
		}
		sights[i] = hidden
		// A spinner denies it too as it turns, and moves all the time, but holds nothing to miss.
		if it.native != roleFiller || len(k.childrenOf(it.object).objects()) > 0 {
			k.landmarks.Store(it, true)
		}
	}
}

func mayBeUnmapped(parent, it *item, siblings []*item) bool {
	const mostPages = 64
	place, around := it.extents.rect(), parent.extents.rect()
	switch {
	case it.isEntry():
		return true
	case len(siblings) == 1:
		// What is turned or scaled denies its centre too, but seems to stick out.
		return parent.native == rolePanel && (around.Empty() || place.Intersect(around) == place)
	}
	return len(siblings) <= mostPages && slices.ContainsFunc(siblings, func(other *item) bool { return other != it && other.extents.rect().Overlaps(place) })
}

// isEntry recognises a child of a list or a flow box.
func (it *item) isEntry() bool {
	return it.node.Role == desktop.RoleRow || it.node.Role == desktop.RoleCell
}

// hideFiltered finds such entries in GTK 3, where they pass for scrolled away, as
// far as there is no room for them out of view.
func hideFiltered(list *item, items []*item, sights []sight) {
	box, view := list.node.Bounds, list.clip
	if list.parent == nil || list.inPage || box.Empty() || view.Empty() || list.parent.native == roleScrollPane {
		return
	}
	first, last := slices.Index(sights, shown), -1
	for i, seen := range sights {
		if seen == shown {
			last = i
		}
	}
	before, after := box.Y < view.Y || box.X < view.X, box.Y+box.Height > view.Y+view.Height || box.X+box.Width > view.X+view.Width
	for i, it := range items {
		if sights[i] == scrolledAway && it.isEntry() && (!before || first >= 0 && i > first) && (!after || i < last) {
			sights[i] = hidden
		}
	}
}

// isFilteredOut judges one entry that seems to be scrolled away.
func (k *walk) isFilteredOut(list, it *item) bool {
	alone, sights := []*item{it}, []sight{scrolledAway}
	switch {
	case !it.isEntry():
	case k.toolkit == gtk3:
		hideFiltered(list, alone, sights)
	case k.toolkit == gtk4 && it.state.has(stateShowing):
		// A row that has been left out of its list still names an index in it.
		return k.childAt(list.object, k.call(it.object, accessibleAPI, "GetIndexInParent").count()).object() != it.object
	case k.toolkit == gtk4:
		k.hideUnmapped(list, alone, sights)
	}
	return sights[0] == hidden
}
