package soak

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/linux"
	"github.com/deskhand/deskhand/internal/testdesk"
	"github.com/deskhand/deskhand/see"
)

// nest shows some labels inside some levels of boxes.
const nest = `
import sys, gi
gi.require_version("Gtk", "3.0")
from gi.repository import Gtk
window = inner = Gtk.Window(title="Nest")
for _ in range(int(sys.argv[1])):
    box = Gtk.Box()
    inner.add(box)
    inner = box
grid = Gtk.Grid()
inner.add(grid)
for n in range(int(sys.argv[2])):
    grid.attach(Gtk.Label(label="x"), n % 50, n // 50, 1, 1)
window.show_all()
Gtk.main()
`

func TestLargeAndDeepTrees(t *testing.T) {
	desk := testdesk.New(t)
	desk.Enter()
	platform := linux.Open()
	defer func() { must(0, platform.Close())(t) }()
	// read counts allocations, of which every call to the app makes its share.
	read := func(levels, labels, limit int) (tree *desktop.Tree, nodes int, work uint64) {
		app := desk.Launch("Nest", "/usr/bin/python3", "-c", nest, fmt.Sprint(levels), fmt.Sprint(labels))
		defer app.Kill()
		w, _ := desktop.FindWindow(must(platform.Inventory.Windows(t.Context()))(t), app.ID)
		desk.Eventually("its tree", func() bool {
			_, err := platform.Reader.ReadTree(t.Context(), w, desktop.ReadOptions{MaxNodes: 1})
			return err == nil
		})
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		tree = must(platform.Reader.ReadTree(t.Context(), w, desktop.ReadOptions{MaxNodes: limit}))(t)
		runtime.ReadMemStats(&after)
		return tree, len(slices.Collect(tree.Root.All())), after.Mallocs - before.Mallocs
	}
	_, _, usual := read(20, 200, see.MaxElements)
	tree, nodes, large := read(200, 2000, see.MaxElements)
	if t.Logf("%d and %d allocations", usual, large); tree.Gap != "" || nodes != 2202 || large > 15*usual {
		t.Errorf("at ten times the size and depth: %d nodes, gap %q", nodes, tree.Gap)
	}
	if tree, nodes, _ := read(300, 1, see.MaxElements); !strings.Contains(tree.Gap, "256 levels") || nodes > 260 {
		t.Errorf("too deep: %d nodes, gap %q", nodes, tree.Gap)
	}
	if tree, nodes, _ := read(1, 200, 100); !strings.Contains(tree.Gap, "100 elements") || nodes > 101 {
		t.Errorf("too large: %d nodes, gap %q", nodes, tree.Gap)
	}
}
