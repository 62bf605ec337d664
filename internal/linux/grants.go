package linux

import (
	"context"
	"os"
	"slices"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/linux/proc"
)

// Status implements desktop.Grants. Linux has no switches to read, so it tries
// each thing: the bus, a capture of one pixel, and a gesture of no events.
func (h halves) Status(ctx context.Context) (desktop.GrantReport, error) {
	frame, captureErr := h.display.CaptureArea(ctx, desktop.Modern, desktop.Rect{Width: 1, Height: 1})
	if frame != nil && frame.Release != nil {
		frame.Release()
	}
	_, inputErr := h.display.Send(ctx, desktop.Window{}, desktop.Global, nil)
	return desktop.GrantReport{Responsible: proc.Name(os.Getpid()), Grants: []desktop.Grant{
		grant(desktop.Accessibility, h.bus.Probe(ctx)),
		grant(desktop.ScreenRecording, captureErr),
		grant(desktop.EventPosting, inputErr),
	}}, nil
}

func grant(p desktop.Permission, err error) desktop.Grant {
	if err == nil {
		return desktop.Grant{Permission: p, Granted: true}
	}
	failure := desktop.AsError(err)
	return desktop.Grant{Permission: p, Reason: failure.Message, Remedy: failure.Hint}
}

// Request implements desktop.Grants. There is nobody to ask, so it only probes.
func (h halves) Request(ctx context.Context, p desktop.Permission) (desktop.Grant, error) {
	report, err := h.Status(ctx)
	at := slices.IndexFunc(report.Grants, func(g desktop.Grant) bool { return g.Permission == p })
	if err != nil || at < 0 {
		return desktop.Grant{}, desktop.Errorf(desktop.InvalidArgument, "%q is not a permission", p).WithHint("run `deskhand permissions status`")
	}
	return report.Grants[at], nil
}
