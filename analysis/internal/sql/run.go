package sql

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

// SubqueryParam names the parameter that gives a subquery's steps its name in
// a policy, such as Q2.
const SubqueryParam = "subquery"

// run is the evaluation of one statement.
type run struct {
	session *Session
	// id begins the ids of its steps, and subject names them in messages.
	id, subject string
	at          span.Span
	// only, if set, is the one step that does all the work.
	only *frame.Op
	// local looks a name up before the session does.
	local func(id string) *entry
	// mayMeanRival, if set, reports whether the statement fits another definition of a table in a way that it does not fit this one.
	mayMeanRival func(*entry) bool
	// firstSubquery is the Q number of its first subquery, or 0 if they have none.
	firstSubquery int

	variables variables
	foreign   bool

	ctes     *binding
	outer    *frame.Scope
	subquery int
	done     map[*subquery]*frame.Frame
	// side are the results that count although the last may not lead to them:
	// Spark analyses a common table expression that nothing reads.
	side []*frame.Frame
	// made are the statement's other products: a view, or the first of several inserts.
	made []*frame.Frame
}

func (s *Session) newRun(id, subject string) *run {
	return &run{session: s, id: id, subject: subject, variables: s.variables}
}

func (r *run) execute(s *statement) *frame.Frame {
	defer r.enter()()
	if !s.at.IsZero() {
		r.at = s.at
	}
	result := s.command.execute(r)
	if result != nil {
		result = result.After(r.side...)
	}
	return result
}

// enter has expressions find this run's subqueries, variables and dialect, until
// the result is called.
func (r *run) enter() func() {
	rec := r.session.rec
	query, variables, foreign := rec.RunQuery, rec.Variables, rec.Settings.Foreign
	rec.RunQuery, rec.Variables, rec.Settings.Foreign = r.runSubquery, r.variables, r.foreign
	return func() { rec.RunQuery, rec.Variables, rec.Settings.Foreign = query, variables, foreign }
}

func (r *run) runSubquery(q frame.Query, outer *frame.Scope) *frame.Frame {
	sub := q.(*subquery)
	if result := r.done[sub]; result != nil {
		return result
	}
	defer r.enter()()
	defer func(outer *frame.Scope, number int) { r.outer, r.subquery = outer, number }(r.outer, r.subquery)
	r.outer, r.subquery = outer, sub.number
	op, result := sub.query.evaluate(r)
	if !sub.exists && r.only == nil {
		result = op.Own(result)
	}
	if r.done == nil {
		r.done = map[*subquery]*frame.Frame{}
	}
	r.done[sub] = result
	return result
}

// operations says what the steps of each kind do.
var operations = map[string]lineage.Operation{
	"select": lineage.OpQuery, "insert": lineage.OpInsert, "update": lineage.OpModify, "delete": lineage.OpModify, "merge": lineage.OpModify,
	"union": lineage.OpUnion, "intersect": lineage.OpCompareRows, "except": lineage.OpCompareRows, "minus": lineage.OpCompareRows,
	"sql": lineage.OpUnreadQuery,
}

func (r *run) begin(p part, kind string) *frame.Op {
	if r.only != nil {
		op := r.only.Nested()
		op.Outer = r.outer
		return op
	}
	op := r.session.rec.Begin(r.id+"."+strconv.Itoa(p.step), kind, operations[kind], cmp.Or(p.at, r.at))
	op.Outer, op.Subject = r.outer, cmp.Or(r.subject, strings.ToUpper(kind))
	if r.subquery > 0 && r.firstSubquery > 0 {
		op.Step.Params = []lineage.Param{{Name: SubqueryParam, Value: queryName(r.firstSubquery + r.subquery - 1)}}
	}
	return op
}

func queryName(number int) string { return "Q" + strconv.Itoa(number) }

func (r *run) finish(op *frame.Op) {
	if r.only == nil {
		op.Finish()
	}
}

func (q *query) evaluate(r *run) (*frame.Op, *frame.Frame) {
	defer r.bind(q.with, q.recursive)()
	op, result := q.body.evaluate(r)
	if len(q.order) > 0 {
		result = op.SortQuery(result, q.order...)
	}
	for _, hole := range q.holes {
		op.BlindSpot(holeReason, hole)
	}
	r.finish(op)
	return op, result
}

func (b *selectBlock) evaluate(r *run) (*frame.Op, *frame.Frame) {
	op := r.begin(b.part, "select")
	var f *frame.Frame
	if b.from != nil {
		f = b.from.open(r, op)
	} else {
		f = op.Create(nil, false)
	}
	for _, hole := range b.holes {
		f = op.Opaque(f, holeReason, hole)
	}
	if b.where != nil {
		f = op.Filter(f, b.where)
	}
	if b.picks != nil {
		f = op.Use(f, lineage.UseGroup, b.picks...)
	}
	if b.grouped {
		f = op.Summarize(f, b.keys, b.items)
	} else {
		f = op.Select(f, b.items...)
	}
	for _, condition := range [...]frame.Expr{b.having, b.qualify} {
		if condition != nil {
			f = op.Filter(f, condition)
		}
	}
	if keys := slices.Concat(b.distinctOn, b.partitionKeys); keys != nil {
		f = op.Sort(f, keys...)
	}
	if b.distinct {
		f = op.Distinct(f, slices.ContainsFunc(b.items, isStar))
	}
	if b.script != nil {
		f = op.Create(b.script.columns, false, f)
	}
	r.finish(op)
	return op, f
}

func (s *setOperation) evaluate(r *run) (*frame.Op, *frame.Frame) {
	sides := make([]*frame.Frame, len(s.sides))
	for i, side := range s.sides {
		_, sides[i] = side.evaluate(r)
	}
	op := r.begin(s.part, s.kind)
	result := sides[0]
	for _, side := range sides[1:] {
		if s.byName {
			result = op.UnionByName(result, side, true)
		} else {
			result = op.Union(result, side)
		}
	}
	if !s.all || s.kind != "union" {
		result = op.Distinct(result, false)
	}
	return op, result
}

func (v *values) evaluate(r *run) (*frame.Op, *frame.Frame) {
	op := r.begin(v.part, "values")
	items := make([]frame.Expr, len(v.rows[0]))
	for i, first := range v.rows[0] {
		var column []frame.Expr
		for _, row := range v.rows {
			if i < len(row) {
				column = append(column, row[i])
			}
		}
		name := fmt.Sprint("col", i+1)
		if alias, named := first.(*frame.Alias); named {
			name = alias.Names[0]
		}
		items[i] = frame.As(frame.Fn("coalesce", column...), name)
	}
	result := op.Select(op.Create(nil, false), items...)
	r.finish(op)
	return op, result
}
