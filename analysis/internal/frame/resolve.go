package frame

import (
	"slices"
	"strings"

	"faultline/analysis/internal/catalog/evidence"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// Scope is where the names of an expression are looked up.
type Scope struct {
	op    *Op
	frame *Frame
	use   lineage.Use
	// seeThrough lets names reach columns that a projection has left out.
	seeThrough bool
	// aliases are the results to the left in the same select list.
	aliases attrList
	// locals are the parameters of the enclosing lambdas.
	locals []*Attr
	// anyType is the reference at hand if its type is of no consequence.
	anyType *Ref
	// inputs collects the values that the expression is computed from.
	inputs []*Value
	// subqueries collects the results of its subqueries.
	subqueries []*Frame
	// ordered and spells describe the expression at hand, as in lineage.Write.
	ordered bool
	spells  string
	// constants are its own, if they are to be noted.
	constants []string
	parts     []lineage.Column
	// bare, if set, collects the columns that are used outside any aggregate.
	bare *[]mention
}

// mention is a column with the place that names it.
type mention struct {
	attr *Attr
	at   span.Span
}

// summing stops the collecting of bare columns, until the result is called.
func (s *Scope) summing() func() {
	bare := s.bare
	if bare == nil {
		return func() {}
	}
	s.bare = nil
	return func() { s.bare = bare }
}

func (s *Scope) noteBare(attr *Attr, at span.Span) {
	if s.bare != nil {
		*s.bare = append(*s.bare, mention{attr, at})
	}
}

func (op *Op) scope(f *Frame, use lineage.Use) *Scope { return &Scope{op: op, frame: f, use: use} }

// Scope is the scope of a frame's columns, for a LATERAL subquery's Outer.
func (op *Op) Scope(f *Frame) *Scope { return op.scope(f, lineage.UseValue) }

// Step is the step whose expression is being evaluated.
func (s *Scope) Step() *lineage.Step { return s.op.Step }

// match is what a name resolves to. Parts[at] names the column; the parts
// before it are a qualifier, and those after it fields.
type match struct {
	attr *Attr
	at   int
	// rival is another column that the name fits as well.
	rival *Attr
}

// qualifies reports whether given is the end of a column's qualifier. It may also
// name the database, which a FROM clause can leave out.
func (op *Op) qualifies(qualifier []string, given []Name) bool {
	if len(qualifier) == 0 {
		return len(given) == 0
	}
	given = given[max(0, len(given)-len(qualifier)):]
	skip := len(qualifier) - len(given)
	for i, part := range given {
		if !sameName(qualifier[skip+i], part.Text, op.exactCase()) {
			return false
		}
	}
	return true
}

// longestQualifier is catalog.database.table.
const longestQualifier = 3

// findIn prefers, as Spark does, table.column to column.field.
func (op *Op) findIn(list attrList, parts []Name) match {
	for at := min(len(parts)-1, longestQualifier); at >= 0 && list.size > 0; at-- {
		found := match{at: at}
		for _, position := range list.appendFound(make([]int, 0, 4), parts[at].Text, op.exactCase()) {
			switch attr := list.at(position); {
			case !op.qualifies(attr.Qualifier, parts[:at]):
			case found.attr == nil:
				found.attr = attr
			case found.attr.ID != attr.ID:
				found.rival = attr
			}
		}
		if found.attr != nil {
			return found
		}
	}
	return match{}
}

// findKnown looks among the columns that a frame has or is taken to have.
func (op *Op) findKnown(f *Frame, parts []Name) match {
	found := op.findIn(f.attrs, parts)
	if found.attr == nil && len(parts) > 1 {
		if hidden := op.findIn(listOf(f.hidden), parts); hidden.at > 0 {
			found = hidden
			found.rival = nil
		}
	}
	if found.attr != nil && found.rival == nil {
		return found
	}
	for _, placeholders := range [...]attrList{f.placeholders, op.failed[f]} {
		if placeholder := op.findIn(placeholders, parts); placeholder.attr != nil {
			placeholder.rival = nil
			return placeholder
		}
	}
	return found
}

// findOpen asks an open frame for a name that is bare or has a known qualifier.
func (op *Op) findOpen(f *Frame, parts []Name, outer around) match {
	for at := min(len(parts)-1, longestQualifier); at > 0 || len(parts) == 1 && at == 0; at-- {
		if attr := op.askOpen(f, parts[:at], parts[at].Text, outer); attr != nil {
			return match{attr: attr, at: at}
		}
	}
	return match{}
}

// isTakenToHave reports whether a name was already asked of one of an open frame's
// sources. Such a column goes before an alias of the same name.
func (f *Frame) isTakenToHave(name string) bool {
	return slices.ContainsFunc(f.passthroughs, func(passthrough passthrough) bool {
		return passthrough.open != nil && passthrough.open.values[strings.ToLower(name)] != nil
	})
}

// findLoosely takes the first part for a struct column of an open frame, or
// the name for an automatic one that was not spelled quite as Spark does.
func (op *Op) findLoosely(f *Frame, parts []Name) match {
	if len(parts) > 1 && op.qualifierLength(f, parts) == 0 {
		if attr := op.askOpen(f, nil, parts[0].Text, around{}); attr != nil {
			return match{attr: attr}
		}
	}
	if last := len(parts) - 1; strings.Contains(parts[last].Text, "(") || strings.Contains(parts[last].Text, " INTERVAL ") {
		if at := slices.IndexFunc(f.Attrs(), func(attr *Attr) bool { return attr.guessedName }); at >= 0 {
			return match{attr: f.Attrs()[at], at: last}
		}
	}
	return match{}
}

func (op *Op) findAnywhere(f *Frame, parts []Name) match { return op.scope(f, "").find(parts) }

// qualifierLength says how many of the parts name a table of the frame.
func (op *Op) qualifierLength(f *Frame, parts []Name) int {
	for n := min(len(parts)-1, longestQualifier); n > 0; n-- {
		if slices.ContainsFunc(f.passthroughs, func(passthrough passthrough) bool { return op.qualifies(passthrough.qualifier, parts[:n]) }) ||
			slices.ContainsFunc(f.Attrs(), func(attr *Attr) bool { return op.qualifies(attr.Qualifier, parts[:n]) }) {
			return n
		}
	}
	return 0
}

// next is the frame to try when f does not have a name.
func (s *Scope) next(f *Frame) *Frame {
	if s.seeThrough {
		return f.under
	}
	return nil
}

// find resolves a name without recording anything but the needs of open sources.
func (s *Scope) find(parts []Name) match {
	for scope := s; scope != nil; scope = scope.op.Outer {
		for f := scope.frame; f != nil; f = scope.next(f) {
			found := s.op.findKnown(f, parts)
			if under := scope.next(f); found.rival != nil && under != nil {
				// SELECT x, 2 AS x … ORDER BY x means the input's.
				if hidden := s.op.findKnown(under, parts); hidden.attr != nil {
					found = hidden
				}
			}
			if found.attr == nil && (scope.aliases.size == 0 || !f.isTakenToHave(parts[0].Text)) {
				found = s.op.findIn(scope.aliases, parts)
			}
			if found.attr == nil && scope != s && scope.seeThrough && f.ungrouped != nil {
				found = s.op.findKnown(f.ungrouped, parts) // HAVING EXISTS (… min(outer.x) …)
			}
			if found.attr == nil && f.Open() && (len(parts) > 1 || s.builtIn(parts[0].Text) == nil || strings.EqualFold(parts[0].Text, "user")) { // That is a column far more often.
				found = s.op.findOpen(f, parts, scope.aroundFor(s.use, parts))
			}
			if found.attr != nil {
				return found
			}
		}
	}
	for f := s.frame; f != nil && s.builtIn(parts[0].Text) == nil; f = s.next(f) {
		if found := s.op.findLoosely(f, parts); found.attr != nil {
			return found
		}
	}
	return match{}
}

// findBound finds df("x") in the scope: by identity, or else by name, since the
// frame may be a copy of df that was made on another branch.
func (s *Scope) findBound(bound match, parts []Name) match {
	for f := s.frame; f != nil; f = s.next(f) {
		for _, attr := range slices.Concat(f.Named(bound.attr.Name, false), f.hidden) {
			if attr.ID == bound.attr.ID {
				return match{attr: attr, at: bound.at}
			}
		}
		for _, passthrough := range f.passthroughs {
			if passthrough.open != nil && passthrough.open.values[strings.ToLower(bound.attr.Name)] == bound.attr.Value {
				return bound
			}
		}
	}
	if bound.attr.Placeholder {
		return bound
	}
	found := s.find(parts[bound.at : bound.at+1])
	return match{attr: found.attr, at: bound.at}
}

// locate resolves a reference and reports its failure. The attribute is nil
// only for a name that stands for something other than a column.
func (s *Scope) locate(ref *Ref) match {
	if ref.malformed {
		return s.op.malformed(s.frame, ref.Parts[0])
	}
	home := s
	if ref.In != nil {
		home = s.op.scope(ref.In, s.use)
	}
	found := home.find(ref.Parts)
	switch {
	case found.attr == nil && (ref.Fallback != nil || s.builtIn(ref.Parts[0].Text) != nil):
		return found
	case found.attr == nil:
		found = s.op.missing(home.frame, ref.Parts, raisesUnresolved)
		if home != s {
			s.op.markReported(s.frame, found.attr)
		}
		return found
	case found.rival != nil:
		s.op.ambiguous(home.frame, ref.Parts, found, raisesAmbiguous)
	}
	if home == s {
		return found
	}
	if here := s.findBound(found, ref.Parts); here.attr != nil {
		return here
	}
	lost := s.op.missing(s.frame, ref.Parts[found.at:], "AnalysisException MISSING_ATTRIBUTES")
	return match{attr: lost.attr, at: found.at}
}

// resolve reads the column that a reference names. It returns the column too,
// unless the reference goes on to a field or names no column.
func (s *Scope) resolve(ref *Ref) (*Attr, schema.Type) {
	for _, local := range slices.Backward(s.locals) {
		if ref.In == nil && strings.EqualFold(local.Name, ref.Parts[0].Text) {
			return nil, s.fields(local, ref.Parts[1:])
		}
	}
	found := s.locate(ref)
	if found.attr == nil {
		return nil, s.standIn(ref)
	}
	name := ref.Parts[found.at]
	name.AnyType = name.AnyType || s.anyType == ref
	s.op.read(found.attr, name, s.use, false)
	s.inputs = append(s.inputs, found.attr.Value)
	s.noteBare(found.attr, name.At)
	if fields := ref.Parts[found.at+1:]; len(fields) > 0 {
		return nil, s.takePart(nil, found.attr.Value, fields[len(fields)-1].Text, s.fields(found.attr, fields))
	}
	return found.attr, found.attr.Type
}

func (s *Scope) fields(attr *Attr, fields []Name) schema.Type {
	typ, path := attr.Type, attr.Name
	for _, field := range fields {
		typ = s.op.field(typ, field, path, attr.Value)
		path += "." + field.Text
	}
	return typ
}

// field gives the type of one field of a struct, of each struct in an array, or
// of a map's value. The owner, which may be nil, is the column that holds it.
func (op *Op) field(of schema.Type, name Name, path string, owner *Value) schema.Type {
	switch of.Kind {
	case schema.Unknown:
		at := slices.IndexFunc(of.Fields, func(field schema.Column) bool { return sameName(field.Name, name.Text, op.exactCase()) })
		if at < 0 {
			return schema.Type{}
		}
		if of.Fields[at].Type.Kind != evidence.Absent {
			return of.Fields[at].Type
		}
		of.Kind = schema.Struct
	case schema.Null, schema.Variant:
		return schema.Type{}
	case schema.Map:
		return of.Element()
	case schema.Array:
		return schema.ArrayOf(op.field(of.Element(), name, path, owner))
	case schema.Struct:
		op.rec.noteField(owner, name.Text)
		for _, field := range of.Fields {
			if sameName(field.Name, name.Text, op.exactCase()) {
				return field.Type
			}
		}
		if len(of.Fields) == 0 {
			return schema.Type{}
		}
	}
	op.noField(of, name, path, owner)
	return schema.Type{}
}
