package sql

import (
	"strings"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lazy"
	"faultline/analysis/span"
)

// Passage is text in a project's code that names tables, and that something else than Spark's session may run.
// It is not parsed, since it may be a fragment, a template or another database's.
type Passage struct {
	Text   string
	Tables []string
	// Start is the offset in the text of its first keyword.
	Start int
	// Places are where its pieces are written.
	Places []span.Span
	Reach  Reach
	// Callee is the function that a job hands it to, if one is seen to.
	Callee string
}

// Reach says which columns of its tables a passage may use.
type Reach int

const (
	// NamedInText are those that it names itself.
	NamedInText Reach = iota
	// NamedInFile are those that its file names: it selects all, or is a part of a statement, or only a table's name.
	NamedInFile
	// AnyColumn is for a table that goes to unknown code with the means to read it.
	AnyColumn
)

const looseName = "((?:[\\w.`\"\\[\\]-]|\\$?\\{+[^{}]*\\}+)+)"

var (
	namedTable = lazy.Pattern(`(?i)\b(from|join|into|update|overwrite|using)\s+(?:table\s+)?` + looseName)
	// statementVerb tells SQL from prose, such as "reading from orders".
	statementVerb = lazy.Pattern(`(?i)\b(?:select\b|insert\s+(?:into|overwrite)\b|merge\s+into\b|delete\s+from\b|update\s+\S+\s+set\b)`)
	everyColumn   = lazy.Pattern(`(?i)(?:select|distinct|,|\.)\s*\*`)
	nameQuotes    = strings.NewReplacer("`", "", `"`, "", "[", "", "]", "")
)

// MayQuery is a quick test that every text with a passage meets.
func MayQuery(text string) bool {
	return words.AnyIn(text, "FROM", "JOIN", "INTO", "UPDATE", "INSERT", "nsert ", "erge into", "elete from", "pdate ") ||
		strings.Count(text, "elect") > strings.Count(text, ".select(") // That is the frame's method.
}

// PassageIn makes one of a text that looks like SQL, in which ${name} or {name} stands for what is not known.
// The result has no tables if it does not.
func PassageIn(text string) Passage {
	if !MayQuery(text) {
		return Passage{}
	}
	found, verb := Passage{Text: text}, statementVerb().FindStringIndex(text)
	for _, match := range namedTable().FindAllStringSubmatchIndex(text, -1) {
		if keyword := text[match[2]:match[3]]; verb == nil && keyword != strings.ToUpper(keyword) {
			continue
		}
		if found.Tables == nil {
			if found.Start = match[0]; verb != nil {
				found.Start = min(verb[0], match[0])
			}
			if verb == nil || strings.ContainsAny(text[found.Start:match[0]], "{%$") || everyColumn().MatchString(text) {
				found.Reach = NamedInFile
			}
		}
		found.Tables = append(found.Tables, nameQuotes.Replace(text[match[4]:match[5]]))
	}
	return found
}
