package checkup

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/command"
	"github.com/deskhand/deskhand/internal/version"
	"github.com/deskhand/deskhand/manage"
	"github.com/deskhand/deskhand/permissions"
	"github.com/deskhand/deskhand/see"
)

type doctorArgs struct {
	SelfTest bool `json:"self_test,omitempty" help:"also prove each capability on a scratch window, which takes the focus and the pointer"`
}

func doctorCommand(system System) *command.Command {
	return command.Define(command.Spec{
		Name:    "doctor",
		Summary: "Say what works here, and how to mend what does not",
		Details: "It exits with 1 if a check failed. The self-test opens a document of its own in TextEdit, or on Linux in Mousepad or another " +
			"editor, and puts the clipboard back. Its report holds no text from the screen and no user name, so it can go into a bug report.",
		Example:  "deskhand doctor\ndeskhand doctor --self-test",
		Kind:     command.Manages,
		Place:    command.InCaller,
		Deadline: 10 * time.Minute,
	}, func(ctx context.Context, call *command.Call, args doctorArgs) (report, error) {
		caller := call.Caller
		if args.SelfTest && caller.NoRemote {
			return report{}, desktop.Errorf(desktop.InvalidArgument, "the self-test acts, which takes a host").WithHint("leave out --no-remote")
		}
		s := newShell(system, "doctor")
		s.env = append(s.env, "DESKHAND_BRIDGE_SOCKET="+caller.Socket, fmt.Sprint("DESKHAND_NO_REMOTE=", caller.NoRemote))
		doc, err := newScratch(s, firstText)
		if err != nil {
			return report{}, err
		}
		defer doc.remove()
		r := report{Version: version.Read().Text(), Platform: runtime.GOOS + "/" + runtime.GOARCH, Checks: doc.examine(ctx)}
		if args.SelfTest {
			fmt.Fprintln(caller.Stderr, "The self-test opens an editor and types in it. Keep off the keyboard and mouse until it ends.")
			r.SelfTest = doc.selfTest(ctx)
			r.anonymize()
		}
		if err := ctx.Err(); err != nil {
			return report{}, err
		}
		return r, nil
	})
}

// grants is the part of `permissions status` that the report needs.
type grants struct {
	Process     string `json:"displayName"`
	Responsible string `json:"responsible"`
	Permissions []struct {
		Name     string             `json:"name"`
		Kind     desktop.Permission `json:"kind"`
		Required bool               `json:"isRequired"`
		Granted  bool               `json:"isGranted"`
		Reason   string             `json:"reason"`
		Remedy   string             `json:"grantInstructions"`
	} `json:"permissions"`
}

// examine makes the checks that disturb nothing.
func (d *scratch) examine(ctx context.Context) []finding {
	var found []finding
	if d.CheckPrivateDesktops != nil {
		found = append(found, judge("private desktops", "", d.CheckPrivateDesktops(), limited))
	}
	probed, err := ask[grants](ctx, d.shell, "permissions", "status")
	host := judge("host", probed.Data.Process+" does the work, as "+desktop.Plain(probed.Data.Responsible), err, broken)
	if err != nil {
		return append(found, host)
	}
	listed, err := ask[see.WindowList](ctx, d.shell, "window", "list")
	if len(listed.Messages) > 0 {
		host = finding{Name: host.Name, Status: limited, Detail: strings.Join(listed.Messages, "; ")}
	}
	found = append(found, host, d.checkPolicy(ctx), judge("windows", fmt.Sprint(len(listed.Data.Windows), " open"), err, broken), d.checkSession(ctx))
	mayCapture := false
	for _, grant := range probed.Data.Permissions {
		f := finding{Name: strings.ToLower(grant.Name), Status: works, Detail: grant.Reason, Remedy: grant.Remedy}
		switch {
		case grant.Granted:
			mayCapture = mayCapture || grant.Kind == desktop.ScreenRecording
		case grant.Required:
			f.Status = broken
		default:
			f.Status = limited
		}
		found = append(found, f)
	}
	if mayCapture {
		found = append(found, d.checkPixels(ctx)...)
	}
	return found
}

func (d *scratch) checkPolicy(ctx context.Context) finding {
	policy, err := ask[permissions.Report](ctx, d.shell, "policy", "show")
	f := judge("policy", "the defaults", err, broken)
	isSet := func(name string, value bool) bool {
		return slices.ContainsFunc(policy.Data.Rules, func(rule permissions.Rule) bool { return rule.Name == name && rule.Value == value })
	}
	const edit = "change the file that `deskhand policy show` names"
	switch {
	case policy.Data.Paused:
		f.Status, f.Detail, f.Remedy = limited, "paused, so every action is refused", "run `deskhand resume`"
	case isSet("read_only", true):
		f.Status, f.Detail, f.Remedy = limited, "read_only, so every action is refused", edit
	case isSet("allow_foreground", false):
		f.Status, f.Detail, f.Remedy = limited, "allow_foreground is off, so real keys and clicks are refused", edit
	case policy.Data.FileExists:
		f.Detail = "your own file"
	}
	return f
}

func (d *scratch) checkSession(ctx context.Context) finding {
	reply, err := ask[manage.System](ctx, d.shell, "system", "info")
	info := reply.Data
	facts := []string{info.OS, info.Version, info.Session, info.WindowManager}
	for _, screen := range info.Screens {
		facts = append(facts, fmt.Sprintf("%dx%d at %gx", screen.Bounds.Width, screen.Bounds.Height, screen.Scale))
	}
	f := judge("session", desktop.Plain(strings.Join(slices.DeleteFunc(facts, func(fact string) bool { return fact == "" }), ", ")), err, broken)
	switch {
	case info.Locked:
		f.Status, f.Remedy = broken, "unlock the screen"
	case info.Session == "wayland":
		f.Status, f.Remedy = limited, "only X11 windows can be reached: log in to an X11 session, or use `deskhand desktop start`"
	}
	return f
}

// checkPixels tries both engines and text recognition on a corner of the screen.
func (d *scratch) checkPixels(ctx context.Context) (found []finding) {
	corner := []string{"see", "--region", "0,0,32,32"}
	for _, engine := range []string{"modern", "classic"} {
		err := d.step(ctx, slices.Concat(corner, []string{"--capture-engine", engine, "--path", filepath.Join(d.dir, "corner.png")})...)
		found = append(found, judge(engine+" engine", "", err, limited))
	}
	return append(found, judge("text recognition", "", d.step(ctx, append(corner, "--ocr")...), limited))
}
