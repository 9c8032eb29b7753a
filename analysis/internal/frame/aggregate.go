package frame

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// Grouping is what groupBy, cube or rollup was given, with any pivot after it.
type Grouping struct {
	Keys  []Expr
	Pivot Expr
	// Values name the pivot's columns. Without them the data decides, and the
	// result is open.
	Values []string
	// Aliased says that some of Values are names for other values.
	Aliased bool
	// Quoted says that they are strings.
	Quoted bool
}

// Aggregate is agg: the keys, then the aggregates.
func (op *Op) Aggregate(f *Frame, by Grouping, aggregates ...Expr) *Frame {
	s := op.scope(f, lineage.UseGroup)
	p := s.projectAll(by.Keys)
	s.use = lineage.UseValue
	if by.Pivot == nil {
		p.add(s.projectAll(aggregates))
	} else {
		p.add(s.pivot(by, aggregates))
	}
	out := s.result(p)
	out.ungrouped, out.hidden = f, nil
	return out
}

func (s *Scope) pivot(by Grouping, aggregates []Expr) projection {
	s.inputs = nil
	s.use = lineage.UseGroup
	column := s.operand(by.Pivot)
	if !by.Aliased {
		s.requireValues(column, by.Values, by.Quoted)
	}
	if by.Values == nil {
		s.op.goesByValues(column, "names its columns after")
	}
	s.use = lineage.UseValue
	pivot := slices.Clip(s.inputs)
	cells := make([]Value, len(aggregates))
	for i, x := range aggregates {
		s.inputs = pivot
		cells[i].Type = x.eval(s)
		cells[i].inputs = s.inputs
	}
	if by.Values == nil {
		return projection{passthroughs: []passthrough{s.op.openPassthrough()}}
	}
	var p projection
	for _, value := range by.Values {
		for i, x := range aggregates {
			name := value
			if len(aggregates) > 1 {
				name += "_" + AutoName(x)
			}
			p.attrs = append(p.attrs, s.op.compute(name, cells[i].Type, cells[i].inputs))
		}
	}
	return p
}

// requireValues reports a pivot whose column cannot hold the text that it lists.
func (s *Scope) requireValues(column operand, values []string, quoted bool) {
	s.op.requireOrder(column)
	for _, value := range values {
		_, err := strconv.ParseFloat(value, 64)
		text := err != nil && !strings.HasPrefix(value, "{") && !slices.Contains([]string{"true", "false", "null"}, strings.ToLower(value))
		isFlag := strings.EqualFold(value, "true") || strings.EqualFold(value, "false")
		unparsed := text && (column.typ.Numeric() || column.typ.Kind == schema.Boolean) || isFlag && quoted && column.typ.Numeric() ||
			temporal(column.typ) && (isFlag || text && (value == "" || value[0] > '9'))
		if text && nested(column.typ) || s.op.Settings().ANSI && unparsed {
			s.op.wrongType(column.culprit, column.place(), "CAST_INVALID_INPUT", fmt.Sprintf("%s pivots %s on the value %q", s.op.subject(), column.describe(), value))
			return
		}
	}
}

// AggregateNumbers is groupBy(…).avg("x") and its kin, which take numbers only
// and, given no names, every numeric column.
func (op *Op) AggregateNumbers(f *Frame, by Grouping, function string, names ...Name) *Frame {
	var aggregates []Expr
	for _, name := range names {
		ref := refTo(name)
		found := op.findAnywhere(f, ref.Parts)
		if attr := found.attr; attr != nil && found.at == len(ref.Parts)-1 && !vague(attr.Type) && !attr.Type.Numeric() {
			op.wrongType(attr.Value, name.At, "AnalysisException",
				fmt.Sprintf("%s needs a numeric column, and %q is %s", op.subject(), name.Text, attr.Type))
			aggregates = append(aggregates, As(&UDF{Args: []Expr{ref}}, AutoName(Fn(function, ref))))
			continue
		}
		aggregates = append(aggregates, Fn(function, ref))
	}
	if len(names) > 0 {
		return op.Aggregate(f, by, aggregates...)
	}
	open := f.Open()
	for _, attr := range f.Attrs() {
		if open = open || !attr.Type.Known(); attr.Type.Numeric() {
			aggregates = append(aggregates, Fn(function, &Ref{Parts: []Name{{Text: attr.Name, Carried: true}}}))
		}
	}
	out := op.Aggregate(f, by, aggregates...)
	if open {
		op.Expose(f) // It sums up whichever columns hold numbers.
		out.passthroughs = []passthrough{op.blindPassthrough()}
	}
	return out
}

// Summarize is SQL's SELECT … GROUP BY, whose keys are not results by
// themselves and may name the select list's aliases.
func (op *Op) Summarize(f *Frame, keys, results []Expr) *Frame {
	s := op.scope(f, lineage.UseValue)
	var bare []mention
	s.bare = &bare
	p := s.projectAll(results)
	s.bare, s.inputs, s.use = nil, nil, lineage.UseGroup
	for _, key := range keys {
		if attr := op.atPosition(p.attrs, f.Open(), key); attr != nil {
			op.carry(attr, lineage.UseGroup)
			s.inputs = append(s.inputs, attr.Value)
		}
		key.eval(s)
	}
	// The select list, HAVING and ORDER BY may use what the keys are made of.
	inKey := map[*Value]bool{}
	for queue := s.inputs; len(queue) > 0; queue = queue[1:] {
		if value := queue[0]; !inKey[value] {
			if inKey[value] = true; value.maker == op.Step {
				queue = append(queue, value.inputs...)
			}
		}
	}
	grouped := op.begin(f)
	for _, attr := range f.Attrs() {
		if inKey[attr.Value] {
			grouped.attrs = grouped.attrs.appended(attr)
		}
	}
	op.requireGrouped(f, bare, inKey)
	grouped.passthroughs, grouped.placeholders, grouped.hidden = f.passthroughs, op.placeholdersOf(f), f.hidden
	out := s.result(p)
	out.ungrouped, out.under = f, grouped
	if op.Settings().Foreign {
		out.under = f
	}
	return out
}

// requireGrouped reports the first of the input's columns that is selected, and
// neither a key nor in an aggregate:
//
//	SELECT upper(x) AS k, count(*) FROM t GROUP BY k -- t gains k
func (op *Op) requireGrouped(f *Frame, bare []mention, inKey map[*Value]bool) {
	if op.Settings().Foreign || f.Open() || op.Step.Role == lineage.Opaque || op.placeholdersOf(f).len() > 0 {
		return
	}
	for _, m := range bare {
		if !inKey[m.attr.Value] && slices.Contains(f.Attrs(), m.attr) && !slices.ContainsFunc(f.hidden, func(key *Attr) bool { return key.Name == m.attr.Name }) {
			op.Report(lineage.Finding{
				Rule: rule.Ungrouped, Column: m.attr.Name, Source: sourceOf(m.attr.Value), At: m.at, Raises: "AnalysisException MISSING_AGGREGATION",
				Message: fmt.Sprintf("%s selects %q, which it neither groups by nor aggregates", op.subject(), m.attr.Name),
				Hint:    "group by it, or by the expression itself where a column has taken its alias",
			})
			return
		}
	}
}

// Others refers to the known columns that none of the expressions mention:
// those that PIVOT groups by, and that unpivot takes when given no values.
func (op *Op) Others(f *Frame, exprs ...Expr) []Expr {
	s := op.scope(f, lineage.UseValue)
	s.evalAs(s.use, exprs)
	mark := op.rec.newMark()
	for _, value := range s.inputs {
		value.mark = mark
	}
	var others []Expr
	for _, attr := range f.Attrs() {
		if attr.mark == mark {
			continue
		}
		var parts []Name
		for _, part := range append(slices.Clip(attr.Qualifier), attr.Name) {
			parts = append(parts, Name{Text: part, Carried: true})
		}
		others = append(others, &Ref{Parts: parts})
	}
	return others
}

// Unpivot turns the value columns into rows of a name and a value. With no
// values it takes all columns but the ids.
func (op *Op) Unpivot(f *Frame, ids, values []Expr, nameColumn, valueColumn string) *Frame {
	if len(values) == 0 {
		values = op.Others(f, ids...)
	}
	s := op.scope(f, lineage.UseValue)
	p := s.projectAll(ids)
	s.inputs = nil
	operands := make([]operand, len(values))
	for i, x := range values {
		// Unlike a union, it does not bring text and other values together.
		if operands[i] = s.operand(x); atomic(operands[0].typ) && atomic(operands[i].typ) && (operands[0].typ.Kind == schema.String) != (operands[i].typ.Kind == schema.String) {
			s.mismatch("unpivot", operands[0], operands[i])
		}
	}
	names := make([]string, len(values))
	for i, x := range values {
		names[i] = AutoName(x)
	}
	variable := op.compute(nameColumn, schema.Of(schema.String), nil)
	op.Spells(variable, slices.Sorted(slices.Values(names)))
	p.attrs = append(p.attrs, variable, op.compute(valueColumn, s.common("unpivot", operands), s.inputs))
	return s.result(p)
}

// Describe is describe and summary: a column of text for each that holds numbers or text.
func (op *Op) Describe(f *Frame) *Frame {
	text := schema.Of(schema.String)
	attrs := []*Attr{op.compute("summary", text, nil)}
	for _, attr := range f.Attrs() {
		if attr.Type.Numeric() || attr.Type.Kind == schema.String || !attr.Type.Known() {
			op.carry(attr, lineage.UseValue)
			attrs = append(attrs, op.compute(attr.Name, text, []*Value{attr.Value}))
		}
	}
	out := op.Create(nil, f.Open(), f)
	out.attrs = listOf(attrs)
	return out
}
