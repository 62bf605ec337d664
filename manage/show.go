package manage

import (
	"context"
	"errors"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/see"
	"github.com/deskhand/deskhand/snapshot"
)

const (
	// treeWait is how long a new window gets to show a tree. Some never do.
	treeWait = 3 * time.Second
	// treeRest is how long a new tree must stay the same.
	treeRest = 100 * time.Millisecond
)

// awaitTree waits until a window has a tree that has stopped growing. It reports
// false if the window closes first, as a splash screen does.
func (a *action) awaitTree(ctx context.Context, w desktop.Window, deadline time.Time) bool {
	waiter := a.Observer.Watch(ctx, w)
	giveUp, size, grew := time.Now().Add(treeWait), -1, time.Now()
	if a.wantsPage && giveUp.Before(deadline) {
		giveUp = giveUp.Add(time.Until(deadline) / 2)
	}
	for {
		look, err := a.Observer.Look(ctx, w, see.LookOptions{})
		switch {
		case desktop.HasCode(err, desktop.WindowNotFound):
			return false
		case desktop.HasCode(err, desktop.AppNotResponding) && time.Now().Before(deadline):
			giveUp = time.Now().Add(treeWait)
		case err != nil:
			return true
		case errors.Is(look.NoTree, desktop.ErrNeverAccessible):
			// It gets a moment to draw, since its pixels will be read.
			desktop.Sleep(ctx, treeRest)
			return true
		case len(look.Elements) != size:
			size, grew = len(look.Elements), time.Now()
		case a.isReady(look) && time.Since(grew) >= max(treeRest, look.Lag):
			return true
		}
		if !waiter.Next(ctx, giveUp) {
			return true
		}
	}
}

func (a *action) isReady(look *see.Look) bool {
	inPage := func(e *snapshot.Element) bool {
		return e.Parent >= 0 && look.Elements[e.Parent].Role == desktop.RoleDocument
	}
	if a.wantsPage && look.First(inPage) == nil {
		return false
	}
	busy := look.First(func(e *snapshot.Element) bool { return e.State.Has(desktop.Busy) })
	return look.NoTree == nil && look.Partial == "" && len(look.Elements) > 1 && busy == nil
}

// show adds a snapshot of a window to the reply: of its tree, or else of the text
// in its pixels, or else the reason for none.
func (a *action) show(ctx context.Context, w desktop.Window, budget see.Budget) {
	request := see.Request{Target: see.Target{WindowID: w.ID}, Budget: budget}
	seen, err := a.Observer.See(ctx, a.Session, request)
	if desktop.HasCode(err, desktop.AccessibilityIncomplete) {
		request.OCR = true
		if drawn, failure := a.Observer.See(ctx, a.Session, request); failure == nil {
			seen, err = drawn, nil
		}
	}
	if err != nil {
		failure := desktop.AsError(err)
		a.note("its window cannot be read: " + failure.Message + "; " + failure.Hint)
		return
	}
	r := a.result
	r.SnapshotID, r.Elements, r.Truncation, r.seen = seen.SnapshotID, seen.Elements, seen.Truncation, seen.Text()
	r.WindowID, r.WindowTitle = seen.WindowID, seen.WindowTitle
}
