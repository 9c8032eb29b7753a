package sparkml

import (
	"cmp"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/internal/lib/sparkml/stages"
)

// inferredSpec is the row of a stage from another library. Its parameters are
// worked out from their names when it is applied.
func inferredSpec(class string) *stages.Spec {
	return &stages.Spec{Class: class, Kind: stages.Estimator}
}

func (r *run) inferStage(c *eval.Call, u *eval.Unknown) *Stage {
	return r.blankStage(c.M, inferredSpec(cmp.Or(job.ClassName(u.Maker), "Transformer")), r.ID(c), u.At)
}

// columnParams are the stage's parameters that name columns.
func (s *Stage) columnParams(c *eval.Call) []stages.Param {
	if !s.inferred {
		return s.spec.Params
	}
	var params []stages.Param
	if like := learnerLike(s.spec.Class); like != nil {
		for _, param := range like.Params {
			param.Accepts, param.Flags = 0, param.Flags&^(stages.Exact|stages.ExactAtFit)|stages.AnyCaseIn3
			if param.Name != "featuresCol" || s.get(c, "featuresCols") == nil && s.get(c, "inputCols") == nil {
				params = append(params, param)
			}
		}
	}
	keys, _, _ := c.M.Entries(s.params)
	for _, key := range keys {
		name := key.(eval.Str).S
		if spark.IsColumnParam(name) && !slices.ContainsFunc(params, func(p stages.Param) bool { return p.Name == name }) {
			params = append(params, stages.Param{Name: name, Flags: inferredFlags(strings.ToLower(name))})
		}
	}
	return params
}

// learnerLike is the stage of Spark's whose defaults another library's learner shares.
func learnerLike(class string) *stages.Spec {
	switch {
	case strings.HasSuffix(class, "Classifier"):
		return stages.Find("LogisticRegression")
	case strings.HasSuffix(class, "Regressor"):
		return stages.Find("LinearRegression")
	}
	return nil
}

func inferredFlags(name string) stages.Flags {
	holds := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(name, part) })
	}
	switch {
	case holds("output", "predict", "probabilit", "leaf", "contrib", "shap", "score", "error"):
		return stages.Writes | stages.Overwrites
	case holds("label", "weight", "group", "validation", "target", "margin"):
		return stages.AtFit | stages.AnyCaseIn3
	}
	return stages.AtFit | stages.AtTransform | stages.AnyCaseIn3
}
