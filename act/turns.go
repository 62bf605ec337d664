package act

import (
	"context"
	"sync"

	"github.com/deskhand/deskhand/desktop"
)

// turns is a lock for each key, which a context can stop waiting for.
type turns[K comparable] struct {
	mu   sync.Mutex
	held map[K]chan struct{}
}

func (t *turns[K]) take(ctx context.Context, key K) (release func(), err error) {
	for {
		t.mu.Lock()
		busy, taken := t.held[key]
		if !taken {
			if t.held == nil {
				t.held = map[K]chan struct{}{}
			}
			done := make(chan struct{})
			t.held[key] = done
			t.mu.Unlock()
			return func() {
				t.mu.Lock()
				defer t.mu.Unlock()
				delete(t.held, key)
				close(done)
			}, nil
		}
		t.mu.Unlock()
		select {
		case <-busy:
		case <-ctx.Done():
			return nil, desktop.Errorf(desktop.Timeout, "another action is still running: %w", ctx.Err()).WithHint("try again when it has ended")
		}
	}
}
