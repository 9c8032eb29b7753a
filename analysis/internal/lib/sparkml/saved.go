package sparkml

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/internal/lib/sparkml/stages"
	"faultline/analysis/lineage"
)

// savedStage is a stage as it stands on disk: plain names, with no tie to the
// program that made it.
type savedStage struct {
	spec   *stages.Spec
	fitted bool
	// params are in the order in which they were set.
	params     []savedParam
	settings   []lineage.Param
	members    []*savedStage
	trainedOn  map[string]features
	terms      []string
	quantities words.Set
	// custom is the class of a stage of the project's own, which is made anew from its params.
	custom *ir.Class
	// unread names a stage whose work cannot be repeated from what is saved.
	unread string
	// missing is the path at which it was looked for in vain.
	missing string
}

type savedParam struct {
	name   string
	values []string
	// known is false if there are more values than these.
	known bool
}

func freeze(c *eval.Call, v eval.Value, depth int) *savedStage {
	if custom, ok := v.(*customStage); ok {
		return custom.freeze(c)
	}
	s, ok := v.(*Stage)
	if !ok || depth > MaxNesting {
		return &savedStage{unread: "Transformer"}
	}
	saved := &savedStage{spec: s.spec, fitted: s.Model != nil, settings: s.settings}
	for _, param := range append(s.columnParams(c), stages.Param{Name: "formula"}, stages.Param{Name: "statement"}) {
		if v := s.effective(c, param); v != nil {
			names, unknown := spark.NamesOf(c, v)
			saved.params = append(saved.params, savedParam{param.Name, spark.TextsOf(names), unknown == nil})
		}
	}
	members := nested(c, s)
	if s.Model != nil {
		members, saved.trainedOn = s.Model.members, s.Model.trainedOn
		saved.quantities = s.Model.quantities
		for _, term := range s.Model.terms {
			saved.terms = append(saved.terms, term.S)
		}
	}
	for _, member := range members {
		saved.members = append(saved.members, freeze(c, member, depth+1))
	}
	return saved
}

// thaw makes a stage of a saved one. Its steps stand at the call that loads it.
func (r *run) thaw(c *eval.Call, saved *savedStage, id string, stale bool) eval.Value {
	if saved.custom != nil {
		if object, ok := c.M.Instance(saved.custom).(*eval.Object); ok {
			saved.restore(c, storeOf(c, object).values)
			return &customStage{object: object, step: id, class: saved.unread}
		}
	}
	if saved.unread != "" {
		why := &eval.Unknown{Reason: "its code is not part of the saved model", At: c.At, Label: "what it does", Maker: saved.unread}
		if saved.missing != "" {
			why.Reason = "the project has no folder " + saved.missing + ", and no job alone saves it"
		}
		return &unreadStage{why: why, step: id}
	}
	s := r.blankStage(c.M, saved.spec, id, c.At)
	s.settings = saved.settings
	saved.restore(c, s.params)
	var members []eval.Value
	for i, member := range saved.members {
		members = append(members, r.thaw(c, member, id+"."+strconv.Itoa(i+1), stale))
	}
	if !saved.fitted {
		if saved.spec.Kind == stages.Pipeline {
			c.M.Put(s.params, eval.Plain("stages"), c.M.Seq(members...))
		} else if len(members) > 0 {
			c.M.Put(s.params, eval.Plain("estimator"), members[0])
		}
		return s
	}
	s.Model = &model{step: id, members: members, trainedOn: maps.Clone(saved.trainedOn), stale: stale}
	s.Model.quantities = saved.quantities
	for _, term := range saved.terms {
		s.Model.terms = append(s.Model.terms, eval.Plain(term))
	}
	return s
}

func (saved *savedStage) restore(c *eval.Call, params *eval.Map) {
	for _, param := range saved.params {
		values := make([]eval.Value, len(param.values))
		for i, text := range param.values {
			values[i] = eval.Plain(text)
		}
		if !param.known {
			values = append(values, c.Unknown("no code in the project shows what the model was saved with"))
		}
		if len(values) == 1 && !strings.HasSuffix(param.name, "s") {
			c.M.Put(params, eval.Plain(param.name), values[0])
		} else {
			c.M.Put(params, eval.Plain(param.name), c.M.Seq(values...))
		}
	}
}

// save publishes a stage under its path, and under its class for a job that is
// given the path when it runs.
func (r *run) save(c *eval.Call, s *Stage) eval.Value {
	path, saved := c.M.Text(spark.OrNone(c.Arg(0, "path")), c.Whole), freeze(c, s, 0)
	s.used = true
	r.Exchange.Publish(&job.Output{ID: r.Catalog.PathID(path.Spelt(), r.File), Model: saved})
	r.Exchange.PublishBeside(classKey(s.spec, true), saved)
	if !path.Known() {
		r.Exchange.PublishBeside(classKey(s.spec, false), saved)
	}
	return eval.Null{}
}

// classKey is the id of all saved stages of a class, or of those whose path is not known.
func classKey(spec *stages.Spec, anywhere bool) string {
	return job.ClassID(fmt.Sprintf("%s %t", spec.Class, anywhere))
}

// load finds the model at a path: the one that a job saves there, or that the
// project holds, or else the only one of its class that the path could lead to.
func (r *run) load(c *eval.Call, spec *stages.Spec, fitted bool) eval.Value {
	text := c.M.Text(spark.OrNone(c.Arg(0, "path")), c.Whole)
	path := text.Spelt()
	found, stale := r.Exchange.Model(r.Catalog.PathID(path, r.File), r.Trained)
	saved, _ := found.(*savedStage)
	onDisk := false
	if found == nil {
		saved = r.onDisk(c, path)
		onDisk = saved != nil
	}
	if found == nil && saved == nil && !c.M.Recovers() {
		found, stale = r.Exchange.Model(classKey(spec, !text.Known()), r.Trained)
		if saved, _ = found.(*savedStage); saved != nil {
			r.Recorder.Assume(lineage.Assumption{At: c.At.Span(), Message: path + " is taken to hold the only " + cmp.Or(spec.Model, spec.Class) + " that the project saves"})
		}
	}
	if found == nil && saved == nil && c.M.Recovers() {
		// try: load the model; except: train it.
		c.M.Fail()
		return eval.Null{}
	}
	if saved == nil || !onDisk && saved.spec != nil && saved.spec.Kind != spec.Kind {
		saved = unsaved(spec, fitted, path)
	}
	return r.revive(c, saved, stale)
}

// revive makes the model that a call loads, which may become a pipeline.
func (r *run) revive(c *eval.Call, saved *savedStage, stale bool) *Stage {
	if saved.unread != "" {
		// Within a pipeline, a stage of an unknown class is a blind spot.
		saved = &savedStage{spec: loadedSpec("PipelineModel"), fitted: true, members: []*savedStage{saved}}
	}
	loaded := r.thaw(c, saved, r.ID(c), stale).(*Stage) // Only what is unread thaws to anything else.
	if loaded.Model != nil {
		loaded.Model.fit = &job.Fit{ID: r.ID(c), Function: c.M.Function(), At: c.At, Listed: len(saved.members) > 0}
		r.Fits = append(r.Fits, loaded.Model.fit)
	}
	return loaded
}

// unsaved stands for a model that no job of the project saves.
func unsaved(spec *stages.Spec, fitted bool, path string) *savedStage {
	if len(spec.Params) > 0 && spec.Kind != stages.Tuner {
		// Its class is known, and its columns are not: a setter may yet give them.
		saved := &savedStage{spec: spec, fitted: fitted}
		for _, param := range spec.Params {
			if param.Is(stages.AtTransform|stages.Skipped|stages.Writes) && (param.Default != "" || param.Name == "inputCol") {
				saved.params = append(saved.params, savedParam{name: param.Name})
			}
		}
		return saved
	}
	return &savedStage{spec: spec, fitted: fitted, members: []*savedStage{{unread: cmp.Or(spec.Model, spec.Class), missing: path}}}
}

// modelWriter is what model.write returns.
type modelWriter struct{ stage *Stage }

func (*modelWriter) TypeName() string { return "MLWriter" }

// Invoke implements eval.Native.
func (w *modelWriter) Invoke(c *eval.Call) (eval.Value, bool) {
	if c.Name == "save" {
		return w.stage.run.save(c, w.stage), true
	}
	return w, !c.Operator
}

// modelReader is what Model.read returns.
type modelReader struct {
	run    *run
	spec   *stages.Spec
	fitted bool
}

func (*modelReader) TypeName() string { return "MLReader" }

// Invoke implements eval.Native.
func (rd *modelReader) Invoke(c *eval.Call) (eval.Value, bool) {
	if c.Name == "load" {
		return rd.run.load(c, rd.spec, rd.fitted), true
	}
	return rd, !c.Operator
}

// DoesTheSameAs implements job.Model.
func (saved *savedStage) DoesTheSameAs(model job.Model) bool {
	other, ok := model.(*savedStage)
	return ok && sameWork(saved, other)
}

func sameWork(a, b *savedStage) bool {
	return a.spec == b.spec && a.unread == b.unread && slices.Equal(a.terms, b.terms) && slices.EqualFunc(a.members, b.members, sameWork) &&
		slices.EqualFunc(a.params, b.params, func(x, y savedParam) bool { return x.name == y.name && slices.Equal(x.values, y.values) })
}
