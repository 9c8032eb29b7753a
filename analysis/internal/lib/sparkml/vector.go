package sparkml

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// features is the tag of a vector: what is known of its slots.
type features struct {
	// names are the columns that were assembled into it, or nil.
	names []string
	// scalars says that each fills one slot, so that their count is the vector's size.
	scalars bool
	// undescribedBy is the stage that has made it without describing its slots.
	undescribedBy string
	// kind is set instead for a plain column that an indexer has learned.
	kind schema.Kind
}

// ColumnTag implements frame.Tag.
func (features) ColumnTag() {}

// Alike reports whether no later check could tell two columns apart by these tags. The other may be nil.
func (x features) Alike(b frame.Tag) bool {
	y, _ := b.(features)
	return x.names == nil && y.names == nil && x.undescribedBy == y.undescribedBy
}

// sizeKeepers give a vector with the slots of their input.
var sizeKeepers = words.Of(`StandardScaler MinMaxScaler MaxAbsScaler RobustScaler Normalizer VectorIndexer ElementwiseProduct DCT`)

// unnamedSlots give a vector whose metadata holds its size, but not its slots.
var unnamedSlots = words.Of(`FeatureHasher HashingTF Word2Vec StandardScaler MinMaxScaler MaxAbsScaler RobustScaler Normalizer
	PCA DCT IDF PolynomialExpansion ElementwiseProduct Binarizer LogisticRegression`)

// slotsOf returns the tag of an output, or nil.
func (a *application) slotsOf(made frame.Computed, inputsKnown bool) frame.Tag {
	var tag features
	class := a.stage.spec.Class
	switch {
	case sizeKeepers[class]:
		tag, _ = made.Inputs[0].Tag.(features)
		tag.undescribedBy = ""
	case class == "VectorAssembler" && inputsKnown:
		tag.names, tag.scalars = make([]string, len(made.Inputs)), true
		for i, input := range made.Inputs {
			tag.names[i] = strings.ToLower(input.Name)
			tag.scalars = tag.scalars && input.Type.Known() && input.Type.Kind != schema.Vector
		}
	}
	if unnamedSlots[class] && made.Type.Kind == schema.Vector {
		tag.undescribedBy = class
	}
	if tag.names == nil && tag.undescribedBy == "" {
		return nil
	}
	return tag
}

// checkSlots reports a vector whose slots a stage cannot take.
func (a *application) checkSlots(name frame.Name, attr *frame.Attr) {
	tag, _ := attr.Tag.(features)
	class := a.stage.spec.Class
	if class == "Interaction" && tag.undescribedBy != "" {
		// It names its result's slots after those of its inputs.
		a.op.Report(lineage.Finding{
			Rule: rule.WrongType, Column: name.Text, At: name.At, Raises: "SparkException: Vector attributes must be defined for interaction",
			Message: fmt.Sprintf("Interaction needs the slots of %q to be described, and %s does not describe them", name.Text, tag.undescribedBy),
			Hint:    "pass it through a VectorAssembler first",
		})
	}
	if class == "VectorSlicer" && tag.scalars {
		a.checkSliced(name, tag)
	}
	size, given := a.stage.size(a.c)
	if !given || !tag.scalars {
		return
	}
	if by, slots := sizing[class], len(tag.names); by.of == sameSlots && size != slots || by.of == leastSlots && size > slots {
		a.op.Report(lineage.Finding{
			Rule: rule.ColumnCount, Column: name.Text, At: name.At, Raises: "IllegalArgumentException",
			Message: fmt.Sprintf("%s is set up for %d features by %s, but %q has %d", a.op.Step.Kind, size, by.param, name.Text, slots),
			Hint:    "work out " + by.param + " from the list of features",
		})
	}
}

// checkSliced reports the features that a VectorSlicer names and its vector lacks.
func (a *application) checkSliced(vector frame.Name, tag features) {
	wanted, _ := spark.NamesOf(a.c, a.stage.get(a.c, "names"))
	for _, name := range wanted {
		if !slices.Contains(tag.names, strings.ToLower(name.Text)) {
			a.op.Report(lineage.Finding{
				Rule: rule.MissingColumn, Column: name.Text, At: name.At, Raises: "IllegalArgumentException",
				Message: fmt.Sprintf("VectorSlicer takes the feature %q, which %q does not hold", name.Text, vector.Text),
			})
		}
	}
}

// measure is what a setting counts.
type measure uint8

const (
	inputColumns measure = iota
	sameSlots
	leastSlots
)

// sizing gives the setting by which a stage counts on the size of its input.
var sizing = map[string]struct {
	param string
	of    measure
}{
	"Binarizer":                      {"thresholds", inputColumns},
	"Bucketizer":                     {"splitsArray", inputColumns},
	"QuantileDiscretizer":            {"numBucketsArray", inputColumns},
	"MultilayerPerceptronClassifier": {"layers", sameSlots},
	"VectorSizeHint":                 {"size", sameSlots},
	"PCA":                            {"k", leastSlots},
	"VectorSlicer":                   {"indices", leastSlots},
}

// noteSize keeps the size that a setting asks for, if it is the stage's sizing one.
func (s *Stage) noteSize(c *eval.Call, name string, v eval.Value) {
	by := sizing[s.spec.Class]
	if s.sized == nil || name != by.param {
		return
	}
	if list, ok := v.(*eval.List); ok {
		items, rest := c.M.Items(list)
		switch {
		case rest != nil || len(items) == 0:
		case by.of == inputColumns:
			v = eval.Int(len(items))
		case by.of == sameSlots:
			v = items[0]
		default:
			v = reach(items)
		}
	}
	c.M.Set(s.sized, v)
}

// reach is how many slots it takes to have the known ones among some positions.
func reach(positions []eval.Value) (slots eval.Int) {
	for _, v := range positions {
		if at, known := v.(eval.Int); known {
			slots = max(slots, at+1)
		}
	}
	return slots
}

// size returns what noteSize has kept, if that is known.
func (s *Stage) size(c *eval.Call) (size int, known bool) {
	if s.sized == nil {
		return 0, false
	}
	n, known := c.M.Get(s.sized).(eval.Int)
	return int(n), known
}
