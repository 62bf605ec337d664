package mcp

import (
	"io"
	"io/fs"
	"os"
	"runtime"
	"runtime/debug"
	"syscall"

	"github.com/deskhand/deskhand/internal/command"
)

// tuneProcess sets the runtime up for a process that mostly passes messages on.
func tuneProcess(caller *command.Caller) (undo func()) {
	// It keeps almost nothing, so by default it would collect garbage in most calls.
	debug.SetGCPercent(400)
	if !caller.NoRemote {
		// Waking a second thread takes longer than the work that it could share.
		runtime.GOMAXPROCS(1)
	}
	caller.Stdin, undo = polled(caller.Stdin)
	return undo
}

// polled has the runtime wait for a pipe or socket, so that no thread must hand
// each call over. The mode is shared with whatever else has that stream open, so a
// terminal, or a socket that also carries output, is left alone.
func polled(in io.Reader) (_ io.Reader, undo func()) {
	file, ok := in.(*os.File)
	if !ok || !onlyCarriesInput(file) {
		return in, func() {}
	}
	shared := int(file.Fd())
	own, err := syscall.Dup(shared)
	if err != nil || syscall.SetNonblock(own, true) != nil {
		return in, func() {}
	}
	syscall.CloseOnExec(own)
	return os.NewFile(uintptr(own), file.Name()), func() { _ = syscall.SetNonblock(shared, false) }
}

func onlyCarriesInput(file *os.File) bool {
	info, err := file.Stat()
	out, _ := os.Stdout.Stat()
	log, _ := os.Stderr.Stat()
	return err == nil && info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0 && !os.SameFile(info, out) && !os.SameFile(info, log)
}

// growStack has a call's new goroutine get its whole stack at once. Doubling it
// deep inside the codecs takes a thirtieth of a quick call. Give it 0.
//
//go:noinline
func growStack(at int) byte {
	if at == 0 {
		return 0
	}
	var frame [20 << 10]byte
	return frame[at]
}
