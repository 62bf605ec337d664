package x11

import (
	"bufio"
	"net"
	"sync"

	"github.com/jezek/xgb"
)

// wire is the socket as xgb sees it. Left alone, xgb makes a system call for
// every request and reply, and takes its cookie from the process's environment.
type wire struct {
	net.Conn
	reader *bufio.Reader
	closed chan struct{}
	once   sync.Once

	mu       sync.Mutex
	greeting []byte
	pending  []byte
	corks    int
}

func newWire(socket net.Conn, cookie []byte) *wire {
	scheme := cookieScheme
	if cookie == nil {
		scheme = ""
	}
	const littleEndian, protocol = 'l', 11
	greeting := pack(byte(littleEndian), byte(0), uint16(protocol), uint16(0), uint16(len(scheme)), uint16(len(cookie)), uint16(0))
	greeting = padded(append(padded(append(greeting, scheme...)), cookie...))
	return &wire{Conn: socket, reader: bufio.NewReaderSize(socket, 32<<10), closed: make(chan struct{}), greeting: greeting}
}

func padded(data []byte) []byte { return append(data, make([]byte, xgb.Pad(len(data))-len(data))...) }

func (w *wire) Read(into []byte) (int, error) {
	n, err := w.reader.Read(into)
	if err != nil {
		_ = w.Close()
	}
	return n, err
}

// Write takes one whole request. The first is xgb's greeting, which ours replaces.
func (w *wire) Write(request []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.greeting != nil {
		w.pending, w.greeting = w.greeting, nil
	} else {
		w.pending = append(w.pending, request...)
	}
	// xgb waits on a GetInputFocus of its own when many requests are unanswered.
	const getInputFocus = 43
	if w.corks > 0 && request[0] != getInputFocus {
		return len(request), nil
	}
	return len(request), w.flush()
}

func (w *wire) flush() error {
	if len(w.pending) == 0 {
		return nil
	}
	_, err := w.Conn.Write(w.pending)
	w.pending = w.pending[:0]
	if err != nil {
		_ = w.Close()
	}
	return err
}

// cork starts (+1) or ends (-1) holding requests back. All but a start sends
// what is held.
func (w *wire) cork(by int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.corks += by; by <= 0 {
		_ = w.flush() // A failure closes the wire, which every reply then reports.
	}
}

func (w *wire) Close() error {
	w.once.Do(func() { close(w.closed) })
	return w.Conn.Close()
}
