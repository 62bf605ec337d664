package atspi

import (
	"fmt"
	"sync"

	"github.com/cespare/xxhash/v2"
)

// silent holds the facts that GTK 4 and Qt can change without an event, and paint
// only later: a number, and how far a table has scrolled.
type silent struct {
	mu sync.Mutex
	// probes gives the call that asks for the fact about each object.
	probes map[object]func(*session) *reply
}

func (a *app) noteSilent(o object, probe func(*session) *reply) {
	const most = 128
	if a.toolkit != gtk4 && a.toolkit != qt || o == "" {
		return
	}
	facts := &a.silent
	facts.mu.Lock()
	defer facts.mu.Unlock()
	if facts.probes[o] == nil && len(facts.probes)%most == 0 {
		// What is dropped here must be read again before it counts as unchanged.
		a.heard.Add(1)
		facts.probes = map[object]func(*session) *reply{}
	}
	facts.probes[o] = probe
}

func (a *app) noteNumber(holder object) {
	a.noteSilent(holder, func(s *session) *reply { return s.property(holder, valueAPI, "CurrentValue") })
}

// noteScrolling follows a table by the place of a cell that is in view.
func (a *app) noteScrolling(table, cell object) {
	a.noteSilent(table, func(s *session) *reply { return s.extents(cell) })
}

// askSilent asks for those facts again, and gives the step that sums them up.
func (s *session) askSilent() func() uint64 {
	s.silent.mu.Lock()
	defer s.silent.mu.Unlock()
	asked := map[object]*reply{}
	for o, probe := range s.silent.probes {
		asked[o] = probe(s)
	}
	return func() (sum uint64) {
		for o, answer := range asked {
			sum += xxhash.Sum64String(fmt.Sprint(o, " ", answer.wait()))
		}
		return sum
	}
}
