// Package grants probes and requests the permissions that macOS withholds.
package grants

import (
	"context"
	"os"
	"path"
	"strings"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/native"
)

// permission is what differs between the permissions.
type permission struct {
	code desktop.Code
	// use, pane and anchor say what it allows and where Settings keeps it.
	use, pane, anchor string
	probe, request    func() bool
}

func describe(s *native.Scope, p desktop.Permission) (permission, bool) {
	switch p {
	case desktop.Accessibility:
		return permission{
			desktop.PermissionAccessibility, "read or operate other apps", "Accessibility", "Privacy_Accessibility",
			s.AXIsProcessTrusted, func() bool {
				return s.AXIsProcessTrustedWithOptions(s.NewDictionary([]native.Ref{s.PromptOption}, []native.Ref{s.True}))
			},
		}, true
	case desktop.ScreenRecording:
		return permission{
			desktop.PermissionScreenRecording, "record the screen", "Screen Recording", "Privacy_ScreenCapture",
			s.CGPreflightScreenCaptureAccess, s.CGRequestScreenCaptureAccess,
		}, true
	case desktop.EventPosting:
		return permission{
			desktop.PermissionEventPosting, "send keys and clicks", "Accessibility", "Privacy_Accessibility",
			s.CGPreflightPostEventAccess, s.CGRequestPostEventAccess,
		}, true
	default:
		return permission{}, false
	}
}

// Require fails, without prompting, unless this process has p.
func Require(s *native.Scope, p desktop.Permission) error {
	if about, _ := describe(s, p); about.probe() {
		return nil
	}
	return Denied(s, p)
}

// Denied is the error for work that macOS refused for want of p.
func Denied(s *native.Scope, p desktop.Permission) *desktop.Error {
	about, _ := describe(s, p)
	who := desktop.Quote(responsible(s))
	// macOS caches its answer for each process, hence the restart.
	return desktop.Errorf(about.code, "macOS does not let %s %s", who, about.use).WithHint(
		"switch on %s in System Settings > Privacy & Security > %s (x-apple.systempreferences:com.apple.preference.security?%s), "+
			"or off and on if it is on already, then run `deskhand daemon stop` so that a new host picks up the grant",
		who, about.pane, about.anchor)
}

// responsible names the app whose grants this process uses, which is usually
// the terminal or the agent that started it.
func responsible(s *native.Scope) string {
	if s.Responsible == nil {
		return "the app that started Deskhand"
	}
	program := s.Executable(int(s.Responsible(int32(os.Getpid()))))
	if program == "" {
		return "the app that started Deskhand, which has quit"
	}
	if bundle, _, inside := strings.Cut(program, ".app/"); inside {
		return path.Base(bundle)
	}
	return program
}

// Prober implements [desktop.Grants].
type Prober struct{ Frameworks *native.Frameworks }

// Status implements [desktop.Grants].
func (p Prober) Status(ctx context.Context) (desktop.GrantReport, error) {
	return native.Call(ctx, p.Frameworks, func(s *native.Scope) (desktop.GrantReport, error) {
		report := desktop.GrantReport{Responsible: responsible(s)}
		for _, name := range []desktop.Permission{desktop.Accessibility, desktop.ScreenRecording, desktop.EventPosting} {
			about, _ := describe(s, name)
			granted := about.probe() && (name != desktop.Accessibility || accessibilityWorks(s))
			report.Grants = append(report.Grants, grant(s, name, granted))
		}
		return report, nil
	})
}

// accessibilityWorks makes a real request, since the trust flag outlives a
// grant that was withdrawn. The system-wide element needs no app to answer.
func accessibilityWorks(s *native.Scope) bool {
	var out native.Ref
	code := s.AXUIElementCopyMultipleAttributeValues(s.Own(s.AXUIElementCreateSystemWide()), s.NewArray(s.Name("AXRole")), 0, &out)
	s.Own(out)
	return code != native.AXDisabled
}

// Request implements [desktop.Grants].
func (p Prober) Request(ctx context.Context, name desktop.Permission) (desktop.Grant, error) {
	return native.Call(ctx, p.Frameworks, func(s *native.Scope) (desktop.Grant, error) {
		about, known := describe(s, name)
		if !known {
			return desktop.Grant{}, desktop.Errorf(desktop.InvalidArgument, "%q is not a permission", name).
				WithHint("use %s, %s or %s", desktop.Accessibility, desktop.ScreenRecording, desktop.EventPosting)
		}
		return grant(s, name, about.probe() || about.request()), nil
	})
}

func grant(s *native.Scope, name desktop.Permission, granted bool) desktop.Grant {
	if granted {
		return desktop.Grant{Permission: name, Granted: true}
	}
	denied := Denied(s, name)
	return desktop.Grant{Permission: name, Reason: denied.Message, Remedy: denied.Hint}
}
