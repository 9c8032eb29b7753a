package analysis

import (
	"context"
	"slices"
	"strings"

	"faultline/analysis/internal/fix"
	"faultline/analysis/internal/fix/sqlrewrite"
	"faultline/analysis/internal/verdict/deps"
	"faultline/analysis/internal/verdict/policy"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// sqlTask puts the changes to the policy, for the rewriting of views and queries.
func (c *check) sqlTask(result *Result, after *evaluation) fix.SQLTask {
	task := fix.SQLTask{Modules: deps.WithOutputs(result.Before)}
	bound := c.policy.Bind(task.Modules)
	for _, change := range result.Changes {
		switch decision := bound.Decide(change, result.gains); {
		case decision == nil:
		case decision.Vetoed:
			task.Veto = "the change is vetoed by " + strings.Join(blockers(decision), ", ")
		case c.rewrites(change, decision.Outcomes[0].Module):
			task.Events = append(task.Events, sqlrewrite.Event{Change: change, Decision: decision})
		}
	}
	rewritten := *c
	rewritten.change.Edits = slices.DeleteFunc(slices.Clone(c.change.Edits), func(edit schema.Change) bool {
		return slices.ContainsFunc(c.viewChanges, func(change schema.Change) bool { return change.Source == edit.Source })
	})
	task.Recheck = func(ctx context.Context, texts map[string]string) (*lineage.Graph, error) {
		return rewritten.recheck(ctx, after, texts)
	}
	return task
}

// rewrites reports whether a change calls for rewriting. A table's renamed
// column needs only its literals changed, as in any other language, and a new
// one is passed on only if a policy asks for that.
func (c *check) rewrites(change schema.Change, origin *deps.Module) bool {
	if origin.Kind == deps.View {
		return change.Kind == schema.Conditions || change.Column != "" && (change.Kind == schema.Drop || change.Kind == schema.Rename)
	}
	return change.Kind == schema.Drop || change.Kind == schema.Rename && change.Column == "" ||
		change.Kind == schema.Add && c.request.Policy != nil
}

func blockers(decision *policy.Decision) (names []string) {
	for _, outcome := range decision.Outcomes {
		if outcome.Status != policy.Propagate {
			names = append(names, outcome.Module.Name)
		}
	}
	return names
}
