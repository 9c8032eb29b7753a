package spark

import (
	"slices"
	"strconv"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/sql"
	"faultline/analysis/schema"
)

// column is an expression that is not yet resolved against a frame.
type column struct {
	run  *Run
	expr frame.Expr
	// size counts its nodes, which a loop can double each turn.
	size int
}

// maxExpr bounds the nodes of one expression.
const maxExpr = 200_000

func (*column) TypeName() string { return "Column" }

// Logical implements eval.Logical: `a && b` is an expression like any other.
func (*column) Logical() bool { return true }

// NewColumn wraps an expression that a call has made of its receiver and arguments.
func (r *Run) NewColumn(c *eval.Call, expr frame.Expr) *column {
	size := 1
	for _, v := range Flatten(c, c.Values()...) {
		if part, ok := v.(*column); ok {
			size += part.size
		}
	}
	if size > maxExpr {
		return &column{r, &frame.Unknown{Reason: "the expression grows too large", At: c.At.Span()}, 1}
	}
	return &column{r, expr, size}
}

// columnExpr reads a value where a string names a column.
func columnExpr(c *eval.Call, v eval.Value) frame.Expr {
	if name, ok := NameOf(v); ok {
		return frame.Col(name)
	}
	_, partial := v.(eval.Str)
	_, converted := v.(*eval.Object) // An object is a column by an implicit conversion.
	if partial || converted || eval.IsUnknown(v) {
		return unknownExpr(c, v)
	}
	return valueExpr(c, v)
}

// ColumnExprs reads columns, names and lists of them as expressions.
func ColumnExprs(c *eval.Call, values ...eval.Value) []frame.Expr {
	var exprs []frame.Expr
	for _, v := range Flatten(c, values...) {
		exprs = append(exprs, columnExpr(c, v))
	}
	return exprs
}

// valueExpr reads a value where a string is a constant. So is what is not known,
// unless it is declared a Column or may have been made of one.
func valueExpr(c *eval.Call, v eval.Value) frame.Expr {
	switch v := c.M.Decide(v).(type) {
	case *column:
		return v.expr
	case eval.Str:
		return frame.Lit(v.Symbolic(), schema.String)
	case eval.Int:
		if v != eval.Int(int32(v)) {
			return frame.Lit(strconv.FormatInt(int64(v), 10), schema.Long)
		}
		return frame.Lit(strconv.FormatInt(int64(v), 10), schema.Int)
	case eval.Float:
		return frame.Lit(c.M.Text(v, c.At).S, schema.Double)
	case eval.Bool:
		return frame.Lit(strconv.FormatBool(bool(v)), schema.Boolean)
	case eval.Null, nil:
		return frame.Lit("NULL", schema.Null)
	case *eval.Unknown:
		if mayBeColumn(v) {
			return unknownExpr(c, v)
		}
	case *eval.Choice:
		return unknownExpr(c, v)
	}
	return frame.Lit("?", schema.Unknown)
}

// requiredExpr reads a value that must be a Column.
func requiredExpr(c *eval.Call, v eval.Value) frame.Expr {
	if v == nil || eval.IsUnknown(v) {
		return unknownExpr(c, v)
	}
	return valueExpr(c, v)
}

// ConditionExpr reads a value where a string is SQL.
func ConditionExpr(c *eval.Call, v eval.Value) frame.Expr {
	if s, ok := v.(eval.Str); ok && s.S != eval.Hole {
		return sql.ParseExpr(SqlText(s, c.At))
	}
	if _, ok := v.(eval.Str); ok {
		return unknownExpr(c, v)
	}
	return requiredExpr(c, v)
}

// operators gives the SQL name of each spelling of an operator.
var operators = map[string]string{
	"+": "+", "plus": "+", "-": "-", "minus": "-", "*": "*", "multiply": "*", "/": "/", "divide": "/", "%": "%", "mod": "%", "**": "power",
	"==": "=", "===": "=", "equalTo": "=", "!=": "!=", "=!=": "!=", "!==": "!=", "notEqual": "!=", "<=>": "<=>", "eqNullSafe": "<=>",
	"<": "<", "lt": "<", "<=": "<=", "leq": "<=", ">": ">", "gt": ">", ">=": ">=", "geq": ">=",
	"&": "and", "&&": "and", "and": "and", "__and__": "and", "|": "or", "||": "or", "or": "or", "__or__": "or", "!": "not", "~": "not", "unary_!": "not",
	"neg": "negative", "unary_-": "negative", "bitwiseAND": "&", "bitwiseOR": "|", "bitwiseXOR": "^",
	"isNull": "isnull", "isNotNull": "isnotnull", "isNaN": "isnan", "between": "between", "isin": "in", "isInCollection": "in",
	"like": "like", "ilike": "ilike", "rlike": "rlike", "contains": "contains", "startsWith": "startswith", "startswith": "startswith",
	"endsWith": "endswith", "endswith": "endswith", "substr": "substring", "withField": "withField", "dropFields": "dropFields",
}

var columnMethods = Methods[*column]{}

func init() {
	t := columnMethods
	t.On("alias as name", (*column).alias)
	t.On("cast astype try_cast", (*column).cast)
	t.On("when", (*column).when)
	t.On("otherwise", (*column).otherwise)
	t.On("over", (*column).over)
	t.On("getItem apply []", (*column).item)
	t.On("getField", (*column).field)
	t.On("asc asc_nulls_first asc_nulls_last desc desc_nulls_first desc_nulls_last", func(x *column, c *eval.Call) eval.Value {
		return x.run.NewColumn(c, &frame.Order{X: x.expr, Descending: c.Name[0] == 'd'})
	})
	t.On("outer", func(x *column, c *eval.Call) eval.Value {
		x.run.outer = append(x.run.outer, x.expr)
		return x.run.NewColumn(c, frame.As(&frame.Literal{Text: "outer"}, frame.AutoName(x.expr)))
	})
	t.On("transform", func(x *column, c *eval.Call) eval.Value { return c.Apply(c.Arg(0, "f"), x) })
}

// Invoke implements eval.Native.
func (x *column) Invoke(c *eval.Call) (eval.Value, bool) {
	if isUncalled(c) && noFields[c.Name] {
		return Bound(x, c.Name), true
	}
	if isUncalled(c) && c.Name[0] != '_' {
		// df.address.city
		return x.run.NewColumn(c, &frame.Field{X: x.expr, Name: frame.Name{Text: c.Name, At: c.At.Span(), Literal: true}}), true
	}
	if name, ok := operators[c.Name]; ok {
		return x.operate(name, c)
	}
	if c.Operator && c.Args[0] != eval.Value(x) {
		return nil, false
	}
	if do := columnMethods[c.Name]; do != nil {
		return do(x, c), true
	}
	return nil, false
}

func (x *column) operate(name string, c *eval.Call) (eval.Value, bool) {
	operands := c.Args
	if !c.Operator {
		operands = c.Values()
	}
	if _, text := operands[0].(eval.Str); c.Operator && !job.InPython(c) && (text || c.Name == "==" || c.Name == "!=") {
		// On the JVM these join text and compare references.
		return nil, false
	}
	if _, list := operands[0].(*eval.List); list {
		return nil, false
	}
	call := &frame.Call{Name: name, At: c.At.Span()}
	for _, operand := range operands {
		if _, list := operand.(*eval.List); !list {
			call.Args = append(call.Args, operandExpr(c, name, operand))
			continue
		}
		for _, item := range Flatten(c, operand) {
			call.Args = append(call.Args, valueExpr(c, item))
		}
	}
	return x.run.NewColumn(c, call), true
}

func operandExpr(c *eval.Call, operator string, v eval.Value) frame.Expr {
	if operator == "and" || operator == "or" {
		return requiredExpr(c, v)
	}
	return valueExpr(c, v)
}

func (x *column) alias(c *eval.Call) eval.Value {
	if len(c.Args) == 0 {
		return x
	}
	var names []string
	for _, v := range Flatten(c, c.Args[0]) {
		name, ok := eval.KnownString(v)
		if symbol, isColumn := v.(*column); isColumn {
			name, ok = frame.AutoName(symbol.expr), true
		}
		if !ok {
			return x.run.NewColumn(c, unknownOf(c.M.Why(v, c.Whole), x.expr))
		}
		names = append(names, name)
	}
	if job.InPython(c) {
		more, _ := NamesOf(c, c.Args[1:]...)
		names = append(names, TextsOf(more)...)
	}
	if len(names) == 0 {
		return x
	}
	return x.run.NewColumn(c, &frame.Alias{X: x.expr, Names: names})
}

func (x *column) cast(c *eval.Call) eval.Value {
	return x.run.NewColumn(c, &frame.Cast{X: x.expr, To: typeOf(c, c.Arg(0, "dataType")), Try: c.Name == "try_cast"})
}

func (x *column) when(c *eval.Call) eval.Value {
	var branches []frame.When
	if earlier, ok := x.expr.(*frame.Case); ok {
		branches = append(branches, earlier.Branches...)
	}
	return x.run.NewColumn(c, &frame.Case{Branches: append(branches, whenOf(c))})
}

func whenOf(c *eval.Call) frame.When {
	return frame.When{If: requiredExpr(c, c.Arg(0, "condition")), Then: valueExpr(c, c.Arg(1, "value"))}
}

func (x *column) otherwise(c *eval.Call) eval.Value {
	earlier, ok := x.expr.(*frame.Case)
	if !ok {
		return x
	}
	return x.run.NewColumn(c, &frame.Case{Branches: earlier.Branches, Else: valueExpr(c, c.Arg(0, "value"))})
}

func (x *column) over(c *eval.Call) eval.Value {
	over := &frame.Window{X: x.expr}
	switch spec := c.Arg(0, "window").(type) {
	case *window:
		over.PartitionBy, over.OrderBy, over.Range = spec.partitionBy, spec.orderBy, spec.ranged
	case nil:
	default:
		over.PartitionBy = []frame.Expr{unknownExpr(c, spec)}
	}
	return x.run.NewColumn(c, over)
}

func (x *column) item(c *eval.Call) eval.Value {
	key := c.Arg(len(c.Args)-1, "key")
	if name, ok := NameOf(key); ok {
		return x.run.NewColumn(c, &frame.Field{X: x.expr, Name: name})
	}
	if _, isInt := key.(eval.Int); !isInt && job.InPython(c) && !eval.IsUnknown(key) && key != nil && key.TypeName() != "Column" {
		// A slice takes a part of a string.
		return x.run.NewColumn(c, frame.Fn("substring", x.expr, frame.Lit("?", schema.Int), frame.Lit("?", schema.Int)))
	}
	return x.run.NewColumn(c, &frame.Index{X: x.expr, Key: valueExpr(c, key)})
}

func (x *column) field(c *eval.Call) eval.Value {
	if name, ok := NameOf(c.Arg(0, "name")); ok {
		return x.run.NewColumn(c, &frame.Field{X: x.expr, Name: name})
	}
	return x.run.NewColumn(c, &frame.Index{X: x.expr, Key: unknownExpr(c, c.Arg(0))})
}

// window is a window specification.
type window struct {
	partitionBy, orderBy []frame.Expr
	// ranged says that its frame is a range of numbers.
	ranged bool
}

func (*window) TypeName() string { return "WindowSpec" }

// Invoke implements eval.Native.
func (w *window) Invoke(c *eval.Call) (eval.Value, bool) {
	switch c.Name {
	case "partitionBy":
		return &window{ColumnExprs(c, c.Args...), w.orderBy, w.ranged}, true
	case "orderBy":
		return &window{w.partitionBy, ColumnExprs(c, c.Args...), w.ranged}, true
	case "rangeBetween":
		return &window{w.partitionBy, w.orderBy, slices.ContainsFunc(c.Values(), func(v eval.Value) bool {
			const unbounded = 1 << 62
			offset, ok := v.(eval.Int)
			return ok && offset != 0 && offset > -unbounded && offset < unbounded
		})}, true
	case "rowsBetween", "apply":
		return w, true
	}
	return nil, false
}

// noFields are methods of PySpark's Column, which come before a struct's fields of their names.
var noFields = words.Of(`asc desc asc_nulls_first asc_nulls_last desc_nulls_first desc_nulls_last isNull isNotNull isin between cast alias
	contains startswith endswith like rlike eqNullSafe`)
