package x11

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/deskhand/deskhand/desktop"
)

// keysym is what a key means, as opposed to where it is.
type keysym = uint32

const (
	symLevel3   keysym = 0xfe03
	symTab      keysym = 0xff09
	symReturn   keysym = 0xff0d
	symNumLock  keysym = 0xff7f
	symF1       keysym = 0xffbe
	symShift    keysym = 0xffe1
	symControl  keysym = 0xffe3
	symCapsLock keysym = 0xffe5
	symAlt      keysym = 0xffe9
	symSuper    keysym = 0xffeb
)

// switchesLayout reports whether a symbol is ISO_Next_Group or one of its kin.
func switchesLayout(symbol keysym) bool { return symbol >= 0xfe06 && symbol <= 0xfe0f }

func symbolOfChar(char rune) (keysym, error) {
	const unicodeBase = 0x01000000
	switch {
	case char == '\n' || char == '\r':
		return symReturn, nil
	case char == '\t':
		return symTab, nil
	case unicode.IsControl(char) || !utf8.ValidRune(char):
		return 0, desktop.Errorf(desktop.InvalidArgument, "the text holds a control character that no key types").
			WithHint("send keys such as escape with `deskhand press`")
	case char <= unicode.MaxLatin1:
		return keysym(char), nil
	}
	return unicodeBase + keysym(char), nil
}

func symbolOfKey(name desktop.Key) (keysym, error) {
	if char, ok := name.Char(); ok {
		return symbolOfChar(char)
	}
	named := map[desktop.Key]keysym{
		"return": symReturn, "tab": symTab, "space": ' ', "delete": 0xff08, "forwarddelete": 0xffff, "escape": 0xff1b,
		"capslock": symCapsLock, "clear": 0xff0b, "help": 0xff6a, "insert": 0xff63, "menu": 0xff67,
		"home": 0xff50, "left": 0xff51, "up": 0xff52, "right": 0xff53, "down": 0xff54, "pageup": 0xff55, "pagedown": 0xff56, "end": 0xff57,
		"f1": symF1, "f2": symF1 + 1, "f3": symF1 + 2, "f4": symF1 + 3, "f5": symF1 + 4, "f6": symF1 + 5,
		"f7": symF1 + 6, "f8": symF1 + 7, "f9": symF1 + 8, "f10": symF1 + 9, "f11": symF1 + 10, "f12": symF1 + 11,
	}
	if symbol, ok := named[name]; ok {
		return symbol, nil
	}
	return 0, desktop.Errorf(desktop.InvalidArgument, "%q is not a key", name).WithHint("run `deskhand press --help` for the key names")
}

// keymap is the keyboard's layouts (groups), indexed by keycode.
type keymap struct {
	device byte
	types  []keyType
	keys   [256]key
}

// keyType says which modifiers choose which of a key's symbols.
type keyType struct {
	mask   byte
	levels []keyLevel
}

type keyLevel struct{ modifiers, level byte }

type key struct {
	exists    bool
	types     [4]byte
	groupInfo byte
	width     int
	symbols   []keysym
	// modifiers are the bits that holding the key sets.
	modifiers byte
}

// symbol is what a key means in a group with these modifier bits set, or 0.
func (m *keymap) symbol(code, group, modifiers byte) keysym {
	const clamp, redirect = 0x40, 0x80
	k := &m.keys[code]
	groups := k.groupInfo & 0x0f
	switch {
	case groups == 0:
		return 0
	case group < groups:
	case k.groupInfo&clamp != 0:
		group = groups - 1
	case k.groupInfo&redirect != 0:
		group = (k.groupInfo >> 4 & 3) % groups
	default:
		group %= groups
	}
	kind, level := m.types[k.types[group]], 0
	if at := slices.IndexFunc(kind.levels, func(l keyLevel) bool { return l.modifiers == modifiers&kind.mask }); at >= 0 {
		level = int(kind.levels[at].level)
	}
	if level >= k.width {
		return 0
	}
	return k.symbols[int(group)*k.width+level]
}

// modifierKey is a key that sets modifier bits. The zero value is no key.
type modifierKey struct{ code, bits byte }

// modifier finds the key for the first of symbols that the keyboard has.
func (m *keymap) modifier(group byte, symbols ...keysym) modifierKey {
	for _, symbol := range symbols {
		for code := range m.keys {
			if bits := m.keys[code].modifiers; bits != 0 && m.symbol(byte(code), group, 0) == symbol {
				return modifierKey{byte(code), bits}
			}
		}
	}
	return modifierKey{}
}

// stroke is a way to make a symbol.
type stroke struct{ code, group, modifiers byte }

// find looks for a symbol in the locked group and then in the others, on the
// main keys first, with one of the choices of modifier bits held.
func (m *keymap) find(symbol keysym, locked locks, choices []byte) (stroke, bool) {
	const groups = 4
	for offset := range byte(groups) {
		group := (locked.group + offset) % groups
		if !m.hasGroup(group) {
			continue
		}
		for code := range m.keys {
			if !slices.Contains(m.keys[code].symbols, symbol) {
				continue
			}
			for _, modifiers := range choices {
				if m.symbol(byte(code), group, modifiers|locked.modifiers) == symbol {
					return stroke{byte(code), group, modifiers}, true
				}
			}
		}
	}
	return stroke{}, false
}

func (m *keymap) hasGroup(group byte) bool {
	for code := range m.keys {
		if m.keys[code].groupInfo&0x0f > group {
			return true
		}
	}
	return false
}

// spare lists the keycodes that mean nothing, and so can be borrowed.
func (m *keymap) spare() []byte {
	var codes []byte
	// Keycode 8 is the kernel's "no key", which some programs drop.
	for code := 9; code < len(m.keys); code++ {
		k := &m.keys[code]
		if k.exists && k.modifiers == 0 && !slices.ContainsFunc(k.symbols, func(s keysym) bool { return s != 0 }) {
			codes = append(codes, byte(code))
		}
	}
	return codes
}
