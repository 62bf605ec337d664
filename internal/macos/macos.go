// Package macos is the macOS backend. It calls Apple's frameworks through
// purego and has no build tag, so its tests run it on Linux against the
// stand-in in package standin.
package macos

import (
	"bytes"
	"context"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/ax"
	"github.com/deskhand/deskhand/internal/macos/grants"
	"github.com/deskhand/deskhand/internal/macos/input"
	"github.com/deskhand/deskhand/internal/macos/native"
	"github.com/deskhand/deskhand/internal/macos/pixels"
)

// System is where the backend finds macOS.
type System struct {
	Load native.Loader
	// Programs is the folder that holds open and osascript.
	Programs string
}

// ThisMac is the system that the process runs on.
func ThisMac() System { return System{Load: native.Dlopen, Programs: "/usr/bin"} }

// Serve runs body and returns its result, while the calling goroutine turns the
// main run loop that the backend needs. Call it from main, after an init
// function has locked the main thread.
func Serve(body func() int) int { return native.Serve(body) }

// backend implements the parts of the seam that have no package of their own.
type backend struct {
	system     System
	frameworks *native.Frameworks
	ax         *ax.Client

	mu     sync.Mutex
	zoomed map[desktop.WindowID]zoom
}

// Open presents the system as a platform. It loads nothing until it is used.
func Open(system System) *desktop.Platform {
	frameworks := native.Open(system.Load)
	client := ax.New(frameworks)
	b := &backend{system: system, frameworks: frameworks, ax: client, zoomed: map[desktop.WindowID]zoom{}}
	sender, capturer := input.New(frameworks, client), pixels.New(frameworks, client)
	return &desktop.Platform{
		OS: "macos", Mod: desktop.Command,
		Inventory: b, Apps: b, Windows: b, Spaces: b, Shell: b,
		Reader: client, Menus: client, Actor: client, Watcher: client,
		Input: sender, Capturer: capturer, OCR: capturer,
		Grants:    grants.Prober{Frameworks: frameworks},
		Clipboard: pasteboard{frameworks},
		Close: sync.OnceValue(func() error {
			sender.Stop()
			client.StopWatching()
			return frameworks.Close(client.Release)
		}),
	}
}

// withAppKit runs work on the main thread, where AppKit's answers are current.
func withAppKit[T any](ctx context.Context, f *native.Frameworks, work func(*native.Scope, *native.AppKit) (T, error)) (T, error) {
	return native.OnMain(ctx, f, func(s *native.Scope) (none T, err error) {
		kit, err := s.AppKit()
		if err != nil {
			return none, err
		}
		return work(s, kit)
	})
}

// run runs one of the system's programs, with no shell.
func (b *backend) run(ctx context.Context, stdin, program string, args ...string) error {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, b.system.Programs+"/"+program, args...) //nolint:gosec // The program is a constant.
	cmd.Stdin, cmd.Stderr, cmd.WaitDelay = strings.NewReader(stdin), &stderr, time.Second
	switch err := cmd.Run(); {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return desktop.AsError(ctx.Err()).AfterSending()
	default:
		return desktop.Errorf(desktop.InteractionFailed, "%s failed (%w): %s", program, err, desktop.Plain(strings.TrimSpace(stderr.String()))).
			WithHint("correct what it names and try again")
	}
}
