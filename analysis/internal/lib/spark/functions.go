package spark

import (
	"fmt"
	"slices"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/schema"
)

// sqlNames gives the name under which Spark shows a function of the API, where
// the two differ.
var sqlNames = map[string]string{
	"mean": "avg", "pow": "power", "create_map": "map", "negate": "negative", "isNull": "isnull",
	"approxCountDistinct": "approx_count_distinct", "monotonicallyIncreasingId": "monotonically_increasing_id",
	"toDegrees": "degrees", "toRadians": "radians", "shiftLeft": "shiftleft", "shiftRight": "shiftright",
	"bitwiseNOT": "~", "bitwise_not": "~", "rowNumber": "row_number", "denseRank": "dense_rank",
}

// distinctFunctions are the aggregates of distinct values, with their names in SQL.
var distinctFunctions = map[string]string{"countDistinct": "count", "count_distinct": "count", "sumDistinct": "sum", "sum_distinct": "sum"}

// functions are those of the API that are more than a call of a SQL function.
var functions = Methods[*Session]{}

func init() {
	t := functions
	t.On("col column $ Symbol Column ColumnName", func(s *Session, c *eval.Call) eval.Value {
		return s.Run.NewColumn(c, columnExpr(c, c.Arg(0, "col", "colName")))
	})
	t.On("lit typedLit typedlit", func(s *Session, c *eval.Call) eval.Value {
		if v, ok := c.Arg(0, "col").(*eval.Unknown); ok {
			s.Run.NamesAsData(c, v)
			return s.Run.NewColumn(c, frame.Lit(v.Label, schema.Unknown))
		}
		return s.Run.NewColumn(c, valueExpr(c, c.Arg(0, "col")))
	})
	t.On("expr", func(s *Session, c *eval.Call) eval.Value {
		return s.Run.NewColumn(c, ConditionExpr(c, c.Arg(0, "str")))
	})
	t.On("when", func(s *Session, c *eval.Call) eval.Value {
		return s.Run.NewColumn(c, &frame.Case{Branches: []frame.When{whenOf(c)}})
	})
	t.On("asc asc_nulls_first asc_nulls_last desc desc_nulls_first desc_nulls_last", func(s *Session, c *eval.Call) eval.Value {
		return s.Run.NewColumn(c, &frame.Order{X: columnExpr(c, c.Arg(0, "col")), Descending: c.Name[0] == 'd'})
	})
	t.On("broadcast", func(_ *Session, c *eval.Call) eval.Value { return c.Arg(0, "df") })
	t.On("udf pandas_udf udaf UserDefinedFunction", func(s *Session, c *eval.Call) eval.Value { return s.Run.newUDF(c, c.Args) })
	t.On("callUDF call_udf call_function", func(s *Session, c *eval.Call) eval.Value {
		name, _ := eval.KnownString(c.Arg(0))
		return s.Run.NewColumn(c, &frame.UDF{Name: name, Args: ColumnExprs(c, c.Args[min(1, len(c.Args)):]...), Returns: s.udfs[name], Body: frame.NotFollowed})
	})
	t.On("vector_to_array", typedFunction(schema.ArrayOf(schema.Of(schema.Double))))
	t.On("array_to_vector", typedFunction(schema.Of(schema.Vector)))
	t.On("from_json from_csv from_xml", func(s *Session, c *eval.Call) eval.Value {
		args := []frame.Expr{columnExpr(c, c.Arg(0, "col"))}
		return s.Run.NewColumn(c, &frame.Call{Name: c.Name, Args: args, Type: typeOf(c, c.Arg(1, "schema")), At: c.At.Span()})
	})
}

func typedFunction(returns schema.Type) func(*Session, *eval.Call) eval.Value {
	return func(s *Session, c *eval.Call) eval.Value {
		return s.Run.NewColumn(c, &frame.UDF{Name: "UDF", Args: []frame.Expr{columnExpr(c, c.Arg(0, "col"))}, Returns: returns})
	}
}

// function calls a member of org.apache.spark.sql.functions, or returns nil.
// If certain is false, only a function that Spark is known to have is taken.
func (r *Run) function(c *eval.Call, certain bool) eval.Value {
	if do := functions[c.Name]; do != nil {
		if c.Bare {
			return nil
		}
		return do(r.TheSession(), c)
	}
	call := &frame.Call{Name: c.Name, At: c.At.Span()}
	if name, ok := distinctFunctions[c.Name]; ok {
		call.Name, call.Distinct = name, true
	} else if name, ok := sqlNames[c.Name]; ok {
		call.Name = name
	}
	known := frame.IsFunction(call.Name) && !words.Capitalised(c.Name)
	if !known && !certain || c.Bare && (job.InPython(c) || !niladic[c.Name]) {
		return nil
	}
	startsWithConstant := !frame.NamesColumn(call.Name, 0, false)
	for i, arg := range inSignatureOrder(c, startsWithConstant) {
		namesColumn := frame.NamesColumn(call.Name, i, job.InPython(c))
		switch arg.(type) {
		case *eval.Map:
		case *eval.Closure, *eval.Builtin:
			call.Args = append(call.Args, r.lambda(c, arg))
		case *eval.List:
			for _, item := range Flatten(c, arg) {
				call.Args = append(call.Args, functionArg(c, item, namesColumn, true))
			}
		default:
			call.Args = append(call.Args, functionArg(c, arg, namesColumn, i == 0 || startsWithConstant))
		}
	}
	return r.NewColumn(c, call)
}

// subjectKeywords are what PySpark calls the column that a function works on.
var subjectKeywords = words.Of(`col col1 column src str date timestamp`)

// inSignatureOrder lists a function's arguments, with its column in its place
// although it is given as a keyword: date_format(format="y", date="day").
func inSignatureOrder(c *eval.Call, startsWithConstant bool) []eval.Value {
	args := c.Values()
	at := slices.IndexFunc(c.Named, func(arg eval.Named) bool { return subjectKeywords[arg.Name.S] })
	place := 0
	if startsWithConstant {
		place = 1
	}
	if at < 0 || place < len(c.Args) || place >= len(args) {
		return args
	}
	args = slices.Clone(args)
	at += len(args) - len(c.Named)
	args[place], args[at] = args[at], args[place]
	return args
}

// niladic are the functions that Scala calls without parentheses.
var niladic = words.Of(`current_date current_timestamp monotonically_increasing_id monotonicallyIncreasingId rand randn
	rank dense_rank row_number percent_rank cume_dist input_file_name spark_partition_id unix_timestamp`)

// functionArg reads an argument. One that is not known is a blind spot where it
// must be a column, and else taken for a constant, as in date_add("day", n).
func functionArg(c *eval.Call, v eval.Value, namesColumn, required bool) frame.Expr {
	if !namesColumn || eval.IsUnknown(v) && !required && !isMany(v) && c.Name != "concat" && c.Name != "coalesce" {
		return valueExpr(c, v)
	}
	return columnExpr(c, v)
}

func isMany(v eval.Value) bool {
	unknown, ok := v.(*eval.Unknown)
	return ok && unknown.Many
}

// lambda turns the function that transform or filter takes into an expression.
func (r *Run) lambda(c *eval.Call, fn eval.Value) frame.Expr {
	count := 1
	if closure, ok := fn.(*eval.Closure); ok {
		count = len(closure.Decl.Params)
	}
	lambda := &frame.Lambda{}
	var args []eval.Value
	for i := range count {
		name := fmt.Sprintf("lambda_%d_%d", c.At.Start, i)
		lambda.Params = append(lambda.Params, name)
		args = append(args, &column{r, frame.Exactly(frame.Name{Text: name}), 1})
	}
	lambda.Body = requiredExpr(c, c.Apply(fn, args...))
	return lambda
}
