package desktop

import "context"

// Verb is something that the accessibility layer can do to an element.
type Verb string

// The verbs.
const (
	// VerbPress does what one click does: press, toggle, follow, pick, or open
	// a menu.
	VerbPress Verb = "press"
	// VerbOpen does what a double click on a row or icon does.
	VerbOpen     Verb = "open"
	VerbShowMenu Verb = "showMenu"
	// VerbCancel closes the menu that pressing this element opened.
	VerbCancel Verb = "cancel"
	// VerbFocus moves the focus within the window, without activating it.
	VerbFocus Verb = "focus"
	// VerbSelect makes a row, cell or tab the selected one.
	VerbSelect         Verb = "select"
	VerbScrollIntoView Verb = "scrollIntoView"
	// VerbScrollPage scrolls a page in the direction Action.Text: up, down, left or right.
	VerbScrollPage Verb = "scrollPage"
	VerbIncrement  Verb = "increment"
	VerbDecrement  Verb = "decrement"
	// VerbSetText replaces the whole text with Action.Text.
	VerbSetText Verb = "setText"
	// VerbInsertText puts Action.Text at the caret, in place of the selection,
	// and leaves the caret after it.
	VerbInsertText Verb = "insertText"
	// VerbSetNumber sets a Range to Action.Number.
	VerbSetNumber Verb = "setNumber"
	// VerbSelectText selects Action.Range; an empty range places the caret.
	VerbSelectText Verb = "selectText"
	// VerbNamed performs the native action called Action.Text.
	VerbNamed Verb = "named"
)

// Action is a verb with its argument.
type Action struct {
	Verb   Verb
	Text   string
	Number float64
	Range  TextRange
}

// Actor performs accessibility actions, which need neither focus nor pointer.
type Actor interface {
	// Perform returns nil once the action is with the app, without waiting for
	// a dialog that it opens. An error means that nothing was sent, unless it
	// is marked MaybeSent. [Unsupported] means that the element has no such
	// action, or one known to do nothing, so another route may be tried.
	Perform(ctx context.Context, w Window, h Handle, action Action) error
}
