package schemafile

import (
	"errors"
	"slices"
	"strings"

	"faultline/analysis/internal/lazy"
	"faultline/analysis/schema"
)

// The forms in which a prompt or a notebook shows a frame's columns.

// readList reads df.columns or df.dtypes as Python shows them: ['a', 'b'] or
// [('a', 'int'), ('b', 'string')].
func readList(s sample) (*File, error) {
	j := jsonScanner{text: strings.TrimPrefix(strings.TrimSpace(s.text), "Index(")}
	if j.peek() != '[' {
		return nil, nil
	}
	file := &File{Format: NameList}
	typed := false
	err := j.items(']', func() (err error) {
		var parts []string
		add := func() error {
			part, err := j.name()
			parts = append(parts, part)
			return err
		}
		if typed = j.peek() == '('; typed {
			err = j.items(')', add)
		} else {
			err = add()
		}
		parts = append(parts, "", "")
		file.Columns = append(file.Columns, schema.Column{Name: parts[0], Type: namedType(parts[1])})
		return err
	})
	switch rest := strings.TrimSpace(j.text[min(j.at, len(j.text)):]); {
	case errors.Is(err, errJSONEnd) && len(file.Columns) > 1 && s.partial:
		return nil, errNeedMore
	case errors.Is(err, errJSONEnd) && len(file.Columns) > 1:
		return nil, err
	case len(file.Columns) == 0 || err != nil || rest != "" && !strings.Contains(rest, "dtype="):
		return nil, nil //nolint:nilerr // It is text of another form, such as [id],[name].
	case !typed:
		file.note("a list of names has no types")
	}
	return file, nil
}

var (
	// bareList is a list whose names have no quotes, as Scala and Java print one.
	bareList = lazy.Pattern(`^(?:(?:Array|ArraySeq|WrappedArray|List|Seq|Vector)\(([^()]*)\)|\[([^\[\]()]*, [^\[\]()]*)\])$`)
	// quotedList is names in quotes, in any brackets or in none.
	quotedList = lazy.Pattern(`^(?:\w*\(|\{)?\s*((?:` + quotedName + `\s*,\s*)+` + quotedName + `)\s*,?\s*[)}]?$`)
	anyQuoted  = lazy.Pattern(quotedName)
	// bullet starts an item of a list in Markdown.
	bullet = lazy.Pattern(`^\s*(?:[-*•]|\d+[.)]) +`)
	// dtype ends a line of pandas' dtypes.
	dtype = lazy.Pattern(`\s{2,}\S+(?:, \S+\])?\s*$`)
)

const quotedName = "(?:'[^'\n]*'|\"[^\"\n]*\"|`[^`\n]*`)"

// maxListed is the longest text that is tried as a list which a person made.
const maxListed = 1 << 20

func nameList(names []string) *File {
	for i := range names {
		names[i] = strings.TrimSpace(names[i])
	}
	file := &File{Format: NameList, Columns: columnsOf(SafeNames(names, ""), nil, false)}
	file.note("a list of names has no types")
	return file
}

// readQuotedNames reads 'a', 'b', on one line or wrapped.
func readQuotedNames(s sample) (*File, error) {
	if len(s.text) > maxListed {
		return nil, nil
	}
	match := quotedList().FindStringSubmatch(strings.TrimSpace(s.text))
	if match == nil {
		return nil, nil
	}
	names := anyQuoted().FindAllString(match[1], -1)
	for i, name := range names {
		names[i] = name[1 : len(name)-1]
	}
	return nameList(names), nil
}

// readNames reads names as people list them, in the ways that no data is saved.
func readNames(s sample) (*File, error) {
	if len(s.text) > maxListed {
		return nil, nil
	}
	text := strings.TrimSpace(strings.ReplaceAll(s.text, "\r", ""))
	if text[0] != '"' { // That is a header, whose quotes may be escaped.
		if file, err := readQuotedNames(s); file != nil {
			return file, err
		}
	}
	if match := bareList().FindStringSubmatch(text); match != nil {
		return nameList(strings.Split(match[1]+match[2], ",")), nil
	}
	lines := strings.Split(text, "\n")
	last := len(lines) - 1
	all := func(lines []string, test func(string) bool) bool {
		return len(lines) > 0 && !slices.ContainsFunc(lines, func(line string) bool { return !test(line) })
	}
	edit := func(lines []string, change func(string) string) *File {
		for i, line := range lines {
			lines[i] = change(line)
		}
		return nameList(lines)
	}
	goesOn := func(line string) bool { return strings.HasSuffix(strings.TrimSpace(line), ",") }
	switch {
	case last > 0 && all(lines, bullet().MatchString):
		return edit(lines, func(line string) string { return strings.Trim(bullet().ReplaceAllString(line, ""), "`, ") }), nil
	case lines[last] == "dtype: object" && all(lines[:last], dtype().MatchString):
		return edit(lines[:last], func(line string) string { return dtype().ReplaceAllString(line, "") }), nil
	case all(lines[:last], goesOn) && !goesOn(lines[last]) && !strings.ContainsAny(text, "\";\t|=#"):
		// A header that was wrapped, unless some cell could only be a value.
		if names := strings.Split(text, ","); all(names, func(name string) bool { return strings.TrimSpace(name) != "" && isText(name) }) {
			return nameList(names), nil
		}
	}
	return nil, nil
}

var gridRule = lazy.Pattern(`^[ \t]*(\+-[-+]*\+[ \t]*\r?\n[ \t]*(\|.*\|)|(\|.*\|)[ \t]*\r?\n[ \t]*\|[-: |]*-[-: |]*\||(\| .* \|)$)[ \t]*(\r?\n|$)`)

// readGrid reads the header of df.show()'s table, or of one in Markdown. Its
// values are shortened and rounded, so they say nothing of types.
func readGrid(s sample) (*File, error) {
	text := strings.TrimSpace(s.text)
	match := gridRule().FindStringSubmatch(text)
	if match == nil {
		return nil, nil
	}
	cells := func(line string) []string {
		line = strings.TrimSpace(line)
		return strings.Split(strings.TrimSuffix(strings.TrimPrefix(line, "|"), "|"), "|")
	}
	file := nameList(cells(match[2] + match[3] + match[4]))
	if len(file.Columns) < 2 || !describes(file.Columns[0].Name, file.Columns[1].Name) {
		file.Notes = []string{"a printed table gives names, and no types"}
		return file, nil
	}
	if strings.Contains(text, "only showing top") {
		return nil, errors.New("is a list of columns that show() has cut short: print all its rows")
	}
	var rows [][]string
	for line := range strings.Lines(text[len(match[0]):]) {
		if strings.HasPrefix(strings.TrimSpace(line), "|") {
			rows = append(rows, cells(line))
		}
	}
	return described(rows)
}

// describes reports whether a table with these first columns lists those of another.
func describes(first, second string) bool {
	return slices.Contains([]string{"col_name", "column_name", "column", "field"}, strings.ToLower(first)) &&
		slices.Contains([]string{"data_type", "column_type", "type"}, strings.ToLower(second))
}

var describeHeader = lazy.Pattern(`^\s*col_name([,\t])data_type[,\t]comment\r?\n`)

// readDescribe reads the result of Spark's DESCRIBE, as a notebook copies or saves it.
func readDescribe(s sample) (*File, error) {
	match := describeHeader().FindStringSubmatch(s.head())
	if match == nil {
		return nil, nil
	}
	if s.partial {
		return nil, errNeedMore
	}
	var rows [][]string
	for row := range generousDialect(match[1]).records(strings.TrimSpace(s.text)[len(strings.TrimSpace(match[0])):]) {
		rows = append(rows, slices.Clone(row.fields))
	}
	return described(rows)
}

// described reads rows of a name and a type, up to the details that may follow them.
func described(rows [][]string) (*File, error) {
	file := &File{Format: NameList}
	for _, row := range rows {
		name := strings.Trim(row[0], " `")
		if name == "" || name[0] == '#' || len(row) < 2 {
			break
		}
		if strings.HasSuffix(name, "...") {
			return nil, errors.New("has the name " + name + ", which show() has cut short: print it with truncate=False")
		}
		file.Columns = append(file.Columns, schema.Column{Name: name, Type: namedType(strings.Trim(row[1], " `"))})
	}
	file.noteUntyped()
	return file, nil
}
