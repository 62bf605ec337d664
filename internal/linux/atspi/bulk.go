package atspi

import (
	"context"
	"slices"
	"time"
)

// bulkFrom is the size at which a read of a whole page fetches the application's
// cache, which tells in one reply what takes four calls for each node.
const bulkFrom = 1000

// cached is one object as the cache gave it.
type cached struct {
	role     nativeRole
	state    states
	name     string
	index    int
	count    int
	children []object
}

// bulk is the whole cache. It may lack objects, which are then asked for singly.
type bulk map[object]*cached

// loadBulk fetches the cache, once for a walk. The reply can be too large for
// its connection, so it has one of its own.
func (k *walk) loadBulk() {
	k.loading.Do(func() {
		line, err := dial(k.ctx, k.directAddress)
		if err != nil {
			return
		}
		defer line.Close()
		const longest = 20 * time.Second
		ctx, cancel := context.WithTimeout(k.ctx, longest)
		defer cancel()
		// The application is silent meanwhile, and not hung.
		k.lastReply.Store(time.Now().Add(longest).UnixNano())
		call := line.Object(k.name, "/org/a11y/atspi/cache").CallWithContext(ctx, "org.a11y.atspi.Cache.GetItems", 0)
		loaded := parseCache(as[[][]any](&reply{body: call.Body}))
		k.bulk.Store(&loaded)
		k.lastReply.Store(time.Now().UnixNano())
	})
}

func parseCache(items [][]any) bulk {
	// An item is: itself, application, parent, index, child count, interfaces, name, role, description, states.
	const fields = 10
	all := make(bulk, len(items))
	items = slices.DeleteFunc(items, func(item []any) bool { return len(item) != fields })
	field := func(item []any, n int) *reply { return &reply{body: item[n : n+1]} }
	for _, item := range items {
		all[field(item, 0).object()] = &cached{
			index: field(item, 3).count(), count: field(item, 4).count(), name: field(item, 6).text(),
			role: field(item, 7).role(), state: field(item, 9).states(),
		}
	}
	for _, item := range items {
		self := field(item, 0).object()
		if parent, at := all[field(item, 2).object()], all[self].index; parent != nil && at >= 0 && at < parent.count {
			if parent.children == nil {
				parent.children = make([]object, parent.count)
			}
			parent.children[at] = self
		}
	}
	return all
}

// cachedAs gives an object's entry in the cache, or nil.
func (k *walk) cachedAs(o object) *cached {
	if loaded := k.bulk.Load(); loaded != nil {
		return (*loaded)[o]
	}
	return nil
}

// whole reports whether the cache holds every one of the children.
func (c *cached) whole() bool {
	return c != nil && len(c.children) == c.count && !slices.Contains(c.children, "")
}
