package pandas

import (
	"slices"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/words"
)

// A program may hold a frame's names or dtypes against those that it expects:
//
//	assert (df.columns == reference.columns).all()
//
// Where the outcome cannot be told, it may hang on any column.

// schemaTests are the members of an Index, and of df.dtypes, that give one answer about all of it.
var schemaTests = words.Of(`all any equals empty`)

// listing is an Index or df.dtypes, for such a test.
type listing struct {
	// from is nil if the frame is not known.
	from *Rows
	// names is nil for an Index, whose items are its names.
	names []string
	items []eval.Value
	// exact says that it has these items and no others.
	exact bool
}

// listingOf reports false for a value of another kind.
func listingOf(c *eval.Call, v eval.Value) (listing, bool) {
	switch v := v.(type) {
	case *columnIndex:
		return listing{from: v.from, items: v.names, exact: v.rest == nil && v.doubt == nil && !v.many}, true
	case *perColumn:
		names, _ := listingOf(c, v.from.labelsOf(c, v.attrs))
		return listing{from: v.from, names: NamesIn(v.attrs), items: v.values, exact: names.exact}, v.ofSchema
	case *eval.List:
		items, rest := c.M.Items(v)
		return listing{items: items, exact: rest == nil}, true
	}
	return listing{}, false
}

// untold is the outcome of a test that is not known.
func untold(c *eval.Call, tested ...listing) eval.Value {
	for _, l := range tested {
		if l.from != nil {
			l.from.run.NamesAsData(c, l.from.render(c))
		}
	}
	return c.Unknown("the outcome of this test of the columns is not known")
}

// test answers one of schemaTests.
func (l listing) test(c *eval.Call) eval.Value {
	switch {
	case c.Name == "equals":
		other, _ := listingOf(c, c.Arg(0, "other"))
		if !l.exact || !other.exact {
			return untold(c, l, other)
		}
		if !l.linesUpWith(other) {
			return eval.Bool(false)
		}
		l.items = l.compare(c, "==", other)
	case !l.exact:
		return untold(c, l)
	case c.Name == "empty":
		return eval.Bool(len(l.items) == 0)
	}
	flags, known := flagsOf(c, c.M.Seq(l.items...), len(l.items))
	switch {
	case !known:
		return untold(c, l)
	case c.Name == "any":
		return eval.Bool(slices.Contains(flags, true))
	}
	return eval.Bool(!slices.Contains(flags, false))
}

func (l listing) linesUpWith(other listing) bool {
	return len(l.items) == len(other.items) && (other.names == nil || slices.Equal(l.names, other.names))
}

// pairwise is == or != between two listings. pandas refuses those that do not line up.
func (l listing) pairwise(c *eval.Call, other listing) []eval.Value {
	var outcome eval.Value
	switch {
	case !l.exact || !other.exact:
		outcome = untold(c, l, other)
	case !l.linesUpWith(other):
		outcome = c.M.Throw(c.Whole, "a ValueError in "+c.Whole.Brief())
	default:
		return l.compare(c, c.Name, other)
	}
	return slices.Repeat([]eval.Value{outcome}, len(l.items))
}

func (l listing) compare(c *eval.Call, operator string, other listing) []eval.Value {
	flags := make([]eval.Value, len(l.items))
	for i, item := range l.items {
		flags[i] = c.M.Operate(operator, c.Whole, item, other.items[i])
	}
	return flags
}

// operands gives both sides of == or !=, if both are listings. The receiver's comes first.
func operands(c *eval.Call, recv eval.Value) (own, other listing, ok bool) {
	if c.Name != "==" && c.Name != "!=" {
		return own, other, false
	}
	own, isOwn := listingOf(c, recv)
	other, isOther := listingOf(c, c.Args[1-slices.Index(c.Args, recv)])
	return own, other, isOwn && isOther
}

// comparers are the functions of NumPy and pandas that hold one list against another.
var comparers = words.Of(`array_equal array_equiv assert_array_equal assert_index_equal assert_series_equal`)

// compareListings is one of those. It reports false if it gets no names and no dtypes of a frame.
func compareListings(c *eval.Call) (eval.Value, bool) {
	var tested []listing
	for _, v := range c.Values() {
		if l, ok := listingOf(c, v); ok && l.from != nil {
			tested = append(tested, l)
		}
	}
	return untold(c, tested...), tested != nil
}
