package proc

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

// Descendants lists the descendants of pid that have arg in their command line.
func Descendants(pid int, arg string) []int {
	var found []int
	children, _ := os.ReadFile(path(pid, "task/"+strconv.Itoa(pid)+"/children"))
	for field := range strings.FieldsSeq(string(children)) {
		child, _ := strconv.Atoi(field)
		if line, _ := os.ReadFile(path(child, "cmdline")); bytes.Contains(line, []byte(arg)) {
			found = append(found, child)
		} else {
			found = append(found, Descendants(child, arg)...)
		}
	}
	return found
}

// Work is what the scheduler has counted for the main threads of some processes.
// It is zero if the kernel keeps no such count.
type Work struct {
	Ran time.Duration
	// Queued is how long they have waited for a processor, up to when each last got one.
	Queued time.Duration
}

// WorkOf sums up the work of processes.
func WorkOf(pids ...int) Work {
	var sum Work
	for _, pid := range pids {
		var ran, queued int64
		counts, _ := os.ReadFile(path(pid, "schedstat"))
		_, _ = fmt.Sscan(string(counts), &ran, &queued)
		sum.Ran, sum.Queued = sum.Ran+time.Duration(ran), sum.Queued+time.Duration(queued)
	}
	return sum
}

// Runnable reports whether the main thread of pid runs, or waits for a processor.
func Runnable(pid int) bool {
	s, _ := readStatus(pid)
	return s.state == "R"
}
