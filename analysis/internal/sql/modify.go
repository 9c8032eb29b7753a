package sql

import (
	"fmt"
	"slices"

	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// execute checks the statement's names and types. It delivers no columns: the table
// keeps the ones that it has.
func (m *modification) execute(r *run) *frame.Frame {
	op := r.begin(m.part, m.kind)
	target := m.target.open(r, op)
	sides := [...]*frame.Frame{bothSides: target, sourceOnly: target, targetOnly: target}
	if m.others != nil {
		sides[sourceOnly] = m.others.open(r, op)
		sides[bothSides] = op.Join(target, sides[sourceOnly], frame.Join{On: m.on})
	}
	found := r.lookup(m.table)
	table, takes := r.targetID(m.table), frame.Casts
	if found != nil && found.table.Format == "iceberg" {
		takes = frame.Assigns
	}
	var evolved *frame.Frame
	for _, work := range m.actions {
		target = op.Use(target, lineage.UseValue, work.columns...)
		if work.all {
			evolved = op.AssignAll(sides[sourceOnly], target, table, takes, m.evolves || op.Settings().AutoMerge)
		}
		rows := op.Use(filtered(op, sides[work.sees], work.condition), lineage.UseValue, slices.Concat(work.values, work.reads)...)
		r.side = append(r.side, rows)
		if columns := work.receivers(op, target); len(columns) == len(work.values) {
			for i, column := range columns {
				op.Assign(rows, work.values[i], table, column, takes)
			}
		} else if len(columns) > 0 && !r.foreign {
			op.Report(lineage.Finding{
				Rule: rule.ColumnCount, Source: table, Hint: "give one value for each column, and list the columns after INSERT",
				Message: fmt.Sprintf("%s fills %d columns of %s, and its list of values has %d", op.Subject, len(columns), table, len(work.values)),
			})
		}
	}
	if r.finish(op); evolved != nil {
		return op.Select(target).After(sides[bothSides], evolved)
	}
	return op.Select(target).After(sides[bothSides])
}

// receivers are the columns that take the action's values, or none if they are not known.
func (a action) receivers(op *frame.Op, target *frame.Frame) (columns []schema.Column) {
	if a.columns == nil && a.values != nil && !target.Open() {
		return target.Schema()
	}
	for _, column := range a.columns {
		columns = append(columns, schema.Column{Name: frame.AutoName(column), Type: op.TypeOf(target, lineage.UseValue, column)})
	}
	return columns
}
