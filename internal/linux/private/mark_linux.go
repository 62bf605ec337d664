package private

import "golang.org/x/sys/unix"

// limitMark reads the mark that a process carries as its limit on file locks.
func limitMark(pid int) uint64 {
	var limit unix.Rlimit
	if unix.Prlimit(pid, unix.RLIMIT_LOCKS, nil, &limit) != nil {
		return 0
	}
	return limit.Cur
}

func setLimitMark(mark uint64) error {
	return unix.Setrlimit(unix.RLIMIT_LOCKS, &unix.Rlimit{Cur: mark, Max: unix.RLIM_INFINITY})
}
