package native

import (
	"unsafe"

	"github.com/deskhand/deskhand/desktop"
)

// bsdInfo is struct proc_bsdinfo, which ends with the start time.
type bsdInfo struct {
	_               [120]byte
	seconds, micros uint64
}

// Process names the current run of pid. Start is 0 if there is none, or if it
// is another user's.
func (s *Scope) Process(pid int) desktop.Process {
	var info bsdInfo
	s.ProcInfo(int32(pid), procBSDInfo, 0, unsafe.Pointer(&info), int32(unsafe.Sizeof(info)))
	return desktop.Process{PID: pid, Start: info.seconds*1e6 + info.micros}
}

// Running fails unless app is still the process that has its pid.
func (s *Scope) Running(app desktop.App) error {
	if s.Process(app.PID) != app.Process {
		return desktop.Errorf(desktop.AppNotFound, "%s has quit", desktop.Quote(app.Name)).
			WithHint("run `deskhand app list` to see what is running")
	}
	return nil
}

// Executable is the path of pid's program, or empty.
func (s *Scope) Executable(pid int) string {
	var path [4096]byte
	return string(path[:max(0, s.ProcPath(int32(pid), &path[0], uint32(len(path))))])
}

// RunningApp gives app's NSRunningApplication.
func (s *Scope) RunningApp(app desktop.App) (*AppKit, Ref, error) {
	kit, err := s.AppKit()
	if err != nil {
		return nil, 0, err
	}
	running := kit.AppWithPID(int32(app.PID))
	if err := s.Running(app); err != nil {
		return nil, 0, err
	}
	if running == 0 {
		return nil, 0, desktop.Errorf(desktop.AppNotFound, "macOS does not count process %d as an app", app.PID).
			WithHint("run `deskhand app list` to see what is running")
	}
	return kit, running, nil
}
