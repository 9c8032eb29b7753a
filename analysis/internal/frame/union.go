package frame

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

const raisesWidth = "AnalysisException NUM_COLUMNS_MISMATCH"

// Union is union, intersect and except: columns pair up by position, and take
// the left side's names.
func (op *Op) Union(left, right *Frame) *Frame {
	op.Step.Positional = true
	others := right.Attrs()
	aligned := !left.Open() && !right.Open()
	if !aligned {
		op.Pair(lineage.ByPosition, left, right)
	}
	if aligned && left.Len() != len(others) {
		aligned = false
		op.Report(lineage.Finding{
			Rule: rule.ColumnCount, Raises: raisesWidth, Hint: "select the same columns on both sides",
			Message: fmt.Sprintf("%s gets %s on one side and %d on the other", op.subject(), words.Count(left.Len(), "column"), len(others)),
		})
	}
	attrs := slices.Clone(left.Attrs())
	for i, attr := range attrs {
		if aligned {
			op.TakesFieldsInOrder(attr.Value, attr.Type)
			op.TakesFieldsInOrder(others[i].Value, others[i].Type)
			// intersect and except compare structs, which takes the same names.
			if _, _, paired := op.pairFields(attr.Type, others[i].Type); !paired && op.Step.Op == lineage.OpCompareRows {
				op.unpaired(attr, others[i])
			}
			attrs[i] = op.unite(attr, others[i])
		} else {
			attrs[i] = op.unite(attr, nil)
		}
		if op.Step.Op == lineage.OpCompareRows {
			attrs[i].markUsed() // It decides which rows stay, whether or not it is read later.
		}
	}
	return op.united(left, right, attrs)
}

func (op *Op) united(left, right *Frame, attrs []*Attr) *Frame {
	out := op.begin(left, right)
	out.attrs, out.passthroughs, out.placeholders = listOf(attrs), left.passthroughs, op.placeholdersOf(left)
	return out
}

// unite makes the column that holds both sides' values; other may be nil.
func (op *Op) unite(attr, other *Attr) *Attr {
	op.carry(attr, lineage.UseValue)
	typ, inputs := attr.Type, []*Value{attr.Value}
	if other != nil {
		op.carry(other, lineage.UseValue)
		inputs = append(inputs, other.Value)
		op.pairTypes(attr.operand(), other.operand())
		var ok bool
		if typ, ok = widen(attr.Type, other.Type, op.Settings()); !ok {
			typ = schema.Type{}
			op.unpaired(attr, other)
		}
	}
	for _, side := range []*Attr{attr, other} {
		if side != nil && side.Type.Kind == schema.String {
			op.convertsText(side, typ)
		}
	}
	united := op.compute(attr.Name, typ, inputs)
	op.inheritConstants(attr.Name, inputs)
	united.ID, united.Tag, united.Qualifier, united.guessedName = attr.ID, attr.Tag, attr.Qualifier, attr.guessedName
	return united
}

func (op *Op) unpaired(attr, other *Attr) {
	op.wrongType(other.Value, op.Step.At, "AnalysisException INCOMPATIBLE_COLUMN_TYPE",
		fmt.Sprintf("%s pairs %q (%s) with %q (%s), which do not go together", op.subject(), attr.Name, attr.Type, other.Name, other.Type))
}

// UnionByName pairs columns by name. With allowMissing, one that a side lacks
// is null there.
func (op *Op) UnionByName(left, right *Frame, allowMissing bool) *Frame {
	attrs := slices.Clone(left.Attrs())
	complete := true
	for _, side := range []*Frame{left, right} {
		if at := slices.IndexFunc(side.Attrs(), func(attr *Attr) bool { return len(side.attrs.find(attr.Name, op.exactCase())) > 1 }); at >= 0 {
			op.namesakes(side.Attrs()[at])
		}
	}
	if !allowMissing && (left.Open() || right.Open()) {
		op.Pair(lineage.ByName, left, right)
	}
	for i, attr := range attrs {
		name := []Name{{Text: attr.Name, Carried: true}}
		found := op.findKnown(right, name)
		if found.attr == nil && !allowMissing {
			if found = op.findOpen(right, name, around{}); found.attr == nil {
				found, complete = op.missing(right, name, "AnalysisException UNRESOLVED_COLUMN_AMONG_FIELD_NAMES"), false
			}
		}
		if found.attr == nil {
			op.mayMeet(attr, right)
		}
		attrs[i] = op.uniteByName(attr, found.attr, allowMissing)
	}
	for _, attr := range right.Attrs() {
		switch {
		case left.Has(attr.Name, op.exactCase()) || left.HasPlaceholder(attr.Name):
		case allowMissing:
			op.mayMeet(attr, left)
			attrs = append(attrs, op.unite(attr, nil))
		case left.Open():
			attrs = append(attrs, op.unite(attr, op.askOpen(left, nil, attr.Name, around{})))
		case complete:
			op.Report(lineage.Finding{
				Rule: rule.ColumnCount, Column: attr.Name, Source: sourceOf(attr.Value), Raises: raisesWidth,
				Message: fmt.Sprintf("%s gets %q on its right side only", op.subject(), attr.Name),
				Hint:    "drop the column first, or pass allowMissingColumns",
			})
		}
	}
	out := op.united(left, right, attrs)
	switch {
	case allowMissing:
		out.passthroughs = slices.Clone(mergePassthroughs(left.passthroughs, right.passthroughs))
		for i := range out.passthroughs {
			out.passthroughs[i].overlaps = true
		}
	case left.Open() && right.Open():
		out.passthroughs = []passthrough{{open: &unknownColumns{op: op, peers: []*Frame{left, right}, peerSources: slices.Concat(left.OpenSources(), right.OpenSources())}}}
	case left.Open():
		out.passthroughs = nil
	}
	return out
}

// mayMeet notes that the other side of a union may have a column of this name, in a type that is not known.
func (op *Op) mayMeet(attr *Attr, other *Frame) {
	if !other.Lacks(attr.Name) {
		op.pairTypes(attr.operand(), operand{culprit: &Value{From: lineage.Port{Column: attr.Name}}})
	}
}

// uniteByName is unite for unionByName, which pairs the fields of structs by name as well.
func (op *Op) uniteByName(attr, other *Attr, allowMissing bool) *Attr {
	if other == nil || !nested(other.Type) {
		return op.unite(attr, other)
	}
	left, right, paired := op.pairFields(attr.Type, other.Type)
	if !paired && !allowMissing {
		op.unpaired(attr, other)
	}
	if ours, theirs := addedFields(attr.Type, left, ""), addedFields(other.Type, right, ""); len(ours)+len(theirs) > 0 {
		op.Does(attr, "fills fields of %q with nulls: %s", attr.Name, strings.Join(append(ours, theirs...), ", "))
	} else if attr.Type.Known() {
		op.Does(attr, "finds every field of %q on both sides", attr.Name)
	}
	return op.unite(attr.retyped(left), other.retyped(right))
}

// addedFields names those that a type lacks, of the ones that pairFields has given it.
func addedFields(own, paired schema.Type, prefix string) (names []string) {
	if own.Kind == schema.Array {
		return addedFields(own.Element(), paired.Element(), prefix)
	}
	for _, field := range paired.Fields {
		if at := indexOf(own.Fields, field.Name); at < 0 {
			names = append(names, prefix+field.Name)
		} else {
			names = append(names, addedFields(own.Fields[at].Type, field.Type, prefix+field.Name+".")...)
		}
	}
	return names
}

func (attr *Attr) retyped(typ schema.Type) *Attr {
	twin, value := *attr, *attr.Value
	twin.Value, value.Type, value.inputs = &value, typ, []*Value{attr.Value}
	return &twin
}

// pairFields gives the structs in two types the same fields in the same order, and
// says whether both had them all. A field that one lacks is null there.
func (op *Op) pairFields(a, b schema.Type) (left, right schema.Type, paired bool) {
	if a.Kind == schema.Array && b.Kind == schema.Array {
		left, right, paired = op.pairFields(a.Element(), b.Element())
		return schema.ArrayOf(left), schema.ArrayOf(right), paired
	}
	if vague(a) || vague(b) || len(a.Fields) == 0 || len(b.Fields) == 0 {
		return a, b, true
	}
	ours, theirs, unmatched := slices.Clone(a.Fields), slices.Clone(a.Fields), slices.Clone(b.Fields)
	paired = true
	for i, field := range a.Fields {
		at := slices.IndexFunc(unmatched, func(other schema.Column) bool { return sameName(other.Name, field.Name, op.exactCase()) })
		within := false
		if at >= 0 {
			ours[i].Type, theirs[i].Type, within = op.pairFields(field.Type, unmatched[at].Type)
			unmatched = slices.Delete(unmatched, at, at+1)
		}
		paired = paired && within
	}
	return schema.StructOf(append(ours, unmatched...)), schema.StructOf(append(theirs, unmatched...)), paired && len(unmatched) == 0
}
