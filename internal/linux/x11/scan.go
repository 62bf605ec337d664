package x11

import (
	"cmp"
	"maps"
	"os"
	"slices"

	"github.com/jezek/xgb/res"
	"github.com/jezek/xgb/xproto"
)

// sources are what a scan depends on.
type sources struct {
	windows map[xproto.Window]bool
	focus   xproto.Window
	// announced is false without a window manager, or while keys follow the
	// pointer: then a scan can change with no event on those windows.
	announced bool
}

// scan reads every application window, front to back, in a few round trips
// however many there are. A window that closes meanwhile is left out.
func (c *conn) scan() ([]*toplevel, sources, error) {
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
		return nil, sources{}, err
	}
	focused, err := focus.Reply()
	if err != nil {
		return nil, sources{}, err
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

	from := sources{windows: map[xproto.Window]bool{}, focus: focused.Focus, announced: check != 0 && keyboard == focused.Focus}
	for _, window := range slices.Concat(ids, slices.Collect(maps.Keys(parents)), []xproto.Window{c.root, cmp.Or(check, c.root)}) {
		from.windows[window] = true
	}
	return windows, from, nil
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
