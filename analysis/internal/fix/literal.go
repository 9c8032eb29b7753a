package fix

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"faultline/analysis/internal/lang"
	"faultline/analysis/internal/lang/notebook"
	"faultline/analysis/internal/lazy"
	sqltext "faultline/analysis/internal/sql"
	"faultline/analysis/span"
)

// language is what code is written in.
type language string

const (
	java   language = "java"
	scala  language = "scala"
	python language = "python"
	sql    language = "sql"
)

// languageAt returns the language of a place, or "" in a file that is not code.
func (t *texts) languageAt(at span.Span) language {
	if file := t.read[at.File]; file != nil && notebook.Is(at.File, file.text) {
		return language(notebook.LanguageAt(file.text, at))
	}
	return language(lang.Of(at.File).Name)
}

// escape spells a name for the inside of an ordinary string literal, in a way
// that Java, Scala, Python and JSON read alike.
func escape(name string, quote byte) string {
	var out strings.Builder
	for _, r := range name {
		switch {
		case r == '\\' || r == rune(quote):
			out.WriteString(`\` + string(r))
		case r == '\n' || r == '\r' || r == '\t':
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		case unicode.IsControl(r):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func quoted(name string) string { return `"` + escape(name, '"') + `"` }

func backticked(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

// reference spells a name for a call that would take a dot for a field's.
func reference(name string) string {
	if strings.ContainsAny(name, ".`") {
		return backticked(name)
	}
	return name
}

var (
	identifier = lazy.Pattern(`^[A-Za-z_]\w*$`)
	// harmless names mean themselves in every kind of string: raw, formatted or interpolated.
	harmless = lazy.Pattern(`^[^\\"'{}$%\pC]+$`)
	// prefixed is the end of the text before a string that is not an ordinary one.
	prefixed = lazy.Pattern(`[\w$"']$`)
)

// wholeString returns the quote around a place that is all of a string literal, or 0.
func wholeString(text string, at span.Span) byte {
	if at.Start == 0 || at.End == len(text) || text[at.Start-1] != text[at.End] || !strings.ContainsRune(`"'`, rune(text[at.End])) {
		return 0
	}
	return text[at.End]
}

// respell puts another column's name at a place where the code spells one.
func (t *texts) respell(at span.Span, name string) (edit, error) {
	text, err := t.at(at)
	if err != nil {
		return edit{}, err
	}
	quote, inSQL := wholeString(text, at), t.languageAt(at) == sql
	if quote == 0 && t.isBare(text, at) {
		return t.respellBare(text, at, name)
	}
	inTicks := strings.HasSuffix(text[:at.Start], "`") && strings.HasPrefix(text[at.End:], "`")
	switch safe := inSQL || harmless().MatchString(name); {
	case identifier().MatchString(name) && (quote != 0 || inTicks || !sqltext.IsReserved(name)):
		return replace(at, name), nil
	case quote != 0 && !inSQL && (safe || !prefixed().MatchString(text[max(0, at.Start-2):at.Start-1])):
		return replace(at, escape(reference(name), quote)), nil
	case safe && inTicks:
		return replace(at, strings.ReplaceAll(name, "`", "``")), nil
	case safe:
		// It is SQL, or else the recheck will refuse it.
		return replace(at, backticked(name)), nil
	}
	return edit{}, fmt.Errorf("%s: %q cannot be written into this literal", at, name)
}

// respellField is respell for a field of a declared schema, whose name is taken as it is, dots and all.
func (t *texts) respellField(at span.Span, name string) (edit, error) {
	e, err := t.respell(at, name)
	if text, _ := t.at(at); err == nil && wholeString(text, at) != 0 && t.languageAt(at) != sql {
		e.text = escape(name, wholeString(text, at))
	}
	return e, err
}

// respellBare is respell for a name that stands in the code itself, as in df.age and 'age.
func (t *texts) respellBare(text string, at span.Span, name string) (edit, error) {
	spoken, before := t.languageAt(at), text[max(0, at.Start-1):at.Start]
	switch {
	case identifier().MatchString(name) && !grammars[spoken].IsKeyword(name):
		return replace(at, name), nil
	case spoken == python && before == "." && !strings.ContainsAny(lineUpTo(text, at.Start), "{"): // An f-string may not hold the quotes.
		at.Start--
		return replace(at, "["+quoted(reference(name))+"]"), nil
	case spoken == scala && before == "'" && harmless().MatchString(name):
		at.Start--
		return replace(at, `$"`+reference(name)+`"`), nil
	}
	return edit{}, fmt.Errorf("%s: %q cannot be a name in this code", at, name)
}
