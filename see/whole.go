package see

import (
	"context"
	"slices"
	"strings"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/snapshot"
)

// readWhole reads the windows of look with their off-screen parts. The elements
// have no IDs.
func (o *Observer) readWhole(ctx context.Context, look *Look) (*Look, error) {
	if look.NoTree != nil || look.Window().ID == 0 {
		return look, look.NoTree
	}
	whole, err := o.read(ctx, slices.Clone(look.Windows), desktop.ReadOptions{Offscreen: true})
	if err != nil {
		return nil, err
	}
	inView := byHandle(look.View)
	for e := range whole.All() {
		if known := inView[e.Handle]; known != nil && known.State.Has(desktop.Secure) {
			e.State, e.Value, e.ValueLength = e.State|desktop.Secure, "", 0
		}
	}
	return whole, whole.NoTree
}

func byHandle(view *snapshot.View) map[desktop.Handle]*snapshot.Element {
	index := make(map[desktop.Handle]*snapshot.Element, len(view.Elements))
	for e := range view.All() {
		index[e.Handle] = e
	}
	return index
}

// fullText gives an element's name and value, read anew if its tree held only the start.
func (o *Observer) fullText(ctx context.Context, view *snapshot.View, e *snapshot.Element) (name, value string, err error) {
	if e.ValueLength == 0 || e.State.Has(desktop.Secure) {
		return e.Name, e.Value, nil
	}
	w, _ := view.WindowByID(e.Window)
	text, err := o.platform.Reader.ReadText(ctx, w, e.Handle)
	if e.Role == desktop.RoleStaticText {
		return text.Content, "", err
	}
	return e.Name, text.Content, err
}

// holdsText reports whether an element's name or value holds text, which is folded.
func (o *Observer) holdsText(ctx context.Context, view *snapshot.View, e *snapshot.Element, text string) (bool, error) {
	name, value, err := o.fullText(ctx, view, e)
	return err == nil && (strings.Contains(FoldText(name), text) || strings.Contains(FoldText(value), text)), err
}

// labelled finds the elements that have a label as their whole name or, with
// partly, as a part of it. Controls outrank the texts that describe them.
func labelled(view *snapshot.View, label string, partly bool) []*snapshot.Element {
	role, name := SplitRole(strings.TrimSpace(label))
	wanted := FoldLabel(name)
	found := filter(slices.Collect(view.All()), func(e *snapshot.Element) bool {
		own := FoldLabel(e.Name)
		return (role == "" || e.Role == role) && (own == wanted || partly && !e.Folded && strings.Contains(own, wanted))
	})
	for _, better := range []func(*snapshot.Element) bool{
		func(e *snapshot.Element) bool { return !e.Folded },
		func(e *snapshot.Element) bool { return e.Role.IsControl() },
		func(e *snapshot.Element) bool { return e.Role != desktop.RoleStaticText },
		// A combo box lends its name to the field inside it.
		func(e *snapshot.Element) bool {
			return e.Role != desktop.RoleComboBox || !slices.ContainsFunc(found, func(inner *snapshot.Element) bool {
				return inner.Parent >= 0 && &view.Elements[inner.Parent] == e
			})
		},
	} {
		if kept := filter(found, better); len(kept) > 0 {
			found = kept
		}
	}
	return found
}

// lookUp finds the elements that a label names in full: those in view, or else
// those scrolled away. It also gives the look that holds them.
func (o *Observer) lookUp(ctx context.Context, look *Look, label string) ([]*snapshot.Element, *Look, error) {
	if found := labelled(look.View, label, false); len(found) > 0 {
		return found, look, nil
	}
	whole, err := o.readWhole(ctx, look)
	if err != nil {
		return nil, nil, err
	}
	return labelled(whole.View, label, false), whole, nil
}

func ambiguous(label string, found []*snapshot.Element) error {
	return desktop.Errorf(desktop.AmbiguousTarget, "%d elements match %s", len(found), desktop.QuoteShort(label, 80)).
		WithCandidates(mapped(found, (*snapshot.Element).Describe)).WithHint("use an element ID from `deskhand find`, or role:label")
}

// held finds the element that an ID names, and the window that it was seen in.
func (o *Observer) held(ctx context.Context, session string, id snapshot.ElementID) (*snapshot.Element, desktop.Window, error) {
	snap, err := o.store.Holding(ctx, session, id)
	if err != nil {
		return nil, desktop.Window{}, err
	}
	return snap.Element(id), snap.View.Window(), nil
}
