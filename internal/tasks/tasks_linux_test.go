// Package tasks_test runs whole jobs on real applications. Each is a shell
// script of public commands, judged by the files and windows that it leaves.
package tasks_test

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"testing"
	"text/tabwriter"
	"time"

	"github.com/deskhand/deskhand/internal/testdesk"
)

var (
	chosen     = flag.String("tasks", "", "run the tasks whose name matches this regular expression")
	repeat     = flag.Int("repeat", 1, "run each task this many times in a row, or until it fails")
	transcript = flag.Bool("transcript", false, "print every call and its reply")
)

func TestMain(m *testing.M) { testdesk.Main(m) }

// cost is what runs of a task took.
type cost struct {
	calls, bytes int
	time         time.Duration
}

func (c *cost) add(other cost) {
	c.calls, c.bytes, c.time = c.calls+other.calls, c.bytes+other.bytes, c.time+other.time
}

func TestTasks(t *testing.T) {
	pattern, err := regexp.Compile(*chosen)
	if err != nil {
		t.Fatal(err)
	}
	tasks := loadTasks(t, pattern)
	stage := newStage(t)
	report := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(report, "task\tpassed\tcalls\tbytes\ttime")
	for _, task := range tasks {
		var total cost
		runs, passed := 0, 0
		for passed == runs && runs < *repeat {
			runs++
			stage.prepare(task)
			if t.Run(task.name+"/"+strconv.Itoa(runs), func(t *testing.T) { stage.run(t, task, &total) }) {
				passed++
			}
			stage.clear(passed < runs)
		}
		_, _ = fmt.Fprintf(report, "%s\t%d/%d\t%d\t%d\t%v\n", task.name, passed, *repeat,
			total.calls/runs, total.bytes/runs, (total.time / time.Duration(runs)).Round(time.Millisecond))
	}
	if err := report.Flush(); err != nil {
		t.Fatal(err)
	}
}

// A script that waits, repeats or ignores a failure would hide the faults that
// the suite is there to find.
func TestScriptsNeitherSleepNorRetry(t *testing.T) {
	evasion := regexp.MustCompile(`(?m)^\s*(sleep|while|until|for|set|xdotool|wmctrl)\b|\|\||&$`)
	for _, task := range loadTasks(t, regexp.MustCompile("")) {
		if found := evasion.FindString(task.script); found != "" {
			t.Errorf("%s uses %q", task.name, found)
		}
	}
}
