// Package gc sets the garbage collector for a command, which is short and may take its memory.
package gc

import (
	"os"
	"runtime/debug"
)

// Relax lets the heap grow fivefold between collections, and keeps that near 620 MB. By
// default Go lets a heap double, and a check of a small project would take 1.4 times as long.
// GOGC or GOMEMLIMIT in the environment take its place.
func Relax() {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(400)
		debug.SetMemoryLimit(620 << 20)
	}
}
