package command

import (
	"log/slog"
	"os"
	"time"

	"github.com/deskhand/deskhand/act"
	"github.com/deskhand/deskhand/capture"
	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/userdirs"
	"github.com/deskhand/deskhand/permissions"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/see"
	"github.com/deskhand/deskhand/snapshot"
)

// Services is what handlers work with. A process builds it once, when it first
// runs a command itself, so building it must connect to nothing.
type Services struct {
	Platform  *desktop.Platform
	Journal   *receipts.Journal
	Policy    *permissions.Guard
	Snapshots *snapshot.Store
	Actor     *act.Actor

	observer *see.Observer
}

func newServices(rt *Runtime) *Services {
	platform := rt.OpenPlatform()
	store := snapshot.NewStore(rt.HostID(), snapshotLifetime(), snapshot.FileCounter(userdirs.State))
	pixels := capture.New(platform, rt.Journal)
	pixels.Begin = rt.cores.borrow
	observer := see.New(see.Config{Platform: platform, Store: store, Capture: pixels, Admit: rt.Policy.Admit})
	return &Services{
		Platform: platform, Journal: rt.Journal, Policy: rt.Policy,
		Snapshots: store, Actor: act.New(platform, store, observer), observer: observer,
	}
}

// LifetimeVariable sets, in a host's environment, how long its snapshots live.
const LifetimeVariable = "DESKHAND_SNAPSHOT_LIFETIME"

func snapshotLifetime() time.Duration {
	lifetime := desktop.Duration(snapshot.DefaultLifetime)
	if text := os.Getenv(LifetimeVariable); text != "" {
		if err := lifetime.UnmarshalText([]byte(text)); err != nil {
			slog.Warn("keeping the default", "variable", LifetimeVariable, "error", err)
		}
	}
	return lifetime.Std()
}

// Observer reads the desktop for this call.
func (c *Call) Observer() *see.Observer {
	if c.Local {
		return c.observer.Transient()
	}
	return c.observer
}

// Holding names what would be lost if the process ended now, or is empty.
func (s *Services) Holding() string {
	switch {
	case s.Snapshots.Len() > 0:
		return "live snapshots"
	case s.Platform.Clipboard != nil && s.Platform.Clipboard.Serving():
		return "the clipboard"
	}
	return ""
}

// Close releases the desktop.
func (s *Services) Close() error {
	if s.Platform.Close == nil {
		return nil
	}
	return s.Platform.Close()
}
