package bridge

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
)

// echo answers with its arguments, except for the commands "hang" and "panic".
type echo struct {
	handled            atomic.Int64
	holding, closed    atomic.Bool
	hanging, cancelled chan struct{}
}

func (e *echo) Handle(ctx context.Context, request Request) *Reply {
	e.handled.Add(1)
	switch request.Command {
	case "panic":
		panic("as asked")
	case "hang":
		close(e.hanging)
		<-ctx.Done()
		close(e.cancelled)
		return failure(desktop.Errorf(desktop.Interrupted, "3 of 5 were sent"))
	}
	return &Reply{Data: request.Args, Text: "two\nlines", Files: []receipts.Attachment{{MIME: "empty"}, {Path: "p", Data: everyByte()}}}
}

func everyByte() []byte {
	data := make([]byte, 1<<16)
	for i := range data {
		data[i] = byte(i)
	}
	return data
}

func (e *echo) Holding() string {
	if e.holding.Load() {
		return "a snapshot"
	}
	return ""
}

func (e *echo) Close() error {
	e.closed.Store(true)
	return nil
}

type fixture struct {
	*echo
	client *Client
	// ended is closed when Serve has returned.
	ended chan struct{}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newSocket(t *testing.T) string {
	t.Helper()
	// A test's own folder can be too deep for a socket.
	dir := must(os.MkdirTemp("/tmp", "dh"))
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return filepath.Join(dir, "s")
}

func serve(t *testing.T, socket string, adjust ...func(*Host)) *fixture {
	t.Helper()
	f := &fixture{
		echo:   &echo{hanging: make(chan struct{}), cancelled: make(chan struct{})},
		client: &Client{Socket: socket, Version: "1.0"},
		ended:  make(chan struct{}),
	}
	host := must(Listen(t.Context(), HostConfig{Socket: socket, Handler: f.echo, Version: "1.0", Idle: time.Hour}))
	for _, change := range adjust {
		change(host)
	}
	go func() {
		defer close(f.ended)
		if err := host.Serve(t.Context()); err != nil {
			t.Error(err)
		}
	}()
	t.Cleanup(func() { <-f.ended })
	return f
}

func onDemand(h *Host) { h.mode = OnDemand }

func await(t *testing.T, event <-chan struct{}) {
	t.Helper()
	select {
	case <-event:
	case <-time.After(30 * time.Second):
		t.Fatal("it never happened")
	}
}

func wantError(t *testing.T, err error, code desktop.Code, maybeSent bool) {
	t.Helper()
	if !desktop.HasCode(err, code) || desktop.AsError(err).MaybeSent != maybeSent {
		t.Fatalf("got %#v, want %s with MaybeSent %v", err, code, maybeSent)
	}
}

func TestCallThroughAForwardedSocket(t *testing.T) {
	t.Parallel()
	host := serve(t, newSocket(t))
	near := newSocket(t)
	forwarder := must(net.ListenUnix("unix", &net.UnixAddr{Name: near}))
	// It must end before the host does, or a late connection finds no host to go to.
	var forwarding sync.WaitGroup
	defer forwarding.Wait()
	defer func() { _ = forwarder.Close() }()
	forwarding.Go(func() {
		for {
			in, err := forwarder.AcceptUnix()
			if err != nil {
				return
			}
			out := must(net.DialUnix("unix", nil, &net.UnixAddr{Name: host.client.Socket}))
			go func() { _, _ = io.Copy(out, in); _ = out.Close() }()
			go func() { _, _ = io.Copy(in, out); _ = in.Close() }()
		}
	})
	got, reply, err := Call[map[string]string](t.Context(), &Client{Socket: near}, "echo", map[string]string{"text": "héllo\n世界"})
	if err != nil || got["text"] != "héllo\n世界" || reply.Text != "two\nlines" || len(reply.Messages) > 0 {
		t.Fatalf("got %q, %+v, %v", got, reply, err)
	}
	if len(reply.Files) != 2 || reply.Files[1].Path != "p" || !bytes.Equal(reply.Files[1].Data, everyByte()) {
		t.Error("the files changed on the way")
	}
	if _, err := Listen(t.Context(), HostConfig{Socket: near}); err == nil {
		t.Error("a host took over the forwarder's socket")
	}
}

func TestCancellingTellsHowFarItGot(t *testing.T) {
	t.Parallel()
	host := serve(t, newSocket(t))
	ctx, cancel := context.WithCancel(t.Context())
	go func() { <-host.hanging; cancel() }()
	reply, err := host.client.Do(ctx, Request{Command: "hang"})
	if err != nil || reply.Error.Message != "3 of 5 were sent" {
		t.Fatalf("got %+v, %v", reply, err)
	}
}

func TestDisconnectCancels(t *testing.T) {
	t.Parallel()
	host := serve(t, newSocket(t))
	conn := must(dial(t.Context(), host.client.Socket))
	must(io.WriteString(conn, "POST /call HTTP/1.1\r\nHost: x\r\nDeskhand-Protocol: 1\r\nContent-Length: 18\r\n\r\n"+`{"command":"hang"}`))
	await(t, host.hanging)
	_ = conn.Close()
	await(t, host.cancelled)
}

func TestHostOutlivesBadRequests(t *testing.T) {
	t.Parallel()
	host := serve(t, newSocket(t))
	_, _, err := Call[any](t.Context(), host.client, "panic", nil)
	wantError(t, err, desktop.Internal, true)
	_, _, err = Call[any](t.Context(), host.client, "echo", strings.Repeat("x", MaxRequest))
	wantError(t, err, desktop.LimitExceeded, false)
	header := http.Header{protocolHeader: {"1"}}
	wantError(t, must(exchange(t.Context(), nil, host.client.Socket, callRoute, header, []byte("{"), readReply)).Error, desktop.InvalidArgument, false)
	if reply, err := exchange(t.Context(), nil, host.client.Socket, callRoute, header, make([]byte, MaxRequest+1), readReply); err == nil {
		wantError(t, reply.Error, desktop.LimitExceeded, false)
	}
	if _, _, err := Call[any](t.Context(), host.client, "echo", nil); err != nil || host.handled.Load() != 2 {
		t.Fatalf("handled %d, then %v", host.handled.Load(), err)
	}
}

func TestMismatchNamesBothVersions(t *testing.T) {
	t.Parallel()
	host := serve(t, newSocket(t), onDemand)
	host.holding.Store(true)
	newer := &Client{Socket: host.client.Socket, Version: "2.0", Program: "/bin/sh"}
	notes := strings.Join(must(newer.Do(t.Context(), Request{})).Messages, "")
	if !strings.Contains(notes, "(1.0)") || !strings.Contains(notes, "(2.0)") {
		t.Errorf("the notes are %q", notes)
	}
	reply := must(exchange(t.Context(), nil, newer.Socket, callRoute, http.Header{protocolHeader: {"9"}, versionHeader: {"2.0"}}, []byte("{}"), readReply))
	wantError(t, reply.Error, desktop.BridgeUnavailable, false)
	if text := reply.Error.Message; !strings.Contains(text, "(1.0)") || !strings.Contains(text, "(2.0)") || host.handled.Load() != 1 {
		t.Errorf("handled %d, and said %q", host.handled.Load(), text)
	}
}

func TestIdleHostStaysWhileItHoldsSomething(t *testing.T) {
	t.Parallel()
	host := serve(t, newSocket(t), onDemand, func(h *Host) {
		h.config.Idle = time.Millisecond
		handler, _ := h.config.Handler.(*echo)
		handler.holding.Store(true)
	})
	select {
	case <-host.ended:
		t.Fatal("it left with a snapshot")
	case <-time.After(100 * time.Millisecond):
	}
	host.holding.Store(false)
	await(t, host.ended)
	if _, err := host.client.Status(t.Context()); !errors.Is(err, ErrNoHost) || !host.closed.Load() {
		t.Errorf("closed: %v; status: %v", host.closed.Load(), err)
	}
}

// noProgram lets a client keep its line, and fails to start another host.
const noProgram = "/nonexistent/deskhand"

func TestALineIsKeptAndFollowsItsHost(t *testing.T) {
	t.Parallel()
	socket := newSocket(t)
	first := serve(t, socket)
	client := &Client{Socket: socket, Program: noProgram, Line: &Line{}}
	defer client.Line.Close()
	must(client.Do(t.Context(), Request{}))
	kept := client.Line.kept.Load()
	if must(client.Do(t.Context(), Request{})); kept == nil || client.Line.kept.Load() != kept {
		t.Error("the second call had another connection")
	}
	if err := first.client.Stop(t.Context()); err != nil {
		t.Fatal(err)
	}
	second := serve(t, socket)
	if _, err := client.Do(t.Context(), Request{}); err != nil || first.handled.Load() != 2 || second.handled.Load() != 1 {
		t.Errorf("the hosts handled %d and %d, with %v", first.handled.Load(), second.handled.Load(), err)
	}
}

// A call that meets a stopping host is either run and answered, or known not to have run.
func TestStopLosesNoReply(t *testing.T) {
	t.Parallel()
	host := serve(t, newSocket(t))
	var answered, unsure atomic.Int64
	var callers sync.WaitGroup
	busy := make(chan struct{})
	for n := range 8 {
		callers.Go(func() {
			client := *host.client
			if n%2 == 0 {
				client.Program, client.Line = noProgram, &Line{}
			}
			for {
				if _, err := client.Do(t.Context(), Request{}); err != nil {
					if desktop.AsError(err).MaybeSent {
						unsure.Add(1)
					}
					return
				}
				if answered.Add(1) == 50 {
					close(busy)
				}
			}
		})
	}
	await(t, busy)
	if err := host.client.Stop(t.Context()); err != nil || !host.closed.Load() {
		t.Errorf("closed: %v; stop: %v", host.closed.Load(), err)
	}
	callers.Wait()
	if answered.Load() != host.handled.Load() || unsure.Load() > 0 {
		t.Errorf("%d ran, %d were answered, %d are unsure", host.handled.Load(), answered.Load(), unsure.Load())
	}
	if left := must(os.ReadDir(filepath.Dir(host.client.Socket))); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestAnotherUserIsTurnedAway(t *testing.T) {
	t.Parallel()
	host := serve(t, newSocket(t), func(h *Host) { h.listener.uid++ })
	if _, err := host.client.Do(t.Context(), Request{}); err == nil || host.handled.Load() > 0 {
		t.Errorf("handled %d, with %v", host.handled.Load(), err)
	}
}

// It counts the whole process, so it does not run in parallel.
func TestCallsLeakNothing(t *testing.T) {
	host := serve(t, newSocket(t))
	before := must(host.client.Status(t.Context()))
	for range 300 {
		must(host.client.Do(t.Context(), Request{}))
	}
	after := must(host.client.Status(t.Context()))
	if after.Served != 300 || after.Goroutines > before.Goroutines+20 || after.Descriptors > before.Descriptors+20 || after.HeapBytes > before.HeapBytes+2<<20 {
		t.Errorf("from %+v to %+v", before, after)
	}
}

func TestMalformedReplies(t *testing.T) {
	t.Parallel()
	for _, body := range []string{"", "hello\n", `{"sizes":[1]}` + "\nx", `{"sizes":[-1,0]}` + "\n", `{"sizes":[5,0]}` + "\nabc", `{"sizes":[99999999999,0]}` + "\n"} {
		if _, err := readReply(strings.NewReader(body)); err == nil {
			t.Errorf("%q was taken for a reply", body)
		}
	}
}

func TestOneSocketPerDisplay(t *testing.T) {
	t.Setenv("XDG_RUNTIME_DIR", t.TempDir())
	socketOf := func(display string) string {
		t.Setenv("DISPLAY", display)
		return must(DefaultSocket())
	}
	if socketOf(":1") != socketOf(":1.0") || filepath.Dir(socketOf("../x:1")) != filepath.Dir(socketOf(":1")) {
		t.Error("the socket depends on how the display is spelled")
	}
	if runtime.GOOS == "linux" && (socketOf(":1") == socketOf(":2") || socketOf(":1") == socketOf("far:1") || socketOf(":0") == socketOf("")) {
		t.Error("two displays share a socket")
	}
}
