package frame

import (
	"fmt"
	"slices"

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
	s.evalAs(lineage.UseGroup, []Expr{by.Pivot})
	pivot := slices.Clip(s.inputs)
	cells := make([]Value, len(aggregates))
	for i, x := range aggregates {
		s.inputs = pivot
		cells[i].Type = x.eval(s)
		cells[i].inputs = s.inputs
	}
	if by.Values == nil {
		return projection{feeds: []feed{s.op.openFeed()}}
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
		out.feeds = []feed{op.openFeed()}
	}
	return out
}

// Summarize is SQL's SELECT … GROUP BY, whose keys are not results by
// themselves and may name the select list's aliases.
func (op *Op) Summarize(f *Frame, keys, results []Expr) *Frame {
	s := op.scope(f, lineage.UseValue)
	p := s.projectAll(results)
	grouped := op.begin(f)
	for _, key := range keys {
		s.inputs = nil
		s.evalAs(lineage.UseGroup, []Expr{key})
		// HAVING and ORDER BY may use what the keys are made of.
		for _, alias := range slices.Clone(s.inputs) {
			if alias.maker == op.Step {
				s.inputs = append(s.inputs, alias.inputs...)
			}
		}
		for _, attr := range f.Attrs() {
			if slices.Contains(s.inputs, attr.Value) {
				grouped.attrs = grouped.attrs.appended(attr)
			}
		}
	}
	grouped.feeds, grouped.ghosts, grouped.hidden = f.feeds, op.ghostsOf(f), f.hidden
	out := s.result(p)
	out.ungrouped, out.under = f, grouped
	if op.Settings().Foreign {
		out.under = f
	}
	return out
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
		operands[i] = s.operand(x)
	}
	p.attrs = append(p.attrs,
		op.compute(nameColumn, schema.Of(schema.String), nil),
		op.compute(valueColumn, s.common("unpivot", operands), s.inputs))
	return s.result(p)
}
