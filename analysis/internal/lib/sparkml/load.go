package sparkml

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/input/savedmodel"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/internal/lib/sparkml/stages"
	"faultline/analysis/lineage"
)

// onDisk reads the model that the project holds at a path, or returns nil.
func (r *run) onDisk(c *eval.Call, path string) *savedStage {
	stage, found, err := r.Catalog.Model(path, c.At.Span().File)
	if !found {
		return nil
	}
	if err != nil {
		r.GaveUp(c.At, fmt.Sprintf("the saved model %s cannot be read: %v", path, err))
		return nil
	}
	return fromDisk(stage, stage.Fitted())
}

func fromDisk(stage *savedmodel.Stage, fitted bool) *savedStage {
	spec := loadedSpec(stage.Class)
	set := slices.Sorted(maps.Keys(stage.Params))
	if spec == nil && slices.ContainsFunc(set, spark.IsColumnParam) {
		spec = inferredSpec(stage.Class)
	}
	if spec == nil {
		return &savedStage{unread: stage.Class}
	}
	saved := &savedStage{spec: spec, fitted: fitted, settings: []lineage.Param{{Name: savedmodel.SavedIn, Value: stage.File}}}
	// The default output is named after the stage's id, which only the metadata knows.
	if _, several := stage.Params["outputCols"]; !several && !slices.Contains(set, "outputCol") {
		set = append(set, "outputCol")
	}
	for _, name := range set {
		switch value, ok := stage.Param(name); {
		case !ok:
		case (spark.IsColumnParam(name) || structural[name]) && value.Items != nil:
			saved.params = append(saved.params, savedParam{name, value.Items, true})
		case spark.IsColumnParam(name) || structural[name]:
			saved.params = append(saved.params, savedParam{name, []string{value.Text}, true})
		case !spark.Secret(strings.ToLower(name)):
			saved.settings = append(saved.settings, lineage.Param{Name: name, Value: value.Text})
		}
	}
	switch inner := cmp.Or(stage.Best, stage.Estimator); {
	case spec.Class == "RFormula":
		saved.terms, saved.quantities = formulaTerms(stage)
	case spec.Kind == stages.Tuner && inner != nil:
		saved.members = []*savedStage{fromDisk(inner, fitted)}
	default:
		for _, member := range stage.Stages {
			saved.members = append(saved.members, fromDisk(member, fitted))
		}
	}
	return saved
}

// formulaTerms finds the columns that a fitted formula reads: those that its
// inner stages take and do not make. The label's indexer comes after the assembler.
func formulaTerms(model *savedmodel.Stage) (terms []string, quantities words.Set) {
	made, quantities := words.Set{}, words.Set{}
	columns := func(stage *savedmodel.Stage, param string) []string {
		if one, ok := stage.Params[param]; ok {
			return []string{one.Text}
		}
		return stage.Params[param+"s"].Items
	}
	for _, stage := range model.Stages {
		if stage.Class == "VectorAttributeRewriter" {
			break
		}
		for _, input := range columns(stage, "inputCol") {
			if !made[input] {
				terms, made[input] = append(terms, input), true
				quantities[input] = stage.Class != "StringIndexerModel"
			}
		}
		for _, output := range columns(stage, "outputCol") {
			made[output] = true
		}
	}
	return terms, quantities
}
