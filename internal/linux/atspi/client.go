// Package atspi reads and operates applications through AT-SPI2, the
// accessibility protocol of Linux desktops.
package atspi

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"

	"github.com/godbus/dbus/v5"

	"github.com/deskhand/deskhand/desktop"
)

// Screen is what the client needs to know from the window system.
type Screen interface {
	Windows(ctx context.Context) ([]desktop.Window, error)
	// KnownWindows may lack a change of the last instant, and so needs no round trip.
	KnownWindows(ctx context.Context) ([]desktop.Window, error)
	// AccessibilityBus is the address that the display advertises, or "".
	AccessibilityBus(ctx context.Context) (string, error)
}

// Client implements desktop.Reader, Menus, Actor and Watcher. It connects on
// first use, and again after the bus restarts.
type Client struct {
	screen Screen
	lines  openLines

	mu      sync.Mutex
	current *bus
}

// New makes a client for the desktop that the process environment names.
func New(screen Screen) *Client { return &Client{screen: screen} }

// Close drops every connection.
func (c *Client) Close() error {
	c.lines.close()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.current == nil {
		return nil
	}
	return c.current.close()
}

// Probe reports why the accessibility bus cannot be used, if it cannot.
func (c *Client) Probe(ctx context.Context) error {
	b, err := c.connect(ctx)
	if err != nil || b.listed.Load() {
		return err
	}
	return b.refresh(ctx)
}

func (c *Client) connect(ctx context.Context) (*bus, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.current != nil {
		if c.current.conn.Connected() {
			return c.current, nil
		}
		_ = c.current.close()
		c.current = nil
	}
	var failures error
	for _, source := range []func(context.Context) (string, error){busFromEnvironment, c.screen.AccessibilityBus, busFromSession} {
		address, err := source(ctx)
		if err == nil && address != "" {
			if c.current, err = openBus(ctx, address); err == nil {
				return c.current, nil
			}
		}
		if err != nil {
			failures = err
		}
	}
	return nil, busUnavailable(failures)
}

func busUnavailable(cause error) *desktop.Error {
	return desktop.Errorf(desktop.AccessibilityUnavailable, "the accessibility bus cannot be reached: %w", cause).
		WithHint("set DBUS_SESSION_BUS_ADDRESS to the desktop's session bus and install at-spi2-core, or use `deskhand desktop start NAME`")
}

func busFromEnvironment(context.Context) (string, error) { return os.Getenv("AT_SPI_BUS_ADDRESS"), nil }

func busFromSession(ctx context.Context) (string, error) {
	address := os.Getenv("DBUS_SESSION_BUS_ADDRESS")
	if runtimeDir := os.Getenv("XDG_RUNTIME_DIR"); address == "" && runtimeDir != "" {
		address = "unix:path=" + dbus.EscapeBusAddressValue(filepath.Join(runtimeDir, "bus"))
	}
	if address == "" {
		return "", errors.New("DBUS_SESSION_BUS_ADDRESS is not set")
	}
	conn, err := dialBus(ctx, address, nil)
	if err != nil {
		return "", err
	}
	defer conn.Close()
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	err = conn.Object("org.a11y.Bus", "/org/a11y/bus").CallWithContext(ctx, "org.a11y.Bus.GetAddress", 0).Store(&address)
	return address, err
}
