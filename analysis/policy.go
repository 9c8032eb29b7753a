package analysis

import (
	"cmp"
	"fmt"

	"faultline/analysis/internal/input/files"
	"faultline/analysis/internal/verdict/deps"
	"faultline/analysis/internal/verdict/policy"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// Policy is the text of a .plc file: rules that block or propagate changes.
type Policy struct {
	// Name is the file, for messages.
	Name, Text string
}

// ReadPolicy reads a .plc file.
func ReadPolicy(path string) (*Policy, error) {
	data, err := files.ReadBytes(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	text, _, err := files.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	p := &Policy{Name: path, Text: text}
	_, err = p.parse()
	return p, err
}

// parse takes no policy for an empty one, under which everything propagates.
func (p *Policy) parse() (*policy.Policy, error) {
	if p == nil {
		return &policy.Policy{}, nil
	}
	return policy.Parse(cmp.Or(p.Name, "policy"), p.Text)
}

// PolicyAction is a module's answer to a change.
type PolicyAction string

// The answers. Prompt leaves the decision to a person, and plans like Block.
const (
	Propagate = PolicyAction(policy.Propagate)
	Block     = PolicyAction(policy.Block)
	Prompt    = PolicyAction(policy.Prompt)
)

// PolicyMark says what must become of a module that a change reaches.
type PolicyMark string

// The marks. After a veto every module is Unchanged.
const (
	InPlace   = PolicyMark(policy.InPlace)
	KeepBoth  = PolicyMark(policy.KeepBoth)
	Unchanged = PolicyMark(policy.Unchanged)
)

// PolicyResult is what a policy makes of a request's changes. It stands beside
// the verdicts, and does not alter them.
type PolicyResult struct {
	// Vetoed says that at least one change is.
	Vetoed    bool
	Decisions []Decision
	// Settings are the rules that cover a whole module or column, as SetPolicy writes them.
	Settings []PolicySetting
	// Warnings are the rules that name nothing in the project.
	Warnings []lineage.Problem
}

// Decision says how far one change spreads.
type Decision struct {
	Change schema.Change
	Vetoed bool
	// Modules are those that it reaches: first the one that changes, then each
	// after its providers.
	Modules []ModuleOutcome
	// EffortSaved is the percentage of views, queries and pipelines that it does not reach.
	EffortSaved float64
}

// ModuleOutcome is one module's part in a change.
type ModuleOutcome struct {
	Module
	Status PolicyAction
	Mark   PolicyMark
	// Rule is where the rule that blocks or prompts is written, and Refuses says
	// what it refuses, such as "the loss of v_tr.grade".
	Rule    span.Span
	Refuses string
	// Effects are the changes to its own columns and conditions, if it propagates.
	Effects []schema.Change
}

// PolicySetting is the answer to every change of a source or a pipeline, or of
// one of its columns.
type PolicySetting struct {
	// ID is the source's or the pipeline's.
	ID, Column string
	Action     PolicyAction
}

// SetPolicy returns a policy, which may be nil, with a setting in place of its
// rules for that module or column. A setting with no Action only removes those.
func (r *Result) SetPolicy(p *Policy, setting PolicySetting) (*Policy, error) {
	parsed, err := p.parse()
	if err != nil {
		return nil, err
	}
	modules := deps.WithOutputs(r.Before)
	m := modules.Find(setting.ID)
	if m == nil {
		return nil, fmt.Errorf("the project has no source or pipeline %q", setting.ID)
	}
	changed := *cmp.Or(p, &Policy{})
	changed.Text = parsed.Bind(modules).Set(changed.Text, policy.Setting{Module: m, Column: setting.Column, Action: policy.Action(setting.Action)})
	if _, err := changed.parse(); err != nil {
		return nil, fmt.Errorf("the setting cannot be written as a rule: %w", err)
	}
	return &changed, nil
}

// decide applies a policy to the result's changes, each as an event of its own.
func (r *Result) decide(p *policy.Policy) *PolicyResult {
	bound := p.Bind(deps.WithOutputs(r.Before))
	result := &PolicyResult{Warnings: bound.Warnings}
	for _, setting := range bound.Settings() {
		if setting.Module.Within == nil && setting.Module.Writer == nil {
			result.Settings = append(result.Settings, PolicySetting{setting.Module.ID, setting.Column, PolicyAction(setting.Action)})
		}
	}
	consumers := 0
	for _, m := range bound.Graph.Modules {
		if countsAsEffort(m) {
			consumers++
		}
	}
	for _, change := range r.Changes {
		if decided := bound.Decide(change, policy.GainsBetween(r.Before, r.Graph)); decided != nil {
			result.Vetoed = result.Vetoed || decided.Vetoed
			result.Decisions = append(result.Decisions, decisionOf(change, decided, consumers))
		}
	}
	return result
}

func countsAsEffort(m *deps.Module) bool { return m.Kind != deps.Relation && m.Writer == nil }

func decisionOf(change schema.Change, decided *policy.Decision, consumers int) Decision {
	decision := Decision{Change: change, Vetoed: decided.Vetoed, EffortSaved: 100}
	reached := 0
	for i, o := range decided.Outcomes {
		outcome := ModuleOutcome{Module: moduleOf(o.Module), Status: PolicyAction(o.Status), Mark: PolicyMark(o.Mark), Refuses: o.Refuses}
		if o.Rule != nil {
			outcome.Rule = o.Rule.At
		} else {
			outcome.Effects = o.Emits
		}
		decision.Modules = append(decision.Modules, outcome)
		if i > 0 && countsAsEffort(o.Module) {
			reached++
			decision.EffortSaved = 100 * float64(consumers-reached) / float64(consumers)
		}
	}
	return decision
}
