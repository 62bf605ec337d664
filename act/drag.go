package act

import (
	"cmp"
	"context"
	"time"

	"github.com/deskhand/deskhand/desktop"
)

const (
	defaultDragTime  = 250 * time.Millisecond
	longestDrag      = 10 * time.Second
	defaultDragSteps = 20
	mostDragSteps    = 1000
	// dropDelay lets the app and the place under the pointer agree on a drop.
	dropDelay = 80 * time.Millisecond
)

// Drag is the arguments of `drag`.
type Drag struct {
	From      string           `json:"from" required:"true" help:"element ID, label or x,y"`
	To        string           `json:"to" required:"true" help:"element ID, label or x,y"`
	Duration  desktop.Duration `json:"duration,omitempty" help:"time of the motion (default 250ms)"`
	Steps     int              `json:"steps,omitempty" mcp:"-" help:"moves on the way (default 20)"`
	Button    string           `json:"button,omitempty" enum:"left,right" mcp:"-" help:"button to hold (default left)"`
	Modifiers string           `json:"modifiers,omitempty" help:"keys to hold, as in shift,mod"`
	Coordinates
	Options
}

// Place is where the drag starts.
func (d Drag) Place() (Place, error) { return required(parsePlace(d.From, d.Coordinates)) }

// Validate refuses a malformed drag.
func (d Drag) Validate() error {
	if d.Steps < 0 || d.Steps > mostDragSteps || d.Duration.Std() > longestDrag {
		return invalid("that drag is out of range", "give 1 to 1000 steps and at most 10s")
	}
	return cmp.Or(errorOf(d.Place()), errorOf(required(parsePlace(d.To, d.Coordinates))), checkModifiers(d.Modifiers), d.Options.Validate())
}

func (d Drag) events(from, to desktop.Point) []desktop.Event {
	button := desktop.LeftButton
	if d.Button == "right" {
		button = desktop.RightButton
	}
	steps := cmp.Or(d.Steps, defaultDragSteps)
	wait := func(span time.Duration) desktop.Event { return desktop.Event{Kind: desktop.EventPause, Wait: span} }
	events := []desktop.Event{{Kind: desktop.EventMove, At: from}, {Kind: desktop.EventButtonDown, At: from, Button: button, Clicks: 1}, wait(dwell)}
	for step := 1; step <= steps; step++ {
		at := desktop.Point{X: from.X + (to.X-from.X)*step/steps, Y: from.Y + (to.Y-from.Y)*step/steps}
		events = append(events, desktop.Event{Kind: desktop.EventMove, At: at}, wait(cmp.Or(d.Duration.Std(), defaultDragTime)/time.Duration(steps)))
	}
	// A drop target learns of the drag from one move, and accepts it on the next.
	return append(events,
		desktop.Event{Kind: desktop.EventMove, At: desktop.Point{X: to.X + 1, Y: to.Y}}, wait(dropDelay),
		desktop.Event{Kind: desktop.EventMove, At: to}, wait(dropDelay),
		desktop.Event{Kind: desktop.EventButtonUp, At: to, Button: button, Clicks: 1})
}

// Drag drags from one place to another. The end may be an element of another
// window that the session has a snapshot of.
func (a *Actor) Drag(ctx context.Context, session string, d Drag) (*Result, error) {
	start, errStart := d.Place()
	end, errEnd := parsePlace(d.To, d.Coordinates)
	modifiers, err := parseModifiers(d.Modifiers, a.platform.Mod)
	if err := cmp.Or(errStart, errEnd, err); err != nil {
		return nil, err
	}
	return a.perform(ctx, session, "drag", d.Options, []Place{start, end}, func(ctx context.Context, t *attempt) (plan, error) {
		landing, err := t.landing(ctx, end)
		if err != nil {
			return plan{}, err
		}
		to, err := landing.find(ctx, end, nil)
		if err != nil {
			return plan{}, err
		}
		destination := landing.subject
		from, err := t.find(ctx, start, nil)
		if err != nil {
			return plan{}, err
		}
		t.subject += " to " + destination
		return plan{routes: t.events(func(ctx context.Context, how desktop.Delivery) error {
			begin, err := t.aim(ctx, from, how)
			if err != nil {
				return err
			}
			finish, err := landing.reach(ctx, to, how)
			if err != nil {
				return err
			}
			// Scrolling the end into view must not have carried the start away.
			if from.element != nil {
				if live := t.before.ByHandle(from.element.Handle); live == nil || !live.Bounds.Empty() && !live.Bounds.Contains(begin) {
					return desktop.Errorf(desktop.TargetBlocked, "the two ends of the drag are not in view together").WithHint("enlarge the window, or drag in stages")
				}
			}
			return t.gesture(ctx, from.window, how, modifiers, d.events(begin, finish))
		})}, nil
	})
}

// landing gives the attempt in which a drag's end is checked: this one, unless
// the end is an element of another snapshot.
func (t *attempt) landing(ctx context.Context, end Place) (*attempt, error) {
	if end.id == 0 || t.snap.Element(end.id) != nil {
		return t, nil
	}
	snap, err := t.store.Holding(ctx, t.session, end.id)
	if err != nil {
		return nil, err
	}
	other := &attempt{Actor: t.Actor, session: t.session, snap: snap, waiter: t.waiter}
	return other, other.lookAgain(ctx, snap.View.Window())
}

// Places are both ends of a drag.
func (d Drag) Places() ([]Place, error) {
	from, fromErr := d.Place()
	to, toErr := parsePlace(d.To, d.Coordinates)
	return []Place{from, to}, cmp.Or(fromErr, toErr)
}
