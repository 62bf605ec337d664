package linux_test

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/linux"
	"github.com/deskhand/deskhand/internal/linux/atspi"
	"github.com/deskhand/deskhand/internal/testdesk"
)

func TestMain(m *testing.M) { testdesk.Main(m) }

// subject is a window that is read through the backend.
type subject struct {
	*desktop.Platform
	t      *testing.T
	window desktop.Window
}

// open has read the window once, and so knows what cannot change.
func open(t *testing.T, desk *testdesk.Desk, app *testdesk.App) subject {
	t.Helper()
	desk.Enter()
	s := subject{Platform: linux.Open(), t: t}
	t.Cleanup(func() { _ = s.Close() })
	desk.Eventually("the app's tree", func() bool {
		windows, _ := s.Inventory.Windows(t.Context())
		s.window, _ = desktop.FindWindow(windows, app.ID)
		tree, err := s.Reader.ReadTree(t.Context(), s.window, desktop.ReadOptions{})
		if desktop.HasCode(err, desktop.AppNotResponding) {
			t.Fatal(err)
		}
		return err == nil && len(tree.Root.Children) > 0
	})
	return s
}

// reading is one whole read of a window.
type reading struct {
	nodes        []*desktop.Node
	calls        int
	above, below int
}

func (s subject) read(opts desktop.ReadOptions) reading {
	s.t.Helper()
	var calls atomic.Int64
	tree, err := s.Reader.ReadTree(atspi.WithTrace(s.t.Context(), func([]byte) { calls.Add(1) }), s.window, opts)
	if err != nil {
		s.t.Fatal(err)
	}
	if tree.Gap != "" {
		s.t.Fatal(tree.Gap)
	}
	r := reading{nodes: slices.Collect(tree.Root.All()), calls: int(calls.Load())}
	for _, n := range r.nodes {
		r.above, r.below = r.above+n.Before, r.below+n.After
	}
	return r
}

func (r reading) buttons() (names []string) {
	for _, n := range r.nodes {
		if n.Role == desktop.RoleButton {
			names = append(names, n.Name)
		}
	}
	return names
}

func (r reading) button(name string) desktop.Handle {
	return r.nodes[slices.IndexFunc(r.nodes, func(n *desktop.Node) bool { return n.Role == desktop.RoleButton && n.Name == name })].Handle
}

func TestCallsPerNode(t *testing.T) {
	const most = 5
	for _, toolkit := range testdesk.Toolkits() {
		t.Run(string(toolkit), func(t *testing.T) {
			desk := testdesk.Shared(t)
			r := open(t, desk, desk.Form(toolkit).App).read(desktop.ReadOptions{})
			if nodes := len(r.nodes); nodes < 40 || r.calls < nodes || r.calls > most*nodes {
				t.Errorf("%d nodes took %d calls, want 1 to %d for each", nodes, r.calls, most)
			}
		})
	}
}

// A GTK 4 spinner swings its extents over its neighbours, once a second.
func TestASpinnerIsNoChangeOfLayout(t *testing.T) {
	desk := testdesk.Shared(t)
	factory := open(t, desk, desk.WidgetFactory(testdesk.GTK4))
	for range 30 {
		factory.read(desktop.ReadOptions{})
	}
}

func inEachGTK(t *testing.T, scenes []string, test func(t *testing.T, s subject)) {
	for _, toolkit := range []testdesk.Toolkit{testdesk.GTK3, testdesk.GTK4} {
		for _, scene := range scenes {
			t.Run(string(toolkit)+" "+scene, func(t *testing.T) {
				desk := testdesk.Shared(t)
				test(t, open(t, desk, desk.Containers(toolkit, scene)))
			})
		}
	}
}

func TestWhatAContainerHasHiddenIsNotRead(t *testing.T) {
	inEachGTK(t, []string{"pages"}, func(t *testing.T, s subject) {
		for _, opts := range []desktop.ReadOptions{{}, {Offscreen: true}} {
			if got := s.read(opts).buttons(); !slices.Equal(got, []string{"New page", "New sheet", "Under", "Over"}) {
				t.Errorf("read %q", got)
			}
		}
	})
}

func TestARowThatIsFilteredOutIsGone(t *testing.T) {
	inEachGTK(t, []string{"short list", "flow"}, func(t *testing.T, s subject) {
		before := s.read(desktop.ReadOptions{Offscreen: true})
		if err := s.Actor.Perform(t.Context(), s.window, before.button("Filter"), desktop.Action{Verb: desktop.VerbPress}); err != nil {
			t.Fatal(err)
		}
		for _, opts := range []desktop.ReadOptions{{}, {Offscreen: true}} {
			testdesk.Shared(t).Eventually("only the rows that are left", func() bool {
				after := s.read(opts)
				return slices.Equal(after.buttons(), []string{"Filter", "Row 7", "Row 17", "Row 27"}) && after.above+after.below == 0
			})
		}
		// An action lets its target pass if this finds it scrolled away.
		for _, name := range []string{"Row 0", "Row 29"} {
			tree, err := s.Reader.ReadTree(t.Context(), s.window, desktop.ReadOptions{Root: before.button(name), Offscreen: true})
			if err == nil && tree.Root.State.Has(desktop.Offscreen) || err != nil && !desktop.HasCode(err, desktop.ElementNotFound) {
				t.Errorf("%s passes for scrolled away: %v", name, err)
			}
		}
	})
}

func TestALongContainerCostsWhatIsInView(t *testing.T) {
	const total = 3000
	inEachGTK(t, []string{"long list", "scrolled box"}, func(t *testing.T, s subject) {
		whole, inView := s.read(desktop.ReadOptions{Offscreen: true}), s.read(desktop.ReadOptions{})
		var want []string
		for _, n := range whole.nodes {
			if n.Role == desktop.RoleButton && !n.State.Has(desktop.Offscreen) {
				want = append(want, n.Name)
			}
		}
		got := inView.buttons()
		if len(whole.buttons()) != 1+total || len(got) < 4 || !slices.Equal(got, want) {
			t.Fatalf("of %d buttons %q are in view, and %q were read", len(whole.buttons()), want, got)
		}
		if got[1] != fmt.Sprint("Row ", inView.above) || inView.above+len(got[1:])+inView.below != total {
			t.Errorf("read %q, with %d above and %d below", got, inView.above, inView.below)
		}
		// The scrolled box is built to make the first guess miss, which only GTK 4 can mend.
		if (inView.above == 0 || strings.Contains(t.Name(), string(testdesk.GTK4))) && inView.calls > total/10 {
			t.Errorf("%d rows took %d calls", len(got), inView.calls)
		}
	})
}
