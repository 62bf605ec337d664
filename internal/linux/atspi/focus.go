package atspi

import (
	"sync"

	"github.com/deskhand/deskhand/desktop"
)

// focusMemory covers for GTK 3, which after a click on an item of a closed menu
// takes that item to have the focus, and so reports none until it next moves.
type focusMemory struct {
	mu sync.Mutex
	// holder is the element of window that last had the focus.
	window, holder desktop.Handle
	hidden         bool
}

// hide notes that the toolkit is about to lose track of the focus.
func (m *focusMemory) hide() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.hidden = true
}

// mend learns the focus from the tree of an active window, or puts it back there.
func (m *focusMemory) mend(root *desktop.Node) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var former, present *desktop.Node
	for n := range root.All() {
		if n.State.Has(desktop.Focused) {
			present = n
		}
		if n.Handle == m.holder && root.Handle == m.window {
			former = n
		}
	}
	switch {
	case present != nil && present != former:
		m.window, m.holder, m.hidden = root.Handle, present.Handle, false
	case present == nil && former != nil && m.hidden:
		former.State |= desktop.Focused
	}
}
