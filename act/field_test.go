package act

import (
	"context"
	"testing"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/modeldesk"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/see"
	"github.com/deskhand/deskhand/snapshot"
)

// silentDesk has one field, and changes without any sign of it.
type silentDesk struct {
	*modeldesk.Desk
	field *desktop.Node
	// keep is what the field makes of a text, and late says that it does so only
	// after the first read.
	keep func(string) string
	late bool
	sent int
}

func (*silentDesk) Revision(context.Context, desktop.Window) (desktop.Revision, bool) {
	return desktop.Revision{}, true
}

func (d *silentDesk) ReadField(context.Context, desktop.Window, desktop.Handle) (*desktop.Node, error) {
	return new(*d.field), nil
}

func (d *silentDesk) SetField(_ context.Context, _ desktop.Window, _ *desktop.Node, text string) (string, error) {
	before := d.field.Value
	d.sent++
	if d.field.Value = d.keep(text); d.late {
		return before, nil
	}
	return d.field.Value, nil
}

func (d *silentDesk) Perform(ctx context.Context, w desktop.Window, _ desktop.Handle, action desktop.Action) error {
	_, err := d.SetField(ctx, w, d.field, action.Text)
	return err
}

func TestTheQuickWayToSetAFieldKeepsEveryCheck(t *testing.T) {
	for name, c := range map[string]struct {
		change  func(*silentDesk)
		state   receipts.State
		refusal desktop.Code
		sent    int
	}{
		"as it was":       {change: func(*silentDesk) {}, state: receipts.ConfirmedChange, sent: 1},
		"slow to take it": {change: func(d *silentDesk) { d.late = true }, state: receipts.ConfirmedChange, sent: 1},
		"cut short":       {change: func(d *silentDesk) { d.keep = func(s string) string { return s[:2] } }, state: receipts.Partial, sent: 1},
		"ignored":         {change: func(d *silentDesk) { d.keep = func(string) string { return "old" } }, state: receipts.SuspectedNoop, sent: 1},
		"already set":     {change: func(d *silentDesk) { d.field.Value = "report" }, state: receipts.ConfirmedNoChange},
		"renamed":         {change: func(d *silentDesk) { d.field.Name = "Amount" }, refusal: desktop.SnapshotStale},
		"disabled":        {change: func(d *silentDesk) { d.field.State |= desktop.Disabled }, refusal: desktop.SnapshotStale},
		"made read-only":  {change: func(d *silentDesk) { d.field.State = 0 }, refusal: desktop.ElementDisabled},
	} {
		t.Run(name, func(t *testing.T) {
			field := modeldesk.Node(desktop.RoleTextField, "Name")
			field.Value, field.State = "old", desktop.Editable
			desk := &silentDesk{Desk: modeldesk.New(field), field: field, keep: func(text string) string { return text }}
			platform := desk.Platform()
			platform.Revisions, platform.Fields, platform.Actor = desk, desk, desk

			ctx := receipts.WithClearance(t.Context(), func(context.Context, receipts.Intent) error { return nil })
			store := snapshot.NewStore("host", snapshot.DefaultLifetime, &modeldesk.Counter{})
			observer := see.New(see.Config{Platform: platform, Store: store, Admit: func(desktop.App) error { return nil }})
			seen, err := observer.See(ctx, "", see.Request{})
			if err != nil {
				t.Fatal(err)
			}
			c.change(desk)
			result, err := New(platform, store, observer).SetValue(ctx, "", SetValue{
				Value: new("report"), On: seen.Elements[0].ID.String(), Options: Options{NoObserve: true, WaitFor: 1},
			})
			if c.refusal != "" && !desktop.HasCode(err, c.refusal) || c.refusal == "" && (result == nil || result.outcome.State != c.state) || desk.sent != c.sent {
				t.Fatalf("sent %d times: %+v, %v", desk.sent, result, err)
			}
		})
	}
}
