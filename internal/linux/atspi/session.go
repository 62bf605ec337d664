package atspi

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"time"

	"github.com/godbus/dbus/v5"

	"github.com/deskhand/deskhand/desktop"
)

// patience is how long an application may answer nothing at all before it
// counts as hung.
const patience = 1700 * time.Millisecond

// promptness is how long a session lasts before its application is checked for being stopped.
const promptness = 10 * time.Millisecond

// session is one operation's traffic with one peer. Calls go out without
// waiting, and a reply that failed reads as a zero value: toolkits answer
// errors for whatever they lack. A failure of the peer itself ends the
// session, and err reports it.
type session struct {
	*app
	conn      *link
	ctx       context.Context //nolint:containedctx // a session is one call's scope
	abort     context.CancelCauseFunc
	lastReply atomic.Int64
	watch     *time.Timer
	trace     Trace
}

// newSession starts a session, which must be closed.
func newSession(ctx context.Context, a *app, conn *link) *session {
	s := &session{app: a, conn: conn}
	s.trace, _ = ctx.Value(traceKey{}).(Trace)
	s.ctx, s.abort = context.WithCancelCause(ctx)
	s.lastReply.Store(time.Now().UnixNano())
	s.watch = time.AfterFunc(promptness, s.watchSilence)
	return s
}

func (s *session) watchSilence() {
	left := patience - time.Since(time.Unix(0, s.lastReply.Load()))
	switch {
	case s.ctx.Err() != nil:
	case s.stopped():
		s.abort(notResponding(s.label).WithHint("its process is stopped; continue it, then run `deskhand see` again"))
	case left <= 0:
		s.abort(notResponding(s.label))
	default:
		time.AfterFunc(left, s.watchSilence)
	}
}

func (s *session) close() {
	s.watch.Stop()
	s.abort(context.Canceled)
}

func (s *session) err() error { return context.Cause(s.ctx) }

func notResponding(name string) *desktop.Error {
	return desktop.Errorf(desktop.AppNotResponding, "%s is not responding", desktop.Plain(name)).
		WithHint("wait for it to finish what it is doing, then run `deskhand see` again")
}

func (s *session) call(o object, api, method string, args ...any) *reply {
	r := &reply{session: s, question: question{object: o, api: api, method: method, args: args}}
	if s.conn.routed {
		r.destination = s.name
	}
	if r.failure = s.ctx.Err(); r.failure == nil {
		r.pending = true
		s.conn.calls.ask(&r.question)
		s.trace.show(&r.question)
	}
	return r
}

func (s *session) property(o object, api, name string) *reply {
	return s.call(o, properties, "Get", api, name)
}

func (s *session) state(o object) *reply { return s.call(o, accessibleAPI, "GetState") }

func (s *session) nameOf(o object) *reply { return s.property(o, accessibleAPI, "Name") }

func (s *session) childrenOf(o object) *reply { return s.call(o, accessibleAPI, "GetChildren") }

func (s *session) childCount(o object) *reply { return s.property(o, accessibleAPI, "ChildCount") }

func (s *session) childAt(o object, index int) *reply {
	return s.call(o, accessibleAPI, "GetChildAtIndex", int32(index))
}

func (s *session) relationsOf(o object) *reply { return s.call(o, accessibleAPI, "GetRelationSet") }

func (s *session) extents(o object) *reply {
	return s.call(o, componentAPI, "GetExtents", s.toolkit.space())
}

// reply is the answer to a call, awaited on first use. A nil reply stands for
// a call that was not needed.
type reply struct {
	question
	session *session
	pending bool
}

// given is a reply that took no call.
func given(body ...any) *reply { return &reply{question: question{body: body}} }

// arrived reports whether wait would not have to.
func (r *reply) arrived() bool {
	select {
	case <-r.answered:
		return true
	default:
		return !r.pending
	}
}

// await reports false if timeout comes before the answer or the session's end.
func (r *reply) await(timeout <-chan time.Time) bool {
	if s := r.session; !r.arrived() {
		select {
		case <-r.answered:
		case <-s.ctx.Done():
			s.conn.calls.answer(r.serial, nil, s.ctx.Err())
		case <-s.conn.calls.closed:
			s.conn.calls.answer(r.serial, nil, dbus.ErrClosed)
		case <-timeout:
			return false
		}
	}
	if r.pending {
		r.accept()
	}
	return true
}

func (r *reply) wait() []any {
	if r == nil {
		return nil
	}
	r.await(nil)
	return r.body
}

func (r *reply) accept() {
	r.pending = false
	s := r.session
	if now := time.Now().UnixNano(); now > s.lastReply.Load() {
		s.lastReply.Store(now)
	}
	var refusal dbus.Error
	switch {
	case r.failure == nil:
	case !errors.As(r.failure, &refusal) && (errors.Is(r.failure, dbus.ErrClosed) || !s.conn.Connected()),
		refusal.Name == busDaemon+".Error.ServiceUnknown", refusal.Name == busDaemon+".Error.NoReply":
		s.abort(desktop.Errorf(desktop.AppNotFound, "%s has left the accessibility bus", desktop.Plain(s.label)).
			WithHint("run `deskhand window list` to see what is open now"))
	}
}

func (r *reply) ok() bool {
	r.wait()
	return r != nil && r.failure == nil
}

// as gives a reply's first value, unwrapped if it is a property.
func as[T any](r *reply) T {
	var value T
	if body := r.wait(); len(body) > 0 {
		first := body[0]
		if variant, ok := first.(dbus.Variant); ok {
			first = variant.Value()
		}
		value, _ = first.(T)
	}
	return value
}

// text copies its string, as objectOf does. One that D-Bus has decoded keeps a
// buffer of 4 KB alive, and snapshots hold thousands.
func (r *reply) text() string { return strings.Clone(as[string](r)) }

func (r *reply) count() int { return int(as[int32](r)) }

func (r *reply) role() nativeRole { return nativeRole(as[uint32](r)) }

func (r *reply) states() states {
	var set states
	for i, word := range as[[]uint32](r) {
		set |= states(word) << (32 * i)
	}
	return set
}

func (r *reply) rect() desktop.Rect {
	var side [4]int
	for i, field := range as[[]any](r) {
		if value, ok := field.(int32); ok && i < len(side) {
			side[i] = int(value)
		}
	}
	// GTK 3 parks what it does not show at the smallest integer.
	const farAway = -1 << 30
	rect := desktop.Rect{X: side[0], Y: side[1], Width: side[2], Height: side[3]}
	if rect.Empty() || rect.X < farAway {
		return desktop.Rect{}
	}
	return rect
}

func (r *reply) object() object { return objectOf(as[[]any](r)) }

func (r *reply) objects() []object { return objectsOf(as[[][]any](r)) }

// related reads the targets of one kind of relation from a relation set.
func (r *reply) related(kind uint32) []object {
	for _, relation := range as[[][]any](r) {
		if targets, ok := relation[len(relation)-1].([][]any); ok && relation[0] == kind {
			return objectsOf(targets)
		}
	}
	return nil
}

// label reads from a relation set the object that names its owner, or "".
func (r *reply) label() object {
	if labels := r.related(relationLabelledBy); len(labels) > 0 {
		return labels[0]
	}
	return ""
}

func objectOf(reference []any) object {
	if len(reference) < 2 {
		return ""
	}
	if path, _ := reference[1].(object); path != nullPath {
		return object(strings.Clone(string(path)))
	}
	return ""
}

func objectsOf(references [][]any) []object {
	objects := make([]object, 0, len(references))
	for _, reference := range references {
		if o := objectOf(reference); o != "" {
			objects = append(objects, o)
		}
	}
	return objects
}
