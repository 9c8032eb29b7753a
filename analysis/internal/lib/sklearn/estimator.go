package sklearn

import (
	"cmp"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lib/pandas"
	"faultline/analysis/internal/lib/spark"
)

// estimator is an object with fit. Fitting changes it in place.
type estimator struct {
	run   run
	class string
	row
	// made is the call that has made it.
	made eval.Call
	// params are what set_params has set since.
	params *eval.Map
	// fitted holds its model, or null. named says that it gives frames, and not arrays.
	fitted *eval.Cell
	named  bool
	// own is set for an object of the project's, or for a value that is not known.
	own eval.Value
}

func (r run) newEstimator(c *eval.Call, class string, does row) *estimator {
	made := eval.Call{Args: slices.Clone(c.Args), Named: slices.Clone(c.Named), Name: c.Name, At: c.At}
	class = cmp.Or(map[string]string{"make_pipeline": "Pipeline", "make_union": "FeatureUnion", "make_column_transformer": "ColumnTransformer"}[class], class)
	return &estimator{run: r, class: class, row: does, made: made, params: c.M.NewMap(nil), fitted: c.M.NewCell(eval.Null{})}
}

func (e *estimator) TypeName() string { return e.class }

// anyTransformer is the class of one whose own is not known.
const anyTransformer = "Transformer"

// member reads what stands where an estimator should.
func (r run) member(c *eval.Call, v eval.Value) *estimator {
	// None is what a variable holds before the best of some models is found.
	all := slices.DeleteFunc(c.M.Alternatives(v), func(v eval.Value) bool { return v == eval.Null{} })
	if v = c.M.Decide(v); len(all) > 0 && !slices.ContainsFunc(all[1:], func(other eval.Value) bool { return !sameNeeds(c, all[0], other, maxNesting) }) {
		v = all[0]
	}
	if e, ok := v.(*estimator); ok {
		return e
	}
	e := r.newEstimator(&eval.Call{M: c.M, At: c.At}, cmp.Or(job.ClassName(c.M.Why(v, c.Whole).Maker), anyTransformer), row{})
	if object, ok := v.(*eval.Object); ok && c.M.Member(object, "transform") != nil {
		e.class, e.role, e.made.At = object.TypeName(), function, object.At
	} else if isOwnLearner(c, v) {
		e.class, e.row, e.made.At = object.TypeName(), row{role: learner, takesText: true}, object.At
	}
	if e.own = v; v == (eval.Null{}) || pandas.IsWord(v, "passthrough") {
		e.class, e.role = "passthrough", splitter
	}
	return e
}

// isOwnLearner reports whether a value is an object of the project's that predicts.
func isOwnLearner(c *eval.Call, v eval.Value) bool {
	object, ok := v.(*eval.Object)
	return ok && c.M.Member(object, "fit") != nil && c.M.Member(object, "predict") != nil
}

// entry is a member with its name, and in a ColumnTransformer its columns.
type entry struct {
	name           string
	value, columns eval.Value
}

// memberLists are the arguments, and the attributes, that list a composite's members.
var memberLists = []string{"steps", "transformers", "transformer_list", "estimators"}

// entries lists the members, from pairs and triples or from the arguments of make_pipeline and its kin.
func (e *estimator) entries(c *eval.Call) (all []entry) {
	if e.role == wrapper {
		return []entry{{value: spark.OrNone(e.arg(c, 0, "estimator", "regressor", "base_estimator"))}}
	}
	items, unnamed := e.made.Args, strings.HasPrefix(e.made.Name, "make_") && e.arg(c, -1, memberLists...) == nil
	if !unnamed {
		var rest *eval.Unknown
		if items, rest = c.M.Iterate(spark.OrNone(e.arg(c, 0, memberLists...)), c.Whole); rest != nil {
			items = append(slices.Clip(items), rest)
		}
	}
	for _, item := range items {
		parts := []eval.Value{item}
		if list, ok := c.M.Decide(item).(*eval.List); ok {
			parts, _ = c.M.Items(list)
		}
		next := entry{value: item}
		if !unnamed && len(parts) > 1 {
			next.name, _ = eval.KnownString(parts[0])
			parts = parts[1:]
		}
		if len(parts) > 0 {
			next.value = c.M.Decide(parts[0])
		}
		if len(parts) > 1 {
			next.columns = c.M.Decide(parts[1])
		}
		next.name = cmp.Or(next.name, strings.ToLower(next.value.TypeName()))
		next.value = cmp.Or(c.M.Lookup(e.params, eval.Plain(next.name)), next.value)
		all = append(all, next)
	}
	return all
}

func (e *estimator) model(c *eval.Call) *model {
	for _, v := range c.M.Alternatives(c.M.Get(e.fitted)) {
		if m, ok := v.(*model); ok {
			return m
		}
	}
	return nil
}

// Holds implements eval.Holder.
func (e *estimator) Holds() *eval.Cell { return e.fitted }

var predictions = words.Of(`predict predict_proba predict_log_proba decision_function score score_samples transform inverse_transform`)

// Invoke implements eval.Native.
func (e *estimator) Invoke(c *eval.Call) (eval.Value, bool) {
	r := e.run
	return r.Guard(c, func() eval.Value {
		if e.library == statsmodels {
			if v := e.results(c); v != nil {
				return v
			}
		}
		switch fits := c.Name == "fit" || c.Name == "partial_fit" || strings.HasPrefix(c.Name, "fit_"); {
		case c.Name == "[]" && c.Args[0] == eval.Value(e) && c.Args[1].TypeName() == "slice" && e.role == chain:
			return e.someSteps(c)
		case c.Name == "[]" && c.Args[0] == eval.Value(e):
			return e.part(c, c.Args[1])
		case c.Operator:
			return nil
		case c.Bare && (fits || predictions[c.Name]):
			return spark.Bound(e, c.Name)
		case fits || predictions[c.Name]:
			return e.use(c, fits)
		case c.Name == "named_steps" || c.Name == "named_transformers_" || c.Name == "best_estimator_":
			return e
		case c.Name == "split" && !c.Bare:
			r.looksAt(c, c.Values()...)
			positions := c.M.NewList(ir.Sequence, nil, spark.DataValue(c))
			return spark.RowsLike(c, c.M.Tuple(positions, positions))
		case c.Name == "set_params":
			e.setParams(c)
			return e
		case c.Name == "set_output":
			e.named = pandas.IsWord(c.Arg(0, "transform"), "pandas")
			return e
		case slices.Contains(memberLists, c.Name):
			return e.memberList(c)
		case c.Name == "get_feature_names_out" || c.Name == "feature_names_in_":
			return e.featureNames(c)
		case c.Bare:
			return e.part(c, eval.Plain(c.Name))
		}
		return spark.DataValue(c)
	})
}

// memberList is the list that the program may add to. make_pipeline and its kin get theirs now.
func (e *estimator) memberList(c *eval.Call) eval.Value {
	if strings.HasPrefix(e.made.Name, "make_") && e.arg(c, -1, c.Name) == nil {
		list := c.M.Seq()
		for _, entry := range e.entries(c) {
			parts := slices.DeleteFunc([]eval.Value{eval.Plain(entry.name), entry.value, entry.columns}, func(v eval.Value) bool { return v == nil })
			c.M.Append(list, c.M.Tuple(parts...))
		}
		c.M.Put(e.params, eval.Plain(c.Name), list)
	}
	return spark.OrNone(e.arg(c, 0, c.Name))
}

func (e *estimator) featureNames(c *eval.Call) eval.Value {
	m := e.model(c)
	if m != nil && m.in == nil && m.named && m.exact && c.Name == "feature_names_in_" {
		names := c.M.Seq()
		for _, name := range m.names {
			c.M.Append(names, eval.Plain(name))
		}
		return names
	}
	if m == nil || m.out == nil {
		return spark.DataValue(c)
	}
	if c.Name == "feature_names_in_" {
		return m.in.Columns(c)
	}
	return m.out.Columns(c)
}

// someSteps is pipeline[:-1], whose members are fitted if the pipeline is.
func (e *estimator) someSteps(c *eval.Call) eval.Value {
	some := e.run.newEstimator(&eval.Call{M: c.M, At: e.made.At, Args: []eval.Value{
		c.M.Operate("[]", c.Whole, e.memberList(&eval.Call{M: c.M, Name: "steps"}), c.Args[1]),
	}}, e.class, e.row)
	if whole := e.model(c); whole != nil {
		part := &model{class: e.class, row: e.row, step: whole.step, place: whole.place, whole: whole.whole}
		all := e.entries(c)
		for _, taken := range some.entries(c) {
			if at := slices.IndexFunc(all, func(own entry) bool { return own.name == taken.name }); at >= 0 && at < len(whole.members) {
				part.members = append(part.members, whole.members[at])
			}
		}
		if len(part.members) == 0 {
			return nil
		}
		c.M.Set(some.fitted, part)
	}
	return some
}

// part is a member by its name or its position.
func (e *estimator) part(c *eval.Call, key eval.Value) eval.Value {
	if m := e.model(c); m != nil && m.out != nil && e.role > learner && e.role < sampler {
		return e.run.Scalar(c, e.run.SeriesOf(c, e.run.Wrap(c, m.out)).Blurred()) // It is what a transformer has learnt, such as mean_.
	}
	if e.role < chain || e.role > ensemble {
		return spark.DataValue(c)
	}
	entries := e.entries(c)
	for i, entry := range entries {
		if e.role == wrapper {
			return e.run.member(c, entry.value).part(c, key)
		}
		if pandas.IsWord(key, entry.name) || key == eval.Int(i) || key == eval.Int(i-len(entries)) {
			return entry.value
		}
	}
	return spark.DataValue(c)
}

// use is fit, predict, transform and their kin.
func (e *estimator) use(c *eval.Call, fits bool) eval.Value {
	r, given := e.run, c.Arg(0, "X", "x", "y", "raw_documents", "exog")
	x, m := r.RowsOf(c, given), e.model(c)
	_, isFrame := given.(*pandas.DataFrame)
	var out *pandas.Rows
	if x == nil {
		r.Leaked(c)
	}
	switch {
	case x == nil && fits && !strings.HasPrefix(c.Name, "fit_"):
		return e
	case x == nil:
		return spark.DataValue(c)
	case c.Name == "inverse_transform":
		return r.SeriesOf(c, given).Blurred()
	case !fits && m != nil && x.Len() == 1 && len(m.names) > 1 && !isFrame:
		// The program has laid the values of a series side by side.
		out = r.predict(c, m, r.RowsOf(c, r.SeriesOf(c, given).AsMatrix()).AsArray(true))
	case fits || m == nil && e.made.Arg(-1, "prefit") == eval.Bool(true):
		m = r.fit(c, e, x.AsArray(x.IsArray || !isFrame), c.Arg(1, "y"))
		out = m.out
	case m == nil:
		return nil
	default:
		r.looksAt(c, c.Arg(1, "y"))
		out = r.predict(c, m, x.AsArray(x.IsArray || !isFrame))
	}
	switch {
	case c.Name == "fit" || c.Name == "partial_fit":
		return e
	case c.Name == "score":
		return spark.DataValue(c)
	case e.role == sampler:
		return c.M.Tuple(r.Wrap(c, out), spark.OrNone(c.Arg(1, "y")))
	case strings.HasSuffix(c.Name, "proba"), c.Name == "decision_function", strings.HasSuffix(c.Name, "transform") && m.last().role == learner:
		return r.SeriesOf(c, r.Wrap(c, out)).AsMatrix() // It has a column for each class or cluster.
	case !strings.HasSuffix(c.Name, "transform"), e.class == "LabelEncoder":
		return r.SeriesOf(c, r.Wrap(c, out))
	}
	return r.Wrap(c, out.AsArray(!e.named && e.role != function && !m.last().framewise))
}
