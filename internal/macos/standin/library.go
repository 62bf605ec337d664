package standin

import (
	"context"
	"embed"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/native"
)

//go:embed c
var sources embed.FS

// Build compiles the stand-in, with debug information, and gives its path in dir.
func Build(dir string) (string, error) {
	if err := os.CopyFS(dir, sources); err != nil {
		return "", fmt.Errorf("write the stand-in's source: %w", err)
	}
	compiler := "gcc"
	if runtime.GOARCH == "arm64" {
		compiler = "aarch64-linux-gnu-gcc"
	}
	files, _ := filepath.Glob(filepath.Join(dir, "c", "*.c"))
	path := filepath.Join(dir, "standin.so")
	args := append([]string{"-shared", "-fPIC", "-pthread", "-g", "-Wall", "-o", path}, files...)
	if out, err := exec.CommandContext(context.Background(), compiler, args...).CombinedOutput(); err != nil || len(out) > 0 { //nolint:gosec // The compiler is a constant.
		return "", fmt.Errorf("build the stand-in with %s: %v\n%s", compiler, err, out) //nolint:errorlint // A warning has no error.
	}
	return path, nil
}

// library is the loaded stand-in.
type library struct {
	symbols    native.Symbols
	current    atomic.Pointer[Mac]
	begin, end func()
	connect    func(uintptr)
	omit       func(string)
	notify     func(int32)
	faults     func() string
	pending    func() int32
	live       func(string) int64
	parse      func(string) uintptr
}

var loadLibrary = sync.OnceValues(func() (*library, error) {
	dir, err := os.MkdirTemp("", "standin")
	if err != nil {
		return nil, fmt.Errorf("make a folder for the stand-in: %w", err)
	}
	defer os.RemoveAll(dir)
	path, err := Build(dir)
	if err != nil {
		return nil, err
	}
	lib := new(library)
	if lib.symbols, err = native.Dlopen(path); err != nil {
		return nil, err
	}
	for name, function := range map[string]any{
		"begin": &lib.begin, "end": &lib.end, "connect": &lib.connect, "omit": &lib.omit, "notify": &lib.notify,
		"faults": &lib.faults, "pending": &lib.pending, "live": &lib.live, "parse": &lib.parse,
	} {
		purego.RegisterFunc(function, lib.symbols("standin_"+name))
	}
	lib.connect(purego.NewCallback(func(text *byte, length int) uintptr {
		var q question
		must(json.Unmarshal(unsafe.Slice(text, length), &q))
		answer, err := json.Marshal(lib.current.Load().answer(q))
		must(err)
		return lib.parse(string(answer))
	}))
	return lib, nil
})

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// question is what the C code asks: its name, then its arguments.
type question []any

// object is a native object on its way to or from C, with its kind under "$".
type object = map[string]any

func as[T any](value any) T {
	typed, _ := value.(T)
	return typed
}

func whole(value any) int { return int(as[float64](value)) }

func rectOf(value any) desktop.Rect {
	r := as[object](value)
	return desktop.Rect{X: whole(r["X"]), Y: whole(r["Y"]), Width: whole(r["Width"]), Height: whole(r["Height"])}
}

func rectObject(r desktop.Rect) object {
	return object{"X": r.X, "Y": r.Y, "Width": r.Width, "Height": r.Height}
}

func dataObject(data []byte) object { return object{"$": "CFData", "$hex": hex.EncodeToString(data)} }

func errorObject(code int) object {
	return object{"$": "NSError", "code": code, "localizedDescription": "the stand-in was told to fail"}
}

// waiting makes the asker wait, with the desk unlocked, before it gets the answer.
type waiting struct {
	time   time.Duration
	answer any
}

func (m *Mac) answer(q question) any {
	name := as[string](q[0])
	m.mu.Lock()
	for d := m.desk; d.Stuck == name || name == "handler" && d.Handlers == FireLate; d.Waiting-- {
		d.Waiting++
		m.mu.Unlock()
		time.Sleep(time.Millisecond)
		m.mu.Lock()
	}
	answer := m.desk.answer(name, q)
	m.settle()
	m.mu.Unlock()
	if wait, ok := answer.(waiting); ok {
		time.Sleep(wait.time)
		return wait.answer
	}
	return answer
}

func (d *Desk) answer(name string, q question) any {
	if d.Before != nil {
		d.Before(name)
	}
	for _, part := range []func(string, question) (any, bool){d.answerAX, d.answerScreen, d.answerInput, d.answerApps, d.answerSystem} {
		if answer, ok := part(name, q); ok {
			return answer
		}
	}
	panic("the stand-in asked " + name)
}

func (d *Desk) denies(p desktop.Permission) bool { return slices.Contains(d.Denied, p) }
