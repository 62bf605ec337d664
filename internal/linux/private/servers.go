package private

import (
	"bufio"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/godbus/dbus/v5"

	"github.com/deskhand/deskhand/desktop"
)

//go:embed openbox.xml
var openboxSettings []byte

// startup brings up a desktop's servers, each once the one before is ready.
type startup struct {
	*record
	env []string
	log *os.File
	// ready is a named pipe to which a server writes a line once it is ready.
	ready   *os.File
	fail    context.CancelCauseFunc
	started []desktop.Process
}

func (r *record) boot(ctx context.Context, env []string) error {
	// The mark is saved first, so that an interrupted start can be cleared away.
	if err := r.save(); err != nil {
		return err
	}
	log, err := os.Create(filepath.Join(r.Dir, "desktop.log"))
	if err != nil {
		return fileError(err)
	}
	defer log.Close()
	pipe := filepath.Join(r.Dir, "ready")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		return fileError(err)
	}
	ready, err := os.OpenFile(pipe, os.O_RDWR, 0)
	if err != nil {
		return fileError(err)
	}
	defer ready.Close()

	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	s := &startup{record: r, env: env, log: log, ready: ready, fail: fail}
	for _, step := range []func(context.Context) error{s.display, s.sessionBus, s.accessibilityBus, s.windowManager} {
		if err := step(ctx); err != nil {
			said, _ := os.ReadFile(log.Name())
			return desktop.Errorf(desktop.DisplayUnavailable, "the private desktop %q did not start: %w", r.Name, err).
				WithHint("mend what its log ends with, and start it again: %s", desktop.Quote(string(said[max(0, len(said)-600):])))
		}
	}
	r.Servers = s.started
	return r.save()
}

// spawn starts a server, with the pipe as its descriptor 3.
func (s *startup) spawn(env []string, argv ...string) error {
	pipe, err := os.OpenFile(s.ready.Name(), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer pipe.Close()
	cmd := s.command(argv, append(s.environ(s.env), env...))
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = "/", s.log, s.log, []*os.File{pipe}
	process, err := detach(cmd, func() { s.fail(fmt.Errorf("%s ended with %s", argv[0], cmd.ProcessState)) })
	s.started = append(s.started, process)
	return err
}

// serve starts a server and returns the line that it writes once it is ready.
func (s *startup) serve(ctx context.Context, env []string, argv ...string) (string, error) {
	if err := s.spawn(env, argv...); err != nil {
		return "", err
	}
	defer context.AfterFunc(ctx, func() { _ = s.ready.Close() })()
	line, err := bufio.NewReader(s.ready).ReadString('\n')
	if err != nil {
		return "", fmt.Errorf("waiting for %s: %w", argv[0], context.Cause(ctx))
	}
	return strings.TrimSpace(line), nil
}

func (s *startup) display(ctx context.Context) error {
	// One Xauthority entry for any address and display; fields follow their length.
	const entry = "\xff\xff" + "\x00\x00" + "\x00\x00" + "\x00\x12MIT-MAGIC-COOKIE-1" + "\x00\x10"
	if err := os.WriteFile(s.cookieFile(), append([]byte(entry), random(16)...), 0o600); err != nil {
		return err
	}
	// A reset would wipe the root property by which Qt finds the accessibility bus.
	number, err := s.serve(ctx, nil, "Xvfb", "-displayfd", "3", "-nolisten", "tcp", "-noreset", "-auth", s.cookieFile(),
		"-s", "0", "-dpi", "96", "-screen", "0", fmt.Sprintf("%dx%dx24", s.Width, s.Height))
	s.Display = ":" + number
	return err
}

func (s *startup) sessionBus(ctx context.Context) error {
	_, err := s.serve(ctx, nil, "dbus-daemon", "--session", "--nofork", "--nopidfile", "--address="+s.busAddress(), "--print-address=3")
	return err
}

func (s *startup) accessibilityBus(ctx context.Context) error {
	session, err := dbus.Connect(s.busAddress(), dbus.WithContext(ctx))
	if err != nil {
		return err
	}
	defer session.Close()
	const service = "org.a11y.Bus"
	if err := session.AddMatchSignalContext(ctx, dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, service)); err != nil {
		return err
	}
	signals := make(chan *dbus.Signal, 8)
	session.Signal(signals)
	// With real settings, --a11y would switch accessibility on for the person too.
	if err := s.spawn([]string{"GSETTINGS_BACKEND=memory"}, busLauncher(), "--launch-immediately", "--a11y=1"); err != nil {
		return err
	}
	for signal := range signals {
		if strings.HasSuffix(signal.Name, ".NameOwnerChanged") {
			break
		}
	}
	var address string
	if err := session.Object(service, "/org/a11y/bus").CallWithContext(ctx, service+".GetAddress", 0).Store(&address); err != nil {
		return errors.Join(context.Cause(ctx), err)
	}
	bus, err := dbus.Connect(address, dbus.WithContext(ctx))
	if err != nil {
		return err
	}
	defer bus.Close()
	return bus.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.StartServiceByName", 0, "org.a11y.atspi.Registry", uint32(0)).Err
}

func (s *startup) windowManager(ctx context.Context) error {
	settings := filepath.Join(s.Dir, "openbox.xml")
	if err := os.WriteFile(settings, openboxSettings, 0o600); err != nil {
		return err
	}
	// The person's own Openbox settings and log are left out of it.
	_, err := s.serve(ctx, []string{"XDG_CONFIG_HOME=" + s.Dir, "XDG_CACHE_HOME=" + s.Dir, "XDG_DATA_HOME=" + s.Dir},
		"openbox", "--sm-disable", "--config-file", settings, "--startup", `sh -c 'echo > "$XDG_RUNTIME_DIR/ready"'`)
	return err
}
