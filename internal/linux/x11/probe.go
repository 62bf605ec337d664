package x11

import (
	"context"
	"sync/atomic"

	"github.com/deskhand/deskhand/desktop"
)

// probes is what has been shown to work on a connection.
type probes struct{ capture atomic.Bool }

// ProbeCapture reports why the screen cannot be read, if it cannot.
func (s *Server) ProbeCapture(ctx context.Context) error {
	c, err := s.connect(ctx)
	if err != nil || attached[probes](c).capture.Load() {
		return err
	}
	frame, err := s.CaptureArea(ctx, desktop.Modern, desktop.Rect{Width: 1, Height: 1})
	discardFrame(frame)
	attached[probes](c).capture.Store(err == nil)
	return err
}

// ProbeInput reports why input cannot be sent now, if it cannot. It leaves the
// keyboard alone, on which a person may be holding a key.
func (s *Server) ProbeInput(ctx context.Context) error {
	return s.do(ctx, func(c *conn) error {
		if err := c.hasInputExtensions(); err != nil {
			return err
		}
		return s.refuseIfLocked(ctx, c)
	})
}
