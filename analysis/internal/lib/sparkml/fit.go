package sparkml

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/internal/lib/sparkml/stages"
)

// fit is the call of fit.
func (s *Stage) fit(c *eval.Call) eval.Value {
	r := s.run
	input := r.FrameOf(c, c.Arg(0, "dataset"))
	// A loop over hyperparameters fits what is, for the columns, the same thing each turn.
	key := fmt.Sprintf("%p %v %s", input.Frame, c.At, Signature(c, s, 0))
	if earlier := r.trained[key]; earlier != nil && len(c.Args)+len(c.Named) == 1 {
		markUsed(c, s, 0)
		return earlier.clone(c.M)
	}
	fitted := r.fitOn(c, s, r.ID(c), input.Frame)
	r.trained[key] = fitted.clone(c.M)
	return fitted
}

func (r *run) fitOn(c *eval.Call, s *Stage, id string, input *frame.Frame) *Stage {
	p := r.newPass(c)
	p.id = id
	made, out := p.fit(s, input, nil)
	fitted, ok := made.(*Stage)
	if !ok {
		fitted = r.blankStage(c.M, stages.Find("Pipeline"), id, c.At)
		fitted.Model = &model{members: []eval.Value{made}}
	}
	whole := &job.Fit{
		ID: id, Function: c.M.Function(), At: cmp.Or(p.listedAt, s.at), Listed: p.listedAt.Src != nil,
		Steps: p.steps, Trained: append(p.learned, out),
	}
	if whole = r.addFit(whole); fitted.Model.fit == nil {
		fitted.Model.fit = whole
	}
	return fitted
}

// maxVariants is how many pipelines the alternatives of one call may be.
const maxVariants = 6

// addFit returns the pipeline that a fit counts as. The alternatives of one call
// are one if they have the same stages, or if there are too many.
func (r *run) addFit(whole *job.Fit) *job.Fit {
	variants := r.variants[whole.ID]
	at := slices.IndexFunc(variants, func(f *job.Fit) bool { return slices.Equal(f.Steps, whole.Steps) })
	if at < 0 && len(variants) < maxVariants {
		r.Fits, r.variants[whole.ID] = append(r.Fits, whole), append(variants, whole)
		return whole
	}
	same := variants[max(at, 0)]
	same.Trained = append(same.Trained, whole.Trained...)
	include(same, whole.Steps)
	return same
}

func include(f *job.Fit, steps []string) {
	for _, step := range steps {
		if !slices.Contains(f.Steps, step) {
			f.Steps = append(f.Steps, step)
		}
	}
}

// nested lists the stages that a pipeline or a tuner holds.
func nested(c *eval.Call, s *Stage) []eval.Value {
	return spark.Flatten(c, s.get(c, "stages"), s.get(c, "estimator"))
}

func markUsed(c *eval.Call, s *Stage, depth int) {
	s.used = true
	for _, v := range nested(c, s) {
		if inner, ok := v.(*Stage); ok && !inner.used && depth < MaxNesting {
			markUsed(c, inner, depth+1)
		}
	}
}

// Signature spells all that decides what a stage does to columns.
func Signature(c *eval.Call, s *Stage, depth int) string {
	var text strings.Builder
	text.Grow(256)
	fmt.Fprintf(&text, "%s %p %d %d %p(", s.spec.Class, s.at.Src, s.at.Start, s.at.End, s.Model)
	keys, values, _ := c.M.Entries(s.params)
	for i, key := range keys {
		text.WriteString(key.(eval.Str).S)
		text.WriteByte('=')
		for _, v := range spark.Flatten(c, values[i]) {
			switch v := v.(type) {
			case eval.Str:
				text.WriteString(v.S + "\x00")
			case *Stage:
				if depth < MaxNesting && c.M.Spend(10, s.at) {
					text.WriteString(Signature(c, v, depth+1))
				}
			case *grid:
				fmt.Fprint(&text, v.axes)
			default:
				fmt.Fprintf(&text, "%p", v)
			}
		}
	}
	return text.String() + ")"
}

// transform is the call of transform.
func (s *Stage) transform(c *eval.Call) eval.Value {
	input := s.run.FrameOf(c, c.Arg(0, "dataset"))
	return s.run.Wrap(s.transformFrame(s.run.newPass(c), input.Frame))
}

func (s *Stage) transformFrame(p *pass, f *frame.Frame) *frame.Frame {
	if s.Model == nil {
		// Spark 2's OneHotEncoder transforms without a fit, and so may another library's stage.
		s = s.byHand(p.c)
	}
	out := p.transform(s, f, nil)
	if whole := s.Model.fit; whole != nil {
		whole.Applied = append(whole.Applied, out)
		include(whole, p.steps)
	}
	return out
}

// byHand makes a copy of a stage ready to be applied by hand. Its step stays
// the same until its columns are set anew, so that the training and the test
// data go through one step.
func (s *Stage) byHand(c *eval.Call) *Stage {
	twin := s.clone(c.M)
	twin.Model = &model{step: s.handStep(c), members: nested(c, twin)}
	return twin
}

func (s *Stage) handStep(c *eval.Call) string {
	if now := Signature(c, s, 0); now != s.lastUse {
		s.lastUse = now
		s.uses++
	}
	if s.uses == 1 {
		return s.id
	}
	return fmt.Sprintf("%s~%d", s.id, s.uses)
}

// evaluate is an evaluator's evaluate, or a model's, which also needs the label.
func (s *Stage) evaluate(c *eval.Call) eval.Value {
	r := s.run
	input := r.FrameOf(c, c.Arg(0, "dataset"))
	p := r.newPass(c)
	if s.spec.Kind == stages.Evaluator || s.Model == nil {
		// One evaluator often scores several models, which must not share its step.
		r.Wrap(p.score(s, s.id+"@"+shortHash(input.Step.ID), input.Frame))
		return spark.DataValue(c)
	}
	a := &application{pass: p, stage: s, op: p.begin(s.Model.step, s), f: input.Frame}
	if label, ok := s.spec.Param("labelCol"); ok {
		for _, name := range a.names(label) {
			a.input(label, name)
		}
	}
	return &summary{s.transform(c)}
}

// Finish implements job.Finisher. It fits each Pipeline that the job only builds on a source of which
// nothing is known, so that what it needs is still found.
func (r *run) Finish(m *eval.Machine) {
	c := &eval.Call{M: m}
	for _, s := range r.listed {
		for _, v := range nested(c, s) {
			if inner, ok := v.(*Stage); ok {
				markUsed(c, inner, 0)
			}
		}
	}
	for _, s := range r.listed {
		if s.used {
			continue
		}
		op := r.Step(s.id+"/input", "input", s.listedAt.Span())
		input := r.Read(op, catalog.Read{Path: "${input of " + r.Name + "}", At: op.Step.At, Job: r.File}, job.Declared{})
		c := &eval.Call{M: m, Name: "fit", At: s.listedAt, Whole: s.listedAt}
		m.RunIn(s.listedIn, func() {
			m.Split([]eval.Value{s}, func() eval.Value { return r.fitOn(c, s, s.id+"/fit", input) })
		})
	}
}
