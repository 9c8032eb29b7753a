package frame

import (
	"slices"

	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// Own makes every column one of this step's, so that the readers of a view
// depend on the view and not on the tables behind it.
func (op *Op) Own(f *Frame) *Frame {
	read := make(map[lineage.Port]bool, len(op.Step.Reads))
	for i := range op.Step.Reads {
		read[op.Step.Reads[i].From] = true
	}
	attrs := slices.Clone(f.Attrs())
	for i, attr := range attrs {
		if attr.From.Node == op.Step.ID {
			continue
		}
		if !read[attr.From] {
			op.carry(attr, lineage.UseValue)
		}
		attrs[i] = op.copyOf(attr.Name, attr.Value)
		attrs[i].guessedName = attr.guessedName
	}
	out := op.derive(f)
	out.attrs = listOf(attrs)
	return out
}

// View makes f the result of a named view, after any what-if changes to its
// columns. A column that its readers miss is then missed in the view.
func (op *Op) View(f *Frame, name string, changes []schema.Change) *Frame {
	out := op.Own(f)
	for _, change := range changes {
		op.change(out, change)
	}
	if len(out.passthroughs) == 0 || len(changes) > 0 && !out.Open() {
		out.passthroughs = []passthrough{{view: &viewEnd{name: name, step: op.Step.ID}}}
	}
	for _, attr := range out.Attrs() {
		attr.markUsed()
	}
	return out
}

// viewEnd is a view as the place where a column was expected.
type viewEnd struct {
	name, step string
}

func (op *Op) change(f *Frame, change schema.Change) {
	positions := f.attrs.find(change.Column, false)
	switch change.Kind {
	case schema.Add:
		f.put(op.compute(change.Column, change.NewType, nil), false)
	case schema.Retype:
		f.attrs = f.attrs.replaced(positions, func(old *Attr) *Attr {
			op.Step.Writes[old.write].Type = change.NewType
			return op.compute(old.Name, change.NewType, []*Value{old.Value})
		})
	case schema.Reorder:
		moved := f.Named(change.Column, false)
		rest := f.attrs.without(positions).all()
		after := slices.IndexFunc(rest, func(attr *Attr) bool { return sameName(attr.Name, change.To, false) })
		f.attrs = listOf(slices.Concat(rest[:after+1], moved, rest[after+1:]))
	case schema.Drop:
		f.attrs, f.passthroughs = f.attrs.without(positions), passthroughsWithout(f.passthroughs, change.Column)
	case schema.Rename:
		f.attrs = f.attrs.replaced(positions, func(old *Attr) *Attr { return op.copyOf(change.To, old.Value) })
		f.passthroughs = passthroughsWithout(f.passthroughs, change.Column)
	}
}
