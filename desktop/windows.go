package desktop

import (
	"iter"
	"slices"
)

// IndexOfWindow is the place of a window among windows, or -1.
func IndexOfWindow(windows []Window, id WindowID) int {
	return slices.IndexFunc(windows, func(w Window) bool { return w.ID == id })
}

// FindWindow finds a window by its ID.
func FindWindow(windows []Window, id WindowID) (Window, bool) {
	at := IndexOfWindow(windows, id)
	if at < 0 {
		return Window{}, false
	}
	return windows[at], true
}

// Owners yields w's owner, then that one's, and so on. It survives a cycle.
func (w Window) Owners(windows []Window) iter.Seq[Window] {
	return func(yield func(Window) bool) {
		for range windows {
			owner, ok := FindWindow(windows, w.Owner)
			if !ok || !yield(owner) {
				return
			}
			w = owner
		}
	}
}

// OwnedBy reports whether w belongs to a window, directly or through other dialogs.
func (w Window) OwnedBy(id WindowID, windows []Window) bool {
	for owner := range w.Owners(windows) {
		if owner.ID == id {
			return true
		}
	}
	return false
}

// Is reports whether w and other are one window at two times. X11 gives the IDs
// of a process that has ended to the next.
func (w Window) Is(other Window) bool { return w.ID == other.ID && w.App.Process == other.App.Process }

// Among finds w as it is in a later or earlier list.
func (w Window) Among(windows []Window) (Window, bool) {
	at := slices.IndexFunc(windows, w.Is)
	if at < 0 {
		return Window{}, false
	}
	return windows[at], true
}
