package spark

import (
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lazy"
	"faultline/analysis/lineage"
)

// Some options of readers and writers name columns.

// keyOptions are those of a writer, with commas between the names. They are Hudi's, Elasticsearch's and
// OpenSearch's, BigQuery's, Redshift's, MongoDB's, Redis's and JDBC's.
var keyOptions = strings.Fields(`
	hoodie.datasource.write.recordkey.field hoodie.datasource.write.precombine.field hoodie.datasource.write.partitionpath.field
	es.mapping.id es.mapping.routing es.mapping.version opensearch.mapping.id opensearch.mapping.routing opensearch.mapping.version
	partitionfield clusteredfields distkey idfieldlist key.column createtablecolumntypes`)

// listedKey matches the names in "id, ts:TIMESTAMP" and in "name CHAR(9), price DECIMAL(9, 2)", and no <constant>.
var listedKey = lazy.Pattern(`(?:^|,)\s*([\pL_][^\s,:]*)`)

// useKeys reads the columns that the writer's options and its format call for.
func (w *Writer) useKeys(c *eval.Call, op *frame.Op, rows *frame.Frame) *frame.Frame {
	var keys []frame.Expr
	for _, option := range keyOptions {
		if text, ok := w.Get(c, option).(eval.Str); ok && text.Known() {
			for _, match := range listedKey().FindAllStringSubmatchIndex(text.S, -1) {
				keys = append(keys, columnExpr(c, text.Slice(match[2], match[3])))
			}
		}
	}
	keys = append(keys, legibleConditions(c, w.Get(c, "replacewhere"))...)
	if condition := c.Arg(0, "condition"); c.Name == "overwrite" && condition != nil {
		keys = append(keys, requiredExpr(c, condition))
	}
	if w.Format(c, "") == "kafka" {
		requireMessage(op, rows)
	}
	if keys == nil {
		return rows
	}
	return op.Use(rows, lineage.UseGroup, keys...)
}

// Picked reads the columns by which a reader has its store divide the rows, and the conditions by which it picks them.
// Either may be nil, or a list.
func (r *Run) Picked(c *eval.Call, rows *frame.Frame, keys eval.Value, conditions ...eval.Value) *frame.Frame {
	var used []frame.Expr
	names, _ := NamesOf(c, keys)
	for _, name := range names {
		if name.Text != "" && !strings.ContainsAny(name.Text, ` "(`) {
			used = append(used, frame.Exactly(name))
		}
	}
	if used != nil {
		rows = r.Step(r.ID(c)+"/partitions", "partitionColumn", c.At.Span()).Use(rows, lineage.UseGroup, used...)
	}
	if tests := legibleConditions(c, conditions...); len(tests) > 0 {
		rows = r.Step(r.ID(c)+"/predicate", "predicate", c.At.Span()).Use(rows, lineage.UseFilter, tests...)
	}
	return rows
}

// legibleConditions parses those of some values that are SQL. The others may be in a store's own dialect, and are no blind spot.
func legibleConditions(c *eval.Call, values ...eval.Value) (conditions []frame.Expr) {
	for _, v := range Flatten(c, values...) {
		if text, ok := v.(eval.Str); ok && strings.TrimSpace(text.S) != "" {
			conditions = append(conditions, ConditionExpr(c, text))
		}
	}
	return slices.DeleteFunc(conditions, func(x frame.Expr) bool { _, unread := x.(*frame.Unknown); return unread })
}
