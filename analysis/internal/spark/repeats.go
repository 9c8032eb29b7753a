package spark

import (
	"strconv"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/ir"
)

// callKey tells the calls at one place apart by the names that they are given.
type callKey struct {
	at    ir.Pos
	names string
}

// noteRepeat lets the machine cut short a loop whose turns all make the same steps:
//
//	for (int i = 0; i < 5000; i++) model.transform(sample).head();
func (r *Run) noteRepeat(c *eval.Call, madeStep bool) {
	key := callKey{at: c.At}
	for _, v := range c.Values() {
		switch v := v.(type) {
		case eval.Str:
			key.names += v.S + "\x00"
		case *eval.List:
			items, _ := c.M.Items(v)
			key.names += strconv.Itoa(len(items))
		case *stage:
			key.names += v.id
		}
	}
	if seen := r.job.calls[key]; !seen || madeStep {
		r.job.calls[key] = true
		c.M.Repeated(seen)
	}
}
