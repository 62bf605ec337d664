package act

import (
	"cmp"
	"context"
	"slices"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/see"
	"github.com/deskhand/deskhand/snapshot"
)

// keyWindow is the window that keys are meant for when no element is named.
func (t *attempt) keyWindow() desktop.Window {
	for _, e := range []*snapshot.Element{see.TopModal(t.before.View), t.snap.View.Focus()} {
		if e != nil {
			if w, ok := t.before.WindowByID(e.Window); ok && see.Listable(w) {
				return w
			}
		}
	}
	return t.before.Windows[max(0, slices.IndexFunc(t.before.Windows, func(w desktop.Window) bool { return w.Focused }))]
}

// checkPrompts refuses keys when a dialog or menu is open that the snapshot did
// not show, or the one it showed is gone: they would answer something else.
func (t *attempt) checkPrompts() error {
	for _, w := range t.before.Windows {
		if _, shown := t.snap.View.WindowByID(w.ID); !shown && w.ID != 0 {
			return stale("%s has opened since the snapshot, and would get the keys", see.DescribeWindow(w))
		}
	}
	for _, w := range t.snap.View.Windows {
		if _, open := t.before.WindowByID(w.ID); !open {
			return stale("%s has closed since the snapshot, so the keys would go elsewhere", see.DescribeWindow(w))
		}
	}
	if len(t.snap.View.Elements) == 0 {
		// A snapshot of pixels alone knows windows, but no dialog inside one.
		if modal := see.TopModal(t.before.View); modal != nil && modal.Parent >= 0 {
			return stale("%s is open, which a snapshot without elements cannot vouch for", modal.Describe())
		}
		return nil
	}
	for _, d := range see.Diff(t.snap.View, t.before.View) {
		e := cmp.Or(d.Now, d.Was)
		isPrompt := e.Role == desktop.RoleDialog || e.State.Has(desktop.Modal)
		switch {
		case isPrompt && d.Kind == see.Removed:
			return stale("%s has closed since the snapshot, so the keys would go elsewhere", e.Describe())
		case isPrompt && (d.Kind == see.Added || d.Kind == see.Renamed):
			return stale("%s has opened since the snapshot, and would get the keys", e.Describe())
		}
	}
	return nil
}

// checkFocus refuses keys when the focus is not where the snapshot showed it.
// A window in the background shows none, and then there is nothing to compare.
func (t *attempt) checkFocus(ctx context.Context) error {
	was, now := t.snap.View.Focus(), t.before.Focus()
	if was != nil && now != nil {
		if was.Handle != now.Handle {
			return stale("the focus has moved from %s to %s since the snapshot", was.Describe(), now.Describe())
		}
		if was.Role.IsControl() {
			if _, err := t.current(ctx, t.intent.Window, was); err != nil {
				return err
			}
		}
	}
	if now != nil {
		t.intent.Role, t.intent.Label = now.Role, now.Name
	}
	return nil
}

// keying gives the routes that send keys to a target, or with none to the focus.
// strokes is asked for them once the focus is in place. Each stroke goes out
// whole, and the next only if nobody has taken the keyboard meanwhile.
func (t *attempt) keying(ctx context.Context, on *target, strokes func(ctx context.Context) [][]desktop.Event) ([]route, error) {
	check := func(ctx context.Context) error {
		if on == nil {
			return cmp.Or(t.checkPrompts(), t.checkFocus(ctx))
		}
		now, err := t.recheck(ctx, on.shown)
		if err == nil {
			*on = *now
		}
		return err
	}
	// A target has just passed its check.
	if on == nil {
		t.intent.Window = t.keyWindow()
		if err := check(ctx); err != nil {
			return nil, err
		}
	}
	w := t.intent.Window
	return t.events(func(ctx context.Context, how desktop.Delivery) error {
		if checked, cleared := t.before, t.intent.Label; how == desktop.Global {
			if err := t.activate(ctx, w, false); err != nil {
				return err
			}
			if t.before != checked {
				if err := check(ctx); err != nil {
					return err
				}
			}
			// Only now may it be known which button a Return would press.
			if err := t.clearAgain(ctx, cleared); err != nil {
				return err
			}
		}
		if on != nil {
			if err := t.moveFocus(ctx, on, how); err != nil {
				return err
			}
		}
		return t.sendStrokes(ctx, w, how, strokes(ctx))
	}), nil
}

// moveFocus gives an element the keyboard, and reads that back.
func (t *attempt) moveFocus(ctx context.Context, on *target, how desktop.Delivery) error {
	h := on.element.Handle
	if hasFocus(t.before, h) {
		return nil
	}
	on.window, _ = t.before.WindowByID(on.window.ID)
	err := t.do(ctx, on, desktop.Action{Verb: desktop.VerbFocus})
	// A click is a way to the focus only where it does nothing else.
	if role := on.element.Role; desktop.HasCode(err, desktop.Unsupported) && (takesText(on.element) || role == desktop.RoleCell || role == desktop.RoleRow) {
		var at desktop.Point
		if at, err = t.reach(ctx, on, how); err == nil {
			err = t.gesture(ctx, on.window, how, 0, plainClick(at))
		}
	}
	if err != nil {
		return err
	}
	if err := t.await(ctx, firstEffect+t.before.Lag, func() bool { return hasFocus(t.before, h) }); err != nil {
		return err
	}
	if !hasFocus(t.before, h) {
		return desktop.Errorf(desktop.InteractionFailed, "%s did not take the focus, so no key was sent", on.shown.Describe()).
			WithHint("click it, run `deskhand see`, and send the keys without --on")
	}
	return nil
}

func (t *attempt) sendStrokes(ctx context.Context, w desktop.Window, how desktop.Delivery, strokes [][]desktop.Event) error {
	var guard *interference
	if how == desktop.Global && len(strokes) > 1 {
		var err error
		if guard, err = t.watchInterference(ctx, w); err != nil {
			return err
		}
	}
	for i, stroke := range strokes {
		if i > 0 && guard != nil {
			if err := guard.check(ctx); err != nil {
				return err
			}
		}
		sent, err := t.platform.Input.Send(ctx, w, how, stroke)
		for _, event := range stroke[:sent] {
			t.units += see.Count(event.Kind != desktop.EventPause)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
