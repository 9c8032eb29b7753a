package frame

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog/evidence"
	"faultline/analysis/lineage"
)

// A name that a frame is not known to have is asked of its open passthroughs. That is
// recorded as a need, and the evidence of all jobs says which passthrough has the column.

// around is what the queries around a correlated subquery offer for a name.
type around struct {
	passthroughs []passthrough
	known        *Attr
}

// askOpen takes a column from those open passthroughs that could have it.
func (op *Op) askOpen(f *Frame, qualifier []Name, name string, outer around) *Attr {
	inner := op.suppliers(f, qualifier, name)
	if len(inner) == 0 {
		return nil
	}
	if inner = op.stillPossible(inner, name); len(inner) == 0 {
		return nil
	}
	need := evidence.Need{Column: name, Sources: sourcesOf(inner, nil), Exclusive: true, Step: op.Step.ID, At: op.Step.At}
	need.Outer = sourcesOf(outer.passthroughs, need.Sources)
	var maker *passthrough
	for i, passthrough := range inner {
		// Of several steps the latest counts, unless one has supplied the name before.
		if passthrough.source == "" && (maker == nil || maker.open.values[strings.ToLower(name)] == nil) {
			maker = &inner[i]
		}
		need.Exclusive = need.Exclusive && !passthrough.overlaps
	}
	if len(need.Sources) == 0 {
		return &Attr{Name: name, Qualifier: maker.qualifier, Value: maker.open.value(name)}
	}
	need.Elsewhere = maker != nil || outer.known != nil
	need.Choice = op.rec.Evidence.Choose(&need)
	attr := op.chosen(f, need, slices.Concat(inner, outer.passthroughs), maker, outer.known)
	op.rec.note(need, attr.Value)
	return attr
}

// chosen makes the column for a need whose sources have been narrowed.
func (op *Op) chosen(f *Frame, need evidence.Need, passthroughs []passthrough, maker *passthrough, outer *Attr) *Attr {
	name, left := need.Column, need.Choice.Sources
	if need.Choice.Decided {
		from := passthroughs[slices.IndexFunc(passthroughs, func(passthrough passthrough) bool { return passthrough.source == left[0] })]
		return &Attr{Name: name, Qualifier: from.qualifier, Value: from.open.value(name)}
	}
	var attr Attr
	undecided := &lineage.UndecidedNeed{Column: name, Sources: left}
	switch {
	case maker != nil:
		attr, undecided.Step = Attr{Name: name, Qualifier: maker.qualifier, Value: maker.open.value(name)}, maker.node()
	case outer != nil:
		attr = *outer
		if source := sourceOf(outer.Value); source != "" && !slices.Contains(left, source) {
			undecided.Sources = append(slices.Clip(left), source)
		}
	default:
		attr = Attr{Name: name, Value: &Value{ID: op.rec.newID(), From: lineage.Port{Column: name}, asked: true}}
		if f.Step != op.Step {
			attr.From.Node = f.Step.ID
		}
	}
	if len(left) > 0 {
		attr.undecided = undecided
	}
	return &attr
}

func (op *Op) suppliers(f *Frame, qualifier []Name, name string) (passthroughs []passthrough) {
	op.rec.work += len(f.passthroughs) / 4
	for _, passthrough := range f.passthroughs {
		if passthrough.supplies(name) && op.qualifies(passthrough.qualifier, qualifier) {
			passthroughs = append(passthroughs, passthrough)
		}
	}
	return passthroughs
}

// sourcesOf lists the passthroughs' sources, each once, but for some.
func sourcesOf(passthroughs []passthrough, but []string) (sources []string) {
	for _, passthrough := range passthroughs {
		if passthrough.source != "" && !slices.Contains(sources, passthrough.source) && !slices.Contains(but, passthrough.source) {
			sources = append(sources, passthrough.source)
		}
	}
	return sources
}

// stillPossible applies, after a change, what the baseline has shown. Where the step got the
// name from a known column, no other passthrough has it, or it would have been ambiguous.
func (op *Op) stillPossible(passthroughs []passthrough, name string) []passthrough {
	if op.rec.Before == nil {
		return passthroughs
	}
	known, suppliers := formerSuppliers(op.rec.Before.Step(op.Step.ID), name)
	if known == nil || op.rec.guard() == TestsColumns {
		return passthroughs
	}
	gaveIt := func(source string) bool {
		return slices.ContainsFunc(known.Origins, func(origin lineage.Port) bool { return origin.Node == source })
	}
	possible := slices.DeleteFunc(slices.Clone(passthroughs), func(passthrough passthrough) bool {
		// The evidence may show that a source has it, and so may a step that has remade it of that source's own.
		shown := op.rec.Evidence.Has(passthrough.source, name) && !gaveIt(passthrough.source) ||
			slices.Contains(known.Origins, lineage.Port{Node: passthrough.source, Column: name}) && known.From.Node != passthrough.source
		// A file that can no longer be read may still have it.
		was := op.rec.Before.Source(passthrough.source)
		unread := was != nil && !was.Open && len(was.Writers) == 0 && gaveIt(passthrough.source)
		return !passthrough.open.blind && !passthrough.overlaps && !shown && !unread && !slices.Contains(suppliers, passthrough.node())
	})
	if others := slices.DeleteFunc(sourcesOf(passthroughs, nil), gaveIt); len(possible) == 0 && len(others) > 0 && !known.Optional {
		op.rec.Assume(lineage.Assumption{
			At:      known.At,
			Message: fmt.Sprintf("%q is no column of %s, since the name finds another today", name, strings.Join(others, " or ")),
		})
	}
	return possible
}

// formerSuppliers finds a step's read of a known column of this name, and the nodes that it asked
// for the name. The step may be nil.
func formerSuppliers(step *lineage.Step, name string) (known *lineage.Read, suppliers []string) {
	if step == nil {
		return nil, nil
	}
	for i := range step.Reads {
		read := &step.Reads[i]
		if read.Missing || !strings.EqualFold(read.Name, name) {
			continue
		}
		if read.Undecided != nil {
			suppliers = append(suppliers, read.Undecided.Sources...)
		}
		if read.Asked {
			suppliers = append(suppliers, read.From.Node)
		} else {
			known = read
		}
	}
	return known, suppliers
}

// aroundFor looks through the queries around the scope. Only a condition is taken to be
// correlated: a name in a subquery's select list is that of its own tables.
func (s *Scope) aroundFor(use lineage.Use, parts []Name) (outer around) {
	if len(parts) > 1 || use != lineage.UseFilter && use != lineage.UseJoin {
		return outer
	}
	for scope := s.op.Outer; scope != nil && outer.known == nil; scope = scope.op.Outer {
		if outer.known = s.op.findKnown(scope.frame, parts).attr; outer.known == nil {
			outer.passthroughs = append(outer.passthroughs, s.op.suppliers(scope.frame, nil, parts[0].Text)...)
		}
	}
	return outer
}

// Guard says what protects the code that is being evaluated from a missing column.
type Guard int

// The guards.
const (
	Unguarded Guard = iota
	// Catches is a handler that lets the program go on.
	Catches
	// TestsColumns is a condition on columns that are not all known.
	TestsColumns
)

func (r *Recorder) guard() Guard {
	if r.Guard == nil {
		return Unguarded
	}
	return r.Guard()
}

// asking is a need, with the columns that it has given to unguarded code.
type asking struct {
	evidence.Need
	values []*Value
}

// note records a need once, however often it is asked.
func (r *Recorder) note(need evidence.Need, value *Value) {
	key := needKey{strings.ToLower(need.Column), strings.Join(need.Sources, "\x00"), strings.Join(need.Outer, "\x00"), need.Exclusive, need.Elsewhere}
	at, seen := r.noted[key]
	if !seen {
		at, r.noted[key], r.needs = len(r.needs), len(r.needs), append(r.needs, asking{Need: need})
	}
	if values := r.needs[at].values; r.guard() == Unguarded && (len(values) == 0 || values[len(values)-1] != value) {
		r.needs[at].values = append(values, value)
	}
}

type needKey struct {
	column, sources, outer string
	exclusive, elsewhere   bool
}

// Needs are all that was asked of sources without a schema, in the order of asking.
func (r *Recorder) Needs() []evidence.Need {
	needs := make([]evidence.Need, len(r.needs))
	for i, asked := range r.needs {
		needs[i] = asked.Need
		needs[i].Required = slices.ContainsFunc(asked.values, func(value *Value) bool { return value.used })
	}
	return needs
}

// spelling returns the spelling under which a source's column was first asked for.
func (r *Recorder) spelling(source, name string) string {
	key := lineage.Port{Node: source, Column: strings.ToLower(name)}
	if _, seen := r.spellings[key]; !seen {
		r.spellings[key] = name
	}
	return r.spellings[key]
}
