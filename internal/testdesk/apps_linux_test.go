package testdesk_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/testdesk"
)

func TestEachAppOpensOneWindow(t *testing.T) {
	for name, open := range map[string]func(*testdesk.Desk) *testdesk.App{
		"mousepad":   func(d *testdesk.Desk) *testdesk.App { return d.Mousepad() },
		"featherpad": func(d *testdesk.Desk) *testdesk.App { return d.FeatherPad() },
		"xterm":      func(d *testdesk.Desk) *testdesk.App { return d.Xterm() },
		"factory3":   func(d *testdesk.Desk) *testdesk.App { return d.WidgetFactory(testdesk.GTK3) },
		"factory4":   func(d *testdesk.Desk) *testdesk.App { return d.WidgetFactory(testdesk.GTK4) },
		"calc":       func(d *testdesk.Desk) *testdesk.App { return d.Calc(d.WriteFile("sums.csv", "a,b\n1,2\n")) },
		"table":      func(d *testdesk.Desk) *testdesk.App { return d.Table(500).App },
	} {
		t.Run(name, func(t *testing.T) {
			desk := testdesk.Shared(t)
			app := open(desk)
			if got := desk.Stacking(); !slices.Equal(got, []desktop.WindowID{app.ID}) || app.PID == 0 {
				t.Errorf("windows %v, want only %v of process %d", got, app.ID, app.PID)
			}
		})
	}
}

func TestAKilledTestLeavesNothing(t *testing.T) {
	if os.Getenv("TESTDESK_VICTIM") != "" {
		desk := testdesk.New(t)
		fmt.Println(filepath.Dir(desk.Home), desk.Xterm().PID)
		desk.Output("sleep", "60")
		return
	}
	victim := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	victim.Env = append(os.Environ(), "TESTDESK_VICTIM=1")
	out, err := victim.StdoutPipe()
	if err != nil || victim.Start() != nil {
		t.Fatal("cannot start the victim", err)
	}
	line, _ := bufio.NewReader(out).ReadString('\n')
	dir, pid, _ := strings.Cut(strings.TrimSpace(line), " ")
	left := func() []bool {
		_, dirErr := os.Stat(dir)
		_, processErr := os.Readlink("/proc/" + pid + "/exe")
		return []bool{dirErr == nil, processErr == nil}
	}
	if slices.Contains(left(), false) {
		t.Fatalf("the victim said %q", line)
	}
	_ = victim.Process.Kill()
	_ = victim.Wait()
	testdesk.Shared(t).Eventually("the folder and the terminal to go", func() bool { return !slices.Contains(left(), true) })
}
