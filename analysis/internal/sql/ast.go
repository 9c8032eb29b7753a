package sql

import (
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// The tree never changes once it is parsed, so evaluations may share it.

// part is a piece of a statement that becomes a step.
type part struct {
	// step numbers it within the statement.
	step int
	at   span.Span
}

func (p *parser) newPart() part {
	p.steps++
	return part{step: p.steps, at: p.place(p.peek())}
}

// rows is a query's body: a SELECT, VALUES, a set operation, or a query in
// parentheses.
type rows interface {
	evaluate(r *run) (*frame.Op, *frame.Frame)
}

type query struct {
	with      []cte
	recursive bool
	body      rows
	// order holds the keys of ORDER BY and its kin.
	order []frame.Expr
	// holes stand where a clause could.
	holes []span.Span
	at    span.Span
}

type cte struct {
	name    string
	columns []string
	query   *query
}

// subquery is a query inside an expression.
type subquery struct {
	query *query
	// number counts it among the statement's subqueries, from 1.
	number int
	exists bool
}

// At implements frame.Query.
func (s *subquery) At() span.Span { return s.query.at }

type selectBlock struct {
	part
	items []frame.Expr
	// from is nil in SELECT 1.
	from                   relation
	where, having, qualify frame.Expr
	// grouped says that it aggregates, with or without keys.
	grouped bool
	keys    []frame.Expr
	// distinct is SELECT DISTINCT.
	distinct bool
	// script is the program that the items are handed to, by SELECT TRANSFORM.
	script *script
	// picks are the keys and conditions of APPLY CHANGES.
	picks []frame.Expr
	// distinctOn are the keys of PostgreSQL's DISTINCT ON.
	distinctOn []frame.Expr
	// partitionKeys are those of a hint such as REPARTITION(4, day).
	partitionKeys []frame.Expr
	holes         []span.Span
}

// script is the USING of SELECT TRANSFORM, with the columns that it gives.
type script struct{ columns []schema.Column }

type setOperation struct {
	part
	kind string
	// all says that it keeps duplicates.
	all, byName bool
	sides       []rows
}

type values struct {
	part
	rows [][]frame.Expr
}

// relation is something in a FROM clause.
type relation interface {
	open(r *run, op *frame.Op) *frame.Frame
}

// tableName is a table's name with its qualifiers, as written.
type tableName struct {
	parts []string
	at    span.Span
	// unknown says that the last part is only known at run time.
	unknown bool
	// own marks dbt's {{ this }}, the table that the statement itself makes.
	own bool
	// placed says that a placeholder for its database is left out of parts.
	placed bool
}

// id is the name as a source's id.
func (n tableName) id() string { return strings.ToLower(strings.Join(n.parts, ".")) }

// files gives those that a name such as delta.`/mnt/orders` stands for.
func (n tableName) files() (Table, bool) {
	if len(n.parts) != 2 || !fileFormats[strings.ToLower(n.parts[0])] || !strings.Contains(n.parts[1], "/") {
		return Table{}, false
	}
	return Table{Format: strings.ToLower(n.parts[0]), Path: n.parts[1]}, true
}

// alias renames a relation, and perhaps its columns.
type alias struct {
	name    string
	columns []string
}

type tableRelation struct {
	name  tableName
	alias alias
}

// fileRelation is csv.`path`.
type fileRelation struct {
	part
	table Table
	alias alias
}

type derivedRelation struct {
	query *query
	alias alias
}

// groupRelation is a join in parentheses, or a pivot, under an alias.
type groupRelation struct {
	inner relation
	alias alias
}

// functionRelation is a call that gives rows, such as range(10).
type functionRelation struct {
	call  frame.Expr
	alias alias
}

type joinRelation struct {
	left, right relation
	join        frame.Join
	// lateral lets the right side see the left's columns.
	lateral bool
}

type lateralView struct {
	input relation
	functionRelation
}

type pivotRelation struct {
	input      relation
	aggregates []frame.Expr
	column     frame.Expr
	values     []string
	aliased    bool
}

type unpivotRelation struct {
	input      relation
	nameColumn string
	// valueColumns[i] takes its values from columns[i].
	valueColumns []string
	columns      [][]frame.Expr
}
