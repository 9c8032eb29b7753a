// Package sedona is Apache Sedona's session and its functions of geometries and rasters.
// The rules are from https://sedona.apache.org/latest/api/sql/DataFrameAPI/.
package sedona

import (
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lib/spark"
)

// Extension adds them.
var Extension = spark.Extension{
	Start: func(r *spark.Run) eval.Library {
		return spark.Statics(func(c *eval.Call) eval.Value { return static(r, c) })
	},
}

func static(r *spark.Run, c *eval.Call) (made eval.Value) {
	if c.Bare || !words.AnyIn(c.Path, "sedona.", ".sedona_sql.") {
		return nil
	}
	switch {
	case strings.HasSuffix(c.Path, "SedonaContext.create"):
		return r.TheSession()
	case strings.HasPrefix(c.Name, "ST_") || strings.HasPrefix(c.Name, "RS_"):
		made, _ = r.Guarded(c, func() eval.Value {
			return r.NewColumn(c, &frame.UDF{Name: c.Name, Args: arguments(c), Body: frame.NotFollowed})
		})
	}
	return made
}

// arguments are columns, and every string names one. A later one that is not known is taken for a distance or the like.
func arguments(c *eval.Call) (args []frame.Expr) {
	for i, v := range spark.Flatten(c, c.Values()...) {
		if i == 0 || !eval.IsUnknown(v) {
			args = append(args, spark.ColumnExprs(c, v)...)
		}
	}
	return args
}
