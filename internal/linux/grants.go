package linux

import (
	"context"
	"os"
	"slices"
	"sync"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/linux/proc"
)

// Status implements desktop.Grants. Linux has no switches to read, so it tries
// each thing. What has worked once is not tried again on the same connection.
func (h halves) Status(ctx context.Context) (desktop.GrantReport, error) {
	return desktop.GrantReport{Responsible: ownName(), Grants: []desktop.Grant{
		grant(desktop.Accessibility, h.bus.Probe(ctx)),
		grant(desktop.ScreenRecording, h.display.ProbeCapture(ctx)),
		grant(desktop.EventPosting, h.display.ProbeInput(ctx)),
	}}, nil
}

var ownName = sync.OnceValue(func() string { return proc.Name(os.Getpid()) })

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
