package see

import (
	"fmt"
	"slices"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/snapshot"
)

// arrange prunes the trees of a family of windows into one list: dialogs and
// popups first, front to back, and then the window itself.
func arrange(members []desktop.Window, trees map[desktop.WindowID]*desktop.Tree) []snapshot.Element {
	p := pruner{taken: map[desktop.Handle]bool{}}
	roots := make([]*part, len(members))
	// Popups come last, since what they show is often in their owner's tree too.
	for _, popups := range []bool{false, true} {
		for i, w := range members {
			if (w.Kind == desktop.PopupWindow) == popups {
				p.window = w.ID
				roots[i] = p.root(w, trees[w.ID], i == 0)
			}
		}
	}
	for i, w := range members {
		if roots[i] == nil && !slices.ContainsFunc(roots, func(root *part) bool { return root != nil && showsMenuAt(root, w.Bounds) }) {
			roots[i] = &part{Element: snapshot.Element{Handle: windowHandle(w), Window: w.ID, Role: desktop.RoleMenu, Name: "(no tree: see --ocr)", Bounds: w.Bounds}}
		}
	}
	elements := make([]snapshot.Element, 0, len(p.taken)/2)
	for _, root := range append(roots[1:len(roots):len(roots)], roots[0]) {
		if root != nil {
			elements = flatten(elements, root, -1, 0)
		}
	}
	markBlocked(elements, members)
	return slices.Clone(elements)
}

// windowHandle stands in for the root of a window that has no tree.
func windowHandle(w desktop.Window) desktop.Handle {
	return desktop.Handle(fmt.Sprint("window ", w.ID))
}

// showsMenuAt reports whether a tree holds what a popup window draws.
func showsMenuAt(p *part, popup desktop.Rect) bool {
	isEntry := p.Role == desktop.RoleMenu || p.Role == desktop.RoleMenuItem || p.Role == desktop.RoleRow
	return isEntry && popup.Contains(p.Bounds.Center()) || slices.ContainsFunc(p.children, func(child *part) bool { return showsMenuAt(child, popup) })
}

func (p *pruner) root(w desktop.Window, tree *desktop.Tree, isTarget bool) *part {
	isPopup := w.Kind == desktop.PopupWindow && !isTarget
	node := &desktop.Node{Handle: windowHandle(w), Role: desktop.RoleWindow, Name: w.Title, Bounds: w.Bounds}
	switch {
	case tree != nil:
		node = tree.Root
	case isPopup:
		return nil
	case w.Kind == desktop.DialogWindow:
		node.Role = desktop.RoleDialog
	}
	if p.taken[node.Handle] {
		return nil
	}
	root := p.keep(node, "")
	if isWrapper(root, "") {
		root.children = attachLabels(root.children)
	}
	withholdSecret(root)
	if isPopup && len(root.children) == 1 && root.children[0].Role == desktop.RoleMenu {
		root = root.children[0]
	}
	switch {
	case isPopup && len(root.children) == 0:
		return nil
	case isPopup:
		root.Role = desktop.RoleMenu
	case w.Modal && (root.Role == desktop.RoleWindow || root.Role == desktop.RoleDialog):
		root.State |= desktop.Modal
	}
	return root
}

func flatten(elements []snapshot.Element, p *part, parent, depth int) []snapshot.Element {
	p.Parent, p.Depth = parent, depth
	if p.State.Has(desktop.Secure) {
		p.Value, p.ValueLength = "", 0
	}
	index := len(elements)
	elements = append(elements, p.Element)
	for _, child := range p.children {
		elements = flatten(elements, child, index, depth+1)
	}
	return elements
}

// subtreeEnd is the index after the last element under elements[i].
func subtreeEnd(elements []snapshot.Element, i int) int {
	end := i + 1
	for end < len(elements) && elements[end].Depth > elements[i].Depth {
		end++
	}
	return end
}

// topModal is the index of the modal dialog that blocks all else, or -1: in the
// frontmost window that has one, the last.
func topModal(elements []snapshot.Element) int {
	top := -1
	for i := range elements {
		if top >= 0 && elements[i].Parent < 0 {
			break
		}
		if elements[i].State.Has(desktop.Modal) {
			top = i
		}
	}
	return top
}

// TopModal is the modal dialog that blocks the rest of a view, or nil.
func TopModal(view *snapshot.View) *snapshot.Element {
	if top := topModal(view.Elements); top >= 0 {
		return &view.Elements[top]
	}
	return nil
}

func markBlocked(elements []snapshot.Element, members []desktop.Window) {
	top := topModal(elements)
	if top < 0 {
		return
	}
	modal, end := elements[top], subtreeEnd(elements, top)
	free := map[desktop.WindowID]bool{}
	for _, w := range members {
		free[w.ID] = w.ID != modal.Window && (w.Kind == desktop.PopupWindow || w.OwnedBy(modal.Window, members) && modal.Parent < 0)
	}
	// A dialog inside a page blocks that page, and not the browser around it.
	first, last := 0, len(elements)
	for at := modal.Parent; at >= 0; at = elements[at].Parent {
		if elements[at].Role == desktop.RoleDocument {
			first, last = at+1, subtreeEnd(elements, at)
			break
		}
	}
	for i := first; i < last; i++ {
		elements[i].Blocked = (i < top || i >= end) && !free[elements[i].Window]
	}
}
