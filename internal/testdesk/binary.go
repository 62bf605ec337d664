package testdesk

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/deskhand/deskhand/desktop"
)

var deskhandBinary = sync.OnceValues(func() (string, error) { return build("") })

// ModuleDir is the root of the source tree.
func ModuleDir() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

func build(version string) (string, error) {
	s, err := processScratch()
	if err != nil {
		return "", err
	}
	// go test notes the folders that a test lists. Without this walk it would
	// reuse a result from before the binary's sources changed.
	if err := filepath.WalkDir(ModuleDir(), skipHidden); err != nil {
		return "", err
	}
	path := filepath.Join(s.dir, "bin", version, "deskhand")
	stamp := "-ldflags=-X github.com/deskhand/deskhand/internal/version.release=" + version
	cmd := exec.CommandContext(context.Background(), "go", "build", stamp, "-o", path, "./cmd/deskhand")
	cmd.Dir, cmd.Env = ModuleDir(), append(slices.Clone(s.env), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building deskhand: %w\n%s", err, out)
	}
	return path, nil
}

func skipHidden(path string, entry fs.DirEntry, err error) error {
	if err == nil && entry.IsDir() && path != ModuleDir() && strings.HasPrefix(entry.Name(), ".") {
		return filepath.SkipDir
	}
	return err
}

// Binary builds deskhand, once for the process, and returns its path.
func Binary(t T) string {
	t.Helper()
	path, err := deskhandBinary()
	if err != nil {
		t.Fatalf("%v", err)
	}
	return path
}

// Release builds a deskhand that gives this as its version.
func Release(t T, version string) string {
	t.Helper()
	path, err := build(version)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return path
}

// Envelope is a --json reply.
type Envelope struct {
	Success bool           `json:"success"`
	Data    map[string]any `json:"data"`
	Error   desktop.Error  `json:"error"`
	Outcome struct {
		State string `json:"state"`
	} `json:"outcome"`
}

// Result is how a program ended.
type Result struct {
	Exit int
	// Text is the standard output.
	Text   string
	Stderr string
	// Envelope is set by [Desk.JSON] and [Result.Decoded].
	Envelope

	t    T
	args []string
}

// Deskhand runs the built binary on the desk.
func (d *Desk) Deskhand(args ...string) *Result {
	d.t.Helper()
	return d.Pipe("", args...)
}

// Pipe is [Desk.Deskhand] with text on the standard input.
func (d *Desk) Pipe(stdin string, args ...string) *Result {
	d.t.Helper()
	cmd := d.Command(append([]string{Binary(d.t)}, args...)...)
	cmd.Stdin = strings.NewReader(stdin)
	return d.Run(cmd)
}

// JSON is [Desk.Deskhand] with --json, and decodes the reply.
func (d *Desk) JSON(args ...string) *Result {
	d.t.Helper()
	return d.Deskhand(append([]string{"--json"}, args...)...).Decoded()
}

func (r *Result) String() string {
	return fmt.Sprintf("%q exited with %d:\n%s%s", r.args, r.Exit, r.Text, r.Stderr)
}

// Decoded fills in the Envelope.
func (r *Result) Decoded() *Result {
	r.t.Helper()
	r.Decode(&r.Envelope)
	return r
}

// Decode reads the whole reply into a value of the test's own.
func (r *Result) Decode(into any) {
	r.t.Helper()
	if err := json.Unmarshal([]byte(r.Text), into); err != nil {
		r.t.Fatalf("%v: %v", err, r)
	}
}

// Field prints the value at a path such as "data.ui_elements.0.id". It is
// empty for a value that is absent or null.
func (r *Result) Field(path string) string {
	r.t.Helper()
	var value any
	r.Decode(&value)
	for key := range strings.SplitSeq(path, ".") {
		if list, ok := value.([]any); ok {
			index, err := strconv.Atoi(key)
			if err != nil || index >= len(list) {
				return ""
			}
			value = list[index]
		} else {
			object, _ := value.(map[string]any)
			value = object[key]
		}
	}
	switch value := value.(type) {
	case nil:
		return ""
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	default:
		return fmt.Sprint(value)
	}
}

// OK fails the test unless the program succeeded.
func (r *Result) OK() *Result {
	r.t.Helper()
	if r.Exit != 0 {
		r.t.Fatalf("%v", r)
	}
	return r
}

// Fails fails the test unless the decoded reply is that error, with a hint.
func (r *Result) Fails(code desktop.Code) *Result {
	r.t.Helper()
	if r.Exit == 0 || r.Success || r.Error.Code != code || r.Error.Hint == "" {
		r.t.Fatalf("want %s with a hint, but %v", code, r)
	}
	return r
}
