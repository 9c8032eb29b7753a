package sklearn

import (
	"strings"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lib/pandas"
)

// role is what a class does to columns.
type role uint8

const (
	// unread is a class of which nothing is known.
	unread role = iota
	// learner predicts from all columns.
	learner
	// columnWise makes one column of each, and spreading several. mixing makes any number of all.
	columnWise
	spreading
	mixing
	// flagging adds a column for each, and dropping leaves none.
	flagging
	dropping
	// sampler adds or removes rows.
	sampler
	// chain runs its members in turn, and union side by side. byColumns gives each its own columns.
	chain
	union
	byColumns
	// wrapper fits its one member, and ensemble all that it lists.
	wrapper
	ensemble
	// function runs the program's own code.
	function
	// splitter does nothing to columns.
	splitter
)

// row describes a class.
type row struct {
	role role
	// takesText says that it has no need of numbers.
	takesText bool
	// gives is the kind of its results. With keeps they have that of their inputs.
	gives pandas.Kind
	keeps bool
	// together says that each of its results depends on all columns, and supervised that they depend on the label.
	together, supervised bool
	// framewise says that it works on some columns of a frame, and byKey that it takes records, which may lack a column or have more.
	framewise, byKey bool
	// library is empty for scikit-learn and those like it.
	library string
}

// byName spreads a table whose keys list several classes.
func byName(table map[string]row) map[string]row {
	all := map[string]row{}
	for names, r := range table {
		for name := range strings.FieldsSeq(names) {
			all[name] = r
		}
	}
	return all
}

var classes = byName(map[string]row{
	`DictVectorizer`: {role: spreading, takesText: true, gives: pandas.Fraction, byKey: true},
	`StandardScaler MinMaxScaler MaxAbsScaler RobustScaler PowerTransformer QuantileTransformer Binarizer`: {
		role: columnWise, gives: pandas.Fraction,
	},
	`Normalizer KNNImputer IterativeImputer`:            {role: columnWise, gives: pandas.Fraction, together: true},
	`TargetEncoder`:                                     {role: columnWise, takesText: true, gives: pandas.Fraction, supervised: true},
	`SimpleImputer Imputer`:                             {role: columnWise, takesText: true, keeps: true},
	`OrdinalEncoder LabelEncoder`:                       {role: columnWise, takesText: true, gives: pandas.Fraction},
	`OneHotEncoder LabelBinarizer MultiLabelBinarizer`:  {role: spreading, takesText: true, gives: pandas.Fraction},
	`CountVectorizer TfidfVectorizer HashingVectorizer`: {role: spreading, takesText: true, gives: pandas.Fraction},
	`KBinsDiscretizer SplineTransformer`:                {role: spreading, gives: pandas.Fraction},
	`PolynomialFeatures TfidfTransformer`:               {role: mixing, gives: pandas.Fraction},
	`Pipeline make_pipeline`:                            {role: chain},
	`FeatureUnion make_union`:                           {role: union},
	`ColumnTransformer make_column_transformer`:         {role: byColumns},
	`FunctionTransformer`:                               {role: function},
	`DummyClassifier DummyRegressor CatBoostClassifier CatBoostRegressor HistGradientBoostingClassifier HistGradientBoostingRegressor`: {
		role: learner, takesText: true,
	},
	`GridSearchCV RandomizedSearchCV HalvingGridSearchCV HalvingRandomSearchCV CalibratedClassifierCV OneVsRestClassifier OneVsOneClassifier
		MultiOutputRegressor MultiOutputClassifier TransformedTargetRegressor`: {role: wrapper},
	`VotingClassifier VotingRegressor StackingClassifier StackingRegressor`: {role: ensemble},
})

// modules give the row of the other classes in each.
var modules = []struct {
	names words.Set
	row
}{
	{words.Of(`linear_model ensemble svm tree neighbors naive_bayes neural_network cluster discriminant_analysis gaussian_process mixture
		kernel_ridge isotonic cross_decomposition semi_supervised xgboost lightgbm`), row{role: learner}},
	{words.Of(`feature_selection`), row{role: mixing, gives: pandas.Fraction, supervised: true}},
	{words.Of(`decomposition manifold random_projection kernel_approximation`), row{role: mixing, gives: pandas.Fraction}},
	{words.Of(`over_sampling under_sampling combine`), row{role: sampler}},
	{words.Of(`model_selection cross_validation`), row{role: splitter}},
}

// notEstimators are classes of those modules that hold data.
var notEstimators = words.Of(`DMatrix Dataset Booster`)

func classOf(path string) (row, bool) {
	if root, _, _ := strings.Cut(path, "."); framewisePackages[root] {
		return framewiseClassOf(path)
	}
	name := words.Last(path)
	if r, known := classes[name]; known || !words.Capitalised(name) || notEstimators[name] {
		return r, known
	}
	for _, module := range modules {
		for segment := range strings.SplitSeq(path, ".") {
			if module.names[segment] {
				return module.row, true
			}
		}
	}
	return row{}, false
}

// isRegressor goes by the name of a learner.
func isRegressor(class string) bool {
	return strings.Contains(class, "Regress") && !strings.HasPrefix(class, "Logistic") || regressors[strings.TrimSuffix(class, "CV")]
}

var regressors = words.Of(`Ridge Lasso ElasticNet SVR LinearSVR NuSVR BayesianRidge KernelRidge Lars LassoLars
	OLS WLS GLS GLSAR RLM QuantReg MixedLM Logit Probit Poisson NegativeBinomial`)
