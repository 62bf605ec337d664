// Package looptest_test drives the command line, through a host on a real
// socket, against the stand-in for macOS.
package looptest_test

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/deskhand/deskhand/bridge"
	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/cli"
	"github.com/deskhand/deskhand/internal/command"
	"github.com/deskhand/deskhand/internal/macos"
	"github.com/deskhand/deskhand/internal/macos/standin"
)

func TestMain(m *testing.M) { standin.Main(m) }

// host is a test with a stand-in and a host that serves it.
type host struct {
	*testing.T
	*standin.Mac
	socket string
}

func start(t *testing.T, setup ...func(*standin.Desk)) *host {
	t.Helper()
	// A test's own folder can be too deep for a socket.
	dir, err := os.MkdirTemp("", "loop")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"XDG_RUNTIME_DIR", "XDG_STATE_HOME", "XDG_CONFIG_HOME"} {
		t.Setenv(name, dir)
	}
	h := &host{t, standin.New(t, setup...), filepath.Join(dir, "s")}
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan string)
	go func() {
		_, output := h.execute(ctx, "daemon", "run", "--bridge-socket", h.socket)
		ended <- output
	}()
	t.Cleanup(func() {
		stop()
		if output := <-ended; t.Failed() {
			t.Log(output)
		}
		_ = os.RemoveAll(dir)
	})
	h.Await("the host", func(*standin.Desk) bool {
		_, err := (&bridge.Client{Socket: h.socket}).Status(ctx)
		return err == nil
	})
	return h
}

// execute gives each run a backend of its own, as a process would have.
func (h *host) execute(ctx context.Context, words ...string) (exit int, output string) {
	var out bytes.Buffer
	exit = cli.Program{
		Commands:     command.All(),
		OpenPlatform: func() *desktop.Platform { return macos.Open(h.System) },
		Stdin:        strings.NewReader(""), Stdout: &out, Stderr: &out,
	}.Run(ctx, words)
	return exit, out.String()
}

// text runs a command that must succeed, and whose output must hold each part.
func (h *host) text(words []string, parts ...string) string {
	h.Helper()
	exit, output := h.execute(h.Context(), append(words, "--bridge-socket", h.socket)...)
	if exit != 0 || slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(output, part) }) {
		h.Fatalf("%q: want %q, got exit code %d and\n%s", words, parts, exit, output)
	}
	return output
}

func line(words ...string) []string { return words }

// reply is the part of the JSON envelope that the tests read.
type reply struct {
	Error   desktop.Error
	Outcome struct{ State string }
	Data    struct {
		Capture struct {
			Engine, Freshness string
			Width             int
		}
	}
}

// expect runs a command that must end with this outcome or error code.
func (h *host) expect(want string, words ...string) reply {
	h.Helper()
	if !slices.Contains(words, "--no-remote") {
		words = append(words, "--bridge-socket", h.socket)
	}
	_, output := h.execute(h.Context(), append(words, "--json")...)
	var r reply
	if err := json.Unmarshal([]byte(output), &r); err != nil || want != string(r.Error.Code) && (want == "" || want != r.Outcome.State) {
		h.Fatalf("%q: want %q, got\n%s", words, want, output)
	}
	return r
}

// act runs an action on the newest snapshot.
func (h *host) act(want string, words ...string) {
	h.Helper()
	h.expect(want, append(words, "--snapshot", "latest")...)
}

// recorded checks all that the apps recorded since the last check.
func (h *host) recorded(want ...string) {
	h.Helper()
	var got []string
	h.Look(func(d *standin.Desk) {
		for _, e := range d.Events {
			got = append(got, strings.TrimSpace(e.Kind+" "+e.Control+" "+e.Value))
		}
		d.Events = nil
	})
	if !slices.Equal(got, want) {
		h.Errorf("the apps recorded %q, want %q", got, want)
	}
}

func (h *host) inFront(name string) {
	h.Helper()
	h.Look(func(d *standin.Desk) {
		if d.Front.Name != name {
			h.Errorf("%s is in front, want %s", d.Front.Name, name)
		}
	})
}
