package diagram

import "faultline/analysis"

// Mark is what a policy decided, as the picture spells it.
type Mark string

// The marks.
const (
	Blocks   Mark = "blocks"
	KeepBoth Mark = "keep both"
)

// marksOf says who blocks a change and which views are needed in two versions,
// by the id of a pipeline or a source.
func marksOf(result *analysis.Result) map[string]Mark {
	if result.Policy == nil {
		return nil
	}
	marks := map[string]Mark{}
	for _, decision := range result.Policy.Decisions {
		for _, module := range decision.Modules {
			if module.Status != analysis.Propagate {
				marks[module.ID] = Blocks
			} else if module.Mark == analysis.KeepBoth && marks[module.ID] != Blocks {
				marks[module.ID] = KeepBoth
			}
		}
	}
	return marks
}
