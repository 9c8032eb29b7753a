package pandas

import (
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lib/spark"
)

var (
	arithmetic = words.Of(`+ - * / // % ** @`)
	orderings  = words.Of(`< <= > >=`)
	logical    = words.Of(`& | ^ ~`)
	// operatorMethods are the operators by the names of their methods.
	operatorMethods = map[string]string{
		"add": "+", "sub": "-", "subtract": "-", "mul": "*", "multiply": "*", "div": "/", "divide": "/", "truediv": "/", "floordiv": "//",
		"mod": "%", "pow": "**", "eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">=",
	}
)

// symbolOf gives the operator that a call applies to values, without the = of +=, or "".
func symbolOf(c *eval.Call) string {
	switch plain := strings.TrimSuffix(c.Name, "="); {
	case !c.Operator:
		return ""
	case orderings[c.Name], c.Name == "==", c.Name == "!=", c.Name == "neg":
		return c.Name
	case arithmetic[plain], logical[plain]:
		return plain
	}
	return ""
}

// combine applies an operator to two series.
func combine(c *eval.Call, symbol string, a, b *Series) *Series {
	kind, fits := resultOf(symbol, a.Kind, b.Kind)
	if !fits && !a.Category && !b.Category {
		culprit, other := a, b
		if len(a.inputs) == 0 || b.Kind.IsText() && !a.Kind.IsText() && len(b.inputs) > 0 {
			culprit, other = b, a
		}
		what := "the code applies " + symbol + " to a column"
		if other.Kind != Any {
			what += " and " + other.Kind.String()
		}
		return culprit.fails(c, "TypeError", what).becomes(Any, other)
	}
	out := a.becomes(kind, b)
	if len(a.inputs) == 0 {
		out.name, out.Many = b.name, b.Many
	} else if b.name != "" && b.name != a.name {
		out.name = ""
	}
	return out
}

// resultOf gives the kind that an operator makes of two, and whether it takes them.
func resultOf(symbol string, a, b Kind) (result Kind, fits bool) {
	numberWith := func(other func(Kind) bool) bool { return a.IsNumber() && other(b) || b.IsNumber() && other(a) }
	isTime := func(k Kind) bool { return k == Time }
	switch {
	case symbol == "==" || symbol == "!=":
		return Flag, true
	case orderings[symbol]:
		return Flag, !numberWith(Kind.IsText) && !numberWith(isTime)
	case logical[symbol] && (a == Flag || b == Flag):
		return Flag, true
	case a.IsText() || b.IsText():
		return resultOfText(symbol, a, b)
	case numberWith(isTime):
		return Any, false
	case symbol == "-" && a == Time && b == Time:
		return Duration, true
	case !a.IsNumber() || !b.IsNumber():
		return Any, true
	case symbol == "/" || a == Fraction || b == Fraction:
		return Fraction, true
	case a == Flag && b == Flag:
		return Flag, true
	}
	return Whole, true
}

func resultOfText(symbol string, a, b Kind) (result Kind, fits bool) {
	other := a
	if a.IsText() {
		other = b
	}
	switch symbol {
	case "+":
		return Text, other.IsText() || other == Any
	case "*":
		return Text, other == Whole || other == Flag || other == Any
	case "%":
		return Text, a.IsText() || a == Any
	case "/", "-":
		return Any, other == Any && symbol == "/" && b.IsText() || other == Time // A path takes a name.
	}
	return Any, logical[symbol]
}

// operate applies the operator of a call to its operands, whatever they are.
func (r *Run) operate(c *eval.Call, symbol string) *Series {
	a := r.SeriesOf(c, c.Args[0])
	if len(c.Args) > 1 {
		return combine(c, symbol, a, r.SeriesOf(c, c.Args[1]))
	}
	if symbol == "neg" {
		return a.numeric(c, a.Kind)
	}
	return a.becomes(a.Kind)
}

// Scalar hands the program something of a column that only the data tells: a value, a sum, a list.
func (r *Run) Scalar(c *eval.Call, s *Series) *eval.Unknown {
	own := s.named(s.name)
	own.inputs = slices.Clone(s.inputs)
	for i, in := range own.inputs {
		if in.attr != nil || in.name.Text != "" {
			in.recorded = true
			own.inputs[i].taking = in.from.take(c, in.name, in.attr).taking
			own.inputs[i].looked = !in.anyType
		}
	}
	u := spark.DataValue(c)
	r.scalars[u] = own
	return u
}

// pythonText are members that only a string has, and pythonDates those that only a date has.
var (
	pythonText  = words.Of(`lower upper title capitalize strip lstrip rstrip split rsplit splitlines startswith endswith zfill isdigit isalpha`)
	pythonDates = words.Of(`strftime year month day hour minute weekday dayofweek`)
)

// onScalar handles the operators and the members of such a value. It may also be a whole Series, as y[positions] is.
func (r *Run) onScalar(c *eval.Call) (eval.Value, bool) {
	known := func(v eval.Value) *Series {
		u, _ := v.(*eval.Unknown)
		return r.scalars[u]
	}
	if known(c.Recv) == nil && (!c.Operator || !slices.ContainsFunc(c.Args, func(v eval.Value) bool { return known(v) != nil })) {
		return nil, false
	}
	// Under a condition of its own the program may have tested the value's type.
	tested := c.M.Assumes(func(reason string) bool { return reason == spark.DataValue(c).Reason })
	s, symbol := known(c.Recv), symbolOf(c)
	isValue := func(v eval.Value) bool {
		switch v.(type) {
		case *eval.Unknown, eval.Int, eval.Float, eval.Str:
			return true
		}
		return false
	}
	_, spells := c.Recv.(eval.Str)
	switch {
	case symbol != "" && !tested && !spells && !slices.ContainsFunc(c.Args, func(v eval.Value) bool { return !isValue(v) }):
		return r.Guard(c, func() eval.Value { return r.Scalar(c, r.operate(c, symbol)) })
	case s == nil || c.Operator:
		return nil, false
	case !tested && (pythonText[c.Name] && s.Kind != Any && !s.Kind.IsText() || pythonDates[c.Name] && s.Kind != Any && s.Kind != Time):
		return r.Guard(c, func() eval.Value {
			return r.Scalar(c, s.fails(c, "AttributeError", "the code takes "+c.Name+" of a value"))
		})
	case seriesMethods[c.Name] != nil && (!c.Bare || seriesProperties[c.Name]) && c.Name != "replace" && c.Name != "count" && c.Name != "get":
		v, ok := s.Invoke(c)
		if result, isSeries := v.(*Series); isSeries {
			return r.Scalar(c, result), true
		}
		return v, ok
	}
	return r.Scalar(c, s.becomes(Any)), true
}
