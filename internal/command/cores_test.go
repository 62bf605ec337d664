package command

import (
	"runtime"
	"testing"
	"testing/synctest"
	"time"
)

func TestAHostSparesAProcessorUnlessItWorksOnPixels(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for all, spared := range map[int]int{1: 1, 2: 1, 8: 7} {
		synctest.Test(t, func(t *testing.T) {
			has := func(when string, want int) {
				time.Sleep(time.Second)
				if got := runtime.GOMAXPROCS(0); got != want {
					t.Errorf("%s it has %d of %d, want %d", when, got, all, want)
				}
			}
			var c cores
			runtime.GOMAXPROCS(all)
			c.borrow()()
			has("as a caller", all)
			c.spareOne()
			has("as a host", spared)
			first, second := c.borrow(), c.borrow()
			first()
			has("during a capture", all)
			second()
			has("after it", spared)
		})
	}
}
