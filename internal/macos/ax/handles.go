package ax

import (
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/native"
)

const (
	mostHandles = 200_000
	// handleLife is how long after its last use a handle is sure to work. It
	// exceeds the life of a snapshot.
	handleLife = 15 * time.Minute
)

// entry keeps an element alive for its handle.
type entry struct {
	handle  desktop.Handle
	element native.Ref
	process desktop.Process
	used    time.Time
	// web marks an element that was found inside a web page.
	web bool
}

type bucket struct {
	process desktop.Process
	hash    uint64
}

// table gives equal elements one handle, and never gives a handle out twice.
// It forgets nothing until it is full, and then only what no snapshot can need.
type table struct {
	most int
	now  func() time.Time

	mu       sync.Mutex
	last     uint64
	byHandle map[desktop.Handle]*entry
	buckets  map[bucket][]*entry
}

func newTable() *table {
	return &table{most: mostHandles, now: time.Now, byHandle: map[desktop.Handle]*entry{}, buckets: map[bucket][]*entry{}}
}

func (t *table) name(s *native.Scope, process desktop.Process, element native.Ref, web bool) (desktop.Handle, error) {
	key := bucket{process, s.CFHash(element)}
	if handle, ok := t.findOrAdd(s, key, element, web); ok {
		return handle, nil
	}
	running := map[desktop.Process]bool{}
	t.dropIf(s, func(e *entry) bool {
		if _, known := running[e.process]; !known {
			running[e.process] = s.Process(e.process.PID) == e.process
		}
		return !running[e.process] || t.now().Sub(e.used) > handleLife
	})
	if handle, ok := t.findOrAdd(s, key, element, web); ok {
		return handle, nil
	}
	return "", desktop.Errorf(desktop.LimitExceeded, "more than %d elements were read within %v", t.most, handleLife).
		WithHint("run `deskhand daemon stop`, then see the window again")
}

// findOrAdd fails only when the table is full.
func (t *table) findOrAdd(s *native.Scope, key bucket, element native.Ref, web bool) (desktop.Handle, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, e := range t.buckets[key] {
		if s.CFEqual(e.element, element) {
			e.used, e.web = t.now(), e.web || web
			return e.handle, true
		}
	}
	if len(t.byHandle) >= t.most {
		return "", false
	}
	t.last++
	e := &entry{desktop.Handle("ax" + strconv.FormatUint(t.last, 10)), s.CFRetain(element), key.process, t.now(), web}
	t.byHandle[e.handle], t.buckets[key] = e, append(t.buckets[key], e)
	return e.handle, true
}

// find gives a copy of the entry, whose element the scope keeps alive.
func (t *table) find(s *native.Scope, handle desktop.Handle) (entry, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	e := t.byHandle[handle]
	if e == nil {
		return entry{}, false
	}
	e.used = t.now()
	s.Own(s.CFRetain(e.element))
	return *e, true
}

func (t *table) dropIf(s *native.Scope, unneeded func(*entry) bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for key, entries := range t.buckets {
		t.buckets[key] = slices.DeleteFunc(entries, func(e *entry) bool {
			if !unneeded(e) {
				return false
			}
			s.CFRelease(e.element)
			delete(t.byHandle, e.handle)
			return true
		})
		if len(t.buckets[key]) == 0 {
			delete(t.buckets, key)
		}
	}
}

// element resolves a handle of this app's current run.
func (x *session) element(handle desktop.Handle) (entry, error) {
	e, found := x.client.handles.find(x.Scope, handle)
	if !found || e.process != x.app.Process || x.Running(x.app) != nil {
		return entry{}, gone()
	}
	return e, nil
}
