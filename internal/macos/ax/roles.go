package ax

import (
	"sync"

	"github.com/deskhand/deskhand/desktop"
)

// roles maps subroles and roles; a subrole wins.
var roles = sync.OnceValue(func() map[string]desktop.Role {
	byName := map[string]desktop.Role{}
	for role, names := range map[desktop.Role][]string{
		desktop.RoleWindow:       {"AXWindow"},
		desktop.RoleDialog:       {"AXSheet", "AXDialog", "AXSystemDialog", "AXApplicationDialog", "AXApplicationAlertDialog"},
		desktop.RoleGroup:        {"AXGroup", "AXSplitGroup", "AXRadioGroup", "AXDrawer", "AXPopover", "AXBrowser", "AXLayoutArea"},
		desktop.RoleScrollArea:   {"AXScrollArea"},
		desktop.RoleDocument:     {"AXWebArea"},
		desktop.RoleToolbar:      {"AXToolbar"},
		desktop.RoleStatusBar:    {"AXApplicationStatus"},
		desktop.RoleAlert:        {"AXApplicationAlert"},
		desktop.RoleTabList:      {"AXTabGroup"},
		desktop.RoleList:         {"AXList"},
		desktop.RoleTable:        {"AXTable", "AXOutline", "AXGrid"},
		desktop.RoleMenuBar:      {"AXMenuBar"},
		desktop.RoleMenu:         {"AXMenu"},
		desktop.RoleButton:       {"AXButton", "AXMenuButton", "AXDockItem", "AXColorWell"},
		desktop.RoleToggleButton: {"AXToggle", "AXDisclosureTriangle"},
		desktop.RoleCheckbox:     {"AXCheckBox", "AXSwitch"},
		desktop.RoleRadioButton:  {"AXRadioButton"},
		desktop.RoleTextField:    {"AXTextField", "AXSecureTextField", "AXDateField", "AXTimeField"},
		desktop.RoleTextArea:     {"AXTextArea"},
		desktop.RoleComboBox:     {"AXComboBox", "AXPopUpButton"},
		desktop.RoleSlider:       {"AXSlider"},
		desktop.RoleSpinButton:   {"AXIncrementor"},
		desktop.RoleScrollBar:    {"AXScrollBar"},
		desktop.RoleLink:         {"AXLink"},
		desktop.RoleTab:          {"AXTabButton"},
		desktop.RoleMenuItem:     {"AXMenuItem", "AXMenuBarItem"},
		desktop.RoleRow:          {"AXRow"},
		desktop.RoleCell:         {"AXCell"},
		desktop.RoleHeader:       {"AXSortButton"},
		desktop.RoleStaticText:   {"AXStaticText", "AXListMarker"},
		desktop.RoleHeading:      {"AXHeading"},
		desktop.RoleImage:        {"AXImage"},
		desktop.RoleProgress:     {"AXProgressIndicator", "AXBusyIndicator", "AXLevelIndicator"},
		desktop.RoleSeparator:    {"AXSplitter", "AXSeparatorDockItem"},
	} {
		for _, name := range names {
			byName[name] = role
		}
	}
	return byName
})

// unlabelled names the window buttons, which have a subrole and no title.
func unlabelled(subrole string) string {
	switch subrole {
	case "AXCloseButton":
		return "Close"
	case "AXMinimizeButton":
		return "Minimize"
	case "AXZoomButton":
		return "Zoom"
	case "AXFullScreenButton":
		return "Full Screen"
	default:
		return ""
	}
}

// isLeaf reports whether the children of n would only repeat it, which saves
// the round trip that asks for them.
func isLeaf(n *desktop.Node) bool {
	switch n.Role {
	case desktop.RoleStaticText, desktop.RoleCheckbox, desktop.RoleToggleButton, desktop.RoleSlider,
		desktop.RoleScrollBar, desktop.RoleProgress, desktop.RoleSeparator, desktop.RoleTextArea:
		return true
	case desktop.RoleButton, desktop.RoleRadioButton, desktop.RoleImage:
		return n.Name != ""
	default:
		return n.State.Has(desktop.Secure)
	}
}
