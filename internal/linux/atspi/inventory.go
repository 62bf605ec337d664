package atspi

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/linux/proc"
)

// Wayland tells no program about another's windows, so there they are listed by
// asking each application for its own.

// firstOwnID is above every X11 window ID.
const firstOwnID = 1 << 40

// listingWait is how long the list waits for an application before it uses the
// last answer.
const listingWait = 300 * time.Millisecond

// IsOwnWindow reports whether an ID is one that [Client.OwnWindows] made up.
func IsOwnWindow(id desktop.WindowID) bool { return id >= firstOwnID }

// ownID follows from the process and the object, so that every host agrees on it.
func (a *app) ownID(o object) desktop.WindowID {
	return desktop.WindowID(firstOwnID + xxhash.Sum64String(fmt.Sprint(a.process, a.name, o))%firstOwnID)
}

// roster is what an application last said of its windows.
type roster struct {
	mu sync.Mutex
	// windows run from the newest to the oldest.
	windows []ownWindow
	// asked is when the question was put that windows answers.
	asked time.Time
	// overdue counts the questions that nobody waits for any more.
	overdue int
	// silent says that the last question got no answer.
	silent bool
	// outdated says that the last list went out without an answer, and given what it held.
	outdated bool
	given    []ownWindow
	// onX11 marks an application whose windows the X server lists.
	onX11 bool
}

type ownWindow struct {
	desktop.Window
	root object
}

// OwnWindows lists the windows of every application that has none among onX11.
// Their bounds start at each window's own corner.
func (c *Client) OwnWindows(ctx context.Context, onX11 []desktop.Window) ([]desktop.Window, error) {
	b, err := c.connect(ctx)
	if err != nil {
		return nil, err
	}
	if err := b.refresh(ctx); err != nil {
		return nil, err
	}
	b.mu.Lock()
	apps := slices.SortedFunc(maps.Values(b.apps), func(x, y *app) int {
		return cmp.Or(cmp.Compare(y.process.Start, x.process.Start), cmp.Compare(y.name, x.name))
	})
	b.mu.Unlock()
	lists := make([][]ownWindow, len(apps))
	var group sync.WaitGroup
	for i, a := range apps {
		known := slices.ContainsFunc(onX11, func(w desktop.Window) bool { return w.App.Process == a.process })
		group.Go(func() { lists[i] = b.listPromptly(ctx, a, known) })
	}
	group.Wait()
	var windows []desktop.Window
	for _, w := range slices.Concat(lists...) {
		windows = append(windows, w.Window)
	}
	return windows, ctx.Err()
}

func (b *bus) listPromptly(ctx context.Context, a *app, onX11 bool) []ownWindow {
	r := &a.roster
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.onX11 = r.onX11 || onX11; r.onX11 || a.process.PID == 0 {
		return nil
	}
	started := time.Now()
	if r.overdue == 0 {
		b.askBriefly(ctx, a)
	}
	r.outdated, r.given = r.asked.Before(started), r.windows
	if r.silent && r.asked.IsZero() {
		// It may have windows, and must not pass for an application without any.
		r.given = []ownWindow{{Window: desktop.Window{ID: a.ownID(rootPath), Title: "(not responding)", App: a.asApp(a.label)}}}
	}
	return r.given
}

// askBriefly updates the roster, whose lock it lets go of while it waits.
func (b *bus) askBriefly(ctx context.Context, a *app) {
	r := &a.roster
	wait, answered, abandoned := listingWait, make(chan struct{}), false
	if r.silent && !a.stopped() {
		// An answer from a hung application is not worth much waiting.
		wait /= 10
	}
	go func() {
		_, _ = b.askForWindows(context.WithoutCancel(ctx), a)
		r.mu.Lock()
		defer r.mu.Unlock()
		if close(answered); abandoned {
			r.overdue--
		}
	}()
	r.mu.Unlock()
	select {
	case <-answered:
	case <-time.After(wait):
	case <-ctx.Done():
	}
	r.mu.Lock()
	select {
	case <-answered:
	default:
		abandoned = true
		r.overdue++
	}
}

func (a *app) asApp(name string) desktop.App {
	return desktop.App{Process: a.process, Name: name, BundleID: name, Executable: proc.Executable(a.process.PID)}
}

func (b *bus) askForWindows(ctx context.Context, a *app) ([]ownWindow, error) {
	asked := time.Now()
	found, err := b.readWindows(ctx, a)
	r := &a.roster
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.silent = desktop.HasCode(err, desktop.AppNotResponding); err == nil && asked.After(r.asked) {
		r.windows, r.asked = succeed(r.windows, found), asked
	}
	return r.windows, err
}

func (b *bus) readWindows(ctx context.Context, a *app) ([]ownWindow, error) {
	s, err := b.open(ctx, a)
	if err != nil {
		return nil, err
	}
	defer s.close()
	name := s.nameOf(rootPath)
	frames := s.frames(s.childrenOf(rootPath).objects())
	roles := make([]*reply, len(frames))
	for i, f := range frames {
		roles[i] = s.call(f.object, accessibleAPI, "GetRole")
	}
	owner := a.asApp(cmp.Or(name.text(), a.label))
	owner.Active = slices.ContainsFunc(frames, func(f frame) bool { return f.state.has(stateActive) })
	windows := make([]ownWindow, len(frames))
	for i, f := range frames {
		kind := kindOf(a.toolkit, roles[i].role(), f)
		// Qt does not say which dialogs are modal, and would let an action through behind one.
		modal := kind == desktop.DialogWindow && (f.state.has(stateModal) || a.toolkit == qt)
		windows[i] = ownWindow{root: f.object, Window: desktop.Window{
			ID: a.ownID(f.object), App: owner, Title: f.title, Bounds: f.extents, Kind: kind, OnScreen: true,
			Modal: modal, Focused: kind != desktop.PopupWindow && f.state.has(stateActive),
		}}
	}
	return windows, s.err()
}

func kindOf(kit toolkit, role nativeRole, f frame) desktop.WindowKind {
	const colorChooser, dialog, fileChooser, fontChooser, toolTip, bareWindow nativeRole = 9, 16, 19, 22, 64, 69
	switch {
	case role == toolTip:
		return desktop.OverlayWindow
	case role == rolePopupMenu, role == roleMenu, role == bareWindow && kit != qt && f.title == "":
		return desktop.PopupWindow
	case slices.Contains([]nativeRole{dialog, roleAlert, colorChooser, fileChooser, fontChooser}, role), f.state.has(stateModal):
		return desktop.DialogWindow
	}
	return desktop.NormalWindow
}

// succeed orders the windows that were found, oldest first, by those known
// before, and gives each new dialog or popup an owner.
func succeed(before, found []ownWindow) []ownWindow {
	var windows []ownWindow
	// The window that had the keyboard is the one that opened the next.
	var opener desktop.WindowID
	for _, old := range before {
		if at := slices.IndexFunc(found, func(w ownWindow) bool { return w.ID == old.ID }); at >= 0 {
			found[at].Owner = old.Owner
			windows, found = append(windows, found[at]), slices.Delete(found, at, at+1)
			if old.Focused {
				opener = old.ID
			}
		}
	}
	slices.SortStableFunc(found, func(x, y ownWindow) int { return cmp.Compare(x.Kind, y.Kind) })
	for _, w := range found {
		if w.Kind != desktop.NormalWindow {
			w.Owner = ownerAmong(windows, opener)
		}
		windows = slices.Insert(windows, 0, w)
	}
	return windows
}

// ownerAmong infers what toolkits do not tell. It is 0 where there is doubt.
func ownerAmong(windows []ownWindow, opener desktop.WindowID) desktop.WindowID {
	var mains []desktop.WindowID
	for _, w := range windows {
		if w.Modal {
			return w.ID
		}
		if w.Kind == desktop.NormalWindow {
			mains = append(mains, w.ID)
		}
	}
	if opener == 0 && len(mains) == 1 {
		return mains[0]
	}
	return opener
}

// pairOwn is [Client.pair] for a window that is known by its accessible.
func (b *bus) pairOwn(ctx context.Context, w desktop.Window) (*pairing, error) {
	for _, a := range b.appsOf(w.App.Process) {
		a.roster.mu.Lock()
		windows, given, outdated := a.roster.windows, a.roster.given, a.roster.outdated
		a.roster.mu.Unlock()
		if outdated {
			var err error
			if windows, err = b.askForWindows(ctx, a); err != nil {
				return nil, err
			}
			// The caller's list may lack a dialog that blocks this window.
			if !slices.EqualFunc(windows, given, func(x, y ownWindow) bool { return x.ID == y.ID }) {
				return nil, desktop.Errorf(desktop.AppNotResponding, "%s was busy, and its windows changed meanwhile", desktop.AppName(w.App.Name)).
					WithHint("run `deskhand see` again")
			}
		}
		at := slices.IndexFunc(windows, func(own ownWindow) bool { return own.ID == w.ID })
		if at < 0 {
			continue
		}
		s, err := b.open(ctx, a)
		if err != nil {
			return nil, err
		}
		if frames := s.frames([]object{windows[at].root}); len(frames) == 1 {
			return &pairing{session: s, frame: frames[0]}, nil
		}
		err = s.err()
		if s.close(); err != nil {
			return nil, err
		}
	}
	return nil, windowClosed(w)
}
