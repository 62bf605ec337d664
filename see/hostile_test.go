package see

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/modeldesk"
	"github.com/deskhand/deskhand/snapshot"
)

// hostileRig is a desk on which every string is hostile.
func hostileRig(t *rapid.T) *rig {
	text := modeldesk.Hostile()
	r := newRig(t, with(node(desktop.RoleTextArea, text.Draw(t, "name")), desktop.Focused|desktop.Editable, text.Draw(t, "value")))
	modeldesk.Grow(t, r.Trees[1], 12, text)
	w := &r.List[0]
	w.Title, w.App.Name, w.App.BundleID = text.Draw(t, "title"), text.Draw(t, "app"), text.Draw(t, "bundle")
	r.Trees[1].Name = w.Title
	item := func(int) *desktop.Node { return node(desktop.RoleMenuItem, text.Draw(t, "item")) }
	r.Menu = repeated(4, func(i int) *desktop.Node {
		menu := with(item(i), desktop.HasMenu, "")
		menu.Children = repeated(i, item)
		return menu
	})
	return r
}

// budgeted gives the text of every reply that takes a budget.
func budgeted(t *rapid.T, r *rig, budget Budget) map[string]string {
	ctx, o := t.Context(), r.observer
	texts := map[string]string{}
	keep := func(name string) func(interface{ Text() string }, error) {
		return func(reply interface{ Text() string }, err error) {
			r.check(err)
			texts[name] = reply.Text()
		}
	}
	keep("see")(o.See(ctx, "", Request{Budget: budget}))
	keep("see --root")(o.See(ctx, "", Request{Budget: budget, Root: r.id(r.Trees[1]).String(), Offset: rapid.IntRange(0, 3).Draw(t, "offset")}))
	keep("state")(o.State(ctx, "", StateRequest{Budget: budget}))
	keep("text")(o.Text(ctx, "", TextRequest{Budget: budget}))
	keep("find")(o.Find(ctx, "", FindRequest{Budget: budget, Role: string(desktop.RoleTextArea)}))
	keep("menu list")(o.ListMenus(ctx, MenusRequest{Budget: budget}))
	for range 4 {
		modeldesk.Mutate(t, r.Trees[1], modeldesk.Hostile())
	}
	keep("see --since")(o.See(ctx, "", Request{Budget: budget, Since: snapshot.Latest}))
	return texts
}

func refusalText(err error) string {
	failure := desktop.AsError(err)
	return strings.Join(append([]string{failure.Message, failure.Hint}, failure.Candidates...), "\n")
}

func TestScreenTextForgesNothing(t *testing.T) {
	modeldesk.Check(t, func(t *rapid.T) {
		r, ctx := hostileRig(t), t.Context()
		texts := budgeted(t, r, Budget{})
		twin := r.List[0]
		twin.ID = 2
		before := &Look{View: &snapshot.View{}, Desktop: r.List}
		r.List = append(r.List, twin)
		after := &Look{View: &snapshot.View{}, Desktop: r.List}
		texts["opened"], texts["closed"] = r.observer.WindowChanges(before, after)[0].String(), r.observer.WindowChanges(after, before)[0].String()
		windows, err := r.observer.ListWindows(ctx, AppTarget{})
		r.check(err)
		apps, err := r.observer.ListApps(ctx, AppsRequest{})
		r.check(err)
		texts["window list"], texts["app list"] = windows.Text(), apps.Text()
		_, _, err = r.observer.Resolve(ctx, Target{AppTarget: AppTarget{App: "missing"}}, Exactly)
		texts["no such app"] = refusalText(err)
		_, _, err = r.observer.Resolve(ctx, Target{AppTarget: AppTarget{PID: twin.App.PID}}, Exactly)
		texts["two windows"] = refusalText(err)
		_, err = PickEntry(r.Menu, "missing", desktop.MenuItemNotFound)
		texts["no such item"] = refusalText(err)
		for name, text := range texts {
			if line, forged := modeldesk.Forgery(text); forged {
				t.Fatalf("%s has the line %.300s", name, line)
			}
		}
	})
}

func TestEveryReplyFitsItsBudget(t *testing.T) {
	modeldesk.Check(t, func(t *rapid.T) {
		budget := rapid.SampledFrom([]int{leastBudget, 700, 2000, DefaultBudget}).Draw(t, "budget")
		for name, text := range budgeted(t, hostileRig(t), Budget{budget}) {
			if len(text) > budget {
				t.Fatalf("%s has %d bytes in a budget of %d:\n%.900s", name, len(text), budget, text)
			}
		}
	})
}
