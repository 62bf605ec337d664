package act

import (
	"context"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/snapshot"
)

// fieldRead is a quick read of a text field, which may still be under way.
type fieldRead struct {
	handle desktop.Handle
	// node gets nil if the read failed.
	node chan *desktop.Node
}

// startFieldRead starts nothing for an element that is no field, or is too long to read whole.
func (t *attempt) startFieldRead(ctx context.Context, view *snapshot.View, e *snapshot.Element) fieldRead {
	if e == nil || !isShortField(e) {
		return fieldRead{}
	}
	w, _ := view.WindowByID(e.Window)
	read := fieldRead{e.Handle, make(chan *desktop.Node, 1)}
	go func() { read.node <- t.observer.ReadField(ctx, w, e.Handle) }()
	return read
}

func isShortField(e *snapshot.Element) bool {
	return (e.Role == desktop.RoleTextField || e.Role == desktop.RoleTextArea) && e.ValueLength == 0 && !e.State.Has(desktop.Secure)
}

// fieldStillReads is the quick way to see that a text field is as the window's
// read has it. Where it reports false, the field may still be.
func (t *attempt) fieldStillReads(ctx context.Context, live *snapshot.Element, read fieldRead) bool {
	if read.handle != live.Handle {
		if read = t.startFieldRead(ctx, t.before.View, live); read.node == nil {
			return false
		}
	}
	if now := <-read.node; now != nil && t.stillReads(now) {
		t.checked = now
	}
	return t.checked != nil
}

// readText reads a field's text, unless it is a secret or has none.
func (t *attempt) readText(ctx context.Context, field *target) (desktop.Text, bool) {
	if field.element.State.Has(desktop.Secure) {
		return desktop.Text{}, false
	}
	text, err := t.platform.Reader.ReadText(ctx, field.window, field.element.Handle)
	return text, err == nil
}
