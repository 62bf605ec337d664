package bridge

import (
	"bufio"
	"context"
	"net"
	"sync/atomic"
	"time"
)

// lineLife is well under the time after which a host drops a silent connection,
// so that the two never cross.
const lineLife = transferLimit / 2

// Line keeps a connection open from one call to the next. The zero value is ready.
type Line struct{ kept atomic.Pointer[connection] }

type connection struct {
	*net.UnixConn
	reader *bufio.Reader
	writer *bufio.Writer
	used   time.Time
}

// take gives the kept connection, or else a new one. l may be nil.
func (l *Line) take(ctx context.Context, socket string) (*connection, error) {
	if l != nil {
		if conn := l.kept.Swap(nil); conn != nil && time.Since(conn.used) < lineLife {
			return conn, nil
		} else if conn != nil {
			_ = conn.Close()
		}
	}
	conn, err := dial(ctx, socket)
	if err != nil {
		return nil, err
	}
	return &connection{UnixConn: conn, reader: bufio.NewReader(conn), writer: bufio.NewWriter(conn)}, nil
}

// keep holds a connection whose call has ended in good order.
func (l *Line) keep(conn *connection) {
	if conn.used = time.Now(); l == nil || !l.kept.CompareAndSwap(nil, conn) {
		_ = conn.Close()
	}
}

// Close drops the kept connection. The Line can still be used.
func (l *Line) Close() error {
	if conn := l.kept.Swap(nil); conn != nil {
		return conn.Close()
	}
	return nil
}
