package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/godbus/dbus/v5"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/linux"
	"github.com/deskhand/deskhand/internal/linux/atspi"
	"github.com/deskhand/deskhand/internal/testdesk"
)

// replay is the calls of one read of a tree, ready to be sent again.
type replay struct {
	*native
	socket  net.Conn
	replies *bufio.Reader
	calls   [][]byte
}

// replay records on first use.
func (s *stage) replay() *replay {
	if s.recorded == nil {
		r := &replay{native: s.native()}
		r.record(s.app.ID)
		r.connect()
		s.recorded = r
	}
	return s.recorded
}

// record takes a second read, which asks nothing that cannot change.
func (r *replay) record(id desktop.WindowID) {
	platform := linux.Open()
	defer func() { r.must(platform.Close()) }()
	windows, err := platform.Inventory.Windows(context.Background())
	r.must(err)
	w, _ := desktop.FindWindow(windows, id)
	var mu sync.Mutex
	recording := atspi.WithTrace(context.Background(), func(message []byte) {
		mu.Lock()
		defer mu.Unlock()
		r.calls = append(r.calls, message)
	})
	for _, ctx := range []context.Context{context.Background(), recording} {
		_, err = platform.Reader.ReadTree(ctx, w, desktop.ReadOptions{})
		r.must(err)
	}
}

// connect goes the way that the recorded calls went.
func (r *replay) connect() {
	keys, _, _ := strings.Cut(r.address, ",")
	var err error
	r.socket, err = new(net.Dialer).DialContext(context.Background(), "unix", strings.NewReplacer("unix:path=", "", "unix:abstract=", "@").Replace(keys))
	r.must(err)
	r.t.Cleanup(func() { _ = r.socket.Close() })
	r.replies = bufio.NewReaderSize(r.socket, 1<<20)
	_, err = fmt.Fprintf(r.socket, "\x00AUTH EXTERNAL %x\r\nBEGIN\r\n", strconv.Itoa(os.Getuid()))
	r.must(err)
	_, err = r.replies.ReadString('\n')
	r.must(err)
	if r.direct != nil {
		return
	}
	const daemon = "org.freedesktop.DBus"
	var hello bytes.Buffer
	r.must((&dbus.Message{Type: dbus.TypeMethodCall, Headers: map[dbus.HeaderField]dbus.Variant{
		dbus.FieldDestination: dbus.MakeVariant(daemon), dbus.FieldInterface: dbus.MakeVariant(daemon),
		dbus.FieldPath: dbus.MakeVariant(dbus.ObjectPath("/org/freedesktop/DBus")), dbus.FieldMember: dbus.MakeVariant("Hello"),
	}}).EncodeTo(&hello, binary.LittleEndian))
	const serialOffset = 8
	hello.Bytes()[serialOffset] = 1
	r.exchange([][]byte{hello.Bytes()}, 1)
}

// exchange sends calls in batches, and stays one batch ahead of the replies.
func (r *replay) exchange(calls [][]byte, batch int) {
	r.must(r.socket.SetDeadline(time.Now().Add(testdesk.Patience)))
	owed := 0
	for some := range slices.Chunk(calls, batch) {
		_, err := r.socket.Write(slices.Concat(some...))
		r.must(err)
		r.skipReplies(owed)
		owed = len(some)
	}
	r.skipReplies(owed)
}

// skipReplies decodes none of them.
func (r *replay) skipReplies(count int) {
	for count > 0 {
		head, err := r.replies.Peek(16)
		r.must(err)
		switch dbus.Type(head[1]) {
		case dbus.TypeMethodReply:
			count--
		case dbus.TypeError:
			refusal, _ := dbus.DecodeMessage(r.replies)
			r.t.Fatalf("a replayed call failed: %v", refusal)
		default:
		}
		body, fields := binary.NativeEndian.Uint32(head[4:]), binary.NativeEndian.Uint32(head[12:])
		_, err = r.replies.Discard(len(head) + int((fields+7)&^7+body))
		r.must(err)
	}
}
