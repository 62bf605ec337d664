package atspi

import (
	"strings"

	"github.com/deskhand/deskhand/desktop"
)

// longList is the number of children past which only those in view are fetched.
const longList = 64

// list asks for an item's children and returns the step that reads them.
func (k *walk) list(it *item) func() {
	if it.state.has(stateManagesDescendants) && (k.toolkit != gtk3 || it.native != roleListBox) {
		// Such a parent makes children on demand, and may claim two billion.
		return func() { k.readManaged(it) }
	}
	if k.mayBeLong(it) {
		total := k.childCount(it.object)
		return func() { k.adoptCounted(it, total.count()) }
	}
	if k.toolkit != chromium {
		children := k.childrenOf(it.object)
		return func() { k.adopt(it, children.objects()) }
	}
	var first *reply
	if k.cachedAs(it.object) == nil {
		first = k.matching(it.object, stateVisible, longList+1, false)
	}
	return func() {
		switch objects := first.objects(); {
		case first != nil && len(objects) <= longList:
			k.adopt(it, objects)
		case k.opts.Offscreen:
			k.adopt(it, k.everyChild(it))
		default:
			k.adoptShowing(it)
		}
		joinRuns(it.node)
	}
}

// everyChild lists the children of a page's long list, in bulk if it is very long.
func (k *walk) everyChild(it *item) []object {
	if k.bulk.Load() == nil && k.childCount(it.object).count() > bulkFrom {
		k.loadBulk(it)
	}
	if known := k.cachedAs(it.object); known != nil {
		return known.children
	}
	return k.matching(it.object, stateVisible, 0, false).objects()
}

// childrenBetween fetches the children from one index up to another.
func (s *session) childrenBetween(parent object, first, end int) (objects []object) {
	for ; first < end && s.err() == nil; first += mostBranches {
		asked := make([]*reply, min(end-first, mostBranches))
		for i := range asked {
			asked[i] = s.childAt(parent, first+i)
		}
		objects = append(objects, foundObjects(asked)...)
	}
	return objects
}

// matchRule is Collection's filter. Only its states are used.
type matchRule struct {
	States         []int32
	StateMatch     int32
	Attributes     map[string]string
	AttributeMatch int32
	Roles          []int32
	RoleMatch      int32
	Interfaces     []string
	InterfaceMatch int32
	Invert         bool
}

func ruleFor(state states) matchRule {
	const matchAll = 1
	return matchRule{
		States:     []int32{int32(state), int32(state >> 32)}, //nolint:gosec // two words of a bit set
		StateMatch: matchAll, AttributeMatch: matchAll, RoleMatch: matchAll, InterfaceMatch: matchAll,
	}
}

// matching has the application pick the first children, or if deep is set the first
// descendants, that have a state; all of them if most is 0. The bridge lets go of each
// match before it sends it, which only toolkits that keep their objects alive survive.
func (s *session) matching(parent object, state states, most int, deep bool) *reply {
	const inOrder = uint32(1)
	return s.call(parent, collectionAPI, "GetMatches", ruleFor(state), inOrder, int32(most), deep)
}

func (k *walk) adoptShowing(it *item) {
	total := k.childCount(it.object)
	if k.adoptByPosition(it, total.count()) {
		return
	}
	showing := k.matching(it.object, stateShowing, 0, false).objects()
	var first *reply
	if len(showing) > 0 {
		first = k.call(showing[0], accessibleAPI, "GetIndexInParent")
	}
	k.adopt(it, showing)
	if it.scrolls || k.clips(it) {
		it.node.Before += first.count()
		it.node.After += total.count() - first.count() - len(showing)
	}
}

// joinRuns makes one node of the pieces that styling cuts a sentence into.
func joinRuns(parent *desktop.Node) {
	isRun := func(n *desktop.Node) bool { return n.NativeRole == roleStatic.info().name }
	joined := parent.Children[:0]
	var sentence strings.Builder
	for i, child := range parent.Children {
		if !isRun(child) {
			joined = append(joined, child)
			continue
		}
		if sentence.Len() == 0 {
			joined = append(joined, child)
		}
		head := joined[len(joined)-1]
		head.Bounds = head.Bounds.Union(child.Bounds)
		sentence.WriteString(child.Name)
		if i+1 == len(parent.Children) || !isRun(parent.Children[i+1]) {
			head.Name = strings.TrimSpace(sentence.String())
			sentence.Reset()
		}
	}
	parent.Children = joined
}
