package atspi

import (
	"slices"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"

	"github.com/deskhand/deskhand/desktop"
)

// widget is an object of a GTK that is newer than the one that the other tests run.
// Its path gives its name or, if that starts with "text", only its text. It has no
// extents if place is nil.
type widget struct {
	role     nativeRole
	place    []any
	children []object
	label    object
}

// answer is as GTK 4.12 to 4.22 were seen to answer, each at its worst.
func (w widget) answer(call *dbus.Message) (body any, ok bool) {
	path, _ := call.Headers[dbus.FieldPath].Value().(object)
	text, nameless := strings.CutPrefix(string(path), "/text")
	switch call.Headers[dbus.FieldMember].Value() {
	case "GetRole":
		return uint32(w.role), true
	case "GetState":
		return []uint32{uint32(stateSensitive | stateVisible | stateShowing)}, true
	case "GetExtents":
		return w.place, w.place != nil
	case "Contains":
		return false, true
	case "Get":
		if call.Body[1] == "CharacterCount" {
			return dbus.MakeVariant(int32(len(text))), true
		}
		return dbus.MakeVariant(string(path[1:])), call.Body[1] == "Name" && !nameless
	case "GetText":
		return text, true
	case "GetRelationSet":
		return [][]any{{uint32(relationLabelledBy), [][]any{{"", w.label}}}}, true
	case "GetChildren":
		var references [][]any
		for _, child := range w.children {
			references = append(references, []any{"", child})
		}
		return references, true
	}
	return nil, false
}

func TestANewerGTK4IsReadWhole(t *testing.T) {
	const button, list, row nativeRole = 43, 31, 32
	at := func(y int32) []any { return []any{int32(0), y, int32(100), int32(30)} }
	widgets := map[object]widget{
		"/window":   {role: roleFrame, place: at(0), children: []object{"/stack", "/overlay", "/list", "/Fruit", "/textItem"}},
		"/stack":    {role: rolePanel, place: at(0), children: []object{"/behind", "/front"}},
		"/behind":   {role: rolePanel},
		"/front":    {role: rolePanel, children: []object{"/Save"}},
		"/Save":     {role: button, place: at(0)},
		"/overlay":  {role: rolePanel, place: at(30), children: []object{"/Under", "/Over"}},
		"/Under":    {role: button, place: at(30)},
		"/Over":     {role: button, place: at(30)},
		"/list":     {role: list, place: at(60), children: []object{"/Alice"}},
		"/Alice":    {role: row, place: at(60)},
		"/Fruit":    {role: roleComboBox, place: at(90), children: []object{"/face"}},
		"/face":     {role: roleToggleButton, place: at(90), children: []object{"/Apple"}},
		"/Apple":    {role: roleLabel, place: at(90)},
		"/textItem": {role: roleMenuItem, place: at(120), label: "/textNew"},
		"/textNew":  {role: roleInvalid},
	}
	s, peer := mutePeer(t.Context(), t)
	s.toolkit = gtk4
	go func() {
		for call, err := dbus.DecodeMessage(peer); err == nil; call, err = dbus.DecodeMessage(peer) {
			path, _ := call.Headers[dbus.FieldPath].Value().(object)
			if body, ok := widgets[path].answer(call); ok {
				s.conn.calls.answer(call.Serial(), []any{body}, nil)
			} else {
				s.conn.calls.answer(call.Serial(), nil, dbus.Error{Name: busDaemon + ".Error.UnknownMethod"})
			}
		}
	}()
	window := &item{object: "/window", native: roleFrame, projection: projection{scale: 1}, node: &desktop.Node{Name: "window"}}
	(&walk{session: s, busy: make(chan struct{}, len(widgets))}).expand(window)
	var got []string
	for n := range window.node.All() {
		got = append(got, n.Name)
	}
	if want := []string{"window", "stack", "front", "Save", "overlay", "Under", "Over", "list", "Alice", "Fruit", "", "Apple", "New"}; !slices.Equal(got, want) || s.err() != nil {
		t.Fatalf("read %q: %v", got, s.err())
	}
}
