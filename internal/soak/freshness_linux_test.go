package soak

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/testdesk"
	"github.com/deskhand/deskhand/see"
)

// mutator changes a form at random, behind the host's back.
type mutator struct {
	*testdesk.Form
	random *rand.Rand
	// extra is a button that was inserted, and topRow the row last scrolled to.
	extra     string
	topRow    int
	minimised bool
}

var (
	valued  = []string{"Name", "Email", "Notes", "Fruit", "Volume", "Quantity"}
	buttons = []string{"Nothing", "Submit", "Play"}
)

func (m *mutator) mutate(n int) string {
	r, text := m.random, fmt.Sprint("Text ", n)
	changes := []struct {
		name  string
		apply func()
	}{
		{"text", func() { m.Set(oneOf(r, valued[:3]...), text) }},
		{"choice", func() { m.Set("Fruit", oneOf(r, "Apple", "Banana", "Cherry")) }},
		{"number", func() { m.Set(oneOf(r, "Volume", "Quantity"), r.IntN(101)) }},
		{"check mark", func() { m.Set("Agree", r.IntN(2) == 0) }},
		{"label", func() { m.Relabel(oneOf(r, "Status", "Counter", "Nothing", "Submit"), text) }},
		{"enabling", func() { m.SetEnabled(oneOf(r, buttons...), r.IntN(2) == 0) }},
		{"showing", func() { m.SetVisible(oneOf(r, buttons...), r.IntN(2) == 0) }},
		{"person", func() { m.Relabel(oneOf(r, "Alice", "Bob", "Carol"), text) }},
		{"order", func() { m.Reorder(oneOf(r, "Alice", "Bob", "Carol")) }},
		{"scroll", func() { m.topRow = 1 + r.IntN(200); m.Scroll(m.topRow) }},
		{"insertion", func() {
			if m.extra != "" {
				m.Remove(m.extra)
			}
			m.extra = fmt.Sprint("Extra ", n)
			m.Insert(m.extra, "Disabled")
		}},
	}
	change := oneOf(r, changes...)
	change.apply()
	return change.name
}

func (m *mutator) isGTK() bool { return m.Toolkit == testdesk.GTK3 || m.Toolkit == testdesk.GTK4 }

// frozen reports whether the toolkit has stopped moving widgets to their places.
func (m *mutator) frozen() bool { return m.minimised && m.isGTK() }

// untruths lists where a reply differs from what the form says of itself.
func (m *mutator) untruths(seen see.Result, truth testdesk.State) []string {
	var wrong []string
	for _, name := range slices.Concat(valued, buttons, []string{"Agree", "Status", "Counter", m.extra}) {
		control, exists := truth.Controls[name]
		if slices.Contains(valued, name) {
			control.Label = name
		}
		switch e := labelled(seen, control.Label); {
		case !exists:
		case name == "Fruit" && m.Toolkit == testdesk.Web && e != nil && e.Value == "":
			// Chromium marks no option once a script has changed the choice.
		case (e != nil) != control.Visible,
			e != nil && e.Enabled != control.Enabled,
			e != nil && slices.Contains(valued, name) && e.Value != control.Value,
			e != nil && name == "Agree" && fmt.Sprint(e.Checked) != control.Value:
			wrong = append(wrong, fmt.Sprintf("%s is %+v, and shown as %v", name, control, e))
		}
	}
	var people []string
	for _, e := range seen.Elements {
		if e.Label == "Delete" {
			people = append(people, e.Context)
		}
		if strings.HasPrefix(e.Label, "Extra ") && e.Label != m.extra {
			wrong = append(wrong, e.Label+" is gone, and shown")
		}
	}
	if m.frozen() {
		slices.Sort(people)
		slices.Sort(truth.People)
	}
	if !slices.Equal(people, truth.People) {
		wrong = append(wrong, fmt.Sprintf("the people are %q, and shown as %q", truth.People, people))
	}
	if labelled(seen, fmt.Sprint("Row ", m.topRow)) == nil && (m.Toolkit != testdesk.GTK4 || !m.frozen()) {
		wrong = append(wrong, fmt.Sprintf("row %d is in view, and not shown", m.topRow))
	}
	return wrong
}

// lines spells a reply's elements, with their bounds or without.
func lines(seen see.Result, placed bool) (spelled []string) {
	for _, e := range seen.Elements {
		if placed {
			spelled = append(spelled, fmt.Sprint(e, " at ", e.Bounds))
		} else if e.Role != desktop.RoleList && e.Role != desktop.RoleRow && e.Above+e.Below == 0 && !strings.HasPrefix(e.Label, "Row ") {
			spelled = append(spelled, strings.TrimSuffix(e.String(), " focused"))
		}
	}
	return spelled
}

func only(in, notIn []string) []string {
	return slices.DeleteFunc(slices.Clone(in), func(line string) bool { return slices.Contains(notIn, line) })
}

func TestSeeIsNeverStale(t *testing.T) {
	desk := testdesk.New(t)
	client := connect(t, desk)
	for i, toolkit := range testdesk.Toolkits() {
		t.Run(string(toolkit), func(t *testing.T) {
			m := &mutator{Form: desk.For(t).Form(toolkit), random: random(i), topRow: 1}
			count := *steps / len(testdesk.Toolkits())
			stay := min(50, (count+2)/3)
			var cover *testdesk.Cover
			reused, faults := 0, 0
			for n := 0; n < count && faults < 5; n++ {
				condition := []string{"visible", "covered", "minimised"}[n/stay%3]
				switch m.minimised = condition == "minimised"; {
				case n%stay != 0:
				case condition == "visible":
					m.Activate()
					m.Painted()
				case condition == "covered":
					cover = m.Cover()
				default:
					cover.Kill()
					m.Minimize()
				}
				// The host now holds a read that it would like to use again.
				reused += see.Count(mustLook(t, &client, args{"window_id": m.ID}).UsedCache)
				change := m.mutate(n)
				// In GTK nothing has moved until the next frame.
				moves := m.isGTK() && !m.minimised && (change == "order" || change == "scroll")
				if moves || condition == "visible" && m.random.IntN(2) == 0 {
					m.Painted()
				}
				seen, fresh := mustLook(t, &client, args{"window_id": m.ID}), mustLook(t, &client, args{"window_id": m.ID, "fresh": true})
				truth := m.State()
				wrong := m.untruths(seen, truth)
				for _, untruth := range m.untruths(fresh, truth) {
					wrong = append(wrong, "with --fresh, "+untruth)
				}
				// Between two real reads the toolkit may have laid the window out, or heard of a lost focus.
				if got, want := lines(seen, seen.UsedCache), lines(fresh, seen.UsedCache); !slices.Equal(got, want) {
					wrong = append(wrong, fmt.Sprintf("it has %q where --fresh has %q", only(got, want), only(want, got)))
				}
				if len(wrong) > 0 {
					faults++
					t.Errorf("step %d, %s, after a change of %s (read reused: %v):\n%s\n%s", n, condition, change, seen.UsedCache, strings.Join(wrong, "\n"), seen.Text())
				}
			}
			t.Logf("%d steps; before %d of them the host reused its read", count, reused)
		})
	}
}
