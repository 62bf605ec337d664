package macos

import (
	"bytes"
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/grants"
	"github.com/deskhand/deskhand/internal/macos/native"
	"github.com/deskhand/deskhand/internal/macos/winserver"
)

// BarItems implements [desktop.Shell].
func (b *backend) BarItems(ctx context.Context, bar desktop.Bar) ([]desktop.BarItem, error) {
	if bar != desktop.Dock && bar != desktop.StatusItems {
		return nil, desktop.Errorf(desktop.InvalidArgument, "%q is not a bar", bar).WithHint("use %s or %s", desktop.Dock, desktop.StatusItems)
	}
	if err := native.Do(ctx, b.frameworks, func(s *native.Scope) error { return grants.Require(s, desktop.Accessibility) }); err != nil {
		return nil, err
	}
	apps, err := b.Apps(ctx)
	if err != nil {
		return nil, err
	}
	if bar == desktop.StatusItems {
		return b.statusItems(ctx, apps)
	}
	i := slices.IndexFunc(apps, func(app desktop.App) bool { return app.BundleID == "com.apple.dock" })
	if i < 0 {
		return nil, desktop.Errorf(desktop.AppNotFound, "the Dock is not running").WithHint("it restarts by itself; try again in a moment")
	}
	return b.barItemsOf(ctx, apps[i], bar)
}

func (b *backend) barItemsOf(ctx context.Context, app desktop.App, bar desktop.Bar) ([]desktop.BarItem, error) {
	nodes, err := b.ax.BarItems(ctx, app, bar)
	items := make([]desktop.BarItem, len(nodes))
	for i, node := range nodes {
		// Many status items are an icon and nothing else.
		node.Name = cmp.Or(node.Name, app.Name)
		items[i] = desktop.BarItem{App: app, Node: node}
	}
	return items, err
}

// statusItems asks every app, because the window list credits all status items
// to Control Center. They come from left to right.
func (b *backend) statusItems(ctx context.Context, apps []desktop.App) ([]desktop.BarItem, error) {
	const atOnce = 32
	found, slots := make([][]desktop.BarItem, len(apps)), make(chan struct{}, atOnce)
	var all sync.WaitGroup
	for i, app := range apps {
		slots <- struct{}{}
		all.Go(func() {
			// Helpers that never answer are the rule, and have no items.
			found[i], _ = b.barItemsOf(ctx, app, desktop.StatusItems)
			<-slots
		})
	}
	all.Wait()
	if ctx.Err() != nil {
		return nil, desktop.AsError(ctx.Err())
	}
	items := slices.Concat(found...)
	slices.SortStableFunc(items, func(a, b desktop.BarItem) int { return a.Node.Bounds.X - b.Node.Bounds.X })
	return items, nil
}

// Notify implements [desktop.Shell]. The notification API is closed to programs
// without a bundle. The texts travel as arguments, never as source.
func (b *backend) Notify(ctx context.Context, title, body string) error {
	const script = "on run argv\ndisplay notification (item 3 of argv) with title (item 2 of argv)\nend run\n"
	// The first argument keeps a title that starts with a dash from being an option.
	return b.run(ctx, script, "osascript", "-", "notify", title, body)
}

// System implements [desktop.Shell].
func (b *backend) System(ctx context.Context) (desktop.SystemInfo, error) {
	return native.Call(ctx, b.frameworks, func(s *native.Scope) (desktop.SystemInfo, error) {
		var buffer [32]byte
		size := uint64(len(buffer))
		s.Sysctl("kern.osproductversion", &buffer[0], &size, nil, 0)
		version, _, _ := bytes.Cut(buffer[:], []byte{0})
		locked, err := winserver.Locked(s)
		return desktop.SystemInfo{OS: "macos", Version: string(version), Arch: runtime.GOARCH, Session: "aqua", Locked: locked}, err
	})
}
