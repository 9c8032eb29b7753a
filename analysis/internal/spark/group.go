package spark

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/spark/stages"
	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

// group is a pipeline while its steps are gathered.
type group struct {
	*lineage.Pipeline
	fit    *fit
	frames map[*frame.Frame]bool
	steps  map[*lineage.Step]bool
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
}

// endJob turns the job's steps into pipelines. An outermost fit is one, with all
// that leads to it and all that follows from its model. A stage that is fitted by
// hand belongs to the pipeline that it feeds. The remaining steps group by their sources.
func (r *Run) endJob() {
	g := &grouping{job: r.job, order: r.order(), fitOf: map[string]*fit{}, holder: map[*lineage.Step]*group{}, bySources: map[string]*group{}}
	g.groupFits()
	g.groupRest()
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
		frames:   map[*frame.Frame]bool{}, steps: map[*lineage.Step]bool{},
	}
}

// gather adds some frames to a group, with all that they are made from. For a
// stage that was fitted elsewhere, that includes the data that it was fitted on.
func (g *grouping) gather(into *group, ends ...*frame.Frame) {
	for pending := slices.Clone(ends); len(pending) > 0; {
		f := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if into.frames[f] {
			continue
		}
		into.frames[f] = true
		if trainer := g.fitOf[f.Step.ID]; trainer != nil && (into.fit == nil || trainer.id != into.fit.id) && !into.steps[f.Step] {
			pending = append(pending, trainer.trained...)
		}
		into.steps[f.Step] = true
		pending = append(pending, f.Parents...)
	}
}

func (g *grouping) keep(made *group) {
	if !slices.Contains(g.groups, made) {
		g.groups = append(g.groups, made)
	}
	for step := range made.steps {
		g.holder[step] = made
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
		branch := g.newGroup(f.Step.ID, lineage.DataFrame)
		g.gather(branch, f)
		for f := range branch.frames {
			placed[f] = true
		}
		if home := g.home(branch); home != nil {
			g.gather(home, f)
			g.keep(home)
		}
	}
}

// home picks the pipeline for a branch: that of its latest stage, or else the
// one for its sources. It returns nil for a branch that adds nothing.
func (g *grouping) home(branch *group) *group {
	var latest *lineage.Step
	adds, fromSource := false, false
	for step := range branch.steps {
		if step.Stage && (latest == nil || g.order[step] > g.order[latest]) {
			latest = step
		}
		adds = adds || g.holder[step] == nil
	}
	var sources []string
	for f := range branch.frames {
		if f.Source != "" {
			sources, fromSource = append(sources, f.Source), true
		}
	}
	switch {
	case !adds:
		return nil
	case latest != nil && g.holder[latest] != nil:
		return g.holder[latest]
	case latest != nil:
		branch.ID, branch.Kind = latest.ID+"/chain", lineage.ML
		return branch
	}
	key := "rows in memory"
	if fromSource {
		key = strings.Join(slices.Compact(slices.Sorted(slices.Values(sources))), "+")
	}
	if g.bySources[key] == nil {
		branch.ID, branch.Name = g.job.file+":"+g.job.name+"<"+key, sourceNames(key)
		g.bySources[key] = branch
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
		op := r.rec.Begin(fmt.Sprintf("%s:%s/unread#%d", g.job.file, g.job.name, i+1), "unread code", finding.At)
		op.Step.Role = lineage.Opaque
		op.Report(finding)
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
