package spark

import (
	"slices"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/lineage"
)

// Join implements eval.Joiner. A frame and one that is made from it need not be
// followed apart if the later has the same columns and has lost none of their origins:
//
//	if outliers: df = df.withColumn("age", least("age", lit(99)))
func (d *dataset) Join(other eval.Value) (eval.Value, bool) {
	that, ok := other.(*dataset)
	switch {
	case !ok || !sameColumns(d.Frame, that.Frame):
		return nil, false
	case descends(that.Frame, d.Frame):
		return that, keepsOrigins(that.Frame, d.Frame)
	}
	return d, descends(d.Frame, that.Frame) && keepsOrigins(d.Frame, that.Frame)
}

func sameColumns(a, b *frame.Frame) bool {
	return a.Open() == b.Open() && slices.EqualFunc(a.Attrs(), b.Attrs(), func(x, y *frame.Attr) bool {
		return x == y || x.Name == y.Name && x.Type.Equal(y.Type) && sameTags(x.Tag, y.Tag)
	})
}

func keepsOrigins(later, earlier *frame.Frame) bool {
	return slices.EqualFunc(later.Attrs(), earlier.Attrs(), func(now, was *frame.Attr) bool {
		return now == was || !slices.ContainsFunc(was.Origins, func(origin lineage.Port) bool { return !slices.Contains(now.Origins, origin) })
	})
}

// descends reports whether f is made from ancestor by a short chain of steps.
func descends(f, ancestor *frame.Frame) bool {
	const longest = 256
	for range longest {
		if f == ancestor || len(f.Parents) != 1 {
			break
		}
		f = f.Parents[0]
	}
	return f == ancestor
}

// Widen implements eval.Widener. It goes on with the widest frame, and assumes
// the columns that only others have. That is a blind spot unless all agree.
func (d *dataset) Widen(_ *eval.Machine, others []eval.Value, why *eval.Unknown) eval.Value {
	frames := []*frame.Frame{d.Frame}
	for _, v := range others {
		other, ok := v.(*dataset)
		if !ok {
			return nil
		}
		frames = append(frames, other.Frame)
	}
	widest := slices.MaxFunc(frames, func(a, b *frame.Frame) int { return a.Len() - b.Len() })
	frames = slices.DeleteFunc(frames, func(f *frame.Frame) bool { return f == widest })
	agree := !slices.ContainsFunc(frames, func(f *frame.Frame) bool { return !sameColumns(f, widest) })
	if agree || len(widest.OpenSources()) > 0 {
		return d.run.dataset(widest.After(frames...))
	}
	var assumed []frame.Computed
	seen := words.Set{}
	for _, f := range frames {
		for _, attr := range f.Attrs() {
			if !widest.Has(attr.Name, false) && !seen[attr.Name] {
				assumed, seen[attr.Name] = append(assumed, frame.Computed{Name: attr.Name, Inputs: []*frame.Attr{attr}}), true
			}
		}
	}
	op := d.run.step(widest.Step.ID+"/branches", "branches", why.At.Span())
	op.Subject = "the frame"
	op.BlindSpot(why.Reason, why.At.Span())
	return d.run.dataset(op.Assume(widest, assumed...).After(frames...))
}

// Join implements eval.Joiner: the turns of a search over hyperparameters give
// what is, for the columns, one model.
func (s *stage) Join(other eval.Value) (eval.Value, bool) {
	that, ok := other.(*stage)
	return s, ok && s.model != nil && s.model == that.model
}

// Widen implements eval.Widener, for stages that all do the same to columns.
func (s *stage) Widen(m *eval.Machine, others []eval.Value, _ *eval.Unknown) eval.Value {
	c := &eval.Call{M: m}
	own := signature(c, s, 0)
	for _, v := range others {
		if other, ok := v.(*stage); !ok || signature(c, other, 0) != own {
			return nil
		}
	}
	return s
}
