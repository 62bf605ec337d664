package atspi

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/deskhand/deskhand/desktop"
)

// maxDepth stops a tree that contains itself.
const maxDepth = 256

// mostBranches is enough to keep any application busy. More only cost memory.
const mostBranches = 256

// walk is one read of a tree. Containers are read side by side, so that the
// application always has calls waiting.
type walk struct {
	*session
	opts desktop.ReadOptions
	// doubt says why the tree may be another window's.
	doubt string
	// popups are where the windows of open GTK 4 popovers are.
	popups []desktop.Rect
	// minimised says that the window is not being laid out.
	minimised bool
	// shallow reads an element without what is under it.
	shallow bool
	// busy bounds the nodes that have calls in flight.
	busy chan struct{}
	// branches counts the goroutines.
	branches atomic.Int64
	nodes    atomic.Int64
	cut      atomic.Bool
	loading  sync.Once
	bulk     atomic.Pointer[bulk]
	sawPage  atomic.Bool
	// landmarks holds the items by whose place something was judged not to be in view.
	landmarks sync.Map
	// guarded is for how much longer a dialog that was met ignores input.
	guarded atomic.Int64
}

// item is an object on its way to becoming a node.
type item struct {
	object object
	parent *item
	depth  int
	native nativeRole
	state  states
	node   *desktop.Node

	projection projection
	extents    *reply
	// clip is the area in which this item can be seen; empty if unbounded.
	clip desktop.Rect
	// clipper is the nearest container that bounds it so.
	clipper *item
	// scrolls says that an ancestor can scroll this item out of view.
	scrolls bool
	// inPage says that the item is inside a web page.
	inPage bool
}

func (it *item) holdsMenuItems() bool {
	return it != nil && (it.native == roleMenuBar || it.native == roleMenu || it.native == rolePopupMenu)
}

// liesBelowView is false where the item's place is not known.
func (it *item) liesBelowView() bool {
	place := it.projection.apply(it.extents.rect())
	return !place.Empty() && !it.clip.Empty() && place.Y >= it.clip.Y+it.clip.Height
}

// ReadTree implements desktop.Reader.
func (c *Client) ReadTree(ctx context.Context, w desktop.Window, opts desktop.ReadOptions) (*desktop.Tree, error) {
	const attempts = 3
	for attempt := 1; ; attempt++ {
		tree, torn, err := c.readTree(ctx, w, opts)
		switch {
		case err != nil:
			return nil, err
		case !torn:
			return tree, nil
		case attempt == attempts:
			tree.Gap = cmp.Or(tree.Gap, "the window's layout keeps moving, so something in view may be missing; look again")
			return tree, nil
		}
	}
}

func (c *Client) readTree(ctx context.Context, w desktop.Window, opts desktop.ReadOptions) (tree *desktop.Tree, torn bool, err error) {
	tree = &desktop.Tree{}
	err = c.within(ctx, w, func(k *walk, window *item) (err error) {
		k.opts = opts
		tree.Root, err = k.read(window, opts.Root)
		if err == nil && opts.Root == "" && window.state.has(stateActive) {
			k.focus.mend(tree.Root)
		}
		tree.Partial, tree.Lag = k.doubt, max(k.toolkit.lag(), time.Duration(k.guarded.Load()))
		switch {
		case k.cut.Load():
			tree.Gap = fmt.Sprintf("the read stopped at its limit of %d elements or %d levels; read one part with `see --root ID`", opts.MaxNodes, maxDepth)
		case k.toolkit == chromium && opts.Root == "" && w.Kind == desktop.NormalWindow && !k.sawPage.Load():
			tree.Gap = "no web page is in this tree: it is still loading, or the app was started without --force-renderer-accessibility"
		}
		torn = k.torn()
		return err
	})
	return tree, torn, err
}

// within runs a walk that starts from the accessible of w.
func (c *Client) within(ctx context.Context, w desktop.Window, work func(k *walk, window *item) error) error {
	paired, err := c.pair(ctx, w)
	if err != nil {
		return err
	}
	defer paired.close()
	k := &walk{session: paired.session, doubt: paired.doubt, minimised: !w.OnScreen, busy: make(chan struct{}, 128)}
	window := &item{object: paired.object, native: roleFrame, state: paired.frame.state, projection: paired.projection(k.toolkit, w)}
	window.node = &desktop.Node{Handle: k.handle(window.object), Role: desktop.RoleWindow, NativeRole: "frame", Name: w.Title, Bounds: w.Bounds}
	switch {
	case w.Kind == desktop.PopupWindow:
		if k.identify(nil, []object{window.object})[0].holdsMenuItems() {
			window.native, window.node.Role = rolePopupMenu, desktop.RoleMenu
		}
	case window.state.has(stateModal):
		window.node.Role, window.node.State = desktop.RoleDialog, desktop.Modal
	case w.Kind == desktop.DialogWindow:
		window.node.Role = desktop.RoleDialog
	}
	if k.toolkit == gtk4 {
		windows, err := c.screen.Windows(ctx)
		if err != nil {
			return err
		}
		for _, other := range windows {
			if other.Kind == desktop.PopupWindow && other.App.Process == w.App.Process {
				k.popups = append(k.popups, other.Bounds)
			}
		}
	}
	err = work(k, window)
	return cmp.Or(k.err(), err)
}

func (s *session) handle(o object) desktop.Handle { return address{app: s.name, object: o}.handle() }

// identify learns the role and states of objects under parent.
func (k *walk) identify(parent *item, objects []object) []*item {
	items := make([]*item, 0, len(objects))
	for some := range slices.Chunk(objects, mostBranches) {
		items = append(items, k.identifyAtOnce(parent, some)...)
	}
	return items
}

func (k *walk) identifyAtOnce(parent *item, objects []object) []*item {
	items := make([]*item, len(objects))
	stateOf, roleOf := make([]*reply, len(objects)), make([]func() nativeRole, len(objects))
	for i, o := range objects {
		it := &item{object: o, parent: parent}
		items[i] = it
		if known := k.cachedAs(o); known != nil {
			it.native, it.state = known.role, known.state
		} else {
			it.native, roleOf[i] = k.askRole(o)
			if parent != nil {
				k.parents.put(o, parent.object)
			}
		}
		if k.isFace(it) {
			it.state = plain
		} else if roleOf[i] != nil {
			stateOf[i] = k.state(o)
		}
		if k.toolkit == gtk4 {
			// Only its size tells whether a GTK 4 widget is shown.
			it.extents = k.extents(o)
		}
	}
	for i, it := range items {
		if it.state |= stateOf[i].states(); roleOf[i] != nil {
			it.native = roleOf[i]()
		}
		k.classify(it)
	}
	return items
}

// askRole gives a role that is known, or else sends the call for it. take gives it either way.
func (s *session) askRole(o object) (known nativeRole, take func() nativeRole) {
	if role, ok := s.roles.get(o); ok {
		return role, func() nativeRole { return role }
	}
	answer := s.call(o, accessibleAPI, "GetRole")
	return roleInvalid, func() nativeRole {
		role := answer.role()
		if !role.canChange() {
			s.roles.put(o, role)
		}
		return role
	}
}

// classify gives an item its node, from its role and states and its parent's.
func (k *walk) classify(it *item) {
	role := portableRole(k.toolkit, it.native, it.state, it.parent)
	it.node = &desktop.Node{
		Handle: k.handle(it.object), Role: role, NativeRole: it.native.info().name,
		State: portableState(k.toolkit, role, it.native, it.state),
	}
	if k.toolkit == qt && role == desktop.RoleTab && it.state.has(stateFocused) {
		// That is how Qt marks the current tab, wherever the keyboard is.
		it.node.State = it.node.State&^desktop.Focused | desktop.Selected
	}
	if it.parent != nil {
		k.inherit(it, it.parent)
		k.placePopover(it)
	}
}

func (k *walk) inherit(it, parent *item) {
	it.depth, it.projection = parent.depth+1, parent.projection
	it.clip, it.clipper, it.scrolls = parent.clip, parent.clipper, parent.scrolls
	it.inPage = parent.inPage || parent.native == roleWebDocument
	it.node.State |= parent.node.State & desktop.Offscreen
	if k.toolkit == gtk4 {
		it.node.State |= parent.node.State & desktop.Disabled
	}
	if k.toolkit == gtk4 && parent.native == roleMenuBar {
		it.node.State |= desktop.HasMenu
	}
	if parent.state.has(stateManagesDescendants) && !parent.state.has(stateFocused) && parent.native != roleListBox {
		// A table's current cell claims the focus even when the table has none.
		it.node.State &^= desktop.Focused
	}
	if k.clips(parent) && !parent.node.Bounds.Empty() {
		it.clip, it.clipper = parent.node.Bounds, parent
		if !parent.clip.Empty() && it.clip.Overlaps(parent.clip) {
			it.clip = it.clip.Intersect(parent.clip)
		}
		it.scrolls = true
	}
	if it.node.Role == desktop.RoleMenu || parent.node.Role == desktop.RoleMenuItem || parent.native == roleComboBox {
		// These open in windows of their own.
		it.clip, it.scrolls = desktop.Rect{}, false
	}
}

// expand reads an item's own facts and then everything under it.
func (k *walk) expand(it *item) {
	select {
	case k.busy <- struct{}{}:
	case <-k.ctx.Done():
		return
	}
	listing := k.describe(it)
	<-k.busy
	if it.depth >= maxDepth {
		k.cut.Store(true)
		return
	}
	if listing != nil {
		listing()
	}
}

// adopt reads the children that can be seen, and counts those scrolled away.
func (k *walk) adopt(parent *item, objects []object) {
	items, sights := k.survey(parent, objects)
	k.take(parent, items, sights)
}

// survey learns what some children are, and which of them can be seen.
func (k *walk) survey(parent *item, objects []object) ([]*item, []sight) {
	count := int(k.nodes.Add(int64(len(objects))))
	if over := count - k.opts.MaxNodes; k.opts.MaxNodes > 0 && over > 0 {
		objects = objects[:max(0, len(objects)-over)]
		k.cut.Store(true)
	}
	if k.toolkit == chromium && k.opts.Offscreen && count > bulkFrom {
		k.loadBulk(parent)
	}
	items := k.identify(parent, objects)
	return items, k.judgeSight(parent, items)
}

// take makes surveyed children their parent's.
func (k *walk) take(parent *item, items []*item, sights []sight) {
	if k.toolkit == gtk3 {
		hideFiltered(parent, items, sights)
	}
	var wanted []*item
	for i, it := range items {
		if sights[i] == scrolledAway {
			it.node.State |= desktop.Offscreen
		}
		if sights[i] == shown || sights[i] == scrolledAway && k.opts.Offscreen {
			wanted = append(wanted, it)
		}
	}
	k.expandAll(wanted)
	node := parent.node
	for i, it := range items {
		switch {
		case sights[i] == hidden, k.isBarePage(it) && len(it.node.Children) == 0:
		case k.opts.Offscreen || !it.node.State.Has(desktop.Offscreen):
			node.Children = append(node.Children, it.node)
		case len(node.Children) == 0 && !it.liesBelowView():
			node.Before++
		default:
			node.After++
		}
	}
	// A page is in the order that its author meant.
	if !parent.inPage && node.Role != desktop.RoleTable && node.Role != desktop.RoleDocument {
		arrange(node)
	}
}

func (k *walk) expandAll(items []*item) {
	var group sync.WaitGroup
	for i, it := range items {
		// What the bulk holds and nobody sees needs few calls, if any.
		cheap := k.cachedAs(it.object) != nil && it.node.State.Has(desktop.Offscreen)
		if cheap || i == len(items)-1 || k.branches.Load() >= mostBranches {
			k.expand(it)
			continue
		}
		k.branches.Add(1)
		group.Go(func() {
			defer k.branches.Add(-1)
			k.expand(it)
		})
	}
	group.Wait()
}
