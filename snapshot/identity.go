package snapshot

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/deskhand/deskhand/desktop"
)

const (
	// blockSize is small because every unused number makes later IDs longer.
	blockSize = 64
	// mostIdentities bounds the table; past it the least recently seen go.
	mostIdentities = 100_000
)

// native stands for one object of one process.
type native = xxh3.Uint128

// identity is the ID of a native object while it means what it meant.
type identity struct {
	id      ElementID
	meaning uint64
	seen    int64
}

type block struct{ first, end ElementID }

// identities gives elements their IDs.
type identities struct {
	counter Counter

	mu     sync.Mutex
	known  map[native]identity
	blocks []block
	next   ElementID
	swept  time.Time
}

// Identify gives IDs to the elements of a new view. An element keeps its ID
// while it is the same native object with the same role, name and context.
func (s *Store) Identify(ctx context.Context, view *View) error {
	t := &s.identities
	t.mu.Lock()
	defer t.mu.Unlock()
	now := s.now()
	t.sweep(now, s.lifetime)
	seed := view.Window().App.Start<<22 ^ uint64(view.Window().App.PID) //nolint:gosec // a pid is not negative
	for i := range view.Elements {
		e := &view.Elements[i]
		if e.Folded {
			continue
		}
		key, meaning := xxh3.HashString128Seed(string(e.Handle), seed), meaningOf(e)
		entry, ok := t.known[key]
		if !ok || entry.meaning != meaning {
			id, err := t.draw(ctx, len(view.Elements)-i)
			if err != nil {
				return err
			}
			entry = identity{id: id, meaning: meaning}
		}
		entry.seen = now.Unix()
		t.known[key], e.ID = entry, entry.id
	}
	return nil
}

func meaningOf(e *Element) uint64 {
	name := e.Name
	if e.Parent < 0 {
		// A window is the same window under any title.
		name = ""
	}
	return xxh3.HashStringSeed(e.Context, xxh3.HashStringSeed(name, xxh3.HashString(string(e.Role))))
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

func (t *identities) sweep(now time.Time, lifetime time.Duration) {
	if len(t.known) < mostIdentities && now.Sub(t.swept) < lifetime {
		return
	}
	t.swept = now
	for age := 2 * lifetime; ; age /= 2 {
		oldest := now.Add(-age).Unix()
		maps.DeleteFunc(t.known, func(_ native, entry identity) bool { return entry.seen <= oldest })
		if len(t.known) < mostIdentities/2 {
			return
		}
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
