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
	// usualPercent is how far a larger heap may grow, and hugePercent one above the ceiling.
	usualPercent, hugePercent = 150, 40
	// A heap that can be held below ceiling is, by collecting more often.
	ceiling, tightPercent = 800 << 20, 8
)

// Tune takes effect for the rest of the process, unless GOGC is set.
var Tune = sync.OnceFunc(func() {
	if os.Getenv("GOGC") == "" {
		adjust(0)
	}
})

// percent is how far a heap with so many live bytes may grow before the next collection.
func percent(live uint64) int {
	live = max(live, leastHeap)
	if live >= ceiling {
		return hugePercent
	}
	usual := max(usualPercent, 100*slack/live)
	return int(min(usual, max(tightPercent, 100*(ceiling-live)/live)))
}

// adjust sets the pace for a heap with so many live bytes, and again after the next collection.
func adjust(live uint64) {
	debug.SetGCPercent(percent(live))
	runtime.AddCleanup(new([32]byte), func(name string) {
		sample := []metrics.Sample{{Name: name}}
		metrics.Read(sample)
		adjust(sample[0].Value.Uint64())
	}, "/gc/heap/live:bytes")
}
