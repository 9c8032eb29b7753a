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
	// Between two collections a heap may gain growth times its size, and at least slack.
	// By default Go lets a heap double, which has a small one collected all the time.
	growth, slack = 6, 256 << 20
	// leastHeap is the size that the runtime reckons with until the heap is larger.
	leastHeap = 4 << 20
	// A large heap may gain only tightSlack. More garbage would leave what survives it
	// scattered over so many pages that they could not stay below the ceiling.
	large, tightSlack = 240 << 20, 144 << 20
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
func percent(live int64) int {
	switch live = max(live, leastHeap); {
	case live >= tooLarge:
		return 100
	case live >= large:
		return int(100 * tightSlack / live)
	}
	return int(100 * max(growth*live, slack) / live)
}

// limit is the memory that the runtime may then take.
func limit(live int64) int64 {
	if live >= tooLarge {
		return live + live/2
	}
	return ceiling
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
