package frame

import (
	"slices"

	"faultline/analysis/lineage"
)

// A program that looks at a frame's columns may make its constants of what it sees. The same code then
// computes something else after a change, from the very same columns:
//
//	explode(array(*[struct(lit(c), col(c)) for c in df.columns]))
//	df.filter(col("age") > (18 if "consent" in df.columns else 21))

// Constants are those of a step, by the column that is made of them, under "" those that pick its rows, and under Setup its other arguments.
// They are sorted, since their order as a rule only decides that of the rows.
type Constants map[string][]string

// Setup is no column's name.
const Setup = "\x00"

// ConstantsOf gives those of the step that has a result. They are only noted once the program has looked at a schema.
func ConstantsOf(s lineage.Shape) Constants {
	if own, ok := s.(*frameSchema); ok {
		return own.constants
	}
	return nil
}

// NoteConstants adds to those that one of the step's columns is made of, or with no name to those that pick its rows.
func (op *Op) NoteConstants(column string, texts ...string) {
	if len(texts) == 0 || !op.rec.Observed {
		return
	}
	if op.constants == nil {
		op.constants = Constants{}
	}
	for _, text := range texts {
		if at, listed := slices.BinarySearch(op.constants[column], text); !listed {
			op.constants[column] = slices.Insert(op.constants[column], at, text)
		}
	}
}

// NoteSettings adds to those that a step is set up with, such as a limit or a mode. An empty one is none.
func (r *Recorder) NoteSettings(step *lineage.Step, texts ...string) {
	if op := r.ops[step.ID]; op != nil {
		op.NoteConstants(Setup, slices.DeleteFunc(texts, func(text string) bool { return text == "" })...)
	}
}

// noteConstant notes one that the scope has met.
func (s *Scope) noteConstant(text string) {
	if s.use != lineage.UseValue {
		s.op.NoteConstants("", text)
	} else if s.op.rec.Observed {
		s.constants = append(s.constants, text)
	}
}

// inheritConstants gives a column of a union those of its parts, whose steps may come and go with the turns of a loop.
func (op *Op) inheritConstants(column string, parts []*Value) {
	const most = 1000
	for _, part := range parts {
		if maker := op.rec.ops[part.From.Node]; maker != nil && maker.record != op.record {
			theirs := maker.constants[part.From.Column]
			op.NoteConstants(column, theirs[:min(len(theirs), most)]...)
		}
	}
}
