package desktop

import (
	"context"
	"time"
)

// Sleep waits for span, and reports false if ctx has ended.
func Sleep(ctx context.Context, span time.Duration) bool {
	if span > 0 {
		timer := time.NewTimer(span)
		defer timer.Stop()
		select {
		case <-timer.C:
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
}

// Nudge signals on ch, unless that would mean waiting.
func Nudge(ch chan<- struct{}) {
	select {
	case ch <- struct{}{}:
	default:
	}
}
