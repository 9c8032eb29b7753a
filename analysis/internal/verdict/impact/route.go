package impact

import (
	"fmt"
	"slices"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

// changedRoute finds the steps whose rows now come another way, through code that runs both before and after the change:
//
//	for name in ["age", "city"]:
//	    if name in df.columns:
//	        df = df.filter(col(name).isNotNull())
func (c *comparison) changedRoute(pair stepPair) (found []difference) {
	if slices.Equal(pair.old.Parents, pair.now.Parents) {
		return nil
	}
	before, after := routeTo(c.before, pair.old), routeTo(c.after, pair.now)
	gone, come := before.without(after), after.without(before)
	note := func(step *lineage.Step, verb string) {
		message := fmt.Sprintf("the rows of %s %s through this %s", pair.now.Kind, verb, step.Kind)
		cause := c.causes.behind(stepOrigins(step))
		if cause != nil && slices.ContainsFunc(step.Reads, func(r lineage.Read) bool { return words.Same(r.Name, cause.Column) }) {
			message += fmt.Sprintf(" on %q", cause.Column)
		}
		if !c.keepsRows(step, cause) {
			found = append(found, difference{cause: cause, Finding: lineage.Finding{
				Rule: rule.PathChanged, Status: lineage.Changed, At: step.At, Message: message, Hint: "check the condition or the loop around it",
			}})
		}
	}
	for _, was := range gone {
		if after.lacks(was) && c.runsAt(c.after, was.At) && !slices.ContainsFunc(come, func(now *lineage.Step) bool { return c.isSameTurn(was, now) }) {
			note(was, "no longer go")
		}
	}
	for _, now := range come {
		if before.lacks(now) && c.runsAt(c.before, now.At) && !slices.ContainsFunc(gone, func(was *lineage.Step) bool { return c.isSameTurn(was, now) }) {
			note(now, "now go")
		}
	}
	return found
}

// route is the steps of a job that lead to one.
type route struct {
	steps []*lineage.Step
	ids   words.Set
}

func routeTo(g *lineage.Graph, end *lineage.Step) route {
	r := route{ids: words.Set{}}
	for next := slices.Clone(end.Parents); len(next) > 0; next = next[1:] {
		if step := g.Step(next[0]); step != nil && !r.ids[step.ID] {
			r.ids[step.ID], r.steps, next = true, append(r.steps, step), append(next, step.Parents...)
		}
	}
	return r
}

func (r route) without(other route) []*lineage.Step {
	return slices.DeleteFunc(slices.Clone(r.steps), func(step *lineage.Step) bool { return other.ids[step.ID] })
}

// lacks reports whether it matters that a step is not on the route. It does if it picks rows, or if it is one of a loop's turns that all set one column.
func (r route) lacks(step *lineage.Step) bool {
	return affectsRows(step) || len(step.Writes) == 1 && step.Writes[0].Used && slices.ContainsFunc(r.steps, func(turn *lineage.Step) bool {
		return turn.At == step.At && len(turn.Writes) == 1 && turn.Writes[0].Name == step.Writes[0].Name
	})
}

// isSameTurn reports whether two steps of one place read the same columns, of which one may have a new name.
func (c *comparison) isSameTurn(was, now *lineage.Step) bool {
	return was.At == now.At && slices.EqualFunc(was.Reads, now.Reads, func(a, b lineage.Read) bool {
		return words.Same(a.Name, b.Name) || c.causes.isRenamed(&a, &b)
	})
}

// runsAt reports whether a graph has a step at a place. What has none is addChangedPaths' to report.
func (c *comparison) runsAt(g *lineage.Graph, at span.Span) bool {
	if c.places[g] == nil {
		c.places[g] = make(map[span.Span]bool, len(g.Steps))
		for _, step := range g.Steps {
			c.places[g][step.At] = true
		}
	}
	return c.places[g][at]
}
