// Package collector sets how often the garbage collector runs.
package collector

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

const (
	// slack is how much garbage may gather. By default Go lets a heap double, which
	// has a small one collected all the time and a large one take twice its size.
	slack = 96 << 20
	// leastHeap is the size that the runtime reckons with until the heap is larger.
	leastHeap    = 4 << 20
	leastPercent = 40
)

// Tune takes effect for the rest of the process, unless GOGC is set.
var Tune = sync.OnceFunc(func() {
	if os.Getenv("GOGC") == "" {
		adjust(0)
	}
})

// adjust sets the pace for a heap with so many live bytes, and again after the next collection.
func adjust(live uint64) {
	debug.SetGCPercent(max(leastPercent, int(100*slack/max(live, leastHeap))))
	runtime.AddCleanup(new([32]byte), func(name string) {
		sample := []metrics.Sample{{Name: name}}
		metrics.Read(sample)
		adjust(sample[0].Value.Uint64())
	}, "/gc/heap/live:bytes")
}
