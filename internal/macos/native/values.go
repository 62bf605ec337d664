package native

import (
	"bytes"
	"unicode/utf16"
	"unsafe"
)

// The readers here take any object, or NULL, and give the zero value for one of
// another type: apps put anything into any attribute, and the accessors of Core
// Foundation do not check. The scope owns whatever the makers return.

func (s *Scope) is(ref Ref, kind uint64) bool { return ref != 0 && s.CFGetTypeID(ref) == kind }

// IsElement reports whether ref is an AXUIElement.
func (s *Scope) IsElement(ref Ref) bool { return s.is(ref, s.types.element) }

// Units reads a plain or attributed string as UTF-16.
func (s *Scope) Units(ref Ref) []uint16 {
	if ref == 0 {
		return nil
	}
	switch s.CFGetTypeID(ref) {
	case s.types.text:
	case s.types.richText:
		ref = s.CFAttributedStringGetString(ref)
	default:
		return nil
	}
	units := make([]uint16, s.CFStringGetLength(ref))
	if len(units) > 0 {
		s.CFStringGetCharacters(ref, Range{0, int64(len(units))}, &units[0])
	}
	return units
}

// Text reads a plain or attributed string.
func (s *Scope) Text(ref Ref) string { return string(utf16.Decode(s.Units(ref))) }

// Number reads a number, or a boolean as 0 or 1.
func (s *Scope) Number(ref Ref) (value float64, ok bool) {
	if ref == 0 {
		return 0, false
	}
	switch s.CFGetTypeID(ref) {
	case s.types.number:
		s.CFNumberGetValue(ref, numberFloat64, unsafe.Pointer(&value))
	case s.types.boolean:
		if s.CFBooleanGetValue(ref) {
			value = 1
		}
	default:
		return 0, false
	}
	return value, true
}

// Int reads a whole number.
func (s *Scope) Int(ref Ref) int {
	value, _ := s.Number(ref)
	return int(value)
}

// Bool reads a boolean or a number.
func (s *Scope) Bool(ref Ref) bool { return s.Int(ref) != 0 }

// List reads an array. Its items live as long as it does.
func (s *Scope) List(ref Ref) []Ref {
	if !s.is(ref, s.types.array) {
		return nil
	}
	items := make([]Ref, s.CFArrayGetCount(ref))
	if len(items) > 0 {
		s.CFArrayGetValues(ref, Range{0, int64(len(items))}, &items[0])
	}
	return items
}

// Entry reads one value of a dictionary.
func (s *Scope) Entry(dictionary, key Ref) Ref {
	if !s.is(dictionary, s.types.dictionary) {
		return 0
	}
	return s.CFDictionaryGetValue(dictionary, key)
}

// Bytes copies data.
func (s *Scope) Bytes(ref Ref) []byte {
	if !s.is(ref, s.types.data) {
		return nil
	}
	return bytes.Clone(unsafe.Slice(s.CFDataGetBytePtr(ref), s.CFDataGetLength(ref)))
}

// Boxed is the types that an AXValue can hold; int32 is an AXError.
type Boxed interface{ Point | Size | Range | int32 }

func kindOf[T Boxed](value T) uint32 {
	switch any(value).(type) {
	case Point:
		return AXPoint
	case Size:
		return AXSize
	case Range:
		return AXRange
	default:
		return AXError
	}
}

// Unbox reads an AXValue.
func Unbox[T Boxed](s *Scope, ref Ref) (value T, ok bool) {
	ok = s.is(ref, s.types.axValue) && s.AXValueGetValue(ref, kindOf(value), unsafe.Pointer(&value))
	return value, ok
}

// Box makes an AXValue.
func Box[T Boxed](s *Scope, value T) Ref {
	return s.Own(s.AXValueCreate(kindOf(value), unsafe.Pointer(&value)))
}

func (s *Scope) createString(text string) Ref {
	// The spare unit keeps the pointer valid for an empty text.
	units := append(utf16.Encode([]rune(text)), 0)
	return s.CFStringCreateWithCharacters(0, &units[0], int64(len(units)-1))
}

// NewString makes a string.
func (s *Scope) NewString(text string) Ref { return s.Own(s.createString(text)) }

// Name gives a constant string, such as an attribute's name, made only once.
func (s *Scope) Name(text string) Ref {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.names[text] == 0 {
		s.names[text] = s.createString(text)
	}
	return s.names[text]
}

// NewArray makes an array.
func (s *Scope) NewArray(items ...Ref) Ref {
	return s.Own(s.CFArrayCreate(0, unsafe.SliceData(items), int64(len(items)), s.ArrayCallbacks))
}

// NewDictionary makes a dictionary from keys and as many values.
func (s *Scope) NewDictionary(keys, values []Ref) Ref {
	return s.Own(s.CFDictionaryCreate(0, unsafe.SliceData(keys), unsafe.SliceData(values), int64(len(keys)), s.KeyCallbacks, s.ValueCallbacks))
}

// NewFloat makes a number.
func (s *Scope) NewFloat(value float64) Ref {
	return s.Own(s.CFNumberCreate(0, numberFloat64, unsafe.Pointer(&value)))
}

// NewInt makes a whole number.
func (s *Scope) NewInt(value int64) Ref {
	return s.Own(s.CFNumberCreate(0, numberInt64, unsafe.Pointer(&value)))
}

// NewData makes data from a copy of content.
func (s *Scope) NewData(content []byte) Ref {
	return s.Own(s.CFDataCreate(0, unsafe.SliceData(content), int64(len(content))))
}
