package policy

import (
	"fmt"
	"slices"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/verdict/deps"
	"faultline/analysis/schema"
)

// Mark says what must become of an affected module.
type Mark string

// The marks.
const (
	InPlace   Mark = "in-place"
	KeepBoth  Mark = "keep-both"
	Unchanged Mark = "unchanged"
)

// Outcome is one affected module's part in a change.
type Outcome struct {
	Module *deps.Module
	Status Action
	Mark   Mark
	// Rule is the one that blocks or prompts, and Refuses says what it refuses.
	Rule    *Rule
	Refuses string
	// Emits are the changes to its own output that it passes on if it propagates.
	Emits []schema.Change

	// frozen says that it is a job whose output would really gain a column.
	frozen bool
}

// Decision is how one change spreads.
type Decision struct {
	// Outcomes begin with the module that changes; providers precede consumers.
	Outcomes []*Outcome
	Vetoed   bool
}

// Gains reports whether a job's output has a new column after the change. Unlike
// a view, a job is not rewritten to take one up.
type Gains func(job *deps.Module, column string) bool

// Decide determines the statuses and marks for a change. It returns nil if the
// change is no event for a policy, as a new order of columns is not.
func (b *Bound) Decide(change schema.Change, gains Gains) *Decision {
	origin := b.Graph.Origin(change.Source)
	if origin == nil || change.Kind == schema.Reorder {
		return nil
	}
	d := &Decision{}
	outcomes := map[*deps.Module]*Outcome{}
	for _, m := range b.Graph.Modules {
		v := &visit{Bound: b, Outcome: &Outcome{Module: m, Status: Propagate}, gains: gains}
		if m == origin {
			v.initiate(change)
		}
		for _, input := range m.Inputs {
			if provider := outcomes[input.Provider]; provider != nil && provider.Status == Propagate {
				for _, message := range provider.Emits {
					v.receive(input, message)
				}
			}
		}
		if v.asked {
			outcomes[m], d.Outcomes = v.Outcome, append(d.Outcomes, v.Outcome)
		}
	}
	d.checkPaths(outcomes, change.Kind == schema.Add)
	return d
}

// visit is one module handling all its messages.
type visit struct {
	*Bound
	*Outcome
	gains Gains
	asked bool
}

// ask reads a node's policy. BLOCK outweighs PROMPT, whichever came first.
func (v *visit) ask(n node, asked event, change schema.Change) (refused bool) {
	n.module, v.asked = v.Module, true
	rule := v.answer(n, asked)
	if rule == nil || rule.Action == Propagate {
		return false
	}
	if v.Status == Propagate || v.Status == Prompt && rule.Action == Block {
		v.Status, v.Rule, v.Refuses = rule.Action, rule, describe(change)
	}
	return true
}

func describe(change schema.Change) string {
	subject := change.Source
	if change.Column != "" {
		subject += "." + change.Column
	}
	switch change.Kind {
	case schema.Add:
		return "the new column " + subject
	case schema.Drop:
		return "the loss of " + subject
	case schema.Rename:
		return fmt.Sprintf("the renaming of %s to %s", subject, change.To)
	case schema.Retype:
		return "the new type of " + subject
	}
	return "other conditions in " + subject
}

// own is a change to the module's own output.
func (v *visit) own(kind schema.ChangeKind, column, to string) schema.Change {
	return schema.Change{Source: v.Module.Name, Kind: kind, Column: column, To: to}
}

func (v *visit) emit(change schema.Change) {
	if !slices.ContainsFunc(v.Emits, func(have schema.Change) bool { return have.Kind == change.Kind && have.Column == change.Column }) {
		v.Emits = append(v.Emits, change)
	}
}

var (
	selfEvents     = map[schema.ChangeKind]event{schema.Drop: deleteSelf, schema.Rename: renameSelf, schema.Retype: modifyDomain}
	providerEvents = map[schema.ChangeKind]event{schema.Drop: deleteProvider, schema.Rename: renameProvider, schema.Retype: modifyDomain}
)

func (v *visit) initiate(change schema.Change) {
	change = v.own(change.Kind, change.Column, change.To)
	switch change.Kind {
	case schema.Conditions:
		v.ask(node{side: semanticsSide}, alterSemantics, change)
	case schema.Add:
		v.ask(node{side: outSide}, addAttribute, change)
	default:
		v.ask(node{side: outSide, column: words.Fold(change.Column)}, selfEvents[change.Kind], change)
	}
	if change.Kind == schema.Drop && change.Column == "" {
		for _, output := range v.Module.Outputs {
			v.ask(node{side: outSide, column: words.Fold(output.Name)}, deleteSelf, v.own(schema.Drop, output.Name, ""))
		}
	}
	v.emit(change)
}

func (v *visit) receive(input *deps.Input, change schema.Change) {
	column := words.Fold(change.Column)
	switch {
	case change.Kind == schema.Conditions:
		v.alterSemantics(change)
	case change.Kind == schema.Add:
		v.add(input, change)
	case column == "":
		v.ask(node{side: inSide, input: input}, providerEvents[change.Kind], change)
		if change.Kind == schema.Drop {
			for _, column := range input.Columns {
				v.remove(input, column, change)
			}
		}
	case !input.Has(column):
	case change.Kind == schema.Rename:
		v.rename(input, column, change)
	default:
		v.remove(input, column, change)
	}
}

func (v *visit) alterSemantics(cause schema.Change) {
	v.ask(node{side: semanticsSide}, alterSemantics, cause)
	v.emit(v.own(schema.Conditions, "", ""))
}

// outputEvent is the event for an output. To a table that a job writes, what the
// job does to a column happens to the column itself.
func (v *visit) outputEvent(kind schema.ChangeKind) event {
	if v.Module.Kind == deps.Relation {
		return selfEvents[kind]
	}
	return providerEvents[kind]
}

// remove handles a deletion, and a new type, which takes the same ways.
func (v *visit) remove(input *deps.Input, column string, change schema.Change) {
	v.ask(node{side: inSide, input: input, column: column}, providerEvents[change.Kind], change)
	attr := deps.Attr{Provider: input.Provider, Column: column}
	if v.Module.Conditions[attr] {
		v.alterSemantics(change)
	}
	for _, output := range v.Module.Outputs {
		if slices.Contains(output.From, attr) {
			v.ask(node{side: outSide, column: words.Fold(output.Name)}, v.outputEvent(change.Kind), change)
			v.emit(v.own(change.Kind, output.Name, ""))
		}
	}
}

// rename spreads only through outputs of the same name: an alias ends it.
func (v *visit) rename(input *deps.Input, column string, change schema.Change) {
	v.ask(node{side: inSide, input: input, column: column}, renameProvider, change)
	for _, output := range v.Module.Outputs {
		if output.Passed && output.From[0] == (deps.Attr{Provider: input.Provider, Column: column}) {
			v.ask(node{side: outSide, column: column}, v.outputEvent(schema.Rename), change)
			v.emit(v.own(schema.Rename, output.Name, change.To))
		}
	}
}

func (v *visit) add(input *deps.Input, change schema.Change) {
	v.ask(node{side: inSide, input: input}, addAttributeProvider, change)
	asked, job := addAttributeProvider, v.Module.Job()
	if job && !v.gains(v.Module, change.Column) {
		return
	}
	if v.Module.Kind == deps.Relation {
		asked = addAttribute
	}
	refused := v.ask(node{side: outSide}, asked, change)
	v.frozen = v.frozen || refused && (job || v.Module.Kind == deps.Relation)
	v.emit(v.own(schema.Add, change.Column, ""))
	if v.Module.Groups && !job {
		v.alterSemantics(change)
	}
}

// checkPaths marks the modules between the origin and each blocker as needed in
// two versions. Only a view can have two, so any other vetoes the change.
func (d *Decision) checkPaths(outcomes map[*deps.Module]*Outcome, added bool) {
	var keep func(m *deps.Module)
	keep = func(m *deps.Module) {
		for _, provider := range m.Providers() {
			outcome := outcomes[provider]
			if outcome == nil || outcome.Mark != InPlace {
				continue
			}
			if outcome.Mark = KeepBoth; provider.Within != nil {
				outcome.Mark = Unchanged // A subquery stays with its statement.
			} else if provider.Kind != deps.View {
				d.Vetoed = true
			}
			keep(provider)
		}
	}
	for _, outcome := range d.Outcomes {
		if outcome.Mark = InPlace; outcome.Status != Propagate {
			outcome.Mark = Unchanged
		}
	}
	for i, outcome := range d.Outcomes {
		d.Vetoed = d.Vetoed || outcome.frozen || i == 0 && outcome.Status != Propagate
		if outcome.Status != Propagate && !added {
			keep(outcome.Module)
		}
	}
	for _, outcome := range d.Outcomes {
		if d.Vetoed {
			outcome.Mark = Unchanged
		}
	}
}
