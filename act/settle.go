package act

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/see"
	"github.com/deskhand/deskhand/snapshot"
)

const (
	// firstEffect allows for GTK 4, which fires a press 250 ms late.
	firstEffect = 600 * time.Millisecond
	expectWait  = 5 * time.Second
	// longestSettle bounds the wait for quiet.
	longestSettle = 3 * time.Second
	// quiet is how long a window must rest. One that has just opened or closed
	// gets longer, since its focus and its owner's title follow.
	quiet           = 12 * time.Millisecond
	quietForWindows = 120 * time.Millisecond
)

// verdict is what is known of an action so far.
type verdict struct {
	state receipts.State
	// detail says what was found, where that is not what was asked for.
	detail string
	// failure is the error that cut the action short.
	failure error
}

var (
	confirmed  = verdict{state: receipts.ConfirmedChange}
	unverified = verdict{state: receipts.DispatchedUnverified}
)

// check reads an action's effect back. after is nil under --no-observe.
type check func(ctx context.Context, after *see.Look) verdict

func (t *attempt) anyEvidence(_ context.Context, after *see.Look) verdict {
	if after != nil && t.hasEvidence(after) {
		return confirmed
	}
	return unverified
}

// expecting makes a check depend on the text of --expect.
func (t *attempt) expecting(inner check) check {
	before := t.before
	return func(ctx context.Context, after *see.Look) verdict {
		switch judged := inner(ctx, after); {
		case judged.state == receipts.Partial:
			return judged
		case after != nil && see.CountText(after, t.opts.Expect) > see.CountText(withoutClosed(before, after), t.opts.Expect):
			return confirmed
		}
		return verdict{state: receipts.SuspectedNoop, detail: "the text of --expect did not newly appear"}
	}
}

// settle waits for an action's first effect and then for quiet. It gives the
// last look, which is nil if there was none.
func (t *attempt) settle(ctx context.Context, judge check) (after *see.Look, judged verdict, settled bool) {
	observe := !t.opts.NoObserve || t.opts.Expect != ""
	if judge == nil && !observe {
		return nil, unverified, false
	}
	if judge == nil {
		judge = t.anyEvidence
	}
	patience := cmp.Or(t.opts.WaitFor.Std(), firstEffect+t.before.Lag)
	if t.opts.Expect != "" {
		judge, patience = t.expecting(judge), cmp.Or(t.opts.WaitFor.Std(), expectWait)
	}
	sent := time.Now()
	giveUp, last := sent.Add(patience), sent.Add(max(patience, longestSettle))
	// changed is the start of the last look that differed from the one before.
	changed, previous := sent, t.before
	for {
		started := time.Now()
		if observe {
			look, err := t.lookAfterWith(ctx, see.LookOptions{Settling: judged.state == receipts.ConfirmedChange})
			if err != nil {
				if t.waiter.Next(ctx, last) {
					continue
				}
				return after, verdict{state: receipts.DispatchedUnverified, detail: "its effect could not be read: " + err.Error()}, false
			}
			if after = look; t.differs(previous, after) {
				changed = started
			}
			previous = after
		}
		judged = judge(ctx, after)
		// An app that was too busy to answer has had no time to show its effect.
		if busy := time.Since(started); busy > firstEffect/3 && giveUp.Before(last) {
			giveUp = latest(giveUp, started.Add(busy+firstEffect/3))
		}
		switch {
		case judged.state != receipts.ConfirmedChange && started.Before(t.watchUntil) && ctx.Err() == nil:
			t.waiter.Next(ctx, t.watchUntil)
		case judged.state != receipts.ConfirmedChange:
			if !t.waiter.Next(ctx, giveUp) {
				return after, judged, observe && time.Since(changed) >= quiet
			}
		case !observe || time.Now().After(last) || ctx.Err() != nil:
			return after, judged, false
		case started.Sub(changed) >= t.quietAfter(after):
			return after, judged, true
		default:
			t.waiter.Next(ctx, changed.Add(t.quietAfter(after)))
		}
	}
}

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

func (t *attempt) quietAfter(after *see.Look) time.Duration {
	span := max(quiet, after.Lag)
	if after.First(func(e *snapshot.Element) bool { return e.State.Has(desktop.Busy) }) != nil {
		return longestSettle
	}
	if len(after.Desktop) != len(t.before.Desktop) || len(after.Windows) != len(t.before.Windows) {
		return max(span, quietForWindows)
	}
	return span
}

// lookAfter reads the window or, once that has closed, its owner. With neither
// left, the look has only the other windows.
func (t *attempt) lookAfter(ctx context.Context) (*see.Look, error) {
	return t.lookAfterWith(ctx, see.LookOptions{})
}

func (t *attempt) lookAfterWith(ctx context.Context, opts see.LookOptions) (*see.Look, error) {
	w := t.before.Window()
	for range t.before.Desktop {
		look, err := t.observer.Look(ctx, w, opts)
		if !desktop.HasCode(err, desktop.WindowNotFound) {
			return look, err
		}
		var ok bool
		if w, ok = desktop.FindWindow(t.before.Desktop, w.Owner); !ok {
			break
		}
	}
	windows, err := t.platform.Inventory.Windows(ctx)
	return &see.Look{View: &snapshot.View{}, Desktop: windows}, err
}

// interrupted judges an action whose dispatch failed after something may have gone out.
func (t *attempt) interrupted(failure error, judged verdict) verdict {
	switch {
	case t.units > 0:
		return verdict{receipts.Partial, fmt.Sprintf("it stopped after %d were sent: %s", t.units, failure), failure}
	case judged.state == receipts.ConfirmedChange:
		return judged
	}
	return verdict{receipts.Indeterminate, "it may have been sent: " + failure.Error(), failure}
}

// reached makes a check of a state that the window did not have before.
func (t *attempt) reached(holds func(after *see.Look) bool) check {
	return func(_ context.Context, after *see.Look) verdict {
		if after != nil && holds(after) {
			return confirmed
		}
		return unverified
	}
}
