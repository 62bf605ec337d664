package x11

import (
	"slices"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"github.com/deskhand/deskhand/desktop"
)

// The XKB requests in use. xgb has no binding for the extension, and the core
// protocol can neither show groups and levels exactly nor set a lock.
const (
	xkbUseExtension   = 0
	xkbGetState       = 4
	xkbLatchLockState = 5
	xkbGetMap         = 8
	xkbSetMap         = 9

	coreKeyboard = uint16(0x100)
)

func (c *conn) xkb(request byte, hasReply bool, fields ...any) *xgb.Cookie {
	return c.request("XKEYBOARD", request, hasReply, fields...)
}

// readyForInput checks for the extensions that real input needs, and opens XKB.
func (c *conn) readyForInput() error {
	err := c.hasInputExtensions()
	if err == nil {
		c.xkb(xkbUseExtension, true, uint16(1), uint16(0))
	}
	return err
}

func (c *conn) hasInputExtensions() error {
	for _, name := range []string{"XTEST", "XKEYBOARD", "SYNC"} {
		if !c.has(name) {
			return desktop.Errorf(desktop.Unsupported, "this X server has no %s extension, so it takes no input from programs", name).
				WithHint("enable the extension, or use a private desktop: `deskhand desktop start NAME`")
		}
	}
	return nil
}

// locks is the part of the keyboard's state that lasts with no key down.
type locks struct{ modifiers, group byte }

type keyboardState struct {
	locks locks
	// held says that a key which is down changes what other keys mean.
	held    bool
	latched bool
}

func (c *conn) askKeyboardState() func() (keyboardState, error) {
	cookie := c.xkb(xkbGetState, true, coreKeyboard)
	return func() (keyboardState, error) {
		reply, err := cookie.Reply()
		if err != nil {
			return keyboardState{}, err
		}
		return keyboardState{
			locks:   locks{modifiers: reply[11], group: reply[13]},
			held:    reply[9] != 0 || xgb.Get16(reply[14:]) != 0,
			latched: reply[10] != 0 || xgb.Get16(reply[16:]) != 0,
		}, nil
	}
}

// setLocks also clears whatever is latched.
func (c *conn) setLocks(l locks) {
	const all, none = byte(0xff), byte(0)
	c.xkb(xkbLatchLockState, false, coreKeyboard, all, l.modifiers, true, l.group, all, none, none, true, int16(0))
}

func (c *conn) askKeymap() func() (*keymap, error) {
	const typesSymbolsAndModifiers = uint16(1 | 2 | 4)
	// The server shows the keymap of the device that was used last. A release of
	// a key that is up makes that the XTEST device, and reaches no window.
	c.fake(xproto.KeyRelease, byte(c.setup.MinKeycode))
	cookie := c.xkb(xkbGetMap, true, coreKeyboard, typesSymbolsAndModifiers, [20]byte{})
	return func() (*keymap, error) {
		reply, err := cookie.Reply()
		if err != nil {
			return nil, err
		}
		return parseKeymap(reply), nil
	}
}

// parseKeymap reads a GetMap reply.
func parseKeymap(reply []byte) *keymap {
	typeCount, firstKey, keyCount, modifierCount := reply[15], int(reply[17]), int(reply[20]), reply[33]
	m, rest := &keymap{device: reply[1]}, reply[40:]
	for range typeCount {
		kind, entries, preserves := keyType{mask: rest[0]}, int(rest[5]), rest[6] != 0
		for entry := range slices.Chunk(rest[8:8+8*entries], 8) {
			if entry[0] != 0 {
				kind.levels = append(kind.levels, keyLevel{modifiers: entry[1], level: entry[2]})
			}
		}
		if rest = rest[8+8*entries:]; preserves {
			rest = rest[4*entries:]
		}
		m.types = append(m.types, kind)
	}
	for code := firstKey; code < firstKey+keyCount; code++ {
		end := 8 + 4*int(xgb.Get16(rest[6:]))
		m.keys[code] = key{exists: true, types: [4]byte(rest), groupInfo: rest[4], width: int(rest[5]), symbols: words(rest[8:end])}
		rest = rest[end:]
	}
	for pair := range slices.Chunk(rest[:2*int(modifierCount)], 2) {
		m.keys[pair[0]].modifiers = pair[1]
	}
	return m
}

// mapKeys gives keycodes new meanings, or none. It is one request, because each
// makes every running program reload the keymap. It names the master keyboard,
// and so spares the real ones.
func (c *conn) mapKeys(loans []loan) error {
	if len(loans) == 0 {
		return nil
	}
	// The request covers a range, so the keys in between go back as they are now.
	m, err := c.askKeymap()()
	if err != nil {
		return err
	}
	const twoLevels, symbolsOnly = 1, uint16(2)
	first, last := loans[0].code, loans[0].code
	for _, l := range loans {
		first, last = min(first, l.code), max(last, l.code)
		m.keys[l.code] = key{}
		if l.symbols[0] != 0 {
			m.keys[l.code] = key{types: [4]byte{twoLevels}, groupInfo: 1, width: 2, symbols: l.symbols[:]}
		}
	}
	var (
		maps  []byte
		total int
	)
	for _, k := range m.keys[first : int(last)+1] {
		maps = append(maps, pack(k.types, k.groupInfo, byte(k.width), uint16(len(k.symbols)), k.symbols)...)
		total += len(k.symbols)
	}
	return c.xkb(xkbSetMap, false, uint16(m.device), symbolsOnly, uint16(0), c.setup.MinKeycode, c.setup.MaxKeycode,
		[2]byte{}, first, last-first+1, uint16(total), [18]byte{}, maps).Check()
}
