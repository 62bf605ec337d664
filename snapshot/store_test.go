package snapshot

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/modeldesk"
)

// clocked is a store whose time the test moves.
func clocked(host string, counter Counter) (*Store, *time.Time) {
	s, now := NewStore(host, DefaultLifetime, counter), time.Now()
	s.now = func() time.Time { return now }
	return s, &now
}

func viewOf(window desktop.WindowID, hash uint64, buttons int) *View {
	view := &View{Windows: []desktop.Window{{ID: window}}, Hash: hash, Elements: make([]Element, buttons)}
	for i := range view.Elements {
		view.Elements[i] = Element{Handle: desktop.Handle(fmt.Sprint(window, " ", i)), Role: desktop.RoleButton}
	}
	return view
}

type weight struct {
	Picture
	bytes int
}

func (w weight) Size() int { return w.bytes }

func identified(t *testing.T, s *Store, view *View) *View {
	t.Helper()
	if err := s.Identify(t.Context(), view); err != nil {
		t.Fatal(err)
	}
	return view
}

func wantCode(t *testing.T, what string, err error, code desktop.Code) {
	t.Helper()
	if !desktop.HasCode(err, code) || desktop.AsError(err).Hint == "" {
		t.Errorf("%s: got %v, want %s with a hint", what, err, code)
	}
}

func TestASnapshotExpiresUnlessItIsShownAgain(t *testing.T) {
	s, now := clocked("host", &modeldesk.Counter{})
	left, renewed := s.Add("", Snapshot{View: identified(t, s, viewOf(1, 1, 1))}), s.Add("", Snapshot{View: viewOf(2, 1, 1)})
	*now = now.Add(DefaultLifetime - 1)
	if again := s.Add("", Snapshot{View: viewOf(2, 1, 1)}); again != renewed || s.Len() != 2 {
		t.Errorf("the same view made a new snapshot: there are %d", s.Len())
	}
	*now = now.Add(1)
	_, err := s.Get("", left.ID)
	wantCode(t, "an expired snapshot", err, desktop.SnapshotNotFound)
	_, err = s.Holding(t.Context(), "", left.View.Elements[0].ID)
	wantCode(t, "its element", err, desktop.SnapshotNotFound)
	if got, err := s.Get("", Latest); got != renewed {
		t.Errorf("the renewed one: %v", err)
	}
}

func TestOwnership(t *testing.T) {
	dir := t.TempDir()
	counter := FileCounter(func() (string, error) { return dir, nil })
	one, other := NewStore("one", DefaultLifetime, counter), NewStore("other", DefaultLifetime, counter)
	snap := one.Add("a", Snapshot{View: identified(t, one, viewOf(1, 1, 1))})
	other.Add("a", Snapshot{View: identified(t, other, viewOf(1, 1, 1))})
	_, err := other.Get("a", snap.ID)
	wantCode(t, "another host's snapshot", err, desktop.SnapshotForeign)
	_, err = other.Holding(t.Context(), "a", snap.View.Elements[0].ID)
	wantCode(t, "another host's element", err, desktop.SnapshotForeign)
	_, err = one.Holding(t.Context(), "b", snap.View.Elements[0].ID)
	wantCode(t, "another session's element", err, desktop.SnapshotNotFound)
	_, err = one.Holding(t.Context(), "a", 99999)
	wantCode(t, "an invented element", err, desktop.SnapshotNotFound)
}

func TestTheStoreKeepsItsBoundsAndItsNewest(t *testing.T) {
	modeldesk.Check(t, func(t *rapid.T) {
		s := NewStore("host", DefaultLifetime, nil)
		largest := rapid.SampledFrom([]int{1, 1 << 20, mostBytes / 2}).Draw(t, "largest")
		for i := range 2*mostPerSession + 50 {
			session := strconv.Itoa(i % 2)
			added := s.Add(session, Snapshot{View: viewOf(desktop.WindowID(i%5), 0, 0), Picture: weight{bytes: rapid.IntRange(0, largest).Draw(t, "bytes")}})
			bytes, own := 0, 0
			for _, e := range s.entries {
				bytes, own = bytes+e.size, own+one(e.session == session)
			}
			if got, _ := s.Get(session, Latest); got != added || bytes > mostBytes || own > mostPerSession {
				t.Fatalf("%d bytes, %d snapshots in the session, newest kept: %v", bytes, own, got == added)
			}
		}
	})
}

func TestManySessionsAreBoundedTogether(t *testing.T) {
	s := NewStore("host", DefaultLifetime, nil)
	for i := range mostSnapshots + 10 {
		s.Add(strconv.Itoa(i), Snapshot{View: viewOf(1, 1, 0)})
	}
	if s.Len() != mostSnapshots {
		t.Errorf("it holds %d", s.Len())
	}
}

func TestPollingPushesOutNoOtherWindow(t *testing.T) {
	for _, c := range []struct{ other, polled int }{{0, 0}, {0, 4 << 20}, {mostBytes * 3 / 4, 1 << 20}} {
		s := NewStore("host", DefaultLifetime, nil)
		other := s.Add("", Snapshot{View: viewOf(1, 0, 1), Picture: weight{bytes: c.other}})
		for range 2 * mostPerSession {
			s.Add("", Snapshot{View: viewOf(2, 0, 1), Picture: weight{bytes: c.polled}})
		}
		if _, err := s.Get("", other.ID); err != nil {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestAbandonedSessionsGoBeforeOneInUse(t *testing.T) {
	s := NewStore("host", DefaultLifetime, nil)
	add := func(session string, bytes int) *Snapshot {
		return s.Add(session, Snapshot{View: viewOf(1, 0, 0), Picture: weight{bytes: bytes}})
	}
	for i := range 30 {
		add(strconv.Itoa(i), 1<<20)
	}
	large := add("in use", 4<<20)
	add("another", 2<<20)
	if _, err := s.Get("in use", large.ID); err != nil {
		t.Error(err)
	}
}

func TestAWindowInUseKeepsItsIDs(t *testing.T) {
	s, now := clocked("host", &modeldesk.Counter{})
	const large = mostIdentities * 3 / 4
	first := identified(t, s, viewOf(1, 0, large)).Elements[0].ID
	for range 3 {
		*now = now.Add(DefaultLifetime / 2)
		if id := identified(t, s, viewOf(1, 0, large)).Elements[0].ID; id != first {
			t.Fatalf("%s became %s", first, id)
		}
	}
}

func TestIdentitiesStayBoundedWhenTheClockIsSetBack(t *testing.T) {
	s, now := clocked("host", &modeldesk.Counter{})
	for window := range desktop.WindowID(5) {
		*now = now.Add(-time.Hour)
		if identified(t, s, viewOf(window, 0, mostIdentities/2)); len(s.identities.known) > mostIdentities*3/2 {
			t.Fatalf("it knows %d", len(s.identities.known))
		}
	}
}

func FuzzIDs(f *testing.F) {
	for _, seed := range []string{"e12", "e", "e0", "e012", "E12", "e+1", "e1_0", "e18446744073709551616", "latest", "01JGT3ZZZZZZZZZZZZZZZZZZZZ-0123abcd", "-", "01JGT3ZZZZZZZZZZZZZZZZZZZZ-\n\x1b[2Jabc"} {
		f.Add(seed)
	}
	s := NewStore("host", DefaultLifetime, nil)
	f.Fuzz(func(t *testing.T, text string) {
		if id, ok := ParseElementID(text); ok && (id == 0 || id.String() != text) {
			t.Fatalf("%q is read as %s", text, id)
		}
		if _, err := s.Get("", text); err == nil || desktop.AsError(err).Hint == "" || len(err.Error()) > 800 || strings.ContainsAny(err.Error(), "\n\x1b") {
			t.Fatalf("%q gives %v", text, err)
		}
	})
}
