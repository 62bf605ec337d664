package proc_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/linux/proc"
)

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("the process never %s", what)
		}
	}
}

func TestAProcessThroughItsLife(t *testing.T) {
	const name = "a) T (b"
	program := filepath.Join(t.TempDir(), name)
	if err := os.Symlink("/usr/bin/sleep", program); err != nil {
		t.Fatal(err)
	}
	child := exec.CommandContext(t.Context(), program, "600")
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = child.Wait() })
	pid := child.Process.Pid
	eventually(t, "took its name", func() bool { return proc.Name(pid) == name })
	process, err := proc.Identify(pid)
	if err != nil || process.PID != pid || process.Start == 0 || proc.Stopped(pid) || proc.Executable(pid) != "/usr/bin/sleep" {
		t.Fatalf("got %+v, %v, running %q", process, err, proc.Executable(pid))
	}
	if same, parent, alive := proc.Inspect(pid); same != process || parent != os.Getpid() || !alive {
		t.Errorf("it is inspected as %+v, a child of %d; alive: %t", same, parent, alive)
	}
	if _, polling := proc.Polling(pid); polling {
		t.Error("a plain sleep counts as waiting for events")
	}
	_ = child.Process.Signal(syscall.SIGSTOP)
	eventually(t, "stopped", func() bool { return proc.Stopped(pid) })
	_ = child.Process.Kill()
	eventually(t, "counted as gone", func() bool {
		_, err := proc.Identify(pid)
		_, _, alive := proc.Inspect(pid)
		return !alive && desktop.HasCode(err, desktop.AppNotFound)
	})
}
