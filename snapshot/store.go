package snapshot

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/oklog/ulid/v2"

	"github.com/deskhand/deskhand/desktop"
)

// DefaultLifetime is how long a snapshot backs actions.
const DefaultLifetime = 10 * time.Minute

// The store's bounds.
const (
	mostPerSession = 256
	mostSnapshots  = 4096
	mostBytes      = 24 << 20
)

// Latest stands for the newest snapshot of a session.
const Latest = "latest"

// Snapshot is what one observation showed. It never changes.
type Snapshot struct {
	ID   string
	View *View
	// Extra holds what `find` or `see --root` showed beyond View, or is nil.
	Extra *View
	// Picture is nil for a text-only snapshot.
	Picture Picture
}

// Element finds an element by its ID, or nil.
func (s *Snapshot) Element(id ElementID) *Element {
	hasID := func(e *Element) bool { return e.ID == id }
	return cmp.Or(s.View.First(hasID), s.Extra.First(hasID))
}

type entry struct {
	*Snapshot
	session string
	window  desktop.WindowID
	expires time.Time
	size    int
}

// Store holds one host's snapshots. It is safe for concurrent use.
type Store struct {
	mark       string
	lifetime   time.Duration
	now        func() time.Time
	identities identities

	mu sync.Mutex
	// entries run from the oldest to the newest.
	entries []*entry
}

// NewStore makes the store of the host called hostID.
func NewStore(hostID string, lifetime time.Duration, counter Counter) *Store {
	sum := sha256.Sum256([]byte(hostID))
	return &Store{
		mark: hex.EncodeToString(sum[:4]), lifetime: lifetime, now: time.Now,
		identities: identities{counter: counter, known: map[native]identity{}},
	}
}

// Add stores a snapshot and gives it its ID. Showing a session the same text
// again renews the snapshot that it has, so that polling fills nothing.
func (s *Store) Add(session string, snap Snapshot) *Snapshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.expire()
	added := &entry{Snapshot: &snap, session: session, window: snap.View.Window().ID}
	previous := s.newest(session, func(old *Snapshot) bool { return old.View.Window().ID == added.window })
	if previous != nil && previous.View.Hash == snap.View.Hash && previous.textOnly() && snap.textOnly() {
		added = previous
		s.entries = slices.DeleteFunc(s.entries, func(e *entry) bool { return e == previous })
	} else {
		snap.ID = ulid.Make().String() + "-" + s.mark
		added.size = snap.View.size() + snap.Extra.size()
		if snap.Picture != nil {
			added.size += snap.Picture.Size()
		}
	}
	added.expires = s.now().Add(s.lifetime)
	s.entries = append(s.entries, added)
	s.trim(session)
	return added.Snapshot
}

func (s *Snapshot) textOnly() bool { return s.Picture == nil && s.Extra == nil }

func (s *Store) expire() {
	now := s.now()
	s.entries = slices.DeleteFunc(s.entries, func(e *entry) bool { return !now.Before(e.expires) })
}

// trim keeps the bounds at the cost of whichever window of whichever session
// holds the most, so that watching one window never pushes out another.
func (s *Store) trim(session string) {
	for len(s.entries) > 1 {
		bytes, inSession := 0, 0
		for _, e := range s.entries {
			bytes += e.size
			if e.session == session {
				inSession++
			}
		}
		switch {
		case inSession > mostPerSession:
			s.evict(func(e *entry) int { return one(e.session == session) })
		case len(s.entries) > mostSnapshots:
			s.evict(func(*entry) int { return 1 })
		case bytes > mostBytes:
			s.evict(func(e *entry) int { return e.size })
		default:
			return
		}
	}
}

func one(counts bool) int {
	if counts {
		return 1
	}
	return 0
}

func (s *Store) evict(weigh func(*entry) int) {
	type watched struct {
		session string
		window  desktop.WindowID
	}
	type tally struct{ weight, count int }
	tallies, tallyOf := map[watched]*tally{}, make([]*tally, len(s.entries))
	for i, e := range s.entries {
		key := watched{e.session, e.window}
		if tallyOf[i] = tallies[key]; tallyOf[i] == nil {
			tallyOf[i] = &tally{}
			tallies[key] = tallyOf[i]
		}
		tallyOf[i].weight += weigh(e)
		tallyOf[i].count++
	}
	victim, heaviest, spare := 0, 0, 0
	for i, its := range tallyOf[:len(s.entries)-1] {
		// A window's only snapshot goes last, and then by age, however large it is.
		if several := one(its.count > 1); its.weight > 0 && (heaviest == 0 || several > spare || several == 1 && its.weight > heaviest) {
			victim, heaviest, spare = i, its.weight, several
		}
	}
	s.entries = slices.Delete(s.entries, victim, victim+1)
}

func (s *Store) newest(session string, matches func(*Snapshot) bool) *entry {
	for _, e := range slices.Backward(s.entries) {
		if e.session == session && matches(e.Snapshot) {
			return e
		}
	}
	return nil
}

// Newest finds the session's newest live snapshot that matches, or nil.
func (s *Store) Newest(session string, matches func(*Snapshot) bool) *Snapshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.expire()
	if e := s.newest(session, matches); e != nil {
		return e.Snapshot
	}
	return nil
}

// Len counts the live snapshots.
func (s *Store) Len() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.expire()
	return len(s.entries)
}

// LookAgain is the hint of most refusals.
const LookAgain = "run `deskhand see` for a new snapshot"

// CheckID refuses text that cannot be a snapshot ID. Empty text passes.
func CheckID(id string) error {
	if id == "" || id == Latest {
		return nil
	}
	stamp, mark, _ := strings.Cut(id, "-")
	if _, err := ulid.ParseStrict(stamp); err != nil || len(mark) != 8 {
		return desktop.Errorf(desktop.InvalidArgument, "%s is not a snapshot ID", desktop.QuoteShort(id, 60)).
			WithHint("use the snapshot_id that `deskhand see` gave, or latest")
	}
	return nil
}

// Get finds a live snapshot by its ID. Any session may name one outright.
func (s *Store) Get(session, id string) (*Snapshot, error) {
	if id == Latest {
		if snap := s.Newest(session, func(*Snapshot) bool { return true }); snap != nil {
			return snap, nil
		}
		return nil, desktop.Errorf(desktop.SnapshotNotFound, "this session has no live snapshot").WithHint("run `deskhand see --app NAME` first")
	}
	if err := CheckID(id); err != nil {
		return nil, err
	}
	if !strings.HasSuffix(id, "-"+s.mark) {
		return nil, foreign("snapshot " + desktop.Plain(id))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.expire()
	if at := slices.IndexFunc(s.entries, func(e *entry) bool { return e.ID == id }); at >= 0 {
		return s.entries[at].Snapshot, nil
	}
	return nil, desktop.Errorf(desktop.SnapshotNotFound, "snapshot %s has expired", id).WithHint(LookAgain)
}

// Holding finds the session's newest live snapshot that holds an element.
func (s *Store) Holding(ctx context.Context, session string, id ElementID) (*Snapshot, error) {
	if snap := s.Newest(session, func(snap *Snapshot) bool { return snap.Element(id) != nil }); snap != nil {
		return snap, nil
	}
	if ours, drawn := s.identities.origin(ctx, id); drawn && !ours {
		return nil, foreign("element " + id.String())
	}
	return nil, desktop.Errorf(desktop.SnapshotNotFound, "no live snapshot of this session holds %s", id).WithHint(LookAgain)
}

func foreign(what string) error {
	return desktop.Errorf(desktop.SnapshotForeign, "%s was made by another host, by a --no-remote call, or before this host restarted", what).
		WithHint("run `deskhand see` through this host, without --no-remote")
}
