package sklearn

import (
	"slices"
	"strconv"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lib/pandas"
)

// savers are the packages that save a model to a file.
var savers = words.Of(`joblib pickle cPickle dill cloudpickle`)

// pickled is what a program saves, as far as it concerns columns: a model, a name, or a list or a dict of such. The zero value is anything else.
type pickled struct {
	model *model
	name  string
	// unsure says that the values decide whether its list has the name.
	unsure bool
	// keys are set for a dict.
	keys  []string
	items []pickled
}

// DoesTheSameAs implements job.Model.
func (p *pickled) DoesTheSameAs(other job.Model) bool {
	that, ok := other.(*pickled)
	return ok && p.name == that.name && p.unsure == that.unsure && slices.Equal(p.keys, that.keys) && (p.model == nil) == (that.model == nil) &&
		(p.model == nil || p.model.doesTheSameAs(that.model)) &&
		slices.EqualFunc(p.items, that.items, func(a, b pickled) bool { return a.DoesTheSameAs(&b) })
}

func (p *pickled) tellsSomething() bool {
	return p.model != nil || p.name != "" || slices.ContainsFunc(p.items, func(item pickled) bool { return item.tellsSomething() })
}

func pickle(c *eval.Call, v eval.Value, depth int) (saved pickled) {
	for _, candidate := range c.M.Candidates(v) {
		saved.items = append(saved.items, pickled{name: candidate.Name.S, unsure: candidate.Unsure})
	}
	if saved.items != nil {
		return saved
	}
	var items []eval.Value
	var rest *eval.Unknown
	switch v := c.M.Decide(v).(type) {
	case *estimator:
		if m := v.model(c); m != nil {
			saved.model = m.saved()
		}
	case eval.Str:
		if v.Known() {
			saved.name = v.S
		}
	case *eval.Map:
		var keys []eval.Value
		keys, items, rest = c.M.Entries(v)
		for _, key := range keys {
			saved.keys = append(saved.keys, c.M.Text(key, c.Whole).S)
		}
	default:
		if _, isList := v.(*eval.List); isList || v.TypeName() == "Index" {
			items, rest = c.M.Iterate(v, c.Whole)
		}
	}
	if rest != nil || depth == 0 {
		return pickled{}
	}
	for _, item := range items {
		saved.items = append(saved.items, pickle(c, item, depth-1))
	}
	return saved
}

// unpickle gives a saved value back. id is that of its steps, if it is a model.
func (r run) unpickle(c *eval.Call, saved pickled, id string) eval.Value {
	items := make([]eval.Value, len(saved.items))
	for i, item := range saved.items {
		items[i] = r.unpickle(c, item, id+"/"+strconv.Itoa(i+1))
	}
	switch {
	case saved.model != nil:
		e, loaded := r.newEstimator(c, saved.model.class, saved.model.row), saved.model.at(id, c.At)
		loaded.whole = &job.Fit{ID: id, Function: c.M.Function(), At: c.At, Listed: len(loaded.members) > 0}
		r.Fits = append(r.Fits, loaded.whole)
		c.M.Set(e.fitted, loaded)
		return e
	case saved.name != "":
		return eval.Plain(saved.name)
	case saved.keys != nil:
		entries := c.M.NewMap(nil)
		for i, key := range saved.keys {
			c.M.Put(entries, eval.Plain(key), items[i])
		}
		return entries
	case slices.ContainsFunc(saved.items, func(item pickled) bool { return item.unsure }):
		candidates := make([]eval.Candidate, len(saved.items))
		for i, item := range saved.items {
			candidates[i] = eval.Candidate{Name: eval.Plain(item.name), Unsure: item.unsure}
		}
		return c.M.Some(candidates, c.Whole)
	case saved.items != nil:
		return c.M.NewList(ir.Sequence, items, nil)
	}
	return c.Unknown("it is the result of load(), which is not followed")
}

// store is dump and load. The file itself is never opened.
func (r run) store(c *eval.Call) eval.Value {
	if v := c.Arg(0, "value", "obj"); v != nil && c.Name == "dump" {
		saved := pickle(c, v, maxNesting)
		if saved.tellsSomething() {
			r.Exchange.Publish(&job.Output{ID: r.Catalog.PathID(pandas.PathOf(c, c.Arg(1, "filename", "file")), r.File), Model: &saved})
		}
		if _, isModel := v.(*estimator); isModel {
			return eval.Null{}
		}
	}
	if c.Name != "load" {
		return nil // Any frames in what is saved go where they are not followed.
	}
	found, _ := r.Exchange.Model(r.Catalog.PathID(pandas.PathOf(c, c.Arg(0, "filename", "file")), r.File), r.Trained)
	if saved, ok := found.(*pickled); ok {
		return r.unpickle(c, *saved, r.ID(c))
	}
	return nil
}
