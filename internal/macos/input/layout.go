package input

import (
	"context"
	"unicode"

	"github.com/deskhand/deskhand/internal/macos/native"
)

// stroke is a key with the flags that make it type some character.
type stroke = native.FixedKey

// layout maps characters to keys. Key codes are positions: the key that is A in
// the US is Q in France, so guessing would turn Select All into Quit.
type layout struct {
	plain map[rune]stroke
	// command holds what the keys mean with Command down, which differs in
	// layouts such as Dvorak - QWERTY.
	command map[rune]stroke
}

func readLayout(ctx context.Context, frameworks *native.Frameworks) (layout, error) {
	return native.OnMain(ctx, frameworks, func(s *native.Scope) (layout, error) {
		carbon, err := s.Carbon()
		if err != nil {
			return layout{}, err
		}
		// A process's first key event reaches into the main-thread-only layout API.
		s.Own(s.CGEventCreateKeyboardEvent(0, 0, true))

		l := layout{map[rune]stroke{}, map[rune]stroke{}}
		// Under a non-Latin layout, shortcuts follow the ASCII-capable one.
		for i, copySource := range []func() native.Ref{
			carbon.TISCopyCurrentKeyboardLayoutInputSource, carbon.TISCopyCurrentASCIICapableKeyboardLayoutInputSource,
		} {
			source := s.Own(copySource())
			if source == 0 {
				continue
			}
			data := s.Bytes(carbon.TISGetInputSourceProperty(source, carbon.LayoutData))
			if len(data) == 0 {
				continue
			}
			if i == 0 {
				fill(l.plain, carbon, data, 0, 0)
				fill(l.plain, carbon, data, native.LayoutShift, native.FlagShift)
			}
			fill(l.command, carbon, data, native.LayoutCommand, 0)
			fill(l.command, carbon, data, native.LayoutShift, native.FlagShift)
		}
		return l, nil
	})
}

// fill adds the characters that the keys type with modifiers. Dead keys type none.
func fill(keys map[rune]stroke, carbon *native.Carbon, data []byte, modifiers uint32, flags uint64) {
	// The codes after the main block belong to the keypad and to named keys.
	const lastMainKey = 50
	keyboard := uint32(carbon.LMGetKbdType())
	for code := range uint16(lastMainKey + 1) {
		var dead uint32
		var count uint64
		var units [4]uint16
		status := carbon.UCKeyTranslate(&data[0], code, native.KeyActionDown, modifiers, keyboard, 0, &dead, uint64(len(units)), &count, &units[0])
		char := rune(units[0])
		if _, taken := keys[char]; status == 0 && count == 1 && unicode.IsPrint(char) && !taken {
			keys[char] = stroke{Code: code, Flags: flags}
		}
	}
}
