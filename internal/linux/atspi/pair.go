package atspi

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/linux/proc"
)

// frame is an application's accessible for one of its top-level windows.
type frame struct {
	object  object
	title   string
	state   states
	extents desktop.Rect
}

// pairing is a window's accessible, with an open session to read it by.
type pairing struct {
	*session
	frame
	// doubt says why the frame may be another window's.
	doubt string
}

// A new window reaches the window system before it reaches the bus.
const (
	newWindowWait  = 600 * time.Millisecond
	newWindowRetry = 15 * time.Millisecond
)

// pair finds the accessible of w. AT-SPI knows no window IDs, so the two are
// matched by process, geometry and title, once, and then remembered.
func (c *Client) pair(ctx context.Context, w desktop.Window) (*pairing, error) {
	b, err := c.connect(ctx)
	if err != nil {
		return nil, err
	}
	if IsOwnWindow(w.ID) {
		return b.pairOwn(ctx, w)
	}
	if known, err := b.recall(ctx, w); known != nil || err != nil {
		return known, err
	}
	for deadline := time.Now().Add(newWindowWait); ; {
		if err := b.refresh(ctx); err != nil {
			return nil, err
		}
		windows, err := c.screen.Windows(ctx)
		if err != nil {
			return nil, err
		}
		current, open := w.Among(windows)
		if !open {
			return nil, windowClosed(w)
		}
		apps := b.appsOf(w.App.Process)
		for _, a := range apps {
			if found, err := b.match(ctx, a, current, windows); found != nil || err != nil {
				return found, err
			}
		}
		if len(apps) == 0 || w.Kind == desktop.PopupWindow || time.Now().After(deadline) {
			return nil, noTree(w, len(apps) > 0)
		}
		if !desktop.Sleep(ctx, newWindowRetry) {
			return nil, ctx.Err()
		}
	}
}

func windowClosed(w desktop.Window) error {
	return desktop.Errorf(desktop.WindowNotFound, "window %d has closed", w.ID).WithHint("run `deskhand window list`")
}

func (b *bus) recall(ctx context.Context, w desktop.Window) (*pairing, error) {
	for _, a := range b.appsOf(w.App.Process) {
		a.mu.Lock()
		root, ok := a.pairings[w.ID]
		a.mu.Unlock()
		if !ok {
			continue
		}
		s, err := b.open(ctx, a)
		if err != nil {
			return nil, err
		}
		// A window ID can be reused, so the frame must still resemble the window.
		frames := s.frames([]object{root})
		if len(frames) == 1 && (frames[0].fits(a.toolkit, w) || frames[0].title == w.Title) {
			return &pairing{session: s, frame: frames[0]}, nil
		}
		err = s.err()
		s.close()
		if err != nil {
			return nil, err
		}
		a.mu.Lock()
		delete(a.pairings, w.ID)
		a.mu.Unlock()
	}
	return nil, nil
}

func (s *session) frames(roots []object) []frame {
	asked := make([][3]*reply, len(roots))
	for i, root := range roots {
		asked[i] = [3]*reply{s.nameOf(root), s.state(root), s.extents(root)}
	}
	var frames []frame
	for i, root := range roots {
		f := frame{root, asked[i][0].text(), asked[i][1].states(), asked[i][2].rect()}
		if f.state.has(stateVisible|stateShowing) && !f.state.has(stateDefunct) {
			frames = append(frames, f)
		}
	}
	return frames
}

func (b *bus) match(ctx context.Context, a *app, w desktop.Window, windows []desktop.Window) (*pairing, error) {
	s, err := b.open(ctx, a)
	if err != nil {
		return nil, err
	}
	roots := s.childrenOf(rootPath).objects()
	if w.Kind == desktop.PopupWindow && a.toolkit == qt {
		roots = s.appearedMenus()
	}
	frames := s.frames(roots)
	if err := s.err(); err != nil {
		s.close()
		return nil, err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	// What is already paired is out of the running, on both sides.
	var rivals []desktop.Window
	living := map[desktop.WindowID]object{}
	for _, other := range windows {
		if root, paired := a.pairings[other.ID]; paired && other.ID != w.ID {
			living[other.ID] = root
			frames = slices.DeleteFunc(frames, func(f frame) bool { return f.object == root })
		} else if other.App.Process == w.App.Process && other.ID != w.ID && other.Kind != desktop.OverlayWindow {
			rivals = append(rivals, other)
		}
	}
	a.pairings = living
	chosen, doubt, ok := choose(a.toolkit, w, frames, rivals)
	if !ok {
		s.close()
		return nil, nil
	}
	if doubt == "" {
		a.pairings[w.ID] = chosen.object
	}
	return &pairing{session: s, frame: chosen, doubt: doubt}, nil
}

func (s *session) appearedMenus() []object {
	s.mu.Lock()
	appeared := slices.Clone(s.appeared)
	s.mu.Unlock()
	return slices.DeleteFunc(appeared, func(o object) bool { return s.call(o, accessibleAPI, "GetRole").role() != rolePopupMenu })
}

// choose picks w's frame. It is sure only when no other frame suits w as well,
// and no rival window suits that frame as well.
func choose(kit toolkit, w desktop.Window, frames []frame, rivals []desktop.Window) (chosen frame, doubt string, ok bool) {
	best, ties := 0, 0
	for _, f := range frames {
		switch score := f.likeness(kit, w); {
		case score > best:
			chosen, best, ties = f, score, 0
		case score == best:
			ties++
		}
	}
	if best == 0 {
		return frame{}, "", false
	}
	for _, rival := range rivals {
		switch score := chosen.likeness(kit, rival); {
		case score/tieBreak > best/tieBreak:
			return frame{}, "", false
		case score >= best:
			ties++
		}
	}
	if ties > 0 {
		doubt = "another window of this app has the same title and place, so their trees cannot be told apart; focus or move one of them"
	}
	return chosen, doubt, true
}

// tieBreak is the weight of the least evidence that can make a pair by itself.
const tieBreak = 2

// likeness scores how well f describes w, with 0 for not at all. Agreeing on
// who has the focus only breaks ties.
func (f frame) likeness(kit toolkit, w desktop.Window) int {
	// GTK 4 gives no positions, so a list of completions can pass for a prompt of its size.
	if w.Kind == desktop.PopupWindow && f.state.has(stateModal) && kit == gtk4 {
		return 0
	}
	score := 0
	if f.fits(kit, w) {
		score += tieBreak
	}
	if f.title == w.Title && w.Title != "" {
		score += tieBreak
	}
	if score > 0 && f.state.has(stateActive) == w.Focused {
		score++
	}
	return score
}

// fits allows for the title bar and shadow that one side counts and the other does not.
func (f frame) fits(kit toolkit, w desktop.Window) bool {
	slack := 64
	if w.Kind == desktop.PopupWindow {
		slack = 16
	}
	near := func(a, b int) bool { return max(a-b, b-a) <= slack }
	shown := f.projection(kit, w).apply(f.extents)
	return !shown.Empty() && near(shown.X, w.Bounds.X) && near(shown.Y, w.Bounds.Y) &&
		near(shown.Width, w.Bounds.Width) && near(shown.Height, w.Bounds.Height)
}

// projection turns a toolkit's extents into screen pixels.
type projection struct {
	scale  float64
	offset desktop.Point
}

func (f frame) projection(kit toolkit, w desktop.Window) projection {
	if f.extents.Empty() {
		return projection{scale: 1}
	}
	// GTK scales by whole numbers, the others by quarters.
	step := 1.0
	if kit == qt || kit == chromium {
		step = 0.25
	}
	p := projection{scale: max(1, math.Round(float64(w.Bounds.Width)/float64(f.extents.Width)/step)*step)}
	if kit == gtk4 {
		// Extents start inside whatever border the window draws for itself.
		size := p.apply(f.extents)
		p.offset = desktop.Point{X: w.Bounds.X + (w.Bounds.Width-size.Width)/2, Y: w.Bounds.Y + (w.Bounds.Height-size.Height)/2}
	}
	return p
}

func (p projection) apply(r desktop.Rect) desktop.Rect {
	if r.Empty() {
		return desktop.Rect{}
	}
	scaled := func(n int) int { return int(math.Round(float64(n) * p.scale)) }
	return desktop.Rect{X: scaled(r.X) + p.offset.X, Y: scaled(r.Y) + p.offset.Y, Width: scaled(r.Width), Height: scaled(r.Height)}
}

func (p projection) undo(point desktop.Point) (x, y int32) {
	return int32(float64(point.X-p.offset.X) / p.scale), int32(float64(point.Y-p.offset.Y) / p.scale)
}

const pixelsInstead = "read its pixels with `deskhand see --window-id %d --ocr`"

func noTree(w desktop.Window, onBus bool) *desktop.Error {
	name := desktop.AppName(w.App.Name)
	if onBus {
		return desktop.Errorf(desktop.AccessibilityIncomplete, "%s offers no accessibility tree for window %d", name, w.ID).
			WithHint("if it has only just opened, look again; or "+pixelsInstead, w.ID)
	}
	// A program may load one of the old toolkits beside its real one.
	if proc.Loaded(w.App.PID, "libXaw", "libXm.so", "libtk8") && !proc.Loaded(w.App.PID, "libgtk", "libQt") {
		return desktop.Errorf(desktop.AccessibilityIncomplete, "%s has no tree: %w", name, desktop.ErrNeverAccessible).WithHint(pixelsInstead, w.ID)
	}
	return desktop.Errorf(desktop.AccessibilityIncomplete,
		"%s is not on the accessibility bus: it is still starting, has no accessibility support, or was started with it off", name).
		WithHint(pixelsInstead+", or restart it with `deskhand app launch`, which switches accessibility on "+
			"(Qt needs QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1; Chromium and Electron need --force-renderer-accessibility)", w.ID)
}
