// Package sklearn follows scikit-learn, the estimators of other libraries that have its fit and predict, and the models of statsmodels.
package sklearn

import (
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lib/pandas"
	"faultline/analysis/internal/lib/spark"
)

const scikitLearn = "scikit-learn"

// run is scikit-learn in one job.
type run struct{ *pandas.Run }

// Start returns what answers one job's calls.
func Start(r *pandas.Run) eval.Library { return run{r} }

// alike are the packages whose classes are scikit-learn's, or work as those do.
var alike = words.Of(`sklearn imblearn xgboost lightgbm catboost`)

// Static implements eval.Library.
func (r run) Static(c *eval.Call) (eval.Value, bool) {
	root, _, _ := strings.Cut(c.Path, ".")
	switch {
	case c.Bare:
		return nil, false
	case savers[root] || strings.Contains(c.Path, "externals.joblib."):
		return r.Guard(c, func() eval.Value { return r.store(c) })
	case root == statsmodels && r.HasData(c):
		return r.Guard(c, func() eval.Value { return r.statistical(c) })
	case !alike[root] && !framewisePackages[root] || strings.Contains(c.Path, ".spark."):
		return nil, false
	}
	return r.Guard(c, func() eval.Value {
		if row, known := classOf(c.Path); known {
			return r.newEstimator(c, c.Name, row)
		}
		return r.function(c)
	})
}

func (r run) function(c *eval.Call) eval.Value {
	switch {
	case c.Name == "make_column_selector":
		return &selector{r.NewSelector(c, c.Arg(-1, "dtype_include"), c.Arg(-1, "dtype_exclude")), c.Arg(0, "pattern")}
	case c.Name == "clone":
		if e, ok := c.Arg(0, "estimator").(*estimator); ok {
			twin := *e
			twin.fitted, twin.params = c.M.NewCell(eval.Null{}), c.M.NewMap(nil)
			keys, values, rest := c.M.Entries(e.params)
			c.M.SetEntries(twin.params, keys, values, rest)
			return &twin
		}
	case !r.HasData(c):
	case c.Name == "train_test_split":
		r.looksAt(c, c.Arg(-1, "stratify"))
		var parts []eval.Value
		for _, arg := range c.Args {
			parts = append(parts, r.copyOf(c, arg), r.copyOf(c, arg))
		}
		return c.M.Seq(parts...)
	case scalers[c.Name] != "":
		return r.scale(c, scalers[c.Name])
	case (c.Name == "shuffle" || c.Name == "resample") && len(c.Args) == 1:
		return r.copyOf(c, spark.OrNone(c.Arg(0, "X")))
	case c.Name == "shuffle" || c.Name == "resample":
		return c.M.Seq(c.Args...)
	case strings.HasPrefix(c.Path, "sklearn.feature_selection."), strings.HasPrefix(c.Path, "sklearn.metrics."):
		return r.Scalar(c, r.SeriesOf(c, c.M.Seq(c.Values()...)).Blurred())
	case validators[c.Name]:
		if x := r.RowsOf(c, c.Arg(1, "X")); x != nil {
			r.fit(c, r.member(c, spark.OrNone(c.Arg(0, "estimator"))), x, c.Arg(2, "y"))
			return spark.DataValue(c)
		}
	case strings.HasPrefix(c.Path, "sklearn.inspection."), strings.HasPrefix(c.Path, "sklearn.tree."),
		strings.HasPrefix(c.Path, "sklearn.utils.class_weight."):
		r.looksAt(c, c.Args...)
		return spark.DataValue(c)
	}
	return nil
}

var (
	validators = words.Of(`cross_val_score cross_validate cross_val_predict learning_curve validation_curve`)
	// scalers are functions, each with the class that does the same.
	scalers = map[string]string{
		"normalize": "Normalizer", "scale": "StandardScaler", "minmax_scale": "MinMaxScaler", "maxabs_scale": "MaxAbsScaler", "robust_scale": "RobustScaler",
	}
)

// scale gives an array with as many axes as it gets.
func (r run) scale(c *eval.Call, class string) eval.Value {
	x := r.RowsOf(c, c.Arg(0, "X"))
	if x == nil {
		return nil
	}
	scaled := r.Wrap(c, r.fit(c, r.newEstimator(&eval.Call{M: c.M, At: c.At}, class, classes[class]), x, nil).out)
	if _, isSeries := c.Arg(0, "X").(*pandas.Series); isSeries {
		return r.SeriesOf(c, scaled)
	}
	return scaled
}

func (r run) copyOf(c *eval.Call, v eval.Value) eval.Value {
	if d, ok := v.(*pandas.DataFrame); ok {
		return r.Wrap(c, d.Rows(c.M))
	}
	return v
}

// looksAt notes that the values of some series matter.
func (r run) looksAt(c *eval.Call, values ...eval.Value) {
	for _, v := range values {
		if s, ok := v.(*pandas.Series); ok {
			s.Iterate(c.M)
		}
	}
}

// Method implements eval.Library. It knows another library's estimator by its fit, and gives a class of the project's what its mixins do.
func (r run) Method(c *eval.Call) (eval.Value, bool) {
	switch recv := c.Recv.(type) {
	case *eval.Unknown:
		e, known := r.Recognised[recv].(*estimator)
		if !known && c.Name == "fit" && !c.Bare && len(c.Args) > 1 && job.ClassName(recv.Maker) != "" && r.HasData(c) {
			class := job.ClassName(recv.Maker)
			e = r.newEstimator(&eval.Call{M: c.M, Name: class, At: c.At, Whole: c.Whole}, class, row{role: learner, takesText: true})
			r.Recognised[recv] = e
		}
		if e != nil {
			return e.Invoke(c)
		}
	case *eval.Object:
		if c.Name == "fit_transform" && len(c.Args) > 0 && c.M.Member(recv, "transform") != nil {
			c.Invoke(recv, "fit", c.Args...)
			return c.Invoke(recv, "transform", c.Args[0]), true
		}
	}
	return nil, false
}

// selector is what make_column_selector gives.
type selector struct {
	pandas.Selector
	pattern eval.Value
}

func (*selector) TypeName() string { return "make_column_selector" }

// Invoke implements eval.Native.
func (s *selector) Invoke(c *eval.Call) (eval.Value, bool) {
	d, ok := c.Arg(0).(*pandas.DataFrame)
	if !ok || c.Name != "apply" {
		return nil, false
	}
	return c.Invoke(s.columns(c, d), "tolist"), true
}

func (s *selector) columns(c *eval.Call, d *pandas.DataFrame) eval.Value {
	if s.pattern != nil && s.pattern != (eval.Null{}) {
		d, _ = c.Invoke(d, "filter", eval.Null{}, eval.Null{}, s.pattern).(*pandas.DataFrame)
	}
	if d == nil {
		return c.Unknown("its pattern is not known")
	}
	return d.Rows(c.M).Selected(c, s.Selector)
}
