package see

import (
	"cmp"
	"context"
	"strings"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/snapshot"
)

// FindRequest is the arguments of `find`.
type FindRequest struct {
	Query  string `json:"query,omitempty" arg:"QUERY" help:"text to look for, in any case"`
	Role   string `json:"role,omitempty" help:"only this role, such as button"`
	Offset int    `json:"offset,omitempty" help:"matches to skip"`
	Target
	Budget
}

// Validate refuses a search for nothing, or for a role that does not exist.
func (r FindRequest) Validate() error {
	switch _, known := desktop.ParseRole(r.Role); {
	case FoldText(r.Query) == "" && r.Role == "":
		return invalid("there is nothing to find", "give some text, or --role")
	case r.Role != "" && !known:
		return invalid(desktop.QuoteShort(r.Role, 40)+" is not a role", "use one of "+strings.Join(mapped(desktop.Roles, func(role desktop.Role) string { return string(role) }), ", "))
	}
	return cmp.Or(checkOffset(r.Offset), r.Target.Validate(), r.Budget.Validate())
}

func checkOffset(offset int) error {
	if offset < 0 {
		return invalid("--offset cannot be negative", "leave it out to start at the top")
	}
	return nil
}

// Found is the reply of `find`.
type Found struct {
	Observed
	// Matches counts those on every page.
	Matches    int         `json:"match_count"`
	Elements   []Element   `json:"ui_elements"`
	Truncation *Truncation `json:"truncation,omitempty"`
}

// Text is one match to a line.
func (f Found) Text() string {
	body := mapped(f.Elements, matchLine)
	switch {
	case f.Matches == 0:
		body = []string{"no match"}
	case len(body) == 0:
		body = []string{"no more matches"}
	}
	return joinLines(f.lines(), body, f.Truncation.lines())
}

// matchLine leaves out the context of a match that is shown under its row.
func matchLine(e Element) string {
	if e.indent > 0 {
		return e.line()
	}
	return e.line() + e.inContext()
}

// Find searches a whole window, and keeps a snapshot that holds the matches.
func (o *Observer) Find(ctx context.Context, session string, req FindRequest) (Found, error) {
	look, err := o.LookFor(ctx, req.Target, LookOptions{})
	if err != nil {
		return Found{}, err
	}
	whole, err := o.readWhole(ctx, look)
	if err != nil {
		return Found{}, err
	}
	matches, err := o.search(ctx, whole, req)
	if err != nil {
		return Found{}, err
	}
	prompts := promptWarnings(look.View)
	room := req.room(append(prompts, DescribeWindow(look.Window()), look.Gap, look.Partial, whole.Gap)...)
	skipped := min(req.Offset, len(matches))
	// Only what can fit is given IDs, and a line is no shorter without one.
	wanted := page(matches[skipped:], room, func(i int) string { return present(whole.View, &whole.Elements[i]).String() })
	extra, at := excerpt(whole.View, wanted)
	inView := byHandle(look.View)
	for e := range extra.All() {
		// What an element in view means was settled there, and its ID with that.
		if known := inView[e.Handle]; known != nil {
			e.Role, e.Name, e.Context, e.Container = known.Role, known.Name, known.Context, known.Container
		}
	}
	if err := o.identify(ctx, extra); err != nil {
		return Found{}, err
	}
	shown := make([]Element, len(wanted))
	indents := map[snapshot.ElementID]int{}
	for i, index := range wanted {
		shown[i] = present(extra, &extra.Elements[at[index]])
		shown[i].indent = indents[shown[i].ParentID]
		indents[shown[i].ID] = shown[i].indent + 1
	}
	found := Found{Matches: len(matches), Elements: pageOfElements(shown, room, matchLine)}
	next := skipped + len(found.Elements)
	found.Truncation = cut(len(matches)-next, "more: the same find with --offset %d", next)
	found.Observed = o.observed(session, snapshot.Snapshot{View: look.View, Extra: extra})
	found.Warnings = append(found.Warnings, prompts...)
	return found, nil
}

// promptWarnings names an open modal dialog: the snapshot holds it, and so lets
// keys answer it, whether or not it matched.
func promptWarnings(view *snapshot.View) []string {
	if modal := TopModal(view); modal != nil {
		return []string{"the modal " + modal.Describe() + " is open"}
	}
	return nil
}

// search gives the indexes of the elements that hold the query, and of the
// controls in a row or card whose text does.
func (o *Observer) search(ctx context.Context, whole *Look, req FindRequest) ([]int, error) {
	query := FoldText(req.Query)
	role, _ := desktop.ParseRole(req.Role)
	holds := make([]bool, len(whole.Elements))
	texts := map[desktop.Handle]bool{}
	for i := range whole.Elements {
		e := &whole.Elements[i]
		var err error
		if holds[i], err = o.holdsText(ctx, whole.View, e, query); err != nil {
			return nil, err
		}
		if holds[i] && (!e.Role.IsControl() || e.Role == desktop.RoleRow || e.Role == desktop.RoleCell) {
			texts[e.Handle] = true
		}
	}
	for _, tree := range whole.Trees {
		markAbove(tree.Root, texts)
	}
	var matches []int
	for i := range whole.Elements {
		e := &whole.Elements[i]
		matched := holds[i] || texts[e.Container] || strings.Contains(FoldText(e.Context), query)
		if e.Folded {
			// Its row stands for it, unless it was asked for as a cell or by its address.
			matched = holds[i] && (role != "" || e.State.Has(desktop.Editable) && FoldText(e.Name) == query)
		}
		if matched && (e.Role == role || role == "" && e.Parent >= 0) {
			matches = append(matches, i)
		}
	}
	return matches, nil
}

// markAbove marks every node that has a marked one under it.
func markAbove(n *desktop.Node, marked map[desktop.Handle]bool) {
	for _, child := range n.Children {
		if markAbove(child, marked); marked[child.Handle] {
			marked[n.Handle] = true
		}
	}
}
