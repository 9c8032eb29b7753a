package spark

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lib/sparkml/stages"
)

// fit is an outermost call of fit, or a loaded model: what may become an ML pipeline.
type fit struct {
	id string
	// function is the one that it stands in, if any.
	function *ir.Func
	at       ir.Pos
	// listed says that the program spells it out as a Pipeline.
	listed bool
	// steps are the ids of its stages.
	steps []string
	// trained are the frames that fitting has made, and applied those that the model has.
	trained, applied []*frame.Frame
}

// fit is the call of fit.
func (s *stage) fit(c *eval.Call) eval.Value {
	r := s.run
	input := r.frameOf(c, c.Arg(0, "dataset"))
	// A loop over hyperparameters fits what is, for the columns, the same thing each turn.
	key := fmt.Sprintf("%p %v %s", input.Frame, c.At, signature(c, s, 0))
	if earlier := r.job.trained[key]; earlier != nil && len(c.Args)+len(c.Named) == 1 {
		markUsed(c, s, 0)
		return earlier.clone(c.M)
	}
	fitted := r.fitOn(c, s, r.id(c), input.Frame)
	r.job.trained[key] = fitted.clone(c.M)
	return fitted
}

func (r *Run) fitOn(c *eval.Call, s *stage, id string, input *frame.Frame) *stage {
	p := r.newPass(c)
	p.id = id
	made, out := p.fit(s, input, nil)
	fitted, ok := made.(*stage)
	if !ok {
		fitted = r.blankStage(c.M, stages.Find("Pipeline"), id, c.At)
		fitted.model = &model{members: []eval.Value{made}}
	}
	whole := &fit{
		id: id, function: c.M.Function(), at: cmp.Or(p.listedAt, s.at), listed: p.listedAt.Src != nil,
		steps: p.steps, trained: append(p.learned, out),
	}
	if whole = r.addFit(whole); fitted.model.fit == nil {
		fitted.model.fit = whole
	}
	return fitted
}

// maxVariants is how many pipelines the alternatives of one call may be.
const maxVariants = 6

// addFit returns the pipeline that a fit counts as. The alternatives of one call
// are one if they have the same stages, or if there are too many.
func (r *Run) addFit(whole *fit) *fit {
	variants := r.job.variants[whole.id]
	at := slices.IndexFunc(variants, func(f *fit) bool { return slices.Equal(f.steps, whole.steps) })
	if at < 0 && len(variants) < maxVariants {
		r.job.fits, r.job.variants[whole.id] = append(r.job.fits, whole), append(variants, whole)
		return whole
	}
	same := variants[max(at, 0)]
	same.trained = append(same.trained, whole.trained...)
	same.include(whole.steps)
	return same
}

func (f *fit) include(steps []string) {
	for _, step := range steps {
		if !slices.Contains(f.steps, step) {
			f.steps = append(f.steps, step)
		}
	}
}

// nested lists the stages that a pipeline or a tuner holds.
func nested(c *eval.Call, s *stage) []eval.Value {
	return flatten(c, s.get(c, "stages"), s.get(c, "estimator"))
}

func markUsed(c *eval.Call, s *stage, depth int) {
	s.used = true
	for _, v := range nested(c, s) {
		if inner, ok := v.(*stage); ok && !inner.used && depth < maxNesting {
			markUsed(c, inner, depth+1)
		}
	}
}

// signature spells all that decides what a stage does to columns.
func signature(c *eval.Call, s *stage, depth int) string {
	var text strings.Builder
	text.Grow(256)
	fmt.Fprintf(&text, "%s %p %d %d %p(", s.spec.Class, s.at.Src, s.at.Start, s.at.End, s.model)
	keys, values, _ := c.M.Entries(s.params)
	for i, key := range keys {
		text.WriteString(key.(eval.Str).S)
		text.WriteByte('=')
		for _, v := range flatten(c, values[i]) {
			switch v := v.(type) {
			case eval.Str:
				text.WriteString(v.S + "\x00")
			case *stage:
				if depth < maxNesting && c.M.Spend(10, s.at) {
					text.WriteString(signature(c, v, depth+1))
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
func (s *stage) transform(c *eval.Call) eval.Value {
	input := s.run.frameOf(c, c.Arg(0, "dataset"))
	return s.run.dataset(s.transformFrame(s.run.newPass(c), input.Frame))
}

func (s *stage) transformFrame(p *pass, f *frame.Frame) *frame.Frame {
	if s.model == nil {
		// Spark 2's OneHotEncoder transforms without a fit, and so may another library's stage.
		s = s.byHand(p.c)
	}
	out := p.transform(s, f, nil)
	if whole := s.model.fit; whole != nil {
		whole.applied = append(whole.applied, out)
		whole.include(p.steps)
	}
	return out
}

// byHand makes a copy of a stage ready to be applied by hand. Its step stays
// the same until its columns are set anew, so that the training and the test
// data go through one step.
func (s *stage) byHand(c *eval.Call) *stage {
	twin := s.clone(c.M)
	twin.model = &model{step: s.handStep(c), members: nested(c, twin)}
	return twin
}

func (s *stage) handStep(c *eval.Call) string {
	if now := signature(c, s, 0); now != s.lastUse {
		s.lastUse = now
		s.uses++
	}
	if s.uses == 1 {
		return s.id
	}
	return fmt.Sprintf("%s~%d", s.id, s.uses)
}

// evaluate is an evaluator's evaluate, or a model's, which also needs the label.
func (s *stage) evaluate(c *eval.Call) eval.Value {
	r := s.run
	input := r.frameOf(c, c.Arg(0, "dataset"))
	p := r.newPass(c)
	if s.spec.Kind == stages.Evaluator || s.model == nil {
		// One evaluator often scores several models, which must not share its step.
		r.dataset(p.score(s, s.id+"@"+shortHash(input.Step.ID), input.Frame))
		return dataValue(c)
	}
	a := &application{pass: p, stage: s, op: p.begin(s.model.step, s), f: input.Frame}
	if label, ok := s.spec.Param("labelCol"); ok {
		for _, name := range a.names(label) {
			a.input(label, name)
		}
	}
	return &summary{s.transform(c)}
}

// checkUnfitted fits each Pipeline that the job only builds on a source of which
// nothing is known, so that what it needs is still found.
func (r *Run) checkUnfitted(m *eval.Machine) {
	c := &eval.Call{M: m}
	for _, s := range r.job.listed {
		for _, v := range nested(c, s) {
			if inner, ok := v.(*stage); ok {
				markUsed(c, inner, 0)
			}
		}
	}
	for _, s := range r.job.listed {
		if s.used {
			continue
		}
		op := r.step(s.id+"/input", "input", s.listedAt.Span())
		input := r.read(op, catalog.Read{Path: "${input of " + r.job.name + "}", At: op.Step.At, Job: r.job.file}, declared{})
		c := &eval.Call{M: m, Name: "fit", At: s.listedAt, Whole: s.listedAt}
		m.RunIn(s.listedIn, func() {
			m.Split([]eval.Value{s}, func() eval.Value { return r.fitOn(c, s, s.id+"/fit", input) })
		})
	}
}
