package soak

import (
	"context"
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/deskhand/deskhand/bridge"
	"github.com/deskhand/deskhand/internal/testdesk"
	"github.com/deskhand/deskhand/see"
)

var (
	seed    = flag.Uint64("seed", 1, "seed of every random choice")
	clients = flag.Int("clients", 8, "clients that call at once")
	calls   = flag.Int("calls", 240, "calls of all clients together")
	fill    = flag.Bool("fill", false, "fill the snapshot store before the calls")
	kills   = flag.Int("kills", 6, "processes to kill")
	steps   = flag.Int("steps", 200, "changes to the forms of all toolkits together")
)

func TestMain(m *testing.M) { testdesk.Main(m) }

func random(stream int) *rand.Rand { return rand.New(rand.NewPCG(*seed, uint64(stream))) }

func oneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

type args = map[string]any

// connect enters the desk, and gives a client of its host.
func connect(t *testing.T, desk *testdesk.Desk) bridge.Client {
	t.Helper()
	program := testdesk.Binary(t)
	desk.Enter()
	client, err := bridge.NewClient(program)
	if err != nil {
		t.Fatal(err)
	}
	return *client
}

func look(ctx context.Context, client *bridge.Client, a args) (see.Result, error) {
	result, _, err := bridge.Call[see.Result](ctx, client, "see", a)
	return result, err
}

func mustLook(t *testing.T, client *bridge.Client, a args) see.Result {
	t.Helper()
	result, err := look(t.Context(), client, a)
	if err != nil {
		t.Fatalf("see %v: %v", a, err)
	}
	return result
}

// labelled is the first element with that label, or nil.
func labelled(seen see.Result, label string) *see.Element {
	if at := slices.IndexFunc(seen.Elements, func(e see.Element) bool { return e.Label == label }); at >= 0 {
		return &seen.Elements[at]
	}
	return nil
}
