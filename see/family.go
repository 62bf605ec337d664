package see

import (
	"github.com/deskhand/deskhand/desktop"
)

// rootOf is the outermost owner of w.
func rootOf(w desktop.Window, windows []desktop.Window) desktop.Window {
	for owner := range w.Owners(windows) {
		w = owner
	}
	return w
}

// family lists a window and then, front to back, its open popups and dialogs
// and any other modal dialog that blocks it.
func family(target desktop.Window, windows []desktop.Window, modalsBlockApp bool) []desktop.Window {
	members := []desktop.Window{target}
	for _, w := range windows {
		if w.ID == target.ID || w.Kind == desktop.OverlayWindow || target.OwnedBy(w.ID, windows) {
			continue
		}
		_, hasOwner := desktop.FindWindow(windows, w.Owner)
		sameApp := w.App.Process == target.App.Process
		blocks := w.Modal && sameApp && !target.Modal && (modalsBlockApp || !hasOwner)
		// A submenu often names no owner, or one that is not a listed window.
		strayPopup := w.Kind == desktop.PopupWindow && sameApp && !hasOwner
		if w.OwnedBy(target.ID, windows) || blocks || strayPopup {
			members = append(members, w)
		}
	}
	return members
}
