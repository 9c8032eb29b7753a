package schemafile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lazy"
	"faultline/analysis/internal/sql"
	"faultline/analysis/schema"
)

// namedType is the type of this name, or the unknown type.
func namedType(name string) schema.Type {
	if t, err := sql.ParseType(name); err == nil {
		return t
	}
	return schema.Type{}
}

var (
	scriptStart = lazy.Pattern(`^\s*(?i:--|/\*|#|(create|drop|use|set|begin|start|pragma|alter|if)\s|begin;|\\)`)
	createTable = lazy.Pattern(`(?im)(?:^|;|\*/)\s*create\s+(?:\w+\s+){0,3}?table\s+(?:if\s+not\s+exists\s+)?([^\s(;]+)`)
	firstField  = lazy.Pattern("^(?:`[^`]*`|[\\pL\\d_]+)[\\s:]+(\\w+)")
	frameText   = lazy.Pattern(`(?s)^(?:DataFrame|.*DataFrame = )\[(.*)\]$`)
)

func readDDL(s sample) (*File, error) {
	if scriptStart().MatchString(s.head()) && createTable().MatchString(s.text) {
		file, err := readScript(s)
		if err == nil {
			return file, nil
		}
		if retyped, _ := readRetyped(s); retyped != nil {
			return retyped, nil
		}
		return nil, err
	}
	text := strings.TrimSpace(s.text)
	if strings.Contains(text[:min(len(text), 200)], "DataFrame") {
		text = frameText().ReplaceAllString(text, "$1")
	}
	if len(text) > 2 && slices.Contains([]string{`""`, "''", "()"}, text[:1]+text[len(text)-1:]) {
		text = strings.TrimSpace(text[1 : len(text)-1])
	}
	first := firstField().FindStringSubmatch(text[:min(len(text), 1<<14)])
	if !strings.HasPrefix(strings.ToLower(text[:min(len(text), 7)]), "struct<") && (first == nil || !namedType(first[1]).Known()) {
		return nil, nil
	}
	if s.partial && !strings.ContainsAny(text, "\r\n") {
		return nil, errNeedMore
	}
	return readColumnList(text, s.partial)
}

// plainWords are names of types that also end the name of a column: "order date".
var plainWords = strings.Fields("date time timestamp datetime text number year long short real set map image money serial " +
	"character interval binary raw bytes bit signed uuid json xml")

// readColumnList reads "id INT, name STRING", unless it looks more like a header.
func readColumnList(text string, partial bool) (*File, error) {
	text = strings.TrimRight(text, ",;")
	lines := strings.Split(text, "\n")
	header := !slices.ContainsFunc(strings.Split(lines[0], ","), isSurelyTyped)
	if partial || header && len(lines) == 1 && !strings.Contains(text, "(") {
		return nil, nil
	}
	columns, err := sql.ParseSchema(text)
	if err != nil && len(lines) > 1 && !header {
		columns, err = sql.ParseSchema(strings.Join(lines, ",")) // A column a line, as DESCRIBE prints them.
	}
	if err == nil {
		return &File{Format: DDL, Columns: columns}, nil
	}
	if _, start := sql.ParseSchema(firstFields(text, 2)); len(lines) == 1 && start == nil && !header {
		return nil, fmt.Errorf("starts as a list of names and types, and is %w", err)
	}
	return nil, nil
}

// isSurelyTyped tells "id int" and "born DATE" from "order date".
func isSurelyTyped(field string) bool {
	words := strings.Fields(field)
	if len(words) < 2 || strings.ContainsAny(field, "`<") {
		return strings.ContainsAny(field, ":`<")
	}
	last := words[len(words)-1]
	shouted := last == strings.ToUpper(last) && field != strings.ToUpper(field)
	return namedType(last).Known() && (shouted || strings.Contains(field, ":") || !slices.Contains(plainWords, strings.ToLower(last)))
}

func firstFields(text string, count int) string {
	fields := strings.SplitN(text, ",", count+1)
	return strings.Join(fields[:min(count, len(fields))], ",")
}

// readScript reads the tables that a script creates.
func readScript(s sample) (*File, error) {
	if s.partial {
		return nil, errNeedMore
	}
	tables, failures := sql.Tables(sql.FileText("script", s.text))
	file := &File{Format: DDL}
	for _, table := range tables {
		file.Tables = append(file.Tables, Table{Name: table.Name, Columns: table.Columns})
	}
	for _, match := range createTable().FindAllStringSubmatch(s.text, -1) {
		file.Created = append(file.Created, strings.Trim(match[1], "[]"))
	}
	switch {
	case len(tables) == 0 && len(failures) > 0:
		return nil, fmt.Errorf("cannot be read as DDL, on line %d: %s", failures[0].At.Line, failures[0].Message)
	case len(tables) == 0:
		return nil, errors.New("creates no table with a list of columns")
	case len(failures) > 0:
		file.note("%s could not be read, the first on line %d: %s", words.Count(len(failures), "statement"), failures[0].At.Line, failures[0].Message)
		file.caution()
	}
	if len(tables) == 1 {
		file.Columns = tables[0].Columns
		file.noteUntyped()
	}
	return file, nil
}
