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
func (d *Dataset) Join(other eval.Value) (eval.Value, bool) {
	that, ok := other.(*Dataset)
	switch {
	case !ok:
		return nil, false
	case StandsFor(that.Frame, d.Frame):
		return that, true
	}
	return d, StandsFor(d.Frame, that.Frame)
}

// StandsFor reports whether a frame can stand for an earlier one too.
func StandsFor(later, earlier *frame.Frame) bool {
	return sameColumns(later, earlier) && Descends(later, earlier) && keepsOrigins(later, earlier)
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

// Descends reports whether f is made from ancestor by a short chain of steps.
func Descends(f, ancestor *frame.Frame) bool {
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
func (d *Dataset) Widen(_ *eval.Machine, others []eval.Value, why *eval.Unknown) eval.Value {
	frames := []*frame.Frame{d.Frame}
	for _, v := range others {
		other, ok := v.(*Dataset)
		if !ok {
			return nil
		}
		frames = append(frames, other.Frame)
	}
	return d.Run.Wrap(d.Run.Widest(frames, why))
}

// Widest is Widen for any library's frames.
func (r *Run) Widest(frames []*frame.Frame, why *eval.Unknown) *frame.Frame {
	widest := slices.MaxFunc(frames, func(a, b *frame.Frame) int { return a.Len() - b.Len() })
	frames = slices.DeleteFunc(frames, func(f *frame.Frame) bool { return f == widest })
	agree := !slices.ContainsFunc(frames, func(f *frame.Frame) bool { return !sameColumns(f, widest) })
	if agree || len(widest.OpenSources()) > 0 {
		return widest.After(frames...)
	}
	var assumed []frame.Computed
	seen := make(words.Set, widest.Len())
	for _, attr := range widest.Attrs() {
		seen[attr.Name] = true
	}
	for _, f := range frames {
		for _, attr := range f.Attrs() {
			if !seen[attr.Name] && !widest.Has(attr.Name, false) {
				assumed, seen[attr.Name] = append(assumed, frame.Computed{Name: attr.Name, Inputs: []*frame.Attr{attr}}), true
			}
		}
	}
	op := r.Step(widest.Step.ID+"/branches", "branches", why.At.Span())
	op.Subject = "the frame"
	op.BlindSpot(why.Reason, why.At.Span())
	return op.Assume(widest, assumed...).After(frames...)
}

// sameTags reports whether no later check could tell two columns apart by their tags.
func sameTags(a, b frame.Tag) bool {
	type comparer interface{ Alike(frame.Tag) bool }
	if tag, ok := a.(comparer); ok {
		return tag.Alike(b)
	}
	tag, ok := b.(comparer)
	return !ok || tag.Alike(a)
}
