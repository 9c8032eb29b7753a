package sql

import (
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
type maintenance struct {
	part
	kind      string
	table     tableName
	condition frame.Expr
	columns   []frame.Expr
}

// skipped is a statement that is not read, and may use columns all the same, such as CALL.
type skipped struct {
	part
	kind     string
	exposure lineage.Exposure
}

var (
	maintenanceWords = words.Of("analyze optimize reorg comment")
	skippedWords     = words.Of("call cluster compute convert export import load")
	anyName          = lazy.Pattern("[\\w.`]+")
)

// maintenance parses one that names columns. One that names none is inert.
func (p *parser) maintenance() command {
	start, steps := p.at, p.steps
	m := &maintenance{part: p.newPart(), kind: p.next().key}
	if m.kind == "comment" {
		p.commentedColumn(m)
	} else if p.accept("table"); isName(p.peek()) {
		m.table = p.tableName()
		p.maintainedColumns(m)
	}
	if p.err != nil {
		p.err, p.at = nil, start
		return p.skipped()
	}
	if p.at = len(p.tokens); m.condition == nil && len(m.columns) == 0 {
		p.steps = steps
		return &inert{}
	}
	return m
}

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

func (p *parser) maintainedColumns(m *maintenance) {
	for !p.done() {
		switch {
		case p.accept("where"):
			m.condition = p.expr()
		case p.accept("for", "columns") && !p.done(), p.accept("zorder", "by"):
			m.columns = append(m.columns, listOrEnclosed(p, p.expr)...)
		default:
			p.skip()
		}
	}
}

func (m *maintenance) execute(r *run) *frame.Frame {
	op := r.begin(m.part, m.kind)
	defer r.finish(op)
	rows := filtered(op, r.table(op, m.table, m.table.parts), m.condition)
	return op.Select(op.Use(rows, lineage.UseSort, m.columns...))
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
