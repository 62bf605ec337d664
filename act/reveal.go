package act

import (
	"context"
	"math"
	"slices"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/snapshot"
)

// scrollTo brings a target into view: by asking it, or else by steering its
// container's scroll bar or the wheel until it shows.
func (t *attempt) scrollTo(ctx context.Context, on *target, how desktop.Delivery) error {
	inView := func() bool {
		live := t.before.ByHandle(on.element.Handle)
		return live != nil && !t.clipped(&target{window: on.window, element: live}).Empty()
	}
	err := t.do(ctx, on, desktop.Action{Verb: desktop.VerbScrollIntoView})
	if err == nil {
		return t.awaitStill(ctx, inView)
	}
	anchor := t.anchor(on.shown)
	if !desktop.HasCode(err, desktop.Unsupported) || anchor == nil {
		return err
	}
	container := &target{window: on.window, element: anchor, shown: anchor}
	whole, err := t.observer.ReadPart(ctx, on.window, anchor.Handle)
	if err != nil {
		return err
	}
	order := map[desktop.Handle]int{}
	for i, e := range whole.Elements {
		if i+1 == len(whole.Elements) || whole.Elements[i+1].Depth <= e.Depth || e.Role == desktop.RoleRow || e.Handle == on.element.Handle {
			order[e.Handle] = i
		}
	}
	steer, err := t.steering(ctx, container, how)
	if err != nil {
		return err
	}
	const mostTries = 24
	for range mostTries {
		// How far off the target is, as a share of all the content.
		var seen []int
		for e := range t.before.All() {
			if at, ok := order[e.Handle]; ok && e.Role != desktop.RoleHeader {
				seen = append(seen, at)
			}
		}
		if len(seen) == 0 || inView() {
			return nil
		}
		distance := order[on.element.Handle] - seen[len(seen)/2]
		was := t.before.Hash
		if err := steer(ctx, float64(distance)/float64(len(whole.Elements)), float64(distance)/float64(slices.Max(seen)-slices.Min(seen)+1)); err != nil {
			return err
		}
		if err := t.awaitStill(ctx, func() bool { return t.before.Hash != was }); err != nil || t.before.Hash == was {
			return err
		}
	}
	return nil
}

// steering gives a way to scroll a container by a share of its content, which
// is also given in pages.
func (t *attempt) steering(ctx context.Context, container *target, how desktop.Delivery) (func(ctx context.Context, share, pages float64) error, error) {
	bar, err := t.scrollBar(ctx, container, true)
	if err != nil {
		return nil, err
	}
	if bar != nil {
		span := bar.element.Range
		return func(ctx context.Context, share, _ float64) error {
			span.Current = min(max(span.Current+share*(span.Max-span.Min), span.Min), span.Max)
			return t.do(ctx, bar, desktop.Action{Verb: desktop.VerbSetNumber, Number: span.Current})
		}, nil
	}
	at, err := t.reach(ctx, container, how)
	if err != nil {
		return nil, err
	}
	rows := 0
	for e := range t.before.All() {
		if e.Role == desktop.RoleRow && slices.ContainsFunc(slices.Collect(t.before.Ancestors(e)), func(a *snapshot.Element) bool { return a.Handle == container.element.Handle }) {
			rows++
		}
	}
	return func(ctx context.Context, _, pages float64) error {
		notches := math.Copysign(min(max(1, math.Abs(pages)*float64(max(rows, 1))/stepsPerNotch), mostNotches), pages)
		return t.gesture(ctx, container.window, how, 0, wheelEvents(at, desktop.Point{Y: int(notches)}))
	}, err
}

// awaitStill waits until moved holds and scrolling, which may be animated, has ended.
func (t *attempt) awaitStill(ctx context.Context, moved func() bool) error {
	if err := t.await(ctx, firstEffect+t.before.Lag, moved); err != nil {
		return err
	}
	const frames, mostChecks = 3 * quiet, 30
	for range mostChecks {
		was := t.before
		if !desktop.Sleep(ctx, max(frames, was.Lag)) {
			return ctx.Err()
		}
		if err := t.lookAgain(ctx, was.Window()); err != nil || !contentMoved(was, t.before, nil) && !t.differs(was, t.before) {
			return err
		}
	}
	return nil
}
