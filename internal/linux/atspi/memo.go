package atspi

import "sync"

// memo remembers one fact about each of an application's objects.
type memo[T any] struct {
	mu    sync.Mutex
	facts map[object]T
}

func (m *memo[T]) get(o object) (T, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	fact, ok := m.facts[o]
	return fact, ok
}

func (m *memo[T]) put(o object, fact T) {
	const most = 100_000
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.facts == nil || len(m.facts) >= most {
		m.facts = map[object]T{}
	}
	m.facts[o] = fact
}
