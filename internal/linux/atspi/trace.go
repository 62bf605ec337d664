package atspi

import (
	"bytes"
	"context"

	"github.com/godbus/dbus/v5"
)

// Trace is shown each call as a D-Bus message. It may be called from several goroutines.
type Trace func(message []byte)

type traceKey struct{}

// WithTrace has the calls that are made under the context shown to trace, so that
// they can be counted or replayed.
func WithTrace(ctx context.Context, trace Trace) context.Context {
	return context.WithValue(ctx, traceKey{}, trace)
}

func (trace Trace) show(q *question) {
	if trace == nil {
		return
	}
	var message bytes.Buffer
	if q.encode(&message, map[dbus.HeaderField]dbus.Variant{}) == nil {
		trace(message.Bytes())
	}
}
