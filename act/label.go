package act

import (
	"slices"
	"strings"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/see"
	"github.com/deskhand/deskhand/snapshot"
)

// candidate is an element with the view that holds its ancestors.
type candidate struct {
	*snapshot.Element
	view *snapshot.View
}

func (c candidate) describe() string {
	if c.Context != "" {
		return c.Describe() + " in " + quoteShort(c.Context)
	}
	return c.Describe()
}

func (c candidate) within(text string) bool {
	text = see.FoldLabel(text)
	if strings.Contains(see.FoldLabel(c.Context), text) {
		return true
	}
	for ancestor := range c.view.Ancestors(c.Element) {
		if strings.Contains(see.FoldLabel(ancestor.Name), text) {
			return true
		}
	}
	return false
}

// matchLabel finds the one element of a snapshot that a label means: among
// controls and then among texts, an exact name before a part of one.
func matchLabel(snap *snapshot.Snapshot, label, within string, prefer fits) (*snapshot.Element, error) {
	role, name := see.SplitRole(label)
	wanted := see.FoldLabel(name)
	var found []candidate
	var blocked *candidate
	best := 0
	seen := map[desktop.Handle]bool{}
	for _, view := range []*snapshot.View{snap.View, snap.Extra} {
		for e := range view.All() {
			c := candidate{e, view}
			score := scoreLabel(e, wanted, prefer)
			if score == 0 || seen[e.Handle] || role != "" && e.Role != role || within != "" && !c.within(within) {
				continue
			}
			seen[e.Handle] = true
			switch {
			case e.Blocked:
				blocked = &c
			case score > best:
				best, found = score, []candidate{c}
			case score == best:
				found = append(found, c)
			}
		}
	}
	found = narrow(found, name, within)
	switch {
	case len(found) == 1:
		return found[0].Element, nil
	case len(found) > 1:
		return nil, desktop.Errorf(desktop.AmbiguousTarget, "%d elements match %s", len(found), quoteShort(label)).
			WithCandidates(describeAll(found)).WithHint("use an element ID, or narrow it with --within TEXT or role:label")
	case blocked != nil:
		return nil, desktop.Errorf(desktop.TargetBlocked, "%s is behind a modal dialog", blocked.describe()).WithHint("answer that dialog first")
	}
	return nil, desktop.Errorf(desktop.ElementNotFound, "nothing in the snapshot is labelled %s", quoteShort(label)).
		WithHint("run `deskhand see` for what is there now, or `deskhand find` to search off-screen parts")
}

// scoreLabel is 0 for no match, and higher for a better one.
func scoreLabel(e *snapshot.Element, wanted string, prefer fits) int {
	name := see.FoldLabel(e.Name)
	exact := name == wanted
	if !exact && (e.Folded || e.Role == desktop.RoleCell && e.State.Has(desktop.Editable) || !strings.Contains(name, wanted)) || e.Parent < 0 && !e.Role.IsControl() {
		return 0
	}
	return 1 + 4*see.Count(e.Role.IsControl()) + 2*see.Count(exact) + see.Count(prefer != nil && prefer(e))
}

// narrow settles ties that are none: an element and the one around it, a name
// that is spelled just so, and a row whose text is all of within.
func narrow(found []candidate, name, within string) []candidate {
	keep := func(holds func(candidate) bool) {
		if len(found) > 1 && slices.ContainsFunc(found, holds) {
			found = slices.DeleteFunc(found, func(c candidate) bool { return !holds(c) })
		}
	}
	keep(func(c candidate) bool { return !c.Folded })
	outer := map[*snapshot.Element]bool{}
	for _, c := range found {
		for ancestor := range c.view.Ancestors(c.Element) {
			outer[ancestor] = true
		}
	}
	keep(func(c candidate) bool { return !outer[c.Element] })
	keep(func(c candidate) bool { return c.Name == name })
	keep(func(c candidate) bool { return within != "" && see.FoldLabel(c.Context) == see.FoldLabel(within) })
	return found
}

func describeAll(found []candidate) []string {
	descriptions := make([]string, len(found))
	for i, c := range found {
		descriptions[i] = c.describe()
	}
	return descriptions
}

// hasLabel reports whether a label is the whole name of an element that is ready
// for an action, and whether it is that of any which the action would choose.
func hasLabel(snap *snapshot.Snapshot, label, within string) (ready, present bool) {
	role, name := see.SplitRole(label)
	wanted := see.FoldLabel(name)
	for _, view := range []*snapshot.View{snap.View, snap.Extra} {
		for e := range view.All() {
			if see.FoldLabel(e.Name) != wanted || e.Parent < 0 || role != "" && e.Role != role || within != "" && !(candidate{e, view}).within(within) {
				continue
			}
			if !e.Blocked && e.Role.IsControl() && !e.State.Has(desktop.Disabled) {
				return true, true
			}
			present = true
		}
	}
	if !present {
		return false, false
	}
	// With no such control, one that has the label as a part of its name would win.
	chosen, err := matchLabel(snap, label, within, nil)
	if err != nil {
		return false, desktop.HasCode(err, desktop.TargetBlocked)
	}
	present = see.FoldLabel(chosen.Name) == wanted
	isText := chosen.Role == desktop.RoleStaticText || chosen.Role == desktop.RoleHeading
	return present && !chosen.Role.IsControl() && (!isText || role != ""), present
}
