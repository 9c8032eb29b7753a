package spark

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// The rules by which each kind of table takes the rows of a DataFrameWriter.
var (
	// saveAsTable with the mode append, as in testdata/record/edges.txt.
	sparkTable = frame.Store{
		Takes: frame.Assigns, OnExtra: "AnalysisException", OnType: "AnalysisException INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST",
	}
	// Recorded there too, with Derby.
	jdbcTable = frame.Store{Pads: true, Takes: frame.Binds, OnExtra: "AnalysisException COLUMN_NOT_DEFINED_IN_TABLE", OnType: "the database's error"}
	// https://docs.delta.io/delta-batch/#schema-validation
	deltaTable = frame.Store{
		Pads: true, Takes: frame.Matches, OnExtra: "AnalysisException DELTA_METADATA_MISMATCH", OnType: "AnalysisException DELTA_FAILED_TO_MERGE_FIELDS",
		Remedy: ", or set the option mergeSchema",
	}
	// https://iceberg.apache.org/docs/latest/spark-writes/#schema-merge, and any other table behind writeTo.
	catalogTable = frame.Store{
		Pads: true, Takes: frame.Assigns, OnExtra: "AnalysisException INSERT_COLUMN_ARITY_MISMATCH", OnType: sparkTable.OnType,
		Remedy: ", or let the table merge schemas",
	}
)

// destination is where a writer's rows go.
type destination struct {
	id string
	// read is how they would be read back.
	read catalog.Read
}

func (w *Writer) mode(c *eval.Call) string {
	if c.Name == "append" || c.Name == "toTable" || c.Name == "table" || c.Name == "start" {
		return "append"
	}
	return words.Last(strings.ToLower(c.M.Text(OrNone(w.Get(c, "mode")), c.Whole).Symbolic()))
}

// storeFor picks the rules for a write. It is false if that replaces its target, or none are known.
func (w *Writer) storeFor(c *eval.Call, to destination, target job.Target) (store frame.Store, applies bool) {
	r, appends := w.D.Run, w.mode(c) == "append"
	format := cmp.Or(w.Format(c, ""), target.Format)
	switch {
	case format == "jdbc":
		store, applies = jdbcTable, appends || Truthy(w.Get(c, "truncate"))
	case format == "delta":
		store, applies = deltaTable, appends || !w.replacesSchema(c) && (w.mode(c) == "overwrite" || strings.HasPrefix(c.Name, "overwrite"))
	case to.read.Table == "" || !Formats[format] && format != "" && format != "iceberg" && format != "hive":
	case c.Name == "append" || strings.HasPrefix(c.Name, "overwrite") || format == "iceberg":
		store, applies = catalogTable, appends || c.Name != "saveAsTable" && !strings.Contains(strings.ToLower(c.Name), "replace") && c.Name != "create"
	case format != "" || target.Own && !r.IsNotebook(r.File) && strings.Count(to.id, ".") < 2 && !w.evolves(c):
		store, applies = sparkTable, appends
	default:
		// With no format stated it is Delta's on Databricks, and else Spark's. What either takes is let through.
		store, applies = catalogTable, appends
		store.Remedy = deltaTable.Remedy
	}
	store.Grows = store.Pads && format != "jdbc" && w.evolves(c)
	return store, applies
}

func (w *Writer) evolves(c *eval.Call) bool {
	_, _, more := c.M.Entries(w.Values)
	return more != nil || mayBeOn(w.Get(c, "mergeschema", "merge-schema")) || w.D.Run.Recorder.Settings.AutoMerge
}

// store checks the rows against their target. It returns them as they are stored, and the columns that the target keeps.
func (w *Writer) store(c *eval.Call, op *frame.Op, rows *frame.Frame, to destination) (*frame.Frame, []schema.Column) {
	r := w.D.Run
	if _, mayApply := w.storeFor(c, to, job.Target{Format: "delta"}); to.id == "" || !mayApply || r.Declarative {
		return rows, nil
	}
	target, known := r.TargetOf(to.read)
	store, applies := w.storeFor(c, to, target)
	if !known && w.mode(c) == "append" {
		target.Columns, known = r.Former(op.Step, rows)
		target.Assumed = true
	}
	if !known || !applies {
		return rows, nil
	}
	stored := op.Store(rows, target.Table, store)
	if target.Assumed && !store.Pads || rows.Open() && !target.Assumed {
		return stored, nil
	}
	return stored, target.Columns
}

// requireMessage checks the rows for Kafka, which takes a value and perhaps a key.
func requireMessage(op *frame.Op, rows *frame.Frame) {
	for _, name := range []string{"value", "key"} {
		if name == "key" && !rows.Has(name, true) {
			continue
		}
		attr := op.Lookup(rows, frame.Name{Text: name}, frame.Lookup{Use: lineage.UseValue, Plain: true, Raises: "AnalysisException"})
		if kind := attr.Type.Kind; !slices.Contains([]schema.Kind{schema.Unknown, schema.String, schema.Binary}, kind) {
			op.Misuse(frame.Argument{Column: attr.Value}, frame.Name{}, "AnalysisException", fmt.Sprintf("Kafka takes a string or bytes as its %s, and gets %s", name, attr.Type))
		}
	}
}

// requireDeltaNames fails a name that Delta stores only in a table with column mapping. If such a name is written today, the table has that.
func (w *Writer) requireDeltaNames(c *eval.Call, op *frame.Op, rows *frame.Frame) {
	r := w.D.Run
	isOdd := func(name string) bool { return strings.ContainsAny(name, " ,;{}()\n\t=") }
	if w.Format(c, "") != "delta" || w.Get(c, "delta.columnmapping.mode") != nil || r.Recorder.Settings.ColumnMapping {
		return
	}
	former, wasKnown := r.Former(op.Step, rows)
	isNew := wasKnown && !slices.ContainsFunc(former, func(c schema.Column) bool { return isOdd(c.Name) })
	for _, attr := range rows.Attrs() {
		if isOdd(attr.Name) && (isNew || r.IsDescribed(attr) && c.Name == "save") {
			op.Report(lineage.Finding{
				Rule: rule.SchemaMismatch, Column: attr.Name, Source: OnlySource(attr), Raises: "AnalysisException DELTA_INVALID_CHARACTERS_IN_COLUMN_NAMES",
				Message: fmt.Sprintf("write gives Delta the column %q, whose name it does not store", attr.Name), Hint: "rename the column, or turn on the table's column mapping",
			})
			return
		}
	}
}
