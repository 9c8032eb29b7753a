package pandas

import (
	"fmt"
	"maps"
	"slices"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lib/spark"
)

// Selector picks columns by their dtypes, as select_dtypes and make_column_selector do.
type Selector struct {
	include, exclude []string
	major            int
	// assumed are the kinds that the current branch takes some columns of unknown kind to have.
	assumed map[*frame.Value]Kind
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

// takesAs gives a kind of number that it treats otherwise than text. It is false if it treats all alike.
func (s Selector) takesAs() (number Kind, tellsApart bool) {
	text, _ := s.Takes(Dtype{Kind: Text})
	for _, kind := range []Kind{Fraction, Whole} {
		if takes, known := s.Takes(Dtype{Kind: kind}); known && takes != text {
			return kind, true
		}
	}
	return Any, false
}

// Select keeps the columns that a selector takes. One of an unknown kind may or may not be among them.
func (t *Rows) Select(op *frame.Op, by Selector) *Rows {
	var taken []*frame.Attr
	for _, attr := range t.Attrs() {
		d := t.run.DtypeOf(attr)
		if _, known := by.Takes(d); !known {
			op.ExposeValue(attr.Value)
			d.Kind = by.assumed[attr.Value]
		}
		if takes, known := by.Takes(d); !known {
			taken = append(taken, t.run.perhaps(op, attr))
		} else if takes {
			taken = append(taken, attr)
		}
	}
	return t.keepOnly(op, taken)
}

// maxUnsure is for how many columns of unknown kind a selector is followed both ways.
const maxUnsure = 3

// eitherWay calls do with a selector, once for each way in which a few columns of unknown kind may be text or numbers.
// Selectors that look at the same column agree on it in each branch.
func (t *Rows) eitherWay(c *eval.Call, by Selector, do func(Selector) eval.Value) eval.Value {
	unsure := slices.DeleteFunc(slices.Clone(t.Attrs()), func(attr *frame.Attr) bool {
		_, known := by.Takes(t.run.DtypeOf(attr))
		return known || attr.Value == nil || by.assumed[attr.Value] != Any
	})
	number, tellsApart := by.takesAs()
	if len(unsure) == 0 || len(unsure) > maxUnsure || !tellsApart {
		return do(by)
	}
	value := unsure[0].Value
	if t.run.holdsText[value] == nil {
		t.run.holdsText[value] = spark.DataValue(c)
	}
	as := func(kind Kind) func() eval.Value {
		return func() eval.Value {
			next := by
			next.assumed = map[*frame.Value]Kind{value: kind}
			maps.Copy(next.assumed, by.assumed)
			return t.eitherWay(c, next, do)
		}
	}
	return c.M.Branch(t.run.holdsText[value], c.Whole, as(Text), as(number))
}

func (t *Rows) selectDtypes(c *eval.Call) eval.Value {
	return t.eitherWay(c, t.run.NewSelector(c, c.Arg(0, "include"), c.Arg(1, "exclude")), func(by Selector) eval.Value {
		return t.run.Wrap(c, t.Select(t.begin(c, c.Name), by))
	})
}

// Selected gives the names of the columns that a selector takes.
func (t *Rows) Selected(c *eval.Call, by Selector) eval.Value {
	return t.Select(t.begin(c, fmt.Sprint("select_dtypes", by.include, by.exclude)), by).columns(c)
}
