package impact

import (
	"cmp"
	"fmt"
	"slices"

	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
)

// reactionsOf lists those of one kind that follow a look at a step's result: the sure ones first, then by text and place.
func reactionsOf(step *lineage.Step, kind frame.ReactionKind) (some []frame.Reaction) {
	for reaction := range frame.ReactionsOf(step.Result) {
		if reaction.Kind == kind {
			some = append(some, reaction)
		}
	}
	slices.SortFunc(some, func(a, b frame.Reaction) int {
		switch {
		case a.Sure == b.Sure:
			return cmp.Or(cmp.Compare(a.Text, b.Text), cmp.Compare(a.At.String(), b.At.String()))
		case a.Sure:
			return -1
		}
		return 1
	})
	return some
}

// newStops finds the throws to which a change leads the program, where it guards a frame with no schema.
func (c *comparison) newStops(pair stepPair) (found []difference) {
	if pair.old.Result == nil || !pair.old.Result.Open() {
		return nil
	}
	before, after := frame.ReactionsOf(pair.old.Result), frame.ReactionsOf(pair.now.Result)
	for _, stop := range reactionsOf(pair.now, frame.Stops) {
		sure := frame.Reaction{Kind: frame.Stops, At: stop.At, Sure: true}
		if after[stop] <= before[stop] || before[sure] > 0 || !stop.Sure && after[sure] > 0 {
			continue
		}
		finding := lineage.Finding{Rule: rule.Raises, Status: lineage.Broken, At: stop.At, Message: rule.StopsHere}
		if !stop.Sure {
			finding.Status, finding.ImpactOnly, finding.Message = lineage.Unknown, true, "with these columns the program may stop here"
			finding.Question = "does the check at " + stop.At.String() + " still pass?"
		}
		found = append(found, difference{cause: c.causes.behind(nil), Finding: finding})
	}
	return found
}

// changedMeasures finds a place where the program goes by all the columns, such as their number, and now gets others.
func (c *comparison) changedMeasures(pair stepPair) []difference {
	before, after := reactionsOf(pair.old, frame.Measures), reactionsOf(pair.now, frame.Measures)
	for _, now := range after {
		if !slices.Contains(before, now) && slices.ContainsFunc(before, func(was frame.Reaction) bool { return was.At == now.At }) {
			return []difference{{cause: c.causes.behind(nil), Finding: lineage.Finding{
				Rule: rule.PathChanged, Status: lineage.Unknown, ImpactOnly: true, At: now.At,
				Message:  "this goes by the frame's columns as a whole, and may now come out otherwise",
				Question: "what does the code at " + now.At.String() + " expect of the columns?",
			}}}
		}
	}
	return nil
}

// changedStoredTexts finds a file into which the program writes something else, after it has looked at a step's columns.
func (c *comparison) changedStoredTexts(pair stepPair) []difference {
	before, after := reactionsOf(pair.old, frame.Stores), reactionsOf(pair.now, frame.Stores)
	does, stored := "now writes", firstOwn(after, before)
	if stored == nil {
		does, stored = "no longer writes", firstOwn(before, after)
	}
	if stored == nil || pair.old.Result == nil || pair.now.Result == nil || pair.old.Result.Open() != pair.now.Result.Open() {
		return nil
	}
	return []difference{{cause: c.causes.behind(nil), Finding: lineage.Finding{
		Rule: rule.OutputChanged, Status: lineage.Changed, At: stored.At, Hint: "check what reads that file",
		Message: fmt.Sprintf("with these columns the program %s %.80q", does, stored.Text),
	}}}
}

// firstOwn is the first of some stored texts that the others lack at any place, or nil.
func firstOwn(texts, others []frame.Reaction) *frame.Reaction {
	anywhere := func(r frame.Reaction) frame.Reaction { return frame.Reaction{Text: r.Text, Sure: r.Sure} }
	shared := make(map[frame.Reaction]bool, len(others))
	for _, other := range others {
		shared[anywhere(other)] = true
	}
	for i, stored := range texts {
		if !shared[anywhere(stored)] {
			return &texts[i]
		}
	}
	return nil
}
