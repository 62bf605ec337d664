package atspi

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/linux/proc"
)

// renderers is what is known of a browser's pages. A page changes a while before
// it paints or sends an event, but not without its process running.
type renderers struct {
	mu sync.Mutex
	// pages holds what a read has had to flush.
	pages map[object]bool
	// work is how much the processes had run at the time since, just after a flush.
	work  time.Duration
	since time.Time
	// caughtUp is when the pages were last known to hold nothing back.
	caughtUp time.Time
}

// notePage reports whether a page has just been waited for, as it is at the start
// of each look, so that the read which follows need not flush it again.
func (a *app) notePage(page object) (current bool) {
	const most, oneLook = 16, 60 * time.Millisecond
	r := &a.renderers
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.pages[page] && len(r.pages)%most == 0 {
		// A page that is dropped here must be read again before it counts as unchanged.
		a.heard.Add(1)
		r.pages, r.work = map[object]bool{}, 0
	}
	current = r.pages[page] && time.Since(r.caughtUp) < oneLook
	r.pages[page] = true
	return current
}

// awaitPages returns once a browser's pages hold back no change.
func (s *session) awaitPages(onScreen bool) {
	r := &s.renderers
	r.mu.Lock()
	pages, work, since := slices.Collect(maps.Keys(r.pages)), r.work, r.since
	r.mu.Unlock()
	if len(pages) == 0 {
		return
	}
	defer func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.caughtUp = time.Now()
	}()
	now := func() time.Duration { return proc.Ran(s.rendererPIDs()...) }
	idle := func() bool { return work != 0 && now() == work }
	// A change just before since would have made its page run within the lag.
	if left := time.Until(since.Add(s.toolkit.lag())); idle() && (left <= 0 || desktop.Sleep(s.ctx, left) && idle()) {
		return
	}
	s.flushPages(onScreen, pages...)
	work = now()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.work, r.since = work, time.Now()
}

func (a *app) rendererPIDs() []int { return proc.Descendants(a.process.PID, "--type=renderer") }

// flushPages has pages send what they hold back. A page sends nothing until the
// browser has acknowledged its last update, and one that is off the screen does
// not try again by itself, so it is prodded more than once.
func (s *session) flushPages(onScreen bool, pages ...object) {
	rounds := 3
	if onScreen {
		rounds = 1
	}
	pids, centres := s.rendererPIDs(), make([]desktop.Point, len(pages))
	for i, page := range pages {
		centres[i] = s.extents(page).rect().Center()
	}
	for range rounds {
		began := time.Now()
		for i, page := range pages {
			s.call(page, componentAPI, "GetAccessibleAtPoint", int32(centres[i].X), int32(centres[i].Y), screenSpace).wait()
		}
		s.letRun(pids, began.Add(s.toolkit.lag()/time.Duration(rounds)))
	}
}

// letRun waits until a time, and on a busy machine for processes to have had their turn.
func (s *session) letRun(pids []int, until time.Time) {
	const poll, longest = 2 * time.Millisecond, 80 * time.Millisecond
	for wait := max(time.Until(until), poll); desktop.Sleep(s.ctx, wait); wait = poll {
		if time.Since(until) > longest || !slices.ContainsFunc(pids, proc.Runnable) {
			return
		}
	}
}
