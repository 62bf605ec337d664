package atspi

import (
	"errors"
	"time"

	"github.com/godbus/dbus/v5"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/linux/proc"
)

// send makes a call that changes something, and returns once the application
// has it.
//
// The call may open a modal dialog and not return until that closes. In the ATK
// bridge this blocks the connection that it came in on, so it goes over one of
// its own.
func (e element) send(o object, api, method string, args ...any) error {
	line, finished := e.session, false
	if e.directAddress != "" {
		conn, err := e.lineForAction(e.ctx)
		if err != nil {
			return notResponding(e.label)
		}
		windows, _ := e.client.screen.KnownWindows(e.ctx)
		defer func() {
			switch {
			case !finished:
				e.client.lines.keep(e.client.screen, e.app, conn, windows, func() { _ = conn.Close() })
			case method == "DoAction":
				// Its reply comes before the action, the others' after it.
				e.client.lines.keep(e.client.screen, e.app, conn, windows, func() { e.keepIfFree(conn) })
			default:
				e.keepSpare(conn)
			}
		}()
		line = newSession(e.ctx, e.app, conn)
		defer line.close()
	}
	if err := e.err(); err != nil {
		return err
	}
	answer := line.call(o, api, method, args...)
	const promptly = 40 * time.Millisecond
	timer := time.NewTimer(promptly)
	defer timer.Stop()
	if !answer.await(timer.C) {
		// If a later call is answered first, this one is running a dialog's loop.
		if e.state(rootPath).ok() && !answer.arrived() {
			return nil
		}
		answer.wait()
	}
	finished = line.err() == nil
	var refusal dbus.Error
	switch failure := line.err(); {
	case desktop.HasCode(failure, desktop.AppNotFound):
		// The action ended the application, as Quit does.
		return nil
	case failure != nil:
		return desktop.AsError(failure).AfterSending()
	case errors.As(answer.failure, &refusal):
		return e.lacks("does not implement " + method)
	case answer.failure != nil:
		return desktop.Errorf(desktop.InvalidArgument, "the request cannot be sent: %w", answer.failure).WithHint("use valid text without NUL characters")
	}
	if body := answer.wait(); len(body) > 0 && body[0] == false {
		return e.lacks("declined " + method)
	}
	if method != "DoAction" {
		// Apps correct a value when they are next idle, which calls would keep them from being.
		proc.AwaitSleep(e.ctx, e.process.PID, promptly)
	}
	return nil
}

func (e element) lacks(what string) *desktop.Error {
	return desktop.Errorf(desktop.Unsupported, "this %s %s %s", e.toolkit, e.role.info().name, what).
		WithHint("use real input on it, with --foreground")
}
