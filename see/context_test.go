package see

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/modeldesk"
	"github.com/deskhand/deskhand/snapshot"
)

func TestAnIDFollowsItsRow(t *testing.T) {
	layouts := map[string]func(name, remove *desktop.Node) []*desktop.Node{
		"rows": func(name, remove *desktop.Node) []*desktop.Node {
			return []*desktop.Node{node(desktop.RoleRow, "", name, remove)}
		},
		"cards": func(name, remove *desktop.Node) []*desktop.Node {
			return []*desktop.Node{group(group(name), group(remove))}
		},
		"grid": func(name, remove *desktop.Node) []*desktop.Node { return []*desktop.Node{name, remove} },
	}
	for layout, lay := range layouts {
		t.Run(layout, func(t *testing.T) {
			name, remove := placed(static("Alice"), 0, 0), placed(button("Delete"), 1, 0)
			alice, bob := lay(name, remove), lay(placed(static("Bob"), 0, 1), placed(button("Delete"), 1, 1))
			box := group(slices.Concat(alice, bob)...)
			r := newRig(t, box)
			first := r.view().ByHandle(remove.Handle)
			if first.Context != "Alice" {
				t.Fatalf("the context is %q", first.Context)
			}
			if box.Children = slices.Concat([]*desktop.Node{button("New")}, bob, alice); r.id(remove) != first.ID {
				t.Error("reordering the rows changed an ID")
			}
			if name.Name = "Mallory"; r.id(remove) == first.ID {
				t.Error("the button of a recycled row kept its ID")
			}
		})
	}
}

func TestAnIDNeverChangesItsMeaning(t *testing.T) {
	modeldesk.Check(t, func(t *rapid.T) {
		r := newRig(t)
		modeldesk.Grow(t, r.Trees[1], 30, modeldesk.Words())
		meanings := map[snapshot.ElementID][4]string{}
		for range 20 {
			for e := range r.view().All() {
				meaning := [4]string{string(e.Handle), string(e.Role), e.Name, e.Context}
				if was, ok := meanings[e.ID]; ok && !e.Folded && was != meaning {
					t.Fatalf("%s meant %q, and now means %q", e.ID, was, meaning)
				}
				meanings[e.ID] = meaning
			}
			modeldesk.Mutate(t, r.Trees[1], modeldesk.Words())
		}
	})
}

func TestLookingCloserChangesNoID(t *testing.T) {
	modeldesk.Check(t, func(t *rapid.T) {
		r := newRig(t, button("First"))
		modeldesk.Grow(t, r.Trees[1], 30, modeldesk.Words())
		before := r.see(Request{})
		root := rapid.SampledFrom(before.Elements).Draw(t, "root")
		if closer := r.see(Request{Root: root.ID.String()}); closer.Elements[0].ID != root.ID {
			t.Fatalf("%s is called %s under --root", root, closer.Elements[0])
		}
		_, err := r.observer.Find(t.Context(), "", FindRequest{Query: "e"})
		r.check(err)
		if after := r.see(Request{}); body(after) != body(before) {
			t.Fatalf("after --root %s\n%s\nbecame\n%s", root.ID, before.Text(), after.Text())
		}
	})
}
