package job

import (
	"slices"
	"strconv"

	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/sql"
	"faultline/analysis/lineage"
)

// unknownOutput is a step that makes columns which are not known, of objects or of
// rows that it has mapped. That is no blind spot while the program asks for none:
//
//	df.map(row => score(row)).count()
type unknownOutput struct {
	op     *frame.Op
	reason string
	// known counts the step's writes. Asking for another column adds one.
	known int
}

// Reopen opens a frame, unless the user has supplied what the step adds.
func (j *Job) Reopen(op *frame.Op, f *frame.Frame, reason string) *frame.Frame {
	if supplied := j.supplied(op, f); supplied != nil {
		return supplied
	}
	op.Expose(f)
	j.unknownOutputs = append(j.unknownOutputs, unknownOutput{op, reason, len(op.Step.Writes)})
	return op.Reopen(f)
}

// ReportUnknownOutputs makes blind spots of those whose columns have been asked for, or of all.
func (j *Job) ReportUnknownOutputs(all bool) {
	j.unknownOutputs = slices.DeleteFunc(j.unknownOutputs, func(u unknownOutput) bool {
		// A Dataset of plain values has the one column value.
		asked := all || slices.ContainsFunc(u.op.Step.Writes[u.known:], func(w lineage.Write) bool { return w.Name != "value" })
		if asked {
			u.op.BlindSpot(u.reason, u.op.Step.At)
		}
		return asked
	})
}

// Opaque is a step that cannot be followed. If the user has supplied its
// outputs, it adds those and is no blind spot.
func (j *Job) Opaque(op *frame.Op, f *frame.Frame, reason string) *frame.Frame {
	if supplied := j.supplied(op, f); supplied != nil {
		return supplied
	}
	return op.Opaque(f, reason, op.Step.At)
}

// supplied adds the outputs that the user has given for a step, or returns nil.
func (j *Job) supplied(op *frame.Op, f *frame.Frame) *frame.Frame {
	key := op.Step.At.File + ":" + strconv.Itoa(op.Step.At.Line)
	if _, given := j.Added[key]; !given {
		key = op.Step.Kind
	}
	outputs, given := j.Added[key]
	if !given {
		return nil
	}
	j.suppliedSteps[key] = true
	op.Step.Inferred = true
	op.Expose(f) // What it adds is given, and not what it reads.
	columns := make([]frame.Computed, len(outputs))
	for i, name := range outputs {
		columns[i] = frame.Computed{Name: name}
		if typed, err := sql.ParseSchema(name); err == nil && len(typed) == 1 && typed[0].Type.Known() {
			columns[i] = frame.Computed{Name: typed[0].Name, Type: typed[0].Type}
		}
	}
	return op.Replace(f, columns...)
}
