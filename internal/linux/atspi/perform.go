package atspi

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/deskhand/deskhand/desktop"
)

// Perform implements desktop.Actor.
func (c *Client) Perform(ctx context.Context, w desktop.Window, h desktop.Handle, action desktop.Action) error {
	return c.onElement(ctx, h, func(e element) error {
		switch action.Verb {
		case desktop.VerbPress:
			return e.press()
		case desktop.VerbOpen:
			return e.open()
		case desktop.VerbShowMenu:
			return e.showMenu()
		case desktop.VerbCancel:
			return e.closeMenu()
		case desktop.VerbFocus:
			return e.focus(w)
		case desktop.VerbSelect:
			return e.choose()
		case desktop.VerbScrollIntoView:
			return e.scrollIntoView()
		case desktop.VerbScrollPage:
			return e.do("scroll" + action.Text)
		case desktop.VerbIncrement:
			return e.step(1)
		case desktop.VerbDecrement:
			return e.step(-1)
		case desktop.VerbSetText:
			return e.setText(action.Text)
		case desktop.VerbInsertText:
			return e.insertText(action.Text)
		case desktop.VerbSetNumber:
			return e.setNumber(action.Number)
		case desktop.VerbSelectText:
			return e.selectText(action.Range)
		case desktop.VerbNamed:
			return e.do(action.Text)
		}
		return e.lacks("cannot " + string(action.Verb))
	})
}

// do performs the first of the named actions that the element has.
func (e element) do(wanted ...string) error {
	names := e.actionNames(e.object)
	for _, want := range wanted {
		if index := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, want) }); index >= 0 {
			return e.send(e.object, actionAPI, "DoAction", int32(index))
		}
	}
	if err := e.err(); err != nil {
		return err
	}
	return e.lacks("has no such action")
}

func (e element) press() error {
	role := e.role.info().portable
	switch {
	case e.toolkit == gtk4 && role == desktop.RoleComboBox:
		// Its inner button would open a list that only real input can close again.
		return e.lacks("has no click action")
	case e.toolkit == chromium:
		// The first action is always the click, under a name that follows the state.
		return e.send(e.object, actionAPI, "DoAction", int32(0))
	case role == desktop.RoleTextField || role == desktop.RoleSpinButton:
		// Its "activate" is the Return key, not a click.
		return e.lacks("has no click action")
	case e.toolkit == qt && role == desktop.RoleMenuItem && e.states.has(stateShowing) && slices.Contains(e.actionNames(e.object), "Press"):
		return e.lacks("would fire and leave its menu open")
	case role == desktop.RoleMenuItem && !e.states.has(stateShowing) && e.inComboBox():
		// Its click would leave GTK 3 believing that the closed list has the focus.
		return e.send(e.parentOf(e.parent), selectionAPI, "SelectChild", int32(e.call(e.object, accessibleAPI, "GetIndexInParent").count()))
	case role == desktop.RoleCell, role == desktop.RoleRow && e.toolkit == qt:
		// A cell's "toggle" selects it in Qt, and opens its row in GTK 3.
		return e.lacks("has no click action")
	case isIcon(e.role, e.states):
		// Its "activate" is a double click.
		return e.lacks("has no click action")
	case e.toolkit == qt && (role == desktop.RoleCheckbox || role == desktop.RoleRadioButton):
		return e.do("press", "toggle")
	}
	if role == desktop.RoleMenuItem && !e.states.has(stateShowing) && (e.toolkit == gtk3 || e.toolkit == libreOffice) {
		e.app.focus.hide()
	}
	return e.do("click", "press", "toggle", "showMenu", "jump", "activate")
}

func (e element) open() error {
	if role := e.role.info().portable; e.toolkit != gtk3 || role != desktop.RoleCell && role != desktop.RoleImage {
		return e.lacks("has no action for a double click")
	}
	// Apps open what is selected, as it would be after the first click.
	if err := e.choose(); err != nil {
		return err
	}
	if err := e.do("activate"); err != nil {
		return desktop.AsError(err).AfterSending()
	}
	return nil
}

func (e element) showMenu() error {
	if e.toolkit == chromium {
		return e.do("showContextMenu")
	}
	return e.lacks("has no action for a context menu")
}

func (e element) closeMenu() error {
	if e.toolkit == qt {
		// Showing a menu that is already shown hides it.
		return e.do("showMenu")
	}
	return e.send(e.parent, selectionAPI, "ClearSelection")
}

func (e element) focus(w desktop.Window) error {
	switch {
	case e.toolkit == gtk4 || !e.states.has(stateFocusable):
		return e.lacks("cannot be given the focus")
	case e.toolkit != qt && !w.Focused:
		return e.lacks("raises its window when given the focus")
	}
	return e.send(e.object, componentAPI, "GrabFocus")
}

// choose selects an element through its container.
func (e element) choose() error {
	if _, inSheet := parsePosition(e.part); inSheet {
		return e.lacks("cannot be selected without the focus")
	}
	parent := e.parent
	switch {
	case e.toolkit == chromium, e.toolkit == qt && e.role == rolePageTab:
		return e.press()
	case e.toolkit == qt:
		return e.chooseInQt()
	case e.role == roleTableCell:
		row := e.rowIndex(parent, e.object)
		// Adding to a selection is not what a click does.
		for _, selected := range as[[]int32](e.call(parent, tableAPI, "GetSelectedRows")) {
			if int(selected) != row {
				e.call(parent, tableAPI, "RemoveRowSelection", selected).wait()
			}
		}
		return e.send(parent, tableAPI, "AddRowSelection", int32(row))
	}
	index := e.call(e.object, accessibleAPI, "GetIndexInParent")
	if isIcon(e.role, e.states) {
		return e.chooseIcon(index.count())
	}
	if e.state(parent).states().has(stateMultiselectable) {
		e.call(parent, selectionAPI, "ClearSelection").wait()
	}
	return e.send(parent, selectionAPI, "SelectChild", int32(index.count()))
}

// chooseIcon selects one icon alone. Its view does not say that it can hold several.
func (e element) chooseIcon(index int) error {
	e.call(e.parent, selectionAPI, "ClearSelection").wait()
	if err := e.send(e.parent, selectionAPI, "SelectChild", int32(index)); err != nil {
		return err
	}
	// PCManFM takes in a new selection only every 200 ms, and announces nothing.
	// Until then it would open, rename or delete the files of the last one.
	const uptake = 250 * time.Millisecond
	desktop.Sleep(e.ctx, uptake)
	return nil
}

// inComboBox reports whether e is an option in a combo box's list.
func (e element) inComboBox() bool {
	owner := e.parentOf(e.parent)
	return owner != "" && e.call(owner, accessibleAPI, "GetRole").role() == roleComboBox
}

func (e element) chooseInQt() error {
	if e.inComboBox() {
		return e.lacks("is only highlighted, not chosen, by selecting it")
	}
	if e.states.has(stateSelected) {
		return nil
	}
	return e.do("toggle")
}

func (e element) scrollIntoView() error {
	if e.toolkit != chromium {
		return e.lacks("cannot scroll itself into view")
	}
	const anywhere = uint32(6)
	return e.send(e.object, componentAPI, "ScrollTo", anywhere)
}
