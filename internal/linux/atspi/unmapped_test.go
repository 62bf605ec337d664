package atspi

import (
	"slices"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"

	"github.com/deskhand/deskhand/desktop"
)

// widget is an object of a GTK that is newer than the one that the other tests run.
// Its name is the end of its path, and it has no extents if place is nil.
type widget struct {
	role     nativeRole
	place    []any
	children []object
}

// answer is as GTK 4.12 to 4.22 were seen to answer, each at its worst.
func (w widget) answer(call *dbus.Message) (body any, ok bool) {
	path, _ := call.Headers[dbus.FieldPath].Value().(object)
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
		return dbus.MakeVariant(strings.TrimPrefix(string(path), "/")), call.Body[1] == "Name"
	case "GetChildren":
		var references [][]any
		for _, child := range w.children {
			references = append(references, []any{"", child})
		}
		return references, true
	}
	return nil, false
}

func TestANewerGTK4HidesNothingThatItLists(t *testing.T) {
	const button, list, row nativeRole = 43, 31, 32
	at := func(y int32) []any { return []any{int32(0), y, int32(100), int32(30)} }
	widgets := map[object]widget{
		"/window":  {roleFrame, at(0), []object{"/stack", "/overlay", "/list"}},
		"/stack":   {rolePanel, at(0), []object{"/behind", "/front"}},
		"/behind":  {rolePanel, nil, nil},
		"/front":   {rolePanel, nil, []object{"/Save"}},
		"/Save":    {button, at(0), nil},
		"/overlay": {rolePanel, at(30), []object{"/Under", "/Over"}},
		"/Under":   {button, at(30), nil},
		"/Over":    {button, at(30), nil},
		"/list":    {list, at(60), []object{"/Alice"}},
		"/Alice":   {row, at(60), nil},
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
	if want := []string{"window", "stack", "front", "Save", "overlay", "Under", "Over", "list", "Alice"}; !slices.Equal(got, want) || s.err() != nil {
		t.Fatalf("read %q: %v", got, s.err())
	}
}
