// Package modeldesk is a desktop made of plain values, for testing what lies
// above the platform seam without any application.
package modeldesk

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/deskhand/deskhand/desktop"
)

// Desk holds windows and their trees. A test changes it between calls.
type Desk struct {
	// List runs from front to back.
	List  []desktop.Window
	Trees map[desktop.WindowID]*desktop.Node
	// Menu is the menu bar of every window.
	Menu []*desktop.Node
	// Performed is every element that has been acted on.
	Performed []desktop.Handle
	// Reads counts the nodes that have been handed out.
	Reads int
}

// New is a desk with one window, whose ID is 1, that holds these nodes.
func New(nodes ...*desktop.Node) *Desk {
	d := &Desk{Trees: map[desktop.WindowID]*desktop.Node{}}
	d.Open(desktop.Window{ID: 1, Title: "Main", Focused: true}, nodes...)
	return d
}

// Open puts a window in front of the others.
func (d *Desk) Open(w desktop.Window, nodes ...*desktop.Node) {
	w.App, w.OnScreen = desktop.App{Process: desktop.Process{PID: 7, Start: 1}, Name: "Model"}, true
	root := Node(desktop.RoleWindow, w.Title, nodes...)
	if w.Kind == desktop.DialogWindow {
		root.Role = desktop.RoleDialog
	}
	d.List, d.Trees[w.ID] = slices.Insert(d.List, 0, w), root
}

var handles atomic.Uint64

// Node makes a new native object.
func Node(role desktop.Role, name string, children ...*desktop.Node) *desktop.Node {
	return &desktop.Node{Handle: desktop.Handle(fmt.Sprint("h", handles.Add(1))), Role: role, Name: name, Children: children}
}

// Counter is a snapshot.Counter in memory.
type Counter struct{ last atomic.Uint64 }

// Draw reserves n numbers.
func (c *Counter) Draw(_ context.Context, n uint64) (uint64, error) {
	return c.last.Add(n) - n + 1, nil
}

// Platform presents the desk. It has neither pixels nor input events.
func (d *Desk) Platform() *desktop.Platform {
	return &desktop.Platform{OS: "linux", Mod: desktop.Control, Inventory: d, Reader: d, Menus: d, Actor: d, Watcher: d, Grants: d}
}

// Apps implements desktop.Inventory.
func (d *Desk) Apps(context.Context) ([]desktop.App, error) { return []desktop.App{d.List[0].App}, nil }

// Windows implements desktop.Inventory.
func (d *Desk) Windows(context.Context) ([]desktop.Window, error) { return slices.Clone(d.List), nil }

// Displays implements desktop.Inventory.
func (*Desk) Displays(context.Context) ([]desktop.Display, error) { return nil, nil }

// WindowAt implements desktop.Inventory.
func (*Desk) WindowAt(context.Context, desktop.Point) (desktop.WindowID, error) { return 0, nil }

func find(root *desktop.Node, h desktop.Handle) (*desktop.Node, error) {
	for n := range root.All() {
		if h == "" || n.Handle == h {
			return n, nil
		}
	}
	return nil, desktop.Errorf(desktop.ElementNotFound, "the element no longer exists")
}

func (d *Desk) copyOf(n *desktop.Node, offscreen bool) *desktop.Node {
	d.Reads++
	copied := *n
	copied.Children = nil
	for _, child := range n.Children {
		switch {
		case offscreen || !child.State.Has(desktop.Offscreen):
			copied.Children = append(copied.Children, d.copyOf(child, offscreen))
		case len(copied.Children) == 0:
			copied.Before++
		default:
			copied.After++
		}
	}
	return &copied
}

// ReadTree implements desktop.Reader.
func (d *Desk) ReadTree(_ context.Context, w desktop.Window, opts desktop.ReadOptions) (*desktop.Tree, error) {
	root, err := find(d.Trees[w.ID], opts.Root)
	if err != nil {
		return nil, err
	}
	return &desktop.Tree{Root: d.copyOf(root, opts.Offscreen)}, nil
}

// ReadElement implements desktop.Reader.
func (d *Desk) ReadElement(_ context.Context, w desktop.Window, h desktop.Handle) (*desktop.Node, error) {
	return find(d.Trees[w.ID], h)
}

// ReadActions implements desktop.Reader. No element has any of its own.
func (*Desk) ReadActions(context.Context, desktop.Window, desktop.Handle) ([]string, error) {
	return nil, nil
}

// ReadText implements desktop.Reader. All of a text is selected.
func (d *Desk) ReadText(_ context.Context, w desktop.Window, h desktop.Handle) (desktop.Text, error) {
	n, err := find(d.Trees[w.ID], h)
	if err != nil {
		return desktop.Text{}, err
	}
	return desktop.Text{Content: n.Value, Selection: desktop.TextRange{End: len([]rune(n.Value))}}, nil
}

// MenuItems implements desktop.Menus.
func (d *Desk) MenuItems(_ context.Context, _ desktop.Window, parent desktop.Handle) ([]*desktop.Node, error) {
	n, err := find(&desktop.Node{Children: d.Menu}, parent)
	if err != nil {
		return nil, err
	}
	return n.Children, nil
}

// Perform implements desktop.Actor. It only takes note.
func (d *Desk) Perform(_ context.Context, _ desktop.Window, h desktop.Handle, _ desktop.Action) error {
	d.Performed = append(d.Performed, h)
	return nil
}

// Watch implements desktop.Watcher, and never signals.
func (*Desk) Watch(context.Context, desktop.Window) (<-chan struct{}, error) { return nil, nil }

// Status implements desktop.Grants.
func (*Desk) Status(context.Context) (desktop.GrantReport, error) { return desktop.GrantReport{}, nil }

// Request implements desktop.Grants.
func (*Desk) Request(_ context.Context, p desktop.Permission) (desktop.Grant, error) {
	return desktop.Grant{Permission: p, Granted: true}, nil
}
