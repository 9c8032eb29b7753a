package pandas

import (
	"cmp"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/lineage"
)

// construct is DataFrame(data, columns=…).
func (r *Run) construct(c *eval.Call) eval.Value {
	data, labels := c.Arg(0, "data", "pdf"), c.Arg(2, "columns")
	if d, ok := data.(*spark.Dataset); ok {
		return r.Convert(c, d.Frame)
	}
	if records := spark.Flatten(c, data); len(records) == 2 && isRowOf(records[0], records[1]) {
		data = records[0] // It is made of the rows of another.
	}
	r.NamesAsData(c, append(valuesIn(c, data), c.Arg(1, "index"))...)
	for _, v := range valuesIn(c, data) {
		if p, ok := v.(*perColumn); ok && v != data {
			r.NamesAsData(c, p.from.render(c)) // They become its index.
		}
	}
	u, _ := data.(*eval.Unknown)
	if _, isSeries := data.(*Series); r.scalars[u] != nil && !r.scalars[u].plain || (isSeries || r.scalars[u] != nil) && len(Labels(c, labels)) > 1 {
		data = r.SeriesOf(c, data).AsMatrix() // It may have two axes, as a confusion matrix does.
	}
	if t := r.RowsOf(c, data); t != nil {
		_, isSeries := data.(*Series)
		switch {
		case isGiven(labels) && (t.IsArray || isSeries || t.Open() || data.TypeName() != "pandas.DataFrame"):
			t = t.relabel(c, labels)
		case isGiven(labels):
			t = t.reindex(c)
		case t.IsArray:
			t = t.relabel(c, t.positions(c))
		}
		return r.Wrap(c, t.AsArray(false))
	}
	op := r.Begin(c, "DataFrame")
	names, unknown := Names(c, labels)
	all := r.SeriesOf(c, data)
	values := slices.Repeat([]*Series{all.becomes(Any)}, len(names))
	records := spark.Flatten(c, data)
	var more *eval.Unknown
	if len(records) > 1 {
		if more, _ = records[len(records)-1].(*eval.Unknown); more != nil {
			records = records[:len(records)-1] // A loop has made them, and its other turns may give other keys.
		}
	}
	switch {
	case isGiven(labels) || data == nil:
	case len(records) == 0 || IsWord(c.Arg(1, "orient"), "index") || slices.ContainsFunc(records, func(v eval.Value) bool { return v.TypeName() != "Map" }):
		unknown = c.M.Why(data, c.Whole)
	default:
		keys, items, rest := spark.EntriesOf(c, records...)
		for i, key := range keys {
			if name, known := nameOf(c, key); !known {
				rest = c.M.Why(key, c.Whole)
			} else if !slices.Contains(spark.TextsOf(names), name.Text) {
				names, values = append(names, name), append(values, r.SeriesOf(c, items[i]))
			}
		}
		unknown = cmp.Or(rest, more)
	}
	var columns []*frame.Attr
	layout := partOf(all.Frames()...)
	if len(names) == 0 && len(all.inputs) > 0 {
		columns = []*frame.Attr{Compute(op, "*", Dtype{Many: true}, all.Record(op, lineage.UseValue)...)}
	}
	for i, name := range names {
		value := *values[i]
		value.Many = false
		columns, layout.Others = append(columns, value.store(op, name.Text, lineage.UseValue)), append(layout.Others, value.Frames()...)
		if entries, ok := data.(*eval.Map); ok {
			r.noteNames(c, columns[i], c.M.Lookup(entries, eval.Plain(name.Text)))
		}
	}
	f := op.Arrange(columns, layout)
	if unknown != nil {
		f = op.Reopen(f)
	}
	return r.Wrap(c, r.NewRows(f).indexedBy(r.indexOfNames(c, op)))
}

// indexOfNames is the index that a constructor makes of a list of names, or nil.
func (r *Run) indexOfNames(c *eval.Call, op *frame.Op) []*frame.Attr {
	labels, _ := atMost(c, c.Arg(1, "index"))
	if names, unknown := Names(c, labels); len(names) == 0 || unknown != nil {
		return nil
	}
	level := Compute(op, "", Dtype{})
	r.noteNames(c, level, c.Arg(1, "index"))
	return []*frame.Attr{level}
}

// isRowOf reports whether an item is a frame's row, and the rest of its list stands for the others.
func isRowOf(item, rest eval.Value) bool {
	d, isFrame := item.(*DataFrame)
	_, open := rest.(*eval.Unknown)
	return isFrame && d.row && open
}

// valuesIn is a constructor's data without the keys of its dicts, which name its columns.
func valuesIn(c *eval.Call, data eval.Value) (values []eval.Value) {
	for _, v := range spark.Flatten(c, data) {
		if entries, ok := v.(*eval.Map); ok {
			_, items, _ := c.M.Entries(entries)
			values = append(values, items...)
		} else {
			values = append(values, v)
		}
	}
	return values
}

// positions are the labels of an array's columns.
func (t *Rows) positions(c *eval.Call) eval.Value {
	at := -1
	return t.columns(c).each(func(eval.Value) eval.Value {
		if at++; !t.isExact(at + 1) {
			return eval.Plain(strings.Repeat("_", at) + "*")
		}
		return eval.Int(at)
	})
}
