package proc

import (
	"bytes"
	"context"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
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

// Ran is how long the main threads of some processes have run. Two equal figures
// show that none ran in between. It is 0 if the kernel keeps no such count.
func Ran(pids ...int) (sum time.Duration) {
	for _, pid := range pids {
		first, _, _ := strings.Cut(string(readLine(pid, "schedstat")), " ")
		nanoseconds, _ := strconv.ParseInt(first, 10, 64)
		sum += time.Duration(nanoseconds)
	}
	return sum
}

// Runnable reports whether the main thread of pid runs, or waits for a processor.
func Runnable(pid int) bool {
	s, _ := readStatus(pid)
	return s.state == "R"
}

// AwaitSleep returns once the main thread of pid has nothing to do, or after patience.
func AwaitSleep(ctx context.Context, pid int, patience time.Duration) {
	const first, longest = 20 * time.Microsecond, 2 * time.Millisecond
	deadline := time.Now().Add(patience)
	for wait := first; Runnable(pid) && time.Now().Before(deadline) && ctx.Err() == nil; wait = min(wait+wait/4, longest) {
		// Go's timers round a wait up to a millisecond.
		_, _ = unix.Select(0, nil, nil, nil, new(unix.NsecToTimeval(wait.Nanoseconds())))
	}
}
