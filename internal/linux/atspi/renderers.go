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
	work  proc.Work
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
		r.pages, r.work = map[object]bool{}, proc.Work{}
	}
	current = r.pages[page] && time.Since(r.caughtUp) < oneLook
	r.pages[page] = true
	return current
}

// awaitPages returns once a browser's pages hold back no change.
func (s *session) awaitPages() {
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
	now := func() proc.Work { return proc.WorkOf(s.rendererPIDs()...) }
	idle := func() bool { return work.Ran != 0 && now() == work }
	// A change just before since would have made its page run within the lag.
	if left := time.Until(since.Add(s.toolkit.lag())); idle() && (left <= 0 || desktop.Sleep(s.ctx, left) && idle()) {
		return
	}
	s.flushPages(pages...)
	work = now()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.work, r.since = work, time.Now()
}

func (a *app) rendererPIDs() []int { return proc.Descendants(a.process.PID, "--type=renderer") }

// flushPages has pages send what they hold back, and gives them the browser's lag
// to do so. On a busy machine, time spent waiting for a processor does not count.
func (s *session) flushPages(pages ...object) {
	const mostLags, poll = 8, 3 * time.Millisecond
	pids := s.rendererPIDs()
	queued := proc.WorkOf(pids...).Queued
	for _, page := range pages {
		inside := s.extents(page).rect().Center()
		s.call(page, componentAPI, "GetAccessibleAtPoint", int32(inside.X), int32(inside.Y), screenSpace).wait()
	}
	lag, flushed := s.toolkit.lag(), time.Now()
	for wait := lag; desktop.Sleep(s.ctx, wait) && time.Since(flushed) < mostLags*lag; wait = poll {
		if !slices.ContainsFunc(pids, proc.Runnable) && time.Since(flushed) >= lag+proc.WorkOf(pids...).Queued-queued {
			return
		}
	}
}
