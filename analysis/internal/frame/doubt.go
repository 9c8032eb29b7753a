package frame

import (
	"slices"
	"strings"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// What a step cannot check, it notes. A comparison of two evaluations can then tell
// whether a change reaches the doubt.

// Exposure gives the step's exposure, which it makes if there is none.
func (op *Op) Exposure() *lineage.Exposure {
	if op.Step.Exposure == nil {
		op.Step.Exposure = &lineage.Exposure{}
	}
	return op.Step.Exposure
}

// Expose notes that code which cannot be followed may use any column of the frame, or of
// the frames that this step has made it from.
func (op *Op) Expose(f *Frame) {
	if f == nil || op.exposed[f] {
		return
	}
	if op.exposed == nil {
		op.exposed = map[*Frame]bool{}
	}
	op.exposed[f] = true
	if f.Len() > 0 || f.Open() {
		op.Exposure().Frames = append(op.Exposure().Frames, schemaOf(f))
	}
	for _, attr := range f.Attrs() {
		attr.markUsed()
	}
	if f.Step == op.Step {
		for _, parent := range f.Parents {
			op.Expose(parent)
		}
	}
}

// ExposeTable notes that a query in another system's dialect reads a table. complete says that all its text is known.
func (op *Op) ExposeTable(table, query string, complete bool) {
	op.Exposure().Tables = append(op.Exposure().Tables, words.Fold(table))
	if complete && !strings.Contains(strings.ReplaceAll(query, "(*)", ""), "*") {
		op.query = words.Fold(query)
	}
}

// QueryMayUse reports whether the query of a step with such a result may use a column of its tables.
func QueryMayUse(s lineage.Shape, column string) bool {
	own, ok := s.(*frameSchema)
	return !ok || own.query == "" || strings.Contains(own.query, words.Fold(column))
}

// exposeAll exposes every frame in which the scope would look for a name.
func (s *Scope) exposeAll() {
	for scope := s; scope != nil; scope = scope.op.Outer {
		for f := scope.frame; f != nil; f = scope.next(f) {
			s.op.Expose(f)
		}
	}
}

// Pair notes two frames that must fit, and of which one is open. right is nil where the code fixes that side.
func (op *Op) Pair(by lineage.Match, left, right *Frame) {
	pairing := lineage.Pairing{By: by, Left: schemaOf(left)}
	if right != nil {
		pairing.Right = schemaOf(right)
	}
	op.Step.Pairings = append(op.Step.Pairings, pairing)
}

// pairTypes notes two values that must go together, if the type of just one is known.
func (op *Op) pairTypes(a, b operand) {
	if !a.typ.Known() {
		a, b = b, a
	}
	if vague(a.typ) || b.typ.Known() || a.culprit == nil || b.culprit == nil || len(a.culprit.Origins) == 0 {
		return
	}
	const most = 64
	if len(op.Step.Pairings) < most {
		op.Step.Pairings = append(op.Step.Pairings, lineage.Pairing{By: lineage.ByType, Left: a.shape(), Right: b.shape()})
	}
}

func (o operand) shape() *frameSchema {
	value := &Value{Type: o.typ, From: o.culprit.From, Origins: o.culprit.Origins}
	return &frameSchema{attrs: listOf([]*Attr{value.asColumn()})}
}

func (attr *Attr) operand() operand { return operand{typ: attr.Type, culprit: attr.Value} }

// storedIn is a table's column as an operand.
func storedIn(table string, column schema.Column) operand {
	port := lineage.Port{Node: table, Column: column.Name}
	return operand{typ: column.Type, culprit: &Value{From: port, Origins: []lineage.Port{port}}}
}

// frameSchema is what stays of a frame.
type frameSchema struct {
	attrs               attrList
	openSources         []string
	open, blind, remade bool
	// lacks are names that an open result is known not to have.
	lacks []string
	// constants, reactions and query are its step's.
	constants Constants
	reactions Reactions
	query     string
}

func schemaOf(f *Frame) *frameSchema {
	if !f.Open() {
		return &frameSchema{attrs: f.attrs}
	}
	return &frameSchema{attrs: f.attrs, openSources: f.OpenSources(), open: true, blind: f.Blind(), remade: slices.ContainsFunc(f.passthroughs, passthrough.isRemade)}
}

func (s *frameSchema) Columns() []lineage.Column { return (&Frame{attrs: s.attrs}).Columns() }

func (s *frameSchema) Open() bool { return s.open }

// IsBlind is Frame.Blind for what stays of a frame.
func IsBlind(s lineage.Shape) bool {
	own, ok := s.(*frameSchema)
	return ok && own.blind
}

// IsRemade reports whether a step has made columns of a frame that are not known, as unread code does, or a renaming of them all.
func IsRemade(s lineage.Shape) bool {
	own, ok := s.(*frameSchema)
	return ok && own.remade
}

// Lacking lists the names that the result of an output or a query is known not to have, although it is open.
func Lacking(s lineage.Shape) []string {
	if own, ok := s.(*frameSchema); ok {
		return own.lacks
	}
	return nil
}

// resultOf is what stays of the frame that leaves a step.
func (op *Op) resultOf(f *Frame) *frameSchema {
	step, result := op.Step, schemaOf(f)
	result.constants, result.reactions, result.query = op.constants, op.reactions, op.query
	if store := f.attrs.store; store != nil {
		store.index, store.indexed = nil, 0 // No name is looked up any more.
	}
	if !result.open || step.Role != lineage.Output && step.Op != lineage.OpQuery {
		return result
	}
	for _, passthrough := range f.passthroughs {
		for _, name := range slices.Concat(passthrough.gone.all(), passthrough.absent.all()) {
			if f.Lacks(name) && !slices.Contains(result.lacks, name) {
				result.lacks = append(result.lacks, name)
			}
		}
	}
	return result
}

// PassedOn lists the sources without a schema whose other columns a frame has.
func PassedOn(s lineage.Shape) []string {
	if own, ok := s.(*frameSchema); ok {
		return own.openSources
	}
	return nil
}

// PassesOn reports whether a frame has all the columns of a source without a schema, but for some that the code names.
func PassesOn(s lineage.Shape, source string) bool {
	own, ok := s.(*frameSchema)
	return ok && slices.Contains(own.openSources, source)
}
