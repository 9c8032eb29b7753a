package parallel

import (
	"fmt"
	"path"
	"runtime"
	"strings"
)

// Panic is a recovered panic with its stack, which would be lost when it crosses
// from one goroutine to another or becomes a finding.
type Panic struct {
	// Cause is the value that was raised, as text.
	Cause string
	// Stack names the innermost calls, each with its file and line.
	Stack []string
}

// Traced gives the result of recover its stack. Call it in the deferred function,
// while the calls that panicked are still on the stack.
func Traced[T any](recovered T) *Panic {
	if traced, ok := any(recovered).(*Panic); ok {
		return traced
	}
	const deepest = 12
	traced := &Panic{Cause: fmt.Sprint(recovered)}
	calls := make([]uintptr, 64)
	frames := runtime.CallersFrames(calls[:runtime.Callers(1, calls)])
	for raised, more := false, true; more && len(traced.Stack) < deepest; {
		var call runtime.Frame
		call, more = frames.Next()
		if raised && !strings.HasPrefix(call.Function, "runtime.") {
			traced.Stack = append(traced.Stack, fmt.Sprintf("%s %s:%d", path.Base(call.Function), path.Base(call.File), call.Line))
		}
		raised = raised || call.Function == "runtime.gopanic"
	}
	return traced
}

func (p *Panic) Error() string { return p.Cause + "; stack: " + strings.Join(p.Stack, " < ") }
