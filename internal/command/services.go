package command

import (
	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/permissions"
	"github.com/deskhand/deskhand/receipts"
)

// Services is what handlers work with. A process builds it once, when it first
// runs a command itself, so building it must connect to nothing.
type Services struct {
	Platform *desktop.Platform
	Journal  *receipts.Journal
	Policy   *permissions.Guard
}

func newServices(rt *Runtime) *Services {
	return &Services{Platform: rt.OpenPlatform(), Journal: rt.Journal, Policy: rt.Policy}
}

// Holding names what would be lost if the process ended now, or is empty.
func (s *Services) Holding() string {
	if s.Platform.Clipboard != nil && s.Platform.Clipboard.Serving() {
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
