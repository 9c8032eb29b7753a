package fix

import (
	"slices"

	"faultline/analysis/span"
)

// eraser gathers deletions. Each is worked out on the text that those before it
// leave, so that two neighbours in a list never claim the same comma.
type eraser struct {
	*planner
	erased []edit
}

// widening finds, around a place in a text, the ranges to delete.
type widening func(text string, at span.Span) ([]span.Span, error)

// erase deletes what widen finds at a place, unless the place is gone already.
func (e *eraser) erase(at span.Span, widen widening) error {
	text, err := e.texts.at(at)
	if err != nil {
		return err
	}
	left, offsets := e.remaining(partOf(at), text)
	var there bool
	if at.Start, there = slices.BinarySearch(offsets, at.Start); !there {
		return nil
	}
	at.End, _ = slices.BinarySearch(offsets, at.End)
	ranges, err := widen(left, at)
	if err != nil {
		return err
	}
	for _, doomed := range ranges {
		for _, offset := range offsets[doomed.Start:doomed.End] {
			if last := len(e.erased) - 1; last >= 0 && e.erased[last].part == partOf(at) && e.erased[last].end == offset && e.erased[last].text == "" {
				e.erased[last].end++
			} else {
				e.erased = append(e.erased, edit{part: partOf(at), start: offset, end: offset + 1})
			}
		}
	}
	if opening := enclosing(left, at.Start); opening >= 0 && e.texts.languageAt(at) == python && loneItemEnd(left, opening) < 0 {
		e.keepTuple(partOf(at), text, offsets[opening])
	}
	return nil
}

// keepTuple gives a comma to the tuple at a bracket, if only one of its items is left.
func (e *eraser) keepTuple(where part, text string, bracket int) {
	left, offsets := e.remaining(where, text)
	if opening, there := slices.BinarySearch(offsets, bracket); there {
		if end := loneItemEnd(left, opening); end > 0 {
			e.erased = append(e.erased, edit{part: where, start: offsets[end-1] + 1, end: offsets[end-1] + 1, text: ","})
		}
	}
}

// remaining is a text without all that is deleted so far, and the old offset of each of its bytes.
func (e *eraser) remaining(where part, text string) (left string, offsets []int) {
	gone := make([]bool, len(text))
	for _, done := range slices.Concat(e.edits, e.erased) {
		for i := done.start; done.part == where && done.text == "" && i < done.end; i++ {
			gone[i] = true
		}
	}
	var kept []byte
	for i := range len(text) {
		if !gone[i] {
			kept, offsets = append(kept, text[i]), append(offsets, i)
		}
	}
	return string(kept), offsets
}
