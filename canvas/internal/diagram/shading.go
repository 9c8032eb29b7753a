package diagram

import (
	"math"
	"strconv"
)

// Value returns the metric for a thing. A job has the highest of its pipelines'.
func (d *Diagram) Value(ref Ref) (value float64, ok bool) {
	if d.Options.Shading == nil {
		return 0, false
	}
	values := d.Options.Shading.Values
	if value, ok = values[ref]; !ok && ref.Kind == Job && d.Home(ref) != nil {
		for _, p := range d.Home(ref).Pipelines {
			if v, has := values[Ref{Kind: Pipeline, ID: p.ID}]; has && (!ok || v > value) {
				value, ok = v, true
			}
		}
	}
	return value, ok && finite(value)
}

// Range returns the ends of a metric's scale, which always takes in zero.
func Range(s *Shading) (low, high float64) {
	for _, value := range s.Values {
		if finite(value) {
			low, high = min(low, value), max(high, value)
		}
	}
	return low, high
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// Number spells a metric's value, with at most two decimals.
func Number(value float64) string {
	return strconv.FormatFloat(math.Round(value*100)/100, 'f', -1, 64)
}
