package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

type jsonPolicy struct {
	Vetoed    bool           `json:"vetoed"`
	Decisions []jsonDecision `json:"decisions"`
	Warnings  []jsonRemark   `json:"warnings"`
}

type jsonDecision struct {
	Change      jsonChange    `json:"change"`
	Vetoed      bool          `json:"vetoed"`
	Affected    int           `json:"affected"`
	EffortSaved float64       `json:"effortSaved"`
	Modules     []jsonOutcome `json:"modules"`
}

type jsonModule struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Kind string `json:"kind"`
}

type jsonOutcome struct {
	jsonModule
	Status  analysis.PolicyAction `json:"status"`
	Mark    analysis.PolicyMark   `json:"mark"`
	Effects []string              `json:"effects"`
	Refuses string                `json:"refuses,omitempty"`
	Rule    *jsonPlace            `json:"rule,omitempty"`
}

func policyJSON(policy *analysis.PolicyResult) *jsonPolicy {
	if policy == nil {
		return nil
	}
	return &jsonPolicy{
		Vetoed: policy.Vetoed,
		Decisions: each(policy.Decisions, func(d analysis.Decision) jsonDecision {
			return jsonDecision{changeJSON(d.Change), d.Vetoed, len(d.Modules) - 1, rounded(d.EffortSaved), each(d.Modules, outcomeJSON)}
		}),
		Warnings: each(policy.Warnings, problemJSON),
	}
}

func outcomeJSON(o analysis.ModuleOutcome) jsonOutcome {
	out := jsonOutcome{jsonModule: jsonModule(o.Module), Status: o.Status, Mark: o.Mark, Effects: each(o.Effects, effectText), Refuses: o.Refuses}
	if !o.Rule.IsZero() {
		out.Rule = new(placeJSON(o.Rule))
	}
	return out
}

// rounded keeps four decimals, so that the last bits of a logarithm do not show.
func rounded(x float64) float64 { return math.Round(x*1e4) / 1e4 }

func effectText(effect schema.Change) string {
	switch {
	case effect.Kind == schema.Conditions:
		return "gets other rows"
	case effect.Kind == schema.Rename && effect.Column == "":
		return "is renamed to " + effect.To
	case effect.Kind == schema.Rename:
		return fmt.Sprintf("renames %s to %s", effect.Column, effect.To)
	case effect.Kind == schema.Add:
		return "gains " + effect.Column
	case effect.Kind == schema.Retype:
		return "retypes " + effect.Column
	case effect.Column == "":
		return "is dropped"
	}
	return "loses " + effect.Column
}

// decisionText says in one line what became of a change.
func decisionText(d analysis.Decision) string {
	var blockers, twins []string
	for _, m := range d.Modules {
		if m.Status != analysis.Propagate {
			blockers = append(blockers, m.Name)
		} else if m.Mark == analysis.KeepBoth {
			twins = append(twins, m.Name)
		}
	}
	text := fmt.Sprintf("%s in %s: ", changeText(d.Change), d.Change.Source)
	switch {
	case d.Vetoed:
		return text + "vetoed by " + strings.Join(blockers, ", ")
	case len(twins) > 0:
		return text + "allowed, with two versions of " + strings.Join(twins, ", ")
	}
	return text + "allowed"
}

var markTexts = map[analysis.PolicyMark]string{analysis.InPlace: "change in place", analysis.KeepBoth: "keep both versions", analysis.Unchanged: "unchanged"}

func outcomeRow(o analysis.ModuleOutcome) []string {
	detail := strings.Join(each(o.Effects, effectText), ", ")
	switch o.Status {
	case analysis.Block:
		detail = fmt.Sprintf("refuses %s (%s)", o.Refuses, shortPlace(o.Rule))
	case analysis.Prompt:
		detail = fmt.Sprintf("needs a decision on %s (%s)", o.Refuses, shortPlace(o.Rule))
	}
	return []string{o.Name, string(o.Status), markTexts[o.Mark], detail}
}

func decisionsOf(result *analysis.Result) []analysis.Decision {
	if result.Policy == nil {
		return nil
	}
	return result.Policy.Decisions
}

func (p *page) policy(result *analysis.Result) {
	for _, decision := range decisionsOf(result) {
		style := bold
		if decision.Vetoed {
			style = colors[lineage.Broken]
		}
		p.line(p.styled(style, "Policy: "+decisionText(decision)))
		align(&p.out, "  ", each(decision.Modules, outcomeRow))
		p.gap()
	}
}

func (d *document) policy(result *analysis.Result) {
	for _, decision := range decisionsOf(result) {
		d.section("Policy: "+decisionText(decision), []string{"Module", "Status", "Mark", "Effect"}, each(decision.Modules, outcomeRow))
	}
}

// vetoes words the changes that a policy refuses.
func vetoes(result *analysis.Result) []string {
	refused := slices.DeleteFunc(slices.Clone(decisionsOf(result)), func(d analysis.Decision) bool { return !d.Vetoed })
	return each(refused, func(d analysis.Decision) string { return "policy: " + decisionText(d) })
}
