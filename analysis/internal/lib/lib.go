// Package lib lists the kinds of pipeline that Faultline reads. Each has a folder here.
package lib

import (
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lib/bistro"
	"faultline/analysis/internal/lib/delta"
	"faultline/analysis/internal/lib/featurestore"
	"faultline/analysis/internal/lib/glue"
	"faultline/analysis/internal/lib/pandas"
	"faultline/analysis/internal/lib/sedona"
	"faultline/analysis/internal/lib/sklearn"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/internal/lib/sparkml"
	"faultline/analysis/internal/lib/stagesfile"
	"faultline/analysis/internal/lib/streams"
)

// Libraries are the APIs that programs use.
var Libraries = []job.Library{
	spark.API{delta.Extension, pandas.Extension(sklearn.Start), glue.Extension, featurestore.Extension, sedona.Extension, sparkml.Extension},
	bistro.API{},
}

// Formats are the pipelines that are no code.
var Formats = []job.Format{sparkml.Format, stagesfile.Format, streams.Format}
