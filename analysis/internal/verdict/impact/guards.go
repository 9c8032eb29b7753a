package impact

import (
	"cmp"
	"slices"

	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
)

// newStops finds the throws to which a change leads the program, where it guards a frame with no schema.
func (c *comparison) newStops(pair stepPair) (found []difference) {
	before, after := frame.StopsOf(pair.old.Result), frame.StopsOf(pair.now.Result)
	if after == nil || pair.old.Result == nil || !pair.old.Result.Open() {
		return nil
	}
	for stop, ways := range after {
		sure := frame.Stop{At: stop.At, Sure: true}
		if ways <= before[stop] || before[sure] > 0 || !stop.Sure && after[sure] > 0 {
			continue
		}
		finding := lineage.Finding{Rule: rule.Raises, Status: lineage.Broken, At: stop.At, Message: "with these columns the program stops here"}
		if !stop.Sure {
			finding.Status, finding.ImpactOnly, finding.Message = lineage.Unknown, true, "with these columns the program may stop here"
			finding.Question = "does the check at " + stop.At.String() + " still pass?"
		}
		found = append(found, difference{cause: c.causes.behind(nil), Finding: finding})
	}
	slices.SortFunc(found, func(a, b difference) int {
		return cmp.Or(cmp.Compare(a.Status, b.Status), cmp.Compare(a.At.String(), b.At.String()))
	})
	return found
}
