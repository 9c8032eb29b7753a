package spark

import (
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
)

// methods is a table of the members of one kind of value. A member returns nil
// for a call that it does not take.
type methods[T eval.Value] map[string]func(T, *eval.Call) eval.Value

// on adds a member under each of some names, which are separated by spaces.
func (t methods[T]) on(names string, do func(T, *eval.Call) eval.Value) {
	for name := range strings.FieldsSeq(names) {
		t[name] = do
	}
}

// property adds a member that takes no arguments. Scala applies any that follow
// to its result, as in df.columns(0).
func (t methods[T]) property(names string, get func(T, *eval.Call) eval.Value) {
	t.on(names, func(recv T, c *eval.Call) eval.Value {
		v := get(recv, c)
		if len(c.Args) == 0 || v == nil {
			return v
		}
		return c.M.Apply(v, &eval.Call{Name: "apply", Args: c.Args, At: c.At, Whole: c.Whole})
	})
}

// invoke calls the member that c names.
func (t methods[T]) invoke(r *Run, recv T, c *eval.Call) (eval.Value, bool) {
	do := t[c.Name]
	if do == nil {
		return nil, false
	}
	return r.guarded(c, func() eval.Value { return do(recv, c) })
}

// beginAs begins the step of a call under another name than the code's.
func (r *Run) beginAs(c *eval.Call, kind string) *frame.Op {
	return r.step(r.id(c), kind, c.At.Span())
}

// itself is the member that returns its receiver.
func itself[T eval.Value](recv T, _ *eval.Call) eval.Value { return recv }

// nothing is the member that has no result and no effect on columns.
func nothing[T eval.Value](T, *eval.Call) eval.Value { return eval.Null{} }

// fromData is the member whose result depends on the rows.
func fromData[T eval.Value](_ T, c *eval.Call) eval.Value { return dataValue(c) }

// The reasons of values that come from the rows.
const (
	dependsOnData   = "it depends on the data"
	learnedFromData = "it is learned from the data"
)

// isFromData reports whether a condition is decided by the rows, or by a schema that was not given.
func isFromData(reason string) bool {
	return reason == dependsOnData || reason == learnedFromData || reason == notAllKnown
}

func dataValue(c *eval.Call) *eval.Unknown { return c.Unknown(dependsOnData) }

func inPython(c *eval.Call) bool { return c.M.Language() == c.M.Languages["python"] }

// bound is a method that is taken as a value, as in frames.map(model.transform).
func bound(recv eval.Value, method string) eval.Value {
	return &eval.Builtin{Name: method, Do: func(later *eval.Call) eval.Value { return later.Invoke(recv, method, later.Args...) }}
}
