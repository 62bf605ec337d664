package x11

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jezek/xgb/xproto"

	"github.com/deskhand/deskhand/desktop"
)

// inputAtom names a selection and a property of the root window. A process owns
// the selection while it sends input, and notes in the property how to put the
// keyboard back. The server drops the selection of a process that is killed and
// keeps the note, so a note without an owner is the next process's to act on.
const inputAtom = "_DESKHAND_INPUT"

func (c *conn) selectionOwner(name string) xproto.Window {
	reply, err := xproto.GetSelectionOwner(c.x, c.atom(name)).Reply()
	if err != nil {
		return 0
	}
	return reply.Owner
}

// claimInput waits for other Deskhand processes to finish sending.
func (c *conn) claimInput(ctx context.Context) (release func(), err error) {
	const patience = 10 * time.Second
	err = c.poll(ctx, patience, func() bool {
		if c.selectionOwner(inputAtom) == 0 {
			xproto.SetSelectionOwner(c.x, c.own, c.atom(inputAtom), xproto.TimeCurrentTime)
		}
		return c.selectionOwner(inputAtom) == c.own
	})
	if errors.Is(err, errPatience) {
		err = desktop.Errorf(desktop.Interrupted, "another Deskhand process is using the keyboard and pointer").WithHint("try again when it has finished")
	}
	if err != nil {
		return nil, err
	}
	c.followNote(c.property(c.root, inputAtom).words())
	return func() {
		xproto.SetSelectionOwner(c.x, 0, c.atom(inputAtom), xproto.TimeCurrentTime)
		_ = c.sync()
	}, nil
}

// leaveNote records the locks and the borrowed keycodes. It holds no symbols,
// which would be typed text.
func (c *conn) leaveNote(found locks, loans []loan) {
	note := []uint32{uint32(found.modifiers), uint32(found.group)}
	for _, l := range loans {
		note = append(note, uint32(l.code))
	}
	c.setWords(c.root, c.atom(inputAtom), xproto.AtomCardinal, note...)
}

func (c *conn) removeNote() { xproto.DeleteProperty(c.x, c.root, c.atom(inputAtom)) }

// recoverInput cleans up after a process that was killed while sending.
func (c *conn) recoverInput() {
	if len(c.property(c.root, inputAtom).words()) > 0 && c.selectionOwner(inputAtom) == 0 && c.readyForInput() == nil {
		c.followNote(c.property(c.root, inputAtom).words())
		_ = c.sync()
	}
}

func (c *conn) followNote(note []uint32) {
	if len(note) < 2 {
		return
	}
	for _, button := range []byte{buttonLeft, buttonMiddle, buttonRight, wheelUp, wheelDown, wheelLeft, wheelRight} {
		c.fake(xproto.ButtonRelease, button) // The server drops the release of a button that is up.
	}
	c.releaseKeys(func(byte) bool { return true })
	c.setLocks(locks{modifiers: byte(note[0]), group: byte(note[1])})
	for _, code := range slices.Compact(slices.Sorted(slices.Values(note[2:]))) {
		c.mapKey(loan{code: byte(code)})
	}
	c.removeNote()
}
