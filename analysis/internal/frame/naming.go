package frame

import (
	"strings"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/schema"
)

// namer spells the names that Spark gives to results without an alias.
type namer struct {
	strings.Builder
	// scope, if set, tells a qualifier from a struct: sum(t.x) is named sum(x),
	// but sum(s.x) keeps its dot.
	scope *Scope
	// guessed says that Spark may spell the name otherwise, and unknown that a
	// part of it cannot be read at all.
	guessed, unknown bool
}

// AutoName is the name that Spark gives an expression's result, such as avg(x).
func AutoName(x Expr) string { return (&namer{}).name(x) }

func (n *namer) name(x Expr) string {
	switch x := x.(type) {
	case *Alias:
		return x.Names[0]
	case *Ref:
		return x.Parts[len(x.Parts)-1].Text
	case *Order:
		return n.name(x.X)
	case *Cast:
		if keepsName(x.X) {
			return n.name(x.X)
		}
	}
	x.spell(n)
	return n.String()
}

func keepsName(x Expr) bool {
	switch x := x.(type) {
	case *Ref, *Alias:
		return true
	case *Cast:
		return keepsName(x.X)
	}
	return false
}

// format writes a pattern, with an expression in place of each "_".
func (n *namer) format(pattern string, exprs ...Expr) {
	for _, x := range exprs {
		before, after, _ := strings.Cut(pattern, "_")
		n.WriteString(before)
		x.spell(n)
		pattern = after
	}
	n.WriteString(pattern)
}

func (n *namer) list(exprs []Expr) {
	for i, x := range exprs {
		if i > 0 {
			n.WriteString(", ")
		}
		x.spell(n)
	}
}

func (x *Ref) spell(n *namer) {
	parts := x.Parts
	if n.scope != nil && len(parts) > 1 {
		parts = parts[n.scope.op.qualifierLength(n.scope.frame, parts):]
	}
	n.WriteString(joinNames(parts))
}

func (x *Star) spell(n *namer) {
	n.guessed = true
	n.WriteString("*")
}

func (x *Literal) spell(n *namer) {
	n.guessed = n.guessed || x.Type.Kind == schema.Interval || !x.Type.Known()
	n.WriteString(x.Text)
}

func (x *Alias) spell(n *namer) {
	n.format("_ AS ", x.X)
	n.WriteString(x.Names[0])
}

func (x *Cast) spell(n *namer) {
	if x.Try {
		n.WriteString("TRY_")
	}
	n.format("CAST(_ AS ", x.X)
	n.WriteString(strings.ToUpper(x.To.String()) + ")")
}

func (x *Case) spell(n *namer) {
	n.WriteString("CASE")
	for _, branch := range x.Branches {
		n.format(" WHEN _ THEN _", branch.If, branch.Then)
	}
	if x.Else != nil {
		n.format(" ELSE _", x.Else)
	}
	n.WriteString(" END")
}

func (x *Field) spell(n *namer) {
	n.format("_.", x.X)
	n.WriteString(x.Name.Text)
}

func (x *Index) spell(n *namer) {
	// Of a struct, r['u'] is named r.u.
	if key, ok := x.Key.(*Literal); ok && n.scope != nil && key.Type.Kind == schema.String && n.scope.kindOf(x.X) == schema.Struct {
		n.format("_._", x.X, key)
		return
	}
	n.format("_[_]", x.X, x.Key)
}

// kindOf is the kind of the column that x names, if it names one.
func (s *Scope) kindOf(x Expr) schema.Kind {
	if ref, ok := x.(*Ref); ok {
		if found := s.op.findKnown(s.frame, ref.Parts); found.attr != nil && found.at == len(ref.Parts)-1 {
			return found.attr.Type.Kind
		}
	}
	return schema.Unknown
}

func (x *Window) spell(n *namer) {
	n.guessed = true
	n.format("_ OVER (", x.X)
	if len(x.PartitionBy) > 0 {
		n.WriteString("PARTITION BY ")
		n.list(x.PartitionBy)
	}
	if len(x.PartitionBy) > 0 && len(x.OrderBy) > 0 {
		n.WriteString(" ")
	}
	if len(x.OrderBy) > 0 {
		n.WriteString("ORDER BY ")
		n.list(x.OrderBy)
	}
	n.WriteString(")")
}

func (x *Order) spell(n *namer) {
	if x.Descending {
		n.format("_ DESC NULLS LAST", x.X)
	} else {
		n.format("_ ASC NULLS FIRST", x.X)
	}
}

func (x *Lambda) spell(n *namer) {
	n.guessed = true
	n.format("lambdafunction(_)", x.Body)
}

func (x *UDF) spell(n *namer) {
	n.guessed = true
	if x.Name == "" {
		n.WriteString("UDF")
	}
	n.WriteString(x.Name + "(")
	n.list(x.Args)
	n.WriteString(")")
}

func (x *Subquery) spell(n *namer) {
	n.guessed = true
	n.WriteString("scalarsubquery()")
}

func (x *Unknown) spell(n *namer) {
	n.unknown = true
	n.WriteString("?")
}

// spellings are the calls that are not written name(arguments).
var spellings = map[string]string{
	"+": "(_ + _)", "-": "(_ - _)", "*": "(_ * _)", "/": "(_ / _)", "%": "(_ % _)", "div": "(_ div _)",
	"&": "(_ & _)", "|": "(_ | _)", "^": "(_ ^ _)", "~": "~_", "negative": "(- _)", "positive": "(+ _)",
	"=": "(_ = _)", "!=": "(NOT (_ = _))", "<=>": "(_ <=> _)",
	"<": "(_ < _)", "<=": "(_ <= _)", ">": "(_ > _)", ">=": "(_ >= _)",
	"and": "(_ AND _)", "or": "(_ OR _)", "not": "(NOT _)",
	"isnull": "(_ IS NULL)", "isnotnull": "(_ IS NOT NULL)", "like": "_ LIKE _", "if": "(IF(_, _, _))",
}

func (x *Call) spell(n *namer) {
	name := strings.ToLower(x.Name)
	if pattern, ok := spellings[name]; ok && strings.Count(pattern, "_") == len(x.Args) {
		n.format(pattern, x.Args...)
		return
	}
	if name == "in" && len(x.Args) > 0 {
		n.format("(_ IN (", x.Args[0])
		n.list(x.Args[1:])
		n.WriteString("))")
		return
	}
	if countsRows(x) {
		n.WriteString("count(1)")
		return
	}
	fn := functions[name]
	n.guessed = n.guessed || fn == nil || fn.traits&plainName == 0 || len(x.Also) > 0
	if upperCased[name] {
		name = strings.ToUpper(name)
	}
	n.WriteString(name + "(")
	if x.Distinct {
		n.WriteString("DISTINCT ")
	}
	n.list(x.Args)
	if (name == "round" || name == "bround") && len(x.Args) == 1 {
		n.WriteString(", 0")
	}
	n.WriteString(")")
	if len(x.Also) > 0 {
		n.WriteString(elided)
	}
}

// elided stands for the clauses after a call, such as FILTER (WHERE …).
const elided = " …"

// abridged reports whether a guessed name leaves out a part of its expression: a
// value that is not known, a window's frame or a clause.
func abridged(name string) bool {
	return strings.Contains(name, "?") || strings.Contains(name, " OVER (") || strings.Contains(name, elided)
}

// countsRows reports whether the call is count(*), which reads no column.
func countsRows(x *Call) bool {
	if len(x.Args) != 1 || x.Distinct || !strings.EqualFold(x.Name, "count") {
		return false
	}
	star, ok := x.Args[0].(*Star)
	return ok && len(star.Qualifier) == 0
}

var upperCased = words.Of("acos acosh asin asinh atan atan2 atanh cbrt ceil cos cosh cot csc degrees exp expm1 floor hypot " +
	"log10 log1p log2 power radians sec signum sin sinh sqrt tan tanh rlike")
