package native

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/deskhand/deskhand/desktop"
)

// Scope is one piece of native work: one thread, one autorelease pool, and the
// objects to release when it ends.
type Scope struct {
	*Core
	*Frameworks

	ctx       context.Context
	owned     []Ref
	committed atomic.Bool
}

// Call runs work in a scope. A C call cannot be cancelled, so when ctx ends
// first the work is left to finish alone and its result is dropped.
func Call[T any](ctx context.Context, f *Frameworks, work func(*Scope) (T, error)) (T, error) {
	return call(ctx, f, work, func(task func()) { task() })
}

// Do is [Call] for work without a result.
func Do(ctx context.Context, f *Frameworks, work func(*Scope) error) error {
	_, err := Call(ctx, f, func(s *Scope) (struct{}, error) { return struct{}{}, work(s) })
	return err
}

// OnMain is [Call] on the main thread, which [Serve] must be serving.
func OnMain[T any](ctx context.Context, f *Frameworks, work func(*Scope) (T, error)) (T, error) {
	return call(ctx, f, work, func(task func()) {
		core, err := f.core()
		if err != nil {
			task() // It fails with the same error, before any native call.
			return
		}
		core.dispatch(task)
	})
}

func call[T any](ctx context.Context, f *Frameworks, work func(*Scope) (T, error), place func(task func())) (T, error) {
	const longest = time.Minute
	ctx, cancel := context.WithTimeout(ctx, longest)
	defer cancel()

	var result, none T
	var failure error
	if err := f.enter(); err != nil {
		return none, err
	}
	s, ended := f.newScope(ctx), make(chan struct{})
	go place(func() {
		defer f.running.Done()
		defer close(ended)
		failure = s.run(func(s *Scope) (err error) {
			result, err = work(s)
			return err
		})
	})
	select {
	case <-ended:
		return result, failure
	case <-ctx.Done():
		f.countAbandoned(1)
		go func() {
			<-ended
			f.countAbandoned(-1)
		}()
		err := desktop.AsError(ctx.Err())
		err.MaybeSent = s.committed.Load()
		return none, err
	}
}

func (f *Frameworks) newScope(ctx context.Context) *Scope { return &Scope{Frameworks: f, ctx: ctx} }

func (s *Scope) run(work func(*Scope) error) (err error) {
	if s.Core, err = s.core(); err != nil {
		return err
	}
	if err := s.Err(); err != nil {
		return err
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer s.PoolPop(s.PoolPush())
	defer func() {
		for _, ref := range s.owned {
			s.CFRelease(ref)
		}
	}()
	return work(s)
}

// Err is not nil once nobody awaits the work.
func (s *Scope) Err() error {
	if err := s.ctx.Err(); err != nil {
		return desktop.AsError(err)
	}
	return nil
}

// Commit must succeed before the work changes anything outside this process.
// It keeps abandoned work from acting late, and marks a later timeout as one
// that may have acted.
func (s *Scope) Commit() error {
	// The mark comes first: a caller that gave up without seeing it is then
	// sure that the check below fails.
	s.committed.Store(true)
	return s.Err()
}

// Own releases ref, which may be NULL, when the scope ends.
func (s *Scope) Own(ref Ref) Ref {
	if ref != 0 {
		s.owned = append(s.owned, ref)
	}
	return ref
}

// Pause waits for d, or until ctx ends.
func Pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return desktop.AsError(ctx.Err())
	}
}

// Turn lets one caller at a time use something. Make it with capacity 1.
type Turn chan struct{}

// Take waits for the turn, which [Turn.Give] hands back.
func (t Turn) Take(ctx context.Context) error {
	select {
	case t <- struct{}{}:
		return nil
	case <-ctx.Done():
		return desktop.AsError(ctx.Err())
	}
}

// Give ends the caller's turn.
func (t Turn) Give() { <-t }
