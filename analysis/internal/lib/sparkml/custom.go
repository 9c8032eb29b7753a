package sparkml

import (
	"cmp"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/lineage"
)

// customStage is an instance of a project's own Transformer or Model, in a fitted pipeline.
type customStage struct {
	object *eval.Object
	// step is the id of its step, and class its name there.
	step, class string
}

func (*customStage) TypeName() string { return "Transformer" }

// Invoke implements eval.Native: the program sees the object itself.
func (s *customStage) Invoke(c *eval.Call) (eval.Value, bool) {
	forwarded := *c
	return c.M.Invoke(s.object, &forwarded), !c.Operator
}

// methodFor gives Python's _transform where a class has that in place of transform.
func methodFor(c *eval.Call, object *eval.Object, name string) string {
	if c.M.Member(object, "_"+name) != nil {
		return "_" + name
	}
	return name
}

func (p *pass) fitCustom(object *eval.Object, f *frame.Frame) (eval.Value, *frame.Frame) {
	s := &customStage{object: object, step: p.stepID(object.TypeName(), object.ID()), class: object.TypeName()}
	fit := methodFor(p.c, object, "fit")
	if p.c.M.Member(object, fit) == nil {
		return s, p.applyCustom(s, f)
	}
	made := p.within(s, f, fit)
	if fitted, ok := made.(*eval.Object); ok {
		s.object = fitted
		return s, p.applyCustom(s, f)
	}
	return p.fit(made, f, nil)
}

// within calls a method of a custom stage on f. The steps inside get the same
// ids whichever call has led here.
func (p *pass) within(s *customStage, f *frame.Frame, method string) eval.Value {
	op := p.run.Step(s.step, s.class, s.object.At.Span())
	op.Step.Stage = true
	p.steps = append(p.steps, s.step)
	defer p.run.Within(p.c.ID(), s.step)()
	return p.c.Invoke(s.object, method, p.run.Wrap(op.Pass(f)))
}

func (p *pass) applyCustom(s *customStage, f *frame.Frame) *frame.Frame {
	result := p.within(s, f, methodFor(p.c, s.object, "transform"))
	alternatives := p.c.M.Alternatives(result)
	if d, ok := alternatives[0].(*spark.Dataset); ok && len(alternatives) == 1 {
		return d.Frame
	}
	op := p.run.Step(s.step+"/result", s.class, s.object.At.Span())
	if d, ok := alternatives[0].(*spark.Dataset); ok {
		// Its result depends on a condition: go on with the first, and say so.
		for _, other := range alternatives[1:] {
			if other, ok := other.(*spark.Dataset); !ok || !slices.Equal(other.Names(), d.Names()) {
				return p.run.Opaque(op, d.Frame, spark.Because(p.c.M.Why(result, s.object.At)))
			}
		}
		return d.Frame
	}
	if u, ok := result.(*eval.Unknown); ok && p.run.Derived[u].Op != nil {
		return p.run.FrameOf(p.c, u).Frame
	}
	return p.run.Opaque(op, f, "the result of its transform is not known")
}

// freeze keeps what Spark saves of the stage: its class and its parameters.
func (s *customStage) freeze(c *eval.Call) *savedStage {
	saved := &savedStage{custom: s.object.Class.Decl, unread: s.class}
	keys, values, _ := c.M.Entries(storeOf(c, s.object).values)
	for i, key := range keys {
		names, unknown := spark.NamesOf(c, values[i])
		saved.params = append(saved.params, savedParam{key.(eval.Str).S, spark.TextsOf(names), unknown == nil})
	}
	return saved
}

// paramsField is the hidden field in which an object keeps its parameters.
const paramsField = "$params"

// sparkParents are the classes that give a project's class parameters.
var sparkParents = words.Of(`Transformer Estimator Model UnaryTransformer Evaluator Params PipelineStage Predictor PredictionModel
	DefaultParamsWritable DefaultParamsReadable MLWritable`)

func hasParams(c *eval.Call, class *eval.Class) bool {
	return slices.ContainsFunc(c.M.Outside(class), func(parent *eval.Ref) bool {
		_, ours := spark.Qualified(parent.Path)
		return (ours || !parent.Imported) && (sparkParents[parent.Name()] || strings.HasPrefix(parent.Name(), "Has"))
	})
}

// sharedDefaults are the defaults that Spark's mixins give.
var sharedDefaults = map[string]string{"featuresCol": "features", "labelCol": "label", "predictionCol": "prediction", "probabilityCol": "probability"}

// paramStore keeps a custom stage's parameters.
type paramStore struct {
	c      *eval.Call
	values *eval.Map
}

func storeOf(c *eval.Call, object *eval.Object) paramStore {
	values, ok := c.M.Field(object, paramsField).(*eval.Map)
	if !ok {
		values = c.M.NewMap(nil)
		c.M.SetField(object, paramsField, values)
	}
	return paramStore{c, values}
}

func (s paramStore) put(name string, v eval.Value, asDefault bool) {
	if asDefault {
		name = "default " + name
	}
	if v != nil && (v != (eval.Null{}) || asDefault) {
		s.c.M.Put(s.values, eval.Plain(name), v)
	}
}

// get returns a parameter or its default, or nil.
func (s paramStore) get(name string) eval.Value {
	v := cmp.Or(s.c.M.Lookup(s.values, eval.Plain(name)), s.c.M.Lookup(s.values, eval.Plain("default "+name)))
	if fallback, ok := sharedDefaults[name]; v == nil && ok {
		return eval.Plain(fallback)
	}
	return v
}

func (s paramStore) value(name string) eval.Value {
	if v := s.get(name); v != nil {
		return v
	}
	return &eval.Unknown{Reason: "the parameter is not set", At: s.c.Whole, Label: name}
}

// putAll takes set(param, value), pairs and keywords.
func (s paramStore) putAll(asDefault bool) {
	c := s.c
	if name := paramName(c.Arg(0)); name != "" {
		s.put(name, c.Arg(1), asDefault)
	}
	keys, values, _ := spark.EntriesOf(c, c.Args...)
	for i, key := range keys {
		s.put(paramName(key), values[i], asDefault)
	}
	for _, arg := range c.Named {
		s.put(arg.Name.S, arg.Value, asDefault)
	}
}

// inherited handles what an object has from Spark's classes.
func (r *run) inherited(c *eval.Call, object *eval.Object) eval.Value {
	if c.Operator || !hasParams(c, object.Class) {
		return nil
	}
	store := storeOf(c, object)
	getter, isGetter := strings.CutPrefix(c.Name, "get")
	setter, isSetter := strings.CutPrefix(c.Name, "set")
	switch c.Name {
	case "set", "_set", "setParams", "setDefault", "_setDefault":
		store.putAll(strings.HasSuffix(c.Name, "Default"))
		return object
	case "$", "getOrDefault":
		if name := paramName(c.Arg(0)); name != "" && (c.Name != "$" || c.Arg(0).TypeName() == "Param") {
			return store.value(name)
		}
		return nil
	case "isSet", "isDefined":
		return eval.Bool(store.get(paramName(c.Arg(0))) != nil)
	case "_input_kwargs":
		keywords := c.M.NewMap(nil)
		for _, arg := range c.M.Keywords() {
			c.M.Put(keywords, arg.Name, arg.Value)
		}
		return keywords
	case "getParam":
		return &param{owner: object, name: paramName(c.Arg(0))}
	case "__init__", "<init>":
		return eval.Null{}
	case "defaultCopy", "setParent", "copy":
		return object
	case "copyValues", "_copyValues":
		return copyParams(c, store)
	case "transform", "fit", "evaluate":
		return r.applyInherited(c, object, store)
	}
	switch {
	case isGetter && words.Capitalised(getter) && len(c.Args) == 0 && (store.get(spark.LowerFirst(getter)) != nil || spark.IsColumnParam(getter)):
		return store.value(spark.LowerFirst(getter))
	case isSetter && words.Capitalised(setter) && len(c.Args) == 1:
		store.put(spark.LowerFirst(setter), c.Args[0], false)
		return object
	case spark.IsColumnParam(c.Name) && len(c.Args) == 0:
		return &param{owner: object, name: c.Name}
	}
	return nil
}

func copyParams(c *eval.Call, from paramStore) eval.Value {
	if to, ok := c.Arg(0).(*eval.Object); ok {
		keys, values, _ := c.M.Entries(from.values)
		for i, key := range keys {
			c.M.Put(storeOf(c, to).values, key, values[i])
		}
	}
	return c.Arg(0)
}

// applyInherited is Python's transform, which calls _transform, and that of a
// UnaryTransformer, which maps one column to another.
func (r *run) applyInherited(c *eval.Call, object *eval.Object, store paramStore) eval.Value {
	if own := methodFor(c, object, c.Name); own != c.Name && len(c.Args) > 0 {
		return c.Invoke(object, own, c.Args[0])
	}
	input, ok := spark.NameOf(store.get("inputCol"))
	output, known := eval.KnownString(store.get("outputCol"))
	if c.Name != "transform" || !ok || !known {
		return nil
	}
	f := r.FrameOf(c, c.Arg(0)).Frame
	op := r.BeginAs(c, "withColumn")
	attr := op.Lookup(f, input, frame.Lookup{Use: lineage.UseValue})
	return r.Wrap(op.Replace(f, frame.Computed{Name: output, Inputs: []*frame.Attr{attr}}))
}

// inheritedStatic handles what a class has from Spark's: Base.__init__(self), and Params._dummy().
func (r *run) inheritedStatic(c *eval.Call, class *eval.Class) eval.Value {
	if c.Name == "__init__" && hasParams(c, class) {
		return eval.Null{}
	}
	return nil
}
