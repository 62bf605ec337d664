package act

import (
	"cmp"
	"context"
	"slices"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/see"
	"github.com/deskhand/deskhand/snapshot"
)

func (t *attempt) blocked(what string) error {
	return desktop.Errorf(desktop.TargetBlocked, "%s is behind the modal %s", what, see.TopModal(t.before.View).Describe()).
		WithHint("run `deskhand see` and answer that dialog first")
}

// recheck makes sure that an element is still the one that the snapshot showed,
// and that a person could use it.
func (t *attempt) recheck(ctx context.Context, shown *snapshot.Element) (*target, error) {
	ahead := t.ahead
	t.ahead, t.checked = fieldRead{}, nil
	w, ok := t.before.WindowByID(shown.Window)
	if !ok {
		return nil, stale("the window of %s has closed", shown.Describe())
	}
	live, err := t.current(ctx, w, shown)
	if err != nil {
		return nil, err
	}
	// The window's read may have been reused; the element's own is always new.
	if t.before.Reused && live.Role.IsControl() && !t.fieldStillReads(ctx, live, ahead) {
		again, err := t.platform.Reader.ReadElement(ctx, w, live.Handle)
		if err != nil && !desktop.HasCode(err, desktop.ElementNotFound) {
			return nil, err
		}
		if err != nil || !t.stillReads(again) {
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
		const decisive = desktop.Disabled | desktop.Checked | desktop.Editable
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

// use checks an element again and makes it the subject.
func (t *attempt) use(ctx context.Context, e *snapshot.Element) (*target, error) {
	on, err := t.recheck(ctx, e)
	if err == nil {
		t.about(on)
	}
	return on, err
}
