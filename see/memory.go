package see

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/deskhand/deskhand/desktop"
)

const (
	// rememberFor is how long a look is kept to answer for an unchanged window.
	rememberFor    = time.Minute
	mostRemembered = 32
	// steadyLag is the most lag of a window that is not in the middle of something.
	steadyLag = 100 * time.Millisecond
)

// memory holds the last look at each window, and its history.
type memory struct {
	mu      sync.Mutex
	windows map[desktop.WindowID]*remembered
}

type remembered struct {
	look  *Look
	marks []desktop.Revision
	taken time.Time
	// acting counts the actions under way. disturbed says that one has been
	// sent since the look, so that the next change may be its doing.
	acting    int
	disturbed bool
	history   History
}

func (m *memory) recall(members []desktop.Window, marks []desktop.Revision, settling bool) *Look {
	m.mu.Lock()
	defer m.mu.Unlock()
	known := m.windows[members[0].ID]
	same := func(a, b desktop.Revision) bool {
		return a == b || settling && a.Events == b.Events && known.look.Lag == 0
	}
	if known == nil || marks == nil || known.disturbed || known.look.NoTree != nil || known.look.Gap != "" || known.look.Lag > steadyLag || known.look.Partial != "" ||
		time.Since(known.taken) > rememberFor || !slices.EqualFunc(known.marks, marks, same) || !slices.Equal(known.look.Windows, members) {
		return nil
	}
	return known.look
}

// likely is the family of the window that was last read among those that target could mean.
func (m *memory) likely(target Target) []desktop.Window {
	m.mu.Lock()
	defer m.mu.Unlock()
	if known := m.windows[target.WindowID]; known != nil {
		return known.look.Windows
	}
	var newest *remembered
	for _, known := range m.windows {
		if _, err := target.Windows(known.look.Windows[:1], Loosely); err == nil && (newest == nil || known.taken.After(newest.taken)) {
			newest = known
		}
	}
	if newest == nil || !target.Given() && !newest.look.Window().App.Active {
		return nil
	}
	return newest.look.Windows
}

func (m *memory) remember(look *Look, marks []desktop.Revision) {
	m.mu.Lock()
	defer m.mu.Unlock()
	now, id := time.Now(), look.Window().ID
	known := m.windows[id]
	if known == nil {
		m.makeRoom()
		known = &remembered{history: History{since: now, motions: map[desktop.Handle]motion{}}}
		m.windows[id] = known
	} else {
		known.history.record(Diff(known.look.View, look.View), known.look.View, look.View, known.taken, now, known.acting == 0 && !known.disturbed)
	}
	known.look, known.marks, known.taken, known.disturbed = look, marks, now, false
}

func (m *memory) makeRoom() {
	if m.windows == nil {
		m.windows = map[desktop.WindowID]*remembered{}
	}
	if len(m.windows) >= mostRemembered {
		oldest := slices.MinFunc(slices.Collect(maps.Keys(m.windows)), func(a, b desktop.WindowID) int {
			return m.windows[a].taken.Compare(m.windows[b].taken)
		})
		delete(m.windows, oldest)
	}
}

func (m *memory) forget(id desktop.WindowID) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.windows, id)
}

// BeginAction notes that the changes which follow in look's window may be an
// action's doing, until end is called. It gives the window's history up to then.
func (o *Observer) BeginAction(look *Look) (past History, end func(observed bool)) {
	m := o.memory
	m.mu.Lock()
	defer m.mu.Unlock()
	known := m.windows[look.Window().ID]
	if known == nil {
		return History{}, func(bool) {}
	}
	past = History{since: known.history.since, until: time.Now(), motions: maps.Clone(known.history.motions)}
	if !look.Reused {
		past.lastLook = known.taken
	}
	known.acting++
	known.disturbed = true
	return past, func(observed bool) {
		m.mu.Lock()
		defer m.mu.Unlock()
		known.acting--
		known.disturbed = !observed
	}
}
