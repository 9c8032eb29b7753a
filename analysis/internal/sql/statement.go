package sql

import (
	"faultline/analysis/internal/frame"
	"faultline/analysis/span"
)

// statement is one parsed statement with what is known of its place.
type statement struct {
	command command
	at      span.Span
	// subqueries is how many queries its expressions hold.
	subqueries int
	// tables are the ids of all tables that it mentions.
	tables []string
}

// command is what a statement does. Its result is nil if it has no rows.
type command interface {
	execute(r *run) *frame.Frame
}

type (
	// selection is a query that stands as a statement.
	selection struct{ query *query }
	// unreadable is a statement that could not be parsed.
	unreadable struct {
		err *SyntaxError
		// view is the id of the view that it set out to create, if any.
		view string
	}
	// inert is a statement that touches no column, such as GRANT.
	inert struct {
		// listing says that it gives rows of its own, as SHOW does.
		listing bool
	}
	useDatabase struct{ name string }
	setting     struct{ key, value string }
)

var (
	inertWords = setOf(`add analyze begin clear close comment commit deallocate delimiter end grant lock load msck optimize
		pragma prompt refresh release repair reset restore revoke rollback savepoint start truncate uncache unlock vacuum`)
	listingWords = setOf("show describe desc explain list")
	// statementStarts may follow a statement whose semicolon was forgotten.
	statementStarts = setOf("select create insert update delete alter drop merge")
)

// parseScript reads every statement of a text. One that cannot be read does not
// keep the others from being read.
func parseScript(text Text, tokens []token, d dialect) []*statement {
	var statements []*statement
	for len(tokens) > 0 {
		end := 0
		for end < len(tokens) && tokens[end].key != ";" {
			end++
		}
		for rest := tokens[:end]; len(rest) > 0; {
			p := &parser{text: text, tokens: rest, dialect: d}
			statements = append(statements, p.statement())
			rest = rest[p.at:]
		}
		tokens = tokens[min(end+1, len(tokens)):]
	}
	return statements
}

func (p *parser) statement() *statement {
	s := &statement{at: p.place(p.peek()), command: p.command()}
	if !statementStarts[p.key()] {
		p.expectEnd()
	}
	if p.err != nil {
		s.command = &unreadable{err: p.err, view: p.view}
		return s
	}
	s.subqueries, s.tables = p.subqueries, p.tables
	return s
}

func (p *parser) command() command {
	switch word := p.key(); {
	case word == "with" || word == "from":
		return p.prefixed()
	case queryStarts[word] || word == "(":
		return &selection{p.query()}
	case inertWords[word] && (word != "begin" || len(p.tokens) <= 2), listingWords[word]:
		p.at = len(p.tokens)
		return &inert{listing: listingWords[word]}
	}
	if c := p.definitionOrSetting(); c != nil {
		return c
	}
	if c := p.modification(); c != nil {
		return c
	}
	p.expected("a statement")
	return nil
}

func (p *parser) definitionOrSetting() command {
	switch {
	case p.accept("create"), p.sees("replace", "table"):
		return p.create()
	case p.accept("alter"):
		return p.alter()
	case p.accept("drop"):
		return p.drop()
	case p.accept("cache"):
		return p.cache()
	case p.accept("declare"):
		return p.declare()
	case p.accept("use"):
		if p.acceptAny("database", "schema", "namespace"); p.accept("catalog") {
			return p.ignoreRest()
		}
		return &useDatabase{p.tableName().id()}
	case p.accept("set"):
		return p.setting()
	}
	return nil
}

// ignoreRest passes the rest of a statement that touches no column.
func (p *parser) ignoreRest() command {
	for !p.done() && !p.sees("create") {
		p.skip()
	}
	return &inert{}
}

func (p *parser) setting() command {
	s := &setting{}
	for !p.done() && !p.accept("=") {
		s.key += p.next().key
	}
	s.value = p.key()
	p.at = len(p.tokens)
	return s
}

// prefixed parses a statement that begins with WITH or FROM, which may turn out
// to be a query or to change a table.
func (p *parser) prefixed() command {
	start := *p
	script := &prefixed{}
	script.with, script.recursive = p.withClause()
	if p.accept("from") {
		from := p.fromList()
		for p.sees("insert") {
			script.commands = append(script.commands, p.insert(from))
		}
	} else if c := p.modification(); c != nil {
		script.commands = []command{c}
	} else {
		q := &query{with: script.with, recursive: script.recursive, at: start.place(start.peek())}
		q.body = p.setOperations(p.intersections, "union", "except", "minus")
		p.queryTail(q)
		return &selection{q}
	}
	if len(script.commands) == 0 {
		*p = start
		return &selection{p.query()}
	}
	return script
}
