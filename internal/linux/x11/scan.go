package x11

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/jezek/xgb/res"
	"github.com/jezek/xgb/xproto"

	"github.com/deskhand/deskhand/desktop"
)

// toplevel is what the server knows of one application window.
type toplevel struct {
	id xproto.Window
	// frame is the child of the root that holds the window, or the window itself.
	frame    xproto.Window
	bounds   desktop.Rect
	viewable bool
	// unmanaged windows bypass the window manager.
	unmanaged bool
	focused   bool

	title, instance, class, appID string
	pid                           int
	types, states                 []uint32
	iconic                        bool
	// space counts from 1; 0 is all or unknown.
	space        int
	transient    bool
	transientFor xproto.Window
	group        xproto.Window
}

// scan reads every application window, front to back, in a few round trips
// however many there are. A window that closes meanwhile is left out.
func (c *conn) scan() ([]*toplevel, error) {
	var (
		tree             xproto.QueryTreeCookie
		focus            xproto.GetInputFocusCookie
		clients, manager property
		pids             func() map[uint32]int
	)
	c.batch(func() {
		tree = xproto.QueryTree(c.x, c.root)
		clients, manager = c.property(c.root, "_NET_CLIENT_LIST"), c.property(c.root, "_NET_SUPPORTING_WM_CHECK")
		pids = c.askPIDs()
		focus = xproto.GetInputFocus(c.x)
	})
	stack, err := tree.Reply()
	if err != nil {
		return nil, err
	}
	focused, err := focus.Reply()
	if err != nil {
		return nil, err
	}
	var ids []xproto.Window
	for _, id := range clients.words() {
		ids = append(ids, xproto.Window(id))
	}
	keyboard := c.keyboardWindow(focused.Focus)
	parents := c.ancestry(append(slices.Clip(ids), keyboard))
	check := c.liveManager(manager)
	if check == 0 {
		ids = nil
	}

	frames := map[xproto.Window]xproto.Window{}
	taken := map[xproto.Window]bool{}
	for _, id := range ids {
		frames[id] = parents.top(id)
		taken[id], taken[frames[id]] = true, true
	}
	for frame, id := range c.unlisted(stack.Children, taken, check) {
		ids, frames[id] = append(ids, id), frame
	}

	windows, byClient := c.describe(ids), pids()
	height := make(map[xproto.Window]int, len(stack.Children))
	for i, child := range stack.Children {
		height[child] = i
	}
	for _, w := range windows {
		w.frame = frames[w.id]
		w.focused = parents.within(keyboard, w.id)
		w.pid = byClient[c.clientOf(w.id)]
	}
	c.believePIDs(windows)
	slices.SortStableFunc(windows, func(a, b *toplevel) int { return height[b.frame] - height[a.frame] })
	return windows, nil
}

func (c *conn) exists(window xproto.Window) bool {
	_, err := xproto.GetWindowAttributes(c.x, window).Reply()
	return err == nil
}

// clientOf names the connection that made a window.
func (c *conn) clientOf(window xproto.Window) uint32 { return uint32(window) &^ c.setup.ResourceIdMask }

// askPIDs asks for the process behind each connection. The server has that from
// the kernel, whereas _NET_WM_PID is only a program's word.
func (c *conn) askPIDs() func() map[uint32]int {
	if !c.has("X-Resource") {
		return func() map[uint32]int { return nil }
	}
	cookie := res.QueryClientIds(c.x, 1, []res.ClientIdSpec{{Mask: res.ClientIdMaskLocalClientPID}})
	return func() map[uint32]int {
		reply, err := cookie.Reply()
		if err != nil {
			return nil
		}
		pids := make(map[uint32]int, len(reply.Ids))
		for _, id := range reply.Ids {
			if len(id.Value) > 0 {
				pids[id.Spec.Client] = int(id.Value[0])
			}
		}
		// A server on another machine, or outside our container, counts differently.
		if pids[c.clientOf(c.own)] != os.Getpid() {
			return nil
		}
		return pids
	}
}

// believePIDs takes a program's word for its pid where the server has none, if
// it also says that it runs on this machine.
func (c *conn) believePIDs(windows []*toplevel) {
	claims := map[*toplevel][2]property{}
	c.batch(func() {
		for _, w := range windows {
			if w.pid == 0 {
				claims[w] = [2]property{c.property(w.id, "_NET_WM_PID"), c.property(w.id, "WM_CLIENT_MACHINE")}
			}
		}
	})
	for w, claim := range claims {
		here, _ := os.Hostname()
		if pid, _ := claim[0].word(); claim[1].text() == here {
			w.pid = int(pid)
		}
	}
}

// keyboardWindow is where keys go, given the server's focus. Without a window
// manager they follow the pointer.
func (c *conn) keyboardWindow(focus xproto.Window) xproto.Window {
	if focus != xproto.InputFocusPointerRoot && focus != c.root {
		return focus
	}
	pointer, err := xproto.QueryPointer(c.x, c.root).Reply()
	if err != nil {
		return 0
	}
	return pointer.Child
}

// lineage maps windows to their parents. Children of the root have no entry.
type lineage map[xproto.Window]xproto.Window

func (l lineage) top(window xproto.Window) xproto.Window {
	for range len(l) {
		if l[window] == 0 {
			break
		}
		window = l[window]
	}
	return window
}

func (l lineage) within(window, ancestor xproto.Window) bool {
	for range len(l) {
		if window == ancestor || l[window] == 0 {
			break
		}
		window = l[window]
	}
	return window == ancestor
}

// ancestry climbs from each window to the root, one round trip to a level.
func (c *conn) ancestry(level []xproto.Window) lineage {
	parents, asked := lineage{}, map[xproto.Window]bool{0: true}
	for len(level) > 0 {
		cookies := map[xproto.Window]xproto.QueryTreeCookie{}
		c.batch(func() {
			for _, window := range level {
				if !asked[window] {
					asked[window], cookies[window] = true, xproto.QueryTree(c.x, window)
				}
			}
		})
		level = nil
		for window, cookie := range cookies {
			if reply, err := cookie.Reply(); err == nil && reply.Parent != c.root {
				parents[window], level = reply.Parent, append(level, reply.Parent)
			}
		}
	}
	return parents
}

// unlisted finds the visible children of the root that the window manager does
// not list, and maps each to the application window that it is or frames.
func (c *conn) unlisted(children []xproto.Window, taken map[xproto.Window]bool, manager xproto.Window) map[xproto.Window]xproto.Window {
	cookies := map[xproto.Window]xproto.GetWindowAttributesCookie{}
	c.batch(func() {
		for _, child := range children {
			// The manager's other windows are its helpers, and frames in the making.
			if !taken[child] && (manager == 0 || c.clientOf(child) != c.clientOf(manager)) {
				cookies[child] = xproto.GetWindowAttributes(c.x, child)
			}
		}
	})
	found := map[xproto.Window]xproto.Window{}
	for child, cookie := range cookies {
		reply, err := cookie.Reply()
		if err != nil || reply.MapState != xproto.MapStateViewable || reply.Class != xproto.WindowClassInputOutput {
			continue
		}
		found[child] = child
		if manager == 0 {
			found[child] = c.framed(child)
		}
	}
	return found
}

// framed looks inside the frame of a window manager that keeps no client list.
func (c *conn) framed(frame xproto.Window) xproto.Window {
	if tree, err := xproto.QueryTree(c.x, frame).Reply(); err == nil {
		for _, child := range tree.Children {
			if c.clientOf(child) != c.clientOf(frame) && len(c.property(child, "WM_STATE").bytes()) > 0 {
				return child
			}
		}
	}
	return frame
}

// askBounds asks for the inside of a window in root coordinates.
func (c *conn) askBounds(window xproto.Window) func() (desktop.Rect, error) {
	size := xproto.GetGeometry(c.x, xproto.Drawable(window))
	origin := xproto.TranslateCoordinates(c.x, window, c.root, 0, 0)
	return func() (desktop.Rect, error) {
		geometry, err := size.Reply()
		if err != nil {
			return desktop.Rect{}, windowGone(window)
		}
		at, err := origin.Reply()
		if err != nil {
			return desktop.Rect{}, windowGone(window)
		}
		return desktop.Rect{X: int(at.DstX), Y: int(at.DstY), Width: int(geometry.Width), Height: int(geometry.Height)}, nil
	}
}

func windowGone(window xproto.Window) error {
	return desktop.Errorf(desktop.WindowNotFound, "window %d has closed", window).WithHint("run `deskhand window list` to see what is open")
}

func (c *conn) describe(ids []xproto.Window) []*toplevel {
	answers := make([]func() *toplevel, len(ids))
	c.batch(func() {
		for i, id := range ids {
			answers[i] = c.askToplevel(id)
		}
	})
	windows := make([]*toplevel, 0, len(ids))
	for _, answer := range answers {
		if w := answer(); w != nil {
			windows = append(windows, w)
		}
	}
	return windows
}

// askToplevel asks about one window. The answer is nil if it has closed.
func (c *conn) askToplevel(id xproto.Window) func() *toplevel {
	var (
		name, oldName   = c.property(id, "_NET_WM_NAME"), c.property(id, "WM_NAME")
		class, appID    = c.property(id, "WM_CLASS"), c.property(id, "_GTK_APPLICATION_ID")
		types, states   = c.property(id, "_NET_WM_WINDOW_TYPE"), c.property(id, "_NET_WM_STATE")
		owner, hints    = c.property(id, "WM_TRANSIENT_FOR"), c.property(id, "WM_HINTS")
		oldState, space = c.property(id, "WM_STATE"), c.property(id, "_NET_WM_DESKTOP")
		bounds, details = c.askBounds(id), xproto.GetWindowAttributes(c.x, id)
	)
	return func() *toplevel {
		// These were asked last, so an answer shows that the rest is whole.
		attributes, err := details.Reply()
		if err != nil {
			return nil
		}
		w := &toplevel{
			id: id, viewable: attributes.MapState == xproto.MapStateViewable, unmanaged: attributes.OverrideRedirect,
			title: cmp.Or(name.text(), oldName.text()), appID: appID.text(), types: types.words(), states: states.words(),
		}
		if w.bounds, err = bounds(); err != nil {
			return nil
		}
		if strings.Contains(w.title, "\x1b") {
			// It is compound text, which the window manager has decoded for its title bar.
			w.title = cmp.Or(c.property(id, "_NET_WM_VISIBLE_NAME").text(), w.title)
		}
		w.instance, w.class, _ = strings.Cut(class.text(), "\x00")
		state, _ := oldState.word()
		w.iconic = state == iconicState
		if index, ok := space.word(); ok {
			w.space = int(index + 1) // "All" is the largest value, and wraps to 0.
		}
		target, transient := owner.word()
		w.transient, w.transientFor = transient, xproto.Window(target)
		const groupFlag, groupField = 1 << 6, 8
		if h := hints.words(); len(h) > groupField && h[0]&groupFlag != 0 {
			w.group = xproto.Window(h[groupField])
		}
		return w
	}
}

// iconicState is the WM_STATE of a window that its manager has put away.
const iconicState = 3
