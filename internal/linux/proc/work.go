package proc

import (
	"bytes"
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

// Ran is how long the main threads of some processes have run. Two equal figures
// show that none ran in between. It is 0 if the kernel keeps no such count.
func Ran(pids ...int) (sum time.Duration) {
	for _, pid := range pids {
		counts, _ := os.ReadFile(path(pid, "schedstat"))
		first, _, _ := strings.Cut(string(counts), " ")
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
