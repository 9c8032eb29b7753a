package frame

import (
	"fmt"
	"slices"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// Insertion says how an INSERT finds its columns.
type Insertion int

const (
	// IntoAll fills all of the table's by position.
	IntoAll Insertion = iota
	// IntoListed fills those that the statement names, so that the table's others do not count.
	IntoListed
	// IntoNamesakes is BY NAME, which pairs the fields of structs by name too.
	IntoNamesakes
)

// Insert is INSERT and insertInto: rows go into a table's columns by position,
// and come out under those columns' names. With no columns given, nothing is
// known of the table.
func (op *Op) Insert(rows *Frame, table string, columns []schema.Column, how Insertion) *Frame {
	op.Step.Positional = true
	given := rows.Attrs()
	aligned := !rows.Open() && len(given) == len(columns)
	if !aligned && !rows.Open() && len(columns) > 0 {
		op.Report(lineage.Finding{
			Rule: rule.ColumnCount, Source: table, Raises: "AnalysisException INSERT_COLUMN_ARITY_MISMATCH",
			Message: fmt.Sprintf("%s gives %s for %s of %s", op.subject(), words.Count(len(given), "value"), words.Count(len(columns), "column"), table),
			Hint:    "give one value for each column, and list the columns after the table's name",
		})
	}
	if rows.Open() || len(columns) == 0 {
		op.Pair(lineage.ByPosition, rows, nil)
		if how == IntoAll {
			op.Step.Pairings[len(op.Step.Pairings)-1].Table = table
		}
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
			op.checkStore(given[i], table, column, how)
		}
		attrs[i] = op.compute(column.Name, column.Type, inputs)
	}
	out := op.begin(rows)
	out.attrs = listOf(attrs)
	if len(columns) == 0 {
		out.passthroughs = []passthrough{op.openPassthrough()}
	}
	return op.Output(out, table)
}

func (op *Op) checkStore(attr *Attr, table string, column schema.Column, how Insertion) {
	op.pairTypes(attr.operand(), storedIn(table, column))
	fits := Assigns(attr.Type, column.Type) == lineage.OK
	if how != IntoNamesakes {
		fits = storable(attr.Type, column.Type)
		op.TakesFieldsInOrder(attr.Value, attr.Type)
	}
	if !fits {
		op.wrongType(attr.Value, op.Step.At, "AnalysisException INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST",
			fmt.Sprintf("%s puts %q (%s) into %s.%s, which is %s", op.subject(), attr.Name, attr.Type, table, column.Name, column.Type))
	}
}

// RequireStorable fails a view, a table or a file that cannot hold the columns.
func (op *Op) RequireStorable(f *Frame, format string) {
	for _, attr := range f.Attrs() {
		if !op.Settings().Foreign && (format != "csv" || op.Settings().Major < 4) && len(f.attrs.appendFound(make([]int, 0, 2), attr.Name, op.exactCase())) > 1 {
			op.namesakes(attr)
			return
		}
		if format == "csv" && (nested(attr.Type) || attr.Type.Kind == schema.Variant) || (format == "csv" || format == "orc") && attr.Type.Kind == schema.Null {
			op.wrongType(attr.Value, op.Step.At, raisesUnsupported,
				fmt.Sprintf("%s puts %q (%s) into %s, which cannot hold it", op.subject(), attr.Name, attr.Type, map[string]string{"csv": "a CSV file", "orc": "an ORC file"}[format]))
		}
	}
}

const raisesUnsupported = "AnalysisException UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE"

// namesakes reports a result that has a name twice. However Spark spells an automatic
// name, it spells equal expressions alike; but ours may leave out what tells them apart.
func (op *Op) namesakes(attr *Attr) {
	finding := lineage.Finding{
		Rule: rule.AmbiguousColumn, Column: attr.Name, Raises: "AnalysisException COLUMN_ALREADY_EXISTS",
		Message: fmt.Sprintf("%s has two columns named %q", op.subject(), attr.Name), Hint: "drop or rename one of them",
	}
	if attr.guessedName && (!attr.Type.Known() || abridged(attr.Name)) {
		finding.Status, finding.Hint = lineage.Unknown, "give each an alias"
		finding.Message = fmt.Sprintf("%s has two columns that Spark may name alike, as %q", op.subject(), attr.Name)
	}
	op.Report(finding)
}

// RequireContent fails a file that has no column beside those in its folders'
// names, or a text file that has anything but one string.
func (op *Op) RequireContent(f *Frame, format string, partitions []string) {
	if f.Len() == 0 && !f.Open() && f.Step.Op == lineage.OpProject && slices.Contains([]string{"parquet", "orc", "csv", "json"}, format) {
		op.Report(lineage.Finding{
			Rule: rule.ColumnCount, Raises: "AnalysisException EMPTY_SCHEMA_NOT_SUPPORTED_FOR_DATASOURCE", Message: op.subject() + " has no column",
		})
		return
	}
	if f.Open() || !f.Complete() || format != "text" && len(partitions) < max(f.Len(), 1) {
		return
	}
	content := slices.DeleteFunc(slices.Clone(f.Attrs()), func(attr *Attr) bool {
		return slices.ContainsFunc(partitions, func(name string) bool { return sameName(name, attr.Name, op.exactCase()) })
	})
	switch {
	case len(content) == 0:
		op.Report(lineage.Finding{
			Rule: rule.ColumnCount, Raises: "AnalysisException ALL_PARTITION_COLUMNS_NOT_ALLOWED",
			Message: op.subject() + " has no column beside those that it partitions by",
		})
	case format != "text":
	case len(content) > 1:
		op.Report(lineage.Finding{
			Rule: rule.ColumnCount, Raises: raisesUnsupported, Hint: "join them into one string",
			Message: fmt.Sprintf("%s puts %d columns into a text file, which holds one", op.subject(), len(content)),
		})
	case !vague(content[0].Type) && content[0].Type.Kind != schema.String:
		op.wrongType(content[0].Value, op.Step.At, raisesUnsupported,
			fmt.Sprintf("%s puts %q (%s) into a text file, which holds a string", op.subject(), content[0].Name, content[0].Type))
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
