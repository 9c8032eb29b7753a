package frame

import (
	"fmt"

	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// Insert is INSERT and insertInto: rows go into a table's columns by position,
// and come out under those columns' names. With no columns given, nothing is
// known of the table.
func (op *Op) Insert(rows *Frame, table string, columns []schema.Column) *Frame {
	op.Step.Positional = true
	given := rows.Attrs()
	aligned := !rows.Open() && len(given) == len(columns)
	if !aligned && !rows.Open() && len(columns) > 0 {
		op.Report(lineage.Finding{
			Rule: rule.ColumnCount, Source: table, Raises: "AnalysisException INSERT_COLUMN_ARITY_MISMATCH",
			Message: fmt.Sprintf("%s gives %s for %s of %s", op.subject(), count(len(given), "value"), count(len(columns), "column"), table),
			Hint:    "give one value for each column, and list the columns after the table's name",
		})
	}
	for _, attr := range given {
		op.carry(attr, lineage.UseValue)
		attr.markUsed()
	}
	attrs := make([]*Attr, len(columns))
	for i, column := range columns {
		var inputs []*Value
		if aligned {
			inputs = []*Value{given[i].Value}
			op.checkStore(given[i], table, column)
		}
		attrs[i] = op.compute(column.Name, column.Type, inputs)
	}
	out := op.begin(rows)
	out.attrs = listOf(attrs)
	if len(columns) == 0 {
		out.feeds = []feed{op.openFeed()}
	}
	return op.Output(out, table)
}

func (op *Op) checkStore(attr *Attr, table string, column schema.Column) {
	if !storable(attr.Type, column.Type) {
		op.wrongType(attr.Value, op.Step.At, "AnalysisException INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST",
			fmt.Sprintf("%s puts %q (%s) into %s.%s, which is %s", op.subject(), attr.Name, attr.Type, table, column.Name, column.Type))
	}
}

// RequireStorable fails a view, a table or a file that cannot hold the columns.
func (op *Op) RequireStorable(f *Frame, format string) {
	for _, attr := range f.Attrs() {
		if twins := f.Named(attr.Name, op.exactCase()); len(twins) > 1 && !attr.guessedName && !op.Settings().Foreign {
			op.Report(lineage.Finding{
				Rule: rule.AmbiguousColumn, Column: attr.Name, Raises: "AnalysisException COLUMN_ALREADY_EXISTS",
				Message: fmt.Sprintf("%s has two columns named %q", op.subject(), attr.Name), Hint: "drop or rename one of them",
			})
			return
		}
		if format == "csv" && nested(attr.Type) {
			op.wrongType(attr.Value, op.Step.At, "AnalysisException UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE",
				fmt.Sprintf("%s puts %q (%s) into a CSV file, which cannot hold it", op.subject(), attr.Name, attr.Type))
		}
	}
}

// MoveLast puts the named columns at the end, where a table keeps its partitions.
func (op *Op) MoveLast(f *Frame, names []string) *Frame {
	out := op.derive(f)
	for _, name := range names {
		moved := out.Named(name, false)
		out.attrs = out.attrs.without(out.attrs.find(name, false)).appended(moved...)
	}
	return out
}
