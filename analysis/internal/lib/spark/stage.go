package spark

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lib/sparkml/stages"
	"faultline/analysis/lineage"
)

// stage is a transformer, an estimator, an evaluator, a pipeline or a tuner,
// or the model that fitting one of them gives.
type stage struct {
	run  *Run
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

	// model is set once it is fitted.
	model *model
}

// model is what fit adds to a stage.
type model struct {
	// step is the id of the step that all its transforms are recorded in.
	step string
	// fit is the pipeline that made it, if this job has.
	fit *fit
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
func (s *stage) TypeName() string {
	if s.model != nil && s.spec.Model != "" {
		return s.spec.Model
	}
	return s.spec.Class
}

// InstanceOf implements eval.Typed.
func (s *stage) InstanceOf(class string) bool {
	fits := s.model == nil && s.spec.Kind != stages.Transformer && s.spec.Kind != stages.Evaluator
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
func (s *stage) Holds() []*eval.Cell { return []*eval.Cell{s.cell} }

// loadedSpec finds the row of a stage's class or of a model's.
func loadedSpec(class string) *stages.Spec {
	if !words.Capitalised(class) {
		return nil
	}
	return cmp.Or(stages.Find(class), stages.FindModel(class))
}

func (r *Run) blankStage(m *eval.Machine, spec *stages.Spec, id string, at ir.Pos) *stage {
	params := m.NewMap(nil)
	s := &stage{run: r, spec: spec, inferred: stages.Find(spec.Class) != spec, id: id, at: at, params: params, cell: m.NewCell(params)}
	if _, has := sizing[spec.Class]; has {
		s.sized = m.NewCell(eval.Null{})
	}
	return s
}

func (r *Run) newStage(c *eval.Call, spec *stages.Spec) *stage {
	s := r.blankStage(c.M, spec, r.id(c), c.At)
	s.setNamed(c)
	if c.Name != spec.Class || c.Name == spec.Model {
		s.model = &model{step: s.id}
	}
	if listed := c.Arg(0); spec.Kind == stages.Pipeline && s.model != nil {
		s.model.members = flatten(c, cmp.Or(c.Arg(1), listed, s.get(c, "stages")))
	}
	return s
}

// clone copies a stage with its parameters as they are now.
func (s *stage) clone(m *eval.Machine) *stage {
	twin := s.run.blankStage(m, s.spec, s.id, s.at)
	keys, values, rest := m.Entries(s.params)
	for i, v := range values {
		if list, ok := v.(*eval.List); ok {
			items, rest := m.Items(list)
			values[i] = m.NewList(list.Kind, items, rest)
		}
	}
	m.SetEntries(twin.params, keys, values, rest)
	twin.settings, twin.listedAt, twin.model = slices.Clone(s.settings), s.listedAt, s.model
	if s.sized != nil {
		m.Set(twin.sized, m.Get(s.sized))
	}
	return twin
}

func isColumnParam(name string) bool {
	name = strings.TrimSuffix(name, "s")
	return strings.HasSuffix(name, "Col") || strings.HasSuffix(name, "_col")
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

func (s *stage) set(c *eval.Call, name string, v eval.Value) {
	switch name = camel(name); {
	case v == nil || v == (eval.Null{}):
	case !isColumnParam(name) && !structural[name]:
		s.noteSize(c, name, v)
		text, _ := display(c, v)
		s.settings = slices.DeleteFunc(s.settings, func(p lineage.Param) bool { return p.Name == name })
		if !secret(strings.ToLower(name)) {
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
				s.run.job.listed = append(s.run.job.listed, s)
			}
			s.listedAt, s.listedIn = c.At, c.M.File()
		}
	}
}

func (s *stage) setNamed(c *eval.Call) {
	for _, arg := range c.Named {
		if hole := arg.Name.Hole(); hole != nil {
			// Keywords that are not known are taken for settings, as they nearly always are.
			continue
		}
		s.set(c, arg.Name.S, arg.Value)
	}
}

// get returns a parameter that was set, or nil.
func (s *stage) get(c *eval.Call, name string) eval.Value {
	return c.M.Lookup(s.params, eval.Plain(name))
}

// effective returns a parameter or its default, or nil.
func (s *stage) effective(c *eval.Call, param stages.Param) eval.Value {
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
func (s *stage) Invoke(c *eval.Call) (eval.Value, bool) {
	if c.Operator {
		return nil, false
	}
	if takesFrame[c.Name] && c.Bare {
		return bound(s, c.Name), true
	}
	if takesFrame[c.Name] && c.Arg(0, "dataset") == (eval.Null{}) {
		// No branch has set the frame, which the program counts on not happening.
		return eval.Null{}, true
	}
	if stageMethods[c.Name] != nil {
		return stageMethods.invoke(s.run, s, c)
	}
	if name, ok := strings.CutPrefix(c.Name, "set"); ok && words.Capitalised(name) && !c.Bare {
		v := c.Arg(0, "value")
		if len(c.Args) > 1 {
			v = c.M.Seq(c.Args...)
		}
		s.set(c, lowerFirst(name), v)
		return s, true
	}
	if name, ok := strings.CutPrefix(c.Name, "get"); ok && words.Capitalised(name) {
		v := s.value(c, lowerFirst(name))
		if len(c.Args) > 0 {
			v = c.Apply(v, c.Args...)
		}
		return v, true
	}
	if do := modelMethods[s.spec.Class+"."+c.Name]; do != nil && (s.model != nil || s.spec.Kind == stages.Miner) {
		return s.run.guarded(c, func() eval.Value { return do(s, c) })
	}
	if len(c.Args) == 0 && (s.model == nil || isColumnParam(c.Name)) {
		return &param{owner: s, name: c.Name}, true
	}
	return c.Unknown(learnedFromData), true
}

// value is what a getter returns.
func (s *stage) value(c *eval.Call, name string) eval.Value {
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

var stageMethods = methods[*stage]{}

func init() {
	t := stageMethods
	t.on("fit fitMultiple", (*stage).fit)
	t.on("transform", (*stage).transform)
	t.on("evaluate", (*stage).evaluate)
	t.on("setParams", func(s *stage, c *eval.Call) eval.Value {
		s.setNamed(c)
		return s
	})
	t.on("set _set", func(s *stage, c *eval.Call) eval.Value {
		if name := paramName(c.Arg(0)); name != "" {
			s.set(c, name, c.Arg(1))
		}
		s.setNamed(c)
		return s
	})
	t.on("getOrDefault", func(s *stage, c *eval.Call) eval.Value { return s.value(c, paramName(c.Arg(0))) })
	t.on("getParam", func(s *stage, c *eval.Call) eval.Value { return &param{owner: s, name: paramName(c.Arg(0))} })
	t.on("copy", func(s *stage, c *eval.Call) eval.Value {
		twin := s.clone(c.M)
		twin.id = s.run.id(c)
		for _, setting := range settingsOf(c, c.Arg(0, "extra")) {
			twin.set(c, setting.param.name, setting.value)
		}
		return twin
	})
	t.on("setParent clear asInstanceOf _to_java", itself)
	t.on("save", func(s *stage, c *eval.Call) eval.Value { return s.run.save(c, s) })
	t.on("write", func(s *stage, _ *eval.Call) eval.Value { return &modelWriter{s} })
	t.on("load", func(s *stage, c *eval.Call) eval.Value { return s.run.load(c, s.spec, s.model != nil) })
	t.on("uid toString explainParams explainParam extractParamMap params hasParam isSet isDefined transformSchema", func(_ *stage, c *eval.Call) eval.Value {
		return c.Unknown("it is not tracked")
	})
	t.property("stages", func(s *stage, c *eval.Call) eval.Value {
		if s.model == nil {
			return &param{owner: s, name: "stages"}
		}
		return c.M.Seq(s.model.members...)
	})
	t.on("subModels", func(s *stage, c *eval.Call) eval.Value {
		// One stands for all, since they have the same columns.
		models := c.M.Seq(c.Invoke(s, "bestModel"))
		if s.spec.Class == "CrossValidator" {
			return c.M.Seq(models)
		}
		return models
	})
	t.on("bestModel", func(s *stage, c *eval.Call) eval.Value {
		if s.model == nil || len(s.model.members) == 0 {
			return dataValue(c)
		}
		best := s.model.members[0]
		if inner, ok := best.(*stage); ok && inner.model != nil {
			inner.model.fit = s.model.fit
		}
		return best
	})
}

// stageStatic handles Class.load(path) and its kin.
func (r *Run) stageStatic(c *eval.Call, spec *stages.Spec) eval.Value {
	fitted := !strings.HasSuffix(c.Path, spec.Class+"."+c.Name)
	switch {
	case c.Name == "read" && (!c.Bare || !inPython(c)):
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
