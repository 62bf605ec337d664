package soak

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/res"
	"github.com/jezek/xgb/xproto"

	"github.com/deskhand/deskhand/bridge"
)

// display asks the X server itself what a host has left behind.
type display struct {
	*xgb.Conn
	t *testing.T
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func openDisplay(t *testing.T) display {
	t.Helper()
	conn := must(xgb.NewConn())(t)
	must(0, res.Init(conn))(t)
	return display{conn, t}
}

// held describes the keys and buttons that are down, or is empty.
func (d display) held() string {
	keys := must(xproto.QueryKeymap(d.Conn).Reply())(d.t).Keys
	pointer := must(xproto.QueryPointer(d.Conn, xproto.Setup(d.Conn).DefaultScreen(d.Conn).Root).Reply())(d.t)
	if slices.Max(keys) == 0 && pointer.Mask == 0 {
		return ""
	}
	return fmt.Sprintf("keys %x, modifiers and buttons %x", keys, pointer.Mask)
}

func (d display) clients() []res.Client { return must(res.QueryClients(d.Conn).Reply())(d.t).Clients }

// gauges is what a host at rest is using.
type gauges struct{ HeapKB, ResidentKB, Goroutines, Descriptors, XResources int }

// measure counts the resources of the X clients that are not among others.
func (d display) measure(client *bridge.Client, others []res.Client) gauges {
	status := must(client.Status(d.t.Context()))(d.t)
	g := gauges{HeapKB: int(status.HeapBytes >> 10), Goroutines: status.Goroutines, Descriptors: status.Descriptors}
	_, peak, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", status.PID)))(d.t)), "VmHWM:")
	must(fmt.Sscan(peak, &g.ResidentKB))(d.t)
	for _, c := range d.clients() {
		// A client may have left since it was listed.
		if owned, err := res.QueryClientResources(d.Conn, c.ResourceBase).Reply(); err == nil && !slices.Contains(others, c) {
			for _, kind := range owned.Types {
				g.XResources += int(kind.Count)
			}
		}
	}
	return g
}
