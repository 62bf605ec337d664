package atspi

import (
	"fmt"
	"slices"
	"testing"

	"github.com/godbus/dbus/v5"
	"pgregory.net/rapid"
)

func TestAnOutlineIsWholeOrNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var entries [][]any
		children := map[object][]object{}
		var grow func(depth int) object
		grow = func(depth int) object {
			self, count := object(fmt.Sprint("/", len(entries))), rapid.IntRange(0, depth).Draw(t, "children")
			entries = append(entries, []any{
				[]any{":1.1", self},
				map[string]dbus.Variant{"Name": dbus.MakeVariant(string(self)), "ChildCount": dbus.MakeVariant(int32(count))},
			})
			for range count {
				child := grow(depth - 1)
				children[self] = append(children[self], child)
			}
			return self
		}
		grow(4)

		page, objects := parseOutline(entries)
		if len(objects) != len(entries) {
			t.Fatalf("%d objects of %d", len(objects), len(entries))
		}
		for _, o := range objects {
			if page[o].name != string(o) || !slices.Equal(page[o].children, children[o]) {
				t.Fatalf("%s is %+v, and has the children %v", o, page[o], children[o])
			}
		}

		// The bridge leaves out a child that it cannot get, and still counts it.
		leaves := slices.DeleteFunc(objects[1:], func(o object) bool { return len(children[o]) > 0 })
		if len(leaves) > 0 {
			lost := rapid.SampledFrom(leaves).Draw(t, "lost")
			if page, _ := parseOutline(slices.DeleteFunc(entries, func(entry []any) bool { return given(entry[0]).object() == lost })); page != nil {
				t.Fatalf("an outline without %s was taken", lost)
			}
		}
	})
}
