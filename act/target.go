package act

import (
	"cmp"
	"context"
	"math"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/snapshot"
)

// locate turns a coordinate into the screen point that still shows what the
// snapshot's image showed there, and the window at that point.
func (t *attempt) locate(ctx context.Context, p Place, windows []desktop.Window) (point desktop.Point, w desktop.Window, err error) {
	if t.picture = t.snap.Picture; t.picture == nil {
		return point, w, desktop.Errorf(desktop.SnapshotNotFound, "a coordinate needs a snapshot with a screenshot, and this one is text only").
			WithHint("run `deskhand see --window-id %d --screenshot`, or name an element", t.snap.View.Window().ID)
	}
	if p.Global {
		point, err = t.picture.Follow(desktop.Point{X: int(math.Round(p.x)), Y: int(math.Round(p.y))}, windows)
	} else {
		point, err = t.picture.ToScreen(p.x, p.y, windows)
	}
	if err != nil {
		return point, w, err
	}
	w, err = t.picture.Confirm(ctx, point, windows, p.AllowChanged)
	return point, w, err
}

// target is a place that has passed the re-check.
type target struct {
	window desktop.Window
	// element is as it is now. It is nil for a coordinate.
	element *snapshot.Element
	// shown is as the snapshot had it.
	shown *snapshot.Element
	place Place
	point desktop.Point
}

// fits says which elements a label should mean, where several have it.
type fits func(*snapshot.Element) bool

// find resolves a place in the snapshot and checks it against the live window.
// It becomes the subject of the reply and the receipt.
func (t *attempt) find(ctx context.Context, p Place, prefer fits) (*target, error) {
	found, err := t.resolve(ctx, p, prefer)
	if err != nil {
		return nil, err
	}
	t.about(found)
	return found, nil
}

func (t *attempt) about(found *target) {
	t.intent.Window, t.subject = found.window, "at "+found.point.String()
	if e := found.element; e != nil {
		t.intent.Role, t.intent.Label, t.subject = e.Role, e.Name, found.shown.Describe()
	}
}

func (t *attempt) resolve(ctx context.Context, p Place, prefer fits) (*target, error) {
	if p.isPoint {
		point, w, err := t.locate(ctx, p, t.before.Desktop)
		if err != nil {
			return nil, err
		}
		if root := t.before.First(func(e *snapshot.Element) bool { return e.Window == w.ID }); root != nil && root.Blocked {
			return nil, t.blocked("that point")
		}
		return &target{window: w, place: p, point: point}, nil
	}
	shown := t.snap.Element(p.id)
	if p.id == 0 {
		var err error
		if shown, err = matchLabel(t.snap, p.label, t.opts.Within, prefer); err != nil {
			return nil, err
		}
	} else if shown == nil {
		return nil, desktop.Errorf(desktop.ElementNotFound, "snapshot %s does not hold %s", t.snap.ID, p.id).
			WithHint("use an ID that this snapshot showed, or leave out --snapshot")
	}
	found, err := t.recheck(ctx, shown)
	if desktop.HasCode(err, desktop.ElementDisabled) {
		// A form enables its button a moment after it has been filled in.
		enabled := func() bool {
			live := t.before.ByHandle(shown.Handle)
			return live == nil || !live.State.Has(desktop.Disabled)
		}
		if err := t.await(ctx, cmp.Or(t.opts.WaitFor.Std(), firstEffect), enabled); err != nil {
			return nil, err
		}
		return t.recheck(ctx, shown)
	}
	return found, err
}
