// Package whatif reads and writes the text of a what-if change, such as
// "rename churn.csv:age to years".
package whatif

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"faultline/analysis/internal/sql"
	"faultline/analysis/schema"
)

var errUsage = errors.New("write drop COLUMN, rename COLUMN to NAME, retype COLUMN TYPE, add COLUMN TYPE, move COLUMN after COLUMN, " +
	"drop table NAME, rename table NAME to NAME or alter view NAME; put a name with spaces in backticks")

// word is a name or a keyword.
type word struct {
	// source is what stands before the last colon outside backticks.
	source, text string
	// quoted says that it cannot be a keyword.
	quoted bool
	// rest is the change's text from this word on.
	rest string
}

func (w word) is(keywords ...string) bool {
	return !w.quoted && w.source == "" && slices.Contains(keywords, strings.ToLower(w.text))
}

// whole is the word as the name of a source, which may hold colons.
func (w word) whole() string {
	if w.source == "" {
		return w.text
	}
	return w.source + ":" + w.text
}

func split(text string) (words []word, err error) {
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		w, inside := word{rest: text}, false
		var name []byte
		for ; text != "" && (inside || text[0] > ' '); text = text[1:] {
			switch c := text[0]; {
			case inside && strings.HasPrefix(text, "``"):
				name, text = append(name, c), text[1:]
			case c == '`':
				inside, w.quoted = !inside, true
			case c == ':' && !inside:
				w.text = string(name)
				w.source, name = w.whole(), nil
			default:
				name = append(name, c)
			}
		}
		if inside {
			return nil, errors.New("a backtick is not closed")
		}
		if w.text = string(name); w.text == "" {
			return nil, errors.New("a name is empty")
		}
		words = append(words, w)
	}
	return words, nil
}

// Parse reads a change. Its Source is as it was written, and may be empty. A
// change to a whole table has no Column.
func Parse(text string) (schema.Change, error) {
	words, err := split(text)
	if err != nil {
		return schema.Change{}, err
	}
	if last := len(words) - 1; last > 0 && words[0].is("alter") && (last == 1 || last == 2 && words[1].is("view")) {
		return schema.Change{Kind: schema.Conditions, Source: words[last].whole(), OldIndex: -1, NewIndex: -1}, nil
	}
	if len(words) == 4 && words[0].is("move", "reorder") && words[2].is("after") {
		return schema.Change{Kind: schema.Reorder, Source: words[1].source, Column: words[1].text, To: words[3].text, OldIndex: -1, NewIndex: -1}, nil
	}
	if len(words) < 2 || !words[0].is("drop", "rename", "retype", "add") {
		return schema.Change{}, errUsage
	}
	kind := schema.ChangeKind(strings.ToLower(words[0].text))
	// "table" and "column" are keywords only where the change does not read without.
	change, err := parseOperands(kind, words[1:])
	if err == nil || len(words) < 3 {
		return change, err
	}
	switch {
	case words[1].is("column"):
		return parseOperands(kind, words[2:])
	case words[1].is("table", "source", "view") && (kind == schema.Drop || kind == schema.Rename):
		change, err = parseOperands(kind, words[2:])
		change.Source, change.Column = words[2].whole(), ""
	}
	return change, err
}

func parseOperands(kind schema.ChangeKind, words []word) (schema.Change, error) {
	change := schema.Change{Kind: kind, Source: words[0].source, Column: words[0].text, OldIndex: -1, NewIndex: -1}
	rest := words[1:]
	linked := len(rest) > 1 && rest[0].is("to", "as")
	if linked {
		rest = rest[1:]
	}
	switch {
	case kind == schema.Drop && len(words) == 1, kind == schema.Add && len(words) == 1:
		return change, nil
	case kind == schema.Rename && linked && len(rest) == 1:
		change.To = rest[0].whole()
		return change, nil
	case kind == schema.Drop || kind == schema.Rename || len(rest) == 0:
		return change, errUsage
	}
	var err error
	if change.NewType, err = sql.ParseType(rest[0].rest); err != nil {
		return change, fmt.Errorf("%q is no type that Spark knows, such as string, int, double or array<string>", rest[0].rest)
	}
	return change, nil
}

// Format writes a change so that Parse reads it back.
func Format(change schema.Change) string {
	subject := Quote(change.Column)
	switch {
	case change.Kind == schema.Conditions:
		return "alter view " + quoteSource(change.Source)
	case change.Column == "":
		subject = "table " + quoteSource(change.Source)
	case change.Source != "":
		subject = quoteSource(change.Source) + ":" + subject
	}
	text := string(change.Kind) + " " + subject
	switch {
	case change.Kind == schema.Reorder && change.To != "":
		return "move " + subject + " after " + Quote(change.To)
	case change.Kind == schema.Rename:
		return text + " to " + Quote(change.To)
	case (change.Kind == schema.Add || change.Kind == schema.Retype) && change.NewType.Known():
		return text + " " + FormatType(change.NewType)
	}
	return text
}

// FormatType spells a type as its String does, with backticks around the names
// of fields that need them.
func FormatType(t schema.Type) string { return quoteFields(t).String() }

func quoteFields(t schema.Type) schema.Type {
	for _, inner := range []**schema.Type{&t.Elem, &t.Key} {
		if *inner != nil {
			*inner = new(quoteFields(**inner))
		}
	}
	t.Fields = slices.Clone(t.Fields)
	for i, field := range t.Fields {
		t.Fields[i] = schema.Column{Name: Quote(field.Name), Type: quoteFields(field.Type)}
	}
	return t
}

// Quote puts a name in backticks, unless it is a plain word.
func Quote(name string) string {
	odd := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	if name != "" && !strings.ContainsFunc(name, odd) && !unicode.IsDigit(rune(name[0])) {
		return name
	}
	return "`" + strings.ReplaceAll(name, "`", "``") + "`"
}

func quoteSource(id string) string {
	if strings.ContainsFunc(id, func(r rune) bool { return r <= ' ' || r == '`' }) || strings.Trim(id, ":") != id {
		return Quote(id)
	}
	return id
}
