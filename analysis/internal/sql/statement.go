package sql

import (
	"slices"
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lazy"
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
	tokens []token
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
		// mentions are the names in it that may be tables.
		mentions []string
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
	inertWords = words.Of(`add begin clear close commit deallocate delimiter deny dfs end exit fetch
		fsck generate grant invalidate iterate leave lock msck open pragma print prompt quit refresh release
		reload remove repair reset resignal restore revoke rollback savepoint signal source start sync uncache undrop unlock vacuum`)

	listingWords = words.Of("show describe desc explain list")
	// statementStarts may follow a statement whose semicolon was forgotten.
	statementStarts = words.Of("select create insert update delete alter drop merge describe show use set")
)

// parseScript reads every statement of a text. One that cannot be read does not
// keep the others from being read.
func parseScript(text Text, tokens []token, with context) []*statement {
	var statements []*statement
	for inRoutine := false; len(tokens) > 0; {
		end := 0
		for end < len(tokens) && tokens[end].key != ";" {
			end++
		}
		rest := tokens[:end]
		if tokens = tokens[min(end+1, len(tokens)):]; inRoutine {
			routine, body := statements[len(statements)-1].command.(*unreadable), rest
			rest = afterRoutine(rest)
			routine.mentions = append(routine.mentions, mentionsIn(text.Value, body[:len(body)-len(rest)])...)
		}
		for len(rest) > 0 {
			p := &parser{text: text, tokens: rest, context: with}
			statements = append(statements, p.statement())
			rest, inRoutine = rest[p.at:], p.inRoutine && p.err != nil
		}
	}
	return statements
}

var tablePlace = lazy.Pattern("(?i)(?:\\b(?:from|join|into|update|using|table|on|source:)\\s|,)\\s*([\\w.`\"]+)")

// mentionsIn lists the names that stand where a table's could, even within quotes.
func mentionsIn(text string, tokens []token) (names []string) {
	if len(tokens) == 0 {
		return nil
	}
	for _, match := range tablePlace().FindAllStringSubmatch(text[tokens[0].start:tokens[len(tokens)-1].end], -1) {
		names = append(names, strings.ToLower(strings.NewReplacer("`", "", `"`, "").Replace(match[1])))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (p *parser) statement() *statement {
	s := &statement{at: p.place(p.peek()), command: p.command()}
	if head, ok := s.command.(*control); !statementStarts[p.key()] && (!ok || !head.opens) {
		p.expectEnd()
	}
	if p.err != nil {
		s.command = &unreadable{err: p.err, view: p.view, mentions: mentionsIn(p.text.Value, p.tokens)}
		return s
	}
	s.subqueries, s.tables, s.tokens = p.subqueries, p.tables, p.tokens[:p.at]
	return s
}

func (p *parser) command() command {
	if c := p.control(); c != nil {
		return c
	}
	switch word := p.key(); {
	case word == "with" || word == "from":
		return p.prefixed()
	case queryStarts[word] || word == "(":
		return &selection{p.query()}
	case maintenanceWords[word], p.sees("create", "bloomfilter"), p.sees("set", "tag", "on"):
		return p.maintenance()
	case listingWords[word]:
		p.at = len(p.tokens)
		return &inert{listing: true}
	case word == "end" || word == "delimiter":
		return p.ignoreRest()
	case skippedWords[word]:
		return p.skipped()
	case inertWords[word]:
		p.at = len(p.tokens)
		return &inert{}
	}
	if c := p.flow(); c != nil {
		return c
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
	case p.accept("rename"):
		p.accept("table")
		a := &alterTable{name: p.tableName()}
		p.expect("to")
		a.renameTo = p.tableName().id()
		return a
	case p.accept("drop"):
		return p.drop()
	case p.accept("cache"):
		return p.cache()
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
		return &selection{p.queryAfter(script.with, script.recursive, start.place(start.peek()))}
	}
	if len(script.commands) == 0 {
		*p = start
		return &selection{p.query()}
	}
	return script
}
