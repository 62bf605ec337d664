package act

import (
	"context"
	"strings"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
)

// route is one way to send an action. Its send answers [desktop.Unsupported] if
// it sent nothing and the next route may be tried.
type route struct {
	mechanism receipts.Mechanism
	send      func(ctx context.Context) error
}

// accessibility is the route of an accessibility action on a target.
func (t *attempt) accessibility(on *target, action desktop.Action) route {
	mechanism := receipts.AccessibilityAction
	if action.Verb == desktop.VerbSetText || action.Verb == desktop.VerbInsertText || action.Verb == desktop.VerbSetNumber {
		mechanism = receipts.AccessibilityValue
	}
	return route{mechanism, func(ctx context.Context) error { return t.do(ctx, on, action) }}
}

func (t *attempt) verb(on *target, verb desktop.Verb) route {
	return t.accessibility(on, desktop.Action{Verb: verb})
}

func (t *attempt) do(ctx context.Context, on *target, action desktop.Action) error {
	return staleIfGone(on, t.platform.Actor.Perform(ctx, on.window, on.element.Handle, action))
}

func staleIfGone(on *target, err error) error {
	if desktop.HasCode(err, desktop.ElementNotFound) {
		return stale("%s went away just before the action", on.element.Describe())
	}
	return err
}

// events gives the two routes that send input events: aimed at the window, and real.
func (t *attempt) events(send func(ctx context.Context, how desktop.Delivery) error) []route {
	return []route{
		{receipts.TargetedEvents, func(ctx context.Context) error { return send(ctx, desktop.Targeted) }},
		t.realInputRoute(func(ctx context.Context) error { return send(ctx, desktop.Global) }),
	}
}

// realInputRoute is a route that has the real keyboard and pointer to itself.
func (t *attempt) realInputRoute(send func(ctx context.Context) error) route {
	return route{receipts.GlobalEvents, func(ctx context.Context) error {
		release, err := t.realInput.take(ctx, struct{}{})
		if err != nil {
			return err
		}
		defer release()
		return send(ctx)
	}}
}

// The values of --input-strategy that leave out routes.
const (
	accessibilityOnly = "actionOnly"
	eventsOnly        = "synthOnly"
	realInputOnly     = "realOnly"
)

// allows reports whether --input-strategy leaves a mechanism in.
func (o Options) allows(mechanism receipts.Mechanism) bool {
	isEvents := mechanism == receipts.TargetedEvents || mechanism == receipts.GlobalEvents
	switch o.Strategy {
	case accessibilityOnly:
		return !isEvents
	case eventsOnly:
		return isEvents
	case realInputOnly:
		return mechanism == receipts.GlobalEvents
	}
	return true
}

// dispatch tries the routes in order until one sends something, and then no other.
func (t *attempt) dispatch(ctx context.Context, routes ...route) error {
	var reasons []string
	needsForeground, unreachable := false, t.unreachable()
	for _, r := range routes {
		switch {
		case !t.opts.allows(r.mechanism):
			continue
		case r.mechanism == receipts.GlobalEvents && (!t.opts.Foreground || unreachable != nil):
			needsForeground = true
			continue
		case r.mechanism == receipts.TargetedEvents && !t.canAimEvents(ctx):
			continue
		}
		t.intent.Mechanism, t.intent.Foreground = r.mechanism, r.mechanism == receipts.GlobalEvents
		if err := receipts.Clear(ctx, t.intent); err != nil {
			return err
		}
		sent := t.units
		err := r.send(ctx)
		if !desktop.HasCode(err, desktop.Unsupported) || desktop.AsError(err).MaybeSent || t.units > sent {
			return err
		}
		if reason := err.Error(); len(reasons) == 0 {
			reasons = append(reasons, reason)
		}
	}
	because := strings.Join(append([]string{""}, reasons...), ": ")
	if needsForeground && unreachable != nil {
		return desktop.Errorf(desktop.Unsupported, "this %s needs real input%s; %w", t.intent.Verb, because, unreachable).
			WithHint("%s", desktop.AsError(unreachable).Hint)
	}
	if needsForeground {
		return desktop.Errorf(desktop.ForegroundRequired, "this %s needs real input%s", t.intent.Verb, because).
			WithHint("add --foreground, which takes the focus and leaves it there")
	}
	return desktop.Errorf(desktop.Unsupported, "no route can deliver this %s%s", t.intent.Verb, because).
		WithHint("try `click` or `press` on it with --foreground, and without --input-strategy")
}

// unreachable says why no event can reach the window, or is nil.
func (t *attempt) unreachable() error {
	if input, ok := t.platform.Input.(desktop.PartialInput); ok {
		return input.Reaches(t.intent.Window)
	}
	return nil
}

// canAimEvents asks, by sending none, whether events can be aimed at the window.
func (t *attempt) canAimEvents(ctx context.Context) bool {
	_, err := t.platform.Input.Send(ctx, t.intent.Window, desktop.Targeted, nil)
	return !desktop.HasCode(err, desktop.Unsupported)
}

// clearAgain asks for clearance once more if the control is no longer the one
// that was cleared.
func (t *attempt) clearAgain(ctx context.Context, clearedLabel string) error {
	if t.intent.Label == clearedLabel {
		return nil
	}
	return receipts.Clear(ctx, t.intent)
}
