package stagesfile

import (
	"slices"

	"faultline/analysis/internal/lazy"
)

var (
	learner    = lazy.Pattern(`(Regression|Regressor|Classifier|NaiveBayes|LinearSVC|OneVsRest)$`)
	selector   = lazy.Pattern(`^(ChiSq|UnivariateFeature)Selector$`)
	prediction = lazy.Pattern(`(?i)predict|probab`)
)

// findLabels tells each estimator's label from its features and outputs. We
// write the label after the features. Old files list it as an output.
func (p *pipeline) findLabels() {
	makers := map[string]int{}
	for _, column := range p.header.columns {
		makers[column.text]++
	}
	for _, n := range p.nodes {
		for _, output := range n.outputs {
			makers[output.text]++
		}
	}
	for _, n := range p.nodes {
		learns := learner().MatchString(n.kind)
		if !learns && !selector().MatchString(n.kind) {
			continue
		}
		if len(n.inputs) > 1 {
			n.inputs, n.labels = n.inputs[:1], n.inputs[1:]
			continue
		}
		only := learns && len(n.outputs) == 1
		n.outputs = slices.DeleteFunc(n.outputs, func(output name) bool {
			isLabel := !prediction().MatchString(output.text) && (only || makers[output.text] > 1)
			if isLabel {
				n.labels = append(n.labels, output)
			}
			return isLabel
		})
	}
}
