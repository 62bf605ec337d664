package ax

import (
	"context"
	"fmt"
	"sort"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/native"
)

const (
	// page is how many children one request fetches.
	page = 128
	// mostVisits bounds a read of an app that claims endless children.
	mostVisits = 50_000
	deepest    = 256
)

// ReadTree implements [desktop.Reader].
func (c *Client) ReadTree(ctx context.Context, w desktop.Window, opts desktop.ReadOptions) (*desktop.Tree, error) {
	return with(ctx, c, w.App, func(x *session) (*desktop.Tree, error) {
		start, err := x.startOf(w, opts.Root)
		if err != nil {
			return nil, err
		}
		if opts.Root != "" || w.Kind != desktop.NormalWindow {
			tree, _, err := x.walk(start, opts)
			return tree, err
		}
		return x.walkAwake(ctx, start, opts)
	})
}

// place is an element with what its ancestors decide about it.
type place struct {
	element native.Ref
	view    desktop.Rect
	web     bool
	depth   int
}

// origin is where a read starts.
type origin struct {
	place
	partial string
}

func (x *session) startOf(w desktop.Window, root desktop.Handle) (origin, error) {
	if root == "" {
		element, partial, err := x.window(w)
		return origin{place{element: element, view: everywhere()}, partial}, err
	}
	e, err := x.element(root)
	if err != nil {
		return origin{}, err
	}
	view, err := x.viewOf(e.element)
	return origin{place: place{element: e.element, view: view, web: e.web}}, err
}

// walker is the state of one read.
type walker struct {
	*session
	opts          desktop.ReadOptions
	seen          map[desktop.Handle]bool
	visits        int
	gap           string
	pages, blanks []native.Ref
}

func (x *session) walk(start origin, opts desktop.ReadOptions) (*desktop.Tree, *walker, error) {
	k := &walker{session: x, opts: opts, seen: map[desktop.Handle]bool{}}
	v, err := x.fetch(start.element)
	if err != nil {
		return nil, nil, err
	}
	root := x.sketch(v)
	if _, err := k.expand(root, v, start.place); err != nil {
		return nil, nil, err
	}
	var items []*desktop.Node
	for n := range root.All() {
		items = append(items, n)
	}
	return &desktop.Tree{Root: root, Partial: start.partial, Gap: k.gap}, k, x.markNeedsFront(items...)
}

// expand finishes n and reads what is under it. It reports false for an element
// that the app lists twice or inside itself.
func (k *walker) expand(n *desktop.Node, v values, at place) (bool, error) {
	if err := k.complete(n, at.element, v, at.web); err != nil || k.seen[n.Handle] {
		return false, err
	}
	k.seen[n.Handle] = true
	n.State |= flag(desktop.Offscreen, outOfView(n, at.view))
	if isLeaf(n) {
		return true, nil
	}
	if at.depth++; at.depth > deepest {
		k.gap = fmt.Sprintf("elements nested more than %d deep were not read; read them with --root", deepest)
		return true, nil
	}
	if isSurface(n.NativeRole) {
		at.view = everywhere()
	}
	if clips(n.NativeRole) {
		at.view = narrow(at.view, n.Bounds)
	}
	isPage := n.NativeRole == "AXWebArea"
	at.web = at.web || isPage
	err := k.children(n, at)
	if isPage && len(n.Children)+n.Before+n.After == 0 {
		k.blanks = append(k.blanks, at.element)
	} else if isPage {
		k.pages = append(k.pages, at.element)
	}
	return true, err
}

func (k *walker) children(n *desktop.Node, at place) error {
	if n.Role != desktop.RoleTable {
		_, err := k.list(n, at, "AXChildren")
		return err
	}
	// A table's children hold every cell twice, by row and by column. On a web
	// page the header is one of the rows.
	if !at.web {
		header, err := k.related(at.element, "AXHeader")
		if header != 0 {
			_, err = k.child(n, at, header)
		}
		if err != nil {
			return err
		}
	}
	hasRows, err := k.list(n, at, "AXRows")
	if !hasRows && err == nil {
		_, err = k.list(n, at, "AXChildren")
	}
	return err
}

// list reads the elements of one attribute into n, and reports whether there are any.
func (k *walker) list(n *desktop.Node, at place, name string) (bool, error) {
	batch, err := k.slice(at.element, name, 0, page)
	if err != nil || len(batch) == 0 {
		return false, err
	}
	next, total, skipping := 0, len(batch), false
	if total == page {
		if total, err = k.count(at.element, name); err != nil {
			return true, err
		}
		// Only rows are sure to run from top to bottom.
		skipping = !k.opts.Offscreen && (n.Role == desktop.RoleTable || n.Role == desktop.RoleList)
	}
	if skipping {
		if next, err = k.firstInView(at, name, total); err != nil {
			return true, err
		}
		n.Before, batch = next, batch[min(next, page):]
	}
	for ; next < total; next++ {
		if k.full() {
			return true, nil
		}
		if len(batch) == 0 {
			if batch, err = k.slice(at.element, name, next, page); err != nil || len(batch) == 0 {
				return true, err
			}
		}
		frame, err := k.child(n, at, batch[0])
		if err != nil {
			return true, err
		}
		batch = batch[1:]
		if skipping && isBelow(frame, at.view) {
			n.After += total - next - 1
			break
		}
	}
	return true, nil
}

// firstInView finds the first row that shows by bisection, because asking about
// a row makes the app build it.
func (k *walker) firstInView(at place, name string, total int) (first int, failure error) {
	first = sort.Search(total, func(i int) bool {
		if failure != nil {
			return true
		}
		var row []native.Ref
		if row, failure = k.slice(at.element, name, i, 1); len(row) == 0 {
			return true
		}
		v, err := k.read(row[0], "AXPosition", "AXSize")
		failure = unlessGone(err)
		return !isAbove(k.frame(v), at.view)
	})
	return first, failure
}

func (k *walker) full() bool {
	switch {
	case k.opts.MaxNodes > 0 && len(k.seen) >= k.opts.MaxNodes:
		k.gap = fmt.Sprintf("the read stopped after %d elements; raise the limit, or read a part with --root", k.opts.MaxNodes)
	case k.visits >= mostVisits:
		k.gap = fmt.Sprintf("the read stopped after looking at %d elements; read a part with --root", mostVisits)
	default:
		return false
	}
	return true
}

// child adds element to parent, or counts it as out of view, and gives its frame.
func (k *walker) child(parent *desktop.Node, at place, element native.Ref) (desktop.Rect, error) {
	k.visits++
	v, err := k.fetch(element)
	if err != nil {
		return desktop.Rect{}, unlessGone(err)
	}
	n := k.sketch(v)
	at.element = element
	switch {
	case n.NativeRole == "AXColumn", n.Role == desktop.RoleMenu && !at.web, isSurface(n.NativeRole) && k.isListed(element):
		// Columns repeat the rows. The others are closed, or windows of their own.
	case !k.opts.Offscreen && outOfView(n, at.view):
		if isAbove(n.Bounds, at.view) || n.Bounds.X+n.Bounds.Width <= at.view.X {
			parent.Before++
		} else {
			parent.After++
		}
	default:
		fresh, err := k.expand(n, v, at)
		if err != nil {
			return n.Bounds, unlessGone(err)
		}
		if fresh {
			parent.Children = append(parent.Children, n)
		}
	}
	return n.Bounds, nil
}
