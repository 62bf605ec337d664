package snapshot

import (
	"context"
	"hash/maphash"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/deskhand/deskhand/desktop"
)

const (
	// blockSize is small because every unused number makes later IDs longer.
	blockSize = 64
	// mostIdentities bounds the table; past it the least recently seen go.
	mostIdentities = 100_000
)

// native stands for one object of one process. Two hashes are too wide to collide.
type native [2]uint64

var seeds = [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

func nativeOf(process desktop.Process, handle desktop.Handle) native {
	object := struct {
		desktop.Process
		desktop.Handle
	}{process, handle}
	return native{maphash.Comparable(seeds[0], object), maphash.Comparable(seeds[1], object)}
}

// identity is the ID of a native object while it means what it meant.
type identity struct {
	id      ElementID
	meaning uint64
	// seen counts the views that had been identified when it was last in one.
	seen uint64
}

type block struct{ first, end ElementID }

// identities gives elements their IDs.
type identities struct {
	counter Counter

	mu     sync.Mutex
	known  map[native]identity
	blocks []block
	next   ElementID
	views  uint64
	// swept is the time of the last sweep, and unused the count of views then.
	swept  time.Time
	unused uint64
}

// Identify gives IDs to the elements of a new view. An element keeps its ID
// while it is the same native object with the same role, name and context.
func (s *Store) Identify(ctx context.Context, view *View) error {
	t := &s.identities
	t.mu.Lock()
	defer t.mu.Unlock()
	t.sweep(s.now(), s.lifetime)
	t.views++
	process := view.Window().App.Process
	for i := range view.Elements {
		e := &view.Elements[i]
		if e.Folded {
			continue
		}
		key, meaning := nativeOf(process, e.Handle), meaningOf(e)
		entry, ok := t.known[key]
		if !ok || entry.meaning != meaning {
			id, err := t.draw(ctx, len(view.Elements)-i)
			if err != nil {
				return err
			}
			entry = identity{id: id, meaning: meaning}
		}
		entry.seen = t.views
		t.known[key], e.ID = entry, entry.id
	}
	return nil
}

func meaningOf(e *Element) uint64 {
	name := e.Name
	if e.Role == desktop.RoleWindow || e.Role == desktop.RoleDialog {
		// A window is the same window under any title.
		name = ""
	}
	return maphash.Comparable(seeds[0], [...]string{string(e.Role), name, e.Context})
}

func (t *identities) draw(ctx context.Context, mayNeed int) (ElementID, error) {
	if n := len(t.blocks); n == 0 || t.next == t.blocks[n-1].end {
		size := uint64(min(max(mayNeed, blockSize), 16*blockSize)) //nolint:gosec // bounded just here
		number, err := t.counter.Draw(ctx, size)
		if err != nil {
			return 0, err
		}
		drawn := block{ElementID(number), ElementID(number + size)}
		switch {
		case drawn.first < t.next:
			return 0, desktop.Errorf(desktop.FileIO, "the counter of element IDs has gone backwards").WithHint("run `deskhand daemon stop` and try again")
		case n > 0 && drawn.first == t.next:
			t.blocks[n-1].end = drawn.end
		default:
			t.blocks = append(t.blocks, drawn)
		}
		t.next = drawn.first
	}
	t.next++
	return t.next - 1, nil
}

// sweep forgets what no live snapshot can hold and then, if the table is full, its
// older half. What the last view held always stays.
func (t *identities) sweep(now time.Time, lifetime time.Duration) {
	forget := func(upTo uint64) {
		maps.DeleteFunc(t.known, func(_ native, entry identity) bool { return entry.seen <= upTo && entry.seen < t.views })
	}
	if now.Sub(t.swept) >= 2*lifetime {
		forget(t.unused)
		t.swept, t.unused = now, t.views
	}
	if len(t.known) >= mostIdentities {
		ages := make([]uint64, 0, len(t.known))
		for _, entry := range t.known {
			ages = append(ages, entry.seen)
		}
		slices.Sort(ages)
		forget(ages[len(ages)/2])
	}
}

// origin tells whether this host drew id, and whether anybody has.
func (t *identities) origin(ctx context.Context, id ElementID) (ours, drawn bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if slices.ContainsFunc(t.blocks, func(b block) bool { return id >= b.first && id < b.end }) {
		return true, id < t.next
	}
	next, err := t.counter.Draw(ctx, 0)
	return false, err == nil && uint64(id) < next
}
