// Package parallel spreads work over all cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls do with every number below count, and returns when all are done. A
// panic in one of the calls goes on in the caller, where it can be contained.
func Each(count int, do func(i int)) {
	var next atomic.Int64
	var fault atomic.Pointer[Panic]
	work := func() {
		for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
			do(i)
		}
	}
	var others sync.WaitGroup
	for range min(count, runtime.GOMAXPROCS(0)) - 1 {
		others.Go(func() {
			defer func() {
				if value := recover(); value != nil {
					fault.Store(Traced(value))
				}
			}()
			work()
		})
	}
	defer func() {
		if others.Wait(); fault.Load() != nil {
			panic(fault.Load())
		}
	}()
	work()
}

// All does several works at once, as Each does.
func All(works ...func()) { Each(len(works), func(i int) { works[i]() }) }
