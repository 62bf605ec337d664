// Package proc reads facts about processes from /proc.
package proc

import (
	"bytes"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/deskhand/deskhand/desktop"
)

// status is the part of /proc/PID/stat that Deskhand uses.
type status struct {
	name, state     string
	parent, threads int
	start           uint64
}

func path(pid int, file string) string { return "/proc/" + strconv.Itoa(pid) + "/" + file }

// readLine reads a short file in three system calls, where [os.ReadFile] takes ten.
// It is empty for a process that is gone.
func readLine(pid int, file string) []byte {
	fd, err := syscall.Open(path(pid, file), syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer func() { _ = syscall.Close(fd) }()
	line := make([]byte, 1024)
	n, _ := syscall.Read(fd, line)
	return line[:max(n, 0)]
}

func readStatus(pid int) (status, bool) {
	line := readLine(pid, "stat")
	// The name may itself hold spaces and parentheses.
	left, right := bytes.IndexByte(line, '('), bytes.LastIndexByte(line, ')')
	if left < 0 || right < left {
		return status{}, false
	}
	const stateField, parentField, threadsField, startField = 0, 1, 17, 19
	fields := strings.Fields(string(line[right+1:]))
	if len(fields) <= startField {
		return status{}, false
	}
	s := status{name: string(line[left+1 : right]), state: fields[stateField]}
	s.parent, _ = strconv.Atoi(fields[parentField])
	s.threads, _ = strconv.Atoi(fields[threadsField])
	start, err := strconv.ParseUint(fields[startField], 10, 64)
	s.start = start
	return s, err == nil
}

// Identify names the current run of pid. A process that has exited is
// [desktop.AppNotFound], even if its parent has not yet collected it.
func Identify(pid int) (desktop.Process, error) {
	s, ok := readStatus(pid)
	if !ok || s.state == "Z" || s.state == "X" {
		return desktop.Process{}, desktop.Errorf(desktop.AppNotFound, "no process has pid %d", pid).
			WithHint("run `deskhand app list` to see what is running")
	}
	return desktop.Process{PID: pid, Start: s.start}, nil
}

// Inspect names the current run of pid, and its parent. Unlike [Identify], it
// counts a process as alive until its last thread has ended.
func Inspect(pid int) (process desktop.Process, parent int, alive bool) {
	s, ok := readStatus(pid)
	return desktop.Process{PID: pid, Start: s.start}, s.parent, ok && (s.state != "Z" || s.threads != 1)
}

// Stopped reports whether a signal or a debugger has suspended pid.
func Stopped(pid int) bool {
	s, _ := readStatus(pid)
	return s.state == "T" || s.state == "t"
}

// Name is the kernel's short name for pid, or "".
func Name(pid int) string {
	s, _ := readStatus(pid)
	return s.name
}

// Executable is the path of the program that pid runs, or "".
func Executable(pid int) string {
	target, _ := os.Readlink(path(pid, "exe"))
	return strings.TrimSuffix(target, " (deleted)")
}

// Polling reports whether the main thread of pid sleeps in poll, select or
// epoll. Two equal marks show that it did not run in between.
func Polling(pid int) (mark string, polling bool) {
	where, _ := os.ReadFile(path(pid, "wchan"))
	if !bytes.Contains(where, []byte("poll")) && !bytes.Contains(where, []byte("select")) {
		return "", false
	}
	all, _ := os.ReadFile(path(pid, "status"))
	_, switches, _ := strings.Cut(string(all), "voluntary_ctxt_switches")
	return switches, bytes.Contains(all, []byte("State:\tS"))
}

// Loaded reports whether pid has a library whose file name starts with one of
// these, such as "libXt.so".
func Loaded(pid int, libraries ...string) bool {
	maps, _ := os.ReadFile(path(pid, "maps"))
	return slices.ContainsFunc(libraries, func(name string) bool { return bytes.Contains(maps, []byte("/"+name)) })
}
