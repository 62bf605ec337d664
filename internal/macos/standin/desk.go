package standin

import (
	"fmt"
	"slices"
	"time"

	"github.com/deskhand/deskhand/desktop"
)

// Desk is the modelled desktop.
type Desk struct {
	Apps []*App
	// Windows run front to back.
	Windows  []*Window
	Displays []Display
	// Front is the active app.
	Front     *App
	Pointer   desktop.Point
	Layout    Layout
	Installed []Installed
	// Pasteboard holds items; Copies is its change count.
	Pasteboard [][]desktop.ClipFormat
	Copies     int
	// Text is what Vision finds in any image, with boxes in its pixels.
	Text []desktop.TextLine

	// Events is what the apps recorded, and Posted every input event sent.
	Events []Event
	Posted []Posted
	// Loaded names the libraries that were opened.
	Loaded []string

	// Denied permissions behave as macOS's do: input vanishes, and a capture of
	// the screen shows the wallpaper.
	Denied []desktop.Permission
	// Withdrawn makes accessibility fail although the process counts as trusted.
	Withdrawn                           bool
	Locked, NoSession, PasteboardDenied bool
	// Missing names libraries, symbols, classes and selectors that this macOS
	// lacks. Set it in [New].
	Missing  []string
	Handlers HandlerMode
	// FrameworkError is the code with which ScreenCaptureKit and Vision fail.
	FrameworkError int
	// Stuck names a question, such as "classic image", that gets no answer for now.
	Stuck string
	// Waiting counts the questions and handlers that are being held back.
	Waiting int
	// Before is called ahead of each question.
	Before func(question string)

	changed  bool
	last     int
	trips    int
	timeout  time.Duration
	elements map[int]*Element
	held     map[string]bool
	pressed  *Element
	faults   []string
	programs string
}

// HandlerMode says when completion handlers are called.
type HandlerMode int

// The modes.
const (
	FireAtOnce HandlerMode = iota
	// FireLate holds handlers back until the mode changes.
	FireLate
	FireNever
)

// Event is something that an app saw happen.
type Event struct{ Kind, Control, Value string }

// Display is a monitor; the first is the primary.
type Display struct {
	Name           string
	Bounds, Usable desktop.Rect
	Scale          int
}

// App is a running application.
type App struct {
	desktop.Process
	Name, BundleID     string
	Background, Hidden bool
	// Root is the application element. Its windows are added to its children.
	Root            *Element
	MenuBar, Extras *Element
	// Key is the window that gets the app's keys.
	Key *Window
	// OnKey, if set, sees each chord first, such as "shift+cmd+g", and may use it up.
	OnKey func(d *Desk, chord string) (used bool)
	// Hung makes each accessibility request run into its timeout.
	Hung bool
	// Refuses lists the requests that it ignores: AXFrontmost or a selector.
	Refuses []string
}

// Window is a window of the window server.
type Window struct {
	ID  desktop.WindowID
	App *App
	// Root is nil for a window that accessibility does not know.
	Root *Element
	// Parent is set for a sheet.
	Parent *Window
	Bounds desktop.Rect
	Layer  int
	// Colour is the background, as 0xRRGGBB.
	Colour int
	// Space is 0 for the active Space and 1 for the other.
	Space                          int
	Ordered, Private, ClickThrough bool
}

// Element is an accessibility element.
type Element struct {
	// Attributes are strings, numbers, booleans, elements, [Selection] or [RichText].
	Attributes map[string]any
	// Frame is relative to the window, or to the screen outside any.
	Frame    desktop.Rect
	Children []*Element
	// Scroll shifts the descendants upwards.
	Scroll   int
	Actions  map[string]func(*Desk)
	Settable map[string]func(d *Desk, value any)
	// Errors gives the result code of a request: "read", an action's name or, for
	// setting it, an attribute's. The action or change still happens.
	Errors map[string]int
	// Endless makes the element claim 2^31-1 children.
	Endless bool
	// Fill gives a lazy menu its items when it opens.
	Fill func() []*Element

	id     int
	name   string
	parent *Element
	app    *App
	window *Window
	bounds desktop.Rect
}

// Selection is a range of UTF-16 units.
type Selection struct{ Start, Length int }

// RichText is an attributed string.
type RichText string

// NewElement makes an enabled element. Events and [Desk.Find] know it by its
// first title.
func NewElement(role, title string, frame desktop.Rect, children ...*Element) *Element {
	return &Element{
		Attributes: map[string]any{"AXRole": role, "AXTitle": title, "AXEnabled": true},
		Frame:      frame, Children: children, name: title,
		Actions: map[string]func(*Desk){}, Settable: map[string]func(*Desk, any){}, Errors: map[string]int{},
	}
}

// Set changes an attribute.
func (e *Element) Set(name string, value any) *Element {
	e.Attributes[name] = value
	return e
}

// On gives the element an action.
func (e *Element) On(action string, do func(*Desk)) *Element {
	e.Actions[action] = do
	return e
}

// Allow lets attributes be set, with no further effect.
func (e *Element) Allow(names ...string) *Element {
	for _, name := range names {
		e.Settable[name] = func(_ *Desk, value any) { e.Set(name, value) }
	}
	return e
}

// Text gives a string attribute.
func (e *Element) Text(name string) string { return as[string](e.Attributes[name]) }

// Bounds is where the element is on the screen.
func (e *Element) Bounds() desktop.Rect { return e.bounds }

// Remove destroys the element.
func (e *Element) Remove() {
	e.parent.Children = slices.DeleteFunc(e.parent.Children, func(child *Element) bool { return child == e })
}

func (e *Element) role() string { return e.Text("AXRole") }

// Record adds to what the apps have recorded.
func (d *Desk) Record(kind, control, value string) {
	d.Events = append(d.Events, Event{kind, control, value})
}

func (d *Desk) fault(format string, args ...any) {
	d.faults = append(d.faults, fmt.Sprintf(format, args...))
}

// Find gives the oldest element with this first title, and panics without one.
func (d *Desk) Find(name string) (found *Element) {
	d.index()
	for _, e := range d.elements {
		if e.name == name && (found == nil || e.id < found.id) {
			found = e
		}
	}
	if found == nil {
		panic("the desk has no element " + name)
	}
	return found
}

// App gives the running app with this name, or nil.
func (d *Desk) App(name string) *App {
	return first(d.Apps, func(a *App) bool { return a.Name == name })
}

// Window gives the frontmost window with this first title, or nil.
func (d *Desk) Window(title string) *Window {
	return first(d.Windows, func(w *Window) bool { return w.Root != nil && w.Root.name == title })
}

func (d *Desk) appWith(pid int) *App { return first(d.Apps, func(a *App) bool { return a.PID == pid }) }

func first[T any](items []*T, match func(*T) bool) *T {
	if i := slices.IndexFunc(items, match); i >= 0 {
		return items[i]
	}
	return nil
}

func (d *Desk) next() int {
	d.last++
	return d.last
}

// Start adds a running app that has no window.
func (d *Desk) Start(name, bundleID string) *App {
	// The pids lie above any that Linux gives out.
	const firstPID, firstStart = 5_000_000, 1_700_000_000_000_000
	n := d.next()
	app := &App{Process: desktop.Process{PID: firstPID + n, Start: uint64(firstStart + n)}, Name: name, BundleID: bundleID}
	app.Root = NewElement("AXApplication", "", desktop.Rect{}).Allow("AXEnhancedUserInterface")
	app.Root.Settable["AXFrontmost"] = func(d *Desk, _ any) { d.request(app, "AXFrontmost") }
	d.Apps = append(d.Apps, app)
	return app
}

// Quit ends an app.
func (d *Desk) Quit(app *App) {
	d.Apps = slices.DeleteFunc(d.Apps, func(a *App) bool { return a == app })
	d.Windows = slices.DeleteFunc(d.Windows, func(w *Window) bool { return w.App == app })
	if d.Front == app {
		d.Front = nil
	}
}

// Show puts a window on top of its layer, and gives it an ID.
func (d *Desk) Show(w *Window) *Window {
	if w.ID == 0 {
		w.ID = desktop.WindowID(d.next())
	}
	w.Ordered = true
	d.Windows = append([]*Window{w}, slices.DeleteFunc(d.Windows, func(o *Window) bool { return o == w })...)
	slices.SortStableFunc(d.Windows, func(a, b *Window) int { return b.Layer - a.Layer })
	for _, sheet := range slices.Clone(d.Windows) {
		if sheet.Parent == w {
			d.Show(sheet)
		}
	}
	return w
}

// Close destroys a window.
func (d *Desk) Close(w *Window) {
	d.Windows = slices.DeleteFunc(d.Windows, func(o *Window) bool { return o == w })
	if w.App.Key == w {
		w.App.Key = first(d.Windows, func(o *Window) bool { return o.App == w.App && o.Layer == 0 && o.Root != nil })
	}
}

// Activate gives an app the keyboard and raises its key window.
func (d *Desk) Activate(app *App) {
	if d.Front, app.Hidden = app, false; app.Key != nil {
		if app.Key.Parent != nil {
			d.Show(app.Key.Parent)
		}
		d.Show(app.Key).Space = 0
	}
}

func (w *Window) onScreen() bool {
	return w.Ordered && w.Space == 0 && !w.App.Hidden && (w.Root == nil || !as[bool](w.Root.Attributes["AXMinimized"]))
}

// children includes the windows of an app and the sheets of a window.
func (d *Desk) children(e *Element) []*Element {
	children := e.Children
	for _, w := range d.Windows {
		inApp := e == w.App.Root && w.Parent == nil && w.Layer != menuLayer && w.Space == 0
		if w.Root != nil && (inApp || w.Parent != nil && e == w.Parent.Root) {
			children = append(slices.Clip(children), w.Root)
		}
	}
	for _, bar := range []*Element{e.app.MenuBar, e.app.Extras} {
		if e == e.app.Root && bar != nil {
			children = append(slices.Clip(children), bar)
		}
	}
	return children
}

// index finds the elements that exist, and where they are.
func (d *Desk) index() {
	d.elements = map[int]*Element{}
	var visit func(e, parent *Element, app *App, w *Window, shift desktop.Point)
	visit = func(e, parent *Element, app *App, w *Window, shift desktop.Point) {
		if e.id == 0 {
			e.id = d.next()
		}
		if d.elements[e.id] != nil {
			return
		}
		if own := first(d.Windows, func(o *Window) bool { return o.Root == e }); own != nil {
			w, shift = own, desktop.Point{X: own.Bounds.X, Y: own.Bounds.Y}
			e.Frame = desktop.Rect{Width: w.Bounds.Width, Height: w.Bounds.Height}
		}
		d.elements[e.id], e.parent, e.app, e.window, e.bounds = e, parent, app, w, e.Frame
		e.bounds.X, e.bounds.Y = e.bounds.X+shift.X, e.bounds.Y+shift.Y
		for _, child := range d.children(e) {
			down := shift
			if child.role() != "AXScrollBar" {
				down.Y -= e.Scroll
			}
			visit(child, e, app, w, down)
		}
	}
	for _, app := range d.Apps {
		visit(app.Root, nil, app, nil, desktop.Point{})
	}
}

// windowAt is the window that a click reaches, among those of app if it is given.
func (d *Desk) windowAt(p desktop.Point, app *App) *Window {
	return first(d.Windows, func(w *Window) bool {
		return w.onScreen() && w.Bounds.Contains(p) && !w.ClickThrough && (app == nil || w.App == app)
	})
}

func (e *Element) at(p desktop.Point) *Element {
	for _, child := range e.Children {
		if child.role() != "AXMenu" && child.bounds.Contains(p) {
			return child.at(p)
		}
	}
	return e
}
