package sklearn

import (
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lib/spark"
)

// What set_params and a search's grid do to the members of a composite.

// ownerOf follows a name such as prepare__numbers__scaler to the estimator that has its last part. The owner may be nil.
func (e *estimator) ownerOf(c *eval.Call, path string) (owner eval.Value, name string) {
	first, rest, nested := strings.Cut(path, "__")
	if !nested {
		return e, path
	}
	switch part := e.part(c, eval.Plain(first)).(type) {
	case *estimator:
		return part.ownerOf(c, rest)
	case *eval.Object:
		return part, rest
	}
	return nil, rest
}

// setParams puts other members in the place of some, and sets the fields of the project's own transformers.
func (e *estimator) setParams(c *eval.Call) {
	for _, arg := range c.Named {
		switch owner, name := e.ownerOf(c, arg.Name.S); owner := owner.(type) {
		case *estimator:
			c.M.Put(owner.params, eval.Plain(name), arg.Value)
		case *eval.Object:
			c.M.SetField(owner, name, arg.Value)
		}
	}
}

// arg is an argument of the constructor, or what set_params has made of it.
func (e *estimator) arg(c *eval.Call, position int, names ...string) eval.Value {
	for _, name := range names {
		if v := c.M.Lookup(e.params, eval.Plain(name)); v != nil {
			return v
		}
	}
	return e.made.Arg(position, names...)
}

// triesOtherColumns reports whether a search's grid has members that take other columns than its estimator's own do.
func (e *estimator) triesOtherColumns(c *eval.Call) bool {
	searched, ok := e.entries(c)[0].value.(*estimator)
	if !ok {
		return false
	}
	keys, candidates, _ := spark.EntriesOf(c, spark.Flatten(c, e.made.Arg(1, "param_grid", "param_distributions"))...)
	for i, key := range keys {
		owner, name := searched.ownerOf(c, c.M.Text(key, c.Whole).S)
		if slices.ContainsFunc(spark.Flatten(c, candidates[i]), func(v eval.Value) bool {
			composite, isEstimator := owner.(*estimator)
			candidate, isMember := v.(*estimator)
			if _, isText := v.(eval.Str); !isEstimator {
				return owner != nil && isText // The project's own code may take it for a column.
			}
			return isMember && candidate.role >= chain && !sameNeeds(c, composite.part(c, eval.Plain(name)), v, maxNesting)
		}) {
			return true
		}
	}
	return false
}
