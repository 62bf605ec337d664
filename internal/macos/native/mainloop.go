package native

import (
	"sync"
	"time"
)

// loop hands the loaded libraries to the main thread.
type loop chan *Core

var mainLoop = sync.OnceValue(func() loop { return make(loop, 1) })

func (l loop) start(core *Core) {
	select {
	case l <- core:
	default:
	}
}

// Serve runs body in a goroutine and returns its result. Meanwhile the caller,
// which must be locked to the main thread, turns the main run loop. The loop
// starts only once a framework is loaded, so a process that just talks to the
// host pays nothing.
func Serve(body func() int) int {
	result := make(chan int, 1)
	go func() { result <- body() }()

	var core *Core
	select {
	case code := <-result:
		return code
	case core = <-mainLoop():
	}

	code, ended := 0, false
	go func() {
		value := <-result
		// Stopping from inside the loop cannot be missed.
		core.dispatch(func() {
			code, ended = value, true
			core.CFRunLoopStop(core.CFRunLoopGetMain())
		})
	}()
	const turnSeconds, emptyLoopRest = 30, 10 * time.Millisecond
	for !ended {
		pool := core.PoolPush()
		outcome := core.CFRunLoopRunInMode(core.DefaultMode, turnSeconds, false)
		core.PoolPop(pool)
		if outcome == runLoopFinished {
			time.Sleep(emptyLoopRest)
		}
	}
	return code
}

// dispatch queues task for the main thread.
func (c *Core) dispatch(task func()) {
	c.DispatchAsync(c.MainQueue, callbacks().add(func(Ref, Ref) { task() }), callbacks().task)
}
