package spark

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/job"
	"faultline/analysis/schema"
)

// udf is a function of the user's that takes columns.
type udf struct {
	run     *Run
	name    string
	returns schema.Type
	// body is nil if it is not in the project, or takes whole batches.
	body *eval.Closure
	// batches is the function of a pandas_udf.
	batches eval.Value
}

func (*udf) TypeName() string { return "UserDefinedFunction" }

// newUDF reads udf(f, type), or the decorator udf(type).
func (r *Run) newUDF(c *eval.Call, args []eval.Value) eval.Value {
	made := &udf{run: r, name: "UDF"}
	declared := c.Arg(-1, "returnType")
	fn := c.Arg(-1, "f")
	for _, arg := range args {
		switch arg.(type) {
		case *dataType, *structType, eval.Str:
			if declared == nil {
				declared = arg
			}
		default:
			if kind, ok := arg.(*eval.Ref); fn == nil && (!ok || !strings.Contains(kind.Path, "PandasUDFType")) {
				fn = arg
			}
		}
	}
	closure, _ := fn.(*eval.Closure)
	takesRows := c.Name != "pandas_udf" && c.Name != "udaf"
	if takesRows {
		made.body = closure
	} else if c.Name == "pandas_udf" {
		made.batches = fn
	}
	switch {
	case declared != nil:
		made.returns = typeOf(c, declared)
	case job.InPython(c) && len(args) < 2:
		made.returns = schema.Of(schema.String)
	case len(c.Types) > 0:
		made.returns = declaredType(c, c.Types[0], 0)
	case closure != nil:
		made.returns = declaredType(c, closure.Decl.Result, 0)
	}
	if closure != nil && job.InPython(c) {
		made.name = closure.Decl.Name
		if made.name == "" {
			made.name = "<lambda>"
		}
	}
	if fn == nil {
		return &eval.Builtin{Name: "udf", Do: func(inner *eval.Call) eval.Value {
			named := *made
			if named.name = inner.Name; takesRows {
				named.body, _ = inner.Arg(0).(*eval.Closure)
			} else {
				named.batches = inner.Arg(0)
			}
			return &named
		}}
	}
	return made
}

// Invoke implements eval.Native.
func (u *udf) Invoke(c *eval.Call) (eval.Value, bool) {
	if c.Name == "apply" {
		call := *c
		body := func(op *frame.Op, args []frame.Argument) { u.follow(&call, op, args) }
		return u.run.NewColumn(c, &frame.UDF{Name: u.name, Args: ColumnExprs(c, c.Values()[1:]...), Returns: u.returns, Body: body}), true
	}
	return u, slices.Contains([]string{"asNondeterministic", "asNonNullable", "withName"}, c.Name)
}

// follow runs the body for one row, if a type is known that it could refuse. What it then
// computes is not known, so another type is a doubt, unless the function declares the one that it gets.
func (u *udf) follow(c *eval.Call, op *frame.Op, args []frame.Argument) {
	op.Exposure()
	if body, ok := u.batches.(*eval.Closure); ok && u.run.Pandas != nil && u.run.Pandas.FollowSeries(c, body, op, args, u.returns) {
		return
	}
	follows := u.body != nil && len(u.body.Decl.Params) == len(args) && !u.run.inUDF &&
		slices.ContainsFunc(args, func(arg frame.Argument) bool { return arg.Type.Known() || len(arg.Type.Fields) > 0 })
	values := make([]eval.Value, len(args))
	for i, arg := range args {
		var declared schema.Type
		if follows && !job.InPython(c) {
			declared = declaredType(c, u.body.Decl.Params[i].Type, 0)
		}
		if !frame.Converts(arg.Type, declared) {
			op.Misuse(arg, frame.Name{At: c.At.Span()}, "AnalysisException CANNOT_UP_CAST_DATATYPE", fmt.Sprintf("the function takes %s, and gets %q (%s)", declared, arg.Name, arg.Type))
		}
		if isPlain := len(arg.Type.Fields)+len(arg.Type.Element().Fields) == 0; !follows || isPlain && !declared.Known() {
			op.ExposeValue(arg.Column)
		}
		values[i] = DataValue(c)
	}
	if !follows || !job.InPython(c) && !slices.ContainsFunc(args, func(arg frame.Argument) bool { return len(arg.Type.Fields)+len(arg.Type.Element().Fields) > 0 }) {
		return
	}
	u.run.inUDF = true
	defer func() { u.run.inUDF = false }()
	c.M.Repeat(DataValue(c), func() {
		for i, arg := range args {
			values[i] = u.run.valueOf(c, op, arg)
		}
		release(c, c.Apply(u.body, values...))
	})
}
