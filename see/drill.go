package see

import (
	"cmp"
	"context"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/snapshot"
)

// drill pages through all that is under root, and gives the page as a view.
func (o *Observer) drill(ctx context.Context, look *Look, root *snapshot.Element, req Request, room int, result *Result) (*snapshot.View, error) {
	part, err := o.readUnder(ctx, look, root)
	if err != nil {
		return nil, err
	}
	var listed []int
	for i := range part.Elements {
		if e := &part.Elements[i]; !e.Folded && (req.Depth == 0 || e.Depth <= req.Depth) {
			listed = append(listed, i)
		}
	}
	skipped := min(req.Offset, len(listed))
	// Only what can fit is given IDs. No line is shorter than this.
	const shortestLine = 12
	wanted := listed[skipped:min(len(listed), skipped+room/shortestLine+1)]
	extra, at := excerpt(part.View, wanted)
	if err := o.identify(ctx, extra); err != nil {
		return nil, err
	}
	shown := make([]Element, len(wanted))
	for i, index := range wanted {
		e := &extra.Elements[at[index]]
		shown[i] = present(extra, e)
		shown[i].indent = e.Depth
		if req.Depth > 0 && e.Depth == req.Depth {
			shown[i].Deeper = subtreeEnd(part.Elements, index) - index - 1
		}
	}
	result.Elements = pageOfElements(shown, room, Element.line)
	next := skipped + len(result.Elements)
	result.Truncation = cut(len(listed)-next, "more: see --root %s --offset %d", root.ID, next)
	return extra, nil
}

// readUnder reads all that is under an element of a snapshot.
func (o *Observer) readUnder(ctx context.Context, look *Look, root *snapshot.Element) (*Look, error) {
	w, ok := look.WindowByID(root.Window)
	if !ok {
		return nil, desktop.Errorf(desktop.SnapshotStale, "the window of %s has closed", root.Describe()).WithHint(snapshot.LookAgain)
	}
	part, err := o.ReadPart(ctx, w, root.Handle)
	if desktop.HasCode(err, desktop.ElementNotFound) {
		return nil, desktop.Errorf(desktop.SnapshotStale, "%s is gone", root.Describe()).WithHint(snapshot.LookAgain)
	}
	if err != nil {
		return nil, err
	}
	// What is known only from an element's surroundings is taken from the whole window.
	whole := make(map[desktop.Handle]*snapshot.Element, len(look.Elements)+1)
	whole[root.Handle] = root
	for e := range look.All() {
		whole[e.Handle] = e
	}
	for e := range part.All() {
		known := whole[e.Handle]
		e.Blocked = cmp.Or(known, whole[root.Handle]).Blocked
		if known != nil && (known != root || e.Name == "") {
			e.Name, e.Context, e.Container = known.Name, known.Context, known.Container
		}
		if known != nil && known.State.Has(desktop.Secure) {
			e.State, e.Value, e.ValueLength = e.State|desktop.Secure, "", 0
		}
	}
	return part, nil
}

// excerpt copies some elements of a view with their ancestors, and maps each
// old index to its new one.
func excerpt(view *snapshot.View, wanted []int) (*snapshot.View, map[int]int) {
	keep := make([]bool, len(view.Elements))
	for _, i := range wanted {
		for ; i >= 0 && !keep[i]; i = view.Elements[i].Parent {
			keep[i] = true
		}
	}
	copied := &snapshot.View{Windows: view.Windows, Gap: view.Gap, Partial: view.Partial}
	at := map[int]int{-1: -1}
	for i, e := range view.Elements {
		if keep[i] {
			at[i], e.Parent, e.Folded = len(copied.Elements), at[e.Parent], false
			copied.Elements = append(copied.Elements, e)
		}
	}
	return copied, at
}
