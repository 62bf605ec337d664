package act

import (
	"regexp"
	"sync"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/see"
)

var (
	clockTime = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+:\d\d(:\d\d)?([.,]\d+)?`) })
	number    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+`) })
)

// motions tells what changes by itself from what an action has changed.
type motions struct {
	past see.History
	// begun is when the action was sent.
	begun time.Time
	// restless are the subjects whose changes are no evidence.
	restless map[desktop.Handle]bool
	// watched are those that have changed once, and must now stand still until
	// watchUntil at the latest.
	watched    map[desktop.Handle]watched
	watchUntil time.Time
}

type watched struct {
	content string
	until   time.Time
	passed  bool
}

func newMotions(past see.History) motions {
	return motions{past: past, begun: time.Now(), restless: map[desktop.Handle]bool{}, watched: map[desktop.Handle]watched{}}
}

// movesByItself recognises what was changing just before the action, and a clock
// or running progress bar even when it was not seen to.
func (m *motions) movesByItself(d see.Difference, subject desktop.Handle) bool {
	if _, justNow := m.past.MovedUnasked(subject); justNow || m.restless[subject] {
		return true
	}
	if d.Was != nil && d.Now != nil && d.Now.Role == desktop.RoleProgress {
		return d.Was.Range == nil || d.Was.Range.Current != 0
	}
	return differsOnlyIn(clockTime(), d)
}

func onlyDigitsDiffer(d see.Difference) bool { return differsOnlyIn(number(), d) }

// differsOnlyIn reports whether a text that nobody can edit has changed only where pattern matches.
func differsOnlyIn(pattern *regexp.Regexp, d see.Difference) bool {
	was, now := d.Was, d.Now
	if was == nil || now == nil || now.State.Has(desktop.Editable) || now.Role == desktop.RoleSlider || was.State != now.State {
		return false
	}
	a, b := was.Name+"\n"+was.Value, now.Name+"\n"+now.Value
	return a != b && pattern.ReplaceAllString(a, "") == pattern.ReplaceAllString(b, "")
}

// standsStill decides whether a change that may be a tick is an effect. It is, if
// the subject rests so much longer than the action has taken that a tick would
// hardly have fallen just there. A rest from before the action counts; without
// one, the subject is watched.
func (m *motions) standsStill(subject desktop.Handle, content string) bool {
	const odds, longestWatch = 20, 1200 * time.Millisecond
	watch, seen := m.watched[subject]
	switch {
	case !seen:
		needed := min(odds*time.Since(m.begun), longestWatch)
		watch = watched{content: content, until: time.Now().Add(needed), passed: m.past.Rest(subject) >= needed}
		m.watchUntil = latest(m.watchUntil, watch.until)
	case watch.passed:
	case content != watch.content:
		m.restless[subject] = true
	default:
		watch.passed = !time.Now().Before(watch.until)
	}
	m.watched[subject] = watch
	return watch.passed
}
