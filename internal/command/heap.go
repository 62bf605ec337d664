package command

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const usualHeapLimit = 64 << 20

// boundHeap has the collector run rarely until the heap nears what a host may
// use, since reading a tree makes much garbage and keeps little.
func boundHeap() {
	debug.SetGCPercent(500)
	followLiveHeap(0)
}

// followLiveHeap moves the limit after each collection. A fixed one would have
// the collector run without pause during the read of a huge page.
func followLiveHeap(was int64) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(live)
	limit := max(usualHeapLimit, int64(2*(live[0].Value.Uint64()+live[1].Value.Uint64()))) //nolint:gosec // No heap is that large.
	// Setting it stops every goroutine.
	if limit != was {
		debug.SetMemoryLimit(limit)
	}
	runtime.AddCleanup(new(*byte), followLiveHeap, limit)
}
