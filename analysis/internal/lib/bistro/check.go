package bistro

import (
	"fmt"
	"slices"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// misfit reports a definition that Bistro accepts and that computes nonsense.
func (b *builder) misfit(n *node, d *definition, column, does string) {
	b.report(n, lineage.Finding{
		Rule: rule.WrongTable, Status: lineage.Changed, Column: column, At: d.at.Span(), Condition: d.condition, Message: n.subject() + " " + does,
	})
}

func differ(a, b *table) bool {
	return a != nil && b != nil && a != b && !a.guessed && !b.guessed && !a.absent && !b.absent
}

// checkPath follows a path from the table that it should start in.
func (b *builder) checkPath(n *node, d *definition, p operand, at *table) {
	switch {
	case p.null:
		b.report(n, lineage.Finding{
			Rule: rule.MissingColumn, Status: lineage.Broken, At: d.at.Span(), Condition: d.condition,
			Message: n.subject() + " is given null for a column",
		})
	case p.unknown != nil:
		b.report(n, lineage.Finding{
			Rule: rule.BlindSpot, Status: lineage.Unknown, At: d.at.Span(),
			Message: fmt.Sprintf("%s cannot be followed: one of its columns is not known, since %s", n.subject(), p.unknown.Reason),
		})
	case len(p.others) > 0:
		return // A part of the path is not known.
	}
	for _, hop := range p.hops {
		if hop.column == nil {
			return
		}
		if differ(at, hop.table) {
			b.misfit(n, d, hop.name.S, fmt.Sprintf("reads %q of the table %s at the rows of %s", hop.name.S, hop.table.name, at.name))
		}
		at = hop.column.output
	}
}

// end is the last column of a plain path, or nil.
func (o operand) end() *mention {
	if len(o.others) == 1 && len(o.hops) == 0 {
		return o.others[0].end()
	}
	if len(o.others) > 0 || len(o.hops) == 0 || o.hops[len(o.hops)-1].column == nil {
		return nil
	}
	return o.hops[len(o.hops)-1]
}

func (b *builder) checkGroup(n *node, own *column, d *definition) {
	if last := d.group[0].end(); last != nil && !last.column.assumed && differ(last.column.output, own.input) {
		b.misfit(n, d, last.name.S, fmt.Sprintf("groups by %q, which leads to %s and not to %s", last.name.S, last.column.output.name, own.input.name))
	}
}

func (b *builder) checkLink(n *node, own *column, d *definition) {
	refuse := func(message string) {
		b.report(n, lineage.Finding{
			Rule: rule.WrongTable, Status: lineage.Broken, At: d.at.Span(), Condition: d.condition, Message: n.subject() + " " + message,
		})
	}
	target, unseen := own.output, own.output.guessed || b.foreign
	switch {
	case target.absent, slices.ContainsFunc(d.operands(), func(o operand) bool { return o.unknown != nil }):
		return
	case d.binned && !unseen && !target.rows.has(ranged):
		refuse("sorts its value into the intervals of " + target.name + ", which is no range table")
	case d.kind == projected && !unseen && len(target.rows) == 0:
		refuse("projects into " + target.name + ", which is no product table")
	case !d.binned && len(d.values) != len(d.keys):
		b.misfit(n, d, "", fmt.Sprintf("matches %s with %s", words.Count(len(d.values), "value"), words.Count(len(d.keys), "key")))
	}
	for i := range min(len(d.values), len(d.keys)) {
		value, key := d.values[i].end(), d.keys[i].end()
		if value == nil || key == nil {
			continue
		}
		if d.method == "project" && !unseen && !key.column.key {
			refuse(fmt.Sprintf("projects onto %q, which is no key: call noop(true) on it", key.name.S))
		}
		mine, theirs := b.types[b.ports[value.column]], b.types[b.ports[key.column]]
		if spelling(mine) != spelling(theirs) && spelling(mine) != "" && spelling(theirs) != "" {
			b.report(n, lineage.Finding{
				Rule: rule.WrongType, Status: lineage.Unknown, Column: value.name.S, At: d.at.Span(),
				Message: fmt.Sprintf("%s matches %q (%s) with %q (%s) as text, so it may find no row", n.subject(), value.name.S, mine, key.name.S, theirs),
				Hint:    "write both keys alike: a fact that finds no row is left out of every total, with no error",
			})
		}
	}
}

// spelling is the same for types whose values are written alike. It is empty
// for those that may be written in any way.
func spelling(t schema.Type) schema.Kind {
	switch {
	case !t.Known(), t.Kind == schema.String, t.Kind == schema.Null:
		return ""
	case t.Kind == schema.Float, t.Kind == schema.Double, t.Kind == schema.Decimal && t.Scale > 0:
		return schema.Double
	case t.Numeric():
		return schema.Long
	}
	return t.Kind
}
