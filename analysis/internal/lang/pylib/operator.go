package pylib

import (
	"math"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/python"
)

// operate applies an operator, or returns nil to leave it to the evaluator.
func operate(c *eval.Call) eval.Value {
	a := c.Args[0]
	switch c.Name {
	case "iterate":
		return iterate(c, a)
	case python.OpSlice:
		return sliceOf(c.Args)
	case python.OpFormat:
		return formatValue(c, a, text(c, c.Arg(1)).S, text(c, c.Arg(2)))
	case python.OpDict:
		return newDict(c)
	case python.OpEnter:
		return or(objectOperator(c), a)
	case python.OpForget:
		forget(c, a)
		return eval.Null{}
	}
	if v := objectOperator(c); v != nil || len(c.Args) < 2 {
		return v
	}
	b := c.Args[1]
	if plain, ok := strings.CutSuffix(c.Name, "="); ok && slices.Contains(inPlace, plain) {
		return update(c, plain, a, b)
	}
	switch c.Name {
	case "[]":
		return index(c, a, b)
	case "[]=":
		return setIndex(c, a, b, c.Arg(2))
	case python.OpDelete:
		return deleteIndex(c, a, b)
	case "==", "!=":
		equal, sure := equalDicts(c, a, b)
		return verdict(equal == (c.Name == "=="), sure)
	}
	return binary(c, a, b)
}

var inPlace = strings.Fields("+ - * / // % ** & | ^ << >> @")

// update is += and its kin, which change a list, a set or a dict for all who hold it.
func update(c *eval.Call, operator string, a, b eval.Value) eval.Value {
	target, isList := a.(*eval.List)
	if isList && target.Kind == ir.Sequence && operator == "+" {
		c.M.Extend(target, b, c.Whole)
		return a
	}
	if entries, ok := a.(*eval.Map); ok && operator == "|" {
		merge(c, entries, b)
		return a
	}
	result := c.M.Operate(operator, c.Whole, a, b)
	if !isList || target.Kind == ir.Tuple {
		return result
	}
	items, rest := each(c, result)
	c.M.SetItems(target, items, rest)
	return a
}

func binary(c *eval.Call, a, b eval.Value) eval.Value {
	if s, ok := a.(eval.Str); ok && c.Name == "%" {
		return percent(c, s, b)
	}
	if entries, ok := a.(*eval.Map); ok && c.Name == "|" {
		both := copyDict(c, entries)
		merge(c, both, b)
		return both
	}
	left, leftList := a.(*eval.List)
	right, rightList := b.(*eval.List)
	_, leftText := a.(eval.Str)
	_, rightText := b.(eval.Str)
	switch {
	case c.Name == "*" && (leftList || leftText):
		return repeat(c, a, b)
	case c.Name == "*" && (rightList || rightText):
		return repeat(c, b, a)
	case c.Name == "/" && rightText && eval.IsUnknown(a):
		return newPath(c) // Only a path is divided by a string.
	case c.Name == "+" && leftList:
		return joinLists(c, left.Kind, a, b)
	case c.Name == "+" && rightList:
		return joinLists(c, right.Kind, a, b)
	case leftList && (rightList || left.Kind == ir.Set):
		return listOperator(c, left, b)
	}
	return arithmetic(c.Name, a, b)
}

func joinLists(c *eval.Call, kind ir.ListKind, parts ...eval.Value) eval.Value {
	out := c.M.NewList(kind, nil, nil)
	for _, part := range parts {
		c.M.Extend(out, part, c.Whole)
	}
	return out
}

// listOperator treats a list as a set where only a set would do, since a dict's keys are a list here.
func listOperator(c *eval.Call, a *eval.List, b eval.Value) eval.Value {
	if combine, ok := setOperators[c.Name]; ok {
		return combine(c, a, b)
	}
	if c.Name[0] != '<' && c.Name[0] != '>' {
		return nil
	}
	if a.Kind == ir.Set {
		return compareSets(c, a, b)
	}
	result, ok := order(c, a, b, maxNesting)
	return verdict(result < 0 && c.Name[0] == '<' || result > 0 && c.Name[0] == '>' || result == 0 && len(c.Name) == 2, ok)
}

func repeat(c *eval.Call, of, count eval.Value) eval.Value {
	times, ok := whole(count, 0)
	times = max(times, 0)
	if s, isText := of.(eval.Str); isText {
		if !ok || times > maxRange || !c.M.Spend(times*(len(s.S)/64+1), c.Whole) {
			return vague(c)
		}
		return eval.Concat(slices.Repeat([]eval.Str{s}, times)...)
	}
	items, rest := each(c, of)
	kind := of.(*eval.List).Kind
	if !ok || times > maxRange || times*len(items) > eval.MaxItems {
		return c.M.NewList(kind, nil, vague(c))
	}
	return c.M.NewList(kind, slices.Repeat(items, times), rest)
}

// arithmetic holds what Python does otherwise than the evaluator.
func arithmetic(operator string, a, b eval.Value) eval.Value {
	x, leftNumber := number(a)
	y, rightNumber := number(b)
	if !leftNumber || !rightNumber {
		return nil
	}
	var result float64
	switch operator {
	case "+":
		result = x + y
	case "*":
		result = x * y
	case "/":
		return eval.Float(x / y)
	case "//":
		result = math.Floor(x / y)
	case "%":
		result = x - y*math.Floor(x/y)
	case "**":
		result = math.Pow(x, y)
	case "<<":
		result = x * math.Pow(2, y)
	case ">>":
		result = math.Floor(x / math.Pow(2, y))
	default:
		return nil
	}
	_, leftFloat := a.(eval.Float)
	_, rightFloat := b.(eval.Float)
	if leftFloat || rightFloat || operator == "**" && y < 0 {
		return eval.Float(result)
	}
	return or(fromFloat(result), &eval.Unknown{Reason: "the number is too large"})
}

// iterate lists what a loop sees in a value that is no collection.
func iterate(c *eval.Call, v eval.Value) eval.Value {
	switch v := v.(type) {
	case eval.Str:
		if v.Known() && len(v.S) <= maxRange {
			return c.M.Seq(characters(v)...)
		}
	case *eval.Class:
		if len(v.Decl.Constants) > 0 {
			return c.M.Seq(c.M.Constants(v)...)
		}
	case *eval.Object:
		if items, ok := dunder(c, v, "__iter__").(*eval.List); ok {
			return items
		}
		if v.Class.Decl.Record {
			return c.M.Tuple(c.M.RecordValues(v)...)
		}
	}
	return nil
}

// forget makes the content of a list or a dict unknown, after something that may have changed it.
func forget(c *eval.Call, v eval.Value) {
	why := c.Unknown(c.Whole.Brief() + " may change it")
	switch v := v.(type) {
	case *eval.List:
		if v.Kind != ir.Tuple {
			c.M.SetItems(v, nil, why)
		}
	case *eval.Map:
		c.M.SetEntries(v, nil, nil, why)
	}
}

// operatorFunctions is the module operator.
func operatorFunctions() map[string]function {
	table := map[string]function{
		"operator.itemgetter": getter(func(c *eval.Call, key, of eval.Value) eval.Value { return c.M.Operate("[]", c.Whole, of, key) }),
		"operator.methodcaller": func(made *eval.Call) eval.Value {
			name, ok := known(made.Arg(0))
			if !ok {
				return nil
			}
			return &eval.Builtin{Name: name.S, Do: func(c *eval.Call) eval.Value {
				return c.Forward(orNone(c, 0), &eval.Call{Name: name.S, Args: made.Args[1:], Named: made.Named})
			}}
		},
		"operator.attrgetter": getter(func(c *eval.Call, name, of eval.Value) eval.Value {
			for part := range strings.SplitSeq(text(c, name).S, ".") {
				of = attribute(c, of, part)
			}
			return of
		}),
	}
	for name, symbol := range map[string]string{
		"add": "+", "concat": "+", "iadd": "+=", "iconcat": "+=", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%", "pow": "**",
		"and_": "&", "or_": "|", "xor": "^", "__and__": "&", "__or__": "|", "neg": "neg", "not_": "!", "invert": "~", "getitem": "[]",
		"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">=",
	} {
		table["operator."+name] = func(c *eval.Call) eval.Value { return c.M.Operate(symbol, c.Whole, c.Args...) }
	}
	return table
}

func getter(get func(c *eval.Call, key, of eval.Value) eval.Value) function {
	return func(made *eval.Call) eval.Value {
		return &eval.Builtin{Name: made.Name, Do: func(c *eval.Call) eval.Value {
			values := make([]eval.Value, len(made.Args))
			for i, key := range made.Args {
				values[i] = get(c, key, orNone(c, 0))
			}
			if len(values) == 1 {
				return values[0]
			}
			return c.M.Tuple(values...)
		}}
	}
}
