package impact

import (
	"cmp"
	"fmt"
	"slices"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
)

// changedEffects finds the steps that do something else to a column, since its type is another:
//
//	df.fillna("none", ["grade"]) // grade becomes a number, and keeps its nulls
//	max("last")                  // the fields of the struct change places
func (c *comparison) changedEffects(pair stepPair) (found []difference) {
	for _, now := range pair.now.Effects {
		alike := func(was lineage.Effect) bool {
			return was.From.Node == now.From.Node && words.Same(was.Column, now.Column) && (was.Order == nil) == (now.Order == nil)
		}
		// A step may do several things to one column.
		at := slices.IndexFunc(pair.old.Effects, alike)
		if at < 0 || now.Order == nil && slices.ContainsFunc(pair.old.Effects, func(was lineage.Effect) bool { return alike(was) && words.Same(was.Does, now.Does) }) {
			continue
		}
		was, retype := pair.old.Effects[at], c.causes.retyping(now.Origins)
		d := difference{
			Finding: lineage.Finding{Rule: rule.ActionChanged, Status: lineage.Changed, Column: now.Column, Hint: "cast the column first"},
			cause:   cmp.Or(retype, c.causes.behind(now.Origins)), alters: append(madeFrom(pair.now, now.From), now.From),
		}
		switch moved := movedField(was.Order, now.Order); {
		case moved != "":
			d.Rule, d.Hint = rule.Rebound, "build the struct from its fields by name first"
			d.Message = fmt.Sprintf("%s takes the fields of %q in their order, and %q has moved", pair.now.Kind, now.Column, moved)
		case words.Same(was.Does, now.Does) || now.Does == "" || was.Does == "" && retype == nil:
			continue
		case was.Does == "":
			d.Rule, d.Status, d.ImpactOnly = rule.UncheckedType, lineage.Unknown, true
			d.Message, d.Question = pair.now.Kind+" "+now.Does+", and may have done otherwise", fmt.Sprintf("which type did %s have before?", now.Column)
		case now.MayFail:
			d.Rule, d.Message, d.Question = rule.TextValues, pair.now.Kind+" now "+now.Does, fmt.Sprintf("does every value of %s parse?", now.Column)
		default:
			d.Message = pair.now.Kind + " now " + now.Does
		}
		found = append(found, d)
	}
	return found
}

// newConversions are the changed effects that may also stop the job.
func (c *comparison) newConversions(pair stepPair) []difference {
	if !slices.ContainsFunc(pair.now.Effects, func(e lineage.Effect) bool { return e.MayFail }) {
		return nil
	}
	return slices.DeleteFunc(c.changedEffects(pair), func(d difference) bool { return d.Rule != rule.TextValues })
}

// movedField names one that both orders have, at different positions.
func movedField(before, after []string) string {
	for i, name := range before {
		if at := slices.IndexFunc(after, func(other string) bool { return words.Same(other, name) }); at >= 0 && at != i {
			return name
		}
	}
	return ""
}
