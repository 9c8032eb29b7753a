package collector

import "testing"

func TestEveryHeapHasRoomToGrow(t *testing.T) {
	for live := int64(0); live < 8<<30; live += 7 << 20 {
		garbage := max(live, leastHeap) * int64(percent(live)) / 100
		if garbage < tightSlack-tightSlack/10 || limit(live) < live+tightSlack/3 {
			t.Fatalf("%d MB may gain %d MB, up to %d MB", live>>20, garbage>>20, limit(live)>>20)
		}
		if live < 800<<20 && limit(live) > 1<<30 {
			t.Fatalf("%d MB may grow past 1 GB", live>>20)
		}
	}
}
