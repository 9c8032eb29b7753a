package spark

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lib/sparkml/stages"
	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

// group is a pipeline while its steps are gathered.
type group struct {
	*lineage.Pipeline
	fit    *fit
	frames map[*frame.Frame]bool
	steps  map[*lineage.Step]bool
	// trainers are the other fits whose training data it has taken in.
	trainers map[*fit]bool
	kept     bool
}

// grouping sorts the steps of one job into pipelines.
type grouping struct {
	job *job
	// order is each step's place in the run.
	order map[*lineage.Step]int
	// fitOf finds the fit that a stage was first trained in.
	fitOf  map[string]*fit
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
func (r *Run) endJob() {
	g := &grouping{job: r.job, order: r.order(), fitOf: map[string]*fit{}, holder: map[*lineage.Step]*group{}, bySources: map[string]*group{}}
	g.behind = map[*frame.Frame]*ancestry{}
	g.groupFits()
	g.groupRest()
	if g.placements > maxPlacements {
		r.GaveUp(ir.Pos{}, "its pipelines are too many and too long to tell apart")
		g.groups = nil
		whole := g.newGroup(r.job.file+":"+r.job.name, lineage.DataFrame)
		for _, step := range r.rec.Steps() {
			whole.steps[step] = true
		}
		g.keep(whole)
	}
	g.addUnread(r)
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
		r.pipelines = append(r.pipelines, made.Pipeline)
	}
}

func (r *Run) order() map[*lineage.Step]int {
	order := make(map[*lineage.Step]int, len(r.rec.Steps()))
	for i, step := range r.rec.Steps() {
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
		Pipeline: &lineage.Pipeline{ID: id, Kind: kind, Job: g.job.name},
		frames:   map[*frame.Frame]bool{}, steps: map[*lineage.Step]bool{}, trainers: map[*fit]bool{},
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
		if trainer := g.fitOf[f.Step.ID]; trainer != nil && (into.fit == nil || trainer.id != into.fit.id) && !into.trainers[trainer] {
			into.trainers[trainer], pending = true, append(pending, trainer.trained...)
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
	for _, whole := range slices.Backward(g.job.fits) {
		for _, step := range whole.steps {
			if len(whole.steps) == 1 || !whole.listed || g.fitOf[step] == nil {
				g.fitOf[step] = whole
			}
		}
	}
	// A fit can only feed a later one, so the latest are settled first.
	var kept []*group
	within := map[string]*group{}
	for _, whole := range slices.Backward(g.job.fits) {
		if len(whole.trained)+len(whole.applied) == 0 {
			continue
		}
		if host := absorber(whole, within); host != nil {
			continue
		}
		made := g.newGroup(whole.id, lineage.ML)
		made.fit, made.At = whole, whole.at.Span()
		g.gather(made, slices.Concat(whole.trained, whole.applied)...)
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
func absorber(whole *fit, within map[string]*group) *group {
	if len(whole.steps) == 0 {
		return nil
	}
	last := whole.steps[len(whole.steps)-1]
	host := within[last]
	if host == nil || host.fit.id == whole.id || whole.listed && !slices.Contains(host.fit.steps, last) {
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
		home := g.home(g.ancestryOf(f))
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
	key := cmp.Or(strings.Join(branch.sources, "+"), "rows in memory")
	if g.bySources[key] == nil {
		g.bySources[key] = g.newGroup(g.job.file+":"+g.job.name+"<"+key, lineage.DataFrame)
		g.bySources[key].Name = sourceNames(key)
	}
	return g.bySources[key]
}

func sourceNames(key string) string {
	names := strings.Split(key, "+")
	for i, name := range names {
		if !strings.Contains(name, "${") {
			names[i] = path.Base(name)
		}
	}
	const most = 2
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", names[0], len(names)-1)
	}
	return strings.Join(names, ", ")
}

// addUnread puts each place where evaluation gave up into every pipeline of the job.
func (g *grouping) addUnread(r *Run) {
	for i, finding := range g.job.unread {
		op := r.step(fmt.Sprintf("%s:%s/unread#%d", g.job.file, g.job.name, i+1), "unread code", finding.At)
		op.Step.Role, op.Exposure().Job = lineage.Opaque, true
		finding.Step = op.Step.ID
		r.rec.Report(finding)
		if len(g.groups) == 0 {
			g.keep(g.newGroup(op.Step.ID, lineage.DataFrame))
		}
		for _, made := range g.groups {
			made.steps[op.Step] = true
		}
	}
	if len(g.job.unread) > 0 {
		g.order = r.order()
	}
}

// name calls a pipeline after its job, and tells those of one job apart by their
// function, their last learner or their sources.
func (g *grouping) name() {
	taken := map[string]int{}
	for _, made := range g.groups {
		if made.fit != nil && made.fit.function != nil && !made.fit.function.Main {
			taken[made.fit.function.Name]++
		}
	}
	counts := map[string]int{}
	for _, made := range g.groups {
		name, detail := g.job.name, made.Name
		if made.Kind == lineage.ML {
			detail = lastLearner(made.Steps)
		}
		if made.fit != nil && made.fit.function != nil && taken[made.fit.function.Name] == 1 && made.fit.function.Name != "main" {
			name, detail = strings.TrimSuffix(name, "."+made.fit.function.Name)+"."+made.fit.function.Name, ""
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
func lastLearner(steps []*lineage.Step) string {
	last := ""
	for _, step := range slices.Backward(steps) {
		if !step.Stage {
			continue
		}
		if spec := stages.Find(step.Kind); spec != nil {
			if _, predicts := spec.Param("predictionCol"); predicts {
				return step.Kind
			}
		}
		last = cmp.Or(last, step.Kind)
	}
	return last
}
