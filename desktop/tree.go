package desktop

import (
	"context"
	"iter"
	"math"
	"strconv"
	"time"
)

// Handle names one native accessibility object. Two reads of the same object
// give equal handles, and a handle never comes to name another object.
type Handle string

// State is a set of facts about an element. The zero value is an ordinary,
// enabled, visible element.
type State uint32

// The states.
const (
	Disabled State = 1 << iota
	Focused
	Selected
	Checked
	Mixed
	Expanded
	Collapsed
	// Editable marks text or a value that a person can change.
	Editable
	// Secure marks a password field. Its Value and selection stay empty.
	Secure
	// Modal marks a dialog or sheet that blocks the rest of its window.
	Modal
	// Offscreen marks an element that is scrolled out of view.
	Offscreen
	// HasMenu marks a menu item that opens a further menu.
	HasMenu
	// Checkable marks a menu item, row or cell that has a check mark.
	Checkable
	// Busy marks content that is still loading.
	Busy
	// NeedsFront qualifies Disabled: the app is in the background, and that
	// alone may be the cause.
	NeedsFront
)

// Has reports whether s holds any of the states in o.
func (s State) Has(o State) bool { return s&o != 0 }

// Range is the numeric value of a slider, spin button, scroll bar or progress bar.
type Range struct {
	Min, Max, Current float64
	// Step is the smallest change, or 0 if unknown.
	Step float64
}

// FormatNumber spells a Range's number. Seven digits hide the error of
// toolkits that store a float32.
func FormatNumber(number float64) string {
	if number != math.Trunc(number) {
		number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'g', 7, 64), 64)
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}

// MaxValueLength is the most characters of a text that a [Node] carries.
const MaxValueLength = 4000

// Node is one element of an accessibility tree. A node is never changed once
// a backend has returned it.
type Node struct {
	Handle     Handle
	Role       Role
	NativeRole string
	// Name is what a person would call it; for static text, the text.
	Name        string
	Description string
	// Value is the text of a field, the choice of a combo box, or a number.
	Value string
	// ValueLength counts the characters of the whole text when Value holds
	// only a part of it, and is otherwise 0.
	ValueLength int
	Range       *Range
	// Shortcut is a menu item's chord, as [Chord.String] spells it.
	Shortcut string
	State    State
	// Bounds is empty when the toolkit does not say.
	Bounds   Rect
	Children []*Node
	// Before and After count the children that were left unread because they
	// are out of view, on either side of those in Children.
	Before, After int
}

// All yields n and everything under it, in reading order.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, child := range n.Children {
		if !child.walk(yield) {
			return false
		}
	}
	return true
}

// Tree is one read of a window.
type Tree struct {
	Root *Node
	// Partial says why the tree cannot be shown to be this very window's. Such
	// a tree can be read but backs no action. It is empty for an exact pairing.
	Partial string
	// Gap says what is missing from the tree and how to get it, or is empty.
	Gap string
	// Lag is how long after a change the tree may still show the state before it.
	Lag time.Duration
}

// ReadOptions shape a read. The zero value reads what a person could see.
type ReadOptions struct {
	// Root reads this element's subtree in place of the window's.
	Root Handle
	// Offscreen includes what is scrolled out of view. Closed menus and hidden
	// pages stay out.
	Offscreen bool
	// MaxNodes ends the read early, with a Gap. 0 is no limit.
	MaxNodes int
	// WebFocus lets the backend focus a web view to wake its tree.
	WebFocus bool
}

// TextRange is a span of text, counted in Unicode code points.
type TextRange struct {
	Start, End int
}

// Text is the whole content of a text element.
type Text struct {
	Content string
	// Selection is empty and at the caret when nothing is selected.
	Selection TextRange
}

// Reader reads accessibility trees. Reading changes nothing on the desktop.
//
// A window without a tree is [AccessibilityIncomplete], with the reason and
// the remedy. A hung app is [AppNotResponding], within two seconds. A handle
// whose object is gone is [ElementNotFound].
type Reader interface {
	ReadTree(ctx context.Context, w Window, opts ReadOptions) (*Tree, error)
	// ReadElement reads one element anew, without its children.
	ReadElement(ctx context.Context, w Window, h Handle) (*Node, error)
	// ReadActions lists the native names of what [VerbNamed] can perform.
	ReadActions(ctx context.Context, w Window, h Handle) ([]string, error)
	// ReadText answers [Unsupported] for a secure field.
	ReadText(ctx context.Context, w Window, h Handle) (Text, error)
}

// Fields is a way to check and replace a text in the fewest calls. What it reads
// may be crude, as for rich text, so only an answer that is as expected counts.
type Fields interface {
	// ReadField gives the Name, Value and State of a text field that is showing.
	// It answers [Unsupported] where it has no such way.
	ReadField(ctx context.Context, w Window, h Handle) (*Node, error)
	// SetField is [VerbSetText] for a field that ReadField has just given. It reads the
	// value back, which is "" if that fails.
	SetField(ctx context.Context, w Window, field *Node, text string) (value string, err error)
}

// Menus reads menus whether they are open or closed.
type Menus interface {
	// MenuItems lists the entries of parent, without their own children and
	// without wrappers. The parent is a menu item that HasMenu, a combo box,
	// or "" for the menu bar of w. A menu that is filled only when it opens
	// may be empty. For an app that has no window, only w.App is set.
	MenuItems(ctx context.Context, w Window, parent Handle) ([]*Node, error)
}

// HitTester finds what a window draws on top at a point.
type HitTester interface {
	// ElementsAt lists the element at p and then its ancestors. It is empty
	// where the toolkit cannot be trusted to know.
	ElementsAt(ctx context.Context, w Window, p Point) ([]Handle, error)
}

// Revisions can show that a window has not changed. Without it, every window is
// read afresh.
type Revisions interface {
	// Revision gives a mark that is equal to an earlier one only if nothing in
	// w's tree has changed between the two calls. It reports false when that
	// cannot be known.
	Revision(ctx context.Context, w Window) (Revision, bool)
}

// Revision holds two independent counts of a window's changes.
type Revision struct{ Events, Paints uint64 }

// Watcher tells when a window is worth reading again.
type Watcher interface {
	// Watch signals on the channel, without blocking, when w's app or the set
	// of windows may have changed. It is listening when it returns and stops
	// with ctx. Toolkits drop events, so silence proves nothing.
	Watch(ctx context.Context, w Window) (<-chan struct{}, error)
}
