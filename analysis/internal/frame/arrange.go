package frame

import (
	"slices"
	"strings"

	"faultline/analysis/lineage"
)

// A library whose rules are not Spark's picks and computes columns one by one, and then arranges them.

// Take reads a column that the step has at hand, under the name by which the code has got it.
func (op *Op) Take(attr *Attr, name Name, use lineage.Use) { op.read(attr, name, use, false) }

// Compute makes a column of this step, which is in no frame yet.
func (op *Op) Compute(column Computed) *Attr { return op.computed(column) }

// Layout says where the columns of an arranged frame come from.
type Layout struct {
	// Whole are the frames whose unknown columns it has too, but for Gone. Of Others it has only those that are listed.
	Whole, Others []*Frame
	Gone          []string
	// Overlaps says that several of Whole may have a column of one name.
	Overlaps bool
}

// Arrange makes a frame of some columns.
func (op *Op) Arrange(columns []*Attr, from Layout) *Frame {
	var parents []*Frame
	for _, parent := range slices.Concat(from.Whole, from.Others) {
		if !slices.Contains(parents, parent) {
			parents = append(parents, parent)
		}
	}
	out := op.begin(parents...)
	out.attrs = listOf(slices.Clone(columns))
	op.rec.work += len(columns) / 8
	for _, whole := range from.Whole {
		out.passthroughs = mergePassthroughs(out.passthroughs, whole.passthroughs)
		out.placeholders = out.placeholders.appended(lacking(out.placeholders.all(), op.placeholdersOf(whole).all())...)
	}
	for _, name := range from.Gone {
		out.passthroughs = passthroughsWithout(out.passthroughs, name)
	}
	if from.Overlaps {
		out.passthroughs = slices.Clone(out.passthroughs)
		for i := range out.passthroughs {
			out.passthroughs[i].overlaps = true
		}
	}
	return out
}

// Await notes frames that must be sound for the step to run, and moves it behind their steps.
func (op *Op) Await(frames ...*Frame) {
	op.after = append(op.after, frames...)
	op.Finish()
}

// Spells notes that the values of a column of this step are some names.
func (op *Op) Spells(attr *Attr, names []string) {
	op.Step.Writes[attr.write].Spells = strings.Join(names, ", ")
}

// Suffixing lets later steps ask the result of a join of open frames for a name with one of some suffixes.
// That is the column of the side at the suffix's position.
func (op *Op) Suffixing(joined *Frame, suffixes ...string) *Frame {
	out := op.derive(joined)
	out.passthroughs = slices.Clone(out.passthroughs)
	for i := range out.passthroughs {
		out.passthroughs[i].notEndingIn = suffixes
	}
	out.passthroughs = append(out.passthroughs, passthrough{open: &unknownColumns{op: op, peers: joined.Parents, suffixes: suffixes}})
	return out
}

// Stacking makes each column that is asked of the rows of several open frames of its namesakes in those that have one.
func (op *Op) Stacking(stacked *Frame, parts []*Frame) *Frame {
	out := op.derive(stacked)
	open := &unknownColumns{op: op, peers: parts, peerSources: stacked.OpenSources()}
	var absent *nameList
	for _, name := range stacked.Absent() {
		absent = &nameList{name, absent}
	}
	out.passthroughs = []passthrough{{open: open, absent: absent, overlaps: true}}
	return out
}
