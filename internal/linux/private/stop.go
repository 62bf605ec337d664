package private

import (
	"context"
	"maps"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/deskhand/deskhand/desktop"
)

const (
	// grace is how long a program has to end by itself.
	grace       = 2 * time.Second
	killTimeout = 15 * time.Second
)

// Stop ends everything that was started on the named desktop, running or
// crashed, and removes its folder.
func Stop(ctx context.Context, name string) error {
	dir, err := folder(name)
	if err != nil {
		return err
	}
	unlock, err := lock(ctx, dir)
	if err != nil {
		return err
	}
	defer unlock()
	rec, err := load(dir)
	if err != nil {
		return err
	}
	if environmentMark(os.Getpid()) == rec.Mark {
		// The terminal that this process runs in is about to be closed.
		signal.Ignore(syscall.SIGHUP)
	}
	return rec.destroy()
}

// destroy takes no context: a desktop that is half stopped is of use to nobody.
func (r *record) destroy() error {
	// Programs go first, so that they can still reach the display as they end.
	if err := r.end(r.Servers); err != nil {
		return err
	}
	if err := r.end(nil); err != nil {
		return err
	}
	_ = os.Remove(OfficeSocket(r.officeProfile()))
	if err := os.RemoveAll(r.Dir); err != nil {
		return fileError(err)
	}
	return nil
}

// end signals the desktop's processes, new ones too, until only spared remain.
func (r *record) end(spared []desktop.Process) error {
	began := time.Now()
	asked := map[desktop.Process]bool{}
	for {
		found, err := members(r.Mark)
		if err != nil {
			return err
		}
		for _, process := range found {
			if !asked[process] && !slices.Contains(spared, process) {
				asked[process] = true
				send(process, syscall.SIGTERM, syscall.SIGCONT)
			}
		}
		if len(asked) == 0 {
			return nil
		}
		time.Sleep(10 * time.Millisecond)
		maps.DeleteFunc(asked, func(p desktop.Process, _ bool) bool { return ended(p) })
		for process := range asked {
			switch waited := time.Since(began); {
			case waited > killTimeout:
				return desktop.Errorf(desktop.Timeout, "process %d on the desktop %q cannot be ended", process.PID, r.Name).
					WithHint("end it yourself, then run `deskhand desktop stop %s` again", r.Name)
			case waited > grace:
				send(process, syscall.SIGKILL)
			}
		}
	}
}
