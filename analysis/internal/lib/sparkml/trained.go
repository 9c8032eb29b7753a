package sparkml

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/internal/lib/sparkml/stages"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
)

// compareFeatures holds a vector against the one that the model was fitted on.
func (a *application) compareFeatures(param stages.Param, name frame.Name, attr *frame.Attr) {
	now, tagged := attr.Tag.(features)
	if !tagged || now.names == nil || a.model == nil || a.stage.spec.Kind != stages.Estimator {
		return
	}
	if a.fitting {
		a.model.trainedOn[param.Name] = now
		return
	}
	was, known := a.model.trainedOn[param.Name]
	finding := lineage.Finding{Column: name.Text, At: name.At, Hint: "assemble the same columns in the same order, or retrain the model"}
	switch {
	case !known || slices.Equal(was.names, now.names):
		return
	case len(was.names) != len(now.names) && was.scalars && now.scalars:
		finding.Rule, finding.Raises = rule.ColumnCount, "SparkException"
		finding.Message = fmt.Sprintf("%s was fitted on %d features, but %q has %d", a.op.Step.Kind, len(was.names), name.Text, len(now.names))
	case a.model.stale || slices.Equal(slices.Sorted(slices.Values(was.names)), slices.Sorted(slices.Values(now.names))):
		finding.Rule, finding.Status = rule.FeaturesChanged, lineage.Changed
		finding.Message = fmt.Sprintf("%s was fitted on %s, but gets %s", a.op.Step.Kind, brief(was.names), brief(now.names))
	default:
		return
	}
	a.op.Report(finding)
}

func brief(names []string) string {
	const most = 8
	if len(names) > most {
		return fmt.Sprintf("(%s and %d more)", strings.Join(names[:most], ", "), len(names)-most)
	}
	return "(" + strings.Join(names, ", ") + ")"
}

// compareLabels holds an indexer's input against the one that it was fitted on.
// It knows values by their text, so 1.0 is not the 1 that it has seen.
func (a *application) compareLabels(name frame.Name, attr *frame.Attr) {
	if a.stage.spec.Class != "StringIndexer" || a.model == nil || a.model.trainedOn == nil {
		return
	}
	if a.fitting {
		a.model.trainedOn[name.Text] = features{kind: attr.Type.Kind}
		return
	}
	was, now := a.model.trainedOn[name.Text].kind, attr.Type.Kind
	if spark.IsWhole(was) && spark.IsFloating(now) || spark.IsFloating(was) && spark.IsWhole(now) {
		finding := lineage.Finding{Rule: rule.WrongType, Column: name.Text, At: name.At, Source: spark.OnlySource(attr), Raises: "SparkException: Unseen label",
			Message: fmt.Sprintf("StringIndexer was fitted on %q as %s, and knows none of its values as %s", name.Text, was, now),
			Hint:    "cast the column back, or retrain the model"}
		if slices.ContainsFunc(a.stage.settings, func(p lineage.Param) bool { return p.Name == "handleInvalid" && p.Value != "error" }) {
			finding.Status, finding.Raises = lineage.Changed, ""
		}
		a.op.Report(finding)
	}
}
