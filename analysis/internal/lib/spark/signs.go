package spark

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/words"
)

// Extension is an API that builds on Spark's, such as ML or Glue.
type Extension struct {
	// Start returns what answers one job's calls.
	Start func(*Run) eval.Library
	// StartsWork, unless nil, adds names to those that have job.StartsWork.
	StartsWork func(name string) bool
	// Keywords and Uses, unless nil, are for an API that also runs without Spark. Uses reports whether a file may have columns by it.
	Keywords []string
	Uses     func(text string) bool
}

// API is Spark as a job.Library, with some extensions.
type API []Extension

// Start implements job.Library.
func (api API) Start(j *job.Job, m *eval.Machine) []eval.Library {
	r := newRun(j, m)
	for _, extension := range api {
		r.extensions = append(r.extensions, extension.Start(r))
	}
	return append(slices.Clip(r.extensions), r)
}

// dbtModel begins a function that is handed frames, in a file that need not mention Spark.
const dbtModel = "def model(dbt"

// Keywords implements job.Library.
func (api API) Keywords() []string {
	keywords := []string{"spark", "Spark", "sqlContext", "DataFrame", dbtModel}
	for _, extension := range api {
		keywords = append(keywords, extension.Keywords...)
	}
	return keywords
}

// Use implements job.Library. A file with an implicit, a parent or a default method is parsed
// even if it shows no frame, since other files use it without naming it. So is one that hands the session on.
func (api API) Use(text string) job.Use {
	isPandas := func() bool { return words.AnyIn(text, "pandas", "pd.DataFrame") }
	isRDDs := func() bool { return words.AnyIn(text, "SparkContext", "StreamingContext", "RDD", "mllib") }
	switch {
	case strings.Contains(text, dbtModel), slices.ContainsFunc(api, func(e Extension) bool { return e.Uses != nil && e.Uses(text) }):
		return job.Uses
	case !words.AnyIn(text, "spark", "Spark", "sqlContext") && (!strings.Contains(text, "DataFrame") || isPandas()),
		words.AnyIn(text, "import polars", "from polars", "snowflake.snowpark") && !words.AnyIn(text, "pyspark", "spark."):
		return job.Unrelated
	case api.ShowsColumns(text), words.AnyIn(text, "implicit class", "implicit def", "extension", "(spark,"),
		words.AnyIn(text, "extends ", "implements ", "default ") && !isRDDs():
		return job.Uses
	}
	return job.Mentions
}

// ShowsColumns implements job.Library.
func (API) ShowsColumns(text string) bool {
	var before [2]string
	for word := range words.In(text) {
		if leadsToFrames(before[0], before[1], word) {
			return true
		}
		before = [2]string{before[1], word}
	}
	return false
}

// Hint implements job.Library.
func (api API) Hint(name string) (hint job.Hint) {
	if starters[name] || slices.ContainsFunc(api, func(e Extension) bool { return e.StartsWork != nil && e.StartsWork(name) }) {
		hint |= job.StartsWork
	}
	if frameMethods[name] || columnWords[name] {
		hint |= job.NamesColumns
	}
	if frameMethods[name] || name == "select" || name == "where" || name == "groupBy" {
		hint |= job.Transforms
	}
	if name == "Pipeline" {
		hint |= job.BuildsPipeline
	}
	return hint
}

// starters build or load a stage, or read data.
var starters = words.Of(`read readStream sql table createDataFrame createDataset toDF PipelineModel setInputCol setInputCols
	create_dynamic_frame create_dynamic_frame_from_catalog create_dynamic_frame_from_options`)

var columnWords = words.Of(`select col groupBy agg expr where`)

// frameWords are the classes of frames and stages, and what else leads to one.
var frameWords = words.Of(`dlt delta pipelines toDS write Pipeline DataFrame Dataset GlueContext DeltaTable`)

// leadsToFrames reports whether the last of three words in a row may make a frame or a
// stage, or show that an unknown value is one. Code with no such word has no columns of its own.
func leadsToFrames(first, second, word string) bool {
	if first == "apache" && second == "spark" || second == "pyspark" {
		return word == "ml" || word == "pipelines" || word == "pandas"
	}
	if isSession := strings.HasSuffix(second, "park") || strings.HasSuffix(second, "ession") || strings.HasSuffix(second, "ontext"); isSession && makesFrames[word] {
		return true
	}
	return len(word) > 2 && (allFrameWords()[word] || IsColumnParam(word))
}

// makesFrames are the session's methods whose names say nothing on their own.
var makesFrames = words.Of(`range load jsonFile parquetFile applySchema emptyDataFrame emptyDataset`)

var allFrameWords = sync.OnceValue(func() map[string]bool {
	all := maps.Clone(frameWords)
	maps.Copy(all, starters)
	maps.Copy(all, frameMethods)
	return all
})

// Statics is an extension that only adds static names. It returns nil for a call that it does not know.
type Statics func(*eval.Call) eval.Value

// Static implements eval.Library.
func (s Statics) Static(c *eval.Call) (eval.Value, bool) {
	v := s(c)
	return v, v != nil
}

// Method implements eval.Library.
func (Statics) Method(*eval.Call) (eval.Value, bool) { return nil, false }
