package frame

import (
	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

// A program may guard a frame whose columns are not all known:
//
//	if "age" not in df.columns: raise ValueError
//
// One evaluation cannot tell whether that stops it. Two can, if a change leads to the throw in a new way.

// Stop is one way on which the program reaches a throw of its own, or an exit, after it has looked at such a frame.
type Stop struct {
	At span.Span
	// Sure says that no condition which is not known leads to it.
	Sure bool
}

// Stops counts the ways.
type Stops map[Stop]int

// StopsOf gives those that follow a look at a step's result.
func StopsOf(s lineage.Shape) Stops {
	if own, ok := s.(*frameSchema); ok {
		return own.stops
	}
	return nil
}

// NoteStop adds to those of a frame.
func (r *Recorder) NoteStop(f *Frame, stop Stop) {
	op := r.ops[f.Step.ID]
	if op == nil {
		return
	}
	if op.stops == nil {
		op.stops = Stops{}
	}
	op.stops[stop]++
}
