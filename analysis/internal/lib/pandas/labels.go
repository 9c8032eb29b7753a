package pandas

import (
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lib/spark"
)

// columnIndex is df.columns: a list, with the methods of an Index.
type columnIndex struct {
	names []eval.Value
	rest  *eval.Unknown
	// many says that a name stands for several.
	many bool
	// unsure are those of the names that the values may have left out. doubt then stands for them.
	unsure map[eval.Value]bool
	doubt  *eval.Unknown
	// text says that it is the accessor .str.
	text bool
	// from are the rows that it is made of. of is nil unless it has all their names.
	from, of *Rows
}

func (*columnIndex) TypeName() string { return "Index" }

func (t *Rows) columns(c *eval.Call) *columnIndex {
	x := t.labelsOf(c, t.Attrs())
	x.of = t
	return x
}

func (t *Rows) labelsOf(c *eval.Call, attrs []*frame.Attr) *columnIndex {
	x := &columnIndex{from: t, rest: t.run.RestOf(c, t.Frame), many: slices.ContainsFunc(attrs, isMany)}
	for _, attr := range attrs {
		if x.names = append(x.names, eval.Carried(attr.Name)); isUnsure(attr) {
			x.mayLack(c, x.names[len(x.names)-1])
		}
	}
	return x
}

func (x *columnIndex) mayLack(c *eval.Call, names ...eval.Value) {
	if x.doubt == nil {
		x.unsure, x.doubt = map[eval.Value]bool{}, spark.DataValue(c)
	}
	for _, name := range names {
		x.unsure[name] = true
	}
}

// Columns is df.columns.
func (t *Rows) Columns(c *eval.Call) eval.Value { return t.columns(c) }

// Names implements job.Names.
func (x *columnIndex) Names(m *eval.Machine) *eval.List {
	if candidates := x.Candidates(); candidates != nil {
		return m.Some(candidates, x.doubt.At)
	}
	names, rest := x.Iterate(m)
	if x.of != nil {
		return m.Names(names, rest)
	}
	return m.NewList(ir.Sequence, names, rest)
}

// Widen implements eval.Widener, for the names of frames that are not all known.
func (x *columnIndex) Widen(m *eval.Machine, others []eval.Value, why *eval.Unknown) eval.Value {
	lists := []*eval.List{x.Names(m)}
	for _, v := range others {
		other, ok := v.(*columnIndex)
		if !ok || other.text || other.many {
			return nil
		}
		lists = append(lists, other.Names(m))
	}
	names, rest := m.EitherListing(lists, why)
	if rest == nil || x.text || x.many {
		return nil
	}
	return &columnIndex{from: x.from, names: names, rest: rest}
}

// Candidates implements eval.Subset.
func (x *columnIndex) Candidates() []eval.Candidate {
	if x.doubt == nil || x.rest != nil {
		return nil
	}
	candidates, _ := eval.CandidatesOf(x.names, true)
	for i := range candidates {
		candidates[i].Unsure = x.unsure[x.names[i]]
	}
	return candidates
}

func (x *columnIndex) list(c *eval.Call) *eval.List { return x.Names(c.M) }

func (x *columnIndex) with(names []eval.Value) *columnIndex {
	return &columnIndex{from: x.from, names: names, rest: x.rest, many: x.many, unsure: x.unsure, doubt: x.doubt}
}

// Iterate implements eval.Iterable.
func (x *columnIndex) Iterate(*eval.Machine) ([]eval.Value, *eval.Unknown) {
	if x.doubt == nil || x.rest != nil {
		return x.names, x.rest
	}
	return slices.DeleteFunc(slices.Clone(x.names), func(name eval.Value) bool { return x.unsure[name] }), x.doubt
}

// Length implements eval.Tabular.
func (x *columnIndex) Length(c *eval.Call) eval.Value {
	if x.rest == nil && (x.doubt != nil || x.many) {
		return spark.DataValue(c)
	}
	return c.M.Len(x.list(c), c.Whole)
}

// Print implements eval.Tabular.
func (*columnIndex) Print(*eval.Call) {}

// Invoke implements eval.Native.
func (x *columnIndex) Invoke(c *eval.Call) (eval.Value, bool) {
	others := func() (func(eval.Value) bool, *eval.Unknown) {
		names, unknown := Names(c, c.Arg(0, "other", "labels", "values"))
		return func(v eval.Value) bool { return slices.Contains(spark.TextsOf(names), textOr(v, "")) }, unknown
	}
	if own, other, ok := operands(c, x); ok {
		return x.with(own.pairwise(c, other)), true
	}
	switch {
	case c.Name == "in" && c.Args[1] == eval.Value(x):
		if x.leavesOpen(c.Args[0]) {
			return spark.DataValue(c), true
		}
		return c.M.Operate("in", c.Whole, c.Args[0], x.list(c)), true
	case x.text && c.Operator && (c.Name != "[]" || c.Args[0] != eval.Value(x)):
		return nil, false
	case x.text:
		return x.each(func(name eval.Value) eval.Value { return textMethod(c, name) }), true
	case c.Name == "[]" && c.Args[0] == eval.Value(x):
		return x.pick(c, c.Args[1]), true
	case c.Name == "==" || c.Name == "!=" || c.Name == "+" && len(c.Args) == 2:
		return x.each(func(name eval.Value) eval.Value {
			args := slices.Clone(c.Args)
			args[slices.Index(args, eval.Value(x))] = name
			return c.M.Operate(c.Name, c.Whole, args...)
		}), true
	case c.Name == "~":
		return x.each(func(v eval.Value) eval.Value { return c.M.Not(v, c.Whole) }), true
	case c.Operator:
		return nil, false
	case c.Name == "empty" && x.rest != nil:
		return c.M.Not(x.list(c), c.Whole), true
	case schemaTests[c.Name]:
		own, _ := listingOf(c, x)
		return own.test(c), true
	}
	switch c.Name {
	case "tolist", "to_list":
		return x.list(c), true
	case "values", "array", "to_numpy", "copy", "astype", "unique", "to_series", "to_flat_index", "ravel":
		return x, true
	case "str":
		accessor := x.with(x.names)
		accessor.text = true
		return accessor, true
	case "size":
		return x.Length(c), true
	case "map":
		return x.each(func(name eval.Value) eval.Value { return c.Apply(c.Arg(0, "mapper"), name) }), true
	case "get_loc":
		return c.Invoke(x.list(c), "index", c.Arg(0, "key")), true
	case "isin", "drop", "difference", "intersection":
		has, unknown := others()
		if other, isIndex := c.Arg(0, "other").(*columnIndex); unknown != nil && isIndex && (c.Name == "difference" || c.Name == "intersection") {
			names, rest := c.M.Iterate(c.Invoke(x.list(c), c.Name, other.list(c)), c.Whole)
			return &columnIndex{from: x.from, names: names, rest: rest, many: x.many}, true
		} else if unknown != nil {
			return unknown, true
		}
		if c.Name == "drop" && x.of != nil && !IsWord(c.Arg(1, "errors"), "ignore") {
			x.of.run.Guard(c, func() eval.Value { return x.of.run.Wrap(c, x.of.dropColumns(c, c.Arg(0, "labels"), false)) })
		}
		if c.Name == "isin" {
			return x.each(func(name eval.Value) eval.Value { return eval.Bool(has(name)) }), true
		}
		names := slices.DeleteFunc(slices.Clone(x.names), func(name eval.Value) bool { return has(name) != (c.Name == "intersection") })
		if c.Name == "difference" && !isOff(c.Arg(1, "sort")) {
			names = sortedNames(names)
		}
		return x.with(names), true
	}
	return c.Unknown("this member of an Index is not followed"), true
}

func sortedNames(names []eval.Value) []eval.Value {
	return slices.SortedFunc(slices.Values(names), func(a, b eval.Value) int { return strings.Compare(textOr(a, ""), textOr(b, "")) })
}

// leavesOpen reports whether the data decides if a name is among them.
func (x *columnIndex) leavesOpen(name eval.Value) bool {
	if text, known := eval.KnownString(name); known && x.of != nil {
		attr := x.of.find(text)
		return attr != nil && attr.Name != text
	}
	return x.many && !slices.ContainsFunc(x.names, func(v eval.Value) bool { return IsWord(name, textOr(v, "")) })
}

func (x *columnIndex) each(do func(eval.Value) eval.Value) *columnIndex {
	names := make([]eval.Value, len(x.names))
	for i, name := range x.names {
		names[i] = do(name)
	}
	out := x.with(names)
	out.unsure = map[eval.Value]bool{}
	for i, name := range names {
		out.unsure[name] = x.unsure[x.names[i]]
	}
	return out
}

// textMethod is a method of the accessor .str on one name.
func textMethod(c *eval.Call, name eval.Value) eval.Value {
	re := func(function string, args ...eval.Value) eval.Value {
		return c.Apply(&eval.Ref{Path: "re." + function, Imported: true, At: c.At}, args...)
	}
	switch {
	case c.Operator:
		return c.M.Operate(c.Name, c.Whole, append([]eval.Value{name}, c.Args[1:]...)...)
	case c.Name == "replace" && isOn(c.Arg(-1, "regex")):
		return re("sub", spark.OrNone(c.Arg(0, "pat")), spark.OrNone(c.Arg(1, "repl")), name)
	case c.Name == "contains" && c.Arg(1, "case") == nil:
		return c.M.Not(c.M.Not(re("search", spark.OrNone(c.Arg(0, "pat")), name), c.Whole), c.Whole)
	case c.Name == "match":
		return c.M.Not(c.M.Not(re("match", spark.OrNone(c.Arg(0, "pat")), name), c.Whole), c.Whole)
	}
	return c.Invoke(name, c.Name, c.Args...)
}

// flagsOf reads a mask over some columns.
func flagsOf(c *eval.Call, v eval.Value, count int) (flags []bool, ok bool) {
	var items []eval.Value
	switch v := v.(type) {
	case *columnIndex:
		items = v.names
	case *perColumn:
		items = v.values
	case *eval.List:
		items, _ = c.M.Items(v)
	}
	for _, item := range items {
		flag, known := c.M.Decide(item).(eval.Bool)
		if !known {
			return nil, false
		}
		flags = append(flags, bool(flag))
	}
	return flags, len(flags) == count && count > 0
}

func flagged[T any](all []T, flags []bool) (some []T) {
	for i, flag := range flags {
		if flag {
			some = append(some, all[i])
		}
	}
	return some
}

func (x *columnIndex) pick(c *eval.Call, key eval.Value) eval.Value {
	if flags, ok := flagsOf(c, key, len(x.names)); ok {
		return x.with(flagged(x.names, flags))
	}
	if position, isNumber := key.(eval.Int); isNumber && x.many {
		return x.at(c, int(position))
	}
	if x.rest == nil && (picksByValues(key) || (x.doubt != nil || x.many) && isSlice(key)) {
		some := &columnIndex{from: x.from, names: x.names, many: x.many}
		some.mayLack(c, x.names...)
		return some
	}
	if _, isList := key.(*eval.List); isList {
		var names []eval.Value
		for _, position := range spark.Flatten(c, key) {
			names = append(names, c.M.Operate("[]", c.Whole, x.list(c), position))
		}
		return &columnIndex{from: x.from, names: names}
	}
	v := c.M.Operate("[]", c.Whole, x.list(c), key)
	if list, ok := v.(*eval.List); ok {
		names, rest := c.M.Items(list)
		return &columnIndex{from: x.from, names: names, rest: rest, many: x.many}
	}
	return v
}

// at is the name at a position, where some stand for several.
func (x *columnIndex) at(c *eval.Call, position int) eval.Value {
	names := slices.Clone(x.names)
	if position < 0 {
		slices.Reverse(names)
		position = -position - 1
	}
	star := slices.IndexFunc(names, func(name eval.Value) bool { return strings.HasSuffix(textOr(name, ""), job.Star) })
	switch {
	case x.rest != nil || x.doubt != nil || position >= len(names) && star < 0:
	case star < 0 || position < star:
		return names[position]
	case position == star || len(names) == 1:
		// It is one of those that the name stands for.
		return eval.Carried(strings.TrimSuffix(textOr(names[star], ""), job.Star) + "?")
	}
	return spark.DataValue(c)
}
