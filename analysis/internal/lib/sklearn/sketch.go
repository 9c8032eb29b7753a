package sklearn

import (
	"slices"

	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lib/pandas"
	"faultline/analysis/lineage"
)

// sketch is what a transformer of the project's did to columns when it was fitted. It stands for that code where the model is loaded.
type sketch struct {
	// needs are the columns that it names, and gone those that its result lacks.
	needs, gone []string
	columns     []sketchedColumn
	// selects says that it keeps only those columns, and no others that it is given.
	selects, givesArray bool
}

type sketchedColumn struct {
	name string
	pandas.Dtype
	// from names its inputs. It is nil for a column that is passed on as it is.
	from []string
}

// sketchOf returns nil if some of the way from a transformer's input to its result is not known.
func (r run) sketchOf(in, out *pandas.Rows) *sketch {
	if in.Open() || out.Open() || in.IsArray || in.HasMany() {
		return nil
	}
	s := &sketch{gone: pandas.NamesIn(pandas.Without(in.Attrs(), out.Attrs())), givesArray: out.IsArray}
	seen := map[*frame.Frame]bool{in.Frame: true}
	for pending := []*frame.Frame{out.Frame}; len(pending) > 0; pending = pending[1:] {
		if f := pending[0]; !seen[f] {
			if !s.addStep(f, in) {
				return nil
			}
			seen[f], pending = true, append(pending, f.Parents...)
		}
	}
	for f := out.Frame; f != in.Frame; f = f.Parents[0] {
		if s.selects = s.selects || f.Step.Op == lineage.OpProject; len(f.Parents) == 0 {
			return nil
		}
	}
	for _, attr := range out.Attrs() {
		column := sketchedColumn{name: attr.Name, Dtype: r.DtypeOf(attr)}
		if !slices.Contains(in.Attrs(), attr) {
			column.from = []string{}
			for _, input := range in.Attrs() {
				if slices.ContainsFunc(input.Origins, func(origin lineage.Port) bool { return slices.Contains(attr.Origins, origin) }) {
					column.from = append(column.from, input.Name)
				}
			}
		}
		s.columns = append(s.columns, column)
	}
	return s
}

// addStep notes what the step that makes a frame needs of the input. It reports false if a sketch cannot stand for that step.
func (s *sketch) addStep(f *frame.Frame, in *pandas.Rows) bool {
	for _, read := range f.Step.Reads {
		if read.Optional || read.Carried {
			return false
		}
		if in.Has(read.Name, true) && !slices.Contains(s.needs, read.Name) {
			s.needs = append(s.needs, read.Name)
		}
	}
	return f.Source == "" && f.Step.Exposure == nil && !f.Step.Positional && f.Step.Op != lineage.OpUnion && f.Step.Op != lineage.OpAggregate
}

func (p *pass) applySketch(m *model, x *pandas.Rows) *pandas.Rows {
	op, inputs := p.begin(m), map[string]*frame.Attr{}
	for _, name := range m.sketch.needs {
		inputs[name] = x.Need(op, frame.Name{Text: name, At: p.c.At.Span()}, lineage.UseValue, "")
		p.Computes(op, inputs[name])
	}
	var columns []*frame.Attr
	layout := frame.Layout{Others: []*frame.Frame{x.Frame}}
	if !m.sketch.selects {
		columns = slices.DeleteFunc(slices.Clone(x.Attrs()), func(attr *frame.Attr) bool { return slices.Contains(m.sketch.gone, attr.Name) })
		layout = frame.Layout{Whole: layout.Others, Gone: m.sketch.gone}
	}
	for _, column := range m.sketch.columns {
		made := inputs[column.name]
		if column.from != nil {
			var from []*frame.Attr
			for _, name := range column.from {
				from = append(from, inputs[name])
			}
			made = pandas.Compute(op, column.name, column.Dtype, from...)
		}
		if made != nil {
			columns = pandas.Put(columns, made)
		}
	}
	return x.With(op.Arrange(columns, layout)).AsArray(m.sketch.givesArray)
}
