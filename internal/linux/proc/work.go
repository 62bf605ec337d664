package proc

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"syscall"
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
		first, _, _ := strings.Cut(firstBytes(path(pid, "schedstat")), " ")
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

// firstBytes takes three system calls, where [os.ReadFile] takes ten.
func firstBytes(name string) string {
	fd, err := syscall.Open(name, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return ""
	}
	defer func() { _ = syscall.Close(fd) }()
	var start [64]byte
	n, _ := syscall.Read(fd, start[:])
	return string(start[:max(n, 0)])
}
