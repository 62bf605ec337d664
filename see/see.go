package see

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/snapshot"
)

// See observes a window, or the screen, and keeps a snapshot for the session.
func (o *Observer) See(ctx context.Context, session string, req Request) (Result, error) {
	started := time.Now()
	earlier, root, err := o.earlier(ctx, session, req)
	if err != nil {
		return Result{}, err
	}
	look, err := o.lookAsAsked(ctx, req, earlier)
	if err != nil {
		return Result{}, err
	}
	if look.NoTree != nil && !req.needsPixels() {
		return Result{}, look.NoTree
	}
	result := Result{UsedCache: look.Reused, IsDialog: look.Window().Kind == desktop.DialogWindow, Elements: []Element{}}
	snap := snapshot.Snapshot{View: look.View}
	room := req.room(DescribeWindow(look.Window()), look.Gap, look.Partial, req.Path)
	switch {
	case root != nil:
		if snap.Extra, err = o.drill(ctx, look, root, req, room, &result); err != nil {
			return Result{}, err
		}
	case earlier != nil:
		changes := FitChanges(Changes(earlier.View, look.View, nil), look.View, req.Budget, DescribeWindow(look.Window()), look.Gap)
		result.Changes, result.Truncation = changes.Changes, changes.Truncation
	case len(look.Elements) > 0:
		result.Elements, result.Truncation = fit(look.View, req.Depth, room)
	}
	if focus := look.Focus(); focus != nil {
		shown := present(look.View, focus)
		result.Focused = &shown
	}
	if req.needsPixels() {
		if snap.Picture, err = o.photograph(ctx, look, req, room, &result); err != nil {
			return Result{}, err
		}
	}
	warnings := result.Warnings
	result.Observed = o.observed(session, snap)
	result.Warnings = append(result.Warnings, warnings...)
	if result.Context != nil && result.SnapshotID != nil {
		result.Context.ReferenceID = *result.SnapshotID
	}
	result.Count = len(result.Elements)
	result.Interactable = len(filter(result.Elements, func(e Element) bool { return e.Actionable }))
	result.Seconds = time.Since(started).Seconds()
	return result, nil
}

// earlier finds the snapshot that --since or --root refers to, and that root.
func (o *Observer) earlier(ctx context.Context, session string, req Request) (*snapshot.Snapshot, *snapshot.Element, error) {
	if id, ok := snapshot.ParseElementID(req.Root); ok {
		snap, err := o.store.Holding(ctx, session, id)
		if err != nil {
			return nil, nil, err
		}
		return snap, snap.Element(id), nil
	}
	if req.Since == "" {
		return nil, nil, nil
	}
	snap, err := o.store.Get(session, req.Since)
	if err == nil && len(snap.View.Windows) == 0 {
		err = invalid("that snapshot is of the screen, and has no elements", "give --since a snapshot of a window")
	}
	return snap, nil, err
}

func (o *Observer) lookAsAsked(ctx context.Context, req Request, earlier *snapshot.Snapshot) (*Look, error) {
	opts := LookOptions{Fresh: req.Fresh, WebFocus: req.WebFocus}
	switch {
	case req.ofScreen():
		windows, err := o.platform.Inventory.Windows(ctx)
		return &Look{View: &snapshot.View{}, Desktop: windows}, err
	case req.NoElements:
		w, windows, err := o.Resolve(ctx, req.Target, Loosely)
		return &Look{View: &snapshot.View{Windows: o.family(w, windows)}, Desktop: windows}, err
	case earlier == nil:
		return o.LookFor(ctx, req.Target, opts)
	}
	look, err := o.Look(ctx, earlier.View.Window(), opts)
	if err != nil {
		return nil, err
	}
	return look, req.Agrees(look.Window(), look.Desktop)
}

// Agrees checks that t, if given, can mean the window that a snapshot covers.
func (t Target) Agrees(w desktop.Window, windows []desktop.Window) error {
	if !t.Given() || w.ID == 0 {
		return nil
	}
	named, err := t.Windows(windows, Loosely)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(named, func(other desktop.Window) bool { return other.ID == w.ID || ownedBy(other, w.ID, windows) }) {
		return nil
	}
	return desktop.Errorf(desktop.InvalidArgument, "the snapshot is of %s, which is not the window that the flags name", DescribeWindow(w)).
		WithHint("leave out the window's flags, or run `deskhand see` on that window")
}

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
