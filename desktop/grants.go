package desktop

import "context"

// Permission is something that the operating system may withhold.
type Permission string

// The permissions.
const (
	Accessibility   Permission = "accessibility"
	ScreenRecording Permission = "screen-recording"
	EventPosting    Permission = "event-synthesizing"
)

// Grant is the probed state of one permission.
type Grant struct {
	Permission Permission
	Granted    bool
	// Reason and Remedy explain a permission that is missing.
	Reason, Remedy string
}

// GrantReport answers for the process that made it.
type GrantReport struct {
	// Responsible names the program that the system holds the grants for.
	Responsible string
	Grants      []Grant
}

// Grants probes what this process may do.
type Grants interface {
	// Status never prompts.
	Status(ctx context.Context) (GrantReport, error)
	// Request asks the system, which may prompt the person.
	Request(ctx context.Context, p Permission) (Grant, error)
}
