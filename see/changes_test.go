package see

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/modeldesk"
	"github.com/deskhand/deskhand/snapshot"
)

// known is what a reader of replies knows of an element.
type known struct {
	line     string
	parent   *known
	children []*known
}

// knowledge is a tree that is built from replies alone. ID 0 is its top.
type knowledge map[snapshot.ElementID]*known

func knowledgeOf(view *snapshot.View) knowledge {
	k := knowledge{0: {}}
	for e := range view.All() {
		if shown := present(view, e); !e.Folded {
			k[e.ID] = &known{line: shown.String(), parent: k[shown.ParentID]}
			k[shown.ParentID].children = append(k[shown.ParentID].children, k[e.ID])
		}
	}
	return k
}

func (e *known) detach() {
	if e.parent != nil {
		e.parent.children = slices.DeleteFunc(e.parent.children, func(other *known) bool { return other == e })
	}
}

func (k knowledge) apply(c Change) {
	switch c.Kind {
	case Removed:
		k[c.ID].detach()
		return
	case Added:
		k[c.ID] = &known{}
	case Renamed:
		k[c.ID] = k[c.PreviousID]
	default:
	}
	e := k[c.ID]
	if e.line = c.Element.String(); c.Placed {
		e.detach()
		e.parent = k[c.ParentID]
		e.parent.children = slices.Insert(e.parent.children, slices.Index(e.parent.children, k[c.AfterID])+1, e)
	}
}

func (e *known) outline(indent string) string {
	return indent + e.line + "\n" + strings.Join(mapped(e.children, func(child *known) string { return child.outline(indent + "  ") }), "")
}

func TestChangesTurnTheOldTreeIntoTheNew(t *testing.T) {
	modeldesk.Check(t, func(t *rapid.T) {
		r := newRig(t)
		modeldesk.Grow(t, r.Trees[1], 40, modeldesk.Words())
		old := r.view()
		k := knowledgeOf(old)
		for range 10 {
			for range rapid.IntRange(0, 5).Draw(t, "mutations") {
				modeldesk.Mutate(t, r.Trees[1], modeldesk.Words())
			}
			now := r.view()
			changes := Changes(old, now, nil)
			for _, change := range changes {
				k.apply(change)
			}
			if got, want := k[0].outline(""), knowledgeOf(now)[0].outline(""); got != want {
				t.Fatalf("the changes %q give%s\nand not%s", changes, got, want)
			}
			old = now
		}
	})
}

func TestMovingOneRowIsOneChange(t *testing.T) {
	list := node(desktop.RoleList, "People", repeated(50, func(int) *desktop.Node { return node(desktop.RoleRow, "Somebody") })...)
	r := newRig(t, list)
	r.see(Request{})
	list.Children = append(list.Children[1:], list.Children[0])
	if got := r.see(Request{Since: snapshot.Latest}).Changes; len(got) != 1 || got[0].String() != `~ e3 row "Somebody" moved after e52` {
		t.Errorf("got %q", got)
	}
}

func TestChangesDoNotEchoTypedText(t *testing.T) {
	field := with(node(desktop.RoleTextField, "Name"), desktop.Editable, "")
	r := newRig(t, field)
	old := r.view()
	field.Value = "my secret"
	if got := Changes(old, r.view(), []string{"secret"}); len(got) != 1 || got[0].String() != `~ e2 textField "Name" = (9 characters)` {
		t.Errorf("got %q", got)
	}
}
