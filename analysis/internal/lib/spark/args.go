package spark

import (
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/sql"
	"faultline/analysis/span"
)

// Flatten lists values with the lists among them opened. A list's unknown rest
// becomes one unknown value.
func Flatten(c *eval.Call, values ...eval.Value) []eval.Value {
	const depth = 4
	flat := make([]eval.Value, 0, len(values))
	var add func(v eval.Value, left int)
	add = func(v eval.Value, left int) {
		list, ok := c.M.Decide(v).(*eval.List)
		if !ok || left == 0 || len(flat) > eval.MaxItems {
			if v != nil && v != (eval.Null{}) {
				flat = append(flat, c.M.EnumText(c.M.Decide(v)))
			}
			return
		}
		items, rest := c.M.Items(list)
		flat = slices.Grow(flat, len(items))
		for _, item := range items {
			add(item, left-1)
		}
		if rest != nil {
			flat = append(flat, rest)
		}
	}
	for _, v := range values {
		add(v, depth)
	}
	c.M.Spend(len(flat)/4, c.At)
	return flat
}

// NameOf reads a column's name from a string that has no holes.
func NameOf(v eval.Value) (frame.Name, bool) {
	s, ok := v.(eval.Str)
	if !ok || !s.Known() {
		return frame.Name{}, false
	}
	at, exact := s.Locate(0, len(s.S))
	return frame.Name{Text: s.S, At: at.Span(), Literal: exact, Carried: s.IsCarried(0, len(s.S))}, true
}

// NamesOf reads the column names among values. unknown stands for the others.
func NamesOf(c *eval.Call, values ...eval.Value) (names []frame.Name, unknown *eval.Unknown) {
	flat := Flatten(c, values...)
	for _, v := range flat {
		if name, ok := NameOf(v); ok {
			names = append(slices.Grow(names, len(flat)-len(names)), name)
		} else if unknown == nil {
			unknown = c.M.Why(v, c.Whole)
		}
	}
	return names, unknown
}

// TextsOf gives the names without their places.
func TextsOf(names []frame.Name) []string {
	texts := make([]string, len(names))
	for i, name := range names {
		texts[i] = name.Text
	}
	return texts
}

// Blind reports that a step depends on a value that is not known.
func Blind(op *frame.Op, why *eval.Unknown) {
	if why != nil {
		op.Depends(unknownOf(why))
	}
}

// OpenColumns marks the unknown rest of an open frame's columns. What keeps the
// frame open has its own finding.
const OpenColumns = "the columns of an open frame"

// Because says why a value is not known, as the reason of a blind spot.
func Because(why *eval.Unknown) string {
	subject := "a value"
	if why.Label != "" {
		subject = why.Label
	}
	if why.Reason == "" {
		return subject + " is not known"
	}
	return subject + " is not known: " + why.Reason
}

// unknownOf is the expression that stands for a value which is not known, and is made of args.
func unknownOf(why *eval.Unknown, args ...frame.Expr) *frame.Unknown {
	return &frame.Unknown{
		Reason: Because(why), At: why.At.Span(), Args: args,
		FromOpenFrame: why.Reason == eval.PartlyListed, OtherColumns: why.Maker == OpenColumns,
	}
}

func unknownExpr(c *eval.Call, v eval.Value) frame.Expr { return unknownOf(c.M.Why(v, c.Whole)) }

// SqlText hands a string to the SQL parser, with the way back to its literals.
func SqlText(s eval.Str, fallback ir.Pos) sql.Text {
	return sql.Text{Value: s.S, Place: func(start, end int) (span.Span, bool) {
		at, exact := s.Locate(max(0, start), min(end, len(s.S)))
		if at.Src == nil {
			return fallback.Span(), false
		}
		return at.Span(), exact
	}}
}

// Truthy reads a switch, given as a boolean or as text.
func Truthy(v eval.Value) bool {
	s, _ := eval.KnownString(v)
	return v == eval.Bool(true) || strings.EqualFold(s, "true")
}

// Display spells a plain value for an option or a step's parameters.
func Display(c *eval.Call, v eval.Value) (text string, known bool) {
	switch v := c.M.Decide(v).(type) {
	case eval.Str:
		return v.Symbolic(), v.Known()
	case eval.Bool:
		if v {
			return "true", true
		}
		return "false", true
	case eval.Int, eval.Float:
		return c.M.Text(v, c.At).S, true
	case *eval.List:
		var parts []string
		known = true
		for _, item := range Flatten(c, v) {
			if _, nested := item.(*eval.List); nested {
				continue
			}
			part, sure := Display(c, item)
			parts, known = append(parts, part), known && sure
		}
		return strings.Join(parts, ", "), known
	}
	return "?", false
}

// EntriesOf lists a map's entries, or the pairs in a list of them.
func EntriesOf(c *eval.Call, values ...eval.Value) (keys, items []eval.Value, rest *eval.Unknown) {
	for _, v := range values {
		switch v := c.M.Decide(v).(type) {
		case *eval.Map:
			k, i, r := c.M.Entries(v)
			keys, items = append(keys, k...), append(items, i...)
			if r != nil {
				rest = r
			}
		case *eval.List:
			if pair, _ := c.M.Items(v); v.Kind == ir.Tuple && len(pair) == 2 {
				keys, items = append(keys, pair[0]), append(items, pair[1])
				continue
			}
			rest = c.M.Why(v, c.Whole)
		case nil:
		default:
			rest = c.M.Why(v, c.Whole)
		}
	}
	return keys, items, rest
}

// IsFunction reports whether a value can be called.
func IsFunction(v eval.Value) bool {
	switch v.(type) {
	case *eval.Closure, *eval.Builtin:
		return true
	}
	return false
}

// callback applies a function, or an instance of one of Java's function interfaces.
func callback(c *eval.Call, fn eval.Value, args ...eval.Value) eval.Value {
	if object, ok := fn.(*eval.Object); ok && c.M.Member(object, "call") != nil {
		return c.Invoke(object, "call", args...)
	}
	return c.Apply(fn, args...)
}

// LowerFirst turns InputCol into inputCol.
func LowerFirst(name string) string {
	if name == "" {
		return ""
	}
	return strings.ToLower(name[:1]) + name[1:]
}

// ApplyNamed applies fn to args and to some named arguments.
func ApplyNamed(c *eval.Call, fn eval.Value, args []eval.Value, named []eval.Named) eval.Value {
	return c.Apply(&eval.Builtin{Do: func(inner *eval.Call) eval.Value {
		inner.Named = named
		return c.M.Apply(fn, inner)
	}}, args...)
}

// OrNone takes an argument that was not given for null.
func OrNone(v eval.Value) eval.Value {
	if v == nil {
		return eval.Null{}
	}
	return v
}

// PlaceOf is where a string is written, or else the call that takes it.
func PlaceOf(v eval.Value, fallback ir.Pos) ir.Pos {
	if s, ok := v.(eval.Str); ok {
		if at, _ := s.Locate(0, len(s.S)); at.Src != nil {
			return at
		}
	}
	return fallback
}

// PathText spells a path for the catalog, which must be able to tell a name
// that only run time knows from a file that is called so.
func PathText(c *eval.Call, path eval.Value) string { return c.M.Text(path, c.Whole).Spelt() }

// IsColumnParam reports whether a name is that of a parameter such as inputCol or labelCols.
func IsColumnParam(name string) bool {
	name = strings.TrimSuffix(name, "s")
	return strings.HasSuffix(name, "Col") || strings.HasSuffix(name, "_col")
}

// Lacks reports whether a frame surely has no such column, and no finding has said so yet.
func Lacks(f *frame.Frame, name string, exactCase bool) bool {
	root, _, _ := strings.Cut(strings.Trim(name, "`"), ".")
	return (!f.Open() || f.Lacks(root) && f.Lacks(name)) && !f.Has(strings.Trim(name, "`"), exactCase) && !f.Has(root, exactCase) && !f.HasPlaceholder(name)
}

// OnlySource is the source of a column that is made of just one, or empty.
func OnlySource(attr *frame.Attr) string {
	if len(attr.Origins) == 1 {
		return attr.Origins[0].Node
	}
	return ""
}
