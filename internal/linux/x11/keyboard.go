package x11

import (
	"slices"
	"unicode"

	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"github.com/deskhand/deskhand/desktop"
)

// keyboard is the X keyboard for the length of one gesture.
type keyboard struct {
	c *conn
	*keymap
	// found is what to leave locked; plain is found less whatever would change
	// a key's meaning; locked is what the server has now.
	found, plain, locked locks

	control, alt, super, shift, level3 modifierKey
	// down are the modifier keys that we hold.
	down []modifierKey
	// pinned are modifier bits that we hold by locking them.
	pinned byte
	loans  []loan
}

// loan is a spare keycode that means these symbols, without and with Shift.
type loan struct {
	code    byte
	symbols [2]keysym
}

func (c *conn) fake(event, detail byte) { xtest.FakeInput(c.x, event, detail, 0, 0, 0, 0, 0) }

// takeKeyboard reads the keymap and clears modifiers that somebody else holds.
func (c *conn) takeKeyboard() (*keyboard, error) {
	var (
		readMap   func() (*keymap, error)
		readState func() (keyboardState, error)
	)
	c.batch(func() { readMap, readState = c.askKeymap(), c.askKeyboardState() })
	m, err := readMap()
	if err != nil {
		return nil, err
	}
	state, err := readState()
	if err != nil {
		return nil, err
	}
	if state.held {
		// They are not pressed again afterwards: had the person let go meanwhile,
		// they would be stuck.
		c.releaseKeys(func(code byte) bool { return m.keys[code].modifiers != 0 })
		if state, err = c.askKeyboardState()(); err != nil {
			return nil, err
		}
	}
	if state.held {
		return nil, desktop.Errorf(desktop.Interrupted, "somebody is holding a modifier key").WithHint("try again once the keyboard is free")
	}
	if state.latched {
		c.setLocks(state.locks)
	}
	group := state.locks.group
	return &keyboard{
		c: c, keymap: m, found: state.locks, locked: state.locks,
		plain:   locks{modifiers: state.locks.modifiers & m.modifier(group, symNumLock).bits, group: group},
		control: m.modifier(group, symControl, symControl+1), alt: m.modifier(group, symAlt, symAlt+1),
		super: m.modifier(group, symSuper, symSuper+1), shift: m.modifier(group, symShift, symShift+1),
		level3: m.modifier(group, symLevel3),
	}, nil
}

// releaseKeys lets go of the chosen keys among those that are down.
func (c *conn) releaseKeys(chosen func(code byte) bool) {
	down, err := xproto.QueryKeymap(c.x).Reply()
	if err != nil {
		return
	}
	for code := range 256 {
		if down.Keys[code/8]&(1<<(code%8)) != 0 && chosen(byte(code)) {
			c.fake(xproto.KeyRelease, byte(code))
		}
	}
}

// bits translates modifiers for this keyboard.
func (k *keyboard) bits(modifiers desktop.Modifiers) (byte, error) {
	var bits byte
	for modifier, key := range map[desktop.Modifiers]modifierKey{
		desktop.Control: k.control, desktop.Alt: k.alt, desktop.Shift: k.shift, desktop.Command: k.super, desktop.Fn: {},
	} {
		if modifiers&modifier == 0 {
			continue
		}
		if key.bits == 0 {
			return 0, desktop.Errorf(desktop.Unsupported, "this keyboard has no %s key", modifier.Names()[0]).WithHint("use a chord without it")
		}
		bits |= key.bits
	}
	return bits, nil
}

// hold makes exactly these modifier bits and this group the keyboard's state.
func (k *keyboard) hold(bits, group byte) {
	var have byte
	for i, key := range slices.Backward(k.down) {
		if key.bits&bits == 0 {
			k.c.fake(xproto.KeyRelease, key.code)
			k.down = slices.Delete(k.down, i, i+1)
		} else {
			have |= key.bits
		}
	}
	k.pinned &= bits
	k.lock(locks{k.plain.modifiers | k.pinned, group})
	for _, key := range []modifierKey{k.control, k.alt, k.super, k.shift, k.level3} {
		if key.bits&bits&^(have|k.pinned) == 0 {
			continue
		}
		// Where Alt+Shift or the like switches layouts, the second key would do that
		// and not modify.
		if switchesLayout(k.symbol(key.code, group, have|k.locked.modifiers)) {
			k.pinned |= key.bits
			k.lock(locks{k.plain.modifiers | k.pinned, group})
			continue
		}
		k.c.fake(xproto.KeyPress, key.code)
		k.down, have = append(k.down, key), have|key.bits
	}
}

func (k *keyboard) lock(want locks) {
	if want != k.locked {
		k.c.setLocks(want)
		k.locked = want
	}
}

// strokeFor finds a symbol in the layouts or among the loans.
func (k *keyboard) strokeFor(symbol keysym) (stroke, bool) {
	for _, l := range k.loans {
		if level := slices.Index(l.symbols[:], symbol); level >= 0 {
			return stroke{l.code, k.plain.group, byte(level) * k.shift.bits}, true
		}
	}
	return k.inLayout(symbol)
}

func (k *keyboard) inLayout(symbol keysym) (stroke, bool) {
	return k.find(symbol, k.plain, []byte{0, k.shift.bits, k.level3.bits, k.shift.bits | k.level3.bits})
}

// planLoans gives spare keycodes to as many of the coming symbols as fit, of
// those that no layout has. Characters share them in pairs.
func (k *keyboard) planLoans(coming []step) []loan {
	var loans []loan
	spare, planned, halfFree := k.spare(), map[keysym]bool{0: true}, -1
	for _, s := range coming {
		if planned[s.symbol] {
			continue
		}
		planned[s.symbol] = true
		if _, ok := k.inLayout(s.symbol); ok {
			continue
		}
		// A chord's key must not need Shift, so it has a keycode to itself.
		shares := s.Kind == desktop.EventChar && k.shift.bits != 0
		switch {
		case shares && halfFree >= 0:
			loans[halfFree].symbols[1], halfFree = s.symbol, -1
		case len(loans) == len(spare):
			return loans
		default:
			if shares {
				halfFree = len(loans)
			}
			loans = append(loans, loan{spare[len(loans)], [2]keysym{s.symbol, s.symbol}})
			if char, ok := s.Key.Char(); ok && s.Kind == desktop.EventKey {
				loans[len(loans)-1].symbols[1], _ = symbolOfChar(unicode.ToUpper(char))
			}
		}
	}
	return loans
}

// lend replaces the loans. The app must have read every key sent under the old ones.
func (k *keyboard) lend(loans []loan) error {
	changes := slices.Clone(loans)
	for _, old := range k.loans[min(len(loans), len(k.loans)):] {
		changes = append(changes, loan{code: old.code})
	}
	if err := k.c.mapKeys(changes); err != nil {
		return desktop.Errorf(desktop.InteractionFailed, "the X server refused a change to the keymap: %w", err).
			WithHint("enter the text with `deskhand set-value` or `deskhand paste`")
	}
	k.loans = loans
	return nil
}
