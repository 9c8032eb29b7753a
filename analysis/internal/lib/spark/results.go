package spark

import (
	"cmp"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// summary is what a model's evaluate returns.
type summary struct{ predictions eval.Value }

func (*summary) TypeName() string { return "Summary" }

// Invoke implements eval.Native.
func (s *summary) Invoke(c *eval.Call) (eval.Value, bool) {
	if c.Name == "predictions" {
		return s.predictions, true
	}
	if columns, ok := summaryFrames[c.Name]; ok {
		if d, ok := s.predictions.(*dataset); ok {
			return d.run.dataset(d.run.begin(c).Create(columns, false, d.Frame)), true
		}
	}
	return dataValue(c), true
}

// summaryFrames are the frames that a summary holds.
var summaryFrames = map[string][]schema.Column{
	"residuals":            columnsOf("residuals double"),
	"roc":                  columnsOf("FPR double", "TPR double"),
	"pr":                   columnsOf("recall double", "precision double"),
	"fMeasureByThreshold":  columnsOf("threshold double", "F-Measure double"),
	"precisionByThreshold": columnsOf("threshold double", "precision double"),
	"recallByThreshold":    columnsOf("threshold double", "recall double"),
}

// modelMethods are the members of some models that give a frame, by "Class.member".
var modelMethods = methods[*stage]{}

func init() {
	t := modelMethods
	fixed := func(names string, columns ...string) {
		t.on(names, func(s *stage, c *eval.Call) eval.Value { return s.learnedFrame(c, columnsOf(columns...)) })
	}
	fixed("FPGrowth.freqItemsets", "items", "freq bigint")
	fixed("FPGrowth.associationRules", "antecedent", "consequent", "confidence double", "lift double", "support double")
	fixed("LDA.describeTopics", "topic int", "termIndices", "termWeights")
	fixed("Word2Vec.getVectors", "word string", "vector vector")
	fixed("Word2Vec.findSynonyms", "word string", "similarity double")
	fixed("ALS.userFactors ALS.itemFactors", "id int", "features")
	fixed("GaussianMixture.gaussiansDF", "mean vector", "cov")
	t.on("ALS.recommendForAllUsers ALS.recommendForUserSubset ALS.recommendForAllItems ALS.recommendForItemSubset", (*stage).recommend)
	t.on("LinearRegression.summary LogisticRegression.summary LogisticRegression.binarySummary KMeans.summary LinearSVC.summary", func(s *stage, c *eval.Call) eval.Value {
		if s.model.fit == nil {
			return dataValue(c)
		}
		return &summary{&dataset{run: s.run, Frame: s.model.fit.trained[len(s.model.fit.trained)-1]}}
	})
	t.on("KMeans.computeCost BisectingKMeans.computeCost LDA.logLikelihood LDA.logPerplexity", func(s *stage, c *eval.Call) eval.Value {
		s.transform(c)
		return dataValue(c)
	})
	t.on("PowerIterationClustering.assignClusters", mine("id bigint", "cluster int"))
	t.on("PrefixSpan.findFrequentSequentialPatterns", mine("sequence", "freq bigint"))
	t.on("MinHashLSH.approxNearestNeighbors BucketedRandomProjectionLSH.approxNearestNeighbors", func(s *stage, c *eval.Call) eval.Value {
		hashed := s.hashed(c, c.Arg(0, "dataset"))
		return s.run.dataset(s.run.begin(c).Replace(hashed, distance(c)))
	})
	t.on("MinHashLSH.approxSimilarityJoin BucketedRandomProjectionLSH.approxSimilarityJoin", func(s *stage, c *eval.Call) eval.Value {
		a, b := s.hashed(c, c.Arg(0, "datasetA")), s.hashed(c, c.Arg(1, "datasetB"))
		op := s.run.begin(c)
		return s.run.dataset(op.Append(op.Create(nil, false, a, b), packed("datasetA", a), packed("datasetB", b), distance(c)))
	})
}

// hashed is a frame with the hashes of a model, which adds them only if it lacks them.
func (s *stage) hashed(c *eval.Call, v eval.Value) *frame.Frame {
	d := s.run.frameOf(c, v)
	if output, _ := eval.KnownString(s.value(c, "outputCol")); d.Has(output, true) {
		return d.use(c, lineage.UseFeature, s.value(c, "inputCol")).Frame
	}
	return s.transformFrame(s.run.newPass(c), d.Frame)
}

func distance(c *eval.Call) frame.Computed {
	name, _ := eval.KnownString(c.Arg(3, "distCol"))
	return frame.Computed{Name: cmp.Or(name, "distCol"), Type: schema.Of(schema.Double)}
}

// packed is a column that holds whole rows of a frame.
func packed(name string, f *frame.Frame) frame.Computed {
	column := frame.Computed{Name: name, Inputs: f.Attrs()}
	if !f.Open() && f.Complete() {
		column.Type = schema.StructOf(f.Schema())
	}
	return column
}

// learnedFrame is a frame that a model makes of what it has learned.
func (s *stage) learnedFrame(c *eval.Call, columns []schema.Column) eval.Value {
	var parents []*frame.Frame
	if s.model.fit != nil {
		parents = s.model.fit.trained[max(0, len(s.model.fit.trained)-1):]
	}
	return s.run.dataset(s.run.begin(c).Create(columns, false, parents...))
}

func (s *stage) recommend(c *eval.Call) eval.Value {
	key, _ := eval.KnownString(s.value(c, "userCol"))
	other, _ := eval.KnownString(s.value(c, "itemCol"))
	if strings.Contains(c.Name, "Item") {
		key, other = other, key
	}
	if subset, ok := c.Arg(0, "dataset").(*dataset); ok {
		subset.use(c, lineage.UseValue, eval.Plain(key))
	}
	pair := schema.StructOf([]schema.Column{{Name: other, Type: schema.Of(schema.Int)}, {Name: "rating", Type: schema.Of(schema.Float)}})
	return s.learnedFrame(c, []schema.Column{{Name: key, Type: schema.Of(schema.Int)}, {Name: "recommendations", Type: schema.ArrayOf(pair)}})
}

// mine is the one call of a class that reads columns and gives a frame of its own.
func mine(columns ...string) func(*stage, *eval.Call) eval.Value {
	return func(s *stage, c *eval.Call) eval.Value {
		input := s.run.frameOf(c, c.Arg(0, "dataset"))
		read := s.run.newPass(c).apply(s, s.handStep(c), input.Frame, nil, false)
		return s.run.dataset(s.run.begin(c).Create(columnsOf(columns...), false, read))
	}
}

// statistic handles the tests of ml.stat, which take a frame and then the names of columns.
func statistic(r *Run, c *eval.Call, _ bool) eval.Value {
	d, ok := c.Arg(0, "dataset").(*dataset)
	if !ok {
		return nil
	}
	names := []eval.Value{c.Arg(1, "column", "featuresCol", "sampleCol")}
	if strings.Contains(c.Path, "ChiSquareTest") {
		names = append(names, c.Arg(2, "labelCol"))
	}
	used := d.use(c, lineage.UseFeature, names...)
	return r.dataset(r.begin(c).Create(nil, true, used.Frame))
}
