package command

import (
	"runtime"
	"sync"
	"time"
)

// cores leaves one processor to the app that a host is waiting for. On a machine
// with two, the host's idle threads otherwise take a tenth of a read from it.
type cores struct {
	mu sync.Mutex
	// all is 0 in a process that is no host, which keeps what it has.
	all, borrowers int
}

func (c *cores) spareOne() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.all = runtime.GOMAXPROCS(0)
	c.apply()
}

// borrow gives the process that one too, for work on pixels.
func (c *cores) borrow() (giveBack func()) {
	c.count(+1)
	// Giving it up stops every goroutine, so the reply goes out first.
	return func() { time.AfterFunc(5*time.Millisecond, func() { c.count(-1) }) }
}

func (c *cores) count(by int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.borrowers += by
	c.apply()
}

// apply changes nothing where that would leave fewer than one.
func (c *cores) apply() { runtime.GOMAXPROCS(c.all - 1 + min(c.borrowers, 1)) }
