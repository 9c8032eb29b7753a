package sql

import (
	"slices"
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lazy"
	"faultline/analysis/lineage"
)

// maintenance is a statement that leaves a table's columns as they are, and names some:
//
//	ANALYZE TABLE t COMPUTE STATISTICS FOR COLUMNS a, b
//	OPTIMIZE t WHERE day = '2024-01-01' ZORDER BY (a)
//	COMMENT ON COLUMN t.a IS 'in euros'
//	ALTER TABLE t ADD CONSTRAINT positive CHECK (a > 0)
type maintenance struct {
	part
	kind    string
	table   tableName
	columns []frame.Expr
	// conditions pick rows, or are asked of all.
	conditions []frame.Expr
}

// skipped is a statement that is not read, and may use columns all the same, such as CALL.
type skipped struct {
	part
	kind     string
	exposure lineage.Exposure
}

var (
	maintenanceWords = words.Of("analyze optimize reorg comment truncate show describe desc")
	skippedWords     = words.Of("call cluster compute convert export import load")
	anyName          = lazy.Pattern("[\\w.`]+")
)

// maintenance parses one that names columns. One that names none is inert.
func (p *parser) maintenance() command {
	start, steps := p.at, p.steps
	m := &maintenance{part: p.newPart(), kind: p.next().key}
	switch {
	case m.kind == "comment", p.accept("tag"):
		p.commentedColumn(m)
	case m.kind == "show" && !p.accept("partitions"):
	case m.kind == "describe" || m.kind == "desc":
		p.describedColumn(m)
	default:
		_ = p.accept("bloomfilter", "index", "on")
		if p.accept("table"); isName(p.peek()) {
			m.table = p.tableName()
			p.maintainedColumns(m)
		}
	}
	if p.err != nil && !listingWords[m.kind] && m.kind != "truncate" {
		p.err, p.at = nil, start
		return p.skipped()
	}
	if p.at = len(p.tokens); p.err != nil || m.namesNothing() {
		p.err, p.steps = nil, steps
		return &inert{listing: listingWords[m.kind]}
	}
	return m
}

func (m *maintenance) namesNothing() bool { return len(m.columns)+len(m.conditions) == 0 }

func (p *parser) commentedColumn(m *maintenance) {
	if !p.accept("on", "column") {
		return
	}
	path := []frame.Name{p.name()}
	for p.accept(".") {
		path = append(path, p.name())
	}
	if last := len(path) - 1; last > 0 {
		m.table.at, m.columns = path[0].At, []frame.Expr{frame.Exactly(path[last])}
		for _, name := range path[:last] {
			m.table.parts, m.table.unknown = append(m.table.parts, name.Text), m.table.unknown || hasHole(name.Text)
		}
	}
}

// describedColumn parses DESCRIBE db.t a. With no sign of a table, it may be DESCRIBE HISTORY t or the like.
func (p *parser) describedColumn(m *maintenance) {
	explicit := p.accept("table")
	if explicit = p.acceptAny("extended", "formatted") || explicit; !explicit && p.ahead(1).key != "." {
		return
	}
	if m.table = p.tableName(); p.accept("partition") {
		m.columns = p.leadingNames()
	}
	if !p.sees("as") {
		m.columns = append(m.columns, p.leadingName()...)
	}
}

// maintainedColumns goes through the clauses after a table's name, those of ALTER TABLE too.
func (p *parser) maintainedColumns(m *maintenance) {
	for !p.done() {
		switch {
		case p.accept("where"), p.ahead(1).key == "(" && p.accept("check"):
			m.conditions = append(m.conditions, p.expr())
		case p.accept("cluster", "by", "none"), p.accept("cluster", "by", "auto"):
		case m.kind == "create" && p.accept("for", "columns"), p.ahead(1).key == "(" && p.acceptAny("partition", "on", "key"):
			m.columns = append(m.columns, p.leadingNames()...)
		case p.accept("for", "columns") && !p.done(), p.accept("zorder", "by"), p.accept("cluster", "by"), p.accept("add", "partition", "field"):
			m.columns = append(m.columns, listOrEnclosed(p, p.partitioning)...)
		case p.accept("ordered", "by"):
			m.columns = append(m.columns, slices.Concat(listOrEnclosed(p, p.leadingItem)...)...)
		case p.accept("after"), p.acceptAny("alter", "change") && p.columnKeyword():
			m.columns = append(m.columns, p.leadingName()...)
		default:
			p.skip()
		}
	}
}

// partitioning parses a column, or a transform such as bucket(4, id), which only Iceberg knows.
func (p *parser) partitioning() frame.Expr {
	x := p.expr()
	if call, ok := x.(*frame.Call); ok {
		return &frame.UDF{Args: call.Args}
	}
	return x
}

// leadingNames parses the columns in (day = '2024-01-01', hour).
func (p *parser) leadingNames() []frame.Expr { return slices.Concat(enclosed(p, p.leadingItem)...) }

func (p *parser) leadingItem() []frame.Expr {
	defer p.skipItem()
	return p.leadingName()
}

// leadingName takes a column's name, if one comes next and is known.
func (p *parser) leadingName() []frame.Expr {
	if !isName(p.peek()) || p.peek().kind == holeToken || p.ahead(1).key == "(" {
		return nil
	}
	if name := p.name(); !hasHole(name.Text) {
		return []frame.Expr{frame.Exactly(name)}
	}
	return nil
}

func (m *maintenance) execute(r *run) *frame.Frame {
	op := r.begin(m.part, m.kind)
	defer r.finish(op)
	rows := r.table(op, m.table, m.table.parts)
	for _, condition := range m.conditions {
		rows = op.Filter(rows, condition)
	}
	if rows = op.Select(op.Use(rows, lineage.UseGroup, m.columns...)); listingWords[m.kind] {
		return op.Create(nil, true, rows)
	}
	return rows
}

// skipped passes the rest of a statement. Any name in it may be a table's, even within quotes.
func (p *parser) skipped() command {
	s := &skipped{part: p.newPart(), kind: p.key()}
	text := strings.ToLower(p.text.Value[p.peek().start:p.tokens[len(p.tokens)-1].end])
	s.exposure.Tables = anyName().FindAllString(strings.ReplaceAll(text, "`", ""), -1)[1:]
	// The procedures of Iceberg and Hudi are told their table. One of the user's own may use any.
	s.exposure.AnyTable = s.kind == "call" && !strings.Contains(text, "system.") && !strings.Contains(text, "table")
	p.at = len(p.tokens)
	return s
}

func (s *skipped) execute(r *run) *frame.Frame {
	op := r.begin(s.part, s.kind)
	op.Step.Role, op.Step.Op, op.Step.Exposure = lineage.Escape, lineage.OpUnreadQuery, new(s.exposure)
	return op.Create(nil, true)
}
