package sql

import (
	"slices"

	"faultline/analysis/internal/frame"
)

// prefixed is a WITH or FROM clause before statements that change tables.
type prefixed struct {
	with      []cte
	recursive bool
	commands  []command
}

type insert struct {
	part
	table tableName
	// columns is the list after the table's name, if there is one.
	columns []frame.Name
	// static are the partition columns that are given a constant.
	static []frame.Name
	byName bool
	query  *query
	// after are the expressions on the table in REPLACE WHERE and RETURNING.
	after []frame.Expr
	// directory is set by INSERT OVERWRITE DIRECTORY, in place of the table.
	directory string
}

// modification is an UPDATE, a DELETE or a MERGE.
type modification struct {
	part
	kind   string
	target relation
	table  tableName
	// others are the further tables of FROM or USING.
	others  relation
	on      frame.Expr
	actions []action
	// evolves says that the target takes on the source's columns.
	evolves bool
}

// action is an UPDATE's or a DELETE's whole work, or one WHEN of a MERGE.
type action struct {
	sees      visibility
	condition frame.Expr
	// columns of the target receive the values, pair by pair.
	columns, values []frame.Expr
	// reads are the other expressions: ORDER BY, RETURNING.
	reads []frame.Expr
	// all is SET * or INSERT *: every column of the target, by name.
	all bool
}

// visibility says whose columns an action of a MERGE can name.
type visibility int

const (
	bothSides visibility = iota
	sourceOnly
	targetOnly
)

// modification parses a statement that changes rows, or returns nil.
func (p *parser) modification() command {
	switch p.key() {
	case "insert", "replace", "upsert":
		return p.insert(nil)
	case "update":
		return p.update()
	case "delete":
		return p.delete()
	case "merge":
		return p.merge()
	}
	return nil
}

// insert parses an INSERT; from is the clause of Hive's FROM t INSERT … SELECT.
func (p *parser) insert(from relation) *insert {
	in := &insert{part: p.newPart()}
	p.next()
	if p.accept("or") {
		p.next()
	}
	for p.acceptAny("ignore", "into", "overwrite", "table", "once") {
	}
	if p.accept("local", "directory") || isString(p.ahead(1)) && p.accept("directory") {
		for in.directory = p.spelt(p.stringValue); !p.done() && !queryStarts[p.key()] && !p.startsQuery(); {
			p.skip()
		}
	} else {
		in.table = p.tableName()
		p.insertClauses(in)
	}
	switch {
	case from != nil:
		in.query = &query{at: in.at, body: p.selectBlock(from)}
		p.queryTail(in.query)
	case p.accept("default", "values"):
	default:
		in.query = p.query()
	}
	if p.sees("on", "conflict") || p.sees("on", "duplicate") {
		in.after = append(in.after, p.conflictColumns()...)
	}
	in.after = append(in.after, p.returning()...)
	return in
}

func (p *parser) insertClauses(in *insert) {
	for {
		switch {
		case p.accept("partition"):
			enclosed(p, func() bool {
				if name := p.name(); p.accept("=") {
					in.static = append(in.static, name)
					p.expr()
				}
				return true
			})
		case p.accept("if", "not", "exists"):
		case p.accept("by", "name"):
			in.byName = true
		case p.accept("replace", "where"):
			in.after = append(in.after, p.expr())
		case p.sees("(") && !p.startsQuery():
			in.columns = enclosed(p, p.name)
		default:
			return
		}
	}
}

// conflictColumns reads the columns that ON CONFLICT or ON DUPLICATE KEY names
// as its key and as targets. Their new values come from the inserted row.
func (p *parser) conflictColumns() (columns []frame.Expr) {
	if p.accept("on", "conflict") && p.sees("(") {
		columns = enclosed(p, p.expr)
	}
	for !p.done() && !p.sees("returning") {
		if p.acceptAny("update", "set", ",") {
			if p.ahead(1).key == "=" {
				columns = append(columns, p.reference())
			}
		} else {
			p.skip()
		}
	}
	return columns
}

func (p *parser) returning() []frame.Expr {
	if !p.accept("returning") {
		return nil
	}
	return list(p, p.selectItem)
}

// beginModification parses the verb, any noise words after it, and the target.
func (p *parser) beginModification(noise ...string) *modification {
	m := &modification{part: p.newPart(), kind: p.next().key}
	for p.acceptAny(noise...) {
	}
	start := p.at
	m.table = p.tableName()
	if p.err == nil {
		p.at = start
	}
	m.target = p.fromList()
	return m
}

func (p *parser) update() command {
	m := p.beginModification("only", "ignore")
	p.expect("set")
	work := p.assignments()
	if p.accept("from") {
		m.others = p.fromList()
	}
	return p.finishModification(m, work)
}

func (p *parser) delete() command {
	if p.ahead(2).key == "from" && p.ahead(1).key != "from" {
		// MySQL's DELETE a FROM a JOIN b names the target twice.
		p.tokens[p.at+1].key = "only"
	}
	m := p.beginModification("from", "only")
	if p.accept("using") {
		m.others = p.fromList()
	}
	return p.finishModification(m, action{})
}

func (p *parser) finishModification(m *modification, work action) command {
	if p.accept("where") {
		work.condition = p.expr()
	}
	var tail query
	p.queryTail(&tail)
	for _, hole := range tail.holes {
		work.reads = append(work.reads, &frame.Unknown{Reason: holeReason, At: hole})
	}
	work.reads = slices.Concat(work.reads, tail.order, p.returning())
	m.actions = []action{work}
	return m
}

func (p *parser) assignments() (work action) {
	if p.accept("*") {
		return action{all: true}
	}
	for more := true; more; more = p.accept(",") {
		columns := oneOrEnclosed(p, p.reference)
		if !p.accept("==") {
			p.expect("=")
		}
		value := p.valueOrDefault()
		if len(columns) > 1 {
			// (a, b) = (SELECT …) gives no column a type of its own.
			if row, ok := value.(*frame.Subquery); ok {
				row.Width = len(columns)
			}
			work.reads, value = append(work.reads, value), parameter
		}
		for _, column := range columns {
			work.columns, work.values = append(work.columns, column), append(work.values, value)
		}
	}
	return work
}

func (p *parser) merge() command {
	evolves := p.ahead(1).key == "with"
	m := p.beginModification("with", "schema", "evolution", "into")
	m.evolves = evolves
	p.expect("using")
	m.others = p.relation()
	p.expect("on")
	m.on = p.expr()
	for p.accept("when") {
		m.actions = append(m.actions, p.mergeAction())
	}
	return m
}

func (p *parser) mergeAction() (work action) {
	sees := bothSides
	if p.accept("not") {
		sees = sourceOnly
	}
	if p.expect("matched"); p.accept("by", "source") {
		sees = targetOnly
	}
	p.accept("by", "target")
	var condition frame.Expr
	if p.accept("and") {
		condition = p.expr()
	}
	p.expect("then")
	switch {
	case p.accept("update", "set"):
		work = p.assignments()
	case p.accept("insert", "*"):
		work.all = true
	case p.accept("insert"):
		if p.sees("(") {
			work.columns = enclosed(p, p.reference)
		}
		p.expect("values")
		work.values = enclosed(p, p.valueOrDefault)
	case !p.accept("do", "nothing"):
		p.expect("delete")
	}
	work.sees, work.condition = sees, condition
	return work
}
