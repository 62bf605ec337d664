package act

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/modeldesk"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/see"
	"github.com/deskhand/deskhand/snapshot"
)

// living is a desk whose label is worked out at each read, which takes a while.
type living struct {
	*modeldesk.Desk
	update func()
}

func (l living) ReadTree(ctx context.Context, w desktop.Window, opts desktop.ReadOptions) (*desktop.Tree, error) {
	time.Sleep(10 * time.Millisecond)
	l.update()
	return l.Desk.ReadTree(ctx, w, opts)
}

// clickBeside looks, waits, and clicks a button that stands beside a label. It
// runs on a fake clock, and gives the outcome and how long the click took.
func clickBeside(t *testing.T, wait time.Duration, text func(age time.Duration, clicks int) string) (state receipts.State, took time.Duration) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		label, start := modeldesk.Node(desktop.RoleStaticText, ""), time.Now()
		desk := modeldesk.New(modeldesk.Node(desktop.RoleButton, "Go"), label)
		platform := desk.Platform()
		platform.Reader = living{desk, func() { label.Name = text(time.Since(start), len(desk.Performed)) }}
		store := snapshot.NewStore("host", snapshot.DefaultLifetime, &modeldesk.Counter{})
		observer := see.New(see.Config{Platform: platform, Store: store, Admit: func(desktop.App) error { return nil }})
		if _, err := observer.See(t.Context(), "", see.Request{}); err != nil {
			t.Fatal(err)
		}
		time.Sleep(wait)
		sent := time.Now()
		result, err := New(platform, store, observer).Click(t.Context(), "", Click{On: "Go", Options: Options{Snapshot: snapshot.Latest}})
		if err != nil {
			t.Fatal(err)
		}
		state, took = result.outcome.State, time.Since(sent)
	})
	return state, took
}

func TestATickerIsNoEvidenceThoughNeverSeenToTick(t *testing.T) {
	for _, period := range []time.Duration{15 * time.Millisecond, 100 * time.Millisecond, 500 * time.Millisecond, time.Second} {
		for _, wait := range []time.Duration{0, 300 * time.Millisecond, 800 * time.Millisecond, 3 * time.Second} {
			tick := func(age time.Duration, _ int) string { return fmt.Sprint("Tick ", int(age/period)) }
			if state, _ := clickBeside(t, wait, tick); state != receipts.DispatchedUnverified {
				t.Errorf("a tick every %v, %v after the look: %s", period, wait, state)
			}
		}
	}
}

func TestAnEffectIsWatchedOnlyIfItCouldBeATick(t *testing.T) {
	counter := func(_ time.Duration, clicks int) string { return fmt.Sprint("Count: ", clicks) }
	word := func(_ time.Duration, clicks int) string { return []string{"Ready", "Sent"}[clicks] }
	for name, c := range map[string]struct {
		wait, most time.Duration
		text       func(time.Duration, int) string
	}{
		"a counter that was at rest": {2 * time.Second, 60 * time.Millisecond, counter},
		"a counter just seen":        {0, 300 * time.Millisecond, counter},
		"a word":                     {0, 60 * time.Millisecond, word},
	} {
		if state, took := clickBeside(t, c.wait, c.text); state != receipts.ConfirmedChange || took > c.most {
			t.Errorf("%s: %s after %v", name, state, took)
		}
	}
}
