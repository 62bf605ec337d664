// Package linux is the backend for Linux desktops: X11 for windows, pixels and
// input, and AT-SPI2 for what is inside the windows.
package linux

import (
	"context"
	"errors"
	"os"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/linux/apps"
	"github.com/deskhand/deskhand/internal/linux/atspi"
	"github.com/deskhand/deskhand/internal/linux/ocr"
	"github.com/deskhand/deskhand/internal/linux/shell"
	"github.com/deskhand/deskhand/internal/linux/x11"
)

// Open presents the desktop that the process environment names.
func Open() *desktop.Platform {
	display := &screen{Server: x11.New()}
	bus := atspi.New(display)
	if display.OnWayland() {
		display.wayland = bus
	}
	both := halves{display, bus}
	return &desktop.Platform{
		OS: "linux", Mod: desktop.Control, ModalsBlockApp: true,
		Inventory: display, Input: display, Capturer: display, Windows: display, Spaces: display, Clipboard: display,
		Reader: bus, Fields: bus, Menus: bus, Actor: bus, HitTester: bus,
		Watcher: both, Revisions: both, Grants: both,
		OCR: ocr.Tesseract{}, Apps: apps.New(display, os.Environ()), Shell: shell.New(display, os.Getenv),
		Close: func() error { return errors.Join(bus.Close(), display.Close()) },
	}
}

// halves answers what takes both the display and the accessibility bus.
type halves struct {
	display *screen
	bus     *atspi.Client
}

// Watch implements desktop.Watcher. A window without a tree still has the display's events.
func (h halves) Watch(ctx context.Context, w desktop.Window) (<-chan struct{}, error) {
	onDisplay := w
	if atspi.IsOwnWindow(w.ID) {
		onDisplay = desktop.Window{}
	}
	fromDisplay, displayErr := h.display.Watch(ctx, onDisplay)
	fromApp, appErr := h.bus.Watch(ctx, w)
	if displayErr != nil && appErr != nil {
		return nil, displayErr
	}
	merged := make(chan struct{}, 1)
	go func() {
		for {
			select {
			case <-fromDisplay:
			case <-fromApp:
			case <-ctx.Done():
				return
			}
			desktop.Nudge(merged)
		}
	}()
	return merged, nil
}

// Revision implements desktop.Revisions. Toolkits drop events and hidden windows
// stop painting, so it takes both counts to show that nothing has changed.
func (h halves) Revision(ctx context.Context, w desktop.Window) (desktop.Revision, bool) {
	if atspi.IsOwnWindow(w.ID) {
		return desktop.Revision{}, false
	}
	events, ok := h.bus.EventCount(ctx, w)
	if !ok {
		return desktop.Revision{}, false
	}
	paints, ok := h.display.PaintMark(ctx, w)
	return desktop.Revision{Events: events, Paints: paints}, ok
}
