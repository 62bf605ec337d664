package see

import (
	"fmt"
	"math"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/snapshot"
)

// cpuTime is the least processor time of a few runs, which other programs do not add to.
func cpuTime(t *testing.T, work func()) time.Duration {
	t.Helper()
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	used := func() time.Duration {
		var usage syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
			t.Fatal(err)
		}
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	least := time.Duration(math.MaxInt64)
	for range 3 {
		runtime.GC()
		before := used()
		work()
		least = min(least, used()-before)
	}
	return least
}

func TestCostGrowsLinearly(t *testing.T) {
	item := func(i int) *desktop.Node { return static(fmt.Sprint("Item ", i)) }
	for shape, nodes := range map[string]func(size int) []*desktop.Node{
		"rows": func(size int) []*desktop.Node {
			return repeated(size/3, func(i int) *desktop.Node { return node(desktop.RoleRow, "", item(i), button("Open")) })
		},
		"cards": func(size int) []*desktop.Node {
			return repeated(size/3, func(i int) *desktop.Node { return group(item(i), button("Open")) })
		},
		"a grid": func(size int) []*desktop.Node {
			return repeated(size, func(i int) *desktop.Node { return placed([]*desktop.Node{item(i), button("Open")}[i%2], i%2, i/2) })
		},
		"one long row": func(size int) []*desktop.Node {
			return []*desktop.Node{node(desktop.RoleRow, "", repeated(size, item)...)}
		},
		"one long tab": func(size int) []*desktop.Node {
			return []*desktop.Node{node(desktop.RoleTab, "", repeated(size, item)...)}
		},
		"a row without text": func(size int) []*desktop.Node {
			return []*desktop.Node{node(desktop.RoleRow, "", repeated(size, func(int) *desktop.Node { return button("Open") })...)}
		},
		"a long text": func(size int) []*desktop.Node {
			return []*desktop.Node{with(node(desktop.RoleTextArea, "Text"), desktop.Focused, strings.Repeat("Some words on a line.\n", size*2))}
		},
	} {
		cost := func(size int) time.Duration {
			r := newRig(t, nodes(size)...)
			return cpuTime(t, func() {
				r.see(Request{})
				slices.Reverse(r.Trees[1].Children)
				r.see(Request{Since: snapshot.Latest})
				_, err := r.observer.Find(t.Context(), "", FindRequest{Query: "item 9"})
				r.check(err)
				_, err = r.observer.Text(t.Context(), "", TextRequest{})
				r.check(err)
			})
		}
		// Ten times the size costs ten times as much, and a hundred if it is quadratic.
		usual, large := cost(2000), cost(20_000)
		if t.Logf("%s: %v and %v", shape, usual, large); large > 35*usual {
			t.Errorf("%s: ten times the size costs %d times as much", shape, large/usual)
		}
	}
}

func TestLongTextsAreCutAndSaySo(t *testing.T) {
	field := with(node(desktop.RoleTextField, strings.Repeat("n", longestName+1)), desktop.Editable, strings.Repeat("v", longestValue+1))
	want := fmt.Sprintf(`e2 textField "%s…" (cut: text --on e2) = "%s…" (of 301 characters: text --on e2)`, field.Name[1:], field.Value[1:])
	if got := body(newRig(t, field).see(Request{})); got != want {
		t.Errorf("got %s", got)
	}
}
