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
	into := store{op: op, table: r.targetID(m.table), strict: found != nil && found.table.Format == "iceberg"}
	for _, work := range m.actions {
		target = op.Use(target, lineage.UseValue, work.columns...)
		if work.all && !m.evolves {
			for _, column := range target.Schema() {
				value := frame.Exactly(frame.Name{Text: column.Name})
				into.assign(column, op.Use(sides[sourceOnly], lineage.UseValue, value), value)
			}
		}
		rows := op.Use(filtered(op, sides[work.sees], work.condition), lineage.UseValue, slices.Concat(work.values, work.reads)...)
		r.side = append(r.side, rows)
		if columns := work.receivers(op, target); len(columns) == len(work.values) {
			for i, column := range columns {
				into.assign(column, rows, work.values[i])
			}
		} else if len(columns) > 0 && !r.foreign {
			op.Report(lineage.Finding{
				Rule: rule.ColumnCount, Source: into.table, Hint: "give one value for each column, and list the columns after INSERT",
				Message: fmt.Sprintf("%s fills %d columns of %s, and its list of values has %d", op.Subject, len(columns), into.table, len(work.values)),
			})
		}
	}
	r.finish(op)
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

// store is the table that an UPDATE or a MERGE assigns to.
type store struct {
	op    *frame.Op
	table string
	// strict says that Spark's own rule for storing holds. Delta and Hive cast instead.
	strict bool
}

func (s store) assign(column schema.Column, rows *frame.Frame, value frame.Expr) {
	if s.op.Settings().Foreign || !column.Type.Known() {
		return
	}
	switch given := s.op.TypeOf(rows, lineage.UseValue, value); {
	case !s.accepts(given, column.Type):
		name := frame.AutoName(value)
		s.op.Report(lineage.Finding{
			Rule: rule.WrongType, Column: name, Raises: "AnalysisException DATATYPE_MISMATCH", Hint: fmt.Sprintf("cast %q first", name),
			Message: fmt.Sprintf("%s puts %q (%s) into %s.%s, which is %s", s.op.Subject, name, given, s.table, column.Name, column.Type),
		})
	case given.Kind == schema.String && column.Type.Kind != schema.String:
		// The step shows the cast, so that a column which turns into text is a change.
		s.op.Select(rows, frame.As(&frame.Cast{X: value, To: column.Type}, column.Name))
	}
}

// family groups the kinds that are stored into each other as they are.
func family(t schema.Type) schema.Kind {
	switch {
	case t.Numeric():
		return schema.Double
	case t.Kind == schema.Date || t.Kind == schema.TimestampNTZ:
		return schema.Timestamp
	case t.Kind == schema.Null || t.Kind == schema.Variant:
		return schema.Unknown
	}
	return t.Kind
}

func isNested(t schema.Type) bool {
	return t.Kind == schema.Array || t.Kind == schema.Map || t.Kind == schema.Struct || t.Kind == schema.Vector
}

func (s store) accepts(from, to schema.Type) bool {
	castsWithNumbers := func(t schema.Type) bool {
		return t.Kind == schema.Boolean || t.Kind == schema.Timestamp || t.Kind == schema.Interval
	}
	switch {
	case family(from) == schema.Unknown || family(to) == schema.Unknown:
		return true
	case family(from) == family(to):
		return s.accepts(from.Element(), to.Element())
	case to.Kind == schema.String:
		return !s.strict || !isNested(from)
	case s.strict:
		return false
	}
	return from.Kind == schema.String && !isNested(to) || from.Numeric() && castsWithNumbers(to) || castsWithNumbers(from) && to.Numeric()
}
