package private

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/linux/proc"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// scratch gives the test its own folder of desktops, with a path short enough for sockets.
func scratch(t *testing.T) string {
	t.Helper()
	root := must(os.MkdirTemp("", "dh")) //nolint:usetesting // t.TempDir's path is too long.
	t.Setenv(FolderVariable, root)
	t.Cleanup(func() {
		ctx := context.WithoutCancel(t.Context())
		for _, d := range must(List(ctx)) {
			if err := Stop(ctx, d.Name); err != nil {
				t.Error(err)
			}
		}
		if err := os.Remove(root); err != nil {
			t.Errorf("files were left: %v", err)
		}
	})
	return root
}

func shell(t *testing.T, name, script string) (string, int) {
	t.Helper()
	var out bytes.Buffer
	code := must(Run(t.Context(), name, Program{Argv: []string{"sh", "-c", script}}, &out, &out))
	return strings.TrimSpace(out.String()), code
}

func TestADesktopIsReadyWhenStartReturns(t *testing.T) {
	scratch(t)
	t.Setenv("WAYLAND_DISPLAY", "wayland-9")
	d := must(Start(t.Context(), "one", Options{Width: 800, Height: 600, Attended: true}))
	out, code := shell(t, "one", `xprop -root; echo "wayland=$WAYLAND_DISPLAY name=$DESKHAND_DESKTOP"; exit 7`)
	for _, want := range []string{"_NET_SUPPORTING_WM_CHECK", "AT_SPI_BUS(STRING) = \"unix:path=" + d.Dir, "= 800, 600", "wayland= name=one"} {
		if !strings.Contains(out, want) {
			t.Errorf("no %q in:\n%s", want, out)
		}
	}
	if code != 7 {
		t.Errorf("exit status %d, want 7", code)
	}
	if out, code := shell(t, "one", "XAUTHORITY=/dev/null xprop -root"); code == 0 {
		t.Errorf("the display needs no cookie: %s", out)
	}
	if _, code := shell(t, "one", "kill -TERM $$"); code != 143 {
		t.Errorf("exit status %d after SIGTERM, want 143", code)
	}
	if got := must(List(t.Context())); !slices.Equal(got, []Desktop{d}) {
		t.Errorf("listed %+v, want %+v", got, d)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := Run(ctx, "one", Program{Argv: []string{"sleep", "600"}}, nil, nil); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a run past its deadline gave %v", err)
	}
}

func TestEnterWorksAgainFromInside(t *testing.T) {
	root := scratch(t)
	d := must(Start(t.Context(), "one", Options{Attended: true}))
	for key := range must(load(d.Dir)).variables() {
		t.Setenv(key, os.Getenv(key))
	}
	for range 2 {
		if !must(Enter("one")) || os.Getenv("DISPLAY") != d.Display || os.Getenv("XDG_RUNTIME_DIR") != filepath.Join(root, "one") {
			t.Fatalf("not on the desktop: DISPLAY=%s", os.Getenv("DISPLAY"))
		}
	}
}

func TestStopEndsEverythingOnTheDesktopAndNothingElse(t *testing.T) {
	scratch(t)
	d := must(Start(t.Context(), "one", Options{}))
	must(Start(t.Context(), "two", Options{}))
	bystander := must(Spawn("two", Program{Argv: []string{"sleep", "600"}}))
	out, _ := shell(t, "one", `trap '' TERM; env -i setsid sleep 600 >/dev/null 2>&1 & echo $!`)
	escaped, _, alive := proc.Inspect(must(strconv.Atoi(out)))
	if !alive {
		t.Fatal("the detached program did not start")
	}
	rec := must(load(d.Dir))
	all := slices.Concat(must(members(rec.Mark)), rec.Servers, []desktop.Process{escaped})
	if err := Stop(t.Context(), "one"); err != nil {
		t.Fatal(err)
	}
	for _, process := range all {
		if !ended(process) {
			t.Errorf("process %d survived", process.PID)
		}
	}
	if ended(bystander.Process) || !must(List(t.Context()))[0].Running {
		t.Error("the other desktop was harmed")
	}
	if err := Stop(t.Context(), "one"); !desktop.HasCode(err, desktop.DesktopNotFound) {
		t.Errorf("a second stop gave %v", err)
	}
}

func TestACrashedDesktopIsRecognisedAndReplaced(t *testing.T) {
	scratch(t)
	d := must(Start(t.Context(), "one", Options{}))
	orphan := must(Spawn("one", Program{Argv: []string{"sleep", "600"}}))
	server := must(load(d.Dir)).Servers[0]
	send(server, syscall.SIGKILL)
	for deadline := time.Now().Add(time.Minute); !ended(server) && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
	if must(List(t.Context()))[0].Running {
		t.Error("listed as running")
	}
	if _, err := Enter("one"); !desktop.HasCode(err, desktop.DesktopNotFound) {
		t.Errorf("entering gave %v", err)
	}
	must(Start(t.Context(), "one", Options{}))
	if !ended(orphan.Process) {
		t.Error("a program of the crashed desktop survived")
	}
}

func TestConcurrentStartsGiveOneDesktopPerName(t *testing.T) {
	scratch(t)
	errs := make([]error, 6)
	var group sync.WaitGroup
	for i := range errs {
		group.Go(func() { _, errs[i] = Start(t.Context(), strconv.Itoa(i%2), Options{}) })
	}
	group.Wait()
	refused := slices.DeleteFunc(slices.Clone(errs), func(err error) bool { return !desktop.HasCode(err, desktop.InvalidArgument) })
	all := must(List(t.Context()))
	if len(refused) != 4 || len(all) != 2 || all[0].Display == all[1].Display || !all[0].Running || !all[1].Running {
		t.Errorf("errors %v, desktops %+v", errs, all)
	}
}

func TestBadRequestsChangeNothing(t *testing.T) {
	scratch(t)
	for _, name := range []string{"", "..", "a/b", "-a", "a b", "a\n", strings.Repeat("a", 21)} {
		if _, err := Start(t.Context(), name, Options{}); !desktop.HasCode(err, desktop.InvalidArgument) {
			t.Errorf("name %q gave %v", name, err)
		}
	}
	if _, err := Start(t.Context(), "one", Options{Width: 100000, Height: 600}); !desktop.HasCode(err, desktop.InvalidArgument) {
		t.Errorf("a huge size gave %v", err)
	}
	t.Setenv("PATH", "")
	if _, err := Start(t.Context(), "one", Options{}); err == nil || !strings.Contains(desktop.AsError(err).Hint, "apt-get install dbus openbox util-linux xvfb") {
		t.Errorf("missing packages gave %v", err)
	}
}

func TestAServerThatFailsIsReportedAndClearedAway(t *testing.T) {
	scratch(t)
	bin := t.TempDir()
	if err := os.WriteFile(filepath.Join(bin, "openbox"), []byte("#!/bin/sh\necho no theme; exit 3\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	_, err := Start(t.Context(), "one", Options{})
	if err == nil || !strings.Contains(err.Error(), "openbox ended") || !strings.Contains(desktop.AsError(err).Hint, "no theme") {
		t.Errorf("got %v", err)
	}
	if left := must(List(t.Context())); len(left) > 0 {
		t.Errorf("left %+v", left)
	}
}
