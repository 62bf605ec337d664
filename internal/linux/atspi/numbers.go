package atspi

import (
	"fmt"
	"sync"

	"github.com/zeebo/xxh3"
)

// numbers holds the objects whose number has been read. GTK 4 and Qt can change
// one without an event, and paint it only a frame later.
type numbers struct {
	mu      sync.Mutex
	holders map[object]bool
}

func (a *app) noteNumber(holder object) {
	const most = 128
	if a.toolkit != gtk4 && a.toolkit != qt || holder == "" {
		return
	}
	n := &a.numbers
	n.mu.Lock()
	defer n.mu.Unlock()
	if !n.holders[holder] && len(n.holders)%most == 0 {
		// What is dropped here must be read again before it counts as unchanged.
		a.heard.Add(1)
		n.holders = map[object]bool{}
	}
	n.holders[holder] = true
}

// askNumbers asks for those numbers again, and gives the step that sums them up.
func (s *session) askNumbers() func() uint64 {
	s.numbers.mu.Lock()
	defer s.numbers.mu.Unlock()
	asked := map[object]*reply{}
	for holder := range s.numbers.holders {
		asked[holder] = s.property(holder, valueAPI, "CurrentValue")
	}
	return func() (sum uint64) {
		for holder, value := range asked {
			sum += xxh3.HashString(fmt.Sprint(holder, " ", as[float64](value)))
		}
		return sum
	}
}
