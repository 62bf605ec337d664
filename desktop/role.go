package desktop

import "strings"

// Role is the portable kind of an element.
type Role string

// Containers.
const (
	RoleWindow     Role = "window"
	RoleDialog     Role = "dialog"
	RoleGroup      Role = "group"
	RoleScrollArea Role = "scrollArea"
	RoleDocument   Role = "document"
	RoleToolbar    Role = "toolbar"
	RoleStatusBar  Role = "statusBar"
	RoleAlert      Role = "alert"
	RoleTabList    Role = "tabList"
	RoleList       Role = "list"
	RoleTable      Role = "table"
	RoleMenuBar    Role = "menuBar"
	// RoleMenu holds menu items. The entry that opens it is a RoleMenuItem
	// with the HasMenu state.
	RoleMenu Role = "menu"
)

// Controls.
const (
	RoleButton       Role = "button"
	RoleToggleButton Role = "toggleButton"
	RoleCheckbox     Role = "checkbox"
	RoleRadioButton  Role = "radioButton"
	RoleTextField    Role = "textField"
	RoleTextArea     Role = "textArea"
	RoleComboBox     Role = "comboBox"
	RoleSlider       Role = "slider"
	RoleSpinButton   Role = "spinButton"
	RoleScrollBar    Role = "scrollBar"
	RoleLink         Role = "link"
	RoleTab          Role = "tab"
	RoleMenuItem     Role = "menuItem"
	// RoleRow is a row of a table or an item of a list or tree.
	RoleRow    Role = "row"
	RoleCell   Role = "cell"
	RoleHeader Role = "header"
)

// Content.
const (
	RoleStaticText Role = "staticText"
	RoleHeading    Role = "heading"
	RoleImage      Role = "image"
	RoleProgress   Role = "progress"
	RoleTerminal   Role = "terminal"
	RoleCanvas     Role = "canvas"
	RoleSeparator  Role = "separator"
	RoleOther      Role = "other"
)

// IsControl reports whether a person operates elements of this role.
func (r Role) IsControl() bool {
	switch r {
	case RoleButton, RoleToggleButton, RoleCheckbox, RoleRadioButton, RoleTextField, RoleTextArea,
		RoleComboBox, RoleSlider, RoleSpinButton, RoleScrollBar, RoleLink, RoleTab, RoleMenuItem,
		RoleRow, RoleCell, RoleHeader:
		return true
	default:
		return false
	}
}

// Roles lists every role.
var Roles = []Role{
	RoleWindow, RoleDialog, RoleGroup, RoleScrollArea, RoleDocument, RoleToolbar, RoleStatusBar, RoleAlert, RoleTabList,
	RoleList, RoleTable, RoleMenuBar, RoleMenu, RoleButton, RoleToggleButton, RoleCheckbox, RoleRadioButton, RoleTextField,
	RoleTextArea, RoleComboBox, RoleSlider, RoleSpinButton, RoleScrollBar, RoleLink, RoleTab, RoleMenuItem, RoleRow, RoleCell,
	RoleHeader, RoleStaticText, RoleHeading, RoleImage, RoleProgress, RoleTerminal, RoleCanvas, RoleSeparator, RoleOther,
}

// ParseRole reads a role's name, in any case.
func ParseRole(name string) (Role, bool) {
	for _, role := range Roles {
		if strings.EqualFold(name, string(role)) {
			return role, true
		}
	}
	return "", false
}
