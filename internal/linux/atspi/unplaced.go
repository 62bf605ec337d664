package atspi

import (
	"sync"
	"time"

	"github.com/deskhand/deskhand/desktop"
)

// A GTK widget that is new, or newly shown, has no place until the next frame,
// and none for as long as its window is minimised. It must not pass for hidden.

// findUnplaced does that for GTK 3, where such a widget has one pixel and a
// hidden one is nowhere.
func (k *walk) findUnplaced(items []*item, sights []sight) {
	asked := make([][2]*reply, len(items))
	for i, it := range items {
		inMenu := it.holdsMenuItems() || it.parent.holdsMenuItems()
		if sights[i] == hidden && it.state.has(stateVisible) && !inMenu && it.native != roleScrollBar && it.node.Role != desktop.RoleSeparator {
			// The frame may come between any two calls.
			asked[i] = [2]*reply{k.extents(it.object), k.state(it.object)}
		}
	}
	for i, answers := range asked {
		if size := answers[0].rect(); size.Width == 1 && size.Height == 1 || answers[1].states().has(stateShowing) {
			sights[i] = shown
		}
	}
}

// placeless holds the GTK 4 controls that a frame has left without a size.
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

// awaitLayout does that for the controls of GTK 4, where both kinds have no size
// and only a frame tells them apart.
func (k *walk) awaitLayout(parent *item, items []*item, sights []sight) {
	const twoFrames = 35 * time.Millisecond
	frame := sync.OnceFunc(func() { desktop.Sleep(k.ctx, twoFrames) })
	for i, it := range items {
		if !it.node.Role.IsControl() || it.native == roleScrollBar || it.state.has(stateDefunct) {
			continue
		}
		switch sizeless := it.extents.rect().Empty(); {
		case k.placeless.note(it.object, sizeless) || !sizeless:
		case k.minimised:
			k.placeless.note(it.object, false)
			sights[i] = shown
		default:
			frame()
			it.extents = k.extents(it.object)
			sights[i] = k.sightOf(parent, it)
			k.placeless.note(it.object, sights[i] == hidden)
		}
	}
}
