// Package sparkml is Spark ML: stages, fits and saved models. The table of stages is in package stages.
package sparkml

import (
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lib/spark"
)

// Extension adds Spark ML to Spark's API.
var Extension = spark.Extension{Start: start, StartsWork: func(name string) bool { return loadedSpec(name) != nil }}

// run is Spark ML in one job.
type run struct {
	*spark.Run
	// variants are the fits by their id.
	variants map[string][]*job.Fit
	// listed are the Pipeline objects that were given stages.
	listed []*Stage
	// omitted are the outputs that a model left out because their input is missing.
	omitted map[string]omission
	// trained are the models so far, by their stage and their input.
	trained map[string]*Stage
}

func start(r *spark.Run) eval.Library {
	r.IsLearner = isLearner
	return &run{Run: r, variants: map[string][]*job.Fit{}, omitted: map[string]omission{}, trained: map[string]*Stage{}}
}

// Static implements eval.Library.
func (r *run) Static(c *eval.Call) (eval.Value, bool) {
	owner, ours, possible := spark.OwnerOf(c)
	if !possible {
		return nil, false
	}
	return r.Guarded(c, func() eval.Value {
		switch spec := loadedSpec(owner); {
		case owner == "Correlation", owner == "ChiSquareTest", owner == "KolmogorovSmirnovTest":
			return statistic(r, c, ours)
		case spec != nil:
			return r.stageStatic(c, spec)
		case words.Capitalised(owner), c.Bare:
			return nil
		}
		return r.construct(c, ours)
	})
}

// construct handles a call of one of ML's classes.
func (r *run) construct(c *eval.Call, ours bool) eval.Value {
	switch spec := loadedSpec(c.Name); {
	case spec != nil && (ours || r.mayBeStage(c)):
		return r.newStage(c, spec)
	case c.Name == "ParamGridBuilder":
		return &grid{}
	case c.Name == "ParamMap":
		return newParamMap(c)
	case ours && strings.HasSuffix(c.Name, "Param"):
		name, _ := eval.KnownString(c.Arg(1, "name"))
		return &param{owner: c.Arg(0, "parent"), name: name}
	}
	return nil
}

// mayBeStage guards against scikit-learn's classes of the same names, in a
// notebook whose imports were not seen.
func (r *run) mayBeStage(c *eval.Call) bool {
	if !job.InPython(c) {
		return true
	}
	for _, arg := range c.Named {
		if spark.IsColumnParam(arg.Name.S) || arg.Name.S == "stages" || arg.Name.S == "formula" || arg.Name.S == "estimatorParamMaps" {
			return true
		}
	}
	return len(c.Args) == 0 && r.HasFrames() && !strings.Contains(c.At.Src.Text, "sklearn")
}

// Method implements eval.Library, for the project's own stages, and for another library's.
func (r *run) Method(c *eval.Call) (eval.Value, bool) {
	return r.Guarded(c, func() eval.Value {
		switch recv := c.Recv.(type) {
		case *eval.Object:
			return r.inherited(c, recv)
		case *eval.Class:
			return r.inheritedStatic(c, recv)
		case *eval.Unknown:
			if r.Recognised[recv] == nil && recv.Maker != "" && strings.HasPrefix(c.Name, "set") && spark.IsColumnParam(c.Name) {
				r.Recognised[recv] = r.inferStage(c, recv) // Spark's own Method then hands it the call.
			}
		}
		return nil
	})
}

// Guess implements job.Guesser. A class that is given an inputCol or the like is a stage.
func (r *run) Guess(c *eval.Call, _ bool) eval.Value {
	if c.Path != "" && words.Capitalised(c.Name) && slices.ContainsFunc(c.Named, func(arg eval.Named) bool { return spark.IsColumnParam(arg.Name.S) }) {
		return r.newStage(c, inferredSpec(c.Name))
	}
	return nil
}
