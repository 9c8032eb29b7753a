package schemafile

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lazy"
	"faultline/analysis/schema"
)

// layout is how a table lies in a text or a sheet.
type layout struct {
	dialect dialect
	// sepLine says that the text starts with Excel's "sep=;".
	sepLine bool
	// preamble counts the rows above the table, and line is where the table starts.
	preamble, line int
	header         presence
	// padded says that the names have spaces around them, and unbreaking that some
	// are of a kind that no reader trims.
	padded, unbreaking bool
	// rule is the line of dashes below the header, or 0.
	rule int
	// footer is the line of a last row that sums up the others, or 0.
	footer int
	// trailing says that every line ends with a separator.
	trailing bool
	// intricate says that some field's quotes are more than a pair around it.
	intricate bool
	// decimalComma says that some numbers are written as 1,5.
	decimalComma bool
}

var sepLine = lazy.Pattern(`^(?i)"?sep=(\\t|[^\r\n"])"?[^\w\r\n]*(\r\n?|\n|$)`)

// readDelimited reads delimited text generously, as whoever saved it meant it.
func readDelimited(s sample) (*File, error) {
	file := &File{Format: CSV}
	text, seps, commented := s.lines(), separators, false
	if match := sepLine().FindStringSubmatch(text[:min(len(text), 1024)]); match != nil {
		text, seps = "\n"+text[len(match[0]):], []string{strings.Replace(match[1], `\t`, "\t", 1)}
		file.layout.sepLine = true
	}
	best, doubt := sniff(text, seps)
	if below := uncommented(text); best.width == 1 && len(below) < len(text) {
		// The comments outnumber the rows.
		if other, unclear := sniff(below, seps); other.width > 1 {
			text, best, doubt, commented = below, other, unclear, true
		}
	}
	if isCommaColumn(best) {
		best = try(generousDialect(";"), text)
	}
	const fewRows = 20
	switch {
	case s.partial && (len(best.rows) < 2 || len(best.rows) < fewRows && len(s.text) < maxHead/2):
		return nil, errNeedMore
	case len(best.rows) == 0:
		return nil, ErrEmpty
	}
	file.Doubt, file.layout.dialect = doubt, best.dialect
	file.layout.preamble = countPreamble(best.rows)
	table := best.rows[file.layout.preamble:]
	if commented {
		file.layout.preamble++
	}
	if len(table) > 1 && isRule(table[1]) {
		file.layout.rule = table[1].line
		table = slices.Delete(table, 1, 2)
	}
	if err := checkTop(table, file); err != nil {
		return nil, err
	}
	// Unless the names are padded too, a padded number is what it is to Spark: a double.
	strict := best.dialect
	strict.trimLeading, strict.trimTrailing = false, false
	for row := range strict.records(table[0].raw) {
		file.layout.padded = !slices.Equal(row.fields, table[0].fields)
	}
	if file.layout.padded {
		strict = best.dialect
	}
	if best.dialect.sep != "," && best.width > 1 {
		file.note("the separator is %q", best.dialect.sep)
	}
	file.readTable(table, strict.records(text), s.partial)
	return file, nil
}

// isRule reports whether a row is the dashes with which a database's console underlines a header.
func isRule(row record) bool {
	return !slices.ContainsFunc(row.fields, func(field string) bool { return len(field) < 2 || strings.Trim(field, "-+= ") != "" })
}

// isCommaColumn reports whether a split at commas has cut a single column of
// numbers such as 1,5 in two.
func isCommaColumn(a attempt) bool {
	return a.dialect.sep == "," && a.width == 2 && len(a.rows[0].fields) == 1 &&
		!slices.ContainsFunc(a.rows[1:], func(row record) bool { return isText(row.raw) })
}

// checkTop looks for what makes a table's first rows unfit to go by.
func checkTop(table []record, file *File) error {
	top := table[0]
	width, _ := commonest(table, extent)
	switch {
	case len(top.fields) > MaxColumns:
		return errTooWide
	case top.unclosed:
		return unclosedQuote(top.line)
	case len(top.fields) < width && file.Doubt == nil:
		file.Doubt = fmt.Errorf("has %s on line %d, and %d in the rows below: add or mend the header",
			words.Count(len(top.fields), "field"), top.line, width)
	}
	return nil
}

func unclosedQuote(line int) error {
	return fmt.Errorf("has a quote on line %d that is never closed: it may be truncated", line)
}

// readTable names and types the columns. top are the table's first rows, and
// rows are all that were sampled, with those above the table.
func (f *File) readTable(top []record, rows iter.Seq[*record], partial bool) {
	l := &f.layout
	l.line, l.header, l.intricate = top[0].line, findHeader(top), top[0].intricate
	header := make([]string, len(top[0].fields))
	if l.header != headerAbsent {
		for i, name := range top[0].fields {
			header[i] = strings.TrimSpace(name)
			l.padded = l.padded || header[i] != name
			l.unbreaking = l.unbreaking || header[i] != strings.Trim(name, " \t")
		}
	}
	guesses, seen := f.inferTypes(top[0], rows, partial)
	if last := len(header) - 1; last > 0 && header[last] == "" && guesses[last].values == 0 && l.header != headerAbsent &&
		!strings.HasSuffix(top[0].raw, `"`) {
		header, guesses, l.trailing = header[:last], guesses[:last], true
	}
	f.HasRows, f.guesses, f.rows = seen > 0, guesses, seen
	f.Columns = columnsOf(SafeNames(header, ""), guesses, f.HasRows)
	f.noteLayout(header, top)
	f.Notes = append(f.Notes, typeNotes(f.Columns, guesses)...)
	if partial {
		f.note("types are inferred from the first %s", words.Count(seen, "row"))
		f.caution()
	}
}

var footerStart = lazy.Pattern(`(?i)^((grand )?totals?|sum):?$|^\(\d+ rows?( affected)?\)$`)

func startsFooter(field string) bool {
	// The first letter spares nearly every row the pattern.
	return field != "" && strings.Contains("gGtTsS(", field[:1]) && footerStart().MatchString(field)
}

// inferTypes goes through the table's rows, of which first may be the header.
func (f *File) inferTypes(first record, rows iter.Seq[*record], partial bool) (guesses []guess, seen int) {
	l := &f.layout
	values := defaultSpelling
	values.decimalComma = l.dialect.sep != "," && l.dialect.sep != ""
	guesses = make([]guess, len(first.fields))
	var withoutFooter []guess
	for row := range rows {
		if row.line < l.line || row.line == l.rule || l.header != headerAbsent && (row.line == l.line || row.raw != "" && row.raw == first.raw) {
			continue
		}
		l.intricate = l.intricate || row.intricate
		if row.unclosed && !partial {
			f.Doubt = unclosedQuote(row.line)
		}
		if l.footer = 0; seen > 0 && guesses[0].kind != schema.String && startsFooter(row.fields[0]) {
			l.footer, withoutFooter = row.line, slices.Clone(guesses)
		}
		if filled(*row) > 0 {
			seen++
		}
		for i, value := range row.fields[:min(len(row.fields), len(guesses))] {
			guesses[i].add(value, row.line, &values)
			if values.decimalComma && guesses[i].kind == schema.Double && strings.Contains(value, ",") {
				l.decimalComma = true
			}
		}
	}
	if l.footer > 0 {
		return withoutFooter, seen - 1
	}
	return guesses, seen
}

func columnsOf(names []string, guesses []guess, typed bool) []schema.Column {
	columns := make([]schema.Column, len(names))
	for i, name := range names {
		columns[i].Name = name
		if typed {
			columns[i].Type = guesses[i].result()
		}
	}
	return columns
}

func (f *File) noteLayout(header []string, top []record) {
	l := f.layout
	if l.preamble > 0 {
		f.note("the table starts on line %d; what stands above it was skipped", l.line)
	}
	switch {
	case l.header == headerAbsent:
		f.note("line %d looks like data, not a header, so the columns are named by position", l.line)
	case !f.HasRows:
		f.note("a header alone has no types")
	case l.header == headerAssumed && len(header) == 1:
		f.note("it was read as one column and its values; if each line is a name, or has several, separate the names by commas")
	case l.header == headerAssumed:
		f.note("line %d was taken for the header, though it looks like the rows below it", l.line)
	}
	if l.padded && l.header != headerAbsent {
		f.note("spaces around the names were removed")
	}
	if l.rule > 0 {
		f.note("line %d underlines the header, and was skipped", l.rule)
	}
	if l.footer > 0 {
		f.note("line %d sums up the table, and was skipped", l.footer)
	}
	if l.trailing {
		f.note("the lines end with a separator, after which Spark would see an empty column")
	}
	if l.decimalComma {
		f.note("numbers are written with a decimal comma")
	}
	if l.header == headerAbsent {
		return
	}
	var renamed []string
	for i, column := range f.Columns {
		if column.Name != header[i] {
			renamed = append(renamed, column.Name)
		}
	}
	if len(renamed) > 0 {
		f.note("empty and repeated names are numbered, as Spark does: %s", listed(renamed))
		f.caution()
	}
	for _, row := range top[1:] {
		if extent(row) > len(header) {
			f.note("line %d has %d fields, and the header only %d", row.line, len(row.fields), len(header))
			break
		}
	}
}

// typeNotes name the value that made a string of a column of other values.
func typeNotes(columns []schema.Column, guesses []guess) (notes []string) {
	const most = 20
	for i, g := range guesses {
		if why := g.why(); why != "" && len(notes) < most {
			notes = append(notes, fmt.Sprintf("%q is a string because of %s", columns[i].Name, why))
		}
	}
	return notes
}

// almostTyped is a date or a number in a form that Spark does not infer.
var almostTyped = lazy.Pattern(`^(\d{1,4}[-/. ](\d\d?|\pL{3,9})[-/. ]\d{1,4}( [\d:]+.*)?|\pL{3,9} \d\d?, \d{4}|[(\p{Sc}−+-]*\d{1,6}([.,' ]\d+)*[ %)\p{Sc}-]*)$`)

// why names the value and the line that made the column a string, unless it is
// plainly a column of text.
func (g *guess) why() string {
	if g.kind != schema.String || (g.typed == 0 || g.typed*4 < g.values) && !almostTyped().MatchString(g.culprit) {
		return ""
	}
	return fmt.Sprintf("%.40q on line %d", g.culprit, g.line)
}

func listed(names []string) string {
	const most = 5
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
