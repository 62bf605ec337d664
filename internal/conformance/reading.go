package conformance

import (
	"fmt"
	"slices"
	"strings"

	"github.com/deskhand/deskhand/desktop"
)

func (c *check) inventory() {
	w := c.w
	c.expect(w.Title == c.Title && w.App.PID == c.PID && w.App.Start != 0 && w.App.Name != "", "the window is listed as %+v", w)
	c.expect(w.Kind == desktop.NormalWindow && w.OnScreen && !w.Minimized && !w.Modal, "the window is listed as %+v", w)

	apps, err := c.p.Inventory.Apps(c.ctx())
	c.ok(err)
	c.expect(slices.ContainsFunc(apps, func(app desktop.App) bool { return app.Process == w.App.Process && !app.Background }),
		"the app is not among %+v", apps)

	displays, err := c.p.Inventory.Displays(c.ctx())
	c.ok(err)
	c.expect(slices.ContainsFunc(displays, func(d desktop.Display) bool {
		return d.Primary && d.Scale >= 1 && d.Bounds.Overlaps(w.Bounds) && d.Usable.Intersect(d.Bounds) == d.Usable
	}), "no primary display holds the window: %+v", displays)

	under, err := c.p.Inventory.WindowAt(c.ctx(), w.Bounds.Center())
	c.ok(err)
	c.expect(under == w.ID, "window %d is at the middle of window %d", under, w.ID)

	report, err := c.p.Grants.Status(c.ctx())
	c.ok(err)
	c.expect(len(report.Grants) == 3 && !slices.ContainsFunc(report.Grants, func(g desktop.Grant) bool { return !g.Granted }),
		"the grants are %+v", report)

	info, err := c.p.Shell.System(c.ctx())
	c.ok(err)
	c.expect(info.OS != "" && info.Arch != "" && info.Session != "" && !info.Locked, "the system is %+v", info)
}

func (c *check) tree() {
	tree := c.read(desktop.ReadOptions{})
	c.expect(tree.Partial == "" && tree.Gap == "" && tree.Root.Role == desktop.RoleWindow, "the tree is %+v", tree)
	nodes, handles := slices.Collect(tree.Root.All()), map[desktop.Handle]bool{}
	for _, n := range nodes {
		c.expect(n.Handle != "" && !handles[n.Handle], "%+v has no handle of its own", n)
		handles[n.Handle] = true
	}
	for name, role := range map[string]desktop.Role{
		c.Button: desktop.RoleButton, c.DisabledButton: desktop.RoleButton, c.Checkbox: desktop.RoleCheckbox,
		c.Field: desktop.RoleTextField, c.Password: desktop.RoleTextField,
	} {
		n := c.find(nodes, name)
		c.expect(n.Role == role && c.w.Bounds.Contains(n.Bounds.Center()) && !n.Bounds.Empty(), "%s is %+v", name, n)
		c.expect(n.State.Has(desktop.Disabled) == (name == c.DisabledButton) && n.State.Has(desktop.Secure) == (name == c.Password) &&
			n.State.Has(desktop.Editable) == (role == desktop.RoleTextField) && !n.State.Has(desktop.Checked|desktop.Offscreen),
			"%s has the states %b", name, n.State)
		c.expect(c.control(name).Handle == n.Handle, "%s has another handle in a second read", name)

		live, err := c.p.Reader.ReadElement(c.ctx(), c.w, n.Handle)
		c.ok(err)
		c.expect(live.Handle == n.Handle && live.Role == n.Role && live.Name == n.Name && live.Bounds == n.Bounds && live.Children == nil,
			"%s is %+v alone and %+v in the tree", name, live, n)
	}

	button := c.find(nodes, c.Button)
	c.expect(c.read(desktop.ReadOptions{Root: button.Handle}).Root.Handle == button.Handle, "a read with a root starts elsewhere")
	short := c.read(desktop.ReadOptions{MaxNodes: 3})
	c.expect(short.Gap != "" && len(slices.Collect(short.Root.All())) < len(nodes), "a limited read is not cut, or does not say so")
}

func (c *check) observing() {
	seat := func() string {
		at, err := c.p.Input.Pointer(c.ctx())
		c.ok(err)
		facts := []any{at}
		for _, w := range c.windows() {
			facts = append(facts, w.ID, w.Focused)
		}
		return fmt.Sprint(facts)
	}
	before := seat()
	c.read(desktop.ReadOptions{Offscreen: true})
	_, err := c.p.Menus.MenuItems(c.ctx(), c.w, "")
	c.ok(err)
	c.frame(desktop.Modern)
	c.expect(len(c.Events()) == 0, "the app recorded %v", c.Events())
	c.perform(c.control(c.Button), desktop.Action{Verb: desktop.VerbPress})
	c.await(Event{Kind: "click", Control: c.Button})
	c.expect(seat() == before, "pointer, stacking and focus went from %s to %s", before, seat())
}

func (c *check) password() {
	const secret = "correct horse"
	field := c.control(c.Password)
	c.perform(field, desktop.Action{Verb: desktop.VerbSetText, Text: secret})
	c.await(Event{Kind: "change", Control: c.Password, Value: secret})

	live, err := c.p.Reader.ReadElement(c.ctx(), c.w, field.Handle)
	c.ok(err)
	for _, n := range append(slices.Collect(c.read(desktop.ReadOptions{Offscreen: true}).Root.All()), live) {
		c.expect(!strings.Contains(fmt.Sprintf("%+v", n), secret), "%s shows the password", n.Role)
		c.expect(n.Handle != field.Handle || n.Value == "" && n.ValueLength == 0, "the field shows the password's length")
	}
	_, err = c.p.Reader.ReadText(c.ctx(), c.w, field.Handle)
	c.refused(err, desktop.Unsupported)
}

func (c *check) removed() {
	button := c.control(c.Button)
	c.Remove(c.Button)
	var err error
	c.eventually("the button to be gone", func() bool {
		_, err = c.p.Reader.ReadElement(c.ctx(), c.w, button.Handle)
		return err != nil
	})
	c.refused(err, desktop.ElementNotFound)
	c.refused(c.p.Actor.Perform(c.ctx(), c.w, button.Handle, desktop.Action{Verb: desktop.VerbPress}), desktop.ElementNotFound)
	_, err = c.p.Reader.ReadElement(c.ctx(), c.w, "never given out")
	c.refused(err, desktop.ElementNotFound)
	c.expect(c.count(Event{Kind: "click"}) == 0, "the app recorded %v", c.Events())
}

func (c *check) hung() {
	c.control(c.Button)
	resume := c.Hang()
	_, err := c.p.Reader.ReadTree(c.ctx(), c.w, desktop.ReadOptions{})
	listed := c.refresh()
	resume()
	c.refused(err, desktop.AppNotResponding)
	c.expect(listed.Title == c.Title, "the hung app's window is listed as %+v", listed)
	c.eventually("the app to answer again", func() bool {
		_, err := c.p.Reader.ReadTree(c.ctx(), c.w, desktop.ReadOptions{})
		return err == nil
	})
}

// frame gives a copy of the window's pixels.
func (c *check) frame(engine desktop.Engine) desktop.Frame {
	c.Helper()
	frame, err := c.p.Capturer.CaptureWindow(c.ctx(), engine, c.w)
	c.ok(err)
	copied := *frame
	copied.Pix = slices.Clone(frame.Pix)
	if frame.Release != nil {
		frame.Release()
	}
	return copied
}

func colours(f desktop.Frame) []byte {
	var rgb []byte
	for y := range f.Height {
		for pixel := range slices.Chunk(f.Pix[y*f.Stride:][:4*f.Width], 4) {
			if f.BGR {
				rgb = append(rgb, pixel[2], pixel[1], pixel[0])
			} else {
				rgb = append(rgb, pixel[:3]...)
			}
		}
	}
	return rgb
}

func (c *check) capture() {
	for _, engine := range []desktop.Engine{desktop.Modern, desktop.Classic} {
		f := c.frame(engine)
		c.expect(f.Bounds == c.w.Bounds && f.Width >= f.Bounds.Width && f.Width*f.Bounds.Height == f.Height*f.Bounds.Width,
			"%s shows %v in %dx%d pixels for a window at %v", engine, f.Bounds, f.Width, f.Height, c.w.Bounds)
		area, err := c.p.Capturer.CaptureArea(c.ctx(), engine, c.w.Bounds)
		c.ok(err)
		c.expect(area.Bounds == f.Bounds && area.Width == f.Width, "%s shows the window's area as %v", engine, area.Bounds)
		if area.Release != nil {
			area.Release()
		}
	}
	var before []byte
	c.eventually("the engines to agree", func() bool {
		before = colours(c.frame(desktop.Modern))
		return slices.Equal(before, colours(c.frame(desktop.Classic)))
	})
	c.perform(c.control(c.Button), desktop.Action{Verb: desktop.VerbPress})
	c.eventually("the pixels to change", func() bool { return !slices.Equal(before, colours(c.frame(desktop.Modern))) })
	c.eventually("proof of a repaint", func() bool {
		painting, err := c.p.Capturer.ProveRepaint(c.ctx(), c.w)
		c.ok(err)
		return painting
	})
}
