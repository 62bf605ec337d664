package see

import (
	"context"
	"time"

	"github.com/deskhand/deskhand/desktop"
)

// Waiter paces a loop that looks at a window until something holds.
type Waiter struct {
	events <-chan struct{}
	pause  time.Duration
}

const (
	firstPause   = 10 * time.Millisecond
	longestPause = 200 * time.Millisecond
)

// Watch starts listening for changes to w, until ctx ends. The zero window
// stands for windows opening and closing.
func (o *Observer) Watch(ctx context.Context, w desktop.Window) *Waiter {
	// Without events the waiter still polls, as it must anyway for those that
	// toolkits drop.
	events, _ := o.platform.Watcher.Watch(ctx, w)
	return &Waiter{events: events, pause: firstPause}
}

// Next waits until it is worth looking again: for an event, or for a pause
// that grows while there is none. It reports false once the deadline has passed.
func (w *Waiter) Next(ctx context.Context, deadline time.Time) bool {
	left := time.Until(deadline)
	if left <= 0 {
		return false
	}
	if w.Quiet(ctx, min(w.pause, left)) {
		w.pause = min(2*w.pause, longestPause)
	}
	return ctx.Err() == nil
}

// Quiet waits for span, and reports false as soon as there is an event.
func (w *Waiter) Quiet(ctx context.Context, span time.Duration) bool {
	select {
	case <-w.events:
		return false
	default:
	}
	timer := time.NewTimer(span)
	defer timer.Stop()
	select {
	case <-timer.C:
		return true
	case <-w.events:
	case <-ctx.Done():
	}
	return false
}
