package fix

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"faultline/analysis/internal/fix/sqlrewrite"
	"faultline/analysis/internal/verdict/deps"
	"faultline/analysis/internal/verdict/impact"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// SQLTask is what a policy has made of the changes. With no policy given, all
// of them propagate.
type SQLTask struct {
	// Veto, if set, says who refuses a change. Nothing is then edited.
	Veto    string
	Modules *deps.Graph
	// Events are the changes that call for rewriting views and queries.
	Events []sqlrewrite.Event
	// Recheck is Task's, for texts in which the views have changed themselves.
	Recheck Recheck
}

// vetoed is the plan that leaves every new finding as it is.
func vetoed(task Task) *Plan {
	plan := &Plan{}
	for _, finding := range task.After.Findings {
		if finding.State == lineage.New && finding.Open() {
			plan.Leftovers = append(plan.Leftovers, Leftover{finding, task.SQL.Veto})
		}
	}
	return plan
}

// rewriteSQL carries the events through the SQL files. A rewritten query does
// less than before, by design, so it is judged by its findings alone.
func (p *planner) rewriteSQL(ctx context.Context) (repairs []Repair, refusals map[impact.Cause]string) {
	var accepted []sqlrewrite.Event
	refusals = map[impact.Cause]string{}
	for _, event := range p.SQL.Events {
		if !p.Wanted(event.Change) {
			continue
		}
		alone, err := sqlrewrite.Rewrite(p.SQL.Modules, []sqlrewrite.Event{event}, p.texts.at)
		if err == nil && len(alone.Refused) > 0 {
			refusals[impact.CauseOf(&event.Change)] = strings.ReplaceAll(errors.Join(alone.Refused[:min(len(alone.Refused), 3)]...).Error(), "\n", "; ")
		}
		if err == nil && len(alone.Edits) == 0 {
			continue
		}
		if err == nil {
			err = p.tryRewrite(ctx, append(slices.Clip(accepted), event))
		}
		if err != nil {
			refusals[impact.CauseOf(&event.Change)] = err.Error()
			continue
		}
		accepted, repairs = append(accepted, event), append(repairs, describeRewrite(event.Change, alone))
	}
	if len(accepted) > 0 {
		p.Recheck = p.SQL.Recheck
	}
	return repairs, refusals
}

// tryRewrite makes the events' edits the plan's, unless they bring a new finding.
func (p *planner) tryRewrite(ctx context.Context, events []sqlrewrite.Event) error {
	result, err := sqlrewrite.Rewrite(p.SQL.Modules, events, p.texts.at)
	if err != nil {
		return err
	}
	edits := make([]edit, len(result.Edits))
	for i, e := range result.Edits {
		edits[i] = replace(e.At, e.Text)
		edits[i].call = e.Clone
	}
	g, err := p.evaluate(ctx, p.SQL.Recheck, edits)
	if err != nil {
		return err
	}
	left := p.judge.faultsOf(g, edits)
	findings := maps.Clone(left)
	maps.DeleteFunc(findings, func(key fault, _ string) bool { return key.rule == "" })
	if worse := findings.beyond(p.faults); worse != "" {
		return fmt.Errorf("the rewriting would make matters worse: %s", worse)
	}
	p.edits, p.faults = edits, left
	return nil
}

func describeRewrite(change schema.Change, result *sqlrewrite.Result) Repair {
	var parts []string
	if len(result.Cloned) > 0 {
		parts = append(parts, "add "+strings.Join(result.Cloned, ", "))
	}
	if len(result.InPlace) > 0 {
		parts = append(parts, "rewrite "+strings.Join(result.InPlace, ", "))
	}
	repair := Repair{Change: change, Summary: strings.Join(parts, "; ")}
	switch change.Kind {
	case schema.Drop:
		repair.Warning = "conditions on what is gone are left out, so these statements may give other rows"
	case schema.Conditions:
		repair.Warning = "write the new conditions into the new version"
	}
	return repair
}
