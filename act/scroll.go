package act

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/see"
	"github.com/deskhand/deskhand/snapshot"
)

const (
	defaultNotches = 3
	mostNotches    = 1000
	// stepsPerNotch is how many of a scroll bar's steps one notch of a wheel moves.
	stepsPerNotch = 3
	// notchesPerPage is for content that can only be asked for whole pages.
	notchesPerPage = 6
)

// Scroll is the arguments of `scroll`.
type Scroll struct {
	Direction string `json:"direction" arg:"DIRECTION" required:"true" enum:"up,down,left,right" help:"where to scroll"`
	Amount    int    `json:"amount,omitempty" help:"wheel notches (default 3)"`
	On        string `json:"on,omitempty" help:"element ID or label (default the main content)"`
	At        string `json:"at,omitempty" help:"x,y in the snapshot's image"`
	Coordinates
	Options
}

// Place is where to scroll, if that is given.
func (s Scroll) Place() (Place, error) { return parseOnOrAt(s.On, s.At, s.Coordinates) }

func (s Scroll) wheel() desktop.Point {
	n := cmp.Or(s.Amount, defaultNotches)
	return map[string]desktop.Point{"up": {Y: -n}, "down": {Y: n}, "left": {X: -n}, "right": {X: n}}[strings.ToLower(s.Direction)]
}

// Validate refuses a malformed scroll.
func (s Scroll) Validate() error {
	if s.Amount < 0 || s.Amount > mostNotches || s.wheel() == (desktop.Point{}) {
		return invalid("that is no way to scroll", "give up, down, left or right, and an --amount from 1 to 1000")
	}
	return cmp.Or(errorOf(s.Place()), s.Options.Validate())
}

func scrolls(e *snapshot.Element) bool {
	return e.Before+e.After > 0 || slices.Contains([]desktop.Role{
		desktop.RoleList, desktop.RoleTable, desktop.RoleDocument, desktop.RoleTextArea, desktop.RoleScrollArea, desktop.RoleTerminal,
	}, e.Role)
}

// Scroll scrolls the content at an element or a coordinate.
func (a *Actor) Scroll(ctx context.Context, session string, s Scroll) (*Result, error) {
	place, err := s.Place()
	if err != nil {
		return nil, err
	}
	return a.perform(ctx, session, "scroll", s.Options, []Place{place}, func(ctx context.Context, t *attempt) (plan, error) {
		on, err := t.findScrolled(ctx, place)
		if err != nil {
			return plan{}, err
		}
		t.subject = strings.ToLower(s.Direction) + " " + t.subject
		wheel := s.wheel()
		notches := wheel.X + wheel.Y
		bar, err := t.scrollBar(ctx, on, wheel.Y != 0)
		var routes []route
		switch {
		case err != nil:
			return plan{}, err
		case on.element == nil:
		case bar == nil:
			routes = []route{{receipts.AccessibilityAction, func(ctx context.Context) error { return t.turnPages(ctx, on, s) }}}
		case stepped(bar.element, notches) == bar.element.Range.Current:
			return plan{}, nil
		default:
			routes = []route{
				t.accessibility(bar, desktop.Action{Verb: desktop.VerbSetNumber, Number: stepped(bar.element, notches)}),
				{receipts.AccessibilityAction, func(ctx context.Context) error { return t.stepBar(ctx, bar, notches) }},
			}
		}
		routes = append(routes, t.pointing(on, 0, func(at desktop.Point) []desktop.Event { return wheelEvents(at, wheel) })...)
		return plan{routes, func(ctx context.Context, after *see.Look) verdict {
			if after != nil && contentMoved(t.before, after, bar) {
				return confirmed
			}
			return t.anyEvidence(ctx, after)
		}}.unlessUnobserved(t), nil
	})
}

// findScrolled finds the named target, or else the largest content that scrolls.
func (t *attempt) findScrolled(ctx context.Context, place Place) (*target, error) {
	if place.given() {
		return t.find(ctx, place, scrolls)
	}
	var largest *snapshot.Element
	area := func(e *snapshot.Element) int {
		shown := e.Bounds.Intersect(t.before.Window().Bounds)
		return shown.Width * shown.Height * see.Count(scrolls(e))
	}
	for e := range t.before.All() {
		if !e.Blocked && (largest == nil || area(e) > area(largest)) {
			largest = e
		}
	}
	if err := t.checkPrompts(); err != nil {
		return nil, err
	}
	if largest == nil {
		return nil, invalid("this window has nothing to scroll", "give --at with a point of a screenshot")
	}
	on, err := t.recheck(ctx, largest)
	if err == nil {
		t.about(on)
	}
	return on, err
}

// scrollBar finds the bar of the nearest area around a target that scrolls, with
// its whole range. It is nil if that area shows none.
func (t *attempt) scrollBar(ctx context.Context, on *target, vertical bool) (*target, error) {
	if on.element == nil {
		return nil, nil
	}
	for holder := range t.before.Lineage(on.element.Handle) {
		for _, child := range holder.Children {
			// Qt puts each bar in a box of its own.
			if child.Role == desktop.RoleGroup && len(child.Children) == 1 {
				child = child.Children[0]
			}
			if child.Role != desktop.RoleScrollBar || child.Range == nil || (child.Bounds.Height > child.Bounds.Width) != vertical {
				continue
			}
			live, err := t.platform.Reader.ReadElement(ctx, on.window, child.Handle)
			if err != nil || live.Range == nil || live.Range.Max <= live.Range.Min {
				return nil, err
			}
			bar := entryTarget(on.window, child)
			bar.element.Range, bar.element.Bounds = live.Range, child.Bounds
			return bar, nil
		}
		if holder.Role == desktop.RoleScrollArea {
			break
		}
	}
	return nil, nil
}

func stepped(bar *snapshot.Element, notches int) float64 {
	span := bar.Range
	step := span.Step * stepsPerNotch
	if step <= 0 {
		// A bar that counts pixels is about a page long, which keeps a notch from skipping pages.
		step = min((span.Max-span.Min)/30, float64(max(bar.Bounds.Width, bar.Bounds.Height, notchesPerPage))/notchesPerPage)
	}
	return min(max(span.Current+float64(notches)*step, span.Min), span.Max)
}

// repeat performs an action up to times times, and fails only if the first does.
func (t *attempt) repeat(ctx context.Context, on *target, action desktop.Action, times int) error {
	err := t.do(ctx, on, action)
	for done := 1; err == nil && done < times && t.do(ctx, on, action) == nil; {
		done++
	}
	return err
}

// stepBar presses a scroll bar's arrow.
func (t *attempt) stepBar(ctx context.Context, bar *target, notches int) error {
	if notches < 0 {
		return t.repeat(ctx, bar, desktop.Action{Verb: desktop.VerbDecrement}, -notches*stepsPerNotch)
	}
	return t.repeat(ctx, bar, desktop.Action{Verb: desktop.VerbIncrement}, notches*stepsPerNotch)
}

// turnPages asks the nearest container that can scroll itself to do so.
func (t *attempt) turnPages(ctx context.Context, on *target, s Scroll) error {
	page := desktop.Action{Verb: desktop.VerbScrollPage, Text: strings.ToLower(s.Direction)}
	pages := (cmp.Or(s.Amount, defaultNotches) + notchesPerPage - 1) / notchesPerPage
	for holder := range t.before.Lineage(on.element.Handle) {
		if err := t.repeat(ctx, entryTarget(on.window, holder), page, pages); !desktop.HasCode(err, desktop.Unsupported) {
			return err
		}
		if holder.Role == desktop.RoleDocument {
			break
		}
	}
	return desktop.Errorf(desktop.Unsupported, "its scroll bar is out of reach of accessibility")
}

// contentMoved sees a scroll that brought nothing new into view.
func contentMoved(before, after *see.Look, bar *target) bool {
	if bar != nil {
		for now := range after.Lineage(bar.element.Handle) {
			return now.Range != nil && now.Range.Current != bar.element.Range.Current
		}
	}
	if before.Window().Bounds != after.Window().Bounds {
		return false
	}
	was := map[desktop.Handle]desktop.Rect{}
	for e := range before.All() {
		was[e.Handle] = e.Bounds
	}
	return after.First(func(e *snapshot.Element) bool {
		bounds, known := was[e.Handle]
		return known && (bounds.X != e.Bounds.X || bounds.Y != e.Bounds.Y)
	}) != nil
}
