package see

import (
	"context"
	"runtime"
	"slices"

	"github.com/deskhand/deskhand/desktop"
)

// revisions gives a mark for each window, or nil if any has none.
func (o *Observer) revisions(ctx context.Context, members []desktop.Window) []desktop.Revision {
	if o.platform.Revisions == nil || o.transient {
		return nil
	}
	marks := make([]desktop.Revision, len(members))
	for i, w := range members {
		var known bool
		if marks[i], known = o.platform.Revisions.Revision(ctx, w); !known {
			return nil
		}
	}
	return marks
}

// marker gives the marks of a window's family.
type marker func(members []desktop.Window) []desktop.Revision

// markAhead takes the marks of the window that target is likely to mean, while the
// windows are still being listed. A wrong guess costs only that work.
func (o *Observer) markAhead(ctx context.Context, target Target) marker {
	guess, marks := o.memory.likely(target), make(chan []desktop.Revision, 1)
	if guess != nil && o.admit(guess[0].App) != nil {
		guess = nil
	}
	if guess != nil {
		go func() { marks <- o.revisions(ctx, guess) }()
		// The app's answer takes longest, so its question goes out first.
		runtime.Gosched()
	}
	return func(members []desktop.Window) []desktop.Revision {
		if slices.Equal(guess, members) {
			return <-marks
		}
		return o.revisions(ctx, members)
	}
}
