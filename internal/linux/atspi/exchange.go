package atspi

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"net"
	"sync"

	"github.com/godbus/dbus/v5"

	"github.com/deskhand/deskhand/desktop"
)

// exchange is the socket as godbus sees it, and the way of a session's calls.
// godbus would spend a goroutine and a system call on each of them, which took
// longer than the application's answer. Nothing here blocks a caller, so a stopped
// peer cannot hold one past its deadline.
type exchange struct {
	*bufio.Reader
	socket net.Conn
	hear   func(signal *dbus.Message)
	wake   chan struct{}
	closed chan struct{}
	once   sync.Once

	mu sync.Mutex
	// raw is what godbus has written, and queued the calls that are not yet encoded.
	raw     []byte
	queued  []*question
	waiting map[uint32]*question
	asked   uint32
}

// question is one method call.
type question struct {
	// destination is "" on a direct connection.
	destination, api, method string
	object                   object
	args                     []any
	serial                   uint32

	// answered is closed once body and failure are set.
	answered chan struct{}
	body     []any
	failure  error
}

func newExchange(socket net.Conn, hear func(*dbus.Message)) *exchange {
	x := &exchange{
		Reader: bufio.NewReaderSize(socket, 32<<10), socket: socket, hear: hear,
		wake: make(chan struct{}, 1), closed: make(chan struct{}), waiting: map[uint32]*question{},
	}
	go x.keepWriting()
	return x
}

func (x *exchange) ask(q *question) {
	// godbus counts its own few calls from 1.
	const ownSerials = 1 << 31
	q.answered = make(chan struct{})
	x.mu.Lock()
	defer x.mu.Unlock()
	x.asked++
	q.serial = ownSerials | x.asked
	x.waiting[q.serial], x.queued = q, append(x.queued, q)
	desktop.Nudge(x.wake)
}

func (x *exchange) Write(p []byte) (int, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.raw = append(x.raw, p...)
	desktop.Nudge(x.wake)
	return len(p), nil
}

func (x *exchange) Close() error {
	x.once.Do(func() { close(x.closed) })
	return x.socket.Close()
}

// keepWriting sends whatever has gathered in one write.
func (x *exchange) keepWriting() {
	headers := map[dbus.HeaderField]dbus.Variant{}
	for {
		select {
		case <-x.wake:
		case <-x.closed:
			return
		}
		x.mu.Lock()
		batch, questions := bytes.NewBuffer(x.raw), x.queued
		x.raw, x.queued = nil, nil
		x.mu.Unlock()
		for _, q := range questions {
			if err := q.encode(batch, headers); err != nil {
				x.answer(q.serial, nil, err)
			}
		}
		if _, err := batch.WriteTo(x.socket); err != nil {
			// Closing fails the reader, which fails every call that waits.
			_ = x.Close()
		}
	}
}

// encode appends nothing if it fails. headers is only room to work in.
func (q *question) encode(batch *bytes.Buffer, headers map[dbus.HeaderField]dbus.Variant) error {
	clear(headers)
	headers[dbus.FieldPath] = dbus.MakeVariant(q.object)
	headers[dbus.FieldInterface] = dbus.MakeVariant(q.api)
	headers[dbus.FieldMember] = dbus.MakeVariant(q.method)
	if q.destination != "" {
		headers[dbus.FieldDestination] = dbus.MakeVariant(q.destination)
	}
	if len(q.args) > 0 {
		headers[dbus.FieldSignature] = dbus.MakeVariant(dbus.SignatureOf(q.args...))
	}
	start, message := batch.Len(), dbus.Message{Type: dbus.TypeMethodCall, Headers: headers, Body: q.args}
	if err := message.EncodeTo(batch, binary.LittleEndian); err != nil {
		return err
	}
	// A message has no setter for it.
	const serialOffset = 8
	binary.LittleEndian.PutUint32(batch.Bytes()[start+serialOffset:], q.serial)
	return nil
}

// receive runs in the connection's reader, so a signal is heard before any reply
// that followed it is delivered.
func (x *exchange) receive(message *dbus.Message) {
	serial, _ := message.Headers[dbus.FieldReplySerial].Value().(uint32)
	switch {
	case message.Type == dbus.TypeMethodReply:
		x.answer(serial, message.Body, nil)
	case message.Type == dbus.TypeError:
		name, _ := message.Headers[dbus.FieldErrorName].Value().(string)
		x.answer(serial, nil, dbus.Error{Name: name, Body: message.Body})
	case message.Type == dbus.TypeSignal && x.hear != nil:
		x.hear(message)
	}
}

// answer settles a question, unless it is settled already.
func (x *exchange) answer(serial uint32, body []any, failure error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if q := x.waiting[serial]; q != nil {
		delete(x.waiting, serial)
		q.body, q.failure = body, failure
		close(q.answered)
	}
}
