package parallel

import (
	"strings"
	"testing"
)

func outOfRange(i int) { _ = []int{}[i] }

func TestAPanicKeepsItsStackOnAnyCore(t *testing.T) {
	defer func() {
		traced := Traced(recover())
		if !strings.Contains(traced.Cause, "index out of range") || !strings.HasPrefix(traced.Stack[0], "parallel.outOfRange panic_test.go:8") {
			t.Errorf("got %v", traced)
		}
	}()
	Each(8, outOfRange)
}
