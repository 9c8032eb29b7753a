package spark

import (
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/schema"
)

// Pandas is what Spark asks of the extension that follows pandas.
type Pandas interface {
	// Convert is toPandas.
	Convert(c *eval.Call, rows *frame.Frame) eval.Value
	// FollowFrames runs the function of applyInPandas or mapInPandas, and checks its result against the schema.
	// It returns nil if it cannot.
	FollowFrames(c *eval.Call, body *eval.Closure, rows *frame.Frame, result []schema.Column) *frame.Frame
	// FollowSeries runs the function of a pandas_udf for a step, and reports whether it could.
	FollowSeries(c *eval.Call, body *eval.Closure, op *frame.Op, args []frame.Argument, result schema.Type) bool
}

// Convertible is another library's table, which createDataFrame takes.
type Convertible interface {
	// ToSpark makes a frame of it. given is a schema or a list of names, or nil.
	ToSpark(c *eval.Call, given eval.Value) eval.Value
}

// toPandas are the methods that give a frame with the API of pandas.
var toPandas = words.Of(`toPandas pandas_api to_pandas_on_spark to_koalas`)

// inBatches follows a function that takes rows as frames of pandas, or returns nil.
func (r *Run) inBatches(c *eval.Call, fn eval.Value, rows *frame.Frame, result job.Declared) eval.Value {
	body, ok := fn.(*eval.Closure)
	if !ok || r.Pandas == nil || result.Unknown != nil {
		return nil
	}
	if made := r.Pandas.FollowFrames(c, body, rows, result.Columns); made != nil {
		return r.Wrap(made)
	}
	return nil
}
