package atspi

import (
	"context"
	"regexp"
	"sync"
	"time"

	"github.com/deskhand/deskhand/desktop"
)

// meetInBrowser deals with Chromium's pages and dialogs as a read comes to them.
func (k *walk) meetInBrowser(it *item) {
	switch {
	case k.toolkit != chromium || it.inPage || k.shallow:
	case it.native == roleWebDocument:
		k.sawPage.Store(true)
		k.flushPage(it.object, false)
	case it.node.Role == desktop.RoleDialog:
		// While it is up, the dialog is all that the window's tree holds.
		k.sawPage.Store(true)
		k.guarded.Store(int64(k.guardLeft(it.object)))
	}
}

// memoryNote is what Chromium adds to a tab's name, and changes, as it pleases.
var memoryNote = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(` - [^-]+ - [\d.,]+\s[KMG]B$`) })

// isPlaceholder recognises the empty document that Chromium shows until a page
// has sent its tree. Even a blank page has an address, and this has none.
func (k *walk) isPlaceholder(it *item) bool {
	if k.toolkit != chromium || it.native != roleWebDocument || it.inPage || it.node.Name != "" {
		return false
	}
	return k.call(it.object, "org.a11y.atspi.Document", "GetAttributeValue", "URI").text() == ""
}

// flushPage brings a page's tree up to date. That tree is a copy, in which a
// change can be 150 ms late and a position 500 ms, and which stands still while
// the window is off the screen. A hit test changes nothing, but makes the page
// send what it holds back. Nothing tells when that has arrived.
func (k *walk) flushPage(page object, mute bool) {
	if k.toolkit == chromium && !k.notePage(page, mute) {
		k.flushPages(!k.minimised, page)
	}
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

// ElementsAt implements desktop.HitTester for Chromium, where a page can lay
// anything over anything. Widget toolkits rarely do, and often answer wrongly.
func (c *Client) ElementsAt(ctx context.Context, w desktop.Window, p desktop.Point) ([]desktop.Handle, error) {
	var line []desktop.Handle
	err := c.within(ctx, w, func(k *walk, window *item) error {
		if k.toolkit != chromium || window.projection.scale != 1 {
			return nil
		}
		// The first answer is a guess, given while the page works out the true one.
		k.objectAt(window, p)
		desktop.Sleep(ctx, k.toolkit.lag())
		for at := k.objectAt(window, p); at != "" && at != window.object && len(line) < maxDepth; at = k.parentOf(at) {
			line = append(line, k.handle(at))
		}
		return nil
	})
	return line, err
}
