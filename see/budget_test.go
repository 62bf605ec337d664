package see

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/modeldesk"
	"github.com/deskhand/deskhand/snapshot"
)

func TestEveryCutIsCounted(t *testing.T) {
	modeldesk.Check(t, func(t *rapid.T) {
		r := newRig(t)
		modeldesk.Grow(t, r.Trees[1], 80, modeldesk.Words())
		whole, part := r.see(Request{}), r.see(Request{Budget: Budget{rapid.IntRange(leastBudget, 1500).Draw(t, "budget")}})
		missing := len(whole.Elements) - len(part.Elements)
		if announced := strings.Contains(part.Text(), fmt.Sprintf("(+%d elements over the budget", missing)); announced != (missing > 0) {
			t.Fatalf("%d elements are missing from\n%s", missing, part.Text())
		}
		for _, e := range part.Elements {
			if e.ParentID != 0 && !shows(part, e.ParentID) {
				t.Fatalf("%s is shown without its parent", e)
			}
		}
	})
}

func TestPagingReachesEveryElement(t *testing.T) {
	modeldesk.Check(t, func(t *rapid.T) {
		r := newRig(t)
		modeldesk.Grow(t, r.Trees[1], 60, rapid.OneOf(modeldesk.Words(), modeldesk.Words(), modeldesk.Hostile()))
		r.see(Request{})
		req := Request{Root: r.id(r.Trees[1]).String(), Budget: Budget{mostBudget}}
		ids := func(result Result) []snapshot.ElementID {
			return mapped(result.Elements, func(e Element) snapshot.ElementID { return e.ID })
		}
		want := ids(r.see(req))
		req.Bytes = rapid.IntRange(leastBudget, 1500).Draw(t, "budget")
		var got []snapshot.ElementID
		for {
			result := r.see(req)
			if got = append(got, ids(result)...); result.Truncation == nil || len(result.Elements) == 0 {
				break
			}
			_, err := fmt.Sscanf(result.Truncation.Warning, "+%d more: see --root %s --offset %d", new(int), &req.Root, &req.Offset)
			r.check(err)
		}
		if !slices.Equal(got, want) {
			t.Fatalf("the pages hold %v, and the whole %v", got, want)
		}
	})
}

func paragraphs(count int) []*desktop.Node {
	return repeated(count, func(i int) *desktop.Node { return static(fmt.Sprint("Paragraph ", i)) })
}

func TestDialogAndFocusOutlastBulkText(t *testing.T) {
	field := with(node(desktop.RoleTextArea, "Signature"), desktop.Focused|desktop.Editable, strings.Repeat("long ", 700))
	accept, behind := button("I accept these terms and conditions"), button("Behind")
	r := newRig(t, behind)
	r.Open(desktop.Window{ID: 2, Title: "Licence", Kind: desktop.DialogWindow, Owner: 1, Modal: true}, append(paragraphs(2000), field, accept)...)
	for _, budget := range []int{leastBudget, 2000, DefaultBudget} {
		if result := r.see(Request{Budget: Budget{budget}}); !shows(result, r.id(field)) || !shows(result, r.id(accept)) {
			t.Errorf("with a budget of %d:\n%.600s", budget, result.Text())
		}
	}
}

func TestControlsOutlastBulkText(t *testing.T) {
	last := button("The very last of the buttons")
	r := newRig(t, append(paragraphs(2000), last)...)
	if result := r.see(Request{}); !shows(result, r.id(last)) {
		t.Errorf("got %.600s", result.Text())
	}
}

func TestACutLeadsToWhatWasCut(t *testing.T) {
	r := newRig(t, paragraphs(2000)...)
	r.Open(desktop.Window{ID: 2, Title: "Find", Kind: desktop.DialogWindow, Owner: 1}, button("Next"))
	warning := r.see(Request{}).Truncation.Warning
	if got := r.see(Request{Root: regexp.MustCompile(`e\d+`).FindString(warning), Offset: 2000}).Text(); !strings.Contains(got, "Paragraph 1999") {
		t.Errorf("%q leads to\n%s", warning, got)
	}
}

func TestALongMenuIsCutAndSaysSo(t *testing.T) {
	r := newRig(t)
	r.Menu = repeated(5000, func(i int) *desktop.Node { return node(desktop.RoleMenuItem, fmt.Sprint("Bookmark ", i)) })
	list, err := r.observer.ListMenus(t.Context(), MenusRequest{})
	r.check(err)
	if text := list.Text(); len(text) > DefaultBudget || !strings.Contains(text, fmt.Sprintf("+%d items", 5000-len(list.Menus))) {
		t.Errorf("got %d bytes with the warning %q", len(text), list.Warning)
	}
}

func TestDepthIgnoresWrappers(t *testing.T) {
	modeldesk.Check(t, func(t *rapid.T) {
		wrapped := func(n *desktop.Node) *desktop.Node {
			for range rapid.IntRange(0, 60).Draw(t, "wrappers") {
				n = group(n)
			}
			return n
		}
		r := newRig(t, wrapped(node(desktop.RoleGroup, "Outer", wrapped(node(desktop.RoleList, "Inner", wrapped(button("Deep")))))))
		if got, want := body(r.see(Request{Depth: 2})), "e2 group \"Outer\"\n  e3 list \"Inner\" (+1 deeper: see --root e3)"; got != want {
			t.Fatalf("got\n%s", got)
		}
	})
}
