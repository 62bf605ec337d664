package atspi

import (
	"cmp"
	"context"
	"slices"

	"github.com/deskhand/deskhand/desktop"
)

func elementGone() *desktop.Error {
	return desktop.Errorf(desktop.ElementNotFound, "the element no longer exists").WithHint("run `deskhand see` again")
}

// lineage rebuilds the items from the window down to an object, since what an
// object means and where it is depend on its ancestors.
func (k *walk) lineage(window *item, o object) (*item, error) {
	line, at := k.climb(o, window.object)
	slices.Reverse(line)
	for _, ancestor := range line {
		if role, _ := k.roles.get(ancestor); role == roleWebDocument && ancestor != o && !k.shallow {
			k.flushPage(ancestor, false)
			break
		}
	}
	items := k.identify(nil, line)
	for i, it := range items {
		// Each place costs GTK 3 a round trip to the X server, and few bear on the element's.
		if it.extents == nil && (k.toolkit != gtk3 || k.clips(it) || i >= len(items)-2 || items[i+1].isEntry()) {
			it.extents = k.extents(it.object)
		}
	}
	parent := window
	for _, it := range items {
		it.parent = parent
		k.classify(it)
		k.place(it)
		if k.sightOf(parent, it) == scrolledAway {
			if k.isFilteredOut(parent, it) {
				return nil, cmp.Or[error](k.err(), elementGone())
			}
			it.node.State |= desktop.Offscreen
		}
		parent = it
	}
	if err := k.err(); err != nil {
		return nil, err
	}
	// The line of parents breaks where LibreOffice's own widgets begin.
	if at == "" && k.toolkit != libreOffice || parent.native == roleInvalid || parent.state.has(stateDefunct) {
		return nil, elementGone()
	}
	return parent, nil
}

// climb lists o and its ancestors below window, and says where the line ended.
// The ancestors that o is thought to have are all asked at once.
func (s *session) climb(o, window object) (line []object, end object) {
	within := func(at object, steps int) bool { return at != window && at != rootPath && at != "" && steps < maxDepth }
	asked := map[object]*reply{}
	for at := o; within(at, len(asked)) && asked[at] == nil; at, _ = s.parents.get(at) {
		asked[at] = s.property(at, accessibleAPI, "Parent")
	}
	for end = o; within(end, len(line)); {
		line = append(line, end)
		if answer := asked[end]; answer != nil {
			end = answer.object()
		} else {
			end = s.parentOf(end)
		}
	}
	return line, end
}

func (s *session) parentOf(o object) object { return s.property(o, accessibleAPI, "Parent").object() }

// ReadElement implements desktop.Reader.
func (c *Client) ReadElement(ctx context.Context, w desktop.Window, h desktop.Handle) (node *desktop.Node, err error) {
	err = c.within(ctx, w, func(k *walk, window *item) (err error) {
		k.shallow = true
		node, err = k.read(window, h)
		return err
	})
	if err != nil {
		return nil, err
	}
	node.Children = nil
	return node, nil
}

// ReadActions implements desktop.Reader.
func (c *Client) ReadActions(ctx context.Context, _ desktop.Window, h desktop.Handle) (names []string, err error) {
	err = c.onElement(ctx, h, func(e element) error {
		names = e.actionNames(e.object)
		return e.err()
	})
	return names, err
}

// read reads the subtree of the element that h names.
func (k *walk) read(window *item, h desktop.Handle) (*desktop.Node, error) {
	at := parseHandle(h)
	if h == "" {
		at = address{app: k.name, object: window.object}
	}
	if at.app != k.name {
		return nil, elementGone()
	}
	it, err := k.lineage(window, at.object)
	if err != nil {
		return nil, err
	}
	if place, ok := parsePosition(at.part); ok {
		cells := k.readCells(it, []position{place}, func(position) bool { return true })
		if len(cells) == 0 {
			return nil, elementGone()
		}
		return cells[0], nil
	}
	if at.part == rowPart {
		table := it.parent
		row, columns := k.rowIndex(table.object, it.object), k.property(table.object, tableAPI, "NColumns").count()
		if node := k.readRow(table, row, min(columns, mostColumns)); node != nil && node.Handle == h {
			return node, nil
		}
		return nil, elementGone()
	}
	k.expand(it)
	return it.node, nil
}

func (s *session) rowIndex(table, cell object) int {
	index := s.call(cell, accessibleAPI, "GetIndexInParent").count()
	return s.call(table, tableAPI, "GetRowAtIndex", int32(index)).count()
}

// resolve gives the object that acts for an address.
func (s *session) resolve(at address) (object, error) {
	target := at.object
	if place, ok := parsePosition(at.part); ok {
		target = s.cellAt(at.object, place.row, place.column).object()
	}
	if target == "" {
		return "", elementGone()
	}
	return target, nil
}

func (s *session) actionName(o object, index int) *reply {
	return s.call(o, actionAPI, "GetName", int32(index))
}

func (s *session) actionNames(o object) []string {
	const most = 64
	asked := make([]*reply, min(s.property(o, actionAPI, "NActions").count(), most))
	for i := range asked {
		asked[i] = s.actionName(o, i)
	}
	names := make([]string, len(asked))
	for i, name := range asked {
		names[i] = name.text()
	}
	return names
}

// withOwner runs work in a session with the application that owns h. Nothing is
// known of the element yet but its address.
func (c *Client) withOwner(ctx context.Context, h desktop.Handle, work func(e element) error) error {
	b, err := c.connect(ctx)
	if err != nil {
		return err
	}
	at := parseHandle(h)
	a := b.app(at.app)
	if a == nil {
		return elementGone()
	}
	s, err := b.open(ctx, a)
	if err != nil {
		return err
	}
	defer s.close()
	return work(element{session: s, client: c, object: at.object, part: at.part})
}

// onElement runs work on the element that h names, once that is known to be there.
func (c *Client) onElement(ctx context.Context, h desktop.Handle, work func(e element) error) error {
	return c.withOwner(ctx, h, func(e element) error {
		if err := e.meet(func() {}); err != nil {
			return err
		}
		return work(e)
	})
}

// meet learns the element's role, states and parent. ask sends its calls with those.
func (e *element) meet(ask func()) (err error) {
	if e.object, err = e.resolve(address{object: e.object, part: e.part}); err == nil {
		role, state := e.call(e.object, accessibleAPI, "GetRole"), e.state(e.object)
		ask()
		// A widget that was removed but is still referred to has no parent.
		if e.parent, e.role, e.states = e.parentOf(e.object), role.role(), state.states(); e.parent == "" || e.states.has(stateDefunct) {
			err = elementGone()
		}
	}
	return cmp.Or(e.err(), err)
}

// element is a live object with the session that reaches it.
type element struct {
	*session
	client         *Client
	object, parent object
	part           string
	role           nativeRole
	states         states
}
