package sql

import (
	"fmt"

	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// binding is a common table expression in scope.
type binding struct {
	name  string
	frame *frame.Frame
	next  *binding
	// read says that a query has named it.
	read bool
}

// bind evaluates common table expressions, which stay in scope until the result
// is called.
func (r *run) bind(ctes []cte, recursive bool) func() {
	old := r.ctes
	for _, c := range ctes {
		union, ok := c.query.body.(*setOperation)
		if !ok || !recursive && !r.foreign {
			c.bind(r, c.query)
			continue
		}
		// A recursive reference has the columns of the first branch.
		c.bind(r, &query{with: c.query.with, body: union.sides[0]})
		anchor := r.ctes
		if op := c.bind(r, c.query); anchor.read && len(union.sides) == 2 && !r.foreign {
			requireAnchorTypes(op, anchor, r.ctes.frame)
		}
	}
	return func() { r.ctes = old }
}

// bind puts a query's result in scope under the expression's name.
func (c cte) bind(r *run, q *query) *frame.Op {
	op, result := q.evaluate(r)
	r.side = append(r.side, result)
	if c.columns != nil {
		result = op.ToDF(result, c.columns...)
	}
	r.ctes = &binding{name: c.name, frame: result, next: r.ctes}
	return op
}

// requireAnchorTypes fails a recursion that widens a column of its first branch:
//
//	WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1L FROM r)
func requireAnchorTypes(op *frame.Op, anchor *binding, all *frame.Frame) {
	if anchor.frame.Open() || anchor.frame.Len() != all.Len() {
		return
	}
	for i, first := range anchor.frame.Attrs() {
		was, now := first.Type, all.Attrs()[i].Type
		if was.Known() && now.Known() && (was.Kind != now.Kind || was.Kind == schema.Decimal && !was.Equal(now)) {
			op.Report(lineage.Finding{
				Rule: rule.WrongType, Column: first.Name, Raises: "SparkException CANNOT_MERGE_INCOMPATIBLE_DATA_TYPE",
				Message: fmt.Sprintf("%s starts %s.%s as %s, and its recursion makes it %s", op.Subject, anchor.name, first.Name, was, now),
				Hint:    "cast the column to one type in both branches",
			})
		}
	}
}
