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
	// flushed was taken just after a flush, and rested when they were last found to have run.
	flushed, rested activity
	// caughtUp is when the pages were last known to hold nothing back.
	caughtUp time.Time
	// mute says that one of the pages is a slider, which sends nothing unless flushed.
	mute bool
	// following says that rested is being kept up, since the look at the time used.
	following bool
	used      time.Time
}

// activity is how much a browser's renderers had run at some time. No other
// process comes to draw a page unless one of these runs.
type activity struct {
	pids []int
	work time.Duration
	time time.Time
}

func (a *app) activityNow() activity {
	pids := a.rendererPIDs()
	return activity{pids, proc.Ran(pids...), time.Now()}
}

func (then activity) idleSince() bool { return then.work != 0 && proc.Ran(then.pids...) == then.work }

// notePage reports whether a page has just been waited for, as it is at the start
// of each look, so that the read which follows need not flush it again.
func (a *app) notePage(page object, mute bool) (current bool) {
	const most, oneLook = 16, 60 * time.Millisecond
	r := &a.renderers
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.pages[page] && len(r.pages)%most == 0 {
		// A page that is dropped here must be read again before it counts as unchanged.
		a.heard.Add(1)
		r.pages, r.flushed, r.mute = map[object]bool{}, activity{}, false
	}
	current = r.pages[page] && time.Since(r.caughtUp) < oneLook
	r.pages[page], r.mute = true, r.mute || mute
	return current
}

// awaitPages returns once a browser's pages hold back no change.
func (s *session) awaitPages(onScreen bool) {
	r := &s.renderers
	r.mu.Lock()
	pages, flushed, rested, mute := slices.Collect(maps.Keys(r.pages)), r.flushed, r.rested, r.mute
	if r.used = time.Now(); len(pages) > 0 && !r.following {
		r.following = true
		time.AfterFunc(followUp, s.followRenderers)
	}
	r.mu.Unlock()
	// A page on the screen holds nothing back for this long, and must run to send it.
	const longestHold = 550 * time.Millisecond
	if len(pages) == 0 || onScreen && !mute && time.Since(rested.time) > longestHold && rested.idleSince() {
		return
	}
	// A change just before the flush's end would have made its page run within the lag.
	left := time.Until(flushed.time.Add(s.toolkit.lag()))
	if !flushed.idleSince() || left > 0 && (!desktop.Sleep(s.ctx, left) || !flushed.idleSince()) {
		s.flushPages(onScreen, pages...)
		flushed = s.activityNow()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.caughtUp = time.Now(); flushed.time.After(r.flushed.time) {
		r.flushed = flushed
	}
}

const followUp = 200 * time.Millisecond

// followRenderers notes when the pages come to rest, so that a look which comes a
// model's turn later need not flush them: each flush makes a page run again 150 ms
// on. It does so ever more rarely, for a minute.
func (a *app) followRenderers() {
	r := &a.renderers
	r.mu.Lock()
	rested := r.rested
	r.mu.Unlock()
	// A page also holds changes back for as long as the browser does not take them.
	if !rested.idleSince() && a.answers() {
		rested = a.activityNow()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	unused := time.Since(r.used)
	if r.rested, r.following = rested, unused < time.Minute && a.alive(); r.following {
		time.AfterFunc(max(followUp, unused/20), a.followRenderers)
	}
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
