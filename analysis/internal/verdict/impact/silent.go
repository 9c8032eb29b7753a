package impact

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// stepPair is one step, before and after the change.
type stepPair struct {
	old, now *lineage.Step
}

// difference is a silent change at one step, which may yet turn out to follow
// from one upstream.
type difference struct {
	lineage.Finding
	cause *schema.Change
	// alters are the columns that now hold other values. One that the step only reads does so downstream of it alone.
	alters []lineage.Port
	// swept says that a column came or went, which a drop or rename may explain.
	swept bool
	// absorbs says that it is a doubt which leaves all later effects of its cause in doubt too.
	absorbs bool
}

// checks each look for one kind of silent change. Where two share a cause at
// one step, the earlier is reported.
var checks = []func(*comparison, stepPair) []difference{
	(*comparison).blindExposure,
	(*comparison).undecidedReads,
	(*comparison).newConversions,
	(*comparison).reboundWrites,
	(*comparison).shiftedPairings,
	(*comparison).shadowedReads,
	(*comparison).changedFeatures,
	(*comparison).changedMeanings,
	(*comparison).changedEffects,
	(*comparison).textValues,
	(*comparison).numericOrders,
	(*comparison).changedDigests,
	(*comparison).changedKey,
	(*comparison).changedNamedKeys,
	(*comparison).changedConstants,
	(*comparison).changedStoredTexts,
	(*comparison).newStops,
	(*comparison).changedMeasures,
	(*comparison).changedResult,
	(*comparison).changedRoute,
	(*comparison).exposedColumns,
	(*comparison).displacedColumns,
	(*comparison).uncheckedTypes,
}

// upstreamCauses is what has happened on the way to a step, by cause. It is shared
// between steps, and copied before a change.
type upstreamCauses map[Cause]mark

// mark is a finding, by its index, or else a drop or rename that acts
// differently and has had no effect so far.
type mark struct {
	finding int
	drop    *changedDrop
	absorbs bool
}

type changedDrop struct {
	step *lineage.Step
	read *lineage.Read
	// finding is its index once it has been reported, else -1.
	finding int
}

// propagation walks the steps in order, so that each change is reported where it first
// shows and later effects only add their pipelines to that finding.
type propagation struct {
	*comparison
	upstream map[string]upstreamCauses
	// copied is the latest step whose upstreamCauses are its own, and no parent's.
	copied *lineage.Step
	// altered are the columns that hold other values. misread are those that do so only
	// downstream of a step that takes them otherwise, and not for their other readers.
	altered, misread columnFindings
	// otherRows are the steps whose rows are no longer the same ones, each with its finding.
	otherRows map[string]int
	// listed are the pipelines that each finding names.
	listed map[int]map[string]bool
	// affected are the pipelines in which something has happened, and near their steps.
	affected map[*lineage.Pipeline]bool
	near     map[*lineage.Step]bool
	// described are the ids of the steps in pipelines whose source gets its first schema.
	described map[string]bool
}

func (c *comparison) addSilentChanges() {
	s := propagation{
		comparison: c, upstream: map[string]upstreamCauses{}, altered: columnFindings{}, misread: columnFindings{}, listed: map[int]map[string]bool{},
		affected: map[*lineage.Pipeline]bool{}, near: map[*lineage.Step]bool{}, otherRows: map[string]int{},
	}
	s.described = map[string]bool{}
	for _, source := range c.firstSchemas() {
		for _, pipeline := range c.after.PipelinesOf(source) {
			for _, step := range pipeline.Steps {
				s.described[step.ID] = true
			}
		}
	}
	breaks, broken := map[string][]int{}, map[*lineage.Step]bool{}
	for i, finding := range c.after.Findings {
		if finding.Status == lineage.Broken {
			broken[c.after.Step(finding.Step)] = true
		}
		if finding.State == lineage.New && finding.Status == lineage.Broken {
			breaks[finding.Step] = append(breaks[finding.Step], i)
		}
	}
	for i, step := range c.after.Steps {
		old := c.former(i)
		same := old == step || old != nil && untouched(old, step)
		if same && !broken[step] && !s.near[step] {
			continue
		}
		s.inherit(step)
		for _, found := range breaks[step.ID] {
			s.leave(step, c.after.Findings[found].Change, mark{finding: found})
		}
		if old != nil && !same && old.Status != lineage.Broken && step.Status != lineage.Broken {
			s.visit(stepPair{old, step})
		}
		s.passOnAltered(step)
	}
	// The SQL files' steps come first, although they may read what a later job writes.
	for reached := 0; reached < s.reach(); {
		reached = s.reach()
		for _, step := range c.after.Steps {
			if s.near[step] {
				s.passOnAltered(step)
			}
		}
	}
	c.addChangedPaths()
}

// former is the step before the change that has the id of the one at a position after it, or nil.
func (c *comparison) former(position int) *lineage.Step {
	step := c.after.Steps[position]
	if position < len(c.before.Steps) && (c.before.Steps[position] == step || c.before.Steps[position].ID == step.ID) {
		return c.before.Steps[position]
	}
	return c.before.Step(step.ID)
}

// untouched reports whether two steps are copies of one, from a job that did not run again.
func untouched(old, now *lineage.Step) bool {
	return sameSlice(old.Reads, now.Reads) && sameSlice(old.Writes, now.Writes) && old.Result != nil && samePointer(old.Result, now.Result)
}

func sameSlice[T any](a, b []T) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) }

// samePointer is false for shapes that are no pointers, which may not be comparable.
func samePointer(a, b lineage.Shape) bool {
	return reflect.TypeOf(a).Kind() == reflect.Pointer && a == b
}

func (s *propagation) visit(pair stepPair) {
	s.noteChangedDrops(pair)
	c := s.comparison
	if s.described[pair.now.ID] {
		c = new(*c)
		c.causes.exact = true
	}
	for _, check := range checks {
		for _, found := range check(c, pair) {
			if c.causes.exact && found.cause == nil && found.Rule != rule.Undecided {
				continue
			}
			index := s.report(pair.now, found)
			for _, column := range found.alters {
				if column.Node == pair.now.ID || column.Node == pair.now.Target {
					s.alter(column, index)
				} else {
					s.misread.set(column, index)
					s.markAffected(pair.now.ID)
				}
			}
			if len(found.alters) == 0 && found.Status == lineage.Changed && found.Rule != rule.OutputChanged && !pair.now.Stage && s.after.Findings[index].Status != lineage.Broken {
				s.otherRows[pair.now.ID] = index
			}
		}
	}
}

// markAffected has the propagation visit every pipeline that holds a step, or reads a source.
func (s *propagation) markAffected(id string) {
	for _, pipeline := range s.after.PipelinesOf(id) {
		if !s.affected[pipeline] {
			s.affected[pipeline] = true
			for _, step := range pipeline.Steps {
				s.near[step] = true
			}
		}
	}
}

func (s *propagation) inherit(step *lineage.Step) {
	var merged upstreamCauses
	for _, parent := range step.Parents {
		switch next := s.upstream[parent]; {
		case len(merged) == 0:
			merged = next
		case len(next) > 0:
			merged = maps.Clone(merged)
			maps.Copy(merged, next)
		}
	}
	if len(merged) > 0 {
		s.upstream[step.ID] = merged
	}
}

func (s *propagation) leave(step *lineage.Step, cause *schema.Change, m mark) {
	if s.copied != step {
		own := upstreamCauses{}
		maps.Copy(own, s.upstream[step.ID])
		s.upstream[step.ID], s.copied = own, step
		s.markAffected(step.ID)
	}
	s.upstream[step.ID][CauseOf(cause)] = m
}

// noteChangedDrops marks the drops and renames that no longer act, or newly do. They
// are harmless until the column reaches features or an output.
func (s *propagation) noteChangedDrops(pair stepPair) {
	if !slices.ContainsFunc(pair.now.Reads, func(r lineage.Read) bool { return r.Optional }) {
		return
	}
	for i, was := range formerReads(pair) {
		read := &pair.now.Reads[i]
		if read.Optional && was != nil && was.Missing != read.Missing {
			cause := s.causes.behind(origins(read))
			if _, known := s.upstream[pair.now.ID][CauseOf(cause)]; !known {
				s.leave(pair.now, cause, mark{drop: &changedDrop{step: pair.now, read: read, finding: -1}})
			}
		}
	}
}

// report files a difference under the finding that explains it, or as a new
// one, and returns that finding's index.
func (s *propagation) report(step *lineage.Step, found difference) int {
	earlier, known := s.upstream[step.ID][CauseOf(found.cause)]
	index := earlier.finding
	switch {
	case known && earlier.drop != nil && found.swept:
		if earlier.drop.finding < 0 {
			earlier.drop.finding = s.add(earlier.drop.step, earlier.drop.explain(found))
		}
		index = earlier.drop.finding
	case known && earlier.drop == nil && (earlier.absorbs && (found.cause != nil || found.Rule != rule.Undecided) || s.explains(index, step, found)):
	default:
		index = s.add(step, found)
		s.leave(step, found.cause, mark{finding: index, absorbs: found.absorbs})
	}
	s.extend(index, step)
	return index
}

// explains reports whether a finding with the same cause says enough. A printed
// table's new column does not stand for that column's way into a model.
func (s *propagation) explains(index int, step *lineage.Step, found difference) bool {
	earlier := &s.after.Findings[index]
	if found.Rule == rule.Undecided && found.cause == nil {
		return earlier.Rule == found.Rule && words.Same(earlier.Column, found.Column)
	}
	if found.Status == lineage.Unknown && earlier.Step == step.ID && !found.absorbs {
		return true
	}
	if earlier.Rule == rule.OutputChanged || earlier.Rule == rule.Escaped || earlier.Rule == rule.KeyChanged {
		return earlier.Rule == found.Rule && earlier.At == found.At
	}
	return lineage.Worst(earlier.Status, found.Status) == earlier.Status
}

func (l *changedDrop) explain(effect difference) difference {
	acts := "now acts on"
	if l.read.Missing {
		acts = "no longer acts on"
	}
	effect.Message = fmt.Sprintf("%s %s %q, so %s", l.step.Kind, acts, l.read.Name, effect.Message)
	effect.Rule, effect.Column, effect.At = rule.ActionChanged, l.read.Name, l.read.At
	effect.Hint = "update the name in this call"
	return effect
}

func (s *propagation) add(step *lineage.Step, found difference) int {
	found.State, found.Step = lineage.New, step.ID
	found.At = cmp.Or(found.At, step.At)
	blame(&found.Finding, found.cause)
	doubtIfTentative(&found.Finding)
	s.after.Findings = append(s.after.Findings, found.Finding)
	return len(s.after.Findings) - 1
}

// extend makes a finding name the pipelines of a step that it affects.
func (s *propagation) extend(index int, step *lineage.Step) {
	finding := &s.after.Findings[index]
	if s.listed[index] == nil {
		s.listed[index] = map[string]bool{}
		finding.Pipelines = slices.Clone(finding.Pipelines)
		for _, id := range finding.Pipelines {
			s.listed[index][id] = true
		}
	}
	for _, pipeline := range s.after.PipelinesOf(step.ID) {
		if !s.listed[index][pipeline.ID] {
			s.listed[index][pipeline.ID] = true
			finding.Pipelines = append(finding.Pipelines, pipeline.ID)
		}
	}
}
