package sparkml

import (
	"cmp"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lib/spark"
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
		if d, ok := s.predictions.(*spark.Dataset); ok {
			return d.Run.Wrap(d.Run.Begin(c).Create(columns, false, d.Frame)), true
		}
	}
	return spark.DataValue(c), true
}

// summaryFrames are the frames that a summary holds.
var summaryFrames = map[string][]schema.Column{
	"residuals":            spark.ColumnsOf("residuals double"),
	"roc":                  spark.ColumnsOf("FPR double", "TPR double"),
	"pr":                   spark.ColumnsOf("recall double", "precision double"),
	"fMeasureByThreshold":  spark.ColumnsOf("threshold double", "F-Measure double"),
	"precisionByThreshold": spark.ColumnsOf("threshold double", "precision double"),
	"recallByThreshold":    spark.ColumnsOf("threshold double", "recall double"),
}

// modelMethods are the members of some models that give a frame, by "Class.member".
var modelMethods = spark.Methods[*Stage]{}

func init() {
	t := modelMethods
	fixed := func(names string, columns ...string) {
		t.On(names, func(s *Stage, c *eval.Call) eval.Value { return s.learnedFrame(c, spark.ColumnsOf(columns...)) })
	}
	fixed("FPGrowth.freqItemsets", "items", "freq bigint")
	fixed("FPGrowth.associationRules", "antecedent", "consequent", "confidence double", "lift double", "support double")
	fixed("LDA.describeTopics", "topic int", "termIndices", "termWeights")
	fixed("Word2Vec.getVectors", "word string", "vector vector")
	fixed("Word2Vec.findSynonyms", "word string", "similarity double")
	fixed("ALS.userFactors ALS.itemFactors", "id int", "features")
	fixed("GaussianMixture.gaussiansDF", "mean vector", "cov")
	t.On("ALS.recommendForAllUsers ALS.recommendForUserSubset ALS.recommendForAllItems ALS.recommendForItemSubset", (*Stage).recommend)
	t.On("LinearRegression.summary LogisticRegression.summary LogisticRegression.binarySummary KMeans.summary LinearSVC.summary", func(s *Stage, c *eval.Call) eval.Value {
		if s.Model.fit == nil {
			return spark.DataValue(c)
		}
		return &summary{&spark.Dataset{Run: s.run.Run, Frame: s.Model.fit.Trained[len(s.Model.fit.Trained)-1]}}
	})
	t.On("KMeans.computeCost BisectingKMeans.computeCost LDA.logLikelihood LDA.logPerplexity", func(s *Stage, c *eval.Call) eval.Value {
		s.transform(c)
		return spark.DataValue(c)
	})
	t.On("PowerIterationClustering.assignClusters", mine("id bigint", "cluster int"))
	t.On("PrefixSpan.findFrequentSequentialPatterns", mine("sequence", "freq bigint"))
	t.On("MinHashLSH.approxNearestNeighbors BucketedRandomProjectionLSH.approxNearestNeighbors", func(s *Stage, c *eval.Call) eval.Value {
		hashed := s.hashed(c, c.Arg(0, "dataset"))
		return s.run.Wrap(s.run.Begin(c).Replace(hashed, distance(c)))
	})
	t.On("MinHashLSH.approxSimilarityJoin BucketedRandomProjectionLSH.approxSimilarityJoin", func(s *Stage, c *eval.Call) eval.Value {
		a, b := s.hashed(c, c.Arg(0, "datasetA")), s.hashed(c, c.Arg(1, "datasetB"))
		op := s.run.Begin(c)
		return s.run.Wrap(op.Append(op.Create(nil, false, a, b), spark.Packed("datasetA", a), spark.Packed("datasetB", b), distance(c)))
	})
}

// hashed is a frame with the hashes of a model, which adds them only if it lacks them.
func (s *Stage) hashed(c *eval.Call, v eval.Value) *frame.Frame {
	d := s.run.FrameOf(c, v)
	if output, _ := eval.KnownString(s.value(c, "outputCol")); d.Has(output, true) {
		return d.Use(c, lineage.UseFeature, s.value(c, "inputCol")).Frame
	}
	return s.transformFrame(s.run.newPass(c), d.Frame)
}

func distance(c *eval.Call) frame.Computed {
	name, _ := eval.KnownString(c.Arg(3, "distCol"))
	return frame.Computed{Name: cmp.Or(name, "distCol"), Type: schema.Of(schema.Double)}
}

// learnedFrame is a frame that a model makes of what it has learned.
func (s *Stage) learnedFrame(c *eval.Call, columns []schema.Column) eval.Value {
	var parents []*frame.Frame
	if s.Model.fit != nil {
		parents = s.Model.fit.Trained[max(0, len(s.Model.fit.Trained)-1):]
	}
	return s.run.Wrap(s.run.Begin(c).Create(columns, false, parents...))
}

func (s *Stage) recommend(c *eval.Call) eval.Value {
	key, _ := eval.KnownString(s.value(c, "userCol"))
	other, _ := eval.KnownString(s.value(c, "itemCol"))
	if strings.Contains(c.Name, "Item") {
		key, other = other, key
	}
	if subset, ok := c.Arg(0, "dataset").(*spark.Dataset); ok {
		subset.Use(c, lineage.UseValue, eval.Plain(key))
	}
	pair := schema.StructOf([]schema.Column{{Name: other, Type: schema.Of(schema.Int)}, {Name: "rating", Type: schema.Of(schema.Float)}})
	return s.learnedFrame(c, []schema.Column{{Name: key, Type: schema.Of(schema.Int)}, {Name: "recommendations", Type: schema.ArrayOf(pair)}})
}

// mine is the one call of a class that reads columns and gives a frame of its own.
func mine(columns ...string) func(*Stage, *eval.Call) eval.Value {
	return func(s *Stage, c *eval.Call) eval.Value {
		input := s.run.FrameOf(c, c.Arg(0, "dataset"))
		read := s.run.newPass(c).apply(s, s.handStep(c), input.Frame, nil, false)
		return s.run.Wrap(s.run.Begin(c).Create(spark.ColumnsOf(columns...), false, read))
	}
}

// statistic handles the tests of ml.stat, which take a frame and then the names of columns.
func statistic(r *run, c *eval.Call, _ bool) eval.Value {
	d, ok := c.Arg(0, "dataset").(*spark.Dataset)
	if !ok {
		return nil
	}
	names := []eval.Value{c.Arg(1, "column", "featuresCol", "sampleCol")}
	if strings.Contains(c.Path, "ChiSquareTest") {
		names = append(names, c.Arg(2, "labelCol"))
	}
	used := d.Use(c, lineage.UseFeature, names...)
	return r.Wrap(r.Begin(c).Create(nil, true, used.Frame))
}
