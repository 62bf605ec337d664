package permissions

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/deskhand/deskhand/desktop"
)

// The pause is a file, so that it reaches every process of the user, on every
// desktop, and outlives them. Only a running action looks at it repeatedly.
const pauseCheck = 10 * time.Millisecond

// Paused reports whether the user has stopped all actions. Doubt counts as yes.
func (g *Guard) Paused() bool {
	_, err := os.Lstat(g.pauseFile)
	return !errors.Is(err, fs.ErrNotExist)
}

// SetPaused stops or allows actions.
func (g *Guard) SetPaused(paused bool) error {
	if g.lost != nil {
		return g.lost
	}
	var err error
	if paused {
		if err = os.MkdirAll(filepath.Dir(g.pauseFile), 0o700); err == nil {
			err = os.WriteFile(g.pauseFile, nil, 0o600)
		}
	} else if g.Paused() {
		err = os.Remove(g.pauseFile)
	}
	if err != nil {
		return desktop.Errorf(desktop.FileIO, "cannot change the pause: %w", err).WithHint("make that folder writable")
	}
	return nil
}

// UntilPaused is a context that a pause ends, with a [desktop.Error] as its cause.
func (g *Guard) UntilPaused(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(parent)
	var check func()
	check = func() {
		switch {
		case ctx.Err() != nil:
		case g.Paused():
			cancel(pausedError(desktop.Interrupted))
		default:
			time.AfterFunc(pauseCheck, check)
		}
	}
	time.AfterFunc(pauseCheck, check)
	return ctx, func() { cancel(nil) }
}

func pausedError(code desktop.Code) error {
	return desktop.Errorf(code, "the user has paused Deskhand").WithHint("stop and tell the user; `deskhand resume` is theirs to run")
}
