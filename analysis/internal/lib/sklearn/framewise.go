package sklearn

import (
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lib/pandas"
	"faultline/analysis/lineage"
)

// The transformers of category_encoders and Feature-engine take a whole frame, change the columns that they are told to, and pass on the others:
//
//	TargetEncoder(cols=["city"]).fit_transform(X, y)

// framewiseModules give the row of the classes in each, but for framewiseClasses.
var framewiseModules = []struct {
	prefix string
	row
}{
	{"category_encoders.", row{role: columnWise, takesText: true, gives: pandas.Fraction, supervised: true}},
	{"feature_engine.encoding.", row{role: columnWise, takesText: true, gives: pandas.Fraction, supervised: true}},
	{"feature_engine.transformation.", row{role: columnWise, gives: pandas.Fraction}},
	{"feature_engine.outliers.", row{role: columnWise, gives: pandas.Fraction}},
	{"feature_engine.discretisation.", row{role: columnWise}},
}

var framewiseClasses = byName(map[string]row{
	`OneHotEncoder BinaryEncoder BaseNEncoder GrayEncoder HelmertEncoder SumEncoder PolynomialEncoder BackwardDifferenceEncoder`: {
		role: spreading, takesText: true, gives: pandas.Fraction,
	},
	`RareLabelEncoder CategoricalImputer`:                     {role: columnWise, takesText: true, keeps: true},
	`MeanMedianImputer EndTailImputer ArbitraryNumberImputer`: {role: columnWise, gives: pandas.Fraction},
	`AddMissingIndicator`:                                     {role: flagging, takesText: true, gives: pandas.Whole},
	`DropFeatures`:                                            {role: dropping, takesText: true},
	`HashingEncoder`:                                          {role: unread},
})

var framewisePackages = words.Of(`category_encoders feature_engine`)

func framewiseClassOf(path string) (r row, known bool) {
	r, known = framewiseClasses[words.Last(path)]
	for _, module := range framewiseModules {
		if !known && strings.HasPrefix(path, module.prefix) && words.Capitalised(words.Last(path)) {
			r, known = module.row, true
		}
	}
	r.framewise = true
	return r, known && r.role != unread
}

// fitFramewise fixes the columns that such a transformer changes: those that it is told, or else all of the kind that it is for.
func (p *pass) fitFramewise(e *estimator, m *model, x *pandas.Rows) *pandas.Rows {
	told := e.arg(p.c, -1, "cols", "variables")
	if m.role == dropping {
		told = e.arg(p.c, 0, "features_to_drop")
	}
	if told == nil || told == (eval.Null{}) {
		kinds := p.c.M.Seq(eval.Plain("object"), eval.Plain("category"))
		if !m.takesText {
			kinds = p.c.M.Seq(eval.Plain("number"))
		}
		told = x.Selected(p.c, p.NewSelector(p.c, kinds, nil))
	}
	own := x.Pick(p.c, p.begin(m), "KeyError", told)
	m.changes = own.Names()
	return p.putBack(m, x, own)
}

func (p *pass) applyFramewise(m *model, x *pandas.Rows) *pandas.Rows {
	return p.putBack(m, x, x.Pick(p.c, p.begin(m), "KeyError", p.namesOf(m, m.changes)))
}

// putBack transforms some of a frame's columns, each in its place.
func (p *pass) putBack(m *model, x, own *pandas.Rows) *pandas.Rows {
	made := p.transform(m, own)
	op := p.Recorder.Begin(m.step+"/result", "concatenate", lineage.OpOther, m.place.Span())
	var columns, flags []*frame.Attr
	names := own.Names()
	for _, attr := range slices.Concat(x.Attrs(), pandas.Without(own.Attrs(), x.Attrs())) {
		at := slices.Index(names, attr.Name)
		switch {
		case at < 0:
			columns = append(columns, attr)
		case m.role == flagging:
			columns, flags = append(columns, attr), append(flags, &frame.Attr{Name: attr.Name + "_na", Value: made.Attrs()[at].Value})
		case m.role != dropping:
			columns = append(columns, made.Attrs()[at])
		}
	}
	layout := frame.Layout{Whole: []*frame.Frame{x.Frame, made.Frame}, Gone: names}
	return x.With(op.Arrange(slices.Concat(columns, flags), layout))
}

// namesOf lists some of the names that a model was fitted on.
func (p *pass) namesOf(m *model, names []string) eval.Value {
	candidates := make([]eval.Candidate, len(names))
	for i, name := range names {
		candidates[i] = eval.Candidate{Name: eval.Plain(name), Unsure: slices.Contains(m.unsure, name)}
	}
	return p.c.M.Some(candidates, p.c.Whole)
}
