package atspi

import (
	"time"

	"github.com/deskhand/deskhand/desktop"
)

// meetInBrowser deals with Chromium's pages and dialogs as a read comes to them.
func (k *walk) meetInBrowser(it *item) {
	switch {
	case k.toolkit != chromium || it.inPage || k.shallow:
	case it.native == roleWebDocument:
		k.sawPage.Store(true)
		k.flushPage(it.object)
	case it.node.Role == desktop.RoleDialog:
		// While it is up, the dialog is all that the window's tree holds.
		k.sawPage.Store(true)
		k.guarded.Store(int64(k.guardLeft(it.object)))
	}
}

// flushPage brings a page's tree up to date. That tree is a copy, in which a
// change can be 150 ms late and a position 500 ms, and which stands still while
// the window is off the screen. A hit test changes nothing, but makes the page
// send what it holds back. Nothing tells when that has arrived.
func (k *walk) flushPage(page object) {
	if k.toolkit != chromium {
		return
	}
	inside := k.extents(page).rect().Center()
	k.call(page, componentAPI, "GetAccessibleAtPoint", int32(inside.X), int32(inside.Y), screenSpace).wait()
	desktop.Sleep(k.ctx, k.toolkit.lag())
}

// guardLeft is how much longer a browser dialog ignores input, as it does at
// first so that a page cannot make a person click it by accident.
func (a *app) guardLeft(dialog object) time.Duration {
	const guard = 600 * time.Millisecond
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.dialog != dialog {
		a.dialog, a.dialogSince = dialog, time.Now()
	}
	return guard - time.Since(a.dialogSince)
}
