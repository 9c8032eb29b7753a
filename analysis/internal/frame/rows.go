package frame

import (
	"fmt"
	"strconv"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// Pass is an operation that keeps all columns: cache, limit, sample.
func (op *Op) Pass(f *Frame) *Frame { return op.derive(f) }

// Filter is filter, where and HAVING. It sees the columns that a projection
// has left out.
func (op *Op) Filter(f *Frame, condition Expr) *Frame {
	s := op.scope(f, lineage.UseFilter)
	s.seeThrough = true
	s.condition(condition, raisesMismatch+".FILTER_NOT_BOOLEAN")
	return s.finish(op.derive(f))
}

// Sort is sort and orderBy. It sees what Filter does.
func (op *Op) Sort(f *Frame, keys ...Expr) *Frame {
	s := op.scope(f, lineage.UseSort)
	s.seeThrough = true
	for _, key := range keys {
		o := s.operand(key)
		op.TakesFieldsInOrder(o.culprit, o.typ)
		op.requireOrder(o)
	}
	return s.finish(op.derive(f))
}

// SortQuery is ORDER BY, where a number is a column's position.
func (op *Op) SortQuery(f *Frame, keys ...Expr) *Frame {
	for _, key := range keys {
		if _, positional := Position(key); positional && f.Open() {
			op.Expose(f)
		}
		if attr := op.atPosition(f.Attrs(), f.Open(), key); attr != nil {
			op.carry(attr, lineage.UseSort)
			op.requireOrder(operand{Exactly(Name{Text: attr.Name}), attr.Type, attr.Value})
		}
	}
	return op.Sort(f, keys...)
}

// Position gives the number that a key of ORDER BY or GROUP BY is, if it is one.
func Position(key Expr) (n int, ok bool) {
	if order, sorts := key.(*Order); sorts {
		key = order.X
	}
	literal, ok := key.(*Literal)
	if !ok || literal.Type.Kind != schema.Int {
		return 0, false
	}
	n, err := strconv.Atoi(literal.Text)
	return n, err == nil
}

// atPosition returns the column that a key names by its position, or nil.
func (op *Op) atPosition(attrs []*Attr, open bool, key Expr) *Attr {
	n, positional := Position(key)
	switch {
	case !positional || open:
		return nil
	case n < 1 || n > len(attrs):
		op.Report(lineage.Finding{
			Rule: rule.ColumnCount, Raises: "AnalysisException ORDER_BY_POS_OUT_OF_RANGE or GROUP_BY_POS_OUT_OF_RANGE",
			Message: fmt.Sprintf("%s sorts or groups by column %d, and has %s", op.subject(), n, words.Count(len(attrs), "column")),
			Hint:    "name the column instead of its position",
		})
		return nil
	}
	return attrs[n-1]
}

// requireOrder reports a key whose values cannot be compared.
func (op *Op) requireOrder(key operand) {
	if _, sorts := key.expr.(*Order); sorts {
		op.TakesFieldsInOrder(key.culprit, key.typ)
	}
	if holdsMap(key.typ) {
		op.wrongType(key.culprit, key.place(), raisesMismatch, fmt.Sprintf("%s compares rows by %s, and maps cannot be compared", op.subject(), key.describe()))
	}
}

// Distinct is distinct and DISTINCT, and what EXCEPT and its kin do. With wholesale, the
// code does not name the columns that tell the rows apart.
func (op *Op) Distinct(f *Frame, wholesale bool) *Frame {
	for _, attr := range f.Attrs() {
		op.requireOrder(operand{Exactly(Name{Text: attr.Name}), attr.Type, attr.Value})
		if wholesale {
			op.carry(attr, lineage.UseGroup)
		}
	}
	return f
}

// Seal keeps later filters and sorts from seeing the columns that f has left out.
func (op *Op) Seal(f *Frame) *Frame {
	out := op.derive(f)
	out.under, out.ungrouped = nil, nil
	return out
}

// Use reads columns and keeps the frame as it is: the subset of na.drop or
// dropDuplicates, partitionBy, stat.corr.
func (op *Op) Use(f *Frame, use lineage.Use, exprs ...Expr) *Frame {
	s := op.scope(f, use)
	s.evalAs(use, exprs)
	return s.finish(op.derive(f))
}

// UseAll reads every column by its bare name, as na.drop() and describe() do.
// That fails on a column that has a dot in its name, or shares it.
func (op *Op) UseAll(f *Frame, use lineage.Use) *Frame {
	exprs := make([]Expr, 0, f.Len())
	for _, attr := range f.Attrs() {
		exprs = append(exprs, refTo(Name{Text: attr.Name, Carried: true, AnyType: true}))
	}
	return op.Use(f, use, exprs...)
}

// TypeOf reads an expression and returns its type.
func (op *Op) TypeOf(f *Frame, use lineage.Use, x Expr) schema.Type {
	op.Follow(f.Step.ID)
	return x.eval(op.scope(f, use))
}

// Opaque is a step whose effect cannot be read from source. The known columns
// stay, and any other may have been added. With no frame it starts an open one.
func (op *Op) Opaque(f *Frame, reason string, at span.Span) *Frame {
	op.BlindSpot(reason, at)
	return op.Reopen(f)
}

// Reopen is Opaque without the finding, for a blind spot that has been reported.
func (op *Op) Reopen(f *Frame) *Frame {
	if f == nil {
		return op.Create(nil, true)
	}
	if op.blind {
		op.Expose(f)
	}
	out := op.derive(f)
	out.passthroughs = mergePassthroughs(out.passthroughs, []passthrough{op.blindPassthrough()})
	return out
}

// Widen is for a step that does to the columns that are not known what it has done to the known ones.
func (op *Op) Widen(f *Frame) *Frame {
	out := op.derive(f)
	out.passthroughs = mergePassthroughs(out.passthroughs, []passthrough{op.openPassthrough()})
	return out
}

// Output delivers every column. The target is the id under which the rows are
// published, if they are.
func (op *Op) Output(f *Frame, target string) *Frame {
	op.Step.Target = target
	return op.deliver(f, lineage.Output)
}

// Escape hands the frame to code that cannot be followed.
func (op *Op) Escape(f *Frame) *Frame { return op.deliver(f, lineage.Escape) }

func (op *Op) deliver(f *Frame, role lineage.Role) *Frame {
	op.Step.Role = role
	if earlier := op.delivered; earlier != nil && earlier.Step != op.Step && earlier != f {
		// The branches before the step give it several frames, and its Result is only the last.
		op.Expose(earlier)
	}
	op.delivered = f
	for _, attr := range f.Attrs() {
		attr.markUsed()
	}
	return op.derive(f)
}
