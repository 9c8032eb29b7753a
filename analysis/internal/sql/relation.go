package sql

import (
	"cmp"
	"fmt"
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// lookup finds what a name stands for, and has it evaluated if it is not yet.
func (r *run) lookup(name tableName) *entry {
	var found *entry
	if r.local != nil {
		found = r.local(name.id())
	}
	if found == nil {
		if found = r.session.find(name.id(), r.session.database); found != nil && found.rivalled {
			return nil
		}
	}
	if found != nil {
		found.force()
	}
	return found
}

// table reads a view or a table, whose columns then go by the qualifier.
func (r *run) table(op *frame.Op, name tableName, qualifier []string) *frame.Frame {
	for b := r.ctes; b != nil && len(name.parts) == 1; b = b.next {
		if strings.EqualFold(b.name, name.parts[0]) {
			b.read = true
			return op.Alias(b.frame, qualifier...)
		}
	}
	if name.own {
		return op.Alias(op.Create(nil, true), qualifier...)
	}
	found := r.lookup(name)
	var reason string
	switch files, isPath := name.files(); {
	case isPath:
		return op.Enter(r.read(op, files, name.at), qualifier...)
	case found != nil && found.making && found.table.DefinedAt.IsZero():
		reason = fmt.Sprintf("the view %s is defined in terms of itself", found.key)
	case found != nil && found.view != nil:
		found.checkPresent(op, name)
		return op.Enter(found.view, qualifier...)
	case found != nil:
		table := found.table
		table.Guess = r.guessOf(found, name)
		return op.Enter(r.read(op, table, name.at), qualifier...)
	case name.unknown:
		reason = "a table's name is only known at run time"
		op.Exposure().Tables = append(op.Exposure().Tables, strings.ReplaceAll(name.id(), string(Hole), "${}"))
	case r.session.unnamedViews && len(name.parts) == 1:
		reason = fmt.Sprintf("%s may be a view whose name is only known at run time", name.parts[0])
	case name.id() == "dual":
		return op.Create(nil, false)
	default:
		return op.Enter(r.read(op, Table{Name: name.id(), Guess: name.guess()}, name.at), qualifier...)
	}
	return op.Alias(op.Opaque(nil, reason, name.at), qualifier...)
}

// guessOf says why a definition may not be that of the table which a statement names.
func (r *run) guessOf(found *entry, name tableName) frame.Guess {
	switch file := found.table.DefinedAt.File; {
	case found.older:
		return frame.Guess{Names: found.key + " may be there already, with other columns than IF NOT EXISTS would give it"}
	case file == name.at.File && name.placed && found.table.hive:
		return frame.Guess{Types: "the script may be Hive's or Impala's, which cast where Spark does not"}
	case file == name.at.File || file == "":
		return frame.Guess{}
	case len(found.rivals) > 0 && (r.mayMeanRival == nil || r.mayMeanRival(found)):
		return frame.Wholly("several files define " + found.key)
	case found.foreign && r.local == nil:
		return frame.Wholly(found.key + " may be another table than the one that " + file + " defines for another database")
	case (name.placed || found.placed) && (found.table.Written != nil || found.table.hive):
		return frame.Wholly(found.key + " may lie in another database than the one of " + file)
	case found.placed, r.local == nil && strings.Contains(name.id(), ".") != strings.Contains(found.key, "."):
		return frame.Guess{Names: name.id() + " may be another table than the one that " + file + " defines"}
	}
	return name.guess()
}

func (n tableName) guess() frame.Guess {
	if !n.placed {
		return frame.Guess{}
	}
	return frame.Guess{Names: n.id() + " is taken for the table of that name, whichever database run time puts it in"}
}

// read asks the catalog. A query's step is no mere input, and a file that is
// read by position gets a step of its own.
func (r *run) read(op *frame.Op, table Table, at span.Span) *frame.Frame {
	table.At = cmp.Or(at, op.Step.At)
	if table.Name == "" {
		return r.session.catalog.Read(r.session.rec.Begin(op.Step.ID+"<"+table.Path, table.Format, lineage.OpOther, table.At), table)
	}
	role := op.Step.Role
	f := r.session.catalog.Read(op, table)
	if op.Step.Role == lineage.Input && op.Step.ID != r.id {
		op.Step.Role = role
	}
	return f
}

func (t *tableRelation) open(r *run, op *frame.Op) *frame.Frame {
	if t.alias.name == "" {
		return r.table(op, t.name, t.name.parts)
	}
	f := r.table(op, t.name, []string{t.alias.name})
	if t.alias.columns != nil {
		return t.alias.apply(op, f)
	}
	return f
}

func (a alias) apply(op *frame.Op, f *frame.Frame) *frame.Frame {
	if a.columns != nil {
		f = op.ToDF(f, a.columns...)
	}
	if a.name == "" {
		return op.Alias(f)
	}
	return op.Alias(f, a.name)
}

func (f *fileRelation) open(r *run, op *frame.Op) *frame.Frame {
	rows := r.read(op, f.table, f.at)
	if f.table.partial {
		rows = op.Opaque(op.Select(rows), "the schema that it reads files with is only known at run time", f.at)
	}
	return f.alias.apply(op, rows)
}

func (d *derivedRelation) open(r *run, op *frame.Op) *frame.Frame {
	inner, result := d.query.evaluate(r)
	if d.alias.columns != nil {
		result = inner.ToDF(result, d.alias.columns...)
	}
	return alias{name: d.alias.name}.apply(op, result)
}

func (g *groupRelation) open(r *run, op *frame.Op) *frame.Frame {
	return g.alias.apply(op, g.inner.open(r, op))
}

func (f *functionRelation) open(r *run, op *frame.Op) *frame.Frame {
	none := op.Create(nil, false)
	if result := f.table(r, op, none); result != nil {
		return result
	}
	return f.extend(op, none)
}

// table gives the result of range, or of a function that the project defines,
// whose arguments may name the input's columns. It is nil for any other.
func (f *functionRelation) table(r *run, op *frame.Op, input *frame.Frame) *frame.Frame {
	call, ok := f.call.(*frame.Call)
	if !ok {
		return nil
	}
	if call.Name == "range" {
		return f.alias.apply(op, op.Create([]schema.Column{{Name: "id", Type: schema.Of(schema.Long)}}, false))
	}
	name := tableName{parts: []string{call.Name}, at: call.At}.called()
	if r.lookup(name) == nil {
		return nil
	}
	op.Use(input, lineage.UseValue, call.Args...)
	return (&tableRelation{name, alias{cmp.Or(f.alias.name, call.Name), f.alias.columns}}).open(r, op)
}

// extend adds the columns that the function generates.
func (f *functionRelation) extend(op *frame.Op, input *frame.Frame) *frame.Frame {
	x := f.call
	if f.alias.columns != nil {
		x = &frame.Alias{X: x, Names: f.alias.columns}
	} else if call, ok := x.(*frame.Call); !ok || !frame.IsFunction(call.Name) {
		x = &frame.Unknown{Reason: "the columns of " + frame.AutoName(x) + " are not known", Args: []frame.Expr{x}}
	}
	return op.Extend(input, []string{f.alias.name}, x)
}

func (l *lateralView) open(r *run, op *frame.Op) *frame.Frame {
	return l.extend(op, l.input.open(r, op))
}

func (j *joinRelation) open(r *run, op *frame.Op) *frame.Frame {
	left := j.left.open(r, op)
	if function, ok := j.right.(*functionRelation); ok && j.join.Using == nil {
		if right := function.table(r, op, left); right != nil {
			return op.Join(left, right, j.join)
		}
		return filtered(op, function.extend(op, left), j.join.On)
	}
	outer := r.outer
	if j.lateral {
		r.outer = op.Scope(left)
	}
	right := j.right.open(r, op)
	r.outer = outer
	return op.Join(left, right, j.join)
}

func filtered(op *frame.Op, f *frame.Frame, condition frame.Expr) *frame.Frame {
	if condition == nil {
		return f
	}
	return op.Filter(f, condition)
}

func (p *pivotRelation) open(r *run, op *frame.Op) *frame.Frame {
	input := p.input.open(r, op)
	keys := op.Others(input, append([]frame.Expr{p.column}, p.aggregates...)...)
	result := op.Aggregate(input, frame.Grouping{Keys: keys, Pivot: p.column, Values: p.values, Aliased: p.aliased}, p.aggregates...)
	if input.Open() {
		result = op.Reopen(result)
	}
	return op.Select(result, &frame.Star{})
}

func (u *unpivotRelation) open(r *run, op *frame.Op) *frame.Frame {
	input := u.input.open(r, op)
	rest := &frame.Star{}
	items := []frame.Expr{rest, frame.As(frame.Lit("", schema.String), u.nameColumn)}
	for i, columns := range u.columns {
		items = append(items, frame.As(frame.Fn("greatest", columns...), u.valueColumns[i]))
		for _, column := range columns {
			if ref, ok := column.(*frame.Ref); ok {
				rest.Except = append(rest.Except, ref)
			}
		}
	}
	return op.Alias(op.Select(input, items...))
}
