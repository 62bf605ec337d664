package see

import (
	"context"
	"slices"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/modeldesk"
	"github.com/deskhand/deskhand/snapshot"
)

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
	Context() context.Context
}

// rig is an observer of a model desk.
type rig struct {
	*modeldesk.Desk
	observer *Observer
	t        failer
}

var node = modeldesk.Node

func newRig(t failer, nodes ...*desktop.Node) *rig {
	desk := modeldesk.New(nodes...)
	store := snapshot.NewStore("host", snapshot.DefaultLifetime, &modeldesk.Counter{})
	return &rig{desk, New(Config{Platform: desk.Platform(), Store: store, Admit: func(desktop.App) error { return nil }}), t}
}

func (r *rig) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatalf("%v", err)
	}
}

func (r *rig) see(req Request) Result {
	r.t.Helper()
	result, err := r.observer.See(r.t.Context(), "", req)
	r.check(err)
	return result
}

func (r *rig) view() *snapshot.View {
	r.t.Helper()
	look, err := r.observer.LookFor(r.t.Context(), Target{}, LookOptions{})
	r.check(err)
	return look.View
}

func (r *rig) id(n *desktop.Node) snapshot.ElementID { return r.view().ByHandle(n.Handle).ID }

func shows(result Result, id snapshot.ElementID) bool {
	return slices.ContainsFunc(result.Elements, func(e Element) bool { return e.ID == id })
}

func button(name string) *desktop.Node { return node(desktop.RoleButton, name) }

func static(name string) *desktop.Node { return node(desktop.RoleStaticText, name) }

func group(children ...*desktop.Node) *desktop.Node { return node(desktop.RoleGroup, "", children...) }

func with(n *desktop.Node, state desktop.State, value string) *desktop.Node {
	n.State, n.Value = state, value
	return n
}

// placed puts a node in a grid.
func placed(n *desktop.Node, column, row int) *desktop.Node {
	n.Bounds = desktop.Rect{X: 100 * column, Y: 50 * row, Width: 90, Height: 20}
	return n
}

func repeated(count int, one func(i int) *desktop.Node) []*desktop.Node {
	nodes := make([]*desktop.Node, count)
	for i := range nodes {
		nodes[i] = one(i)
	}
	return nodes
}
