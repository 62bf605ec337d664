// Package act operates what a snapshot showed. Every primitive takes the same
// steps: find the evidence, check the target again, choose a route, dispatch,
// settle, and judge by what can be read back.
package act

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/see"
	"github.com/deskhand/deskhand/snapshot"
)

// Actor performs actions. It is safe for concurrent use.
type Actor struct {
	platform *desktop.Platform
	store    *snapshot.Store
	observer *see.Observer

	// turns lets one action at a time work on an app, so that no action takes
	// another's effect for its own. realInput guards the one keyboard and pointer.
	turns     turns[desktop.Process]
	realInput turns[struct{}]
	// clipboard lets one paste at a time borrow the clipboard.
	clipboard turns[struct{}]
	// placedCaret is the field in which a caret was last placed on purpose.
	placedCaret atomic.Pointer[desktop.Handle]
}

// New makes an Actor.
func New(platform *desktop.Platform, store *snapshot.Store, observer *see.Observer) *Actor {
	return &Actor{platform: platform, store: store, observer: observer}
}

// Options are the arguments that every action takes.
type Options struct {
	see.Target
	Snapshot   string           `json:"snapshot,omitempty" help:"snapshot ID, or latest"`
	Within     string           `json:"within,omitempty" help:"match labels only in the row or group with this text"`
	Foreground bool             `json:"foreground,omitempty" help:"allow real input, which takes the focus"`
	Expect     string           `json:"expect,omitempty" help:"confirm only once this text newly appears"`
	WaitFor    desktop.Duration `json:"wait_for,omitempty" help:"longest wait for the effect (default 600ms; 5s with expect)"`
	NoObserve  bool             `json:"no_observe,omitempty" help:"skip the successor snapshot"`
	Strategy   string           `json:"input_strategy,omitempty" enum:"actionFirst,actionOnly,synthOnly,realOnly" help:"routes to use (default accessibility, then events)"`
	see.Budget
}

const longestWait = 10 * time.Minute

// Validate refuses options that are malformed.
func (o Options) Validate() error {
	if o.WaitFor.Std() > longestWait {
		return invalid("--wait-for is too long", "wait at most 600s, or poll with `deskhand verify`")
	}
	return cmp.Or(o.Target.Validate(), o.Budget.Validate(), snapshot.CheckID(o.Snapshot))
}

// ExtraTime is what the options add to a command's deadline.
func (o Options) ExtraTime() time.Duration { return o.WaitFor.Std() }

// Shared gives access to the options inside any action's arguments.
func (o *Options) Shared() *Options { return o }

func invalid(message, hint string) error {
	return desktop.Errorf(desktop.InvalidArgument, "%s", message).WithHint("%s", hint)
}

// attempt is one action on its way.
type attempt struct {
	*Actor
	session string
	opts    Options
	// snap is the evidence that the caller named.
	snap *snapshot.Snapshot
	// before is the window just before dispatch. shown is what the caller knew of it.
	before *see.Look
	shown  *snapshot.View
	waiter *see.Waiter

	intent receipts.Intent
	// ahead is a read of the target that runs beside the first look.
	ahead fieldRead
	// checked is the field that has passed the last re-check by a quick read, or nil.
	checked *desktop.Node
	// subject names what is acted on, for the reply.
	subject string
	// private is the text that the reply must not echo.
	private []string
	// picture passes to the successor, so that more coordinates can follow.
	picture snapshot.Picture
	motions
	// units counts the characters, chords or gestures that were sent.
	units int
}

// plan is how an action is to be sent and judged.
type plan struct {
	// routes run from quiet to loud. With none, there is nothing to do.
	routes []route
	// check reads the effect back. Without one, any evidence confirms.
	check check
}

// planner re-checks an action's target and plans it.
type planner func(ctx context.Context, t *attempt) (plan, error)

// perform takes one action through the gate. places are the targets that the
// caller named, which may tell what snapshot is meant.
func (a *Actor) perform(ctx context.Context, session, verb string, opts Options, places []Place, prepare planner) (*Result, error) {
	t := &attempt{Actor: a, session: session, opts: opts, intent: receipts.Intent{Verb: verb}}
	w, err := t.findEvidence(ctx, places)
	if err != nil {
		return nil, err
	}
	release, err := a.turns.take(ctx, w.App.Process)
	if err != nil {
		return nil, err
	}
	defer release()
	ctx, stopWatching := context.WithCancel(ctx)
	defer stopWatching()
	t.waiter = a.observer.Watch(ctx, w)
	if err := t.lookLive(ctx, w, firstID(places)); err != nil {
		return nil, err
	}
	if t.shown = t.snap.View; len(t.shown.Elements) == 0 {
		t.shown = t.before.View
	}
	t.intent.Window = t.before.Window()
	planned, err := prepare(ctx, t)
	if err != nil {
		return nil, err
	}
	if len(planned.routes) == 0 {
		return t.report(t.before, verdict{state: receipts.ConfirmedNoChange}, true)
	}

	past, end := a.observer.BeginAction(t.before)
	t.motions = newMotions(past)
	observed := false
	defer func() { end(observed) }()
	failure := t.dispatch(ctx, planned.routes...)
	if failure != nil && t.units == 0 && !desktop.AsError(failure).MaybeSent {
		return nil, failure
	}
	after, judged, settled := t.settle(ctx, planned.check)
	observed = after != nil
	if failure != nil {
		judged = t.interrupted(failure, judged)
	}
	return t.report(after, judged, settled)
}

// unlessUnobserved drops a check that has nothing to go by without a look.
func (p plan) unlessUnobserved(t *attempt) plan {
	if t.opts.NoObserve && t.opts.Expect == "" {
		p.check = nil
	}
	return p
}
