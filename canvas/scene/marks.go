package scene

import "faultline/analysis"

// MarksOf gives the marks that show a result's policy: who blocks a change, and
// which views are needed in two versions.
func MarksOf(result *analysis.Result) map[string]Mark {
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
