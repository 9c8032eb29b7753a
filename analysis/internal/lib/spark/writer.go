package spark

import (
	"cmp"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

func init() {
	t := datasetMethods
	t.on("write writeStream writeTo", func(d *dataset, c *eval.Call) eval.Value {
		w := &writer{d: d, options: newOptions(c.M)}
		w.put(c, eval.Plain("table"), c.Arg(0, "table"))
		return w
	})
	t.on("show display", (*dataset).show)
	t.on("createOrReplaceTempView createTempView registerTempTable createGlobalTempView createOrReplaceGlobalTempView", func(d *dataset, c *eval.Call) eval.Value {
		name := c.Arg(0, "name", "viewName")
		if strings.Contains(c.Name, "Global") {
			name = eval.Concat(eval.Plain("global_temp."), c.M.Text(name, c.Whole))
		}
		return d.run.defineView(c, d, name)
	})
}

// writer is a DataFrameWriter of any kind.
type writer struct {
	d *dataset
	options
}

func (*writer) TypeName() string { return "DataFrameWriter" }

var writerSettings = words.Of(`outputMode trigger queryName tableProperty apply`)

// Invoke implements eval.Native.
func (w *writer) Invoke(c *eval.Call) (eval.Value, bool) {
	if writerSettings[c.Name] || w.configure(c) {
		return w, true
	}
	return w.d.run.guarded(c, func() eval.Value {
		switch c.Name {
		case "partitionBy", "partitionedBy", "sortBy", "clusterBy", "bucketBy":
			keys := c.Args
			if c.Name == "bucketBy" && len(keys) > 0 {
				keys = keys[1:]
			}
			w.put(c, eval.Plain(c.Name), c.M.Seq(keys...))
			return w
		case "mode":
			w.put(c, eval.Plain(c.Name), c.Arg(0, "saveMode"))
			return w
		case "foreachBatch":
			callback(c, c.Arg(0, "func"), w.d, dataValue(c))
			w.put(c, eval.Plain("foreach"), eval.Bool(true))
			return w
		case "foreach":
			w.d.escape(c)
			w.put(c, eval.Plain("foreach"), eval.Bool(true))
			return w
		case "saveAsTable", "toTable", "insertInto":
			return w.write(c, nil, c.Arg(0, "name", "tableName"))
		case "jdbc":
			return w.write(c, nil, c.Arg(1, "table"))
		case "create", "replace", "createOrReplace", "append", "overwrite", "overwritePartitions":
			return w.write(c, nil, w.get(c, "table"))
		case "save", "start":
			w.takeNamed(c)
			if w.get(c, "foreach") != nil {
				return dataValue(c)
			}
			return w.write(c, cmp.Or(c.Arg(0), w.get(c, "path")), w.get(c, "dbtable", "table"))
		}
		if formats[c.Name] {
			w.put(c, eval.Plain(formatKey), eval.Plain(c.Name))
			return w.write(c, c.Arg(0, "path"), nil)
		}
		return nil
	})
}

// write delivers the frame to a path or a table, either of which may be nil.
func (w *writer) write(c *eval.Call, path, table eval.Value) eval.Value {
	r := w.d.run
	w.takeNamed(c)
	op := r.beginAs(c, "write")
	f := w.d.Frame
	if keys := columnExprs(c, w.get(c, "partitionby", "partitionedby"), w.get(c, "bucketby"), w.get(c, "sortby"), w.get(c, "clusterby")); len(keys) > 0 {
		f = op.Use(f, lineage.UseGroup, keys...)
	}
	target := ""
	switch {
	case path != nil:
		target = r.Catalog.PathID(pathText(c, path), r.job.file)
	case table != nil:
		target = r.tableID(c.M.Text(table, c.Whole))
	}
	partitions, unknown := namesOf(c, w.get(c, "partitionby"))
	if format := w.format(c, "parquet"); format != "console" && format != "memory" && format != "noop" {
		op.RequireStorable(f, format)
		if unknown == nil {
			op.RequireContent(f, format, textsOf(partitions))
		}
	}
	r.job.delivers = true
	if c.Name == "insertInto" {
		r.dataset(r.tables.insert(op, f, target))
		return eval.Null{}
	}
	f = op.Output(f, target)
	r.dataset(f)
	if target != "" {
		rows := rowsOf(target, f, textsOf(partitions)...)
		if w.keepsColumns(c, table != nil) {
			rows = r.shelf.addedTo(rows)
		}
		r.shelf.publish(rows)
	}
	return dataValue(c)
}

// keepsColumns reports whether the target keeps those that the rows lack, as Delta
// does. On Databricks a table is Delta's unasked, which mergeSchema gives away.
func (w *writer) keepsColumns(c *eval.Call, toTable bool) bool {
	mode, _ := eval.KnownString(w.get(c, "mode"))
	if w.format(c, "") == "delta" {
		return w.get(c, "overwriteschema") == nil && !strings.Contains(strings.ToLower(c.Name), "replace")
	}
	return toTable && (strings.EqualFold(mode, "append") || c.Name == "append") && truthy(w.get(c, "mergeschema"))
}

// shown is a table that a job prints.
type shown struct {
	id string
	at span.Span
	f  *frame.Frame
}

func (d *dataset) show(c *eval.Call) eval.Value {
	d.run.job.shown = append(d.run.job.shown, shown{d.run.id(c), c.At.Span(), d.Frame})
	return eval.Null{}
}

// deliverShown makes the last table that a job prints of each input its output, if
// it has no other. A job that trains or writes prints only to keep its author informed.
func (r *Run) deliverShown() {
	if r.job.delivers || len(r.job.fits) > 0 {
		return
	}
	covered := map[*frame.Frame]bool{}
	var last []shown
	for _, table := range slices.Backward(r.job.shown) {
		if coversMore(table.f, covered) {
			last = append(last, table)
		}
	}
	for _, table := range slices.Backward(last) {
		r.dataset(r.step(table.id, "show", table.at).Output(table.f, ""))
	}
}

// coversMore marks all that f is made from, and reports whether an input is new among it.
func coversMore(f *frame.Frame, covered map[*frame.Frame]bool) (more bool) {
	for pending := []*frame.Frame{f}; len(pending) > 0; pending = pending[1:] {
		if f = pending[0]; !covered[f] {
			covered[f], more = true, more || len(f.Parents) == 0
			pending = append(pending, f.Parents...)
		}
	}
	return more
}
