package spark

import (
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/job"
)

// Methods is a table of the members of one kind of value. A member returns nil
// for a call that it does not take.
type Methods[T eval.Value] map[string]func(T, *eval.Call) eval.Value

// On adds a member under each of some names, which are separated by spaces.
func (t Methods[T]) On(names string, do func(T, *eval.Call) eval.Value) {
	for name := range strings.FieldsSeq(names) {
		t[name] = do
	}
}

// Property adds a member that takes no arguments. Scala applies any that follow
// to its result, as in df.columns(0).
func (t Methods[T]) Property(names string, get func(T, *eval.Call) eval.Value) {
	t.On(names, func(recv T, c *eval.Call) eval.Value {
		v := get(recv, c)
		if len(c.Args) == 0 || v == nil {
			return v
		}
		return c.M.Apply(v, &eval.Call{Name: "apply", Args: c.Args, At: c.At, Whole: c.Whole})
	})
}

// Invoke calls the member that c names.
func (t Methods[T]) Invoke(r *Run, recv T, c *eval.Call) (eval.Value, bool) {
	do := t[c.Name]
	if do == nil {
		return nil, false
	}
	return r.Guarded(c, func() eval.Value { return do(recv, c) })
}

// BeginAs begins the step of a call under another name than the code's.
func (r *Run) BeginAs(c *eval.Call, kind string) *frame.Op {
	return r.Step(r.ID(c), kind, c.At.Span())
}

// Itself is the member that returns its receiver.
func Itself[T eval.Value](recv T, _ *eval.Call) eval.Value { return recv }

// nothing is the member that has no result and no effect on columns.
func nothing[T eval.Value](T, *eval.Call) eval.Value { return eval.Null{} }

// FromData is the member whose result depends on the rows.
func FromData[T eval.Value](_ T, c *eval.Call) eval.Value { return DataValue(c) }

// LearnedFromData is the reason of a value that a model holds.
const LearnedFromData = "it is learned from the data"

// isFromData reports whether a condition is decided by the rows, or by a schema that was not given.
func isFromData(reason string) bool {
	return reason == eval.DependsOnData || reason == LearnedFromData || reason == eval.PartlyListed
}

// DataValue is a result that depends on the rows.
func DataValue(c *eval.Call) *eval.Unknown { return c.Unknown(eval.DependsOnData) }

// Bound is a method that is taken as a value, as in frames.map(model.transform).
func Bound(recv eval.Value, method string) eval.Value {
	return &eval.Builtin{Name: method, Do: func(later *eval.Call) eval.Value {
		return later.Forward(recv, &eval.Call{Name: method, Args: later.Args, Named: later.Named})
	}}
}

// isUncalled reports whether Python names a member without calling it, as in {"csv": spark.read.csv}.
func isUncalled(c *eval.Call) bool { return c.Bare && job.InPython(c) }
