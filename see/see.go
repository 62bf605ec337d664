package see

import (
	"context"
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
		result.Elements, result.Truncation = look.fit(req.Depth, room)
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
	for i := range result.Elements {
		result.Interactable += Count(result.Elements[i].Actionable)
	}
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
