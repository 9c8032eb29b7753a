// Package policy reads block and propagate rules (.plc files), and works out
// how a change spreads under them: who blocks it, whether it is vetoed, and
// which views must be kept in two versions. The method is Hecataeus's.
package policy

import (
	"fmt"
	"strings"

	"faultline/analysis/internal/lazy"
	"faultline/analysis/internal/sql"
	"faultline/analysis/span"
)

// Action is a node's answer to an event.
type Action string

// The actions. Prompt leaves the decision to a person, and plans like Block.
const (
	Propagate Action = "propagate"
	Block     Action = "block"
	Prompt    Action = "prompt"
)

// Rule is one statement: scope ":" ON event [TO target] THEN action ";".
type Rule struct {
	// scope and target are dotted names, in lower case.
	scope, target []string
	// event is in lower case, or "*".
	event  string
	Action Action
	At     span.Span
}

// Policy is a parsed file.
type Policy struct {
	Rules []Rule
}

var tokenPattern = lazy.Pattern("(?s)\\s+|\uFEFF|--[^\n]*|/\\*.*?\\*/|(\"[^\"\n]*\"|`[^`\n]*`|[\\pL\\pN_$#]+|.)")

type token struct {
	text       string
	start, end int
}

type parser struct {
	text   sql.Text
	tokens []token
	at     int
	err    error
}

// Parse reads a policy. A rule that cannot be read is an error, since to pass
// over a BLOCK would let a change through unseen.
func Parse(file, text string) (*Policy, error) {
	p := &parser{text: sql.FileText(file, text)}
	for _, match := range tokenPattern().FindAllStringSubmatchIndex(text, -1) {
		if start, end := match[2], match[3]; start >= 0 {
			p.tokens = append(p.tokens, token{strings.ToLower(text[start:end]), start, end})
		}
	}
	policy := &Policy{}
	for p.at < len(p.tokens) {
		if !p.accept(";") {
			policy.Rules = append(policy.Rules, p.rule())
		}
	}
	if p.err != nil {
		return nil, p.err
	}
	return policy, nil
}

func (p *parser) peek() token {
	if p.at < len(p.tokens) {
		return p.tokens[p.at]
	}
	end := p.tokens[len(p.tokens)-1].end
	return token{start: end, end: end}
}

func (p *parser) accept(text string) bool {
	if p.peek().text != text {
		return false
	}
	p.at++
	return true
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.fail(fmt.Sprintf("%q", strings.ToUpper(text)))
	}
}

func (p *parser) fail(expected string) {
	if t := p.peek(); p.err == nil {
		at, _ := p.text.Place(t.start, t.end)
		found := "the end"
		if t.text != "" {
			found = fmt.Sprintf("%.40q", p.text.Value[t.start:t.end])
		}
		p.err = fmt.Errorf("%s: expected %s, found %s; a rule reads like `Q2: ON * THEN BLOCK;`", at, expected, found)
	}
	p.at = len(p.tokens)
}

func (p *parser) rule() Rule {
	start := p.peek().start
	rule := Rule{scope: p.dotted()}
	p.expect(":")
	p.expect("on")
	rule.event = p.peek().text
	if _, known := eventWords[rule.event]; !known && rule.event != "*" {
		p.fail("an event such as DELETE_SELF, or *")
	}
	if p.accept(rule.event); p.accept("to") {
		rule.target = p.dotted()
	}
	p.expect("then")
	rule.Action = Action(p.peek().text)
	if !p.accept(string(Propagate)) && !p.accept(string(Block)) && !p.accept(string(Prompt)) {
		p.fail("PROPAGATE, BLOCK or PROMPT")
	}
	if p.at < len(p.tokens) {
		p.expect(";")
	}
	rule.At, _ = p.text.Place(start, p.tokens[min(p.at, len(p.tokens))-1].end)
	return rule
}

var plainName = lazy.Pattern(`^[\pL\pN_$#]+$`)

func (p *parser) dotted() (parts []string) {
	for more := true; more; more = p.accept(".") {
		switch text := p.peek().text; {
		case plainName().MatchString(text):
			parts = append(parts, text)
		case len(text) > 2 && (text[0] == '"' || text[0] == '`'):
			parts = append(parts, text[1:len(text)-1])
		default:
			p.fail("a name")
			return parts
		}
		p.at++
	}
	return parts
}
