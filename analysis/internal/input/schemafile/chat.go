package schemafile

import (
	"slices"
	"strings"

	"faultline/analysis/internal/lazy"
)

// What a chat, a mail or a terminal does to a schema on its way here.

var (
	// fenced is code in a Markdown fence, after at most a few lines of prose.
	fenced = lazy.Pattern("(?s)^(?:[^\"\n`]*\n){0,5}?[ \t]*```(.*?)(?:```|$)")
	// leadIn is a prompt's answer, a quotation mark or a label before a line.
	leadIn = lazy.Pattern(`^(?:> |Out ?\[\d+\]: *|(?:val )?res\d+: [^=]*= |(?i:(?:new |the )?(?:columns|header|fields|schema)): +)`)
)

// unwrap takes off what is around a text and no part of it.
func unwrap(text string) string {
	text = strings.TrimRight(text, "\x1a\x00") // DOS ended a file so.
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	if strings.Contains(text[:min(len(text), 1<<10)], "```") {
		if match := fenced().FindStringSubmatch(text); match != nil {
			text = match[1]
			if language, rest, ok := strings.Cut(text, "\n"); ok && !strings.ContainsAny(strings.TrimSpace(language), " ,;|\t{[") {
				text = "\n" + rest
			}
		}
	}
	line := strings.TrimSpace(text)
	lead := leadIn().FindString(line[:min(len(line), 100)])
	rest := strings.TrimSpace(line[len(lead):])
	switch single := !strings.ContainsAny(rest, "\r\n"); {
	case single && strings.Count(rest, "`") == 2 && rest[0] == '`' && rest[len(rest)-1] == '`':
		return rest[1 : len(rest)-1]
	case lead != "" && (single || strings.HasPrefix(lead, "Out") || strings.Contains(lead, "= ")):
		return rest
	}
	return text
}

var (
	colourCode = lazy.Pattern(`\x1b\[[\d;]*m`)
	typography = strings.NewReplacer("\u00a0", " ", "“", `"`, "”", `"`, "„", `"`, "‘", "'", "’", "'", "|–", "|--", "|—", "|--", "，", ",")
)

// readRetyped tries the descriptions again without colours, curly quotes and
// spaces that do not break. It comes after them, and leaves a plain header
// alone, since there such a character may really be part of a name.
func readRetyped(s sample) (*File, error) {
	// One search for each is many times quicker than ContainsAny.
	if s.partial || !slices.ContainsFunc([]rune("\x1b\u00a0“”‘’–—，"), func(r rune) bool { return strings.ContainsRune(s.text, r) }) {
		return nil, nil
	}
	s.text = typography.Replace(colourCode().ReplaceAllString(s.text, ""))
	for _, form := range []func(sample) (*File, error){readJSONDescription, readPrintSchema, readConstructor, readQuotedNames, readList, readDDL} {
		if file, err := form(s); err == nil && file != nil {
			file.note("curly quotes, dashes, colours or spaces that do not break were taken for plain ones")
			return file, nil
		}
	}
	return nil, nil
}
