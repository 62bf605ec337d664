package act

import (
	"cmp"
	"slices"
	"strings"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/see"
	"github.com/deskhand/deskhand/snapshot"
)

// NoDialog is the code for a window that has no dialog open.
const NoDialog desktop.Code = "NO_ACTIVE_DIALOG"

// dialog is a dialog as one view shows it.
type dialog struct {
	*snapshot.Element
	parts []*snapshot.Element
}

// dialogOf finds the dialog that a person would answer next: the top modal one,
// or else the window itself, or else the only one.
func dialogOf(view *snapshot.View) (*dialog, error) {
	var open []*snapshot.Element
	for e := range view.All() {
		w, _ := view.WindowByID(e.Window)
		switch isRoot := e.Parent < 0 && w.Kind == desktop.DialogWindow; {
		case isRoot && w.ID == view.Window().ID:
			open = []*snapshot.Element{e}
		case isRoot, e.Role == desktop.RoleDialog && w.Kind != desktop.DialogWindow:
			open = append(open, e)
		}
	}
	if modal := see.TopModal(view); modal != nil {
		open = []*snapshot.Element{modal}
	}
	switch len(open) {
	case 0:
		return nil, desktop.Errorf(NoDialog, "%s has no dialog open", see.DescribeWindow(view.Window())).
			WithHint("`deskhand window list` shows every window and dialog")
	case 1:
		return dialogAt(view, open[0]), nil
	}
	return nil, desktop.Errorf(desktop.AmbiguousTarget, "%d dialogs are open", len(open)).WithCandidates(describeElements(open)).
		WithHint("name one with --window-title or --window-id")
}

func dialogAt(view *snapshot.View, root *snapshot.Element) *dialog {
	d := &dialog{Element: root}
	inside := map[*snapshot.Element]bool{root: true}
	for e := range view.All() {
		if e.Parent >= 0 && inside[&view.Elements[e.Parent]] {
			inside[e], d.parts = true, append(d.parts, e)
		}
	}
	return d
}

func describeElements(elements []*snapshot.Element) []string {
	found := make([]candidate, len(elements))
	for i, e := range elements {
		found[i].Element = e
	}
	return describeAll(found)
}

func (d *dialog) those(matches fits) []*snapshot.Element {
	return slices.DeleteFunc(slices.Clone(d.parts), func(e *snapshot.Element) bool { return e.Folded || !matches(e) })
}

func isButton(e *snapshot.Element) bool { return e.Role == desktop.RoleButton && e.Name != "" }

func isField(e *snapshot.Element) bool {
	return e.Role == desktop.RoleTextField || e.Role == desktop.RoleTextArea && e.State.Has(desktop.Editable)
}

// first finds the element with the first of these folded labels that any has.
// Of two, the later is in the row of buttons and the earlier in the title bar.
func (d *dialog) first(kind fits, labels ...string) *snapshot.Element {
	for _, label := range labels {
		if found := d.those(func(e *snapshot.Element) bool { return kind(e) && see.FoldLabel(e.Name) == label }); len(found) > 0 {
			return found[len(found)-1]
		}
	}
	return nil
}

// named finds the one element that has an ID, or exactly a label. A part of a
// label is not enough: "Save" is part of "Don't Save".
func (d *dialog) named(kind fits, noun, name string) (*snapshot.Element, error) {
	id, isID := snapshot.ParseElementID(name)
	plain := func(label string) string { return see.FoldLabel(strings.ReplaceAll(label, "’", "'")) }
	found := d.those(func(e *snapshot.Element) bool {
		return isID && e.ID == id || kind(e) && plain(e.Name) == plain(name)
	})
	switch len(found) {
	case 0:
		return nil, desktop.Errorf(desktop.ElementNotFound, "the dialog has no %s %s", noun, quoteShort(name)).
			WithCandidates(describeElements(d.those(kind))).WithHint("give a whole label, or an element ID")
	case 1:
		return found[0], nil
	}
	return nil, desktop.Errorf(desktop.AmbiguousTarget, "the dialog has %d of them", len(found)).
		WithCandidates(describeElements(found)).WithHint("give an element ID")
}

// question is what a dialog says, since an app may ask the next one in the same
// dialog. One that reports progress asks nothing, and a clock is no part of it.
func (d *dialog) question() string {
	var text strings.Builder
	for _, e := range d.parts {
		switch e.Role {
		case desktop.RoleProgress:
			return ""
		case desktop.RoleStaticText, desktop.RoleHeading:
			text.WriteString(clockTime().ReplaceAllString(e.Name, "") + "\n")
		default:
		}
	}
	return text.String()
}

// dialogIn is [dialogOf], where the flags may name one of several that are open.
func (t *attempt) dialogIn(view *snapshot.View) (*dialog, error) {
	found, err := dialogOf(view)
	if !desktop.HasCode(err, desktop.AmbiguousTarget) || !t.opts.Given() {
		return found, err
	}
	if named, _ := t.opts.Windows(t.before.Desktop, see.Exactly); len(named) == 1 && named[0].Kind == desktop.DialogWindow {
		if root := view.First(func(e *snapshot.Element) bool { return e.Window == named[0].ID && e.Parent < 0 }); root != nil {
			return dialogAt(view, root), nil
		}
	}
	return nil, err
}

// findDialog gives the snapshot's dialog, if that is the one in front now.
func (t *attempt) findDialog() (shown, live *dialog, err error) {
	shown, err = t.dialogIn(t.snap.View)
	live, liveErr := t.dialogIn(t.before.View)
	switch {
	case live != nil && (shown == nil || shown.Handle != live.Handle || shown.Name != live.Name):
		return nil, nil, stale("%s is in front, which the snapshot did not show there", live.Describe())
	case shown != nil && desktop.HasCode(liveErr, NoDialog):
		return nil, nil, stale("%s has closed since the snapshot", shown.Describe())
	}
	return shown, live, cmp.Or(err, liveErr)
}

func (d *dialog) isOpen(look *see.Look) bool {
	if d.Parent < 0 {
		_, open := desktop.FindWindow(look.Desktop, d.Window)
		return open
	}
	return look.ByHandle(d.Handle) != nil
}
