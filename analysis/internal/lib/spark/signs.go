package spark

import (
	"maps"
	"strings"
	"sync"

	"faultline/analysis/internal/lang/words"
)

// Words are those of which a file that uses Spark mentions at least one.
var Words = []string{"spark", "Spark", "sqlContext", "DataFrame"}

// RDDWords are those of which a file that uses RDDs mentions at least one.
var RDDWords = []string{"SparkContext", "StreamingContext", "RDD", "mllib"}

// StartsWork reports whether a function that mentions the name builds or loads
// a stage, or reads data, and so is worth running though nothing calls it.
func StartsWork(name string) bool { return starters[name] || loadedSpec(name) != nil }

var starters = words.Of(`read readStream sql table createDataFrame createDataset toDF PipelineModel setInputCol setInputCols
	create_dynamic_frame create_dynamic_frame_from_catalog create_dynamic_frame_from_options`)

// UsesFrames reports whether a function that mentions the name is likely to name columns.
func UsesFrames(name string) bool { return frameMethods[name] || columnWords[name] }

var columnWords = words.Of(`select col groupBy agg expr where`)

// frameSigns are the classes of frames and stages, and what else leads to one.
var frameSigns = words.Of(`dlt delta pipelines toDS write Pipeline DataFrame Dataset GlueContext DeltaTable`)

// SignOfFrames reports whether the last of three words in a row may make a frame or a
// stage, or show that an unknown value is one. Code with no such word has no columns of its own.
func SignOfFrames(first, second, word string) bool {
	if first == "apache" && second == "spark" || second == "pyspark" {
		return word == "ml" || word == "pipelines" || word == "pandas"
	}
	if isSession := strings.HasSuffix(second, "park") || strings.HasSuffix(second, "ession") || strings.HasSuffix(second, "ontext"); isSession && makesFrames[word] {
		return true
	}
	return len(word) > 2 && (allSigns()[word] || isColumnParam(word))
}

// makesFrames are the session's methods whose names say nothing on their own.
var makesFrames = words.Of(`range load jsonFile parquetFile applySchema emptyDataFrame emptyDataset`)

var allSigns = sync.OnceValue(func() map[string]bool {
	all := maps.Clone(frameSigns)
	maps.Copy(all, starters)
	maps.Copy(all, frameMethods)
	return all
})
