package pandas

import (
	"fmt"
	"slices"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lib/spark"
)

// Selector picks columns by their dtypes, as select_dtypes and make_column_selector do.
type Selector struct {
	include, exclude []string
	major            int
}

var numbers = Selector{include: []string{"number", "bool"}}

// NewSelector reads the dtypes to take and to leave. Either may be nil.
func (r *Run) NewSelector(c *eval.Call, include, exclude eval.Value) Selector {
	names := func(v eval.Value) (all []string) {
		for _, item := range spark.Flatten(c, v) {
			all = append(all, dtypeName(item))
		}
		return all
	}
	return Selector{include: names(include), exclude: names(exclude), major: r.Major(c)}
}

// Takes reports whether it takes a column, and whether that is known.
func (s Selector) Takes(d Dtype) (takes, known bool) {
	has := func(names []string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return d.isOf(name, s.major) })
	}
	known = (d.Kind != Any || d.Category || s.include == nil && s.exclude == nil) && !slices.Contains(s.include, "") && !slices.Contains(s.exclude, "")
	return known && (s.include == nil || has(s.include)) && !has(s.exclude), known
}

// Select keeps the columns that a selector takes. One of an unknown kind may or may not be among them.
func (t *Rows) Select(op *frame.Op, by Selector) *Rows {
	var taken []*frame.Attr
	for _, attr := range t.Attrs() {
		if takes, known := by.Takes(t.run.DtypeOf(attr)); !known {
			op.ExposeValue(attr.Value)
			taken = append(taken, t.run.perhaps(op, attr))
		} else if takes {
			taken = append(taken, attr)
		}
	}
	return t.keepOnly(op, taken)
}

func (t *Rows) selectDtypes(c *eval.Call) *Rows {
	return t.Select(t.begin(c, c.Name), t.run.NewSelector(c, c.Arg(0, "include"), c.Arg(1, "exclude")))
}

// Selected gives the names of the columns that a selector takes.
func (t *Rows) Selected(c *eval.Call, by Selector) eval.Value {
	return t.Select(t.begin(c, fmt.Sprint("select_dtypes", by.include, by.exclude)), by).columns(c)
}
