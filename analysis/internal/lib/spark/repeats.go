package spark

import (
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
)

// callKey tells the calls at one place apart by the names that they are given.
type callKey struct {
	at    ir.Pos
	names uint64
}

// noteRepeat lets the machine cut short a loop whose turns all make the same steps:
//
//	for (int i = 0; i < 5000; i++) model.transform(sample).head();
func (r *Run) noteRepeat(c *eval.Call, madeStep bool) {
	key := callKey{at: c.At}
	for _, v := range c.Values() {
		switch v := v.(type) {
		case eval.Str:
			key.add(v.S, len(v.S))
		case *eval.List:
			items, _ := c.M.Items(v)
			key.add("", len(items))
		case interface{ Identity() string }:
			key.add(v.Identity(), 0)
		}
	}
	if seen := r.calls[key]; !seen || madeStep {
		r.calls[key] = true
		c.M.Repeated(seen)
	}
}

// add mixes a text and a number into the key, as FNV does.
func (k *callKey) add(text string, number int) {
	const prime = 1099511628211
	for i := range len(text) {
		k.names = (k.names ^ uint64(text[i])) * prime
	}
	k.names = (k.names ^ uint64(number+1)<<8) * prime
}
