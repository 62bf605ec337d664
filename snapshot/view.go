// Package snapshot keeps what agents were shown, under IDs that only the host
// which made them will honour.
package snapshot

import (
	"iter"
	"strconv"
	"strings"
	"unsafe"

	"github.com/deskhand/deskhand/desktop"
)

// ElementID names an element in replies. 0 is none.
type ElementID uint64

func (id ElementID) String() string { return "e" + strconv.FormatUint(uint64(id), 10) }

// MarshalText spells the ID as "e12".
func (id ElementID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// UnmarshalText reads "e12".
func (id *ElementID) UnmarshalText(text []byte) error {
	parsed, ok := ParseElementID(string(text))
	if !ok {
		return desktop.Errorf(desktop.InvalidArgument, "%s is not an element ID", desktop.Quote(string(text))).
			WithHint("use an ID such as e12 from `deskhand see`")
	}
	*id = parsed
	return nil
}

// ParseElementID reads "e12". Only that exact spelling is an ID, so that a
// label such as the cell "E12" is not taken for one.
func ParseElementID(text string) (ElementID, bool) {
	digits, ok := strings.CutPrefix(text, "e")
	n, err := strconv.ParseUint(digits, 10, 64)
	return ElementID(n), ok && err == nil && digits[0] != '0'
}

// Element is one thing that a person could see or use.
type Element struct {
	// ID is 0 for a Folded element.
	ID     ElementID
	Handle desktop.Handle
	Window desktop.WindowID
	// Parent is an index into the view's elements, or -1 for a window.
	Parent int
	Depth  int

	Role       desktop.Role
	NativeRole string
	Name       string
	Value      string
	// ValueLength is the length of a text of which Value is only a part.
	ValueLength int
	Range       *desktop.Range
	State       desktop.State
	Bounds      desktop.Rect
	// Before and After count the children that are scrolled out of view.
	Before, After int

	// Context is the text that the element's row, item or card starts with, and
	// Container is that row. Container is empty when the text is only beside it.
	Context   string
	Container desktop.Handle
	// Folded marks an element that is not shown but can be named by its label,
	// as an empty cell can.
	Folded bool
	// Blocked marks an element behind a modal dialog.
	Blocked bool
}

// Describe names an element as replies do: its ID, role and name.
func (e *Element) Describe() string {
	text := string(e.Role)
	if e.ID != 0 {
		text = e.ID.String() + " " + text
	}
	if e.Name != "" {
		text += " " + desktop.QuoteWithin(e.Name, 100)
	}
	return text
}

// View is one reading of a window with its menus and dialogs. It does not
// change once it has its IDs.
type View struct {
	// Windows holds the window that was asked for, then the others front to
	// back. It is empty for a capture of the screen.
	Windows []desktop.Window
	// Elements are in reading order, each followed by those under it.
	Elements []Element
	// Partial says why the view can back no action. Gap says what it lacks.
	Partial, Gap string
	// Hash is equal for views that show the same.
	Hash uint64
}

// Window is the window that was asked for.
func (v *View) Window() desktop.Window {
	if len(v.Windows) == 0 {
		return desktop.Window{}
	}
	return v.Windows[0]
}

// WindowByID finds one of the view's windows.
func (v *View) WindowByID(id desktop.WindowID) (desktop.Window, bool) {
	return desktop.FindWindow(v.Windows, id)
}

// All yields every element. A nil view has none.
func (v *View) All() iter.Seq[*Element] {
	return func(yield func(*Element) bool) {
		if v == nil {
			return
		}
		for i := range v.Elements {
			if !yield(&v.Elements[i]) {
				return
			}
		}
	}
}

// First finds the first element that matches, or nil.
func (v *View) First(matches func(*Element) bool) *Element {
	for e := range v.All() {
		if matches(e) {
			return e
		}
	}
	return nil
}

// ByHandle finds the element of a native object, or nil.
func (v *View) ByHandle(h desktop.Handle) *Element {
	return v.First(func(e *Element) bool { return e.Handle == h })
}

// Ancestors yields the elements above e, nearest first.
func (v *View) Ancestors(e *Element) iter.Seq[*Element] {
	return func(yield func(*Element) bool) {
		for e.Parent >= 0 {
			if e = &v.Elements[e.Parent]; !yield(e) {
				return
			}
		}
	}
}

// Focus is the element that has the keyboard, or nil. Toolkits also mark the
// containers around it, so it is the innermost in the frontmost window.
func (v *View) Focus() *Element {
	var focus *Element
	for e := range v.All() {
		if e.State.Has(desktop.Focused) && !e.Blocked && (focus == nil || e.Window == focus.Window && e.Depth > focus.Depth) {
			focus = e
		}
	}
	return focus
}

// size is about the memory that the view holds, in bytes.
func (v *View) size() int {
	if v == nil {
		return 0
	}
	size := len(v.Windows)*int(unsafe.Sizeof(desktop.Window{})) + cap(v.Elements)*int(unsafe.Sizeof(Element{}))
	for e := range v.All() {
		size += len(e.Handle) + len(e.Name) + len(e.Value)
	}
	return size
}
