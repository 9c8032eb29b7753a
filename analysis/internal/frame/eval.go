package frame

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// operand is an evaluated expression, with the column to blame for its type.
type operand struct {
	expr    Expr
	typ     schema.Type
	culprit *Value
}

func (s *Scope) operand(x Expr) operand {
	before := len(s.inputs)
	result := operand{expr: x, typ: x.eval(s)}
	if len(s.inputs) > before {
		result.culprit = s.inputs[before]
	}
	return result
}

// place is where the operand's first name is written, if it is one.
func (o operand) place() span.Span {
	if order, ok := o.expr.(*Order); ok {
		o.expr = order.X
	}
	if ref, ok := o.expr.(*Ref); ok {
		return ref.Parts[len(ref.Parts)-1].At
	}
	return span.Span{}
}

// describe names the operand and its type for a message.
func (o operand) describe() string { return fmt.Sprintf("%q (%s)", AutoName(o.expr), o.typ) }

// evalAs evaluates expressions for another use than the scope's own.
func (s *Scope) evalAs(use lineage.Use, exprs []Expr) {
	defer func(old lineage.Use) { s.use = old }(s.use)
	s.use = use
	for _, x := range exprs {
		x.eval(s)
	}
}

// condition evaluates an expression that must be true or false.
func (s *Scope) condition(x Expr, raises string) {
	if o := s.operand(x); !vague(o.typ) && o.typ.Kind != schema.Boolean {
		s.op.wrongType(o.culprit, o.place(), raises, fmt.Sprintf("%s needs a boolean condition, and gets %s", s.op.subject(), o.describe()))
	}
}

func (x *Ref) eval(s *Scope) schema.Type {
	_, typ := s.resolve(x)
	return typ
}

func (x *Star) eval(s *Scope) schema.Type {
	s.starOperands(x)
	return schema.Type{}
}

// starOperands expands a star among a function's arguments.
func (s *Scope) starOperands(x *Star) (operands []operand, open bool) {
	expansion := s.expand(x)
	for _, attr := range expansion.attrs {
		s.op.carry(attr, s.use)
		s.inputs = append(s.inputs, attr.Value)
		operands = append(operands, operand{Exactly(Name{Text: attr.Name}), attr.Type, attr.Value})
	}
	return operands, slices.ContainsFunc(expansion.passthroughs, func(passthrough passthrough) bool { return passthrough.open != nil })
}

func (x *Literal) eval(s *Scope) schema.Type {
	if x.After != nil && !slices.Contains(s.op.after, x.After) {
		s.op.after = append(s.op.after, x.After)
	}
	s.noteConstant(x.Text)
	return x.Type
}

func (x *Alias) eval(s *Scope) schema.Type { return x.X.eval(s) }

func (x *Order) eval(s *Scope) schema.Type { return x.X.eval(s) }

func (x *Cast) eval(s *Scope) schema.Type {
	o := s.operand(x.X)
	fits := castable(o.typ, x.To, x.Try || s.op.Settings().ANSI)
	if x.Store {
		// Structs are reconciled by their fields' names.
		fits = storable(o.typ, x.To) || nested(o.typ) && o.typ.Kind == x.To.Kind
	}
	if !x.Store && len(x.To.Fields)+len(x.To.Element().Fields) > 0 {
		s.op.TakesFieldsInOrder(o.culprit, o.typ)
	}
	if !fits {
		s.op.wrongType(o.culprit, o.place(), raisesMismatch, fmt.Sprintf("%s cannot cast %s to %s", s.op.subject(), o.describe(), x.To))
	}
	return x.To
}

func (x *Case) eval(s *Scope) schema.Type {
	var results []operand
	for _, branch := range x.Branches {
		s.condition(branch.If, raisesMismatch)
		results = append(results, s.operand(branch.Then))
	}
	if x.Else != nil {
		results = append(results, s.operand(x.Else))
	}
	return s.common("CASE", results)
}

// common returns the type that all operands can take, and reports if none.
func (s *Scope) common(what string, operands []operand) schema.Type {
	typ := schema.Of(schema.Null)
	for i, o := range operands {
		wider, ok := widen(typ, o.typ, s.op.Settings())
		if !ok {
			s.mismatch(what, operands[i-1], o)
			return schema.Type{}
		}
		if typ = wider; i > 0 {
			s.op.pairTypes(operands[i-1], o)
		}
	}
	s.op.uniteWithText(operands, typ)
	return orPartial(typ, operands)
}

func (s *Scope) mismatch(what string, a, b operand) {
	blamed := a
	if a.culprit == nil {
		blamed = b
	}
	s.op.wrongType(blamed.culprit, blamed.place(), raisesMismatch,
		fmt.Sprintf("%s applies %s to %s and %s, which do not go together", s.op.subject(), what, a.describe(), b.describe()))
}

func (x *Field) eval(s *Scope) schema.Type {
	o := s.operand(x.X)
	return s.takePart(x.X, o.culprit, x.Name.Text, s.op.field(o.typ, x.Name, AutoName(x.X), o.culprit))
}

func (x *Index) eval(s *Scope) schema.Type {
	o := s.operand(x.X)
	index := s.operand(x.Key)
	if key, ok := x.Key.(*Literal); ok && index.typ.Kind == schema.String && (o.typ.Kind != schema.Array || strings.Trim(key.Text, "0123456789") != "") {
		return s.takePart(x.X, o.culprit, key.Text, s.op.field(o.typ, Name{Text: key.Text}, AutoName(x.X), o.culprit))
	}
	if keyType(o.typ).Kind == schema.String {
		s.op.goesByValues(index, "searches a map's keys, which are text, for")
	}
	if atomic(o.typ) || o.typ.Kind == schema.Vector || o.typ.Kind == schema.Struct && index.typ.Numeric() {
		s.op.wrongType(o.culprit, o.place(), "AnalysisException INVALID_EXTRACT_BASE_FIELD_TYPE",
			fmt.Sprintf("%s takes an element of %s, which has none", s.op.subject(), o.describe()))
	}
	return s.takePart(x.X, o.culprit, "", elementOf(o.typ))
}

func (x *Window) eval(s *Scope) schema.Type {
	defer s.summing()()
	typ := x.X.eval(s)
	defer func(old lineage.Use) { s.use = old }(s.use)
	s.use = lineage.UseWindow
	for i, key := range slices.Concat(x.PartitionBy, x.OrderBy) {
		o := s.operand(key)
		if i >= len(x.PartitionBy) || s.op.Settings().Major >= 4 {
			s.op.requireOrder(o)
		}
		if x.Range && i >= len(x.PartitionBy) && !vague(o.typ) && !o.typ.Numeric() && o.typ.Kind != schema.Date {
			s.op.wrongType(o.culprit, o.place(), raisesMismatch, fmt.Sprintf("%s takes a range of numbers over %s", s.op.subject(), o.describe()))
		}
	}
	return typ
}

func (x *Lambda) eval(s *Scope) schema.Type { return x.apply(s, nil) }

// apply evaluates the body with the parameters' types, as far as they are given.
func (x *Lambda) apply(s *Scope, types []schema.Type) schema.Type {
	defer func(old []*Attr) { s.locals = old }(s.locals)
	for i, param := range x.Params {
		local := &Attr{Name: param, Value: &Value{}}
		if i < len(types) {
			local.Type = types[i]
		}
		s.locals = append(s.locals, local)
	}
	return x.Body.eval(s)
}

func (x *UDF) eval(s *Scope) schema.Type {
	defer s.summing()()
	args := make([]Argument, len(x.Args))
	for i, arg := range x.Args {
		taken := len(s.parts)
		o := s.operand(arg)
		args[i] = Argument{AutoName(arg), o.typ, o.culprit}
		if _, isColumn := arg.(*Ref); isColumn && o.culprit != nil && x.Body != nil {
			// Body says what another type of the column means.
			s.parts = append(s.parts[:taken], lineage.Column{From: o.culprit.From})
		}
	}
	if s.ordered = true; x.Body != nil {
		x.Body(s.op, args)
	}
	return x.Returns
}

func (x *Subquery) eval(s *Scope) schema.Type {
	if s.op.rec.RunQuery == nil {
		return (&Unknown{Reason: "it holds a subquery", At: x.Query.At()}).eval(s)
	}
	result := s.op.rec.RunQuery(x.Query, s)
	s.subqueries = append(s.subqueries, result)
	s.op.Follow(result.Step.ID)
	if x.Exists {
		return schema.Of(schema.Boolean)
	}
	if x.Width > 0 && x.Width != result.Len() && !result.Open() && !s.op.Settings().Foreign {
		s.op.Report(lineage.Finding{
			Rule: rule.ColumnCount, At: x.Query.At(), Raises: "AnalysisException INVALID_SUBQUERY_EXPRESSION",
			Message: fmt.Sprintf("%s gets %s from a subquery, and needs %d", s.op.subject(), words.Count(result.Len(), "column"), x.Width),
			Hint:    "select the subquery's columns by name",
		})
	}
	if x.Width > 0 && result.Open() {
		s.op.Pair(lineage.ByPosition, result, nil)
	}
	for _, attr := range result.Attrs() {
		s.op.carry(attr, s.use)
		s.inputs = append(s.inputs, attr.Value)
	}
	switch {
	case result.Open() || result.Len() != x.Width || x.Width == 0:
		return schema.Type{}
	case x.Width > 1:
		return schema.StructOf(result.Schema())
	}
	return result.Attrs()[0].Type
}

func (x *Unknown) eval(s *Scope) schema.Type {
	s.evalAs(s.use, x.Args)
	if s.op.Depends(x); !x.OtherColumns {
		s.exposeAll()
	}
	return schema.Type{}
}

// finish makes the results of the scope's subqueries parents of out.
func (s *Scope) finish(out *Frame) *Frame {
	out.Parents = append(slices.Clip(out.Parents), s.subqueries...)
	return out
}
