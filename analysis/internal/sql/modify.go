package sql

import (
	"slices"
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

func (c *prefixed) execute(r *run) *frame.Frame {
	defer r.bind(c.with, c.recursive)()
	var result *frame.Frame
	for _, command := range c.commands {
		if result != nil {
			r.side = append(r.side, result)
		}
		result = command.execute(r)
	}
	return result
}

// targetID is the id under which a statement's rows are published.
func (r *run) targetID(name tableName) string {
	if found := r.lookup(name); found != nil && found.table.Name != "" {
		return found.table.Name
	}
	return name.id()
}

func (c *insert) execute(r *run) *frame.Frame {
	var rows *frame.Frame
	if c.query != nil {
		_, rows = c.query.evaluate(r)
	}
	op := r.begin(c.part, "insert")
	if c.directory != "" && rows != nil {
		return op.Output(rows, c.directory)
	}
	target := r.table(op, c.table, c.table.parts)
	op.Use(target, lineage.UseFilter, c.after...)
	if rows == nil {
		return op.Select(target)
	}
	receivers := c.receivers(op, target, rows)
	if found := r.lookup(c.table); found != nil {
		receivers = castsText(found.table.Format, receivers, rows)
	}
	result := op.Insert(rows, r.targetID(c.table), receivers)
	r.finish(op)
	return result.After(target)
}

// castsText leaves the type out where a Delta table's column gets text: it is cast,
// and the values decide. A table of no stated format that is given a date as a
// constant text is taken for one, since the statement could never have run otherwise.
func castsText(format string, receivers []schema.Column, rows *frame.Frame) []schema.Column {
	for i, given := range rows.Columns()[:min(len(receivers), rows.Len())] {
		kind := receivers[i].Type.Kind
		dated := format == "" && len(given.Origins) == 0 && (kind == schema.Date || kind == schema.Timestamp)
		if given.Type.Kind == schema.String && kind != schema.String && (format == "delta" || dated) {
			receivers[i].Type = schema.Type{}
		}
	}
	return receivers
}

// receivers are the target's columns in the order in which they take the values.
func (c *insert) receivers(op *frame.Op, target, rows *frame.Frame) []schema.Column {
	lookup := frame.Lookup{Use: lineage.UseValue, Plain: true, Raises: "AnalysisException UNRESOLVED_COLUMN"}
	for _, name := range c.static {
		op.Lookup(target, name, lookup)
	}
	names := c.columns
	if c.byName {
		names = plainNames(rows.Schema())
	}
	if names == nil {
		if target.Open() {
			return nil
		}
		return slices.DeleteFunc(target.Schema(), func(column schema.Column) bool {
			return slices.ContainsFunc(c.static, func(name frame.Name) bool { return strings.EqualFold(name.Text, column.Name) })
		})
	}
	var columns []schema.Column
	for _, name := range names {
		if hasHole(name.Text) {
			op.BlindSpot(nameReason, name.At)
			return nil
		}
		attr := op.Lookup(target, name, lookup)
		columns = append(columns, schema.Column{Name: attr.Name, Type: attr.Type})
	}
	return columns
}

// execute checks the statement's names. It delivers no columns: the table keeps
// the ones that it has.
func (m *modification) execute(r *run) *frame.Frame {
	op := r.begin(m.part, m.kind)
	target := m.target.open(r, op)
	sides := [...]*frame.Frame{bothSides: target, sourceOnly: target, targetOnly: target}
	if m.others != nil {
		sides[sourceOnly] = m.others.open(r, op)
		sides[bothSides] = op.Join(target, sides[sourceOnly], frame.Join{On: m.on})
	}
	for _, work := range m.actions {
		target = op.Use(target, lineage.UseValue, work.columns...)
		if work.all && !m.evolves {
			for _, name := range plainNames(target.Schema()) {
				op.Use(sides[sourceOnly], lineage.UseValue, frame.Exactly(frame.Name{Text: name.Text}))
			}
		}
		visible := filtered(op, sides[work.sees], work.condition)
		r.side = append(r.side, op.Use(visible, lineage.UseValue, work.values...))
	}
	r.finish(op)
	return op.Select(target).After(sides[bothSides])
}
