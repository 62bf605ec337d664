package atspi

import "github.com/deskhand/deskhand/desktop"

// sight says whether a person could see an element.
type sight int

const (
	shown sight = iota
	scrolledAway
	// hidden is a closed menu, a page behind another tab, or a hidden widget.
	hidden
)

// judgeSight sorts siblings by what their states, and in GTK 4 their sizes, say.
func (k *walk) judgeSight(parent *item, items []*item) []sight {
	sights := make([]sight, len(items))
	for i, it := range items {
		sights[i] = k.sightOf(parent, it)
	}
	if k.toolkit == gtk3 || k.toolkit == gtk4 {
		k.awaitLayout(parent, items, sights)
	}
	if k.toolkit == gtk4 {
		k.hideUnmapped(parent, items, sights)
	}
	if k.toolkit == chromium && !k.opts.Offscreen {
		k.findPinned(items, sights)
	}
	return sights
}

// findPinned looks inside the boxes of a page that are scrolled away, since what
// has a fixed position stays in view without them.
func (k *walk) findPinned(items []*item, sights []sight) {
	asked := make([]*reply, len(items))
	for i, it := range items {
		if sights[i] == scrolledAway && it.node.Role == desktop.RoleGroup {
			asked[i] = k.matching(it.object, stateShowing, 1, true)
		}
	}
	for i, pinned := range asked {
		if len(pinned.objects()) > 0 {
			sights[i] = shown
		}
	}
}

func (k *walk) sightOf(parent, it *item) sight {
	switch {
	case it.native == roleInvalid || it.state.has(stateDefunct) || it.node.Role == desktop.RoleSeparator:
		return hidden
	case k.isBarePage(it):
		return shown
	case k.toolkit == gtk4:
		bounds := it.projection.apply(it.extents.rect())
		if bounds.Empty() {
			return hidden
		}
		if k.outside(it, bounds) {
			return scrolledAway
		}
		return shown
	case it.state.has(stateShowing):
		return shown
	case isIcon(it.native, it.state) && it.state.has(stateVisible):
		// Its state may date from before it was laid out, so its bounds decide.
		return shown
	case k.toolkit == chromium && !it.inPage && it.state.has(stateVisible):
		// The browser's own parts stop showing when its window is minimised.
		return shown
	case it.native == roleViewport && it.state.has(stateVisible):
		// GTK 3 takes a viewport for its own content, and so for scrolled away.
		return shown
	case !it.state.has(stateVisible) || it.native == roleScrollBar || it.node.Role == desktop.RoleMenu || it.node.Role == desktop.RoleMenuItem:
		return hidden
	case it.scrolls && parent.native != rolePageTab:
		return scrolledAway
	default:
		return hidden
	}
}

// isBarePage recognises a page of a stack in GTK 4.10 to 4.14. It has no extents,
// and only what it holds tells whether it is on top.
func (k *walk) isBarePage(it *item) bool {
	return k.toolkit == gtk4 && it.native == rolePanel && !it.extents.ok()
}

// outside reports whether an item with these bounds is cut off by its container.
func (k *walk) outside(it *item, bounds desktop.Rect) bool {
	if bounds.Empty() || it.clip.Empty() || bounds.Overlaps(it.clip) {
		return false
	}
	k.landmarks.Store(it.clipper, true)
	return true
}

// torn reports whether the window was laid out anew in the middle of the read, so
// that something may have been left out by comparing places from before and after.
func (k *walk) torn() bool {
	asked := map[*item]*reply{}
	for key := range k.landmarks.Range {
		if landmark, _ := key.(*item); landmark.extents != nil {
			asked[landmark] = k.extents(landmark.object)
		}
	}
	for landmark, now := range asked {
		if now.rect() != landmark.extents.rect() {
			return true
		}
	}
	return false
}

// clips reports whether an item cuts off what its children draw outside it.
func (k *walk) clips(it *item) bool {
	switch {
	case k.toolkit == qt:
		return it.parent != nil
	case it.native == roleScrollPane, it.native == roleViewport:
		return true
	default:
		return it.node.Role == desktop.RoleDocument
	}
}

// place sets an item's bounds, and finds out if they put it out of view.
func (k *walk) place(it *item) {
	bounds := it.projection.apply(it.extents.rect())
	if parent := it.parent; k.toolkit == libreOffice && !bounds.Empty() && !parent.node.Bounds.Empty() {
		// LibreOffice's own widgets leave the native menu bar's height out of
		// their position, while the GTK widgets embedded in them do not.
		above := parent.node.Bounds
		switch shift := it.projection.offset.Y; {
		case it.native == roleRootPane && bounds.Height == above.Height:
			it.projection.offset.Y += above.Y - bounds.Y
		case shift != 0 && bounds.X == above.X && bounds.Y-shift == above.Y && it.native == rolePanel && parent.native == rolePanel && bounds.Width == above.Width:
			it.projection.offset.Y = 0
		}
		bounds = it.projection.apply(it.extents.rect())
	}
	if it.native == roleWebDocument && it.projection.scale > 1 && bounds.Width > it.parent.node.Bounds.Width*9/8 {
		// Chromium scales its own parts, but gives a page in pixels.
		it.projection.scale = 1
		bounds = it.extents.rect()
	}
	it.node.Bounds = bounds
	// Qt calls a widget showing even when its scroll area has moved it out of sight.
	if k.toolkit == qt && k.outside(it, bounds) || isIcon(it.native, it.state) && (bounds.Empty() || k.outside(it, bounds)) {
		it.node.State |= desktop.Offscreen
	}
}

// placePopover moves a GTK 4 popover to the window that it is drawn in. Its own
// extents say only what it points at.
func (k *walk) placePopover(it *item) {
	const popupLayer, arrow = 5, 24
	claimed := it.projection.apply(it.extents.rect())
	for _, popup := range k.popups {
		spareX, spareY := popup.Width-claimed.Width, popup.Height-claimed.Height
		if min(spareX, spareY) < 0 || max(spareX, spareY) > arrow*int(it.projection.scale) || as[uint32](k.call(it.object, componentAPI, "GetLayer")) != popupLayer {
			continue
		}
		it.projection.offset.X += popup.X + spareX/2 - claimed.X
		it.projection.offset.Y += popup.Y + spareY/2 - claimed.Y
		it.node.Role, it.clip, it.scrolls = desktop.RoleMenu, desktop.Rect{}, false
		return
	}
}
