package see

import (
	"iter"
	"slices"

	"github.com/deskhand/deskhand/desktop"
)

// FindWindow finds a window by its ID.
func FindWindow(windows []desktop.Window, id desktop.WindowID) (desktop.Window, bool) {
	at := slices.IndexFunc(windows, func(w desktop.Window) bool { return w.ID == id })
	if at < 0 {
		return desktop.Window{}, false
	}
	return windows[at], true
}

// owners yields w's owner, then that one's, and so on. It survives a cycle.
func owners(w desktop.Window, windows []desktop.Window) iter.Seq[desktop.Window] {
	return func(yield func(desktop.Window) bool) {
		for range windows {
			owner, ok := FindWindow(windows, w.Owner)
			if !ok || !yield(owner) {
				return
			}
			w = owner
		}
	}
}

func ownedBy(w desktop.Window, id desktop.WindowID, windows []desktop.Window) bool {
	for owner := range owners(w, windows) {
		if owner.ID == id {
			return true
		}
	}
	return false
}

// rootOf is the outermost owner of w.
func rootOf(w desktop.Window, windows []desktop.Window) desktop.Window {
	for owner := range owners(w, windows) {
		w = owner
	}
	return w
}

// family lists a window and then, front to back, its open popups and dialogs
// and any other modal dialog that blocks it.
func family(target desktop.Window, windows []desktop.Window, modalsBlockApp bool) []desktop.Window {
	members := []desktop.Window{target}
	for _, w := range windows {
		if w.ID == target.ID || w.Kind == desktop.OverlayWindow || ownedBy(target, w.ID, windows) {
			continue
		}
		_, hasOwner := FindWindow(windows, w.Owner)
		sameApp := w.App.Process == target.App.Process
		blocks := w.Modal && sameApp && !target.Modal && (modalsBlockApp || !hasOwner)
		// A submenu often names no owner, or one that is not a listed window.
		strayPopup := w.Kind == desktop.PopupWindow && sameApp && !hasOwner
		if ownedBy(w, target.ID, windows) || blocks || strayPopup {
			members = append(members, w)
		}
	}
	return members
}
