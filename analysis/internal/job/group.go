package job

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

// Fit is an outermost call of fit, or a loaded model: what may become an ML pipeline.
type Fit struct {
	ID string
	// Function is the one that it stands in, if any.
	Function *ir.Func
	At       ir.Pos
	// Listed says that the program spells it out as a Pipeline.
	Listed bool
	// Steps are the ids of its stages.
	Steps []string
	// Trained are the frames that fitting has made, and applied those that the model has.
	Trained, Applied []*frame.Frame
}

// group is a pipeline while its steps are gathered.
type group struct {
	*lineage.Pipeline
	fit    *Fit
	frames map[*frame.Frame]bool
	steps  map[*lineage.Step]bool
	// trainers are the other fits whose training data it has taken in.
	trainers map[*Fit]bool
	kept     bool
	// sources are those of a group that has no stage.
	sources []string
}

// grouping sorts the steps of one job into pipelines.
type grouping struct {
	job *Job
	// order is each step's place in the run.
	order map[*lineage.Step]int
	// fitOf finds the fit that a stage was first trained in.
	fitOf  map[string]*Fit
	groups []*group
	// holder is the latest group that has a step.
	holder map[*lineage.Step]*group
	// bySources are the groups of steps that lead to no stage.
	bySources map[string]*group
	behind    map[*frame.Frame]*ancestry
	// placements counts the frames of all groups.
	placements int
}

// maxPlacements bounds those. Pipelines may share steps, so a loop that fits a
// model at each link of a chain makes their number grow with its square.
const maxPlacements = 1_000_000

// ancestry is what decides the pipeline of a frame, of all that it is made from.
type ancestry struct {
	// latest is the last stage, if there is one.
	latest *lineage.Step
	// sources are sorted.
	sources []string
}

// endJob turns the job's steps into pipelines. An outermost fit is one, with all
// that leads to it and all that follows from its model. A stage that is fitted by
// hand belongs to the pipeline that it feeds. The remaining steps group by their sources.
func (j *Job) endJob() {
	g := &grouping{job: j, order: j.order(), fitOf: map[string]*Fit{}, holder: map[*lineage.Step]*group{}, bySources: map[string]*group{}}
	g.behind = map[*frame.Frame]*ancestry{}
	g.groupFits()
	g.groupRest()
	if g.placements > maxPlacements {
		j.GaveUp(ir.Pos{}, "its pipelines are too many and too long to tell apart")
		g.groups = nil
		whole := g.newGroup(j.File+":"+j.Name, lineage.DataFrame)
		for _, step := range j.Recorder.Steps() {
			whole.steps[step] = true
		}
		g.keep(whole)
	}
	g.addUnread(j)
	for _, made := range g.groups {
		for step := range made.steps {
			made.Steps = append(made.Steps, step)
		}
		slices.SortFunc(made.Steps, func(a, b *lineage.Step) int { return cmp.Compare(g.order[a], g.order[b]) })
		made.At = cmp.Or(made.At, firstPlace(made))
	}
	slices.SortStableFunc(g.groups, func(a, b *group) int {
		return cmp.Compare(g.order[a.Steps[len(a.Steps)-1]], g.order[b.Steps[len(b.Steps)-1]])
	})
	g.name()
	for _, made := range g.groups {
		j.pipelines = append(j.pipelines, made.Pipeline)
	}
}

func (j *Job) order() map[*lineage.Step]int {
	order := make(map[*lineage.Step]int, len(j.Recorder.Steps()))
	for i, step := range j.Recorder.Steps() {
		order[step] = i
	}
	return order
}

func firstPlace(made *group) span.Span {
	for _, step := range made.Steps {
		if step.Stage {
			return step.At
		}
	}
	return made.Steps[0].At
}

func (g *grouping) newGroup(id string, kind lineage.PipelineKind) *group {
	return &group{
		Pipeline: &lineage.Pipeline{ID: id, Kind: kind, Job: g.job.Name},
		frames:   map[*frame.Frame]bool{}, steps: map[*lineage.Step]bool{}, trainers: map[*Fit]bool{},
	}
}

// gather adds some frames to a group, with all that they are made from, and returns
// those that are new to it. For a stage that was fitted elsewhere, that includes
// the data that it was fitted on.
func (g *grouping) gather(into *group, ends ...*frame.Frame) (added []*frame.Frame) {
	for pending := slices.Clone(ends); len(pending) > 0 && g.placements <= maxPlacements; {
		f := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if into.frames[f] {
			continue
		}
		into.frames[f], added = true, append(added, f)
		g.placements++
		if trainer := g.fitOf[f.Step.ID]; trainer != nil && (into.fit == nil || trainer.ID != into.fit.ID) && !into.trainers[trainer] {
			into.trainers[trainer], pending = true, append(pending, trainer.Trained...)
		}
		into.steps[f.Step] = true
		pending = append(pending, f.Parents...)
	}
	return added
}

func (g *grouping) keep(made *group) {
	if !made.kept {
		made.kept, g.groups = true, append(g.groups, made)
		for step := range made.steps {
			g.holder[step] = made
		}
	}
}

func (g *grouping) groupFits() {
	for _, whole := range slices.Backward(g.job.Fits) {
		for _, step := range whole.Steps {
			if len(whole.Steps) == 1 || !whole.Listed || g.fitOf[step] == nil {
				g.fitOf[step] = whole
			}
		}
	}
	// A fit can only feed a later one, so the latest are settled first.
	var kept []*group
	within := map[string]*group{}
	for _, whole := range slices.Backward(g.job.Fits) {
		if len(whole.Trained)+len(whole.Applied) == 0 {
			continue
		}
		if host := absorber(whole, within); host != nil {
			continue
		}
		made := g.newGroup(whole.ID, lineage.ML)
		made.fit, made.At = whole, whole.At.Span()
		g.gather(made, slices.Concat(whole.Trained, whole.Applied)...)
		for step := range made.steps {
			if step.Stage && within[step.ID] == nil {
				within[step.ID] = made
			}
		}
		kept = append(kept, made)
	}
	for _, made := range slices.Backward(kept) {
		g.keep(made)
	}
}

// absorber returns the later pipeline that a fit is a part of. A Pipeline is
// part of another only if it is among that one's stages.
func absorber(whole *Fit, within map[string]*group) *group {
	if len(whole.Steps) == 0 {
		return nil
	}
	last := whole.Steps[len(whole.Steps)-1]
	host := within[last]
	if host == nil || host.fit.ID == whole.ID || whole.Listed && !slices.Contains(host.fit.Steps, last) {
		return nil
	}
	return host
}

// groupRest places the frames that no fit has taken, the latest first, so that
// a chain is placed whole.
func (g *grouping) groupRest() {
	placed := map[*frame.Frame]bool{}
	for _, made := range g.groups {
		for f := range made.frames {
			placed[f] = true
		}
	}
	for _, f := range slices.Backward(g.job.frames) {
		if placed[f] {
			continue
		}
		adds := false
		for pending := []*frame.Frame{f}; len(pending) > 0; pending = pending[1:] {
			if next := pending[0]; !placed[next] {
				placed[next], adds = true, adds || g.holder[next.Step] == nil
				pending = append(pending, next.Parents...)
			}
		}
		if !adds {
			continue
		}
		var home *group
		if f.Len() == 0 && !f.Open() && len(f.Parents) == 1 && f.Step.Role == lineage.Transform {
			home = g.holder[f.Parents[0].Step] // A mere use of some columns is no pipeline of its own.
		}
		if home == nil {
			home = g.home(g.ancestryOf(f))
		}
		for _, added := range g.gather(home, f) {
			placed[added], g.holder[added.Step] = true, home
		}
		if len(home.steps) > 0 {
			g.keep(home)
		}
	}
}

func (g *grouping) ancestryOf(f *frame.Frame) *ancestry {
	if known := g.behind[f]; known != nil {
		return known
	}
	own := &ancestry{}
	g.behind[f] = own
	if f.Step.Stage {
		own.latest = f.Step
	}
	if f.Source != "" {
		own.sources = []string{f.Source}
	}
	for _, parent := range f.Parents {
		more := g.ancestryOf(parent)
		if more.latest != nil && (own.latest == nil || g.order[more.latest] > g.order[own.latest]) {
			own.latest = more.latest
		}
		if len(own.sources) == 0 {
			own.sources = more.sources
		} else if !slices.Equal(own.sources, more.sources) {
			own.sources = slices.Compact(slices.Sorted(slices.Values(slices.Concat(own.sources, more.sources))))
		}
	}
	return own
}

// home picks the pipeline for a branch: that of its latest stage, or else the
// one for its sources.
func (g *grouping) home(branch *ancestry) *group {
	if latest := branch.latest; latest != nil {
		return cmp.Or(g.holder[latest], g.newGroup(latest.ID+"/chain", lineage.ML))
	}
	key := cmp.Or(strings.Join(branch.sources, "+"), inMemory)
	if g.bySources[key] == nil {
		g.bySources[key] = g.newGroup(g.job.File+":"+g.job.Name+"<"+key, lineage.DataFrame)
		g.bySources[key].sources = branch.sources
	}
	return g.bySources[key]
}

// addUnread puts each place where evaluation gave up into every pipeline of the job.
func (g *grouping) addUnread(j *Job) {
	for i, finding := range g.job.unread {
		op := j.beginStep(fmt.Sprintf("%s:%s/unread#%d", g.job.File, g.job.Name, i+1), "unread code", finding.At)
		op.Step.Role, op.Exposure().Job = lineage.Opaque, true
		finding.Step = op.Step.ID
		j.Recorder.Report(finding)
		for _, pipeline := range j.added.Pipelines {
			pipeline.Steps = append(pipeline.Steps, op.Step)
		}
		if len(g.groups)+len(j.added.Pipelines) == 0 {
			g.keep(g.newGroup(op.Step.ID, lineage.DataFrame))
		}
		for _, made := range g.groups {
			made.steps[op.Step] = true
		}
	}
	if len(g.job.unread) > 0 {
		g.order = j.order()
	}
}

// name calls a pipeline after its job, and tells those of one job apart by their
// function, their last learner or their sources.
func (g *grouping) name() {
	taken := map[string]int{}
	for _, made := range g.groups {
		if made.fit != nil && made.fit.Function != nil && !made.fit.Function.Main {
			taken[made.fit.Function.Name]++
		}
	}
	counts := map[string]int{}
	for _, made := range g.groups {
		name, detail := g.job.Name, ""
		if made.Kind == lineage.ML {
			detail = g.lastLearner(made.Steps)
		} else if len(g.groups) > 1 {
			detail = g.job.detailOf(made.sources, made.Steps)
		}
		if made.fit != nil && made.fit.Function != nil && taken[made.fit.Function.Name] == 1 && made.fit.Function.Name != "main" {
			name, detail = strings.TrimSuffix(name, "."+made.fit.Function.Name)+"."+made.fit.Function.Name, ""
		}
		if len(g.groups) > 1 && detail != "" {
			name += ": " + detail
		}
		if counts[name]++; counts[name] > 1 {
			name += fmt.Sprintf(" (%d)", counts[name])
		}
		made.Name = name
	}
}

// lastLearner names the last stage that predicts, or else the last stage.
func (g *grouping) lastLearner(steps []*lineage.Step) string {
	last := ""
	for _, step := range slices.Backward(steps) {
		if !step.Stage {
			continue
		}
		if g.job.IsLearner != nil && g.job.IsLearner(step.Kind) {
			return step.Kind
		}
		last = cmp.Or(last, step.Kind)
	}
	return last
}
