package impact

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// The sides of a union or an INSERT fit today. So they no longer do where a change takes a
// column from one side and not from the other, although neither has a schema.

// side is the known columns of one side of a pairing, before and after the change.
type side struct{ was, is []lineage.Column }

type sides struct {
	lineage.Pairing
	left, right side
}

func (s sides) all() []side { return []side{s.left, s.right} }

// alignedPairings matches a step's pairings by position or by name with their former selves. It leaves
// out those with a side that unread code makes, or that gets its first schema.
func alignedPairings(pair stepPair) (all []sides) {
	byType := func(p lineage.Pairing) bool { return p.By == lineage.ByType }
	if len(pair.now.Pairings) == 0 {
		return nil
	}
	before, after := slices.DeleteFunc(slices.Clone(pair.old.Pairings), byType), slices.DeleteFunc(slices.Clone(pair.now.Pairings), byType)
	for i := range min(len(before), len(after)) {
		left, leftSure := sideOf(before[i].Left, after[i].Left)
		right, rightSure := sideOf(before[i].Right, after[i].Right)
		if leftSure && rightSure && len(before) == len(after) {
			all = append(all, sides{after[i], left, right})
		}
	}
	return all
}

func sideOf(before, after lineage.Shape) (s side, sure bool) {
	if before == nil || after == nil {
		return s, true
	}
	return side{before.Columns(), after.Columns()}, before.Open() == after.Open() && !frame.IsBlind(after)
}

// lostAndGained are the side's columns that went and came, by name.
func (s side) lostAndGained() (lost, gained []lineage.Column) {
	lost, _ = split(s.was, s.is, strings.ToLower)
	gained, _ = split(s.is, s.was, strings.ToLower)
	return lost, gained
}

func (s side) retyped() (columns []lineage.Column) {
	for _, column := range s.is {
		if slices.ContainsFunc(s.was, func(was lineage.Column) bool { return was.Name == column.Name && !was.Type.Equal(column.Type) }) {
			columns = append(columns, column)
		}
	}
	return columns
}

// impliedBreaks finds the failures that only the two evaluations together show.
func (c *comparison) impliedBreaks() (found []lineage.Finding) {
	for i, step := range c.after.Steps {
		old := c.former(i)
		if old == nil || step.Status == lineage.Broken {
			continue
		}
		var differences []difference
		if pair := (stepPair{old, step}); old == step {
			differences = c.misfits(pair)
		} else {
			differences = slices.Concat(c.misfits(pair), c.collisions(pair))
		}
		for _, d := range differences[:min(1, len(differences))] {
			d.Step, d.At, d.Status = step.ID, cmp.Or(d.At, step.At), lineage.Broken
			blame(&d.Finding, d.cause)
			doubtIfTentative(&d.Finding)
			found = append(found, d.Finding)
		}
	}
	return found
}

func (c *comparison) misfits(pair stepPair) (found []difference) {
	for _, s := range alignedPairings(pair) {
		d := difference{Finding: lineage.Finding{Rule: rule.ColumnCount, Raises: "AnalysisException", Hint: "select the same columns on both sides"}}
		culprits := s.unmatched()
		switch s.By {
		case lineage.ByPosition:
			culprits = c.miscounted(s)
		case lineage.ByFormerNames:
			culprits, _ = s.left.lostAndGained()
		}
		if len(culprits) > 0 {
			d.Column, d.cause = culprits[0].Name, c.causes.behind(culprits[0].Origins)
			d.Message = fmt.Sprintf("%s pairs columns by %s, and %q comes or goes on one side only", pair.now.Kind, s.By, d.Column)
			if s.Right == nil && s.By != lineage.ByPosition {
				d.Rule, d.Raises, d.Hint = rule.SchemaMismatch, "", "run the model with --full-refresh, or set on_schema_change to sync_all_columns"
				d.Message = fmt.Sprintf("%q comes or goes in an incremental model, whose on_schema_change does not allow that", d.Column)
			}
			found = append(found, d)
		}
	}
	return found
}

// miscounted lists the columns that came or went, if the sides now differ in number.
func (c *comparison) miscounted(s sides) (culprits []lineage.Column) {
	surplus := len(s.left.is) - len(s.left.was) - len(s.right.is) + len(s.right.was)
	for _, one := range s.all() {
		lost, gained := one.lostAndGained()
		culprits = slices.Concat(culprits, lost, gained)
	}
	for _, change := range c.causes.bySource[s.Table] {
		if gain := map[schema.ChangeKind]int{schema.Add: 1, schema.Drop: -1}[change.Kind]; gain != 0 && change.Column != "" && !strings.Contains(change.Column, ".") {
			surplus -= gain
			culprits = append(culprits, lineage.Column{Name: change.Column, Origins: []lineage.Port{{Node: s.Table, Column: change.Column}}})
		}
	}
	if surplus == 0 {
		return nil
	}
	return culprits
}

// unmatched lists the columns that one side has lost or gained, and the other has not.
func (s sides) unmatched() (culprits []lineage.Column) {
	for i, one := range s.all() {
		other := s.all()[1-i]
		lost, gained := one.lostAndGained()
		otherLost, _ := other.lostAndGained()
		lost, _ = split(lost, otherLost, strings.ToLower)
		gained, _ = split(gained, other.is, strings.ToLower)
		culprits = slices.Concat(culprits, lost, gained)
	}
	return culprits
}

// collisions finds a name that a source gains, where one of the others that it is joined to has it.
func (c *comparison) collisions(pair stepPair) (found []difference) {
	if !slices.ContainsFunc(pair.old.Reads, func(r lineage.Read) bool { return r.Undecided != nil }) {
		return nil
	}
	for i, was := range formerReads(pair) {
		read := &pair.now.Reads[i]
		if was == nil || !was.Asked || was.Undecided == nil || was.Undecided.Step != "" || was.Optional || read.Asked || read.Missing {
			continue
		}
		gain := c.causes.own([]lineage.Port{read.From}, schema.Add, schema.Rename)
		if gain != nil && !slices.Contains(was.Undecided.Sources, read.From.Node) {
			found = append(found, difference{cause: gain, Finding: lineage.Finding{
				Rule: rule.AmbiguousColumn, Column: read.Name, At: read.At, Raises: "AnalysisException AMBIGUOUS_REFERENCE",
				Message: fmt.Sprintf("%s reads %q, which both %s and one of %s have", pair.now.Kind, read.Name, read.From.Node, strings.Join(was.Undecided.Sources, ", ")),
				Hint:    "qualify the name, or drop or rename one of the two first",
			}})
		}
	}
	return found
}

// shiftedPairings finds the columns that take other positions on one side, of as many as before.
func (c *comparison) shiftedPairings(pair stepPair) (found []difference) {
	for _, s := range alignedPairings(pair) {
		left, right := c.shifted(s.left), c.shifted(s.right)
		for _, change := range c.causes.bySource[s.Table] {
			if change.Kind == schema.Reorder {
				right = []lineage.Port{{Node: s.Table, Column: change.Column}}
			}
		}
		if s.By != lineage.ByPosition || slices.Equal(left, right) {
			continue
		}
		moved := slices.Concat(left, right)
		found = append(found, difference{cause: cmp.Or(c.causes.shifting(moved), c.causes.behind(moved)), Finding: lineage.Finding{
			Rule: rule.Rebound, Status: lineage.Changed, Column: moved[0].Column,
			Message: fmt.Sprintf("%s pairs columns by position, and %q now stands in another", pair.now.Kind, moved[0].Column),
			Hint:    "it binds by position: select the columns by name first",
		}})
	}
	return found
}

// shifted gives the origins of a side's columns that now stand where another stood. One that is renamed has not moved.
func (c *comparison) shifted(s side) (moved []lineage.Port) {
	for i := range min(len(s.was), len(s.is)) {
		if was, is := s.was[i], s.is[i]; len(s.was) == len(s.is) && !words.Same(was.Name, is.Name) && !c.causes.same(was.Origins, is.Origins) {
			moved = append(moved, is.Origins...)
		}
	}
	return moved
}
