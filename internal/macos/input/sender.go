// Package input sends keyboard and pointer events on macOS.
package input

import (
	"context"
	"slices"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/ax"
	"github.com/deskhand/deskhand/internal/macos/grants"
	"github.com/deskhand/deskhand/internal/macos/native"
	"github.com/deskhand/deskhand/internal/macos/winserver"
)

// Sender implements [desktop.Input].
type Sender struct {
	frameworks *native.Frameworks
	ax         *ax.Client
	// turn keeps two gestures from mixing.
	turn    native.Turn
	closing chan struct{}
	// gestures numbers the presses of a pointer button.
	gestures int64
}

// New makes a Sender.
func New(frameworks *native.Frameworks, client *ax.Client) *Sender {
	return &Sender{frameworks: frameworks, ax: client, turn: make(native.Turn, 1), closing: make(chan struct{})}
}

// Stop ends the running gesture and waits until it has let go of everything.
// Call it once.
func (in *Sender) Stop() {
	close(in.closing)
	in.turn <- struct{}{}
	in.turn.Give()
}

// Pointer implements [desktop.Input].
func (in *Sender) Pointer(ctx context.Context) (desktop.Point, error) {
	return native.Call(ctx, in.frameworks, func(s *native.Scope) (desktop.Point, error) {
		if err := winserver.InSession(s); err != nil {
			return desktop.Point{}, err
		}
		event := s.Own(s.CGEventCreate(0))
		if event == 0 {
			return desktop.Point{}, noEvent()
		}
		return s.CGEventGetLocation(event).Round(), nil
	})
}

func noEvent() error {
	return desktop.Errorf(desktop.DisplayUnavailable, "the window server gave no event").WithHint("run `deskhand doctor`")
}

// Send implements [desktop.Input].
func (in *Sender) Send(ctx context.Context, w desktop.Window, how desktop.Delivery, events []desktop.Event) (sent int, err error) {
	if err := in.turn.Take(ctx); err != nil {
		return 0, err
	}
	defer in.turn.Give()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		select {
		case <-in.closing:
			cancel()
		case <-ctx.Done():
		}
	}()

	g, err := in.prepare(ctx, w, how, events)
	if err != nil {
		return 0, err
	}
	defer g.letGo(ctx)
	for i, event := range events {
		if err := g.play(ctx, event); err != nil {
			failure := desktop.AsError(err)
			if failure.MaybeSent = failure.MaybeSent || g.posted; failure.MaybeSent && failure.Code == desktop.Unsupported {
				failure.Code = desktop.Interrupted
			}
			return i, failure
		}
	}
	return len(events), nil
}

func isKeyboard(e desktop.Event) bool {
	return e.Kind == desktop.EventKey || e.Kind == desktop.EventChar
}

func isPointer(e desktop.Event) bool {
	return !isKeyboard(e) && e.Kind != desktop.EventPause && e.Kind != desktop.EventModifiers
}

// prepare refuses, before anything is sent, all that can be known to fail.
func (in *Sender) prepare(ctx context.Context, w desktop.Window, how desktop.Delivery, events []desktop.Event) (*gesture, error) {
	g := &gesture{Sender: in, window: w, targeted: how == desktop.Targeted, fixed: native.FixedKeys()}
	points := slices.ContainsFunc(events, isPointer)
	if g.targeted && (w.App.PID == 0 || points && (w.ID == 0 || in.ax.IsWebApp(w.App))) {
		return nil, needsRealInput("this target ignores events that are aimed at it")
	}
	origin, err := native.Call(ctx, in.frameworks, func(s *native.Scope) (desktop.Point, error) {
		if err := winserver.Unlocked(s); err != nil {
			return desktop.Point{}, err
		}
		// Without the permission, events vanish and nothing says so.
		if err := grants.Require(s, desktop.EventPosting); err != nil || w.ID == 0 {
			return desktop.Point{}, err
		}
		if g.targeted && points && s.CGEventSetWindowLocation == nil {
			return desktop.Point{}, needsRealInput("this version of macOS cannot aim pointer events at a window")
		}
		live, err := winserver.Find(s, w)
		return desktop.Point{X: live.Bounds.X, Y: live.Bounds.Y}, err
	})
	if err != nil {
		return nil, err
	}
	g.origin = origin
	if slices.ContainsFunc(events, func(e desktop.Event) bool { return isKeyboard(e) || e.Kind == desktop.EventModifiers }) {
		if g.layout, err = readLayout(ctx, in.frameworks); err != nil {
			return nil, err
		}
	}
	for _, event := range events {
		if event.Kind == desktop.EventKey {
			if _, err := g.strokeFor(event.Key, event.Modifiers); err != nil {
				return nil, err
			}
		}
	}
	if points && !g.targeted {
		g.at, err = in.Pointer(ctx)
	}
	return g, err
}

func needsRealInput(reason string) error {
	return desktop.Errorf(desktop.Unsupported, "%s", reason).WithHint("add --foreground")
}

// Activate implements [desktop.Input].
func (in *Sender) Activate(ctx context.Context, w desktop.Window) error {
	if err := native.Do(ctx, in.frameworks, winserver.Unlocked); err != nil {
		return err
	}
	// From macOS 14 each of these is a request that may be ignored in silence.
	// Raising comes again for a window that activation brought from another Space.
	const polls, interval = 35, 20 * time.Millisecond
	for _, ask := range []func(context.Context, desktop.Window) error{in.ax.Raise, in.activateApp, in.ax.Raise} {
		for poll := range polls {
			focus, err := in.ax.FocusOf(ctx, w)
			// A minimised window may still be the focused one of its app.
			if err != nil || focus.Front && focus.Key && !w.Minimized {
				return err
			}
			if poll == 0 {
				err, w.Minimized = ask(ctx, w), false
			} else {
				err = native.Pause(ctx, interval)
			}
			if err != nil {
				return err
			}
		}
	}
	return desktop.Errorf(desktop.InteractionFailed, "macOS did not bring the window of %s to the front", desktop.Quote(w.App.Name)).
		WithHint("run `deskhand see`: a dialog may hold the keyboard")
}

func (in *Sender) activateApp(ctx context.Context, w desktop.Window) error {
	return native.Do(ctx, in.frameworks, func(s *native.Scope) error {
		kit, app, err := s.RunningApp(w.App)
		if err != nil {
			return err
		}
		if err := s.Commit(); err != nil {
			return err
		}
		kit.Unhide(app)
		if front := kit.FrontApp(kit.Workspace()); kit.ActivateFrom == nil || front == 0 || !kit.ActivateFrom(app, front, 0) {
			kit.Activate(app, native.IgnoringOtherApps)
		}
		return nil
	})
}
