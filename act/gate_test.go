package act

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/modeldesk"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/see"
	"github.com/deskhand/deskhand/snapshot"
)

// observedDesk gives an actor on a model desk, and a way to click in a snapshot taken now.
func observedDesk(t rapid.TB, desk *modeldesk.Desk) (*snapshot.View, func(on string) (*Result, error)) {
	ctx := receipts.WithClearance(context.Background(), func(context.Context, receipts.Intent) error { return nil })
	store := snapshot.NewStore("host", snapshot.DefaultLifetime, &modeldesk.Counter{})
	observer := see.New(see.Config{Platform: desk.Platform(), Store: store, Admit: func(desktop.App) error { return nil }})
	seen, err := observer.See(ctx, "", see.Request{})
	if err != nil {
		t.Fatal(err)
	}
	snap, _ := store.Get("", *seen.SnapshotID)
	return snap.View, func(on string) (*Result, error) {
		return New(desk.Platform(), store, observer).Click(ctx, "", Click{On: on, Options: Options{Snapshot: snap.ID, Strategy: accessibilityOnly, WaitFor: 1}})
	}
}

func TestDeleteAliceDeletesAliceOrIsRefused(t *testing.T) {
	modeldesk.Check(t, func(t *rapid.T) {
		type person struct{ name, remove, box *desktop.Node }
		role := rapid.SampledFrom([]desktop.Role{desktop.RoleRow, desktop.RoleGroup, ""}).Draw(t, "container")
		var people []person
		for _, name := range []string{"Alice", "Bob", "Carol"} {
			p := person{name: modeldesk.Node(desktop.RoleStaticText, name), remove: modeldesk.Node(desktop.RoleButton, "Delete")}
			p.box = modeldesk.Node(role, "", p.name, p.remove)
			people = append(people, p)
		}
		desk, alice := modeldesk.New(), people[0]
		layOut := func(people []person) {
			root := desk.Trees[1]
			root.Children = nil
			for i, p := range people {
				p.name.Bounds, p.remove.Bounds = desktop.Rect{Y: 30 * i, Width: 50, Height: 20}, desktop.Rect{X: 60, Y: 30 * i, Width: 50, Height: 20}
				if role == "" {
					root.Children = append(root.Children, p.name, p.remove)
				} else {
					root.Children = append(root.Children, p.box)
				}
			}
		}
		layOut(people)
		view, click := observedDesk(t, desk)

		people = rapid.Permutation(people).Draw(t, "order")[:rapid.IntRange(2, 3).Draw(t, "rows")]
		layOut(people)
		if rapid.Bool().Draw(t, "recycled") {
			people[0].name.Name, people[1].name.Name = people[1].name.Name, people[0].name.Name
		}
		_, err := click(view.ByHandle(alice.remove.Handle).ID.String())
		if slices.Contains(people, alice) && alice.name.Name == "Alice" {
			if err != nil || !slices.Equal(desk.Performed, []desktop.Handle{alice.remove.Handle}) {
				t.Fatalf("pressed %v: %v", desk.Performed, err)
			}
		} else if !desktop.HasCode(err, desktop.SnapshotStale) || len(desk.Performed) > 0 {
			t.Fatalf("pressed %v: %v", desk.Performed, err)
		}
	})
}

func TestWhatChangedSinceTheSnapshotIsRefused(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*modeldesk.Desk, *desktop.Node)
		want   desktop.Code
	}{
		"renamed":   {func(_ *modeldesk.Desk, n *desktop.Node) { n.Name = "Erase" }, desktop.SnapshotStale},
		"disabled":  {func(_ *modeldesk.Desk, n *desktop.Node) { n.State = desktop.Disabled }, desktop.SnapshotStale},
		"replaced":  {func(_ *modeldesk.Desk, n *desktop.Node) { n.Handle = "another" }, desktop.SnapshotStale},
		"restarted": {func(d *modeldesk.Desk, _ *desktop.Node) { d.List[0].App.Start++ }, desktop.SnapshotStale},
		"behind a modal": {func(d *modeldesk.Desk, _ *desktop.Node) {
			d.Open(desktop.Window{ID: 2, Kind: desktop.DialogWindow, Owner: 1, Modal: true}, modeldesk.Node(desktop.RoleButton, "Save"))
		}, desktop.TargetBlocked},
	} {
		save := modeldesk.Node(desktop.RoleButton, "Save")
		desk := modeldesk.New(save)
		_, click := observedDesk(t, desk)
		c.change(desk, save)
		if _, err := click("Save"); !desktop.HasCode(err, c.want) || len(desk.Performed) > 0 {
			t.Errorf("%s: pressed %v: %v", name, desk.Performed, err)
		}
	}
}

func TestASnapshotOfAnEndedAppIsNoEvidenceOfTheOneWithItsWindowIDs(t *testing.T) {
	desk := modeldesk.New(modeldesk.Node(desktop.RoleButton, "Save"))
	desk.Open(desktop.Window{ID: 2, Kind: desktop.DialogWindow, Owner: 1}, modeldesk.Node(desktop.RoleButton, "OK"))
	store := snapshot.NewStore("host", snapshot.DefaultLifetime, &modeldesk.Counter{})
	observer := see.New(see.Config{Platform: desk.Platform(), Store: store, Admit: func(desktop.App) error { return nil }})
	if _, err := observer.See(t.Context(), "", see.Request{Target: see.Target{WindowID: 2}}); err != nil {
		t.Fatal(err)
	}
	actor, owner := New(desk.Platform(), store, observer), Options{Target: see.Target{WindowID: 1}}
	if _, err := actor.Evidence(t.Context(), "", owner, 0); err != nil {
		t.Fatalf("a snapshot of an open dialog does not back its owner: %v", err)
	}
	for i := range desk.List {
		desk.List[i].App.Start++
	}
	if _, err := actor.Evidence(t.Context(), "", owner, 0); !desktop.HasCode(err, desktop.SnapshotNotFound) {
		t.Errorf("got %v, want no snapshot", err)
	}
}

func TestScreenTextForgesNoReplyOfAnAction(t *testing.T) {
	modeldesk.Check(t, func(t *rapid.T) {
		row := func() *desktop.Node {
			return modeldesk.Node(desktop.RoleRow, "", modeldesk.Node(desktop.RoleStaticText, modeldesk.Hostile().Draw(t, "row")),
				modeldesk.Node(desktop.RoleButton, "Go"+modeldesk.Hostile().Draw(t, "button")))
		}
		first := row()
		desk := modeldesk.New(first, row())
		view, click := observedDesk(t, desk)
		for range 3 {
			modeldesk.Mutate(t, desk.Trees[1], modeldesk.Hostile())
		}
		for _, on := range []string{"G", view.First(func(e *snapshot.Element) bool { return e.Role == desktop.RoleButton }).ID.String()} {
			var lines []string
			if result, err := click(on); err != nil {
				lines = append([]string{err.Error(), desktop.AsError(err).Hint}, desktop.AsError(err).Candidates...)
			} else {
				lines = []string{result.Text()}
			}
			if line, forged := modeldesk.Forgery(strings.Join(lines, "\n")); forged {
				t.Fatalf("click %s has the line %.300s", on, line)
			}
		}
	})
}

func FuzzParsePlace(f *testing.F) {
	for _, seed := range []string{"e12", "E12", "e012", "elem_3", "120,45", " -1.5 , 2 ", "1,2,3", "1.2.3,4", "NaN,1", "1e9,Inf", "9999999,1", ",", "Save", "e1\x1b"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, parse := range []func(string, Coordinates) (Place, error){parsePlace, parsePoint} {
			p, err := parse(text, Coordinates{})
			if err != nil {
				if failure := desktop.AsError(err); failure.Hint == "" || strings.ContainsAny(failure.Message+failure.Hint, "\n\x1b") {
					t.Fatalf("%q is refused with %+v", text, failure)
				}
			} else if see.Count(p.id != 0, p.label != "", p.isPoint) > 1 || !(math.Hypot(p.x, p.y) < math.MaxInt32) || p.id != 0 && p.id.String() != text {
				t.Fatalf("%q is read as %+v", text, p)
			}
		}
	})
}

// restingPointer is input that nobody touches.
type restingPointer struct{ desktop.Input }

func (restingPointer) Pointer(context.Context) (desktop.Point, error) { return desktop.Point{}, nil }

func TestInputStopsWhenAnotherProcessGetsItsWindowsID(t *testing.T) {
	desk := modeldesk.New()
	platform := desk.Platform()
	platform.Input = restingPointer{}
	guard, err := (&attempt{Actor: New(platform, nil, nil)}).watchInterference(t.Context(), desk.List[0])
	if err != nil || guard.check(t.Context()) != nil {
		t.Fatalf("an undisturbed window stops input: %v", err)
	}
	desk.List[0].App.Start++
	if err := guard.check(t.Context()); !desktop.HasCode(err, desktop.Interrupted) || err.Error() != "the window closed" {
		t.Fatalf("got %v", err)
	}
}
