package desktop

// Processes is an [AppControl] of a system on which any program can be launched,
// and an app without a window is in no list.
type Processes interface {
	// Running reports whether that very run of a program goes on.
	Running(p Process) bool
	// StartedBy reports whether p came of the launch that gave this pid.
	StartedBy(p Process, pid int) bool
	// IsCommand reports whether launch names a bare program, and no installed app.
	IsCommand(launch Launch) bool
}
