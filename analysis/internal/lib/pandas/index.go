package pandas

import (
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
)

// The names of an index's levels matter since reset_index makes columns of them.

func init() {
	register(transforms, "rename_axis", func(t *Rows, c *eval.Call) *Rows {
		if alongColumns(c, -1) {
			return t
		}
		return t.nameLevels(c, c.Arg(0, "mapper", "index"))
	})
	seriesMethods.On("rename_axis", func(s *Series, c *eval.Call) eval.Value {
		return s.indexedBy(s.run.levelsNamed(c, s.run.Begin(c, c.Name), s.index, c.Arg(0, "mapper", "index")))
	})
	register(functions, "date_range period_range timedelta_range RangeIndex", func(r *Run, c *eval.Call) eval.Value {
		if name, named := eval.KnownString(c.Arg(-1, "name")); named {
			return r.either(c, c.Args).Blurred().named(name)
		}
		return nil
	})
}

func (t *Rows) nameLevels(c *eval.Call, names eval.Value) *Rows {
	op := t.begin(c, "rename_axis")
	return t.With(op.Pass(t.Frame)).indexedBy(t.run.levelsNamed(c, op, t.index, names))
}

// levelsNamed gives an index whose levels have the names in a string or a list. Rows that are only numbered get one level.
func (r *Run) levelsNamed(c *eval.Call, op *frame.Op, index []*frame.Attr, given eval.Value) []*frame.Attr {
	if given == nil || given.TypeName() == "Map" {
		return index
	}
	names := []eval.Value{given}
	if given.TypeName() == "List" || given.TypeName() == "Tuple" {
		names, _ = c.M.Iterate(given, c.Whole)
	}
	levels := make([]*frame.Attr, len(names))
	for i, name := range names {
		if len(index) == len(levels) {
			levels[i] = r.copyAs(op, textOr(name, ""), index[i])
		} else {
			levels[i] = Compute(op, textOr(name, ""), Dtype{}, index...)
		}
	}
	return levels
}

// setName is series.name = name. Where the series is the index of a frame or of another series, that has it too.
func (s *Series) setName(c *eval.Call, name eval.Value) {
	switch owner := s.labels.(type) {
	case *DataFrame:
		owner.set(c, owner.Rows(c.M).nameLevels(c, name))
	case *Series:
		owner.index = s.run.levelsNamed(c, s.run.Begin(c, "rename_axis"), owner.index, name)
	}
	s.name = textOr(name, "")
}

// asIndexOf gives the series that owner.index is.
func (s *Series) asIndexOf(owner eval.Value) *Series {
	s.labels = owner
	return s
}
