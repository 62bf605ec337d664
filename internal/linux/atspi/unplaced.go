package atspi

import (
	"sync"
	"time"

	"github.com/deskhand/deskhand/desktop"
)

// A GTK widget that is new, or newly shown, has no place until the next frame,
// and none for as long as its window is minimised. It must not pass for hidden.

// placeless holds the controls that a frame has left without a place.
type placeless struct {
	mu      sync.Mutex
	objects map[object]bool
}

// note records whether o is one of them, and reports whether it was.
func (p *placeless) note(o object, is bool) (was bool) {
	const most = 4096
	p.mu.Lock()
	defer p.mu.Unlock()
	if was = p.objects[o]; !is {
		delete(p.objects, o)
		return was
	}
	if p.objects == nil || len(p.objects) >= most {
		p.objects = map[object]bool{}
	}
	p.objects[o] = true
	return was
}

// awaitLayout tells such a control from one on a page that was never shown. Both
// have no size in GTK 4 and one pixel in GTK 3, so it takes a frame.
func (k *walk) awaitLayout(parent *item, items []*item, sights []sight) {
	const twoFrames = 35 * time.Millisecond
	frame := sync.OnceFunc(func() { desktop.Sleep(k.ctx, twoFrames) })
	for i, it := range items {
		if !it.node.Role.IsControl() || it.native == roleScrollBar || it.state.has(stateDefunct) || it.holdsMenuItems() || parent.holdsMenuItems() {
			continue
		}
		unplaced := sights[i] == hidden
		if unplaced && k.toolkit == gtk3 {
			if !it.state.has(stateVisible) {
				continue
			}
			// The frame may come between any two calls.
			size, state := k.extents(it.object), k.state(it.object)
			it.state = state.states()
			sights[i] = k.sightOf(parent, it)
			sides := as[[]any](size)
			unplaced = sights[i] == hidden && len(sides) == 4 && sides[2] == int32(1) && sides[3] == int32(1)
		}
		switch {
		case k.placeless.note(it.object, unplaced) || !unplaced:
		case k.minimised:
			k.placeless.note(it.object, false)
			sights[i] = shown
		default:
			frame()
			it.extents, it.state = k.extents(it.object), k.state(it.object).states()
			sights[i] = k.sightOf(parent, it)
			k.placeless.note(it.object, sights[i] == hidden)
		}
	}
}
