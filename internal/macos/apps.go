package macos

import (
	"context"
	"net/url"
	"path"
	"strings"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/native"
)

// installed is an app on disk.
type installed struct {
	desktop.App
	bundle string
}

// Resolve implements [desktop.AppControl].
func (b *backend) Resolve(ctx context.Context, launch desktop.Launch) (desktop.App, error) {
	found, err := b.resolve(ctx, launch)
	return found.App, err
}

func (b *backend) resolve(ctx context.Context, launch desktop.Launch) (installed, error) {
	if launch.App == "" && len(launch.Open) == 0 {
		return installed{}, desktop.Errorf(desktop.InvalidArgument, "there is nothing to launch").WithHint("name an app, or something to open")
	}
	// Anything else could be taken for an option of open.
	for _, item := range launch.Open {
		if link, err := url.Parse(item); !path.IsAbs(item) && (err != nil || link.Scheme == "") {
			return installed{}, desktop.Errorf(desktop.InvalidArgument, "%s is neither an absolute path nor a URL", desktop.Quote(item)).
				WithHint("start it with / or with a scheme such as https:")
		}
	}
	return withAppKit(ctx, b.frameworks, func(s *native.Scope, kit *native.AppKit) (installed, error) {
		folder, what := bundlePath(s, kit, launch)
		var bundle native.Ref
		if folder != "" {
			bundle = kit.BundleAt(s.NewString(folder))
		}
		executable := s.Text(kit.BundleExecutable(bundle))
		if executable == "" {
			return installed{}, desktop.Errorf(desktop.AppNotFound, "no installed app %s", what).
				WithHint("give the app's name, its bundle ID or the path of its .app")
		}
		name := strings.TrimSuffix(path.Base(folder), ".app")
		return installed{desktop.App{Name: name, BundleID: s.Text(kit.BundleID(bundle)), Executable: executable}, folder}, nil
	})
}

// bundlePath finds the app's folder, and says in words what was looked for.
func bundlePath(s *native.Scope, kit *native.AppKit, launch desktop.Launch) (folder, what string) {
	workspace := kit.Workspace()
	if launch.App == "" {
		item, makeURL := launch.Open[0], kit.URL
		if path.IsAbs(item) {
			makeURL = kit.FileURL
		}
		if link := makeURL(s.NewString(item)); link != 0 {
			folder = s.Text(kit.URLPath(kit.AppForURL(workspace, link)))
		}
		return folder, "opens " + desktop.Quote(item)
	}
	name := s.NewString(launch.App)
	if folder = launch.App; !path.IsAbs(folder) {
		folder = s.Text(kit.URLPath(kit.AppForBundleID(workspace, name)))
	}
	if folder == "" && kit.AppForName != nil {
		folder = s.Text(kit.AppForName(workspace, name))
	}
	return folder, "is called " + desktop.Quote(launch.App)
}

// Launch implements [desktop.AppControl]. Going through open makes the app
// responsible for its own permissions and keeps Gatekeeper's checks. Web content
// is switched on when it is first read.
func (b *backend) Launch(ctx context.Context, launch desktop.Launch) (int, error) {
	found, err := b.resolve(ctx, launch)
	if err != nil {
		return 0, err
	}
	args := []string{"-a", found.bundle}
	if !launch.Foreground {
		args = append(args, "-g")
	}
	if launch.NewInstance {
		args = append(args, "-n")
	}
	args = append(args, launch.Open...)
	if len(launch.Args) > 0 {
		args = append(append(args, "--args"), launch.Args...)
	}
	before, err := b.Apps(ctx)
	if err != nil {
		return 0, err
	}
	if err := b.run(ctx, "", "open", args...); err != nil {
		return 0, err
	}
	// The launch has happened, so a failure here only leaves the pid unknown.
	after, _ := b.Apps(ctx)
	pid := newest(after, found.Executable)
	if launch.NewInstance && pid == newest(before, found.Executable) {
		return 0, nil
	}
	return pid, nil
}

func newest(apps []desktop.App, executable string) int {
	var latest desktop.Process
	for _, app := range apps {
		if app.Executable == executable && app.Start >= latest.Start {
			latest = app.Process
		}
	}
	return latest.PID
}

// Quit implements [desktop.AppControl].
func (b *backend) Quit(ctx context.Context, app desktop.App, force bool) error {
	return b.tell(ctx, app, func(kit *native.AppKit, running native.Ref) error {
		quit := kit.Terminate
		if force {
			quit = kit.ForceTerminate
		}
		if !quit(running) {
			return desktop.Errorf(desktop.InteractionFailed, "macOS did not pass the request on to %s", desktop.Quote(app.Name)).
				WithHint("run `deskhand app list` to see whether it still runs")
		}
		return nil
	})
}

// SetHidden implements [desktop.AppControl].
func (b *backend) SetHidden(ctx context.Context, app desktop.App, hidden bool) error {
	return b.tell(ctx, app, func(kit *native.AppKit, running native.Ref) error {
		// These answer no even when they work; the caller reads the effect back.
		if hidden {
			kit.Hide(running)
		} else {
			kit.Unhide(running)
		}
		return nil
	})
}

func (b *backend) tell(ctx context.Context, app desktop.App, send func(*native.AppKit, native.Ref) error) error {
	return native.Do(ctx, b.frameworks, func(s *native.Scope) error {
		kit, running, err := s.RunningApp(app)
		if err != nil {
			return err
		}
		if err := s.Commit(); err != nil {
			return err
		}
		return send(kit, running)
	})
}
