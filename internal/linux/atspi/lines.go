package atspi

import (
	"context"
	"os/exec"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/deskhand/deskhand/desktop"
)

// openLines looks after the connections that carried an action which may still
// be running, as one does until the dialog that it opened is closed.
//
// Such a connection must stay open and silent. If it closes, the ATK bridge
// queues that news for a connection which it is still serving, and the next key
// in the dialog freezes the application for good.
type openLines struct {
	once    sync.Once
	closing chan struct{}
	// deciding counts the lines that only this process keeps open.
	deciding sync.WaitGroup
}

const (
	// dialogWait is how long an application that is awake takes to show a dialog.
	dialogWait = 400 * time.Millisecond
	dialogPoll = 2 * time.Second
)

func (l *openLines) done() chan struct{} {
	l.once.Do(func() { l.closing = make(chan struct{}) })
	return l.closing
}

// close returns once no line depends on this process.
func (l *openLines) close() {
	l.deciding.Wait()
	select {
	case <-l.done():
	default:
		close(l.closing)
	}
}

// keep calls release once a has no dialog or menu but those that were there before line's action.
func (l *openLines) keep(screen Screen, a *app, line *link, before []desktop.Window, release func()) {
	inDialog := func() bool {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		windows, _ := screen.Windows(ctx)
		return slices.ContainsFunc(windows, func(w desktop.Window) bool {
			// A portal's dialog is another process's.
			own := w.App.Process == a.process || slices.ContainsFunc(windows, func(o desktop.Window) bool { return o.ID == w.Owner && o.App.Process == a.process })
			return own && (w.Modal || w.Kind == desktop.DialogWindow || w.Kind == desktop.PopupWindow) &&
				!slices.ContainsFunc(before, func(old desktop.Window) bool { return old.ID == w.ID })
		})
	}
	l.deciding.Add(1)
	go func() {
		busy := !a.answers() && a.alive()
		time.Sleep(dialogWait)
		var takeBack func()
		if busy || inDialog() {
			takeBack = share(line)
		}
		l.deciding.Done()
		for takeBack != nil {
			select {
			case <-l.done():
				_ = line.Close()
				return
			case <-time.After(dialogPoll):
			}
			if a.answers() && !inDialog() || !a.alive() {
				takeBack()
				break
			}
		}
		release()
	}()
}

// share gives a line also to a process that does nothing but hold it, so that it
// outlives this one. That process ends when the application closes its end, or
// when the result is called. The result is nil if it could not be started.
func share(line *link) (takeBack func()) {
	socket, err := line.socket.File()
	if err != nil {
		return nil
	}
	keeper := exec.CommandContext(context.Background(), "cat")
	keeper.Stdin, keeper.Dir, keeper.SysProcAttr = socket, "/", &syscall.SysProcAttr{Setsid: true}
	// Both descriptors have the one mode, and cat needs a blocking one.
	descriptor := int(socket.Fd())
	restore := func() {
		_ = syscall.SetNonblock(descriptor, true)
		_ = socket.Close()
	}
	if syscall.SetNonblock(descriptor, false) != nil || keeper.Start() != nil {
		restore()
		return nil
	}
	return func() {
		_ = keeper.Process.Kill()
		_ = keeper.Wait()
		restore()
	}
}

// answers reports whether the application's main loop is turning.
func (a *app) answers() bool {
	direct := a.direct.Load()
	if direct == nil {
		return false
	}
	s := newSession(context.Background(), a, direct)
	defer s.close()
	return s.state(rootPath).ok()
}

func (a *app) alive() bool {
	direct := a.direct.Load()
	return direct != nil && direct.Connected()
}
