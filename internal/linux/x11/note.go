package x11

import (
	"context"
	"errors"
	"time"

	"github.com/jezek/xgb/xproto"

	"github.com/deskhand/deskhand/desktop"
)

// inputAtom names a property of the root window, in which a process that sends
// input notes how to put the keyboard back. A note that is there when the input
// is claimed was left by a process that was killed.
const inputAtom = "_DESKHAND_INPUT"

// tryInput claims the input, unless another process has it. The claim is a grab
// of a button that no pointer has: the server gives that to one client at a
// time, and takes it from one that dies.
func (c *conn) tryInput() (release func(), ok bool) {
	const button, modifiers = 255, 0xff
	grab := xproto.GrabButtonChecked(c.x, false, c.root, 0, xproto.GrabModeAsync, xproto.GrabModeAsync, 0, 0, button, modifiers)
	note := c.property(c.root, inputAtom).words()
	if grab.Check() != nil {
		return nil, false
	}
	c.followNote(note)
	return func() {
		xproto.UngrabButton(c.x, button, c.root, modifiers)
		_ = c.sync()
	}, true
}

// claimInput waits for other Deskhand processes to finish sending.
func (c *conn) claimInput(ctx context.Context) (release func(), err error) {
	const patience = 10 * time.Second
	err = c.poll(ctx, patience, func() (ok bool) {
		release, ok = c.tryInput()
		return ok
	})
	if errors.Is(err, errPatience) {
		err = desktop.Errorf(desktop.Interrupted, "another Deskhand process is using the keyboard and pointer").WithHint("try again when it has finished")
	}
	return release, err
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
	if len(c.property(c.root, inputAtom).words()) == 0 || c.readyForInput() != nil {
		return
	}
	if release, ok := c.tryInput(); ok {
		release()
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
	var borrowed []loan
	for _, code := range note[2:] {
		borrowed = append(borrowed, loan{code: byte(code)})
	}
	_ = c.mapKeys(borrowed) // Keys that stay borrowed do no harm.
	c.removeNote()
}
