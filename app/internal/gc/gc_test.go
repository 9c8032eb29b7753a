package gc

import (
	"runtime"
	"runtime/debug"
	"testing"
	"time"
)

func TestTheLimitFollowsAHeapThatOutgrowsIt(t *testing.T) {
	t.Setenv("GOGC", "")
	t.Setenv("GOMEMLIMIT", "")
	defer Relax()()
	if debug.SetMemoryLimit(-1) != usualLimit {
		t.Fatalf("the limit starts at %d", debug.SetMemoryLimit(-1))
	}
	large := make([]byte, usualLimit) // It is never touched, and so takes no memory.
	for tries := 0; debug.SetMemoryLimit(-1) == usualLimit; tries++ {
		if tries > 1000 {
			t.Fatal("the limit stays where it was")
		}
		runtime.GC()
		time.Sleep(10 * time.Millisecond)
	}
	runtime.KeepAlive(large)
}
