package atspi

import (
	"strconv"

	"github.com/deskhand/deskhand/desktop"
)

// nativeRole is an AT-SPI role number. Role names differ by toolkit; numbers do not.
type nativeRole uint32

// The roles that need a rule of their own.
const (
	roleInvalid       nativeRole = 0
	roleAlert         nativeRole = 2
	roleCheckMenuItem nativeRole = 8
	roleComboBox      nativeRole = 11
	roleFiller        nativeRole = 20
	roleFrame         nativeRole = 23
	roleLabel         nativeRole = 29
	roleMenu          nativeRole = 33
	roleMenuBar       nativeRole = 34
	roleMenuItem      nativeRole = 35
	rolePageTab       nativeRole = 37
	rolePanel         nativeRole = 39
	rolePasswordText  nativeRole = 40
	rolePopupMenu     nativeRole = 41
	roleRadioMenuItem nativeRole = 45
	roleRootPane      nativeRole = 46
	roleScrollBar     nativeRole = 48
	roleScrollPane    nativeRole = 49
	roleTableCell     nativeRole = 56
	roleText          nativeRole = 61
	roleToggleButton  nativeRole = 62
	roleViewport      nativeRole = 68
	roleParagraph     nativeRole = 73
	roleEntry         nativeRole = 79
	roleHeading       nativeRole = 83
	roleSection       nativeRole = 85
	roleSpreadsheet   nativeRole = 92
	roleWebDocument   nativeRole = 95
	roleListBox       nativeRole = 98
	roleStatic        nativeRole = 116
)

type roleInfo struct {
	name     string
	portable desktop.Role
}

// roleTable lists every role that is more than a plain group, and the common groups.
var roleTable = [...]roleInfo{
	1:   {"accelerator label", desktop.RoleStaticText},
	2:   {"alert", desktop.RoleAlert},
	3:   {"animation", desktop.RoleImage},
	4:   {"arrow", desktop.RoleImage},
	5:   {"calendar", desktop.RoleOther},
	6:   {"canvas", desktop.RoleCanvas},
	7:   {"check box", desktop.RoleCheckbox},
	8:   {"check menu item", desktop.RoleMenuItem},
	10:  {"column header", desktop.RoleHeader},
	11:  {"combo box", desktop.RoleComboBox},
	13:  {"desktop icon", desktop.RoleRow},
	15:  {"dial", desktop.RoleSlider},
	16:  {"dialog", desktop.RoleDialog},
	18:  {"drawing area", desktop.RoleCanvas},
	20:  {"filler", desktop.RoleGroup},
	23:  {"frame", desktop.RoleGroup},
	26:  {"icon", desktop.RoleImage},
	27:  {"image", desktop.RoleImage},
	29:  {"label", desktop.RoleStaticText},
	31:  {"list", desktop.RoleList},
	32:  {"list item", desktop.RoleRow},
	33:  {"menu", desktop.RoleMenu},
	34:  {"menu bar", desktop.RoleMenuBar},
	35:  {"menu item", desktop.RoleMenuItem},
	37:  {"page tab", desktop.RoleTab},
	38:  {"page tab list", desktop.RoleTabList},
	39:  {"panel", desktop.RoleGroup},
	40:  {"password text", desktop.RoleTextField},
	41:  {"popup menu", desktop.RoleMenu},
	42:  {"progress bar", desktop.RoleProgress},
	43:  {"push button", desktop.RoleButton},
	44:  {"radio button", desktop.RoleRadioButton},
	45:  {"radio menu item", desktop.RoleMenuItem},
	47:  {"row header", desktop.RoleHeader},
	48:  {"scroll bar", desktop.RoleScrollBar},
	49:  {"scroll pane", desktop.RoleScrollArea},
	50:  {"separator", desktop.RoleSeparator},
	51:  {"slider", desktop.RoleSlider},
	52:  {"spin button", desktop.RoleSpinButton},
	54:  {"status bar", desktop.RoleStatusBar},
	55:  {"table", desktop.RoleTable},
	56:  {"table cell", desktop.RoleCell},
	57:  {"table column header", desktop.RoleHeader},
	58:  {"table row header", desktop.RoleHeader},
	59:  {"tearoff menu item", desktop.RoleSeparator},
	60:  {"terminal", desktop.RoleTerminal},
	61:  {"text", desktop.RoleTextField},
	62:  {"toggle button", desktop.RoleToggleButton},
	63:  {"tool bar", desktop.RoleToolbar},
	65:  {"tree", desktop.RoleList},
	66:  {"tree table", desktop.RoleTable},
	73:  {"paragraph", desktop.RoleGroup},
	77:  {"editbar", desktop.RoleTextField},
	79:  {"entry", desktop.RoleTextField},
	80:  {"chart", desktop.RoleImage},
	82:  {"document frame", desktop.RoleDocument},
	83:  {"heading", desktop.RoleHeading},
	85:  {"section", desktop.RoleGroup},
	88:  {"link", desktop.RoleLink},
	90:  {"table row", desktop.RoleRow},
	91:  {"tree item", desktop.RoleRow},
	92:  {"document spreadsheet", desktop.RoleDocument},
	93:  {"document presentation", desktop.RoleDocument},
	94:  {"document text", desktop.RoleDocument},
	95:  {"document web", desktop.RoleDocument},
	96:  {"document email", desktop.RoleDocument},
	98:  {"list box", desktop.RoleList},
	101: {"notification", desktop.RoleAlert},
	102: {"info bar", desktop.RoleAlert},
	103: {"level bar", desktop.RoleProgress},
	109: {"article", desktop.RoleRow},
	116: {"static", desktop.RoleStaticText},
	129: {"push button menu", desktop.RoleButton},
	130: {"switch", desktop.RoleCheckbox},
}

func (r nativeRole) info() roleInfo {
	if int(r) < len(roleTable) && roleTable[r].name != "" {
		return roleTable[r]
	}
	return roleInfo{"role " + strconv.Itoa(int(r)), desktop.RoleGroup}
}

// canChange reports whether an object may later answer with another role, as a
// text field does that turns into a password field.
func (r nativeRole) canChange() bool {
	switch r {
	case roleInvalid, roleText, roleEntry, rolePasswordText, roleMenuItem, roleCheckMenuItem, roleRadioMenuItem:
		return true
	default:
		return false
	}
}

// portableRole maps a role, given where it stands and what its toolkit means by it.
func portableRole(kit toolkit, role nativeRole, state states, parent *item) desktop.Role {
	portable := role.info().portable
	switch {
	case role == roleMenu && kit != chromium && kit != gtk4 && parent.holdsMenuItems():
		// GTK 3 makes one object of an entry and the menu that it opens.
		return desktop.RoleMenuItem
	case role == roleLabel && kit == chromium:
		// An HTML label wraps its text and often its control.
		return desktop.RoleGroup
	case role == roleParagraph && kit == libreOffice && !state.has(stateEditable):
		return desktop.RoleStaticText
	case role == roleParagraph && kit == libreOffice, role == roleSection && state.has(stateEditable) && state.has(stateFocusable):
		return desktop.RoleTextArea
	case portable == desktop.RoleTextField && state.has(stateMultiLine) && role != rolePasswordText:
		return desktop.RoleTextArea
	case isIcon(role, state):
		return desktop.RoleRow
	}
	return portable
}

// isIcon recognises an item of an icon view, such as a file manager has.
func isIcon(role nativeRole, state states) bool {
	return role.info().portable == desktop.RoleImage && state.has(stateSelectable)
}

// portableState maps the states that mean something for the role.
func portableState(kit toolkit, role desktop.Role, native nativeRole, state states) desktop.State {
	var portable desktop.State
	set := func(flag desktop.State, on bool) {
		if on {
			portable |= flag
		}
	}
	// Each toolkit leaves out one of the two somewhere.
	set(desktop.Disabled, !state.has(stateEnabled|stateSensitive))
	set(desktop.Focused, state.has(stateFocused))
	set(desktop.Selected, state.has(stateSelected))
	// A GTK 4 toggle is a button that stays pressed. Elsewhere that lasts a moment.
	set(desktop.Checked, state.has(stateChecked) || state.has(statePressed) && (role == desktop.RoleToggleButton || role == desktop.RoleButton && kit == gtk4))
	set(desktop.Mixed, state.has(stateIndeterminate) && role != desktop.RoleProgress)
	set(desktop.Expanded, state.has(stateExpanded))
	set(desktop.Collapsed, state.has(stateExpandable) && !state.has(stateExpanded) && role != desktop.RoleComboBox && role != desktop.RoleMenuItem)
	set(desktop.Editable, state.has(stateEditable) && !state.has(stateReadOnly) && role.IsControl())
	set(desktop.Secure, native == rolePasswordText)
	set(desktop.Modal, state.has(stateModal) && (role == desktop.RoleDialog || role == desktop.RoleAlert))
	set(desktop.Checkable, state.has(stateCheckable) || native == roleCheckMenuItem || native == roleRadioMenuItem)
	set(desktop.HasMenu, role == desktop.RoleMenuItem && (native == roleMenu || state.has(stateHasPopup|stateExpandable)))
	set(desktop.Busy, state.has(stateBusy) && role == desktop.RoleDocument)
	return portable
}
