package act

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/see"
	"github.com/deskhand/deskhand/snapshot"
)

func stale(format string, args ...any) error {
	return desktop.Errorf(desktop.SnapshotStale, format, args...).WithHint(snapshot.LookAgain)
}

// Evidence finds the snapshot that an action's options and element ID name. It
// never observes to make one.
func (a *Actor) Evidence(ctx context.Context, session string, opts Options, id snapshot.ElementID) (*snapshot.Snapshot, error) {
	switch {
	case opts.Snapshot != "":
		return a.store.Get(session, opts.Snapshot)
	case id != 0:
		return a.store.Holding(ctx, session, id)
	case !opts.Given():
		return nil, desktop.Errorf(desktop.SnapshotNotFound, "the action names no snapshot").
			WithHint("run `deskhand see --app NAME`, then give an element ID from it, --snapshot ID, or the same --app")
	}
	w, windows, err := a.observer.Resolve(ctx, opts.Target, see.Exactly)
	if err != nil {
		return nil, err
	}
	snap := a.store.Newest(session, func(s *snapshot.Snapshot) bool {
		if slices.ContainsFunc(s.View.Windows, w.Is) {
			return true
		}
		// A snapshot of a dialog is the newest evidence of its owner, while it is open.
		own := s.View.Window()
		return own.Owner == w.ID && w.ID != 0 && slices.ContainsFunc(windows, own.Is)
	})
	if snap == nil {
		return nil, desktop.Errorf(desktop.SnapshotNotFound, "this session has no live snapshot of %s", see.DescribeWindow(w)).
			WithHint("run `deskhand see --pid %d --window-id %d` first", w.App.PID, w.ID)
	}
	return snap, nil
}

func firstID(places []Place) (id snapshot.ElementID) {
	for _, p := range places {
		id = cmp.Or(id, p.id)
	}
	return id
}

// findEvidence settles the snapshot, and gives the window to act on.
func (t *attempt) findEvidence(ctx context.Context, places []Place) (desktop.Window, error) {
	var err error
	if t.snap, err = t.Evidence(ctx, t.session, t.opts, firstID(places)); err != nil {
		return desktop.Window{}, err
	}
	if len(t.snap.View.Windows) > 0 {
		return t.snap.View.Window(), nil
	}
	if len(places) == 0 || !places[0].isPoint {
		return desktop.Window{}, desktop.Errorf(desktop.SnapshotNotFound, "a capture of the screen backs only coordinates").
			WithHint("run `deskhand see --app NAME` for that window's elements")
	}
	windows, err := t.platform.Inventory.Windows(ctx)
	if err != nil {
		return desktop.Window{}, err
	}
	_, w, err := t.locate(ctx, places[0], windows)
	return w, err
}

// lookLive reads the window with every change that came before the request, also
// where the tree trails the app.
func (t *attempt) lookLive(ctx context.Context, w desktop.Window, target snapshot.ElementID) error {
	caughtUp := time.Now()
	if target != 0 {
		t.ahead = t.startFieldRead(ctx, t.snap.View, t.snap.Element(target))
	}
	if err := t.lookAgain(ctx, w); err != nil || t.before.Lag == 0 {
		return err
	}
	if !desktop.Sleep(ctx, time.Until(caughtUp.Add(t.before.Lag))) {
		return ctx.Err()
	}
	return t.lookAgain(ctx, w)
}

// lookAgain reads the window as it is now.
func (t *attempt) lookAgain(ctx context.Context, w desktop.Window) error {
	look, err := t.observer.Look(ctx, w, see.LookOptions{})
	switch {
	case desktop.HasCode(err, desktop.WindowNotFound), desktop.HasCode(err, desktop.AppNotFound):
		return stale("%s has closed since the snapshot, or its app was restarted", see.DescribeWindow(w))
	case err != nil:
		return err
	case look.Partial != "":
		return desktop.Errorf(desktop.AmbiguousTarget, "%s", look.Partial).WithHint(snapshot.LookAgain)
	}
	if t.before != nil {
		t.ahead = fieldRead{}
	}
	t.before = look
	return t.opts.Agrees(look.Window(), look.Desktop)
}

// await reads the window again until ready holds, or patience is spent.
func (t *attempt) await(ctx context.Context, patience time.Duration, ready func() bool) error {
	for deadline := time.Now().Add(patience); ; {
		if err := t.lookAgain(ctx, t.before.Window()); err != nil {
			return err
		}
		if ready() || !t.waiter.Next(ctx, deadline) {
			return ctx.Err()
		}
	}
}

func quoteShort(text string) string { return desktop.QuoteShort(text, 120) }
