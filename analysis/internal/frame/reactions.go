package frame

import (
	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

// A program may act on what it sees of a frame's columns, in ways that make no step:
//
//	if "age" not in df.columns: raise ValueError
//	status.write(f"valid: {set(df.columns) == expected}")
//
// One evaluation cannot tell whether that matters. Two can, if the program reacts otherwise after a change.

// ReactionKind says what a program does after it has looked at a frame's columns.
type ReactionKind uint8

const (
	// Stops is a throw of its own or an exit, where the columns are not all known.
	Stops ReactionKind = iota
	// Stores is a text that it writes to a file.
	Stores
	// Measures is a test or a stored value that hangs on all the columns, in a way that cannot be worked out.
	Measures
	// Seeks is a test for one name, which the frame may or may not have.
	Seeks
)

// Reaction is one such thing.
type Reaction struct {
	Kind ReactionKind
	At   span.Span
	// Text is what is stored or sought. It or Digest stands for the known names that are measured.
	Text   string
	Digest uint64
	// Sure says that no condition which is not known leads to it.
	Sure bool
}

// Reactions counts the ways that lead to each.
type Reactions map[Reaction]int

// ReactionsOf gives those that follow a look at a step's result.
func ReactionsOf(s lineage.Shape) Reactions {
	if own, ok := s.(*frameSchema); ok {
		return own.reactions
	}
	return nil
}

// NoteReaction adds to those of a frame.
func (r *Recorder) NoteReaction(f *Frame, reaction Reaction) {
	op := r.ops[f.Step.ID]
	if op == nil {
		return
	}
	if op.reactions == nil {
		op.reactions = Reactions{}
	}
	op.reactions[reaction]++
}
