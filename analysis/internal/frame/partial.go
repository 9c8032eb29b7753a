package frame

import (
	"slices"

	"faultline/analysis/internal/catalog/evidence"
	"faultline/analysis/schema"
)

// A partial type lists the few fields that a change tells of. It has to reach every place
// where such a field is read, through whatever leaves a value's fields as they are.

// elementOf is the type of an array's elements or a map's values.
func elementOf(t schema.Type) schema.Type {
	if evidence.IsPartial(t) {
		return t
	}
	return t.Element()
}

// orPartial gives a result of unknown type the fields that are known of an operand.
func orPartial(result schema.Type, operands []operand) schema.Type {
	at := slices.IndexFunc(operands, func(o operand) bool { return evidence.IsPartial(o.typ) })
	if at < 0 || result.Known() || len(result.Fields) > 0 {
		return result
	}
	return operands[at].typ
}

// spread makes a column of each field of a struct, as x.* and inline do.
func (s *Scope) spread(t schema.Type) projection {
	present := slices.DeleteFunc(slices.Clone(t.Fields), func(field schema.Column) bool { return field.Type.Kind == evidence.Absent })
	p := s.generated(present, nil)
	if evidence.IsPartial(t) {
		p.passthroughs = []passthrough{s.op.openPassthrough()}
	}
	return p
}
