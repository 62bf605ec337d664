package macos_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/standin"
)

func TestMain(m *testing.M) { standin.Main(m) }

type (
	desk  = standin.Desk
	event = standin.Event
)

// rig is a test with its stand-in and the listing of the form.
type rig struct {
	*testing.T
	*standin.Mac
	form desktop.Window
}

func start(t *testing.T, setup ...func(*desk)) *rig {
	t.Helper()
	r := &rig{T: t, Mac: standin.New(t, setup...)}
	r.form = r.Window("Form")
	return r
}

func rect(x, y, width, height int) desktop.Rect {
	return desktop.Rect{X: x, Y: y, Width: width, Height: height}
}

func lacking(names ...string) func(*desk) { return func(d *desk) { d.Missing = names } }

func denying(p desktop.Permission) func(*desk) {
	return func(d *desk) { d.Denied = []desktop.Permission{p} }
}

// adding puts elements into the form.
func adding(elements ...*standin.Element) func(*desk) {
	return func(d *desk) { d.Window("Form").Root.Children = append(d.Window("Form").Root.Children, elements...) }
}

func (r *rig) ok(err error) {
	r.Helper()
	if err != nil {
		r.Fatalf("%s: %v", desktop.AsError(err).Code, err)
	}
}

func (r *rig) equal(got, want any) {
	r.Helper()
	if !reflect.DeepEqual(got, want) {
		r.Errorf("got %+v, want %+v", got, want)
	}
}

func (r *rig) failed(err error, code desktop.Code, maybeSent bool) {
	r.Helper()
	if !desktop.HasCode(err, code) || desktop.AsError(err).Hint == "" || desktop.AsError(err).MaybeSent != maybeSent {
		r.Fatalf("got %#v, want %s with a hint and MaybeSent %t", err, code, maybeSent)
	}
}

func (r *rig) refused(err error, code desktop.Code) {
	r.Helper()
	r.failed(err, code, false)
}

func errOf[T any](_ T, err error) error { return err }

// recorded checks all that the apps recorded since the last check.
func (r *rig) recorded(want ...event) {
	r.Helper()
	r.equal(r.Events(), want)
	r.Look(func(d *desk) { d.Events = nil })
}

func ev(kind, control, value string) event { return event{Kind: kind, Control: control, Value: value} }

func (r *rig) read(w desktop.Window, opts desktop.ReadOptions) *desktop.Tree {
	r.Helper()
	tree, err := r.Reader.ReadTree(r.Context(), w, opts)
	r.ok(err)
	return tree
}

func (r *rig) nodes(w desktop.Window) []*desktop.Node {
	r.Helper()
	return slices.Collect(r.read(w, desktop.ReadOptions{}).Root.All())
}

func (r *rig) named(nodes []*desktop.Node, name string) *desktop.Node {
	r.Helper()
	i := slices.IndexFunc(nodes, func(n *desktop.Node) bool { return n.Name == name })
	if i < 0 {
		r.Fatalf("%q is not among %q", name, names(nodes))
	}
	return nodes[i]
}

func (r *rig) control(name string) *desktop.Node {
	r.Helper()
	return r.named(r.nodes(r.form), name)
}

func names(nodes []*desktop.Node) (all []string) {
	for _, n := range nodes {
		if n.Name != "" {
			all = append(all, n.Name)
		}
	}
	return all
}

func (r *rig) do(n *desktop.Node, verb desktop.Verb) error {
	return r.Actor.Perform(r.Context(), r.form, n.Handle, desktop.Action{Verb: verb})
}

func (r *rig) menu(parent desktop.Handle) []*desktop.Node {
	r.Helper()
	items, err := r.Menus.MenuItems(r.Context(), r.form, parent)
	r.ok(err)
	return items
}

// listed waits for a listing that satisfies done. On a busy machine an app may
// miss a survey, after which its windows are listed as they last were.
func (r *rig) listed(done func([]desktop.Window) bool) (windows []desktop.Window) {
	r.Helper()
	for range 200 {
		var err error
		windows, err = r.Inventory.Windows(r.Context())
		if r.ok(err); done(windows) {
			return windows
		}
	}
	r.Fatalf("the windows stayed %+v", windows)
	return nil
}

func (r *rig) window(match func(desktop.Window) bool) desktop.Window {
	r.Helper()
	windows := r.listed(func(windows []desktop.Window) bool { return slices.ContainsFunc(windows, match) })
	return windows[slices.IndexFunc(windows, match)]
}

func isPopup(w desktop.Window) bool { return w.Kind == desktop.PopupWindow }
