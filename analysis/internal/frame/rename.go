package frame

import (
	"fmt"
	"slices"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// renaming is a rename that did not act, kept to explain a later failure.
type renaming struct {
	from lineage.Port
	to   string
}

// optional returns the columns that drop or withColumnRenamed acts on. Those
// take a name as it is, without dots or backticks meaning anything.
func (op *Op) optional(f *Frame, name Name) (attrs []*Attr, expected lineage.Port) {
	if attrs = f.Named(name.Text, op.exactCase()); len(attrs) == 0 {
		if found := op.findAnywhere(f, []Name{name}); found.attr != nil && !found.attr.guessedName {
			attrs = []*Attr{found.attr}
		}
	}
	for _, attr := range attrs {
		op.read(attr, name, lineage.UseValue, true)
	}
	if len(attrs) == 0 {
		expected = op.idleRead(f, name, lineage.UseValue)
	}
	return attrs, expected
}

// Drop removes every column of these names. A missing one is no error.
func (op *Op) Drop(f *Frame, names ...Name) *Frame {
	out := op.derive(f)
	out.under = f
	var positions, placeholders []int
	for _, name := range names {
		op.optional(f, name)
		positions = append(positions, out.attrs.find(name.Text, op.exactCase())...)
		placeholders = append(placeholders, out.placeholders.find(name.Text, op.exactCase())...)
		out.passthroughs = passthroughsWithout(out.passthroughs, name.Text)
	}
	out.attrs, out.placeholders = out.attrs.without(positions), out.placeholders.without(placeholders)
	return out
}

// DropColumns is drop with Column arguments: col("a.x") and df("x") remove one
// column only, and the latter must exist.
func (op *Op) DropColumns(f *Frame, columns ...Expr) *Frame {
	for _, x := range columns {
		switch x := x.(type) {
		case *Unknown:
			x.eval(op.scope(f, lineage.UseValue))
		case *Ref:
			f = op.dropRef(f, x)
		}
	}
	return op.Pass(f)
}

func (op *Op) dropRef(f *Frame, ref *Ref) *Frame {
	if ref.In == nil && len(ref.Parts) == 1 {
		return op.Drop(f, ref.Parts[0])
	}
	var found match
	if ref.In == nil {
		found = op.findAnywhere(f, ref.Parts)
	} else {
		found = op.scope(ref.In, lineage.UseValue).locate(&Ref{Parts: ref.Parts})
	}
	if found.attr == nil || found.at < len(ref.Parts)-1 {
		op.idleRead(f, ref.Parts[len(ref.Parts)-1], lineage.UseValue)
		return f
	}
	op.read(found.attr, ref.Parts[found.at], lineage.UseValue, ref.In == nil)
	out := op.derive(f)
	out.under = f
	out.passthroughs = slices.Clone(out.passthroughs)
	for i, passthrough := range out.passthroughs {
		if passthrough.open != nil && passthrough.node() == found.attr.From.Node && (len(ref.Parts) == 1 || op.qualifies(passthrough.qualifier, ref.Parts[:found.at])) {
			out.passthroughs[i].gone = &nameList{found.attr.Name, passthrough.gone}
			break // The other side of a self-join keeps its column.
		}
	}
	positions := f.attrs.find(found.attr.Name, false)
	out.attrs = out.attrs.without(slices.DeleteFunc(slices.Clone(positions), func(at int) bool { return f.attrs.at(at).ID != found.attr.ID }))
	if len(positions) > 1 && out.Len() == f.Len() && ref.In != nil {
		// The right side of a self-join has new ids.
		out.attrs = out.attrs.without(positions[len(positions)-1:])
	}
	return out
}

// Rename is withColumnRenamed. A missing column is no error.
func (op *Op) Rename(f *Frame, from Name, to string) *Frame {
	attrs, expected := op.optional(f, from)
	out := op.derive(f)
	out.under = f
	positions := out.attrs.find(from.Text, op.exactCase())
	switch {
	case len(attrs) == 0:
		out.idleRename = &renaming{from: expected, to: to}
		return out
	case len(positions) > 0:
		out.attrs = out.attrs.replaced(positions, func(old *Attr) *Attr { return op.copyOf(to, old.Value) })
	case attrs[0].Placeholder:
		out.placeholders = out.placeholders.appended(op.copyOf(to, attrs[0].Value))
	case !f.Has(to, op.exactCase()):
		out.attrs = out.attrs.appended(op.copyOf(to, attrs[0].Value))
	}
	out.passthroughs = passthroughsWithout(out.passthroughs, from.Text)
	return out
}

// ToDF names all columns by position.
func (op *Op) ToDF(f *Frame, names ...string) *Frame {
	op.Step.Positional = true
	old := f.Attrs()
	if len(old) != len(names) && !f.Open() {
		op.Report(lineage.Finding{
			Rule: rule.ColumnCount, Source: op.soleSource(f), Raises: "AnalysisException ASSIGNMENT_ARITY_MISMATCH",
			Message: fmt.Sprintf("%s gives %s to %s", op.subject(), words.Count(len(names), "name"), words.Count(len(old), "column")),
			Hint:    "list one name for each column, or select the columns first",
		})
	}
	if f.Open() {
		op.Pair(lineage.ByPosition, f, nil)
	}
	attrs := make([]*Attr, len(names))
	for i, name := range names {
		if len(old) == len(names) && !f.Open() {
			op.carry(old[i], lineage.UseValue)
			attrs[i] = op.copyOf(name, old[i].Value)
		} else {
			attrs[i] = op.compute(name, schema.Type{}, nil)
		}
	}
	out := op.begin(f)
	out.attrs, out.under = listOf(attrs), f
	return out
}

// Relabel is ToDF with a name for each known column, in their order, and more for the others.
func (op *Op) Relabel(f *Frame, names ...string) *Frame {
	attrs := make([]*Attr, len(names))
	for i, old := range f.Attrs() {
		op.carry(old, lineage.UseValue)
		attrs[i] = op.copyOf(names[i], old.Value)
	}
	out := op.Widen(f)
	out.attrs, out.under = listOf(attrs), f
	return out
}

// soleSource names the source whose columns f passes on, if there is just one.
func (op *Op) soleSource(f *Frame) string {
	if sources := op.expectedIn(f, nil, ""); len(sources) == 1 {
		return sources[0]
	}
	return ""
}

// Alias is df.alias("a"), a temporary view or a subquery's name. Nothing sees
// through it.
func (op *Op) Alias(f *Frame, qualifier ...string) *Frame {
	out := op.begin(f)
	out.attrs = listOf(requalified(f.Attrs(), qualifier))
	out.placeholders = listOf(requalified(op.placeholdersOf(f).all(), qualifier))
	out.passthroughs = passthroughsAs(f.passthroughs, qualifier)
	return out
}

// Enter is Alias for a table or view in a FROM clause: reads of its columns say
// that they came through it.
func (op *Op) Enter(f *Frame, qualifier ...string) *Frame {
	out := op.Alias(f, qualifier...)
	for _, attr := range out.Attrs() {
		attr.via = qualifier[len(qualifier)-1]
	}
	return out
}

func passthroughsAs(passthroughs []passthrough, qualifier []string) []passthrough {
	passthroughs = slices.Clone(passthroughs)
	for i := range passthroughs {
		passthroughs[i].qualifier = qualifier
	}
	return passthroughs
}
