package check

import (
	"context"
	"errors"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/fix"
	"faultline/analysis/internal/fix/sqlrewrite"
	"faultline/analysis/internal/verdict/deps"
	"faultline/analysis/internal/verdict/policy"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// FixOptions say what to repair, and how.
type FixOptions struct {
	Wanted                func(schema.Change) bool
	AtRead, AcceptGuesses bool
	Remove                bool
	Fill                  string
	Policy                *policy.Policy
	// PassesOn says that views pass a new column on, which only a policy asks for.
	PassesOn bool
}

// PlanFixes works out the edits that make the code fit the change.
func (c *Check) PlanFixes(ctx context.Context, options FixOptions) (*fix.Plan, error) {
	result := c.Result()
	for i := range result.Changes {
		result.Changes[i].Guessed = result.Changes[i].Guessed && !options.AcceptGuesses
	}
	return fix.Make(ctx, fix.Task{
		Root: c.project.Files.Root, Before: result.Before, After: result.Graph, Changes: result.Changes,
		Wanted: options.Wanted, AtRead: options.AtRead, Remove: options.Remove, Fill: options.Fill, Checked: c.project.Files.Unchanged,
		Mentioning: c.project.program.Mentioning, SQL: c.sqlTask(result, options), Recheck: c.recheckUnder(c.scenario.Change),
	})
}

// sqlTask puts the changes to the policy, for the rewriting of views and queries.
func (c *Check) sqlTask(result *Result, options FixOptions) fix.SQLTask {
	task := fix.SQLTask{Modules: deps.WithOutputs(result.Before)}
	bound := options.Policy.Bind(task.Modules)
	for _, change := range result.Changes {
		switch decision := bound.Decide(change, policy.GainsBetween(result.Before, result.Graph)); {
		case decision == nil:
		case decision.Vetoed:
			task.Veto = "the change is vetoed by " + strings.Join(blockers(decision), ", ")
		case rewrites(change, decision.Outcomes[0].Module, options.PassesOn):
			task.Events = append(task.Events, sqlrewrite.Event{Change: change, Decision: decision})
		}
	}
	// The edits make the changes to views, so a recheck must not make them again.
	change := c.scenario.Change
	change.Edits = slices.DeleteFunc(slices.Clone(change.Edits), func(edit schema.Change) bool {
		return slices.ContainsFunc(c.scenario.ViewChanges, func(change schema.Change) bool { return change.Source == edit.Source })
	})
	task.Recheck = c.recheckUnder(change)
	return task
}

// rewrites reports whether a change calls for rewriting. A table's renamed
// column needs only its literals changed, as in any other language, and a new
// one is passed on only if a policy asks for that.
func rewrites(change schema.Change, origin *deps.Module, passesOn bool) bool {
	if origin.Kind == deps.View {
		return change.Kind == schema.Conditions || change.Column != "" && (change.Kind == schema.Drop || change.Kind == schema.Rename)
	}
	return change.Kind == schema.Drop || change.Kind == schema.Rename && change.Column == "" ||
		change.Kind == schema.Add && passesOn
}

func blockers(decision *policy.Decision) (names []string) {
	for _, outcome := range decision.Outcomes {
		if outcome.Status != policy.Propagate {
			names = append(names, outcome.Module.Name)
		}
	}
	return names
}

// recheckUnder returns a function that evaluates edited code after a change.
func (c *Check) recheckUnder(change catalog.Change) fix.Recheck {
	return func(ctx context.Context, texts map[string]string) (*lineage.Graph, error) {
		edited, err := c.project.edited(ctx, texts)
		if err != nil {
			return nil, err
		}
		if len(edited.program.Problems) > len(c.project.program.Problems) {
			return nil, errors.New("the edited code would not parse")
		}
		again, err := edited.evaluate(ctx, c.after.catalog.After(change), c.request.Spark, c.before, edited.opened)
		if err != nil {
			return nil, err
		}
		again.misreads = c.after.misreads
		return again.withMisreads(c.request.ColumnsOnly), nil
	}
}
