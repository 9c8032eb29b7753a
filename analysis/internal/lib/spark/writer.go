package spark

import (
	"cmp"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lazy"
	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

func (d *Dataset) writer(c *eval.Call) eval.Value {
	w := &Writer{D: d, Options: NewOptions(c.M)}
	w.Put(c, eval.Plain("table"), c.Arg(0, "table"))
	return w
}

func (d *Dataset) createView(c *eval.Call) eval.Value {
	name := c.Arg(0, "name", "viewName")
	if !strings.Contains(c.Name, "Global") {
		return d.Run.defineView(c, d, name)
	}
	r, global := d.Run, eval.Concat(eval.Plain("global_temp."), c.M.Text(name, c.Whole))
	if r.Tables.Session.SharesGlobalViews && global.Known() {
		r.keepStatement(r.Begin(c).Output(d.Frame, catalog.TableID(global.S)))
	}
	return r.defineView(c, d, global)
}

// Writer is a DataFrameWriter of any kind.
type Writer struct {
	D *Dataset
	Options
}

func (*Writer) TypeName() string { return "DataFrameWriter" }

var writerSettings = words.Of(`outputMode trigger queryName tableProperty apply`)

// Invoke implements eval.Native.
func (w *Writer) Invoke(c *eval.Call) (eval.Value, bool) {
	if isUncalled(c) {
		return Bound(w, c.Name), true
	}
	if writerSettings[c.Name] || w.Configure(c) {
		return w, true
	}
	return w.D.Run.Guarded(c, func() eval.Value {
		switch c.Name {
		case "partitionBy", "partitionedBy", "sortBy", "clusterBy", "bucketBy":
			keys := c.Args
			if c.Name == "bucketBy" && len(keys) > 0 {
				keys = keys[1:]
			}
			w.Put(c, eval.Plain(c.Name), c.M.Seq(keys...))
			return w
		case "mode":
			w.Put(c, eval.Plain(c.Name), c.Arg(0, "saveMode"))
			return w
		case "foreachBatch":
			callback(c, c.Arg(0, "func"), w.D, DataValue(c))
			w.Put(c, eval.Plain("foreach"), eval.Bool(true))
			return w
		case "foreach":
			w.D.escape(c)
			w.Put(c, eval.Plain("foreach"), eval.Bool(true))
			return w
		case "withSchemaEvolution":
			w.Put(c, eval.Plain("mergeSchema"), eval.Bool(true))
			return w
		case "saveAsTable", "toTable", "table", "insertInto":
			return w.Write(c, nil, c.Arg(0, "name", "tableName"))
		case "jdbc":
			w.Put(c, eval.Plain(FormatKey), eval.Plain(c.Name))
			return w.Write(c, nil, c.Arg(1, "table"))
		case "create", "replace", "createOrReplace", "append", "overwrite", "overwritePartitions":
			return w.Write(c, nil, w.Get(c, "table"))
		case "save", "start":
			w.TakeNamed(c)
			if w.Get(c, "foreach") != nil {
				return DataValue(c)
			}
			return w.Write(c, cmp.Or(c.Arg(0), w.Get(c, "path")), w.Get(c, "dbtable", "table"))
		}
		if Formats[c.Name] {
			w.Put(c, eval.Plain(FormatKey), eval.Plain(c.Name))
			return w.Write(c, c.Arg(0, "path"), nil)
		}
		if c.Operator {
			return nil
		}
		// Another library's member may write the rows itself, or only set an option.
		w.D.escape(c)
		return w
	})
}

// laterArguments are the options that Python may give after a writer's path or table.
var laterArguments = map[string][]string{
	"save": {FormatKey, "mode", "partitionBy"}, "saveAsTable": {FormatKey, "mode", "partitionBy"}, "jdbc": {"", "mode"},
	"parquet": {"mode", "partitionBy"}, "orc": {"mode", "partitionBy"}, "csv": {"mode"}, "json": {"mode"},
}

// Write delivers the frame to a path or a table, either of which may be nil.
func (w *Writer) Write(c *eval.Call, path, table eval.Value) eval.Value {
	r := w.D.Run
	w.TakeNamed(c)
	for i, key := range laterArguments[c.Name] {
		w.Put(c, eval.Plain(key), c.Arg(i+1))
	}
	op := r.BeginAs(c, "write")
	f := w.useKeys(c, op, w.D.Frame)
	if keys := ColumnExprs(c, w.Get(c, "partitionby", "partitionedby"), w.Get(c, "bucketby"), w.Get(c, "sortby"), w.Get(c, "clusterby")); len(keys) > 0 {
		f = op.Use(f, lineage.UseGroup, keys...)
	}
	target, read := "", catalog.Read{Format: w.Format(c, ""), At: c.At.Span(), Job: r.File}
	switch {
	case path != nil:
		read.Path = PathText(c, path)
		target = r.Catalog.PathID(read.Path, r.File)
		if strings.HasPrefix(read.Path, "dbfs:") || strings.HasPrefix(read.Path, "/dbfs/") {
			op.Step.Store = "dbfs"
		}
	case table != nil:
		target = r.tableID(r.inPipeline(c, c.M.Text(table, c.Whole)))
		read.Table, read.Format = target, ""
	}
	partitions, unknown := NamesOf(c, w.Get(c, "partitionby"))
	if format := w.Format(c, "parquet"); format != "console" && format != "memory" && format != "noop" && c.Name != "insertInto" {
		op.RequireStorable(f, format)
		op.RequirePartitions(f, partitions)
		w.requireDeltaNames(c, op, f)
		if unknown == nil {
			op.RequireContent(f, format, TextsOf(partitions))
		}
	}
	r.delivers = true
	mode, _ := eval.KnownString(w.Get(c, "mode"))
	r.Recorder.NoteSettings(op.Step, target, mode)
	if c.Name == "insertInto" {
		r.Wrap(r.Tables.Insert(op, f, target))
		return eval.Null{}
	}
	if topic := w.Get(c, "topic"); topic != nil && w.Format(c, "") == "kafka" {
		// Its readers get Kafka's own columns, so nothing is published.
		op.Step.Store = w.broker(c)
		r.Wrap(op.Output(f, "kafka:"+PathText(c, topic)))
		return DataValue(c)
	}
	f, kept := w.store(c, op, f, destination{target, read})
	f = op.Output(f, target)
	r.Wrap(f)
	if target != "" {
		if format := w.Format(c, ""); format == "delta" || format == "iceberg" {
			partitions = nil // They keep their places.
		}
		rows := job.RowsOf(target, f, TextsOf(partitions)...)
		if kept != nil {
			rows = rows.Keeping(kept)
		}
		if w.keepsColumns(c, table != nil) {
			rows = r.Exchange.AddedTo(rows)
		}
		rows.Partial, rows.Format = w.isUpsert(c, table != nil), w.Format(c, "")
		if r.Declarative {
			rows.DeclaredIn = r.File
		}
		var location []string
		if external := w.Get(c, "path"); path == nil && external != nil {
			location = []string{r.Catalog.PathID(PathText(c, external), r.File)}
		}
		if path != nil {
			location = r.givenDestination(c, c.M.Text(path, c.Whole))
		}
		r.PublishRows(rows, location...)
	}
	return DataValue(c)
}

var destinationOption = lazy.Pattern(`(?i)dest|out|target|sink`)

// givenDestination finds the path that the job is told to write to, for a path of which the
// program takes the start from there and works out the rest at run time.
func (r *Run) givenDestination(c *eval.Call, path eval.Str) (ids []string) {
	start, _, isPartial := strings.Cut(path.S, eval.Hole)
	if !isPartial || !strings.HasSuffix(start, "/") || strings.HasSuffix(start, "//") {
		return nil
	}
	for _, flag := range c.M.Command.Flags() {
		if given, _ := c.M.Command.Option(flag); destinationOption().MatchString(flag) && len(given) == 1 && len(given[0]) > len(start) && strings.HasPrefix(given[0], start) {
			ids = append(ids, r.Catalog.PathID(given[0], r.File))
		}
	}
	if len(ids) != 1 {
		return nil
	}
	r.Recorder.Assume(lineage.Assumption{At: c.At.Span(), Message: path.Spelt() + " is taken to be " + ids[0] + ", which the job is told to write to"})
	return ids
}

// isUpsert reports whether the rows may go into a target that has more columns: one that is there already, or another system's.
func (w *Writer) isUpsert(c *eval.Call, toTable bool) bool {
	mode := strings.ToLower(c.M.Text(OrNone(w.Get(c, "mode")), c.Whole).Symbolic())
	format := w.Format(c, "")
	return (strings.HasSuffix(mode, "append") || c.Name == "append") && (toTable || strings.HasSuffix(format, "hudi")) ||
		words.AnyIn(format, "cassandra", "mongo", "elasticsearch", "hbase", "redis", "cosmos", "dynamodb")
}

// keepsColumns reports whether the target keeps those that the rows lack, as Delta
// does. On Databricks a table is Delta's unasked, which mergeSchema gives away.
func (w *Writer) keepsColumns(c *eval.Call, toTable bool) bool {
	mode, _ := eval.KnownString(w.Get(c, "mode"))
	if w.Format(c, "") == "delta" {
		return !w.replacesSchema(c)
	}
	return toTable && (strings.EqualFold(mode, "append") || c.Name == "append") && Truthy(w.Get(c, "mergeschema"))
}

func (w *Writer) replacesSchema(c *eval.Call) bool {
	return w.Get(c, "overwriteschema") != nil || strings.Contains(strings.ToLower(c.Name), "replace")
}

// shown is a table that a job prints.
type shown struct {
	id string
	at span.Span
	f  *frame.Frame
}

// Show prints the frame, which may make it an output.
func (d *Dataset) Show(c *eval.Call) eval.Value {
	d.Run.Shows(d.Run.ID(c), c.At.Span(), d.Frame)
	return eval.Null{}
}

// Shows notes that a frame is printed. The id is that of its step, should it be an output.
func (r *Run) Shows(id string, at span.Span, f *frame.Frame) {
	r.shown = append(r.shown, shown{id, at, f})
}

// Delivers notes that the job writes a table.
func (r *Run) Delivers() { r.delivers = true }

// deliverShown makes the last table that a job prints of each input its output, if
// it has no other. A job that trains or writes prints only to keep its author informed.
func (r *Run) deliverShown() {
	if r.delivers || len(r.Fits) > 0 {
		return
	}
	covered := map[*frame.Frame]bool{}
	var last []shown
	for _, table := range slices.Backward(r.shown) {
		if coversMore(table.f, covered) {
			last = append(last, table)
		}
	}
	for _, table := range slices.Backward(last) {
		r.Wrap(r.Step(table.id, "show", table.at).Output(table.f, ""))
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
