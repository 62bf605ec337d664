package act

import (
	"cmp"
	"context"
	"math"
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

// findEvidence settles the snapshot, and gives the window to act on.
func (t *attempt) findEvidence(ctx context.Context, places []Place) (desktop.Window, error) {
	var id snapshot.ElementID
	for _, p := range places {
		id = cmp.Or(id, p.id)
	}
	var err error
	if t.snap, err = t.Evidence(ctx, t.session, t.opts, id); err != nil {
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
func (t *attempt) lookLive(ctx context.Context, w desktop.Window) error {
	caughtUp := time.Now()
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
	t.before = look
	return t.opts.Agrees(look.Window(), look.Desktop)
}

// locate turns a coordinate into the screen point that still shows what the
// snapshot's image showed there, and the window at that point.
func (t *attempt) locate(ctx context.Context, p Place, windows []desktop.Window) (point desktop.Point, w desktop.Window, err error) {
	if t.picture = t.snap.Picture; t.picture == nil {
		return point, w, desktop.Errorf(desktop.SnapshotNotFound, "a coordinate needs a snapshot with a screenshot, and this one is text only").
			WithHint("run `deskhand see --window-id %d --screenshot`, or name an element", t.snap.View.Window().ID)
	}
	if p.Global {
		point, err = t.picture.Follow(desktop.Point{X: int(math.Round(p.x)), Y: int(math.Round(p.y))}, windows)
	} else {
		point, err = t.picture.ToScreen(p.x, p.y, windows)
	}
	if err != nil {
		return point, w, err
	}
	w, err = t.picture.Confirm(ctx, point, windows, p.AllowChanged)
	return point, w, err
}

// target is a place that has passed the re-check.
type target struct {
	window desktop.Window
	// element is as it is now. It is nil for a coordinate.
	element *snapshot.Element
	// shown is as the snapshot had it.
	shown *snapshot.Element
	place Place
	point desktop.Point
}

// fits says which elements a label should mean, where several have it.
type fits func(*snapshot.Element) bool

// find resolves a place in the snapshot and checks it against the live window.
// It becomes the subject of the reply and the receipt.
func (t *attempt) find(ctx context.Context, p Place, prefer fits) (*target, error) {
	found, err := t.resolve(ctx, p, prefer)
	if err != nil {
		return nil, err
	}
	t.about(found)
	return found, nil
}

func (t *attempt) about(found *target) {
	t.intent.Window, t.subject = found.window, "at "+found.point.String()
	if e := found.element; e != nil {
		t.intent.Role, t.intent.Label, t.subject = e.Role, e.Name, found.shown.Describe()
	}
}

func (t *attempt) resolve(ctx context.Context, p Place, prefer fits) (*target, error) {
	if p.isPoint {
		point, w, err := t.locate(ctx, p, t.before.Desktop)
		if err != nil {
			return nil, err
		}
		if root := t.before.First(func(e *snapshot.Element) bool { return e.Window == w.ID }); root != nil && root.Blocked {
			return nil, t.blocked("that point")
		}
		return &target{window: w, place: p, point: point}, nil
	}
	shown := t.snap.Element(p.id)
	if p.id == 0 {
		var err error
		if shown, err = matchLabel(t.snap, p.label, t.opts.Within, prefer); err != nil {
			return nil, err
		}
	} else if shown == nil {
		return nil, desktop.Errorf(desktop.ElementNotFound, "snapshot %s does not hold %s", t.snap.ID, p.id).
			WithHint("use an ID that this snapshot showed, or leave out --snapshot")
	}
	found, err := t.recheck(ctx, shown)
	if desktop.HasCode(err, desktop.ElementDisabled) {
		// A form enables its button a moment after it has been filled in.
		enabled := func() bool {
			live := t.before.ByHandle(shown.Handle)
			return live == nil || !live.State.Has(desktop.Disabled)
		}
		if err := t.await(ctx, cmp.Or(t.opts.WaitFor.Std(), firstEffect), enabled); err != nil {
			return nil, err
		}
		return t.recheck(ctx, shown)
	}
	return found, err
}

func (t *attempt) blocked(what string) error {
	return desktop.Errorf(desktop.TargetBlocked, "%s is behind the modal %s", what, see.TopModal(t.before.View).Describe()).
		WithHint("run `deskhand see` and answer that dialog first")
}

// recheck makes sure that an element is still the one that the snapshot showed,
// and that a person could use it.
func (t *attempt) recheck(ctx context.Context, shown *snapshot.Element) (*target, error) {
	w, ok := t.before.WindowByID(shown.Window)
	if !ok {
		return nil, stale("the window of %s has closed", shown.Describe())
	}
	live, err := t.current(ctx, w, shown)
	if err != nil {
		return nil, err
	}
	// The window's read may have been reused; the element's own is always new.
	if t.before.Reused && live.Role.IsControl() {
		details, err := t.platform.Reader.ReadElement(ctx, w, live.Handle)
		if err != nil && !desktop.HasCode(err, desktop.ElementNotFound) {
			return nil, err
		}
		if err != nil || !t.stillReads(details.Node) {
			if t.before, err = t.observer.Look(ctx, t.before.Window(), see.LookOptions{Fresh: true}); err != nil {
				return nil, err
			}
			return t.recheck(ctx, shown)
		}
	}
	switch {
	case live.Blocked:
		return nil, t.blocked(shown.Describe())
	case live.State.Has(desktop.Disabled) && shown.State.Has(desktop.Disabled):
		return nil, desktop.Errorf(desktop.ElementDisabled, "%s is disabled", shown.Describe()).WithHint("do first whatever enables it")
	case live.State.Has(desktop.Disabled):
		return nil, stale("%s has been disabled since the snapshot", shown.Describe())
	}
	return &target{window: w, element: live, shown: shown}, nil
}

// stillReads reports whether a new read of one node agrees with the window's.
func (t *attempt) stillReads(now *desktop.Node) bool {
	for was := range t.before.Lineage(now.Handle) {
		const decisive = desktop.Disabled | desktop.Checked
		return was.Name == now.Name && was.Value == now.Value && was.State&decisive == now.State&decisive
	}
	return true
}

// current finds the live counterpart of an element, in view or scrolled away.
func (t *attempt) current(ctx context.Context, w desktop.Window, shown *snapshot.Element) (*snapshot.Element, error) {
	look := t.before
	live := look.ByHandle(shown.Handle)
	if live == nil {
		var err error
		look, err = t.observer.ReadPart(ctx, w, cmp.Or(shown.Container, shown.Handle))
		if err != nil && !desktop.HasCode(err, desktop.ElementNotFound) {
			return nil, err
		}
		if err == nil {
			live = look.ByHandle(shown.Handle)
		}
		// Out of the window's tree, only being scrolled away is innocent.
		if live == nil || !live.State.Has(desktop.Offscreen) {
			return nil, stale("%s is gone, or no longer shown", shown.Describe())
		}
		live.Blocked = t.blockedAbove(shown)
		if live.Name == "" && shown.Container == "" {
			// Its name came from a label beside it, which was not read.
			live.Name = shown.Name
		}
	}
	if live.Role != shown.Role || live.Name != shown.Name && shown.Parent >= 0 {
		return nil, stale("%s is now %s", shown.Describe(), live.Describe())
	}
	context := live.Context
	if shown.Container != "" {
		context = ""
		for ancestor := range look.Lineage(live.Handle) {
			if ancestor.Handle == shown.Container {
				context = see.LeadingText(ancestor)
			}
		}
	}
	if shown.Context != "" && context != shown.Context {
		return nil, stale("%s belonged to %s, and now belongs to %s", shown.Describe(), quoteShort(shown.Context), quoteShort(context))
	}
	return live, nil
}

// anchor is the nearest element around a scrolled-away one that is in view.
func (t *attempt) anchor(shown *snapshot.Element) *snapshot.Element {
	for _, view := range []*snapshot.View{t.snap.View, t.snap.Extra} {
		e := view.ByHandle(shown.Handle)
		if e == nil {
			continue
		}
		for ancestor := range view.Ancestors(e) {
			if live := t.before.ByHandle(ancestor.Handle); live != nil {
				return live
			}
		}
	}
	return nil
}

func (t *attempt) blockedAbove(shown *snapshot.Element) bool {
	modal, anchor := see.TopModal(t.before.View), t.anchor(shown)
	if modal == nil {
		return false
	}
	// A page that holds the dialog is not blocked itself, though its content is.
	return anchor == nil || anchor.Blocked || slices.Contains(slices.Collect(t.before.Ancestors(modal)), anchor)
}

func quoteShort(text string) string { return desktop.Quote(snapshot.Shorten(text, 120)) }
