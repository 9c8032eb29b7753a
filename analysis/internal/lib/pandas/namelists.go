package pandas

import (
	"slices"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/words"
)

// A program may work out its lists of names with NumPy:
//
//	features = np.setdiff1d(df.columns, ["id", "label"])

// nameListMakers are such functions.
var nameListMakers = words.Of(`pandas.Index numpy.setdiff1d numpy.intersect1d numpy.union1d numpy.unique numpy.concatenate numpy.append`)

// makeNameList is one of them. It returns nil unless it gets nothing but names, and all of those are known.
func makeNameList(c *eval.Call) eval.Value {
	names := Labels(c, c.Args...)
	if len(names) == 0 || len(c.Named) > 0 || slices.ContainsFunc(names, func(v eval.Value) bool { _, known := eval.KnownString(v); return !known }) {
		return nil
	}
	switch c.Name {
	case "Index", "concatenate", "append":
		return &columnIndex{names: names}
	case "setdiff1d", "intersect1d":
		others := Labels(c, c.Arg(1))
		names = slices.DeleteFunc(Labels(c, c.Arg(0)), func(name eval.Value) bool {
			found, _ := c.M.Contains(others, nil, name)
			return found == (c.Name == "setdiff1d")
		})
	}
	return &columnIndex{names: sortedNames(c.M.Distinct(names))}
}
