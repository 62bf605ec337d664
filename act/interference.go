package act

import (
	"context"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/see"
)

// interference notices a person, or a dialog, taking over in the middle of input.
type interference struct {
	platform *desktop.Platform
	window   desktop.Window
	pointer  desktop.Point
	windows  []desktop.Window
}

func (t *attempt) watchInterference(ctx context.Context, w desktop.Window) (*interference, error) {
	pointer, err := t.platform.Input.Pointer(ctx)
	if err != nil {
		return nil, err
	}
	windows, err := t.platform.Inventory.Windows(ctx)
	return &interference{t.platform, w, pointer, windows}, err
}

func (g *interference) check(ctx context.Context) error {
	stop := func(why string) error {
		return desktop.Errorf(desktop.Interrupted, "%s", why).WithHint("run `deskhand see`, then send the rest")
	}
	pointer, err := g.platform.Input.Pointer(ctx)
	if err != nil {
		return err
	}
	// A nudged desk moves a mouse by a point or two.
	const tremor = 3
	if max(pointer.X-g.pointer.X, g.pointer.X-pointer.X, pointer.Y-g.pointer.Y, g.pointer.Y-pointer.Y) > tremor {
		return stop("the pointer was moved")
	}
	windows, err := g.platform.Inventory.Windows(ctx)
	if err != nil {
		return err
	}
	if _, open := g.window.Among(windows); !open {
		return stop("the window closed")
	}
	for _, w := range windows {
		was, known := w.Among(g.windows)
		switch {
		case !known && see.Listable(w) && w.App.Process == g.window.App.Process:
			return stop("a dialog or window opened")
		case w.Focused && !was.Focused && w.Kind != desktop.PopupWindow:
			return stop("the focus moved to another window")
		}
	}
	return nil
}
