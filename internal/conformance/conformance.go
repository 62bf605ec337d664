// Package conformance is the one suite that every backend must pass. It holds a
// backend to what package desktop promises, and judges by what the app recorded.
package conformance

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/deskhand/deskhand/desktop"
)

// patience bounds every wait. It is long, so that a busy machine fails no test.
const patience = time.Minute

// Event is something that the app saw happen.
type Event struct {
	// Kind is "click", "change" or "menu".
	Kind    string
	Control string
	// Value is a field's text, "true" or "false", or a menu item's name.
	Value string
}

// Subject is a backend with a known window, freshly opened.
type Subject struct {
	Platform *desktop.Platform
	Window   desktop.WindowID
	PID      int
	Title    string

	// These name controls. Pressing Button changes what the window shows. The
	// fields are empty and Checkbox is not checked.
	Button, DisabledButton, Field, Password, Checkbox string
	// QuickField says that desktop.Fields serves this app.
	QuickField bool
	// Menu is in the menu bar, and holds MenuItem.
	Menu, MenuItem string

	// Events gives all that the app has recorded.
	Events func() []Event
	// Remove destroys a control.
	Remove func(control string)
	// Hang makes the app stop answering, until resume is called.
	Hang func() (resume func())
}

// Run runs each check on a subject of its own.
func Run(t *testing.T, open func(t *testing.T) Subject) {
	t.Helper()
	for _, test := range []struct {
		name string
		run  func(*check)
	}{
		{"inventory", (*check).inventory},
		{"tree", (*check).tree},
		{"observing disturbs nothing", (*check).observing},
		{"press", (*check).press},
		{"text", (*check).text},
		{"password", (*check).password},
		{"menus", (*check).menus},
		{"removed element", (*check).removed},
		{"hung app", (*check).hung},
		{"real input", (*check).realInput},
		{"capture", (*check).capture},
		{"window control", (*check).windowControl},
		{"clipboard", (*check).clipboard},
	} {
		t.Run(test.name, func(t *testing.T) {
			subject := open(t)
			c := &check{T: t, Subject: subject, p: subject.Platform}
			c.eventually("the window to be listed", func() bool { return c.refresh().ID != 0 })
			test.run(c)
		})
	}
}

// check is one test with its subject.
type check struct {
	*testing.T
	Subject
	p *desktop.Platform
	w desktop.Window
}

func (c *check) ctx() context.Context {
	ctx, cancel := context.WithTimeout(c.Context(), patience)
	c.Cleanup(cancel)
	return ctx
}

func (c *check) ok(err error) {
	c.Helper()
	if err != nil {
		c.Fatalf("%s: %v", desktop.AsError(err).Code, err)
	}
}

// refused requires an error that has the code and a hint, and that sent nothing.
func (c *check) refused(err error, code desktop.Code) {
	c.Helper()
	if !desktop.HasCode(err, code) || desktop.AsError(err).Hint == "" || desktop.AsError(err).MaybeSent {
		c.Fatalf("got %#v, want a refusal with %s and a hint", err, code)
	}
}

func (c *check) expect(holds bool, format string, args ...any) {
	c.Helper()
	if !holds {
		c.Errorf(format, args...)
	}
}

func (c *check) eventually(what string, done func() bool) {
	c.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			c.Fatalf("gave up waiting for %s; the window was last listed as %+v", what, c.w)
		}
	}
}

func (c *check) count(want Event) int {
	return len(slices.DeleteFunc(c.Events(), func(e Event) bool {
		return e.Kind != want.Kind || want.Control != "" && e.Control != want.Control || want.Value != "" && e.Value != want.Value
	}))
}

func (c *check) await(want Event) {
	c.Helper()
	c.eventually("the app to record a "+want.Kind+" of "+want.Control+" "+want.Value, func() bool { return c.count(want) > 0 })
}

func (c *check) windows() []desktop.Window {
	c.Helper()
	windows, err := c.p.Inventory.Windows(c.ctx())
	c.ok(err)
	return windows
}

// refresh lists the window again. Its ID is 0 once it is gone.
func (c *check) refresh() desktop.Window {
	c.Helper()
	for _, w := range c.windows() {
		if w.ID == c.Window {
			c.w = w
			return w
		}
	}
	return desktop.Window{}
}

func (c *check) read(opts desktop.ReadOptions) *desktop.Tree {
	c.Helper()
	tree, err := c.p.Reader.ReadTree(c.ctx(), c.w, opts)
	c.ok(err)
	return tree
}

func (c *check) find(nodes []*desktop.Node, name string) *desktop.Node {
	c.Helper()
	i := slices.IndexFunc(nodes, func(n *desktop.Node) bool { return n.Name == name && n.Role.IsControl() })
	if i < 0 {
		c.Fatalf("no control is called %q", name)
	}
	return nodes[i]
}

func (c *check) control(name string) *desktop.Node {
	c.Helper()
	return c.find(slices.Collect(c.read(desktop.ReadOptions{}).Root.All()), name)
}

func (c *check) perform(n *desktop.Node, action desktop.Action) {
	c.Helper()
	c.ok(c.p.Actor.Perform(c.ctx(), c.w, n.Handle, action))
}
