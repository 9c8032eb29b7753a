package pandas

import (
	"cmp"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lib/spark"
)

var (
	// arrayMakers give the values that they get.
	arrayMakers = words.Of(`array asarray asanyarray ascontiguousarray copy ravel reshape squeeze expand_dims csr_matrix nan_to_num sort unique round around`)
	// ufuncs make a fraction of each number.
	ufuncs = words.Of(`log log1p log2 log10 exp expm1 sqrt cbrt square sin cos tan tanh arcsin arccos arctan radians degrees floor ceil sign
		abs absolute power clip float32 float64 zscore`)
	// measures take numbers, and give no column back.
	measures = words.Of(`corrcoef cov polyfit histogram ttest_ind ttest_rel ttest_1samp f_oneway pearsonr spearmanr mannwhitneyu shapiro normaltest
		ks_2samp skew kurtosis`)
	// statistics are the functions that are methods too, by the names of those.
	statistics = map[string]string{
		"mean": "mean", "average": "mean", "nanmean": "mean", "median": "median", "nanmedian": "median", "std": "std", "nanstd": "std", "var": "var",
		"percentile": "median", "quantile": "median", "sum": "sum", "nansum": "sum", "min": "min", "max": "max", "amin": "min", "amax": "max",
		"argmax": "argmax", "argmin": "argmin", "any": "any", "all": "all", "cumsum": "cumsum",
	}
)

// columnJoiner puts what stands in its brackets side by side.
const columnJoiner = "numpy.c_"

// positionFinders give the positions of some values.
var positionFinders = words.Of(`argsort argpartition nonzero flatnonzero where`)

// fillers make an array of a shape, and of nothing that is read.
var fillers = words.Of(`ones zeros full rand random random_sample`)

// filled is such an array. One with two axes may have any number of columns.
func (r *Run) filled(c *eval.Call) eval.Value {
	values := r.constant(Any)
	if len(spark.Flatten(c, c.Arg(0, "shape", "size"))) > 1 || c.Name == "rand" && len(c.Args) > 1 {
		values.name, values.Many = "*", true
	}
	return r.Scalar(c, values)
}

// reshape keeps an array's columns if its last axis stays as it is.
func (t *Rows) reshape(c *eval.Call) *Rows {
	shape := spark.Flatten(c, c.Args...)
	if last, known := cmp.Or(shape[max(0, len(shape)-1):]...).(eval.Int); !known || last == -1 || int(last) == t.Len() && !t.Open() {
		return t
	}
	op := t.begin(c, c.Name)
	op.Expose(t.Frame)
	return t.blend(c, Any, t.Attrs()).AsMatrix().rows(op, "").AsArray(true)
}

// joinArrays makes one array of some, or returns nil.
func (r *Run) joinArrays(c *eval.Call, parts eval.Value, sideBySide bool) eval.Value {
	if t := r.concat(c, spark.Flatten(c, parts), sideBySide); t != nil {
		return r.Wrap(c, t.AsArray(true))
	}
	return nil
}

// numpy is a function of NumPy, or of SciPy, that gets a frame or a column. It returns nil for one that is not followed.
func (r *Run) numpy(c *eval.Call) eval.Value {
	first := spark.OrNone(c.Arg(0, "a", "x", "object"))
	d, isFrame := first.(*DataFrame)
	_, isScalar := first.(*eval.Unknown)
	var do func(*Series, *eval.Call) *Series
	switch {
	case c.Name == "concatenate" || c.Name == "hstack" || c.Name == "column_stack" || c.Name == "vstack":
		return r.joinArrays(c, first, c.Name == "hstack" || c.Name == "column_stack" || alongColumns(c, 1))
	case c.Name == "append" && alongColumns(c, 2):
		return r.joinArrays(c, c.M.Seq(spark.OrNone(c.Arg(0, "arr")), spark.OrNone(c.Arg(1, "values"))), true)
	case c.Name == "delete" && isFrame && alongColumns(c, 2):
		t, op := d.Rows(c.M), r.Begin(c, c.Name)
		if gone := t.ColumnsAt(c, op, spark.OrNone(c.Arg(1, "obj"))); !gone.Open() {
			return r.Wrap(c, t.keepOnly(op, Without(t.Attrs(), gone.Attrs())).AsArray(true))
		}
		return nil
	case c.Name == "where" || c.Name == "select":
		values := r.either(c, spark.Flatten(c, append(c.Args[min(1, len(c.Args)):], c.Arg(-1, "default"))...))
		return values.becomes(values.Kind, r.SeriesOf(c, first)).named("")
	case c.Name == "maximum" || c.Name == "minimum":
		return r.either(c, c.Args)
	case strings.HasSuffix(c.Name, "_like"):
		return spark.DataValue(c) // It takes only the shape.
	case c.Name == "shape" && isFrame:
		return properties["shape"](d, c, d.Rows(c.M))
	case arrayMakers[c.Name] && isFrame:
		return r.Wrap(c, d.Rows(c.M).AsArray(true))
	case arrayMakers[c.Name] && first.TypeName() != "List":
		return first
	case arrayMakers[c.Name]:
		return r.Scalar(c, r.SeriesOf(c, first).AsMatrix())
	case statistics[c.Name] != "" && isGiven(first) && first.TypeName() != "List":
		return c.Forward(first, &eval.Call{Name: statistics[c.Name], Named: c.Named})
	case measures[c.Name]:
		return r.Scalar(c, r.either(c, c.Args).numeric(c, Fraction))
	case ufuncs[c.Name]:
		do = func(s *Series, c *eval.Call) *Series { return s.numeric(c, Fraction, r.SeriesOf(c, c.Arg(1))) }
	case c.Name == "isnan" || c.Name == "isinf" || c.Name == "isfinite":
		do = func(s *Series, c *eval.Call) *Series { return s.numeric(c, Flag) }
	default:
		return nil
	}
	switch {
	case isFrame:
		return r.Wrap(c, d.Rows(c.M).eachColumn(c, do))
	case isScalar:
		return r.Scalar(c, do(r.SeriesOf(c, first), c))
	}
	return do(r.SeriesOf(c, first), c)
}
