package sql

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

func (c *prefixed) execute(r *run) *frame.Frame {
	defer r.bind(c.with, c.recursive)()
	var result *frame.Frame
	for _, command := range c.commands {
		if result != nil {
			r.side, r.made = append(r.side, result), append(r.made, result)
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
	if files, isPath := name.files(); isPath {
		return r.session.catalog.PathID(files.Path)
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
		return op.Output(rows, r.session.catalog.PathID(c.directory))
	}
	target := r.table(op, c.table, c.table.parts)
	op.Use(target, lineage.UseFilter, c.after...)
	if rows == nil {
		return op.Select(target)
	}
	receivers := c.receivers(op, target, rows)
	format := r.session.catalog.Format(c.table.id())
	if found := r.lookup(c.table); found != nil {
		format = found.table.Format
	}
	if op.Settings().AutoMerge && (format == "delta" || format == "") && c.columns == nil && len(receivers) > 0 && rows.Len() > len(receivers) && !rows.Open() {
		receivers = append(receivers, rows.Schema()[len(receivers):]...)
	}
	c.castText(op, format, receivers, rows)
	how := frame.IntoAll
	if c.byName {
		how = frame.IntoNamesakes
	} else if c.columns != nil {
		how = frame.IntoListed
	}
	result := op.Insert(rows, r.targetID(c.table), receivers, how)
	if len(receivers) > 0 && (target.Open() || len(receivers) < target.Len()) {
		// What is published under the table's name has the columns that get no value too.
		given := op.Step.Result
		result, op.Step.Result = op.Pass(target).After(result), given
	}
	r.finish(op)
	return result.After(target)
}

// castText takes the type from a Delta table's column that gets text: it is cast,
// and the values decide. A table of no stated format that is given a date as a
// constant text is taken for one, since the statement could never have run otherwise.
func (c *insert) castText(op *frame.Op, format string, receivers []schema.Column, rows *frame.Frame) {
	for i, given := range rows.Attrs()[:min(len(receivers), rows.Len())] {
		column := &receivers[i]
		switch kind := column.Type.Kind; {
		case given.Type.Kind != schema.String || kind == schema.String:
		case format == "delta", format == "" && len(given.Origins) == 0 && (kind == schema.Date || kind == schema.Timestamp):
			column.Type = schema.Type{}
		case format == "" && column.Type.Numeric() && !op.Settings().Foreign && c.quotesNumbers(i):
			op.Report(lineage.Finding{
				Rule: rule.BlindSpot, Status: lineage.Unknown, Column: column.Name,
				Message: fmt.Sprintf("%s puts a number in quotes into %q, which is %s: Databricks and Hive cast it, and Spark refuses", op.Subject, column.Name, column.Type),
				Hint:    "leave out the quotes, or state the table's format with USING",
			})
			column.Type = schema.Type{}
		}
	}
}

// quotesNumbers reports whether the rows are VALUES that all spell a number at a position.
func (c *insert) quotesNumbers(position int) bool {
	v, ok := c.query.body.(*values)
	return ok && !slices.ContainsFunc(v.rows, func(row []frame.Expr) bool {
		if position >= len(row) {
			return true
		}
		literal, ok := row[position].(*frame.Literal)
		if !ok {
			return true
		}
		_, err := strconv.ParseFloat(literal.Text, 64)
		return err != nil
	})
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
