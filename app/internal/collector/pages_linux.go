package collector

import (
	"runtime"
	"runtime/debug"
	"syscall"
)

// preferHugePages marks the start of the heap for huge pages, which many systems give
// only on request. A short run spends a tenth of its time on the faults of small ones.
//
// Go has no setting for this. So a large block is marked and at once collected: it
// has not been touched, and the runtime goes on to allocate from it.
func preferHugePages() {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	_ = syscall.Madvise(make([]byte, 2*slack), syscall.MADV_HUGEPAGE) // A kernel without them refuses.
	runtime.GC()
}
