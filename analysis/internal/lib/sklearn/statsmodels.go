package sklearn

import (
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lib/pandas"
	"faultline/analysis/internal/lib/spark"
)

// A model of statsmodels gets its data when it is made, as a label and features or as a formula and a frame:
//
//	sm.OLS(y, sm.add_constant(X)).fit()
//	smf.ols("price ~ area + C(city)", data=df).fit()

const statsmodels = "statsmodels"

// statisticalModels are the classes. The function that takes a formula has the name of its class in small letters.
var statisticalModels = strings.Fields(`OLS WLS GLS GLSAR RLM QuantReg MixedLM Logit Probit MNLogit Poisson NegativeBinomial GLM GEE`)

// columnArguments may name a column, beside a formula.
var columnArguments = words.Of(`groups time offset exposure`)

// statistical is a function or a class of statsmodels. It returns nil for one that is not followed.
func (r run) statistical(c *eval.Call) eval.Value {
	name := words.Last(strings.TrimSuffix(c.Path, ".from_formula"))
	at := slices.IndexFunc(statisticalModels, func(class string) bool { return strings.EqualFold(class, name) })
	switch {
	case name == "add_constant":
		if x := r.RowsOf(c, c.Arg(0, "data")); x != nil {
			return r.Wrap(c, x.WithConstant(c, c.Arg(1, "prepend") != eval.Bool(false)))
		}
	case at >= 0 && c.Name == statisticalModels[at]:
		if x := r.RowsOf(c, c.Arg(1, "exog")); x != nil {
			e := r.newEstimator(&eval.Call{M: c.M, At: c.At}, c.Name, row{role: learner, library: statsmodels})
			r.fit(c, e, x.AsArray(true), r.withWeights(c, r.SeriesOf(c, c.Arg(0, "endog")), nil))
			return e
		}
	case at >= 0 && c.Arg(-1, "re_formula", "vc_formula") == nil:
		return r.fromFormula(c, statisticalModels[at])
	}
	return nil
}

// fromFormula fits a pipeline of two: what makes the design matrix, and the model.
func (r run) fromFormula(c *eval.Call, class string) eval.Value {
	formula := pandas.ParseFormula(c.M.Text(spark.OrNone(c.Arg(0, "formula")), c.Whole))
	data, isFrame := c.Arg(1, "data").(*pandas.DataFrame)
	if formula == nil || !isFrame {
		return nil
	}
	made := &eval.Call{M: c.M, At: c.At}
	design := r.newEstimator(made, "formula", row{role: function, library: statsmodels})
	design.own = &eval.Builtin{Name: design.class, Do: func(c *eval.Call) eval.Value {
		return r.Wrap(c, formula.Design(c, r.RowsOf(c, c.Args[0])))
	}}
	model := r.newEstimator(made, class, row{role: learner, takesText: true, library: statsmodels})
	made.Name, made.Args = "make_pipeline", []eval.Value{design, model}
	e, x := r.newEstimator(made, class, row{role: chain, library: statsmodels}), data.Rows(c.M)
	r.fit(c, e, x, r.withWeights(c, formula.Label(c, x), data))
	return e
}

// withWeights joins to a label the weights, groups and offsets that a model is given. Those may name columns of its data, if it has any.
func (r run) withWeights(c *eval.Call, label *pandas.Series, data *pandas.DataFrame) *pandas.Series {
	values := slices.Clone(c.Args[min(2, len(c.Args)):])
	for _, arg := range c.Named {
		if _, isText := arg.Value.(eval.Str); arg.Name.S != "endog" && arg.Name.S != "exog" && (!isText || columnArguments[arg.Name.S]) {
			values = append(values, arg.Value)
		}
	}
	for _, v := range values {
		if _, isText := v.(eval.Str); isText && data != nil {
			v = c.M.Operate("[]", c.Whole, data, v)
		}
		if s, ok := v.(*pandas.Series); ok {
			label = label.Beside(s)
		}
	}
	return label
}

// results answers for a model of statsmodels, which stands for its results too. It returns nil for what any estimator does.
func (e *estimator) results(c *eval.Call) eval.Value {
	m := e.model(c)
	switch {
	case m == nil || c.Operator:
		return nil
	case strings.HasPrefix(c.Name, "fit") && c.Name != "fittedvalues":
		return e
	case (c.Name == "predict" || c.Name == "get_prediction") && c.Arg(0, "exog") != nil:
		return e.use(c, false)
	case m.out == nil || c.Bare && c.Name == "predict":
		return nil
	}
	learnt := e.run.SeriesOf(c, e.run.Wrap(c, m.out))
	if c.Name == "predict" || c.Name == "fittedvalues" || c.Name == "resid" {
		return learnt
	}
	return e.run.Scalar(c, learnt.Blurred())
}
