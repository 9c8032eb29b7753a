// Package gc sets the garbage collector for a command, which is short and may take its memory.
package gc

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

const usualLimit = 620 << 20

// Relax lets the heap grow fivefold between collections, and keeps that near 620 MB. By
// default Go lets a heap double, and a check of a small project would take 1.4 times as long.
// GOGC or GOMEMLIMIT in the environment take its place.
func Relax() (undo func()) {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") != "" {
		return func() {}
	}
	percent, undone := debug.SetGCPercent(400), new(atomic.Bool)
	followLiveHeap(undone)
	return func() {
		undone.Store(true)
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(math.MaxInt64)
	}
}

// followLiveHeap sets the limit, now and after each collection. Under one that a large project has outgrown, the collector would never rest.
func followLiveHeap(undone *atomic.Bool) {
	if undone.Load() {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetMemoryLimit(max(usualLimit, int64(live[0].Value.Uint64())*3/2))
	runtime.AddCleanup(new(*int), followLiveHeap, undone)
}
