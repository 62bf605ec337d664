package ax

import (
	"context"
	"slices"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/native"
	"github.com/deskhand/deskhand/internal/macos/winserver"
)

// windowPoll is how often the set of windows is compared; macOS has no public
// notification for it.
const windowPoll = 100 * time.Millisecond

// Watch implements [desktop.Watcher].
func (c *Client) Watch(ctx context.Context, w desktop.Window) (<-chan struct{}, error) {
	changed := make(chan struct{}, 1)
	signal := func() { desktop.Nudge(changed) }
	err := native.Do(ctx, c.frameworks, func(s *native.Scope) error {
		if !c.admitWatcher() {
			return desktop.AsError(context.Canceled)
		}
		listener, windows := native.Listen(signal), winserver.OnScreen(s)
		observer := observe(s, w.App, listener)
		// Starting the goroutine here frees the observer even if the caller has
		// stopped waiting.
		go func() {
			defer c.watchers.Done()
			c.pollWindows(ctx, windows, signal)
			listener.Stop()
			c.unobserve(context.WithoutCancel(ctx), observer)
		}()
		return nil
	})
	return changed, err
}

// admitWatcher counts a watch in, unless watching has stopped.
func (c *Client) admitWatcher() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	select {
	case <-c.closing:
		return false
	default:
		c.watchers.Add(1)
		return true
	}
}

// observe gives NULL for an app that cannot be observed, which leaves the watch
// with the set of windows.
func observe(s *native.Scope, app desktop.App, listener native.Listener) (observer native.Ref) {
	if app.PID == 0 || !s.AXIsProcessTrusted() || s.AXObserverCreate(int32(app.PID), listener.Callback, &observer) != native.AXSuccess {
		return 0
	}
	const briefSeconds = 0.25
	root := s.Own(s.AXUIElementCreateApplication(int32(app.PID)))
	s.AXUIElementSetMessagingTimeout(root, briefSeconds)
	for _, name := range []string{
		"AXValueChanged", "AXTitleChanged", "AXFocusedUIElementChanged", "AXFocusedWindowChanged", "AXWindowCreated",
		"AXSheetCreated", "AXUIElementDestroyed", "AXLayoutChanged", "AXMenuOpened", "AXMenuClosed", "AXRowCountChanged",
		"AXSelectedChildrenChanged", "AXSelectedRowsChanged", "AXSelectedTextChanged", "AXLoadComplete",
	} {
		if s.AXObserverAddNotification(observer, root, s.Name(name), listener.Context) == native.AXCannotComplete {
			break
		}
	}
	s.CFRunLoopAddSource(s.CFRunLoopGetMain(), s.AXObserverGetRunLoopSource(observer), s.DefaultMode)
	s.CFRunLoopWakeUp(s.CFRunLoopGetMain())
	return observer
}

// unobserve runs on the main thread so that it cannot overlap a notification.
func (c *Client) unobserve(ctx context.Context, observer native.Ref) {
	if observer == 0 {
		return
	}
	// If this fails, the process is ending.
	_, _ = native.OnMain(ctx, c.frameworks, func(s *native.Scope) (struct{}, error) {
		s.CFRunLoopRemoveSource(s.CFRunLoopGetMain(), s.AXObserverGetRunLoopSource(s.Own(observer)), s.DefaultMode)
		return struct{}{}, nil
	})
}

func (c *Client) pollWindows(ctx context.Context, last []winserver.Window, signal func()) {
	ticker := time.NewTicker(windowPoll)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-c.closing:
			return
		case <-ticker.C:
		}
		now, err := native.Call(ctx, c.frameworks, func(s *native.Scope) ([]winserver.Window, error) { return winserver.OnScreen(s), nil })
		if err == nil && !slices.EqualFunc(last, now, func(a, b winserver.Window) bool { return a.ID == b.ID }) {
			last = now
			signal()
		}
	}
}
