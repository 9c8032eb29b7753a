package sql

import (
	"regexp"
	"strings"

	"faultline/analysis/internal/lazy"
)

// tableName leaves out a qualifier that is only known at run time: in
// ${db}.orders the table is still orders.
func (p *parser) tableName() tableName {
	start := p.peek()
	parts := p.nameParts()
	for p.accept(".") {
		parts = append(parts, p.nameParts()...)
	}
	if len(parts) == 2 && strings.EqualFold(parts[0], "live") {
		parts = parts[1:] // A declarative pipeline's word for its own tables.
	}
	name := tableName{at: p.place(start), own: strings.HasPrefix(parts[0], "{{") && ownTable().MatchString(parts[0])}
	last := parts[len(parts)-1]
	for i, part := range parts {
		name.unknown = hasHole(part)
		switch {
		case !name.unknown || i == len(parts)-1:
			name.parts = append(name.parts, part)
		case i == len(parts)-2 && !strings.ContainsRune(part, Hole) && p.databases.keeps(placeholderKey(part), last):
			name.parts = append(name.parts, part)
		default:
			name.placed = true
		}
	}
	if p.err == nil {
		name.at, _ = p.text.place(int(start.start), int(p.tokens[p.at-1].end))
	}
	switch {
	case !name.unknown || strings.ContainsRune(last, Hole):
	case p.text.Table != nil:
		name.unknown, name.parts = false, splitDots(p.text.Table(strings.Join(parts, ".")))
	default:
		// A script's parameter is a source. Two scripts do not share their ${table}.
		if name.unknown = false; placeholders().ReplaceAllString(last, "") == "" {
			name.parts = []string{name.at.File + ":" + last}
		}
	}
	p.tables = append(p.tables, name.id())
	return name
}

// nameParts parses what stands between two dots, which may stand for several parts.
func (p *parser) nameParts() []string {
	switch t := p.peek(); {
	case p.accept("identifier", "("):
		text := p.joinedText()
		p.expect(")")
		return splitDots(text)
	case t.kind == paramToken:
		if p.next(); strings.HasPrefix(p.raw(t), "$") && isLetter(p.raw(t)[1]|' ') { // A notebook's widget
			return splitDots(p.expand("${"+p.raw(t)[1:]+"}", anyValue()))
		}
		return []string{string(Hole)}
	case p.text.Spell != nil && (t.kind == holeToken || t.kind == quotedToken) && strings.ContainsRune(p.raw(t), Hole):
		p.next()
		return splitDots(p.text.Spell(int(t.start), int(t.end)))
	case t.kind == holeToken:
		p.next()
		if model := modelName(p.raw(t)); model != nil {
			return model
		}
		return splitDots(p.expand(p.raw(t), anyValue()))
	}
	return []string{p.nameText()}
}

var (
	placeholders = lazy.Pattern(`\{\{.*?\}\}|\$?\{(?:[^{}]|\{[^{}]*\})*\}`)
	dottedPart   = lazy.Pattern("(?:" + placeholders().String() + "|`[^`]*`|[^.])+")
	anyValue     = lazy.Pattern(``)
)

// splitDots parts a name at the dots outside backticks and placeholders.
func splitDots(text string) []string {
	parts := dottedPart().FindAllString(text, -1)
	for i, part := range parts {
		parts[i] = strings.Trim(part, "`")
	}
	if parts == nil {
		return []string{string(Hole)}
	}
	return parts
}

// joinedText parses the argument of IDENTIFIER: strings joined by ||. Any other
// operand becomes a placeholder or a hole.
func (p *parser) joinedText() string {
	var text strings.Builder
	for !p.done() && !p.sees(")") {
		switch t := p.peek(); {
		case isString(t):
			text.WriteString(p.spelt(p.stringValue))
			continue
		case t.kind == paramToken && len(p.raw(t)) > 1:
			text.WriteString("${" + p.raw(t)[1:] + "}")
		case t.key != "||":
			text.WriteRune(Hole)
		}
		p.skip()
	}
	return text.String()
}

// expand fills in each ${name} to which a SET has given a value of this form.
func (p *parser) expand(text string, form *regexp.Regexp) string {
	if !strings.Contains(text, "${") {
		return text
	}
	return placeholders().ReplaceAllStringFunc(text, func(placeholder string) string {
		key := settingKey(strings.Trim(placeholder, "${}"))
		if p.asked != nil {
			p.asked[key] = true
		}
		value, set := p.settings[key]
		if !set || placeholder[0] != '$' || !form.MatchString(value) || constants[strings.ToLower(value)] != nil {
			return placeholder
		}
		return value
	})
}

// settingKey makes one name of x, hivevar:x and hiveconf:x.
func settingKey(name string) string {
	return strings.ToLower(strings.TrimSpace(name[strings.LastIndexByte(name, ':')+1:]))
}
