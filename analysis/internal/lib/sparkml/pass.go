package sparkml

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/internal/lib/sparkml/stages"
	"faultline/analysis/lineage"
)

// MaxNesting bounds pipelines within pipelines, of which one may hold itself.
const MaxNesting = 16

// pass is one call of fit, transform or evaluate, on its way through the stages.
type pass struct {
	run *run
	c   *eval.Call
	// id starts the ids of the steps that a fit makes. taken counts each.
	id    string
	taken map[string]int
	// settings are given from outside, by a grid or with the call.
	settings []setting
	// steps are the ids of the stages that it has met, and learned the frames that
	// estimators have made of their training data.
	steps   []string
	learned []*frame.Frame
	// listedAt is where the outermost pipeline's stages are given.
	listedAt ir.Pos
	depth    int
}

func (r *run) newPass(c *eval.Call) *pass {
	return &pass{run: r, c: c, id: r.ID(c), taken: map[string]int{}, settings: settingsOf(c, c.Arg(1, "params"))}
}

// stepID names a stage's step within this fit. It does not depend on the stage's position.
func (p *pass) stepID(class, made string) string {
	id := p.id + "/" + class + "@" + shortHash(made)
	if p.taken[id]++; p.taken[id] > 1 {
		id += fmt.Sprintf("~%d", p.taken[id])
	}
	return id
}

func (p *pass) begin(id string, s *Stage) *frame.Op {
	op := p.run.Step(id, s.spec.Class, s.at.Span())
	op.Step.Stage, op.Step.Inferred = s.spec.Kind != stages.Evaluator && s.spec.Kind != stages.Tuner, s.inferred
	op.Step.Params = nil
	keys, values, _ := p.c.M.Entries(s.params)
	for i, key := range keys {
		if text, _ := spark.Display(p.c, values[i]); text != "?" && !strings.HasPrefix(key.(eval.Str).S, "estimator") {
			op.Step.Params = append(op.Step.Params, lineage.Param{Name: key.(eval.Str).S, Value: text})
		}
	}
	op.Step.Params = append(op.Step.Params, s.settings...)
	if op.Step.Stage {
		p.steps = append(p.steps, id)
	}
	return op
}

// member resolves what stands in a list of stages.
func (p *pass) member(v eval.Value) eval.Value {
	if u, ok := v.(*eval.Unknown); ok {
		if adopted, ok := p.run.Recognised[u].(*Stage); ok {
			return adopted
		}
		if class := job.ClassName(u.Maker); learnerLike(class) != nil {
			p.run.Recognised[u] = p.run.blankStage(p.c.M, inferredSpec(class), p.id+class, u.At)
			return p.run.Recognised[u]
		}
	}
	return v
}

// fit fits one stage, and returns its model and the frame that the model makes of f.
func (p *pass) fit(v eval.Value, f *frame.Frame, later []eval.Value) (eval.Value, *frame.Frame) {
	p.depth++
	defer func() { p.depth-- }()
	switch s := p.member(v).(type) {
	case *eval.Object:
		return p.fitCustom(s, f)
	case *Stage:
		if p.depth > MaxNesting || !p.c.M.Spend(20, s.at) {
			break
		}
		s.used = true
		s = configured(p.c, s, p.settings)
		switch {
		case s.Model != nil:
			return s, p.transform(s, f, later)
		case s.spec.Kind == stages.Pipeline:
			return p.fitPipeline(s, f, later)
		case s.spec.Kind == stages.Tuner:
			return p.fitTuner(s, f, later)
		}
		fitted := s.clone(p.c.M)
		fitted.Model = &model{step: p.stepID(s.spec.Class, s.id), trainedOn: map[string]features{}}
		out := p.apply(fitted, fitted.Model.step, f, later, s.spec.Kind == stages.Estimator)
		p.learned = append(p.learned, out)
		return fitted, out
	}
	why := p.c.M.Why(v, p.c.Whole)
	unread := &unreadStage{why: why, step: p.stepID(cmp.Or(job.ClassName(why.Maker), "Transformer"), why.Label)}
	return unread, p.transform(unread, f, later)
}

func (p *pass) fitPipeline(s *Stage, f *frame.Frame, later []eval.Value) (eval.Value, *frame.Frame) {
	if p.listedAt.Src == nil {
		p.listedAt = cmp.Or(s.listedAt, s.at)
	}
	fitted := s.clone(p.c.M)
	fitted.Model = &model{}
	listed := spark.Flatten(p.c, s.get(p.c, "stages"))
	rest := slices.Concat(listed, later)
	for i, v := range listed {
		var member eval.Value
		member, f = p.fit(v, f, rest[i+1:])
		fitted.Model.members = append(fitted.Model.members, member)
	}
	return fitted, f
}

// fitTuner fits the estimator with every value in the grid, and scores each result.
func (p *pass) fitTuner(s *Stage, f *frame.Frame, later []eval.Value) (eval.Value, *frame.Frame) {
	if s.get(p.c, "foldCol") != nil {
		f = p.apply(s, p.stepID(s.spec.Class, s.id), f, nil, true)
	}
	candidates := [][]setting{nil}
	if g, ok := s.get(p.c, "estimatorParamMaps").(*grid); ok {
		candidates = g.candidates()
	}
	fitted := s.clone(p.c.M)
	fitted.Model = &model{}
	var result *frame.Frame
	outer, taken := p.settings, p.taken
	for _, settings := range candidates {
		// Every candidate is recorded in the same steps.
		p.settings, p.taken = slices.Concat(outer, settings), map[string]int{}
		best, out := p.fit(cmp.Or(s.get(p.c, "estimator"), eval.Value(p.c.Unknown("no estimator is set"))), f, later)
		switch evaluator := p.member(s.get(p.c, "evaluator")).(type) {
		case *Stage:
			p.learned = append(p.learned, p.score(evaluator, p.stepID(evaluator.spec.Class, evaluator.id), out))
		case *eval.Object:
			p.c.Invoke(evaluator, methodFor(p.c, evaluator, "evaluate"), p.run.Wrap(out))
		}
		p.learned = append(p.learned, out)
		if result == nil {
			fitted.Model.members, result = []eval.Value{best}, out
		}
	}
	p.settings, p.taken = outer, taken
	return fitted, result
}

// unreadStage is a member of a pipeline that is not known.
type unreadStage struct {
	why  *eval.Unknown
	step string
}

func (*unreadStage) TypeName() string { return "Transformer" }

// transform applies a fitted stage.
func (p *pass) transform(v eval.Value, f *frame.Frame, later []eval.Value) *frame.Frame {
	p.depth++
	defer func() { p.depth-- }()
	switch s := v.(type) {
	case *customStage:
		return p.applyCustom(s, f)
	case *unreadStage:
		at := cmp.Or(s.why.At, p.c.At)
		op := p.run.Step(s.step, cmp.Or(job.ClassName(s.why.Maker), job.ClassName(s.why.Type.Name), "Transformer"), at.Span())
		op.Step.Stage = true
		p.steps = append(p.steps, s.step)
		if s.why.Maker == spark.OpenColumns && f.Open() {
			// There is such a stage for each column that is not known.
			op.Step.Kind, op.Step.Stage = "more stages", false
			return op.Widen(f)
		}
		return p.run.Opaque(op, f, spark.Because(s.why))
	case *Stage:
		if s.Model == nil || p.depth > MaxNesting {
			break
		}
		if s.spec.Kind != stages.Pipeline && s.spec.Kind != stages.Tuner {
			return p.apply(configured(p.c, s, p.settings), s.Model.step, f, later, false)
		}
		rest := slices.Concat(s.Model.members, later)
		for i, member := range s.Model.members {
			f = p.transform(member, f, rest[i+1:])
		}
		return f
	}
	_, f = p.fit(v, f, later)
	return f
}

// apply records a stage's work on f in the step of this id.
func (p *pass) apply(s *Stage, id string, f *frame.Frame, later []eval.Value, fitting bool) *frame.Frame {
	a := &application{pass: p, stage: s, op: p.begin(id, s), f: f, model: s.Model, fitting: fitting, later: later}
	switch s.spec.Class {
	case "RFormula":
		return a.byFormula()
	case "SQLTransformer":
		return a.byStatement()
	case "OneVsRest":
		if spark.Dotted(f) {
			a.f = a.op.UseAll(f, lineage.UseValue)
		}
	}
	return a.byTable()
}

// score reads what an evaluator needs.
func (p *pass) score(s *Stage, id string, f *frame.Frame) *frame.Frame {
	s = configured(p.c, s, p.settings)
	out := p.apply(s, id, f, nil, false)
	if metric, _ := eval.KnownString(s.get(p.c, "metricName")); metric == "logLoss" {
		probability := stages.Param{Name: "probabilityCol", Default: "probability", Flags: stages.AtTransform, Accepts: stages.Vectors}
		a := &application{pass: p, stage: s, op: p.begin(id, s), f: f}
		for _, name := range a.names(probability) {
			a.input(probability, name)
		}
	}
	return out
}
