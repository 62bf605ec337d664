package act

import (
	"context"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/see"
	"github.com/deskhand/deskhand/snapshot"
)

// presser presses an entry of a menu or list, or what opens one.
type presser func(ctx context.Context, entry *target) error

func entryTarget(w desktop.Window, entry *desktop.Node) *target {
	e := &snapshot.Element{Handle: entry.Handle, Window: w.ID, Role: entry.Role, Name: entry.Name, State: entry.State}
	return &target{window: w, element: e, shown: e}
}

func (t *attempt) pressQuietly(ctx context.Context, entry *target) error {
	return t.do(ctx, entry, desktop.Action{Verb: desktop.VerbPress})
}

// pressOrPoint is the presser of real input: it clicks what cannot be pressed.
func (t *attempt) pressOrPoint(ctx context.Context, entry *target) error {
	if t.opts.allows(receipts.AccessibilityAction) {
		if err := t.pressQuietly(ctx, entry); !desktop.HasCode(err, desktop.Unsupported) {
			return err
		}
	}
	// The evidence is measured from before the menu opened.
	defer func(closed *see.Look) { t.before = closed }(t.before)
	h := entry.element.Handle
	if err := t.awaitStill(ctx, func() bool { return t.before.ByHandle(h) != nil }); err != nil {
		return err
	}
	live := t.before.ByHandle(h)
	if live == nil {
		return desktop.Errorf(desktop.Unsupported, "%s is not in view", entry.element.Describe())
	}
	on, err := t.recheck(ctx, live)
	if err != nil {
		return err
	}
	at, err := t.reach(ctx, on, desktop.Global)
	if err != nil {
		return err
	}
	return t.gesture(ctx, on.window, desktop.Global, 0, plainClick(at))
}

// openMenu presses what opens a menu or list, and waits for its entries.
func (t *attempt) openMenu(ctx context.Context, opener *target, press presser) ([]*desktop.Node, error) {
	open := t.countPopups(ctx)
	if err := press(ctx, opener); err != nil {
		return nil, err
	}
	for deadline := time.Now().Add(firstEffect + t.before.Lag); ; {
		shown := t.countPopups(ctx) > open
		entries, err := t.platform.Menus.MenuItems(ctx, opener.window, opener.element.Handle)
		if err != nil || shown && len(entries) > 0 || !t.waiter.Next(ctx, deadline) {
			return entries, err
		}
	}
}

// closeMenu closes a menu that was opened on the way to an entry, if choosing the
// entry has not. One left open would swallow the person's next click.
func (t *attempt) closeMenu(ctx context.Context, opener *target, chosen bool) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), longestSettle)
	defer cancel()
	closed := func(patience time.Duration) bool {
		for deadline := time.Now().Add(patience); t.countPopups(ctx) > 0; {
			if !t.waiter.Next(ctx, deadline) {
				return false
			}
		}
		return true
	}
	if chosen && closed(firstEffect) || t.countPopups(ctx) == 0 {
		return
	}
	if t.do(ctx, opener, desktop.Action{Verb: desktop.VerbCancel}) == nil && closed(firstEffect) {
		return
	}
	for range t.countPopups(ctx) * see.Count(t.intent.Foreground) {
		if _, err := t.platform.Input.Send(ctx, opener.window, desktop.Global, keyStroke(0, "escape")); err != nil || closed(quietForWindows) {
			return
		}
	}
}

func (t *attempt) countPopups(ctx context.Context) int {
	windows, _ := t.platform.Inventory.Windows(ctx)
	count := 0
	for _, w := range windows {
		count += see.Count(w.Kind == desktop.PopupWindow && w.App.Process == t.before.Window().App.Process)
	}
	return count
}
