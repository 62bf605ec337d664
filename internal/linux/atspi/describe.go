package atspi

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/deskhand/deskhand/desktop"
)

// embeddedObject stands for a child inside its parent's text.
const embeddedObject = "\uFFFC"

// describe fills in an item's own facts. It returns the step that reads the
// children, whose first call is already on its way, or nil for a leaf.
func (k *walk) describe(it *item) func() {
	node := it.node
	if it.parent == nil && k.shallow {
		return nil
	}
	if it.parent == nil {
		return k.list(it)
	}
	k.meetInBrowser(it)
	var name *reply
	if known := k.cachedAs(it.object); known != nil && k.mayHaveName(it) {
		name = given(known.name)
	} else if k.mayHaveName(it) {
		name = k.nameOf(it.object)
	}
	if it.extents == nil && k.needsBounds(it) {
		it.extents = k.extents(it.object)
	}
	value := k.askValue(it)
	var listing func()
	if k.isContainer(it) && !k.shallow {
		listing = k.list(it)
	}

	if node.Bounds.Empty() {
		k.place(it)
	}
	if node.State.Has(desktop.Offscreen) && !k.opts.Offscreen && !k.shallow {
		return nil
	}
	if it.native == roleMenuBar && node.Bounds.Empty() {
		return nil
	}
	node.Name = k.cleanName(it, name.text())
	if value != nil {
		value()
	}
	if k.isPlaceholder(it) {
		node.State |= desktop.Busy
	}
	if node.Name != "" || !node.Role.IsControl() && node.Role != desktop.RoleImage || node.Role == desktop.RoleScrollBar {
		return listing
	}
	if listing == nil && !k.shallow && k.labelMayBeInside(it) {
		listing = k.list(it)
	}
	switch {
	case k.toolkit == gtk4 && it.native == rolePageTab && listing != nil:
		// Nearly always its label is its child.
		return func() {
			if listing(); !slices.ContainsFunc(node.Children, func(child *desktop.Node) bool { return child.Role == desktop.RoleStaticText && child.Name != "" }) {
				k.findName(it)
			}
		}
	case node.Role == desktop.RoleButton && k.isFace(it.parent) && it.parent.parent.native == roleComboBox:
		// The button is all that there is to see of the combo box, which has the name.
	default:
		k.findName(it)
	}
	return listing
}

// isFace recognises the box in which a GTK 4 button or combo box lays out its own
// parts. That has no name or state to tell, unlike a popover or an expander's content.
func (k *walk) isFace(it *item) bool {
	if k.toolkit != gtk4 || it.native != rolePanel || it.parent == nil || len(k.popups) > 0 {
		return false
	}
	role := it.parent.node.Role
	return role == desktop.RoleComboBox || role == desktop.RoleButton && !it.parent.state.has(stateExpandable|stateExpanded)
}

func (k *walk) mayHaveName(it *item) bool {
	switch it.native {
	case roleScrollBar, roleViewport, roleRootPane, roleParagraph, roleMenuBar:
		return false
	case roleFiller:
		// Qt gives this role to any plain widget, some of which are named.
		return k.toolkit == qt
	case roleToggleButton:
		// That of a newer GTK 4 combo box repeats the box's name, and holds its choice.
		return k.toolkit != gtk4 || it.parent.native != roleComboBox
	default:
		return !k.isFace(it)
	}
}

// needsBounds spares the call for boxes that only hold other things, and for what
// is out of view on a page, which can scroll there by itself.
func (k *walk) needsBounds(it *item) bool {
	if k.toolkit == chromium && it.node.State.Has(desktop.Offscreen) {
		return false
	}
	return it.native != roleFiller || k.toolkit == qt
}

func (k *walk) isContainer(it *item) bool {
	switch it.node.Role {
	case desktop.RoleButton, desktop.RoleToggleButton, desktop.RoleCheckbox, desktop.RoleRadioButton, desktop.RoleLink,
		desktop.RoleStaticText, desktop.RoleImage, desktop.RoleSlider, desktop.RoleSpinButton, desktop.RoleProgress,
		desktop.RoleTerminal, desktop.RoleTextArea:
		// An expander is a toggle that holds what it reveals.
		return it.state.has(stateExpanded)
	case desktop.RoleTextField:
		return k.toolkit != chromium
	case desktop.RoleScrollBar:
		return false
	case desktop.RoleMenuItem:
		return k.toolkit == qt || k.toolkit == gtk4 || it.state.has(stateSelected|stateExpanded)
	case desktop.RoleCell:
		return !it.parent.state.has(stateManagesDescendants)
	default:
		return true
	}
}

func (k *walk) labelMayBeInside(it *item) bool {
	switch it.node.Role {
	case desktop.RoleButton, desktop.RoleToggleButton, desktop.RoleCheckbox, desktop.RoleRadioButton, desktop.RoleLink, desktop.RoleCell:
		return k.toolkit != qt
	default:
		return false
	}
}

var (
	widgetClass = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^((Gtk|Adw|Hdy)[A-Z]\w*|\w+\+\w+)$`) })
	markupTag   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`</?[a-z]+[^>]*>`) })
)

func (k *walk) cleanName(it *item, name string) string {
	name = strings.ReplaceAll(name, embeddedObject, "")
	if it.native == roleStatic && k.toolkit == chromium {
		// The spaces are needed until the runs of a sentence are joined.
		return name
	}
	name = strings.TrimSpace(name)
	if it.native == rolePageTab && k.toolkit == chromium && !it.inPage {
		return memoryNote().ReplaceAllString(name, "")
	}
	if k.toolkit != gtk4 || it.native == roleLabel {
		return name
	}
	// GTK 4 names a widget after its class for want of a label, leaves mnemonic
	// marks in, and says a label twice when it is also linked as one.
	if it.native == rolePageTab && name == "Tab" || widgetClass().MatchString(name) {
		return ""
	}
	if plain := strings.Replace(name, "_", "", 1); len(plain)%2 == 1 && plain[:len(plain)/2]+" "+plain[:len(plain)/2] == plain {
		return plain[:len(plain)/2]
	}
	if strings.Contains(name, "_") && (k.labelMayBeInside(it) || it.native == rolePageTab || it.native == roleMenuItem) {
		it.node.Description = strings.Replace(name, "_", "", 1)
		return ""
	}
	return name
}

// findName looks where else a nameless control may say what it is for.
func (k *walk) findName(it *item) {
	node := it.node
	if node.Description != "" || node.Role == desktop.RoleRow || node.Role == desktop.RoleCell {
		return
	}
	description := k.property(it.object, accessibleAPI, "Description")
	var relations, attributes *reply
	if node.Role != desktop.RoleImage {
		relations = k.relationsOf(it.object)
	}
	if node.State.Has(desktop.Editable) {
		attributes = k.call(it.object, accessibleAPI, "GetAttributes")
	}
	label := relations.label()
	if k.labels.put(it.object, label); label != "" {
		node.Name = k.cleanName(it, k.caption(label))
	}
	node.Description = strings.TrimSpace(description.text())
	if k.toolkit == qt {
		node.Description = markupTag().ReplaceAllString(node.Description, "")
	}
	if hints := as[map[string]string](attributes); node.Description == "" {
		node.Description = strings.Clone(hints["placeholder-text"] + hints["placeholder"])
	}
}

// caption reads what a label says. In a menu of a newer GTK 4 it has no role and
// no name, only text.
func (s *session) caption(label object) string {
	if label == "" {
		return ""
	}
	name := s.nameOf(label).text()
	if name != "" || s.toolkit != gtk4 {
		return name
	}
	role, length := s.call(label, accessibleAPI, "GetRole"), s.property(label, textAPI, "CharacterCount")
	if !role.ok() || role.role() != roleInvalid {
		return ""
	}
	return s.textOf(label, min(length.count(), desktop.MaxValueLength), 0)
}

// askValue sends the calls for an item's value and returns the step that takes
// the answers, or nil if its role has no value.
func (k *walk) askValue(it *item) func() {
	node := it.node
	switch node.Role {
	case desktop.RoleTextField, desktop.RoleTextArea, desktop.RoleTerminal:
		return k.askText(it)
	case desktop.RoleRow:
		if !isIcon(it.native, it.state) {
			return nil
		}
		// An icon of GTK's icon view has its caption as text, and no name.
		text := k.askText(it)
		return func() { text(); node.Name, node.Value = cmp.Or(node.Name, node.Value), "" }
	case desktop.RoleStaticText:
		if it.native != roleParagraph {
			return nil
		}
		text := k.askText(it)
		return func() { text(); node.Name, node.Value = node.Value, "" }
	case desktop.RoleSlider, desktop.RoleProgress, desktop.RoleScrollBar:
		return k.askNumber(it)
	case desktop.RoleSpinButton:
		if k.toolkit == chromium && !it.state.has(stateEditable) {
			// A part of a date or a time has a number and no text.
			return k.askNumber(it)
		}
		number, text := k.askNumber(it), k.askText(it)
		return func() { number(); text() }
	case desktop.RoleComboBox:
		return k.askChoice(it)
	default:
		return nil
	}
}

func (k *walk) askText(it *item) func() {
	if it.node.State.Has(desktop.Secure) {
		return func() {}
	}
	length := k.property(it.object, textAPI, "CharacterCount")
	return func() {
		count := length.count()
		if count == 0 {
			if length.ok() {
				it.node.Value = ""
			}
			return
		}
		it.node.Value = k.textOf(it.object, min(count, desktop.MaxValueLength), 0)
		if count > desktop.MaxValueLength {
			it.node.ValueLength = count
		}
	}
}

func (k *walk) askNumber(it *item) func() {
	if it.inPage && it.node.Role == desktop.RoleSlider && !it.node.State.Has(desktop.Offscreen) {
		// Chromium misses a script's change to a slider until that is hit-tested.
		k.flushPage(it.object, true)
	}
	holder := k.rangeOf(it.object, it.native)
	k.noteNumber(holder)
	span := k.askRange(holder, k.shallow || it.node.Role == desktop.RoleSlider, k.shallow)
	return func() {
		if it.node.Range = span(); it.node.Range != nil {
			it.node.Value = desktop.FormatNumber(it.node.Range.Current)
		}
	}
}

// askChoice reads what a combo box shows.
func (k *walk) askChoice(it *item) func() {
	node := it.node
	switch {
	case k.toolkit == gtk4:
		// The choice is a label among its children.
		return nil
	case k.toolkit == qt:
		return func() { node.Name, node.Value = "", node.Name }
	case it.state.has(stateEditable):
		return k.askText(it)
	}
	return func() {
		options := it.object
		if k.toolkit == chromium {
			if options = k.childAt(it.object, 0).object(); options == "" {
				return
			}
		}
		if chosen := k.call(options, selectionAPI, "GetSelectedChild", int32(0)).object(); chosen != "" {
			node.Value = strings.TrimSpace(k.nameOf(chosen).text())
		}
		// GTK 3 names an unlabelled combo box after its choice.
		if node.Name == node.Value {
			node.Name = ""
		}
	}
}
