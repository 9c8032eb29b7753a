package sklearn

import (
	"slices"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lib/pandas"
	"faultline/analysis/internal/lib/spark"
)

// Widen implements eval.Widener. Of many estimators that run time picks from, one stands for all only if they need the same columns.
func (e *estimator) Widen(m *eval.Machine, others []eval.Value, _ *eval.Unknown) eval.Value {
	if slices.ContainsFunc(others, func(other eval.Value) bool { return !sameNeeds(&eval.Call{M: m}, e, other, maxNesting) }) {
		return nil
	}
	return e
}

// sameNeeds reports whether two estimators do the same to columns, as two kinds of classifier do.
func sameNeeds(c *eval.Call, a, b eval.Value, depth int) bool {
	this, isEstimator := a.(*estimator)
	that, isOther := b.(*estimator)
	if a == b || !isEstimator || !isOther || depth == 0 {
		return a == b || pandas.IsWord(a, "passthrough") && pandas.IsWord(b, "passthrough")
	}
	if mine, theirs := this.model(c), that.model(c); mine != nil && theirs != nil && !slices.Equal(mine.names, theirs.names) {
		return false
	}
	switch {
	case this.role == wrapper:
		return sameNeeds(c, this.entries(c)[0].value, b, depth-1)
	case that.role == wrapper:
		return sameNeeds(c, a, that.entries(c)[0].value, depth-1)
	case this.role != that.role || this.role == unread || this.role == function:
		return false
	case this.role < chain || this.role == splitter:
		return true
	}
	sameRest := sameNeeds(c, spark.OrNone(this.arg(c, -1, "remainder")), spark.OrNone(that.arg(c, -1, "remainder")), depth-1)
	return sameRest && slices.EqualFunc(this.entries(c), that.entries(c), func(x, y entry) bool {
		return sameNeeds(c, x.value, y.value, depth-1) && sameNames(c, x.columns, y.columns)
	})
}

func sameNames(c *eval.Call, a, b eval.Value) bool {
	these, unknown := pandas.Names(c, a)
	those, other := pandas.Names(c, b)
	return a == b || unknown == nil && other == nil && slices.Equal(spark.TextsOf(these), spark.TextsOf(those))
}
