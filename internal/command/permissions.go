package command

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/deskhand/deskhand/bridge"
	"github.com/deskhand/deskhand/desktop"
)

const permissionsStatus = "permissions status"

type grantRow struct {
	Name       string             `json:"name"`
	Kind       desktop.Permission `json:"kind"`
	IsRequired bool               `json:"isRequired"`
	IsGranted  bool               `json:"isGranted"`
	Reason     string             `json:"reason,omitempty"`
	Remedy     string             `json:"grantInstructions,omitempty"`
}

func rowOf(grant desktop.Grant) grantRow {
	row := grantRow{Name: string(grant.Permission), Kind: grant.Permission, IsGranted: grant.Granted, Reason: grant.Reason, Remedy: grant.Remedy}
	switch grant.Permission {
	case desktop.Accessibility:
		// Text is all that most work needs.
		row.Name, row.IsRequired = "Accessibility", true
	case desktop.ScreenRecording:
		row.Name = "Screen Recording"
	case desktop.EventPosting:
		row.Name = "Event Synthesizing"
	}
	return row
}

func (r grantRow) text() string {
	if r.IsGranted {
		return r.Name + ": granted"
	}
	return strings.Join(slices.DeleteFunc([]string{r.Name + ": not granted", r.Reason, r.Remedy}, func(s string) bool { return s == "" }), "; ")
}

// grantSource is what one process may do.
type grantSource struct {
	// Source is "bridge" for the host and "local" for the caller.
	Source      string     `json:"source"`
	DisplayName string     `json:"displayName"`
	IsSelected  bool       `json:"isSelected"`
	PID         int        `json:"pid,omitempty"`
	Responsible string     `json:"responsible,omitempty"`
	Permissions []grantRow `json:"permissions"`
	// Error says why this process could not be asked.
	Error string `json:"error,omitempty"`
}

// grantStatus is the process that does the work, and with --all-sources both.
type grantStatus struct {
	grantSource
	SelectedSource string        `json:"selectedSource,omitempty"`
	Sources        []grantSource `json:"sources,omitempty"`
	HostRestarted  bool          `json:"host_restarted,omitempty"`
}

func (s grantStatus) Text() string {
	sources := s.Sources
	if sources == nil {
		sources = []grantSource{s.grantSource}
	}
	var lines []string
	if s.HostRestarted {
		lines = append(lines, "the host was restarted to pick up a new grant")
	}
	for _, source := range sources {
		if source.Error != "" {
			lines = append(lines, source.DisplayName+": "+source.Error)
			continue
		}
		head := fmt.Sprintf("%s (pid %d), as %s", source.DisplayName, source.PID, desktop.Quote(source.Responsible))
		if source.IsSelected {
			head += ", does the work"
		}
		lines = append(lines, head)
		for _, row := range source.Permissions {
			lines = append(lines, "  "+row.text())
		}
	}
	return strings.Join(lines, "\n")
}

func probeGrants(ctx context.Context, call *Call) (grantSource, error) {
	source := grantSource{Source: "bridge", DisplayName: "the host", PID: os.Getpid(), Permissions: []grantRow{}}
	if call.Caller != nil {
		source.Source, source.DisplayName = "local", "the caller"
	}
	report, err := call.Platform.Grants.Status(ctx)
	source.Responsible = report.Responsible
	for _, grant := range report.Grants {
		source.Permissions = append(source.Permissions, rowOf(grant))
	}
	return source, err
}

// lags reports whether the host lacks a grant that a new process of the same
// responsible app has. macOS shows some grants only to processes started since.
func (s grantSource) lags(fresh grantSource) bool {
	return s.Responsible == fresh.Responsible && slices.ContainsFunc(s.Permissions, func(row grantRow) bool {
		return !row.IsGranted && slices.ContainsFunc(fresh.Permissions, func(f grantRow) bool { return f.Kind == row.Kind && f.IsGranted })
	})
}

// hostGrants asks the host, after restarting one that has missed a grant.
func hostGrants(ctx context.Context, call *Call) (grantStatus, error) {
	client, err := call.Caller.Client()
	if err != nil {
		return grantStatus{}, err
	}
	status, _, err := bridge.Call[grantStatus](ctx, client, permissionsStatus, nil)
	if err != nil || call.Platform.OS != "macos" || client.Program == "" {
		return status, err
	}
	if fresh, err := probeGrants(ctx, call); err == nil && status.lags(fresh) {
		return restartForGrants(ctx, client)
	}
	return status, nil
}

func restartForGrants(ctx context.Context, client *bridge.Client) (grantStatus, error) {
	old, err := client.Status(ctx)
	if err == nil {
		err = client.Stop(ctx)
	}
	if err == nil {
		err = client.Start(ctx, old.Mode)
	}
	if err != nil {
		return grantStatus{}, err
	}
	status, _, err := bridge.Call[grantStatus](ctx, client, permissionsStatus, nil)
	status.HostRestarted = err == nil
	return status, err
}

type permissionsStatusArgs struct {
	AllSources bool `json:"all_sources,omitempty" mcp:"-" help:"answer for the caller as well as for the host"`
}

func permissionsStatusCommand() *Command {
	return Define(Spec{
		Name:    permissionsStatus,
		Summary: "Probe what the system lets Deskhand do",
		Details: "It answers for the process that does the work, and never prompts. On macOS it restarts a host that has missed a new grant.",
		Example: "deskhand permissions status --all-sources --json",
		Default: true,
		Place:   InBoth,
		MCP:     InList,
	}, func(ctx context.Context, call *Call, args permissionsStatusArgs) (grantStatus, error) {
		var status grantStatus
		var err error
		local := call.Caller == nil || call.Caller.NoRemote
		if local {
			status.grantSource, err = probeGrants(ctx, call)
		} else {
			status, err = hostGrants(ctx, call)
		}
		if err != nil {
			return grantStatus{}, err
		}
		status.IsSelected = true
		if args.AllSources {
			status.SelectedSource, status.Sources = status.Source, []grantSource{status.grantSource}
		}
		if args.AllSources && !local {
			own, err := probeGrants(ctx, call)
			if err != nil {
				own.Error = err.Error()
			}
			status.Sources = append(status.Sources, own)
		}
		return status, nil
	})
}

type permissionsRequestArgs struct {
	Kind desktop.Permission `json:"kind" arg:"KIND" required:"true" enum:"accessibility,screen-recording,event-synthesizing" help:"the permission"`
}

type grantRequest struct {
	grantRow
	Responsible    string `json:"responsible"`
	AlreadyGranted bool   `json:"already_granted"`
	Granted        bool   `json:"granted"`
}

func (r grantRequest) Text() string {
	if r.Granted {
		return r.text()
	}
	return r.text() + "\nonce that is done for " + desktop.Quote(r.Responsible) + ", run `deskhand permissions status`, which puts it into effect"
}

func permissionsRequestCommand() *Command {
	return Define(Spec{
		Name:     "permissions request",
		Summary:  "Ask the system for a permission, which may prompt the person",
		Example:  "deskhand permissions request accessibility",
		Kind:     Manages,
		Deadline: 2 * time.Minute,
	}, func(ctx context.Context, call *Call, args permissionsRequestArgs) (grantRequest, error) {
		before, err := probeGrants(ctx, call)
		if err != nil {
			return grantRequest{}, err
		}
		if at := slices.IndexFunc(before.Permissions, func(row grantRow) bool { return row.Kind == args.Kind && row.IsGranted }); at >= 0 {
			return grantRequest{before.Permissions[at], before.Responsible, true, true}, nil
		}
		grant, err := call.Platform.Grants.Request(ctx, args.Kind)
		if err != nil {
			return grantRequest{}, err
		}
		return grantRequest{rowOf(grant), before.Responsible, false, grant.Granted}, nil
	})
}
