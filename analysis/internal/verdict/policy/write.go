package policy

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/verdict/deps"
)

// Setting is a rule for every event of one module, or of one of its columns.
type Setting struct {
	Module *deps.Module
	Column string
	Action Action
}

// Settings lists the rules of the kind that Set writes.
func (b *Bound) Settings() (settings []Setting) {
	for _, m := range b.Graph.Modules {
		for _, s := range b.named[m] {
			whole := s.narrowness == wholeModule || s.narrowness == wholeSchema && m.Kind == deps.Relation
			if s.events == anyEvent && (whole || s.narrowness == oneAttribute) {
				settings = append(settings, Setting{m, s.column, s.rule.Action})
			}
		}
	}
	return settings
}

// Set returns text, which b was made from, with one rule for a module or one of
// its columns in place of all that were there for it. With no action it only
// removes those. All other bytes stay.
func (b *Bound) Set(text string, setting Setting) string {
	var old []*Rule
	for _, s := range b.named[setting.Module] {
		if words.Same(s.column, setting.Column) && !slices.Contains(old, s.rule) {
			old = append(old, s.rule)
		}
	}
	for _, rule := range slices.Backward(old) {
		text = cut(text, rule.At.Start, rule.At.End)
	}
	if setting.Action == "" {
		return text
	}
	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	if rest, err := Parse("", text); err == nil && len(rest.Rules) > 0 {
		if end := rest.Rules[len(rest.Rules)-1].At.End; text[end-1] != ';' {
			text = text[:end] + ";" + text[end:]
		}
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += newline
	}
	return fmt.Sprintf("%s%s: ON * THEN %s;%s", text, b.scopeOf(setting), strings.ToUpper(string(setting.Action)), newline)
}

// cut removes a range, and its line if nothing else is on it.
func cut(text string, start, end int) string {
	before, after := strings.TrimRight(text[:start], " \t"), strings.TrimLeft(text[end:], " \t\r")
	if (before == "" || strings.HasSuffix(before, "\n")) && (after == "" || after[0] == '\n') {
		return before + strings.TrimPrefix(after, "\n")
	}
	return text[:start] + text[end:]
}

// scopeOf names a module, by its id where others have its name.
func (b *Bound) scopeOf(setting Setting) string {
	m := setting.Module
	name := m.Name
	if lower := words.Fold(name); len(b.byName[lower]) > 1 && m.Within == nil {
		name = m.ID
	} else if kindWords[lower] != "" || isGlobal([]string{lower}) {
		// Drupal has a table named node.
		if name += "_SCHEMA"; setting.Column == "" {
			return name
		}
	}
	if setting.Column == "" {
		return quote(name)
	}
	return quote(name) + "." + quote(setting.Column)
}

func quote(name string) string {
	switch {
	case plainName().MatchString(name):
		return name
	case strings.Contains(name, `"`):
		return "`" + name + "`"
	}
	return `"` + name + `"`
}
