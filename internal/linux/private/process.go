package private

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"syscall"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/linux/proc"
)

// markVariable carries a desktop's random mark to everything started on it,
// however that detaches. Some programs clear their environment, and Chromium
// writes its title over it, so the mark is also set as the soft limit on file
// locks, which children inherit and the kernel does not enforce.
const markVariable = "DESKHAND_DESKTOP_MARK"

func ended(p desktop.Process) bool {
	now, _, alive := proc.Inspect(p.PID)
	return !alive || now != p
}

func environmentMark(pid int) uint64 {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))
	for entry := range bytes.SplitSeq(data, []byte{0}) {
		if value, ok := bytes.CutPrefix(entry, []byte(markVariable+"=")); ok {
			mark, _ := strconv.ParseUint(string(value), 10, 64)
			return mark
		}
	}
	return 0
}

// members finds the processes that carry mark and their descendants, except
// this process and those that belong to another desktop.
func members(mark uint64) ([]desktop.Process, error) {
	entries, err := os.ReadDir("/proc")
	if err != nil {
		return nil, err
	}
	var found []desktop.Process
	unmarked := map[int][]desktop.Process{}
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil || pid == os.Getpid() {
			continue
		}
		process, parent, alive := proc.Inspect(pid)
		if !alive {
			continue
		}
		switch carried := environmentMark(pid); {
		case carried == mark, carried == 0 && limitMark(pid) == mark:
			found = append(found, process)
		case carried == 0:
			unmarked[parent] = append(unmarked[parent], process)
		}
	}
	for i := 0; i < len(found); i++ {
		found = append(found, unmarked[found[i].PID]...)
	}
	return found, nil
}

// send signals p and never a later process with its pid: the handle is taken
// before the start time is compared.
func send(p desktop.Process, signals ...syscall.Signal) {
	handle, err := os.FindProcess(p.PID)
	if err != nil {
		return
	}
	if !ended(p) {
		for _, signal := range signals {
			_ = handle.Signal(signal)
		}
	}
	_ = handle.Release()
}
