package frame

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog/evidence"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// projection is the columns that a select list yields.
type projection struct {
	attrs        []*Attr
	passthroughs []passthrough
	// whole says that a star passes on the input's placeholders too.
	whole bool
}

func (p *projection) add(more projection) {
	p.attrs = append(p.attrs, more.attrs...)
	if len(more.passthroughs) > 0 {
		p.passthroughs = mergeInto(p.passthroughs, more.passthroughs)
	}
	p.whole = p.whole || more.whole
}

func one(attr *Attr) projection { return projection{attrs: []*Attr{attr}} }

// Select is select, selectExpr and SQL's select list.
func (op *Op) Select(f *Frame, exprs ...Expr) *Frame {
	s := op.scope(f, lineage.UseValue)
	out := s.result(s.projectAll(exprs))
	out.under = f
	return out
}

// result makes the frame that holds a projection of the scope's frame.
func (s *Scope) result(p projection) *Frame {
	out := s.op.begin(s.frame)
	out.attrs, out.passthroughs, out.hidden = listOf(p.attrs), p.passthroughs, s.frame.hidden
	if p.whole {
		out.placeholders = s.op.placeholdersOf(s.frame)
	}
	return s.finish(out)
}

func (s *Scope) projectAll(exprs []Expr) projection {
	p := projection{attrs: make([]*Attr, 0, len(exprs))}
	// Most entries read one column.
	s.op.Step.Reads = slices.Grow(s.op.Step.Reads, len(exprs))
	for _, x := range exprs {
		more := s.project(x)
		if s.op.rec.work += len(more.attrs) / 8; len(more.attrs) > 1 && len(p.attrs) > 0 && len(p.attrs)+len(more.attrs) > maxColumns {
			s.op.BlindSpot(tooWide, s.op.Step.At)
			return projection{passthroughs: []passthrough{s.op.blindPassthrough()}}
		}
		p.add(more)
		if _, named := x.(*Alias); named {
			s.aliases = s.aliases.appended(more.attrs...)
		}
	}
	return p
}

// project evaluates one entry of a select list.
func (s *Scope) project(x Expr) projection {
	s.inputs, s.ordered, s.spells, s.constants, s.parts = nil, false, "", nil, nil
	var names []string
	inner := x
	for alias, ok := inner.(*Alias); ok; alias, ok = inner.(*Alias) {
		if inner = alias.X; names == nil {
			names = alias.Names
		}
	}
	switch inner := inner.(type) {
	case *Star:
		p := s.expand(inner)
		for _, attr := range p.attrs {
			s.noteBare(attr, span.Span{})
		}
		return p
	case *Ref:
		return one(s.projectRef(inner, names))
	case *Call:
		if fn := functions[strings.ToLower(inner.Name)]; fn != nil && fn.generate != nil {
			return s.generate(inner, names)
		}
	}
	typ := inner.eval(s)
	switch len(names) {
	case 0:
		return s.unnamed(inner, typ)
	case 1:
		return one(s.computed(names[0], typ))
	}
	return s.generated(nil, names)
}

// computed makes the column for the expression that has just been evaluated.
func (s *Scope) computed(name string, typ schema.Type) *Attr {
	attr := s.op.compute(name, typ, s.inputs)
	write := &s.op.Step.Writes[attr.write]
	write.Ordered, write.Spells, write.Parts = s.ordered, s.spells, s.onlyParts()
	s.op.NoteConstants(name, s.constants...)
	return attr
}

func (s *Scope) unnamed(x Expr, typ schema.Type) projection {
	n := &namer{scope: s}
	name := n.name(x)
	if n.unknown && s.op.blind {
		return projection{passthroughs: []passthrough{s.op.blindPassthrough()}}
	}
	if n.unknown {
		// It is made of the columns that are not known, whose sources may so have whatever is asked later.
		return projection{passthroughs: mergePassthroughs(s.frame.passthroughs, []passthrough{s.op.openPassthrough()})}
	}
	if call, ok := x.(*Call); ok && (call.Name == "window" || call.Name == "session_window") {
		name = call.Name
	}
	attr := s.computed(name, typ)
	// Spark spells d + 1 as date_add(d, 1).
	attr.guessedName = n.guessed || temporal(typ) || !typ.Known() && slices.ContainsFunc(s.inputs, func(v *Value) bool { return temporal(v.Type) })
	return one(attr)
}

func (s *Scope) projectRef(ref *Ref, names []string) *Attr {
	attr, typ := s.resolve(ref)
	name := ref.Parts[len(ref.Parts)-1].Text
	switch {
	case attr == nil && len(names) > 0:
		return s.computed(names[0], typ)
	case attr == nil && len(s.inputs) == 0 && ref.Fallback == nil && s.builtIn(name) != nil:
		return s.op.compute(builtInName(name), typ, nil)
	case attr == nil:
		return s.computed(name, typ)
	case len(names) > 0:
		return s.op.copyOf(names[0], attr.Value)
	case attr.Name != name:
		// select("X") finds x, and the result takes the code's spelling.
		return &Attr{Name: name, Qualifier: attr.Qualifier, Value: attr.Value, via: attr.via}
	}
	return attr
}

func (s *Scope) generate(x *Call, names []string) projection {
	var columns []schema.Column
	c := &call{}
	if fn, fits := x.prepare(s, c); fits {
		columns = fn.generate(c)
	}
	if given := c.arg(0); evidence.IsPartial(given) {
		if strings.HasPrefix(c.name, "inline") && len(names) == 0 {
			return s.spread(given)
		}
		// The element or the value comes last.
		columns = make([]schema.Column, max(1, len(names)))
		columns[len(columns)-1] = schema.Column{Name: "col", Type: given}
		if len(names) == 0 {
			p := s.generated(columns, nil)
			p.passthroughs = []passthrough{s.op.openPassthrough()}
			return p
		}
	}
	if len(names) > 0 && len(columns) > 0 && len(names) != len(columns) {
		s.op.Report(lineage.Finding{
			Rule: rule.ColumnCount, At: x.At, Raises: "AnalysisException UDTF_ALIAS_NUMBER_MISMATCH",
			Message: fmt.Sprintf("%s gives %s to the %s that %s makes", s.op.subject(), words.Count(len(names), "name"), words.Count(len(columns), "column"), x.Name),
		})
		columns = nil
	}
	return s.generated(columns, names)
}

// generated makes a generator's columns; either list may be unknown.
func (s *Scope) generated(columns []schema.Column, names []string) projection {
	s.op.NoteConstants("", "a generator")
	if len(columns) == 0 && len(names) == 0 {
		return projection{passthroughs: []passthrough{s.op.openPassthrough()}}
	}
	var p projection
	for i := range max(len(columns), len(names)) {
		var column schema.Column
		if i < len(columns) {
			column = columns[i]
		}
		if i < len(names) {
			column.Name = names[i]
		}
		p.attrs = append(p.attrs, s.op.compute(column.Name, column.Type, s.inputs))
		s.op.NoteConstants(column.Name, s.constants...)
	}
	return p
}

// expand lists the columns of a star.
func (s *Scope) expand(star *Star) projection {
	f := s.frame
	if star.In != nil {
		f = star.In
	}
	p := projection{attrs: f.Attrs(), passthroughs: f.passthroughs, whole: true}
	if len(star.Qualifier) > 0 {
		if f = s.frameOf(f, star.Qualifier); f == nil {
			p = s.expandStruct(&Ref{Parts: star.Qualifier, In: star.In})
		} else {
			p = s.op.qualifiedBy(f, star.Qualifier)
		}
	}
	for _, name := range star.Without {
		p.leaveOut(name, func(have *Attr) bool { return strings.EqualFold(have.Name, name) })
	}
	if len(star.Except) == 0 {
		return p
	}
	// The names are looked up among the star's own columns.
	own := s.op.scope(s.frame, s.use)
	if len(star.Qualifier) > 0 || star.In != nil {
		own.frame = &Frame{Step: s.frame.Step, attrs: listOf(p.attrs), passthroughs: p.passthroughs, placeholders: s.op.placeholdersOf(s.frame)}
	}
	for _, ref := range star.Except {
		if attr, _ := own.resolve(ref); attr != nil {
			others := slices.Clone(p.passthroughs)
			p.leaveOut(attr.Name, func(have *Attr) bool { return have.ID == attr.ID })
			// * EXCEPT (a.id) leaves the other tables their id.
			for i, passthrough := range others {
				if len(ref.Parts) > 1 && !s.op.qualifies(passthrough.qualifier, ref.Parts[:len(ref.Parts)-1]) {
					p.passthroughs[i] = passthrough
				}
			}
		} else {
			own.leaveOutField(&p, ref)
		}
	}
	return p
}

// frameOf returns f, or else the frame of a query around, if it has a table of this name.
func (s *Scope) frameOf(f *Frame, qualifier []Name) *Frame {
	parts := append(slices.Clip(qualifier), Name{})
	for scope := s; s.op.qualifierLength(f, parts) < len(qualifier); f = scope.frame {
		if scope = scope.op.Outer; scope == nil || f.Has(qualifier[0].Text, s.op.exactCase()) {
			return nil
		}
	}
	return f
}

func (p *projection) leaveOut(name string, is func(*Attr) bool) {
	p.attrs, p.passthroughs = slices.DeleteFunc(slices.Clone(p.attrs), is), passthroughsWithout(p.passthroughs, name)
}

// leaveOutField is * EXCEPT (s.field).
func (s *Scope) leaveOutField(p *projection, ref *Ref) {
	found := s.find(ref.Parts)
	for i, attr := range p.attrs {
		if found.attr != nil && strings.EqualFold(attr.Name, found.attr.Name) {
			p.attrs = slices.Clone(p.attrs)
			p.attrs[i] = s.op.compute(attr.Name, withoutField(attr.Type, joinNames(ref.Parts[found.at+1:])), []*Value{attr.Value})
		}
	}
}

func (op *Op) qualifiedBy(f *Frame, qualifier []Name) projection {
	p := projection{whole: true}
	mark := op.rec.newMark()
	for _, attr := range slices.Concat(f.hidden, f.Attrs()) {
		if op.qualifies(attr.Qualifier, qualifier) && attr.mark != mark {
			attr.mark = mark
			p.attrs = append(p.attrs, attr)
		}
	}
	for _, passthrough := range f.passthroughs {
		if op.qualifies(passthrough.qualifier, qualifier) {
			p.passthroughs = append(p.passthroughs, passthrough)
		}
	}
	return p
}

func (s *Scope) expandStruct(ref *Ref) projection {
	before := len(s.inputs)
	o := s.operand(ref)
	if !vague(o.typ) && o.typ.Kind != schema.Struct {
		s.op.wrongType(o.culprit, o.place(), "AnalysisException", fmt.Sprintf("%s expands %s, which is not a struct", s.op.subject(), o.describe()))
	}
	defer func(all []*Value) { s.inputs = all }(s.inputs)
	s.inputs = slices.Clip(s.inputs[before:])
	return s.spread(o.typ)
}

// Extend keeps all columns and adds those of the expressions, under a
// qualifier: LATERAL VIEW.
func (op *Op) Extend(f *Frame, qualifier []string, exprs ...Expr) *Frame {
	s := op.scope(f, lineage.UseValue)
	p := s.projectAll(exprs)
	out := op.derive(f)
	out.attrs = out.attrs.appended(requalified(p.attrs, qualifier)...)
	out.passthroughs = mergePassthroughs(out.passthroughs, passthroughsAs(p.passthroughs, qualifier))
	return s.finish(out)
}

// WithColumn adds a column, or replaces every one of that name in any case.
func (op *Op) WithColumn(f *Frame, name string, x Expr) *Frame { return op.WithColumns(f, As(x, name)) }

// WithColumns takes an Alias for each column, or an Unknown where the name
// cannot be read.
func (op *Op) WithColumns(f *Frame, columns ...Expr) *Frame {
	s := op.scope(f, lineage.UseValue)
	p := s.projectAll(columns)
	out := op.derive(f)
	out.passthroughs = mergePassthroughs(out.passthroughs, p.passthroughs)
	for _, attr := range p.attrs {
		out.put(attr, op.exactCase())
	}
	return s.finish(out)
}

// put is withColumn on a frame that is still being made.
func (f *Frame) put(attr *Attr, exactCase bool) {
	if positions := f.attrs.find(attr.Name, exactCase); len(positions) > 0 {
		f.attrs = f.attrs.replaced(positions, func(*Attr) *Attr { return attr })
	} else {
		f.attrs = f.attrs.appended(attr)
	}
}
