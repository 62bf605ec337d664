package atspi

import (
	"strings"

	"github.com/godbus/dbus/v5"

	"github.com/deskhand/deskhand/desktop"
)

// D-Bus names.
const (
	busDaemon     = "org.freedesktop.DBus"
	properties    = "org.freedesktop.DBus.Properties"
	registryName  = "org.a11y.atspi.Registry"
	registryPath  = "/org/a11y/atspi/registry"
	rootPath      = "/org/a11y/atspi/accessible/root"
	nullPath      = "/org/a11y/atspi/null"
	accessibleAPI = "org.a11y.atspi.Accessible"
	actionAPI     = "org.a11y.atspi.Action"
	appAPI        = "org.a11y.atspi.Application"
	collectionAPI = "org.a11y.atspi.Collection"
	componentAPI  = "org.a11y.atspi.Component"
	editableAPI   = "org.a11y.atspi.EditableText"
	hypertextAPI  = "org.a11y.atspi.Hypertext"
	hyperlinkAPI  = "org.a11y.atspi.Hyperlink"
	selectionAPI  = "org.a11y.atspi.Selection"
	tableAPI      = "org.a11y.atspi.Table"
	textAPI       = "org.a11y.atspi.Text"
	valueAPI      = "org.a11y.atspi.Value"
)

// Coordinate spaces.
const (
	screenSpace uint32 = 0
	windowSpace uint32 = 1
)

// Kinds of relation.
const (
	relationLabelledBy = 2
	relationControls   = 3
)

// object is the path of an accessible within its application. "" is none.
type object = dbus.ObjectPath

// states is an AT-SPI state set.
type states uint64

const (
	stateActive             states = 1 << 1
	stateBusy               states = 1 << 3
	stateChecked            states = 1 << 4
	stateDefunct            states = 1 << 6
	stateEditable           states = 1 << 7
	stateEnabled            states = 1 << 8
	stateExpandable         states = 1 << 9
	stateExpanded           states = 1 << 10
	stateFocusable          states = 1 << 11
	stateFocused            states = 1 << 12
	stateModal              states = 1 << 16
	stateMultiLine          states = 1 << 17
	stateMultiselectable    states = 1 << 18
	statePressed            states = 1 << 20
	stateSelectable         states = 1 << 22
	stateSelected           states = 1 << 23
	stateSensitive          states = 1 << 24
	stateShowing            states = 1 << 25
	stateVisible            states = 1 << 30
	stateManagesDescendants states = 1 << 31
	stateIndeterminate      states = 1 << 32
	stateCheckable          states = 1 << 41
	stateHasPopup           states = 1 << 42
	stateReadOnly           states = 1 << 43
)

// plain is the state of something that is merely there.
const plain = stateEnabled | stateSensitive | stateVisible

func (s states) has(some states) bool { return s&some != 0 }

// address is what a desktop.Handle spells. A part names something that has no
// lasting object of its own: a table's row or a sheet's cell.
type address struct {
	app    string
	object object
	part   string
}

func (a address) handle() desktop.Handle {
	if a.part == "" {
		return desktop.Handle(a.app + " " + string(a.object))
	}
	return desktop.Handle(a.app + " " + string(a.object) + " " + a.part)
}

func parseHandle(h desktop.Handle) address {
	app, rest, _ := strings.Cut(string(h), " ")
	path, part, _ := strings.Cut(rest, " ")
	return address{app, object(path), part}
}
