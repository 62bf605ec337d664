package ax

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/native"
	"github.com/deskhand/deskhand/internal/macos/winserver"
)

// Facts is what only its app can say about a window.
type Facts struct {
	Title                        string
	Kind                         desktop.WindowKind
	Owner                        desktop.WindowID
	Modal, Minimized, FullScreen bool

	handle desktop.Handle
	// tied marks a pairing by a frame that several windows share.
	tied bool
}

// Survey is an app's account of its windows.
type Survey struct {
	// Fresh is false when the app did not answer in time. The rest is then its
	// last answer, if there was one.
	Fresh bool
	Front bool
	// Key is the window that gets the app's keys.
	Key     desktop.WindowID
	Windows map[desktop.WindowID]Facts
}

func (s Survey) hasSheet(owner desktop.WindowID) bool {
	for _, facts := range s.Windows {
		if facts.Modal && facts.Owner == owner && owner != 0 {
			return true
		}
	}
	return false
}

// memory is what is kept about one run of an app.
type memory struct {
	survey Survey
	// stalled means that the app let the last survey time out; pending counts
	// the surveys that are waiting for it.
	stalled bool
	pending int
	// asked and woken belong to [session.wake].
	asked bool
	woken time.Time
}

func (c *Client) recall(process desktop.Process) (copied memory) {
	c.note(process, func(m *memory) { copied = *m })
	return copied
}

func (c *Client) note(process desktop.Process, change func(*memory)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.apps[process] == nil {
		c.apps[process] = new(memory)
	}
	change(c.apps[process])
}

// ForgetQuit drops what was kept about apps that have quit.
func (c *Client) ForgetQuit(s *native.Scope) {
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.apps, func(process desktop.Process, _ *memory) bool { return s.Process(process.PID) != process })
}

// Surveys asks all apps at once about their share of windows, and gives the
// answers by pid. A hung app delays one call by half a second and later ones
// hardly at all.
func (c *Client) Surveys(ctx context.Context, apps []desktop.App, windows []winserver.Window) map[int]Survey {
	answers := make([]Survey, len(apps))
	var all sync.WaitGroup
	for i, app := range apps {
		all.Go(func() { answers[i] = c.surveyBriefly(ctx, app, windows) })
	}
	all.Wait()
	byPID := make(map[int]Survey, len(apps))
	for i, app := range apps {
		byPID[app.PID] = answers[i]
	}
	return byPID
}

func (c *Client) surveyBriefly(ctx context.Context, app desktop.App, windows []winserver.Window) Survey {
	known, patience := c.recall(app.Process), 500*time.Millisecond
	known.survey.Fresh = false
	if known.stalled {
		if known.pending > 0 {
			return known.survey
		}
		patience /= 10
	}
	c.note(app.Process, func(m *memory) { m.pending++ })
	answer := make(chan Survey, 1)
	go func() {
		// The survey outlives a caller that stops waiting: its end is how a
		// stalled app is known to be back.
		survey, err := with(context.WithoutCancel(ctx), c, app, func(x *session) (Survey, error) { return x.survey(windows) })
		c.note(app.Process, func(m *memory) {
			m.pending--
			m.stalled = desktop.HasCode(err, desktop.AppNotResponding)
		})
		if err != nil {
			survey = known.survey
		}
		answer <- survey
	}()
	select {
	case survey := <-answer:
		return survey
	case <-time.After(patience):
		c.note(app.Process, func(m *memory) { m.stalled = m.stalled || m.pending > 0 })
	case <-ctx.Done():
	}
	return known.survey
}

// surveyor is the state of one survey.
type surveyor struct {
	*session
	Survey
	own      []winserver.Window
	focused  native.Ref
	elements map[desktop.WindowID]native.Ref
}

func (x *session) survey(windows []winserver.Window) (Survey, error) {
	v, err := x.read(x.root, "AXWindows", "AXChildren", "AXFocusedWindow", "AXFrontmost")
	if err != nil {
		return Survey{}, err
	}
	y := &surveyor{
		session: x, focused: v["AXFocusedWindow"], elements: map[desktop.WindowID]native.Ref{},
		Survey: Survey{Fresh: true, Front: x.Bool(v["AXFrontmost"]), Windows: map[desktop.WindowID]Facts{}},
		own:    slices.DeleteFunc(slices.Clone(windows), func(w winserver.Window) bool { return w.PID != x.app.PID }),
	}
	// An app in the background may list a window under only one of the two.
	candidates := x.elements(v["AXWindows"])
	for _, child := range x.elements(v["AXChildren"]) {
		if !slices.ContainsFunc(candidates, func(known native.Ref) bool { return x.CFEqual(known, child) }) {
			candidates = append(candidates, child)
		}
	}
	if err := y.add(candidates, 0); err != nil {
		return Survey{}, err
	}
	// Sheets are children of their window, so look there, from back to front,
	// when a window above is still unaccounted for.
	for i, w := range slices.Backward(y.own) {
		if element := y.elements[w.ID]; element != 0 && w.OnScreen && y.anyUnclaimed(y.own[:i], w.Bounds) {
			children, err := x.slice(element, "AXChildren", 0, page)
			if err == nil {
				err = y.add(children, w.ID)
			}
			if unlessGone(err) != nil {
				return Survey{}, err
			}
		}
	}
	x.client.note(x.app.Process, func(m *memory) { m.survey, m.stalled = y.Survey, false })
	return y.Survey, nil
}

func (y *surveyor) anyUnclaimed(above []winserver.Window, bounds desktop.Rect) bool {
	return slices.ContainsFunc(above, func(w winserver.Window) bool {
		return y.elements[w.ID] == 0 && w.Layer < winserver.DockLayer && w.Bounds.Overlaps(bounds)
	})
}

// add records those of the elements that are windows.
func (y *surveyor) add(elements []native.Ref, owner desktop.WindowID) error {
	for _, element := range elements {
		v, err := y.read(element, "AXRole", "AXSubrole", "AXTitle", "AXPosition", "AXSize", "AXModal", "AXMinimized", "AXFullScreen")
		if unlessGone(err) != nil {
			return err
		}
		role := y.Text(v["AXRole"])
		if !isSurface(role) {
			continue
		}
		facts := Facts{
			Title: y.Text(v["AXTitle"]), Owner: owner, Modal: role == "AXSheet" || y.Bool(v["AXModal"]),
			Minimized: y.Bool(v["AXMinimized"]), FullScreen: y.Bool(v["AXFullScreen"]),
		}
		switch {
		case role == "AXPopover":
			facts.Kind = desktop.PopupWindow
		case facts.Modal, roles()[y.Text(v["AXSubrole"])] == desktop.RoleDialog && !facts.Minimized:
			// AppKit calls every minimised window a dialog.
			facts.Kind = desktop.DialogWindow
		}
		if facts.handle, err = y.client.handles.name(y.Scope, y.app.Process, element, false); err != nil {
			return err
		}
		y.pair(element, y.frame(v), facts)
	}
	return nil
}

// pair files facts under the element's window ID. Where macOS does not tell it,
// the frame must, and windows that share a frame are marked as tied.
func (y *surveyor) pair(element native.Ref, frame desktop.Rect, facts Facts) {
	id := y.windowID(element)
	matches := slices.DeleteFunc(slices.Clone(y.own), func(w winserver.Window) bool {
		return w.ID != id && (id != 0 || w.Bounds != frame)
	})
	facts.tied = len(matches) > 1
	for _, w := range matches {
		if y.elements[w.ID] != 0 {
			continue
		}
		y.Windows[w.ID], y.elements[w.ID] = facts, element
		isKey := y.focused != 0 && y.CFEqual(element, y.focused)
		if isKey || (facts.Modal && facts.Owner != 0 && facts.Owner == y.Key) {
			y.Key = w.ID
		}
		return
	}
}

// windowID is 0 where macOS does not tell.
func (x *session) windowID(element native.Ref) desktop.WindowID {
	var id uint32
	if x.AXUIElementGetWindow == nil || x.AXUIElementGetWindow(element, &id) != native.AXSuccess {
		return 0
	}
	return desktop.WindowID(id)
}

// isListed reports whether a sheet or popover is listed as a window of its own.
func (x *session) isListed(element native.Ref) bool {
	handle, _ := x.client.handles.name(x.Scope, x.app.Process, element, false)
	for _, facts := range x.client.recall(x.app.Process).survey.Windows {
		if facts.handle == handle {
			return true
		}
	}
	return false
}
