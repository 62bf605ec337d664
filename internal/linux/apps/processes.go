package apps

import (
	"path/filepath"

	"golang.org/x/sys/unix"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/linux/proc"
)

// Running implements [desktop.Processes].
func (*Control) Running(p desktop.Process) bool {
	now, err := proc.Identify(p.PID)
	return err == nil && now == p
}

// StartedBy implements [desktop.Processes]. Each launch leads a session of its own.
func (*Control) StartedBy(p desktop.Process, pid int) bool {
	session, err := unix.Getsid(p.PID)
	return err == nil && p.PID != 0 && session == pid
}

// IsCommand implements [desktop.Processes].
func (c *Control) IsCommand(launch desktop.Launch) bool {
	p, _, err := c.find(launch)
	return err == nil && (p.entry == nil || filepath.IsAbs(launch.App))
}
