package atspi

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"
)

// bulkFrom is the size at which a read of a whole page asks for its outline, which
// spares two of the four calls for each node.
const bulkFrom = 1000

// cached is one object of a page that was read in bulk.
type cached struct {
	role     nativeRole
	state    states
	name     string
	parent   *cached
	children []object
}

// bulk is a whole page. It may lack objects, which are then asked for singly.
type bulk map[object]*cached

// loadBulk fetches the page that holds an item, once for a walk. The bridge's own
// cache would be quicker, but lacks any page that loaded after its first client came.
func (k *walk) loadBulk(it *item) {
	k.loading.Do(func() {
		for it.inPage {
			it = it.parent
		}
		page, objects := k.fetchOutline(it.object)
		askEach(objects, func(o object) func() {
			_, role := k.askRole(o)
			return func() { page[o].role = role() }
		})
		askState := func(o object) func() {
			state := k.state(o)
			return func() { page[o].state = state.states() }
		}
		isText := func(o object) bool {
			return page[o].role == roleStatic && page[o].parent != nil && page[o].parent.role != roleStatic
		}
		askEach(slices.DeleteFunc(slices.Clone(objects), isText), askState)
		askEach(objects, func(o object) func() {
			if !isText(o) {
				return func() {}
			}
			// A text is out of view with the box that holds it, and has no other state.
			if holder := page[o].parent.state; !holder.has(stateShowing) {
				return func() { page[o].state = holder & plain }
			}
			return askState(o)
		})
		k.bulk.Store(&page)
	})
}

// askEach keeps the calls for some objects on their way while it takes the answers
// for earlier ones. ask returns the step that takes an answer.
func askEach(objects []object, ask func(object) func()) {
	var steps []func()
	for _, o := range objects {
		if steps = append(steps, ask(o)); len(steps) > 2*mostBranches {
			steps[0]()
			steps = steps[1:]
		}
	}
	for _, step := range steps {
		step()
	}
}

// fetchOutline gives the names and children of everything under root, and the
// objects in their order. The reply can be too large for its connection, so it has
// one of its own.
func (k *walk) fetchOutline(root object) (bulk, []object) {
	line, err := dial(k.ctx, k.directAddress, nil)
	if err != nil {
		return nil, nil
	}
	defer line.Close()
	const longest = 20 * time.Second
	ctx, cancel := context.WithTimeout(k.ctx, longest)
	defer cancel()
	// The application is silent meanwhile, and not hung.
	k.lastReply.Store(time.Now().Add(longest).UnixNano())
	defer func() { k.lastReply.Store(time.Now().UnixNano()) }()
	// The bridge ignores the rule, and gives all that is under the object.
	call := line.Object(k.name, root).CallWithContext(ctx, collectionAPI+".GetTree", 0, ruleFor(0), []string{"Name", "ChildCount"})
	return parseOutline(as[[][]any](given(call.Body...)))
}

// parseOutline reads entries that come parents first. It gives nothing unless their
// counts of children add up.
func parseOutline(entries [][]any) (bulk, []object) {
	type parent struct {
		*cached
		lacking int
	}
	page, objects := make(bulk, len(entries)), make([]object, len(entries))
	var open []parent
	for i, entry := range entries {
		facts := as[map[string]dbus.Variant](given(entry[len(entry)-1]))
		name, _ := facts["Name"].Value().(string)
		count, _ := facts["ChildCount"].Value().(int32)
		objects[i] = given(entry[0]).object()
		if objects[i] == "" || i > 0 && len(open) == 0 {
			return nil, nil
		}
		self := &cached{name: strings.Clone(name)}
		if last := len(open) - 1; last >= 0 {
			self.parent = open[last].cached
			self.parent.children = append(self.parent.children, objects[i])
			if open[last].lacking--; open[last].lacking == 0 {
				open = open[:last]
			}
		}
		if page[objects[i]] = self; count > 0 {
			open = append(open, parent{self, int(count)})
		}
	}
	if len(open) > 0 {
		return nil, nil
	}
	return page, objects
}

// cachedAs gives an object's entry in the bulk, or nil.
func (k *walk) cachedAs(o object) *cached {
	if loaded := k.bulk.Load(); loaded != nil {
		return (*loaded)[o]
	}
	return nil
}
