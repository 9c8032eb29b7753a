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
	// slack is the least garbage that may gather. By default Go lets a heap double,
	// which has a small one collected all the time.
	slack = 96 << 20
	// leastHeap is the size that the runtime reckons with until the heap is larger.
	leastHeap = 4 << 20
	// usualPercent is how far a larger heap may grow.
	usualPercent = 300
	// The runtime is held below ceiling by collecting more often, until the live heap
	// alone is tooLarge. With the program itself and C's memory, that is 1 GB.
	ceiling, tooLarge = 900 << 20, 850 << 20
)

// Tune takes effect for the rest of the process, unless GOGC or GOMEMLIMIT is set.
var Tune = sync.OnceFunc(func() {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") == "" {
		preferHugePages()
		adjust(0)
	}
})

// percent is how far a heap with so many live bytes may grow before the next collection.
func percent(live int64) int { return int(max(usualPercent, 100*slack/max(live, leastHeap))) }

// limit is the memory that the runtime may then take.
func limit(live int64) int64 {
	if live < tooLarge {
		return ceiling
	}
	return live + live/2
}

// adjust sets the pace for a heap with so many live bytes, and again after the next collection.
func adjust(live int64) {
	debug.SetGCPercent(percent(live))
	debug.SetMemoryLimit(limit(live))
	runtime.AddCleanup(new([32]byte), func(name string) {
		sample := []metrics.Sample{{Name: name}}
		metrics.Read(sample)
		adjust(int64(sample[0].Value.Uint64()))
	}, "/gc/heap/live:bytes")
}
