package testdesk

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/deskhand/deskhand/desktop"
)

// Window is a top-level window, seen and handled through the X utilities.
type Window struct {
	ID desktop.WindowID

	desk *Desk
}

// Seat is what a person at the desk would notice being disturbed. Two can be
// compared with ==.
type Seat struct {
	Focus    desktop.WindowID
	Stacking string
	Pointer  desktop.Point
}

// Seat reads focus, stacking and pointer.
func (d *Desk) Seat() Seat {
	d.t.Helper()
	return Seat{Focus: d.Focus(), Stacking: fmt.Sprint(d.Stacking()), Pointer: d.Pointer()}
}

// Focus is the active window, or 0.
func (d *Desk) Focus() desktop.WindowID {
	d.t.Helper()
	return append(d.rootWindows("_NET_ACTIVE_WINDOW"), 0)[0]
}

// Stacking lists the managed windows from bottom to top.
func (d *Desk) Stacking() []desktop.WindowID {
	d.t.Helper()
	return d.rootWindows("_NET_CLIENT_LIST_STACKING")
}

func (d *Desk) rootWindows(property string) []desktop.WindowID {
	d.t.Helper()
	var ids []desktop.WindowID
	for _, hex := range regexp.MustCompile(`0x[0-9a-f]+`).FindAllString(d.Output("xprop", "-root", property), -1) {
		id, err := strconv.ParseUint(hex, 0, 32)
		d.check(err)
		ids = append(ids, desktop.WindowID(id))
	}
	return ids
}

// Pointer is where the pointer is.
func (d *Desk) Pointer() (p desktop.Point) {
	d.t.Helper()
	_, err := fmt.Sscanf(d.Output("xdotool", "getmouselocation"), "x:%d y:%d", &p.X, &p.Y)
	d.check(err)
	return p
}

// Xdotool runs xdotool, which stands in for the person's hands.
func (d *Desk) Xdotool(args ...any) string {
	d.t.Helper()
	argv := []string{"xdotool"}
	for _, arg := range args {
		argv = append(argv, fmt.Sprint(arg))
	}
	return d.Output(argv...)
}

// Screenshot is the whole screen.
func (d *Desk) Screenshot() image.Image {
	d.t.Helper()
	img, err := png.Decode(bytes.NewBufferString(d.Run(d.Command(d.python("screenshot")...)).OK().Text))
	d.check(err)
	return img
}

// AwaitWindow waits for a window whose title contains title, other than those given.
func (d *Desk) AwaitWindow(title string, except ...desktop.WindowID) *Window {
	d.t.Helper()
	var found *Window
	d.Eventually("a window titled "+desktop.Quote(title), func() bool {
		for _, id := range d.Stacking() {
			found = &Window{ID: id, desk: d}
			if !slices.Contains(except, id) && strings.Contains(found.Title(), title) {
				return true
			}
		}
		return false
	})
	return found
}

// Arg is the ID as --window-id takes it.
func (w *Window) Arg() string { return strconv.FormatUint(uint64(w.ID), 10) }

// Title is empty once the window is gone.
func (w *Window) Title() string {
	w.desk.t.Helper()
	return strings.TrimSuffix(w.desk.Run(w.desk.Command("xdotool", "getwindowname", w.Arg())).Text, "\n")
}

// Exists reports whether the window is still open.
func (w *Window) Exists() bool {
	w.desk.t.Helper()
	return slices.Contains(w.desk.Stacking(), w.ID)
}

// Bounds is the window's area on the screen, without the manager's frame.
func (w *Window) Bounds() desktop.Rect {
	w.desk.t.Helper()
	var r desktop.Rect
	info := strings.Join(strings.Fields(w.desk.Output("xwininfo", "-id", w.Arg())), " ")
	var ignored int
	_, err := fmt.Sscanf(info[strings.LastIndex(info, "Absolute upper-left X"):],
		"Absolute upper-left X: %d Absolute upper-left Y: %d Relative upper-left X: %d Relative upper-left Y: %d Width: %d Height: %d",
		&r.X, &r.Y, &ignored, &ignored, &r.Width, &r.Height)
	w.desk.check(err)
	return r
}

// Move puts the top left of [Window.Bounds] at x, y.
func (w *Window) Move(x, y int) {
	w.desk.t.Helper()
	r := w.Bounds()
	r.X, r.Y = x, y
	w.Place(r)
}

// Place sets [Window.Bounds]. The app must allow that size.
func (w *Window) Place(r desktop.Rect) {
	w.desk.t.Helper()
	w.request(r)
	w.desk.Eventually("the window to be at "+r.String(), func() bool { return w.Bounds() == r })
}

func (w *Window) request(r desktop.Rect) {
	w.desk.t.Helper()
	const staticGravity = "10,"
	w.desk.Output("wmctrl", "-i", "-r", w.Arg(), "-e", staticGravity+r.String())
}

// Activate restores, raises and focuses the window.
func (w *Window) Activate() {
	w.desk.t.Helper()
	w.desk.Xdotool("windowactivate", w.ID)
	w.desk.Eventually("the window to be active", func() bool { return w.desk.Focus() == w.ID && w.viewable() })
}

// Minimize iconifies the window.
func (w *Window) Minimize() {
	w.desk.t.Helper()
	w.desk.Xdotool("windowminimize", w.ID)
	w.desk.Eventually("the window to be minimised", func() bool { return !w.viewable() })
}

func (w *Window) viewable() bool {
	w.desk.t.Helper()
	return strings.Contains(w.desk.Output("xwininfo", "-id", w.Arg()), "Map State: IsViewable")
}

// Close asks the window to close and waits until it has.
func (w *Window) Close() {
	w.desk.t.Helper()
	w.desk.Output("wmctrl", "-i", "-c", w.Arg())
	w.desk.Eventually("the window to close", func() bool { return !w.Exists() })
}

// Cover is a blue terminal that lies over another window.
type Cover struct {
	*App

	log string
}

// Cover hides the whole window under a focused terminal that is kept above it.
func (w *Window) Cover() *Cover {
	d := w.desk
	d.t.Helper()
	log := d.tempDir() + "/input"
	// The escape sequence makes xterm report clicks as input.
	app := d.Launch("Cover", "xterm", "-T", "Cover", "-bg", "blue", "-e", "sh", "-c", `stty raw -echo; printf '\033[?1000h'; exec cat > "$0"`, log)
	d.Output("wmctrl", "-i", "-r", app.Arg(), "-b", "add,above")
	// xterm has a border, and rounds its size down to whole characters.
	const margin = 30
	under := w.Bounds()
	app.request(desktop.Rect{X: under.X - 2, Y: under.Y - 2, Width: under.Width + margin, Height: under.Height + margin})
	d.Eventually("the cover to be in place", func() bool {
		_, err := os.Stat(log)
		return err == nil && app.Bounds().Intersect(under) == under
	})
	app.Activate()
	return &Cover{App: app, log: log}
}

// Received is the keys and clicks that have reached the cover.
func (c *Cover) Received() string {
	c.desk.t.Helper()
	input, err := os.ReadFile(c.log)
	c.desk.check(err)
	return string(input)
}
