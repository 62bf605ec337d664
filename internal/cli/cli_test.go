package cli_test

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/deskhand/deskhand/bridge"
	"github.com/deskhand/deskhand/internal/cli"
	"github.com/deskhand/deskhand/internal/command/commandtest"
	"github.com/deskhand/deskhand/internal/mcp"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"deskhand": func() {
		os.Exit(cli.Program{
			Commands:     slices.Concat(commandtest.Commands(), mcp.Commands()),
			OpenPlatform: commandtest.OpenPlatform,
			EnterDesktop: commandtest.EnterDesktop,
			Stdin:        os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		}.Run(context.Background(), os.Args[1:]))
	}})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup:               isolate,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"await": await},
	})
}

// isolate gives a script folders of its own, and ends the hosts that it leaves.
func isolate(env *testscript.Env) error {
	// The script's own folder can be too deep for a socket.
	run, err := os.MkdirTemp("/tmp", "dh")
	if err != nil {
		return err
	}
	env.Setenv("XDG_RUNTIME_DIR", run)
	env.Setenv("XDG_STATE_HOME", filepath.Join(env.WorkDir, "state"))
	env.Setenv("XDG_CONFIG_HOME", filepath.Join(env.WorkDir, "config"))
	env.Setenv("POLICY", filepath.Join(env.WorkDir, "config/deskhand/policy.toml"))
	env.Setenv("SENT", filepath.Join(env.WorkDir, "sent"))
	env.Setenv("GRANTS", filepath.Join(env.WorkDir, "grants"))
	env.Defer(func() {
		sockets, _ := filepath.Glob(run + "/deskhand/*.sock")
		for _, socket := range sockets {
			_ = (&bridge.Client{Socket: socket}).Stop(context.Background())
		}
		_ = os.RemoveAll(run)
	})
	return os.MkdirAll(filepath.Join(env.WorkDir, "config/deskhand"), 0o700)
}

// await PATTERN FILE waits until the file matches.
func await(ts *testscript.TestScript, _ bool, args []string) {
	pattern := regexp.MustCompile("(?m)" + args[0])
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if data, _ := os.ReadFile(ts.MkAbs(args[1])); pattern.Match(data) {
			return
		}
	}
	ts.Fatalf("%s never matched %s", args[1], args[0])
}
