package atspi

import (
	"context"
	"errors"
	"net"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"

	"github.com/deskhand/deskhand/desktop"
)

// mutePeer gives a session whose other end reads nothing unless the test does.
func mutePeer(ctx context.Context, t *testing.T) (*session, net.Conn) {
	ours, theirs := net.Pipe()
	calls := newExchange(ours, nil)
	conn, err := dbus.NewConn(calls)
	if err != nil {
		t.Fatal(err)
	}
	s := newSession(ctx, &app{label: "App"}, &link{Conn: conn, calls: calls})
	t.Cleanup(func() {
		s.close()
		_ = conn.Close()
	})
	return s, theirs
}

func TestAnswersFindTheirCallsInAnyOrder(t *testing.T) {
	s, peer := mutePeer(t.Context(), t)
	first, bad, second := s.nameOf("/first"), s.call("/text", editableAPI, "SetTextContents", "a\x00"), s.nameOf("/second")
	var answers []*dbus.Message
	for range 2 {
		call, err := dbus.DecodeMessage(peer)
		if err != nil {
			t.Fatal(err)
		}
		path, _ := call.Headers[dbus.FieldPath].Value().(object)
		answers = append(answers, &dbus.Message{
			Type: dbus.TypeMethodReply, Body: []any{string(path)},
			Headers: map[dbus.HeaderField]dbus.Variant{dbus.FieldReplySerial: dbus.MakeVariant(call.Serial())},
		})
	}
	s.conn.calls.receive(answers[1])
	s.conn.calls.receive(answers[0])
	if first.text() != "/first" || second.text() != "/second" || bad.ok() || s.err() != nil {
		t.Fatalf("got %q, %q, %v and %v", first.text(), second.text(), bad.failure, s.err())
	}
}

func TestAPeerThatReadsNothingHoldsNobodyAndLeavesNothing(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	s, _ := mutePeer(ctx, t)
	if answer := s.state(rootPath); answer.ok() || !errors.Is(answer.failure, context.DeadlineExceeded) || len(s.conn.calls.waiting) > 0 {
		t.Fatalf("got %v, with %d calls waiting", answer.failure, len(s.conn.calls.waiting))
	}
}

func TestAPeerThatLeavesEndsTheSession(t *testing.T) {
	s, peer := mutePeer(t.Context(), t)
	_ = peer.Close()
	if s.state(rootPath).ok() || !desktop.HasCode(s.err(), desktop.AppNotFound) {
		t.Fatalf("got %v", s.err())
	}
}
