// Package stages is the table of Spark ML's stages: which columns each reads
// and writes, and what it accepts. The rows were measured on Spark 4.1.2 and
// 3.5.5; testdata holds the measurements.
package stages

import (
	"slices"
	"strings"
	"sync"

	"faultline/analysis/schema"
)

// Kind says how a stage is used.
type Kind uint8

// The kinds.
const (
	Transformer Kind = iota
	Estimator
	Evaluator
	Pipeline
	Tuner
	// Miner is a class with columns that is no stage, such as PrefixSpan.
	Miner
)

// Spec is one stage's row.
type Spec struct {
	Class string
	Kind  Kind
	// Model is the class of what fit returns.
	Model  string
	Params []Param
}

// Param is a parameter that names a column, or with the ending Cols several.
type Param struct {
	Name string
	// Default is empty if the parameter does nothing until it is set.
	Default string
	Flags   Flags
	Accepts Types
	// Type is an output's. If it is unknown, the output has its input's type.
	Type schema.Type
}

// Generated is the default of an output that Spark names after the stage's random id.
const Generated = "<uid>__output"

// Flags say when a parameter's column is used, and how it is found.
type Flags uint16

// The flags.
const (
	AtFit Flags = 1 << iota
	AtTransform
	Writes
	// Skipped says that a model without this input omits the output, and raises nothing.
	Skipped
	// Exact says that letter case counts; ExactAtFit, that it counts in fit only.
	Exact
	ExactAtFit
	// AnyCaseIn3 marks the few inputs whose case does not count before Spark 4 either.
	AnyCaseIn3
	// Overwrites says that an output may exist already.
	Overwrites
	// Appends says that an output stands beside a column that differs only in case.
	Appends
)

// Is reports whether the parameter has any of the flags.
func (p Param) Is(flags Flags) bool { return p.Flags&flags != 0 }

// ExactCase reports whether the input's letter case counts.
func (p Param) ExactCase(major int, fitting bool) bool {
	return p.Is(Exact) || fitting && p.Is(ExactAtFit) || major < 4 && !p.Is(AnyCaseIn3)
}

// Outputs picks the parameters that write, in the order in which Spark adds their columns.
func Outputs(params []Param) []Param {
	first := []string{"predictionCol", "probabilityCol", "rawPredictionCol"}
	var outputs []Param
	for _, param := range params {
		if param.Is(Writes) {
			outputs = append(outputs, param)
		}
	}
	slices.SortStableFunc(outputs, func(a, b Param) int { return slices.Index(first, b.Name) - slices.Index(first, a.Name) })
	return outputs
}

// Types is a set of column types.
type Types uint16

// The sets. The zero Types accepts anything.
const (
	Numbers Types = 1 << iota
	Floats
	Doubles
	Strings
	Booleans
	Timestamps
	Vectors
	StringArrays
	NumberArrays
)

var typeWords = []string{"a number", "a float", "a double", "a string", "a boolean", "a timestamp", "a vector", "an array of strings", "an array of numbers"}

var byKind = map[schema.Kind]Types{
	schema.Float: Floats, schema.Double: Doubles, schema.String: Strings, schema.Boolean: Booleans,
	schema.Timestamp: Timestamps, schema.Vector: Vectors,
}

// Has reports whether a type is in the set. One that is not known always is.
func (ts Types) Has(t schema.Type) bool {
	member := byKind[t.Kind]
	switch element := t.Element(); {
	case ts == 0 || !t.Known():
		return true
	case t.Numeric():
		member |= Numbers
	case t.Kind != schema.Array:
	case ts&StringArrays != 0 && ts&NumberArrays != 0, !element.Known():
		member = StringArrays | NumberArrays
	case element.Kind == schema.String:
		member = StringArrays
	case element.Numeric():
		member = NumberArrays
	}
	return ts&member != 0
}

// String lists the types in words.
func (ts Types) String() string {
	var words []string
	for i, word := range typeWords {
		if ts&(1<<i) != 0 {
			words = append(words, word)
		}
	}
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " or " + words[last]
	}
	return strings.Join(words, "")
}

// The types of outputs.
var (
	likeInput = schema.Type{}
	integer   = schema.Of(schema.Int)
	float     = schema.Of(schema.Float)
	double    = schema.Of(schema.Double)
	text      = schema.Of(schema.String)
	vector    = schema.Of(schema.Vector)
	tokens    = schema.ArrayOf(text)
	vectors   = schema.ArrayOf(vector)
)

func in(name, fallback string, accepts Types, flags Flags) Param {
	return Param{Name: name, Default: fallback, Accepts: accepts, Flags: flags}
}

func out(name, fallback string, t schema.Type, flags Flags) Param {
	return Param{Name: name, Default: fallback, Type: t, Flags: flags | Writes}
}

// others hold stages, or are called in ways of their own.
var others = []Spec{
	{"Pipeline", Pipeline, "PipelineModel", nil},
	{"CrossValidator", Tuner, "CrossValidatorModel", []Param{in("foldCol", "", Numbers, AtFit|AnyCaseIn3)}},
	{"TrainValidationSplit", Tuner, "TrainValidationSplitModel", nil},
	{"PowerIterationClustering", Miner, "", []Param{
		in("srcCol", "src", Numbers, AtTransform),
		in("dstCol", "dst", Numbers, AtTransform),
		in("weightCol", "", Numbers, AtTransform),
	}},
	{"PrefixSpan", Miner, "", []Param{in("sequenceCol", "sequence", 0, AtTransform)}},
}

// formerNames are the classes of older releases, with the row that fits them.
var formerNames = map[string]string{"OneHotEncoderEstimator": "OneHotEncoder"}

type index struct{ byClass, byModel map[string]*Spec }

var indexed = sync.OnceValue(func() index {
	all := index{map[string]*Spec{}, map[string]*Spec{}}
	for _, table := range [][]Spec{features, learners, evaluators, others} {
		for i := range table {
			all.byClass[table[i].Class] = &table[i]
			if table[i].Model != "" {
				all.byModel[table[i].Model] = &table[i]
			}
		}
	}
	for former, current := range formerNames {
		spec := *all.byClass[current]
		spec.Class = former
		all.byClass[former] = &spec
	}
	all.byModel["LDAModel"], all.byModel["DistributedLDAModel"] = all.byClass["LDA"], all.byClass["LDA"]
	return all
})

// Find returns the row of a stage's class, or nil.
func Find(class string) *Spec { return indexed().byClass[class] }

// FindModel returns the row of the estimator that makes a model's class, or nil.
func FindModel(class string) *Spec { return indexed().byModel[class] }

// Param returns the parameter of a name.
func (s *Spec) Param(name string) (Param, bool) {
	for _, param := range s.Params {
		if param.Name == name {
			return param, true
		}
	}
	return Param{}, false
}
