package native

import "github.com/deskhand/deskhand/desktop"

// FixedKey is a key that has the same code in every layout.
type FixedKey struct {
	Code uint16
	// Flags are what a real keyboard sends with it. System shortcuts need them.
	Flags uint64
}

// FixedKeys gives the named keys that a Mac has.
func FixedKeys() map[desktop.Key]FixedKey {
	const arrow = FlagFn | FlagKeypad
	return map[desktop.Key]FixedKey{
		"return": {36, 0}, "tab": {48, 0}, "space": {49, 0}, "delete": {51, 0}, "escape": {53, 0}, "menu": {110, 0},
		"clear": {71, FlagFn}, "help": {114, FlagFn}, "forwarddelete": {117, FlagFn},
		"home": {115, FlagFn}, "end": {119, FlagFn}, "pageup": {116, FlagFn}, "pagedown": {121, FlagFn},
		"left": {123, arrow}, "right": {124, arrow}, "down": {125, arrow}, "up": {126, arrow},
		"f1": {122, FlagFn}, "f2": {120, FlagFn}, "f3": {99, FlagFn}, "f4": {118, FlagFn},
		"f5": {96, FlagFn}, "f6": {97, FlagFn}, "f7": {98, FlagFn}, "f8": {100, FlagFn},
		"f9": {101, FlagFn}, "f10": {109, FlagFn}, "f11": {103, FlagFn}, "f12": {111, FlagFn},
	}
}

// KeyNamed is the named key with this code, or empty.
func KeyNamed(code uint16) desktop.Key {
	for name, key := range FixedKeys() {
		if key.Code == code {
			return name
		}
	}
	return ""
}
