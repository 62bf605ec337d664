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

// Sequence carries the evidence from each of several actions to the next, and
// sums up what they changed. It is for one goroutine.
type Sequence struct {
	actor   *Actor
	session string
	// shared is what the caller said of all the steps.
	shared Options
	// current is the snapshot that the next step acts on, or nil.
	current *snapshot.Snapshot
	// ended says that the window of current has closed and left no owner.
	ended bool
	// first is the window just before the first action.
	first *see.Look
	// known is what the caller knew of each window.
	known   map[desktop.WindowID]*snapshot.View
	private []string
	sent    bool
}

// NewSequence starts a sequence whose steps share a snapshot or a target.
func (a *Actor) NewSequence(session string, shared Options) (*Sequence, error) {
	s := &Sequence{actor: a, session: session, shared: shared, known: map[desktop.WindowID]*snapshot.View{}}
	if shared.Snapshot == "" {
		return s, nil
	}
	snap, err := a.store.Get(session, shared.Snapshot)
	if err == nil {
		s.moveTo(snap)
	}
	return s, err
}

func (s *Sequence) moveTo(snap *snapshot.Snapshot) {
	s.current, s.ended = snap, false
	if id := snap.View.Window().ID; s.known[id] == nil && !s.sent {
		s.known[id] = snap.View
	}
}

// Target is the window of a step that names none.
func (s *Sequence) Target() see.Target {
	if s.current != nil && s.current.View.Window().ID != 0 {
		return see.Target{WindowID: s.current.View.Window().ID}
	}
	return s.shared.Target
}

// Begin checks the shared snapshot or target, if there is one, ahead of steps that need none.
func (s *Sequence) Begin(ctx context.Context) error {
	if s.current == nil && !s.shared.Given() {
		return nil
	}
	return s.Aim(ctx, &Options{}, nil, false)
}

// Aim gives a step its snapshot, once that holds the labels among its places and,
// for a step that answers one, a dialog.
func (s *Sequence) Aim(ctx context.Context, opts *Options, places []Place, inDialog bool) error {
	snap, err := s.evidence(ctx, *opts, places)
	if err != nil {
		return err
	}
	if len(snap.View.Windows) > 0 {
		if err := s.enter(ctx, snap); err != nil {
			return err
		}
	}
	s.moveTo(snap)
	if s.sent && opts.Snapshot == "" && len(snap.View.Windows) > 0 {
		patience := cmp.Or(opts.WaitFor.Std(), s.shared.WaitFor.Std(), expectWait)
		if inDialog {
			err = s.await(ctx, patience, hasDialog)
		}
		for _, p := range places {
			if p.label != "" && err == nil {
				// Either end of a drag is as likely a text as a control.
				err = s.awaitLabel(ctx, p.label, opts.Within, len(places) > 1, patience)
			}
		}
	}
	opts.Snapshot = s.current.ID
	return err
}

func (s *Sequence) evidence(ctx context.Context, opts Options, places []Place) (*snapshot.Snapshot, error) {
	id := firstID(places)
	switch {
	case opts.Snapshot != "" || opts.Given():
	case s.current != nil && !s.ended && (id == 0 || s.current.Element(id) != nil):
		return s.current, nil
	case s.ended && id == 0:
		return nil, stale("%s has closed, so this step has no window", see.DescribeWindow(s.current.View.Window()))
	default:
		// An ID may be one that only `find` showed, or that an earlier step renamed.
		opts.Target = s.shared.Target
	}
	return s.actor.Evidence(ctx, s.session, opts, id)
}

// enter notes what the caller knew of a window. At the start it refuses a prompt
// that the caller has not seen: the first successor would vouch for it.
func (s *Sequence) enter(ctx context.Context, snap *snapshot.Snapshot) error {
	w := snap.View.Window()
	if s.first != nil && (s.known[w.ID] != nil || snap == s.current) {
		return nil
	}
	t := &attempt{Actor: s.actor, snap: snap}
	if s.first == nil && !s.sent && snap == s.current {
		t.opts = s.shared
	}
	if err := t.lookAgain(ctx, w); err != nil {
		return err
	}
	if err := t.checkPrompts(); err != nil {
		return err
	}
	s.first, s.known[w.ID] = cmp.Or(s.first, t.before), cmp.Or(s.known[w.ID], snap.View)
	return nil
}

// await moves on to a snapshot of which ready holds, or else to the last at the deadline.
func (s *Sequence) await(ctx context.Context, patience time.Duration, ready func(*snapshot.Snapshot) bool) error {
	if ready(s.current) {
		return nil
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	waiter := s.actor.observer.Watch(ctx, s.current.View.Window())
	for deadline := time.Now().Add(patience); ; {
		look, err := s.look(ctx)
		if err != nil && !desktop.HasCode(err, desktop.AppNotResponding) {
			return err
		}
		if (err != nil || !ready(&snapshot.Snapshot{View: look.View})) && waiter.Next(ctx, deadline) {
			continue
		}
		if err = cmp.Or(ctx.Err(), err); err == nil {
			s.advance(look)
		}
		return err
	}
}

// awaitLabel waits until an element that can be used has label as its whole
// name. A part of a name could be answered by anything that happens to be there.
func (s *Sequence) awaitLabel(ctx context.Context, label, within string, textWillDo bool, patience time.Duration) error {
	err := s.await(ctx, patience, func(snap *snapshot.Snapshot) bool {
		ready, present := hasLabel(snap, label, within)
		return ready || present && textWillDo
	})
	// One that is only a text, disabled or blocked is for the step to judge.
	if _, present := hasLabel(s.current, label, within); err != nil || present {
		return err
	}
	near := slices.DeleteFunc(slices.Collect(s.current.View.All()), func(e *snapshot.Element) bool { return scoreLabel(e, see.FoldLabel(label), nil) == 0 })
	return desktop.Errorf(desktop.ElementNotFound, "nothing labelled %s appeared in %s", quoteShort(label), patience).
		WithCandidates(describeElements(near)).WithHint("after the first action a label must be the whole name; for one off the screen, put a find step before it")
}

func hasDialog(snap *snapshot.Snapshot) bool {
	_, err := dialogOf(snap.View)
	return !desktop.HasCode(err, NoDialog)
}

// look reads the window of the current snapshot or, once that has closed, its owner.
func (s *Sequence) look(ctx context.Context) (*see.Look, error) {
	t := &attempt{Actor: s.actor, before: &see.Look{View: s.current.View, Desktop: s.current.View.Windows}}
	if s.first != nil {
		t.before.Desktop = slices.Concat(t.before.Desktop, s.first.Desktop)
	}
	return t.lookAfter(ctx)
}

// advance makes a snapshot of a look the current one.
func (s *Sequence) advance(look *see.Look) {
	switch {
	case len(look.Windows) == 0:
		s.ended = true
	case look.Partial == "" && look.Hash != s.current.View.Hash:
		s.moveTo(s.actor.store.Add(s.session, snapshot.Snapshot{View: look.View}))
	}
}

// Record takes in how a step ended: whether it sent anything, the snapshot that
// it made, and the text that it entered.
func (s *Sequence) Record(sent bool, kept *string, private []string) {
	s.sent = s.sent || sent
	s.private = append(s.private, private...)
	if kept == nil {
		return
	}
	if snap, err := s.actor.store.Get(s.session, *kept); err == nil {
		s.moveTo(snap)
	}
}

// Refresh follows a step that made no snapshot, such as a wait, so that the next
// acts on what the earlier ones have led to. Before any action it does nothing:
// what has changed by then is not the sequence's doing.
func (s *Sequence) Refresh(ctx context.Context) {
	if s.first == nil || !s.sent || len(s.current.View.Windows) == 0 {
		return
	}
	// If the window cannot be read, the next step's own check says so.
	if look, err := s.look(ctx); err == nil {
		s.advance(look)
	}
}

// Summary is where a sequence has left things.
type Summary struct {
	// SnapshotID is nil if no window is left, or none was acted on.
	SnapshotID *string          `json:"snapshot_id"`
	WindowID   desktop.WindowID `json:"window_id,omitempty"`
	see.ChangeList
	// Warning says why the changes could not be read.
	Warning string `json:"warning,omitempty"`

	Window desktop.Window `json:"-"`
}

// Summarize gives all that differs from what the caller knew, and a snapshot of
// it. extra is the other text of the reply.
func (s *Sequence) Summarize(ctx context.Context, extra string) Summary {
	summary := Summary{ChangeList: see.ChangeList{Changes: []see.Change{}}}
	if s.first == nil || len(s.current.View.Windows) == 0 {
		return summary
	}
	summary.Window = s.current.View.Window()
	look, err := s.look(ctx)
	if err != nil {
		summary.Warning = "the changes could not be read: " + err.Error()
		return summary
	}
	changes := s.actor.observer.WindowChanges(s.first, look)
	if s.advance(look); !s.ended && look.Partial == "" {
		summary.SnapshotID, summary.WindowID = &s.current.ID, look.Window().ID
		changes = append(changes, see.Changes(cmp.Or(s.known[summary.WindowID], &snapshot.View{}), look.View, s.private)...)
	}
	summary.ChangeList = see.FitChanges(changes, look.View, s.shared.Budget, extra)
	return summary
}
