package testdesk

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/deskhand/deskhand/desktop"
)

// Toolkit is what a form is built with.
type Toolkit string

// The toolkits.
const (
	GTK3 Toolkit = "gtk3"
	GTK4 Toolkit = "gtk4"
	Qt5  Toolkit = "qt5"
	Web  Toolkit = "web"
)

// Toolkits lists them all.
func Toolkits() []Toolkit { return []Toolkit{GTK3, GTK4, Qt5, Web} }

// FormTitle is the first title of a form's window.
const FormTitle = "Deskhand form"

// Fixture is a program that records what happens to it.
type Fixture struct {
	*App

	link *link
}

// Form is the fixture that the package comment describes. Each command returns
// once the program has applied it; [Fixture.Painted] waits for the pixels.
type Form struct {
	Fixture
	Toolkit Toolkit

	argv []string
}

// Control is the true state of a part of the form.
type Control struct {
	Label   string `json:"label"`
	Value   string `json:"value"`
	Enabled bool   `json:"enabled"`
	// Visible is false when it is hidden or on the hidden tab.
	Visible bool `json:"visible"`
	// Focused is the focus within the window, active or not.
	Focused bool `json:"focused"`
	// Bounds is in pixels from the window's top left. See [Form.Locate].
	Bounds desktop.Rect `json:"bounds"`
}

// State is what the form says of itself.
type State struct {
	Title string `json:"title"`
	// Controls is keyed by first label, and lacks those that were removed.
	Controls map[string]Control `json:"controls"`
	// People lists the rows' present names from the top.
	People []string `json:"people"`
	// Scroll is how far Rows has scrolled, in the toolkit's own unit.
	Scroll int  `json:"scroll"`
	Modal  bool `json:"modal"`
}

// Form opens the form and waits until it is drawn and active.
func (d *Desk) Form(toolkit Toolkit) *Form {
	d.t.Helper()
	return d.ScaledForm(toolkit, 1)
}

// ScaledForm is [Desk.Form] with that many pixels to the toolkit's unit.
func (d *Desk) ScaledForm(toolkit Toolkit, scale int) *Form {
	d.t.Helper()
	f := &Form{Fixture: Fixture{link: newLink()}, Toolkit: toolkit}
	factor := strconv.Itoa(scale)
	if toolkit == Web {
		f.argv = append(d.chromium(), "--force-device-scale-factor="+factor, "--window-size=920,500", "--app="+d.host(f.link)+"/form.html")
	} else {
		f.argv = d.python(string(toolkit), d.listen(f.link))
		d = d.With("GDK_SCALE="+factor, "QT_SCALE_FACTOR="+factor)
	}
	f.App = d.Launch(FormTitle, f.argv...)
	f.Activate()
	f.Painted()
	return f
}

// Table opens a browser window titled "Table" on a table. Row N holds "Item N",
// "Value N" and a button "Open N", whose click is an event of that control.
func (d *Desk) Table(rows int) *Fixture {
	d.t.Helper()
	f := &Fixture{link: newLink()}
	f.App = d.Chromium(fmt.Sprintf("%s/table.html?rows=%d", d.host(f.link), rows), "Table")
	f.Painted()
	return f
}

func (f *Fixture) do(op, control, value string) message {
	f.desk.t.Helper()
	answer, err := f.link.ask(command{op, control, value})
	f.desk.check(err)
	return answer
}

// Painted waits until the window has drawn what it holds. It must be on screen.
func (f *Fixture) Painted() {
	f.desk.t.Helper()
	f.do("paint", "", "")
}

// Events is everything that the program has recorded up to now.
func (f *Fixture) Events() []Event {
	f.desk.t.Helper()
	f.do("sync", "", "")
	return f.link.log()
}

// SettledEvents is [Fixture.Events] after the longest that a toolkit or the
// form holds an event back. Use it to show that nothing happened.
func (f *Fixture) SettledEvents() []Event {
	f.desk.t.Helper()
	f.do("settle", "", "")
	return f.link.log()
}

// Forget empties the log.
func (f *Fixture) Forget() {
	f.desk.t.Helper()
	f.do("sync", "", "")
	f.link.mu.Lock()
	defer f.link.mu.Unlock()
	f.link.events = nil
}

// Count counts the events so far that match, as in [Fixture.Await].
func (f *Fixture) Count(want Event) int {
	f.desk.t.Helper()
	return len(slices.DeleteFunc(f.Events(), func(e Event) bool { return !want.matches(e) }))
}

// Await waits until the log holds an event like want, and returns the first.
// An empty string in want matches anything.
func (f *Fixture) Await(want Event) Event {
	f.desk.t.Helper()
	deadline := time.After(Patience / 3)
	for {
		log := f.link.log()
		if i := slices.IndexFunc(log, want.matches); i >= 0 {
			return log[i]
		}
		select {
		case <-f.link.arrived:
		case <-deadline:
			f.desk.t.Fatalf("no event like %+v among %+v", want, log)
		}
	}
}

func (e Event) matches(got Event) bool {
	like := func(want, got string) bool { return want == "" || want == got }
	return like(e.Kind, got.Kind) && like(e.Control, got.Control) && like(e.Value, got.Value) && e.Twin == got.Twin
}

// State asks the form's widgets how they are.
func (f *Form) State() State {
	f.desk.t.Helper()
	return *f.do("state", "", "").State
}

// Control is one entry of [Form.State], which must exist.
func (f *Form) Control(name string) Control {
	f.desk.t.Helper()
	control, ok := f.State().Controls[name]
	if !ok {
		f.desk.t.Fatalf("the form has no control %q", name)
	}
	return control
}

// Locate is where a control is on the screen.
func (f *Form) Locate(name string) desktop.Rect {
	f.desk.t.Helper()
	window, r := f.Bounds(), f.Control(name).Bounds
	r.X, r.Y = r.X+window.X, r.Y+window.Y
	return r
}

func (f *Form) change(op, control string, value any) {
	f.desk.t.Helper()
	f.do(op, control, fmt.Sprint(value))
}

// Relabel changes the text of a button, check box or label in place. On a
// person's name, it renames that row.
func (f *Form) Relabel(control, label string) { f.change("relabel", control, label) }

// Remove destroys a control, or a row such as "Bob row".
func (f *Form) Remove(control string) { f.change("remove", control, "") }

// Insert adds a button just before another control.
func (f *Form) Insert(label, before string) { f.change("insert", before, label) }

// SetEnabled enables or disables a control.
func (f *Form) SetEnabled(control string, enabled bool) { f.change("enable", control, enabled) }

// SetVisible shows or hides a control.
func (f *Form) SetVisible(control string, visible bool) { f.change("show", control, visible) }

// Set gives a control a text, number, choice or check mark.
func (f *Form) Set(control string, value any) { f.change("set", control, value) }

// Focus moves the focus within the window.
func (f *Form) Focus(control string) { f.change("focus", control, "") }

// Reorder moves the people's rows, given by first name, into this order.
func (f *Form) Reorder(people ...string) { f.change("reorder", "", strings.Join(people, ",")) }

// Scroll brings the row with this number to the top of Rows, or as near as it goes.
func (f *Form) Scroll(row int) { f.change("scroll", "", row) }

// Recolor paints the swatch in a colour such as "#00ff00".
func (f *Form) Recolor(color string) { f.change("set", "Swatch", color) }

// StartClock makes the Clock label change ten times a second.
func (f *Form) StartClock() { f.change("clock", "", "") }

// Retitle changes the window's title.
func (f *Form) Retitle(title string) {
	f.desk.t.Helper()
	f.change("retitle", "", title)
	f.desk.Eventually("the new title", func() bool { return f.Title() == title })
}

// OpenModal opens the dialog and returns its window, which on the web is the form's.
func (f *Form) OpenModal() *Window {
	f.desk.t.Helper()
	before := f.desk.Stacking()
	f.change("modal", "", "")
	if f.Toolkit == Web {
		return f.Window
	}
	return f.desk.AwaitWindow("Confirm", before...)
}

// OpenTwin opens a second form in the same process, with the same title and
// bounds. Its events are marked Twin; commands and State stay with the first.
func (f *Form) OpenTwin() *Window {
	d := f.desk
	d.t.Helper()
	before := d.Stacking()
	if f.Toolkit == Web {
		argv := slices.Clone(f.argv)
		argv[len(argv)-1] += "?twin"
		d.spawn(argv)
	} else {
		f.change("twin", "", "")
	}
	twin := d.AwaitWindow(FormTitle, before...)
	twin.Activate()
	twin.Place(f.Bounds())
	return twin
}
