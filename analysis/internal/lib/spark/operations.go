package spark

import (
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

// operations says what the methods and the stages do, by the kind of their steps.
var operations = invert(map[lineage.Operation]string{
	lineage.OpProject:     "select selectExpr",
	lineage.OpSetColumn:   "withColumn withColumns",
	lineage.OpRename:      "withColumnRenamed withColumnsRenamed",
	lineage.OpRelabel:     "toDF",
	lineage.OpFilter:      "filter where",
	lineage.OpJoin:        "join crossJoin lateralJoin joinWith",
	lineage.OpAggregate:   "agg",
	lineage.OpUnion:       "union unionAll unionByName",
	lineage.OpCompareRows: "intersect intersectAll except exceptAll subtract",
	lineage.OpNulls:       "na.drop na.fill",
	lineage.OpWrite:       "write",
	lineage.OpUnreadQuery: "sql",
	lineage.OpQuery:       "SQLTransformer",
	lineage.OpEncode:      "StringIndexer OneHotEncoder OneHotEncoderEstimator TargetEncoder Bucketizer QuantileDiscretizer Binarizer Imputer",
	lineage.OpFormula:     "RFormula",
	lineage.OpHash:        "FeatureHasher",
})

func invert(kinds map[lineage.Operation]string) map[string]lineage.Operation {
	byKind := map[string]lineage.Operation{}
	for operation, names := range kinds {
		for name := range strings.FieldsSeq(names) {
			byKind[name] = operation
		}
	}
	return byKind
}

// Step starts the step of this id, or re-enters it.
func (r *Run) Step(id, kind string, at span.Span) *frame.Op {
	return r.Recorder.Begin(id, kind, operations[kind], at)
}
