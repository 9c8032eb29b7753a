package sparkml

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/internal/lib/sparkml/stages"
	"faultline/analysis/lineage"
)

// Stage is a transformer, an estimator, an evaluator, a pipeline or a tuner,
// or the model that fitting one of them gives.
type Stage struct {
	run  *run
	spec *stages.Spec
	// inferred says that it is another library's, and known only by its setters.
	inferred bool
	// id and at are those of the call that made it.
	id string
	at ir.Pos
	// params are those that bear on columns, and settings all others, as text.
	params   *eval.Map
	cell     *eval.Cell
	settings []lineage.Param
	// sized holds the size of input that a setting asks for. Most stages have none.
	sized *eval.Cell

	// uses counts the ways in which it has been set up and applied by hand, and
	// lastUse spells the latest. Each is a step.
	uses    int
	lastUse string
	// listedAt and listedIn say where a pipeline's stages are given. used says that it has been
	// fitted, or is part of another.
	listedAt ir.Pos
	listedIn *ir.File
	used     bool

	// Model is set once it is fitted.
	Model *model
}

// model is what fit adds to a stage.
type model struct {
	// step is the id of the step that all its transforms are recorded in.
	step string
	// fit is the pipeline that made it, if this job has.
	fit *job.Fit
	// members are the fitted stages of a pipeline, or a tuner's best model.
	members []eval.Value
	// trainedOn are the features that each vector input held.
	trainedOn map[string]features
	// terms are the columns that a formula's dot stood for.
	terms []eval.Str
	// quantities are the terms that were not indexed, and so cannot turn into text.
	quantities words.Set
	// stale says that it was trained by another job, before the change.
	stale bool
}

// TypeName is the stage's class in Spark.
func (s *Stage) TypeName() string {
	if s.Model != nil && s.spec.Model != "" {
		return s.spec.Model
	}
	return s.spec.Class
}

// InstanceOf implements eval.Typed.
func (s *Stage) InstanceOf(class string) bool {
	fits := s.Model == nil && s.spec.Kind != stages.Transformer && s.spec.Kind != stages.Evaluator
	switch class {
	case "PipelineStage", "Params", "MLWritable":
		return true
	case "Estimator", "Predictor", "Classifier", "Regressor", "ProbabilisticClassifier":
		return fits
	case "Transformer", "Model", "PredictionModel", "ClassificationModel":
		return !fits && s.spec.Kind != stages.Evaluator
	case "Evaluator":
		return s.spec.Kind == stages.Evaluator
	}
	return class == s.TypeName()
}

// Holds implements eval.Holder.
func (s *Stage) Holds() *eval.Cell { return s.cell }

// loadedSpec finds the row of a stage's class or of a model's.
func loadedSpec(class string) *stages.Spec {
	if !words.Capitalised(class) {
		return nil
	}
	return cmp.Or(stages.Find(class), stages.FindModel(class))
}

func (r *run) blankStage(m *eval.Machine, spec *stages.Spec, id string, at ir.Pos) *Stage {
	params := m.NewMap(nil)
	s := &Stage{run: r, spec: spec, inferred: stages.Find(spec.Class) != spec, id: id, at: at, params: params, cell: m.NewCell(params)}
	if _, has := sizing[spec.Class]; has {
		s.sized = m.NewCell(eval.Null{})
	}
	return s
}

func (r *run) newStage(c *eval.Call, spec *stages.Spec) *Stage {
	s := r.blankStage(c.M, spec, r.ID(c), c.At)
	s.setNamed(c)
	if c.Name != spec.Class || c.Name == spec.Model {
		s.Model = &model{step: s.id}
	}
	if listed := c.Arg(0); spec.Kind == stages.Pipeline && s.Model != nil {
		s.Model.members = spark.Flatten(c, cmp.Or(c.Arg(1), listed, s.get(c, "stages")))
	}
	return s
}

// clone copies a stage with its parameters as they are now.
func (s *Stage) clone(m *eval.Machine) *Stage {
	twin := s.run.blankStage(m, s.spec, s.id, s.at)
	keys, values, rest := m.Entries(s.params)
	for i, v := range values {
		if list, ok := v.(*eval.List); ok {
			items, rest := m.Items(list)
			values[i] = m.NewList(list.Kind, items, rest)
		}
	}
	m.SetEntries(twin.params, keys, values, rest)
	twin.settings, twin.listedAt, twin.Model = slices.Clone(s.settings), s.listedAt, s.Model
	if s.sized != nil {
		m.Set(twin.sized, m.Get(s.sized))
	}
	return twin
}

// structural are the other parameters that bear on columns.
var structural = words.Of(`stages estimator evaluator estimatorParamMaps classifier formula statement metricName names`)

// camel turns features_col into featuresCol.
func camel(name string) string {
	parts := strings.Split(name, "_")
	for i, part := range parts[1:] {
		if part != "" {
			parts[i+1] = string(unicode.ToUpper(rune(part[0]))) + part[1:]
		}
	}
	return strings.Join(parts, "")
}

func (s *Stage) set(c *eval.Call, name string, v eval.Value) {
	switch name = camel(name); {
	case v == nil || v == (eval.Null{}):
	case !spark.IsColumnParam(name) && !structural[name]:
		s.noteSize(c, name, v)
		text, _ := spark.Display(c, v)
		s.settings = slices.DeleteFunc(s.settings, func(p lineage.Param) bool { return p.Name == name })
		if !spark.Secret(strings.ToLower(name)) {
			s.settings = append(s.settings, lineage.Param{Name: name, Value: text})
		}
	default:
		if list, ok := v.(*eval.List); ok && name != "stages" {
			// Spark copies the names, so a later change to the list does not reach it.
			items, rest := c.M.Items(list)
			v = c.M.NewList(ir.Sequence, items, rest)
		}
		c.M.Put(s.params, eval.Plain(name), v)
		if name == "stages" {
			if s.listedAt.Src == nil {
				s.run.listed = append(s.run.listed, s)
			}
			s.listedAt, s.listedIn = c.At, c.M.File()
		}
	}
}

func (s *Stage) setNamed(c *eval.Call) {
	for _, arg := range c.Named {
		if hole := arg.Name.Hole(); hole != nil {
			// Keywords that are not known are taken for settings, as they nearly always are.
			continue
		}
		s.set(c, arg.Name.S, arg.Value)
	}
}

// get returns a parameter that was set, or nil.
func (s *Stage) get(c *eval.Call, name string) eval.Value {
	return c.M.Lookup(s.params, eval.Plain(name))
}

// effective returns a parameter or its default, or nil.
func (s *Stage) effective(c *eval.Call, param stages.Param) eval.Value {
	if v := s.get(c, param.Name); v != nil {
		return v
	}
	switch param.Default {
	case "":
		return nil
	case stages.Generated:
		if s.get(c, "inputCols") != nil && s.get(c, "outputCols") != nil {
			return nil
		}
		return eval.Plain(s.spec.Class + "_" + shortHash(s.id) + "__output")
	}
	return eval.Plain(param.Default)
}

// Invoke implements eval.Native.
func (s *Stage) Invoke(c *eval.Call) (eval.Value, bool) {
	if c.Operator {
		return nil, false
	}
	if takesFrame[c.Name] && c.Bare {
		return spark.Bound(s, c.Name), true
	}
	if takesFrame[c.Name] && c.Arg(0, "dataset") == (eval.Null{}) {
		// No branch has set the frame, which the program counts on not happening.
		return eval.Null{}, true
	}
	if stageMethods[c.Name] != nil {
		return stageMethods.Invoke(s.run.Run, s, c)
	}
	if name, ok := strings.CutPrefix(c.Name, "set"); ok && words.Capitalised(name) && !c.Bare {
		v := c.Arg(0, "value")
		if len(c.Args) > 1 {
			v = c.M.Seq(c.Args...)
		}
		s.set(c, spark.LowerFirst(name), v)
		return s, true
	}
	if name, ok := strings.CutPrefix(c.Name, "get"); ok && words.Capitalised(name) {
		v := s.value(c, spark.LowerFirst(name))
		if len(c.Args) > 0 {
			v = c.Apply(v, c.Args...)
		}
		return v, true
	}
	if do := modelMethods[s.spec.Class+"."+c.Name]; do != nil && (s.Model != nil || s.spec.Kind == stages.Miner) {
		return s.run.Guarded(c, func() eval.Value { return do(s, c) })
	}
	if len(c.Args) == 0 && (s.Model == nil || spark.IsColumnParam(c.Name)) {
		return &param{owner: s, name: c.Name}, true
	}
	return c.Unknown(spark.LearnedFromData), true
}

// value is what a getter returns.
func (s *Stage) value(c *eval.Call, name string) eval.Value {
	if param, ok := s.spec.Param(name); ok {
		if v := s.effective(c, param); v != nil {
			return v
		}
	}
	if v := s.get(c, name); v != nil {
		return v
	}
	return c.Unknown("the parameter " + name + " is not tracked")
}

var takesFrame = words.Of(`fit transform evaluate`)

var stageMethods = spark.Methods[*Stage]{}

func init() {
	t := stageMethods
	t.On("fit fitMultiple", (*Stage).fit)
	t.On("transform", (*Stage).transform)
	t.On("evaluate", (*Stage).evaluate)
	t.On("setParams", func(s *Stage, c *eval.Call) eval.Value {
		s.setNamed(c)
		return s
	})
	t.On("set _set", func(s *Stage, c *eval.Call) eval.Value {
		if name := paramName(c.Arg(0)); name != "" {
			s.set(c, name, c.Arg(1))
		}
		s.setNamed(c)
		return s
	})
	t.On("getOrDefault", func(s *Stage, c *eval.Call) eval.Value { return s.value(c, paramName(c.Arg(0))) })
	t.On("getParam", func(s *Stage, c *eval.Call) eval.Value { return &param{owner: s, name: paramName(c.Arg(0))} })
	t.On("copy", func(s *Stage, c *eval.Call) eval.Value {
		twin := s.clone(c.M)
		twin.id = s.run.ID(c)
		for _, setting := range settingsOf(c, c.Arg(0, "extra")) {
			twin.set(c, setting.param.name, setting.value)
		}
		return twin
	})
	t.On("setParent clear asInstanceOf _to_java", spark.Itself)
	t.On("save", func(s *Stage, c *eval.Call) eval.Value { return s.run.save(c, s) })
	t.On("write", func(s *Stage, _ *eval.Call) eval.Value { return &modelWriter{s} })
	t.On("load", func(s *Stage, c *eval.Call) eval.Value { return s.run.load(c, s.spec, s.Model != nil) })
	t.On("uid toString explainParams explainParam extractParamMap params hasParam isSet isDefined transformSchema", func(_ *Stage, c *eval.Call) eval.Value {
		return c.Unknown("it is not tracked")
	})
	t.Property("stages", func(s *Stage, c *eval.Call) eval.Value {
		if s.Model == nil {
			return &param{owner: s, name: "stages"}
		}
		return c.M.Seq(s.Model.members...)
	})
	t.On("subModels", func(s *Stage, c *eval.Call) eval.Value {
		// One stands for all, since they have the same columns.
		models := c.M.Seq(c.Invoke(s, "bestModel"))
		if s.spec.Class == "CrossValidator" {
			return c.M.Seq(models)
		}
		return models
	})
	t.On("bestModel", func(s *Stage, c *eval.Call) eval.Value {
		if s.Model == nil || len(s.Model.members) == 0 {
			return spark.DataValue(c)
		}
		best := s.Model.members[0]
		if inner, ok := best.(*Stage); ok && inner.Model != nil {
			inner.Model.fit = s.Model.fit
		}
		return best
	})
}

// stageStatic handles Class.load(path) and its kin.
func (r *run) stageStatic(c *eval.Call, spec *stages.Spec) eval.Value {
	fitted := !strings.HasSuffix(c.Path, spec.Class+"."+c.Name)
	switch {
	case c.Name == "read" && (!c.Bare || !job.InPython(c)):
		return &modelReader{r, spec, fitted}
	case c.Bare:
		return nil
	case c.Name == "load":
		return r.load(c, spec, fitted)
	case strings.HasPrefix(c.Name, "from_"):
		s := r.newStage(c, spec)
		s.set(c, "inputCol", c.Arg(1))
		s.set(c, "outputCol", c.Arg(2))
		return s
	}
	return nil
}

// isLearner reports whether the stages of a class predict.
func isLearner(class string) (predicts bool) {
	if spec := stages.Find(class); spec != nil {
		_, predicts = spec.Param("predictionCol")
	}
	return predicts
}

// Identity tells it from other stages, so that a loop over them is no repetition.
func (s *Stage) Identity() string { return s.id }

// Join implements eval.Joiner: the turns of a search over hyperparameters give
// what is, for the columns, one model.
func (s *Stage) Join(other eval.Value) (eval.Value, bool) {
	that, ok := other.(*Stage)
	return s, ok && s.Model != nil && s.Model == that.Model
}

// Widen implements eval.Widener, for stages that all do the same to columns.
func (s *Stage) Widen(m *eval.Machine, others []eval.Value, _ *eval.Unknown) eval.Value {
	c := &eval.Call{M: m}
	own := Signature(c, s, 0)
	for _, v := range others {
		if other, ok := v.(*Stage); !ok || Signature(c, other, 0) != own {
			return nil
		}
	}
	return s
}
