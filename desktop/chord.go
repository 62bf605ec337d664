package desktop

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Modifiers is a set of modifier keys.
type Modifiers uint8

// The modifiers.
const (
	Control Modifiers = 1 << iota
	// Alt is Option on macOS.
	Alt
	Shift
	// Command is Super on Linux.
	Command
	Fn
)

// modifierNames holds the spellings of each modifier, in bit order.
var modifierNames = [][]string{
	{"ctrl", "control"},
	{"alt", "option", "opt"},
	{"shift"},
	{"cmd", "command", "super", "meta", "win"},
	{"fn"},
}

// Names spells each modifier in m.
func (m Modifiers) Names() []string {
	var names []string
	for bit, spellings := range modifierNames {
		if m&(1<<bit) != 0 {
			names = append(names, spellings[0])
		}
	}
	return names
}

// ParseModifiers reads modifier names in any case, with "mod" standing for mod.
func ParseModifiers(names []string, mod Modifiers) (Modifiers, error) {
	var set Modifiers
	for _, name := range names {
		name = strings.ToLower(strings.TrimSpace(name))
		one := mod
		if name != "mod" {
			bit := slices.IndexFunc(modifierNames, func(s []string) bool { return slices.Contains(s, name) })
			if bit < 0 {
				return 0, Errorf(InvalidArgument, "%q is not a modifier", name).WithHint("use ctrl, alt, shift, cmd, fn or mod")
			}
			one = 1 << bit
		}
		if set&one != 0 {
			return 0, Errorf(InvalidArgument, "the modifier %q is given twice", name).WithHint("name each modifier once")
		}
		set |= one
	}
	return set, nil
}

// Key is one of [NamedKeys], or a single lower-case character that stands for
// the key which types it in the current layout.
type Key string

// NamedKeys are the keys that type no character, and space. As on a Mac
// keyboard, "delete" erases backwards and "forwarddelete" forwards.
var NamedKeys = []Key{
	"return", "tab", "space", "delete", "forwarddelete", "escape", "capslock", "clear", "help", "insert", "menu",
	"home", "end", "pageup", "pagedown", "left", "right", "up", "down",
	"f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "f11", "f12",
}

var keyAliases = map[string]Key{
	"enter": "return", "esc": "escape", "backspace": "delete", "del": "delete", "spacebar": "space",
	"arrowleft": "left", "arrowright": "right", "arrowup": "up", "arrowdown": "down",
	"equal": "=", "minus": "-", "plus": "+", "leftbracket": "[", "rightbracket": "]", "quote": "'",
	"semicolon": ";", "backslash": `\`, "comma": ",", "slash": "/", "period": ".", "grave": "`",
}

// Char is the character that k stands for, if it is not a named key.
func (k Key) Char() (rune, bool) {
	char, size := utf8.DecodeRuneInString(string(k))
	return char, size > 0 && size == len(k)
}

// Chord is a key pressed with modifiers.
type Chord struct {
	Modifiers Modifiers
	Key       Key
}

// String spells c so that [ParseChord] reads it back.
func (c Chord) String() string {
	return strings.Join(append(c.Modifiers.Names(), string(c.Key)), "+")
}

// Types reports whether c enters a character, which makes it private text.
func (c Chord) Types() bool {
	_, isChar := c.Key.Char()
	return (isChar || c.Key == "space") && c.Modifiers&(Control|Command) == 0
}

// ParseChord reads modifiers and one key joined by "+", such as "mod+shift+t".
func ParseChord(text string, mod Modifiers) (Chord, error) {
	var modifiers []string
	name := strings.ToLower(strings.TrimSpace(text))
	// The last character is never the separator, so "ctrl++" names the plus key.
	if cut := strings.LastIndex(name[:max(len(name)-1, 0)], "+"); cut >= 0 {
		modifiers, name = strings.Split(name[:cut], "+"), strings.TrimSpace(name[cut+1:])
	}
	set, err := ParseModifiers(modifiers, mod)
	if err != nil {
		return Chord{}, err
	}
	if char, ok := Key(name).Char(); ok && unicode.IsPrint(char) && char != utf8.RuneError {
		return Chord{set, Key(name)}, nil
	}
	name = strings.ReplaceAll(name, "_", "")
	if key, ok := keyAliases[name]; ok {
		return Chord{set, key}, nil
	}
	if slices.Contains(NamedKeys, Key(name)) {
		return Chord{set, Key(name)}, nil
	}
	return Chord{}, Errorf(InvalidArgument, "%q is not a chord", text).
		WithHint("join modifiers and one key with +, as in mod+shift+t, return or f5; use `type` for text and `click` for a button")
}
