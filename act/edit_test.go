package act

import (
	"testing"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/snapshot"
)

func TestDressedTextHasArrivedAndMangledTextHasNot(t *testing.T) {
	for _, c := range []struct {
		role         desktop.Role
		typed, holds string
		selection    desktop.TextRange
		arrived      bool
	}{
		{desktop.RoleTextField, "5551234", "(555) 123-4", desktop.TextRange{}, true},
		{desktop.RoleTextField, "exa", "example.org", desktop.TextRange{Start: 3, End: 11}, true},
		{desktop.RoleCell, "=1+1", "2", desktop.TextRange{}, true},
		{desktop.RoleCell, "1.50", "1.5", desktop.TextRange{}, true},
		{desktop.RoleCell, "App", "Apple", desktop.TextRange{}, false},
		{desktop.RoleTextField, "exa", "example.org", desktop.TextRange{Start: 11, End: 11}, false},
		{desktop.RoleTextField, "a@b", "ab", desktop.TextRange{}, false},
		{desktop.RoleTextField, "Hello", "hELLO", desktop.TextRange{}, false},
		{desktop.RoleTextField, "hi", "hihi", desktop.TextRange{}, false},
		{desktop.RoleTextField, "=1+1", "2", desktop.TextRange{}, false},
		{desktop.RoleTextField, "125", "1.25", desktop.TextRange{}, false},
		{desktop.RoleTextField, "5", "-5", desktop.TextRange{}, false},
		{desktop.RoleTextField, "1250", "1,250.00", desktop.TextRange{}, false},
	} {
		e := edit{entry: entry{text: c.typed}, field: &target{element: &snapshot.Element{Role: c.role}}}
		if got := e.arrived(desktop.Text{Content: c.holds, Selection: c.selection}); got != c.arrived {
			t.Errorf("%q into a %s that then holds %q: arrived is %v", c.typed, c.role, c.holds, got)
		}
	}
}
