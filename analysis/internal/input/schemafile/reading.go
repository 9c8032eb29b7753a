package schemafile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"faultline/analysis/internal/input/files"
	"faultline/analysis/schema"
)

// Options are a Spark reader's options, under lower-case keys.
type Options map[string]string

// Options of readers that are not Spark's.
const (
	// SepPattern splits lines at a regular expression.
	SepPattern = "sep pattern"
	// KeepsMark takes a byte order mark for a part of the first name.
	KeepsMark = "keeps mark"
	// Pandas has empty and repeated names spelt as pandas spells them, and keeps the order of JSON's keys.
	Pandas = "pandas"
	// NullValues are more spellings of null, each between two line feeds.
	NullValues = "null values"
)

// On reports whether an option is true.
func (o Options) On(key string) bool { return strings.EqualFold(o[key], "true") }

func (o Options) or(key, fallback string) string {
	if value, ok := o[key]; ok {
		return value
	}
	return fallback
}

func (o Options) char(key, fallback string) byte {
	if value := o.or(key, fallback); value != "" {
		return value[0]
	}
	return 0
}

// Reading is a file as one of Spark's readers takes it.
type Reading struct {
	// Columns have the names that the reader gives, and the types that it would
	// infer. Partition columns are not among them.
	Columns []schema.Column
	// Names are those of a header that the reader takes for a row, or nil.
	Names []string
	// Misread is set where the reader does not get the columns that were meant.
	Misread *Misread
	// Garbled says that a name is in a code page, which only the reader could tell.
	Garbled bool
	// Why names, for a column that one value made a string, that value and its line.
	Why map[string]string
	// Gapless are the columns of delimited text that are null in none of the sampled rows.
	Gapless []string
}

// Misread is the one cause for which a reader gets a file wrong.
type Misread struct {
	// Cause completes a sentence that starts with the file's name.
	Cause string
	// Hint is the way out.
	Hint string
}

// As reads the file as a reader of its own format would with these options. A
// description, or a file that carries its schema, is the same to every reader.
func (f *File) As(options Options) *Reading {
	if f.sample.text == "" && options.On("mergeschema") {
		return &Reading{Columns: f.mergedColumns()}
	}
	if f.sample.text == "" {
		return &Reading{Columns: f.Columns}
	}
	key := fmt.Sprint(options) // Maps are printed in the order of their keys.
	if cached, ok := f.readings.Load(key); ok {
		return cached.(*Reading)
	}
	read := f.asCSV
	if f.Format == JSON {
		read = f.asJSON
	}
	cached, _ := f.readings.LoadOrStore(key, read(options))
	return cached.(*Reading)
}

// Suiting is the value of a reader's option that suits the file, or empty where
// the default does.
func (f *File) Suiting(option string) string {
	switch option {
	case "sep", "delimiter":
		return f.layout.dialect.sep
	case "header":
		return strconv.FormatBool(!f.Unnamed())
	case "encoding", "charset":
		return f.sample.encoding.Name
	case "escape":
		return string(rune(f.layout.dialect.escape))
	case "multiline":
		return "true"
	}
	return ""
}

// seenAs is the text as a reader sees it that decodes it by its own option.
func (s sample) seenAs(options Options) (text string, garbled bool) {
	text = s.lines()
	name := options.encoding()
	wide := func(name string) bool {
		return strings.Contains(name, "16") || strings.Contains(name, "32") || strings.EqualFold(name, "unicode")
	}
	if strings.EqualFold(name, s.encoding.Name) || wide(name) && wide(s.encoding.Name) {
		return text, false
	}
	s.encoding.Mark = ""
	stored, err := s.encoding.Encode(text)
	if err != nil {
		return text, false
	}
	seen := string([]rune(string(stored)))
	if codec := codePage(name); codec != nil {
		if decoded, err := codec.NewDecoder().Bytes(stored); err == nil {
			seen = string(decoded)
		}
	}
	return seen, seen != text
}

func sparkDialect(options Options) dialect {
	sep := cmp.Or(options["sep"], options["delimiter"], ",")
	if unquoted, err := strconv.Unquote(`"` + sep + `"`); err == nil && unquoted != "" {
		sep = unquoted // Spark itself turns a backslash and a t into a tab.
	}
	return dialect{
		sep: sep, quote: options.char("quote", `"`), escape: options.char("escape", `\`), comment: options.char("comment", ""),
		multiLine:   options.On("multiline"),
		trimLeading: options.On("ignoreleadingwhitespace"), trimTrailing: options.On("ignoretrailingwhitespace"),
	}
}

func sparkSpelling(options Options) *spelling {
	return &spelling{
		null: options["nullvalue"], nulls: options[NullValues], nan: options.or("nanvalue", "NaN"),
		positiveInf: options.or("positiveinf", "Inf"), negativeInf: options.or("negativeinf", "-Inf"),
		date: datePattern(options["dateformat"]), timestamp: datePattern(options["timestampformat"]),
		noDates: strings.EqualFold(options["preferdate"], "false"), decimalComma: options.On(Pandas) && options["decimal"] == ",",
	}
}

func (f *File) asCSV(options Options) *Reading {
	d, values, headed := sparkDialect(options), sparkSpelling(options), options.On("header")
	if pattern, err := regexp.Compile("^(?:" + options[SepPattern] + ")$"); err == nil && options[SepPattern] != "" {
		d.sep = options[SepPattern]
		for _, sep := range slices.Backward(append([]string{f.layout.dialect.sep}, separators...)) {
			if pattern.MatchString(sep) {
				d.sep = sep
			}
		}
	}
	if f.isPlainTo(d, values, options) {
		return &Reading{Columns: f.Columns, Why: reasons(f.Columns, f.guesses), Gapless: gapless(f.Columns, f.guesses, f.rows)}
	}
	var names []string
	var guesses []guess
	var top record
	garbled, rows := false, 0
	for _, part := range append([]*File{f}, f.others...) {
		text, wrong := part.sample.seenAs(options)
		garbled = garbled || wrong
		skip, _ := strconv.Atoi(options["skiprows"]) // Databricks has this option; without it, none.
		for row := range d.records(text) {
			if row.line <= skip {
				continue
			}
			if names == nil {
				top, names, guesses = *row, make([]string, len(row.fields)), make([]guess, len(row.fields))
				if headed {
					copy(names, row.fields)
				}
			}
			if headed && row.raw == top.raw {
				continue
			}
			rows++
			fields := row.fields
			if options.On(Pandas) && headed && len(fields) == len(guesses)+1 && fields[len(guesses)] != "" {
				fields = fields[1:] // R gives the rows' labels no name, and pandas takes them for the index.
			}
			for i, value := range fields[:min(len(fields), len(guesses))] {
				guesses[i].add(value, row.line, values)
			}
		}
	}
	reading := &Reading{Columns: columnsOf(SafeNames(names, values.null), guesses, f.HasRows)}
	meant := f.agrees(reading.Columns, headed)
	if options.On(Pandas) && headed {
		reading.Columns = columnsOf(pandasNames(names), guesses, f.HasRows)
	}
	for i, g := range guesses {
		if options.On(Pandas) && g.kind == schema.Unknown && f.HasRows {
			reading.Columns[i].Type = schema.Type{} // The sampled rows have no value for it.
		}
	}
	reading.Why, reading.Gapless = reasons(reading.Columns, guesses), gapless(reading.Columns, guesses, rows)
	if !headed && f.layout.header == headerEvident && top.line == f.layout.line && len(names) == len(f.Columns) {
		for _, column := range f.Columns {
			reading.Names = append(reading.Names, column.Name)
		}
	}
	if options.On(KeepsMark) && f.sample.encoding.Mark != "" && !garbled && len(reading.Columns) > 0 {
		reading.Columns[0].Name = "\ufeff" + reading.Columns[0].Name
		reading.Misread = &Misread{"starts with a byte order mark, which the reader takes for a part of the first name", "save it without one"}
	} else if f.stored != nil && garbledName(reading.Columns) != "" {
		reading.Garbled = true
		reading.Misread = &Misread{"is in a code page such as windows-1252, which the reader does not expect", "save it as UTF-8, or set the reader's encoding option"}
	} else if reading.Names != nil || headed && f.layout.header == headerAbsent || !meant {
		reading.Misread = f.explain(d, headed, garbled, top)
	}
	return reading
}

// pandasNames makes the names of a header unique as pandas does: a, a.1, Unnamed: 2.
func pandasNames(header []string) []string {
	names, taken := make([]string, len(header)), map[string]bool{}
	for i, name := range header {
		name = cmp.Or(strings.Clone(name), "Unnamed: "+strconv.Itoa(i))
		names[i] = name
		for n := 1; taken[names[i]]; n++ {
			names[i] = name + "." + strconv.Itoa(n)
		}
		taken[names[i]] = true
	}
	return names
}

// isPlainTo reports whether the file has nothing that a reader could take in
// another way than it was meant. Most are so, and need not be gone through twice.
func (f *File) isPlainTo(d dialect, values *spelling, options Options) bool {
	plain := layout{dialect: generousDialect(d.sep), line: 1, header: f.layout.header}
	return f.layout == plain && d == dialect{sep: d.sep, quote: '"', escape: '\\'} && *values == defaultSpelling &&
		options.On("header") != f.Unnamed() && f.others == nil && f.stored == nil && f.Doubt == nil && f.sample.encoding.Name == files.UTF8 &&
		options["encoding"]+options["charset"]+options["skiprows"] == ""
}

func gapless(columns []schema.Column, guesses []guess, rows int) (names []string) {
	for i, g := range guesses {
		if rows > 0 && g.present == rows {
			names = append(names, columns[i].Name)
		}
	}
	return names
}

func reasons(columns []schema.Column, guesses []guess) map[string]string {
	all := map[string]string{}
	for i, g := range guesses {
		if why := g.why(); why != "" {
			all[columns[i].Name] = why
		}
	}
	return all
}

// agrees reports whether a reader gets the columns that were meant.
func (f *File) agrees(read []schema.Column, headed bool) bool {
	return slices.EqualFunc(read, f.Columns, func(got, meant schema.Column) bool {
		spoilt := got.Type.Kind == schema.String && meant.Type.Kind != schema.String
		return (!headed || got.Name == meant.Name) && !spoilt
	})
}

// explain picks the first thing that a reader would stumble over.
func (f *File) explain(d dialect, headed, garbled bool, top record) *Misread {
	l := f.layout
	wide := strings.HasPrefix(f.sample.encoding.Name, "UTF-") && f.sample.encoding.Name != files.UTF8
	encoding := &Misread{
		"is encoded as " + f.sample.encoding.Name + ", which the reader does not expect",
		"save it as UTF-8, or set the reader's encoding option",
	}
	switch {
	case garbled && wide:
		return encoding
	case l.dialect.sep != d.sep && len(f.Columns) > 1:
		return &Misread{
			fmt.Sprintf("is separated by %s, and the reader expects %s", separatorName(l.dialect.sep), separatorName(d.sep)),
			fmt.Sprintf("save it with %s, or set the reader's separator to %q", separatorName(d.sep), l.dialect.sep),
		}
	case l.sepLine && top.line < l.line:
		return &Misread{"starts with a sep= line, which the reader takes for the first row", "remove that line"}
	case top.line < l.line:
		return &Misread{
			fmt.Sprintf("has its table on line %d, and the reader starts at the title or comment on line %d", l.line, top.line),
			"remove the lines above the table",
		}
	case headed && l.header == headerAbsent:
		return &Misread{"has no header, and the reader takes its first row for one", "add the header line"}
	case !headed && l.header == headerEvident:
		return &Misread{"has a header, which the reader takes for a row", "remove the header line, or set the reader's header option"}
	case l.unbreaking && headed:
		return &Misread{"has a no-break space or the like beside a name, which the reader keeps", "remove it from the header"}
	case l.padded && (!d.trimLeading || !d.trimTrailing):
		return &Misread{
			"has spaces around its names or values, which the reader keeps",
			"remove them, or set the reader's ignoreLeadingWhiteSpace and ignoreTrailingWhiteSpace options",
		}
	case l.rule > 0:
		return &Misread{fmt.Sprintf("has dashes on line %d, which the reader takes for a row", l.rule), "remove that line"}
	case l.footer > 0:
		return &Misread{fmt.Sprintf("has a total on line %d, which the reader takes for a row", l.footer), "remove that line"}
	case l.trailing:
		return &Misread{"ends its lines with a separator, which gives the reader an extra column", "remove the last separator of each line"}
	case l.decimalComma:
		return &Misread{"has decimal commas, which the reader takes for text", "save its numbers with decimal points"}
	}
	if misread := f.explainQuotes(d); misread != nil || !garbled {
		return misread
	}
	return encoding
}

func (f *File) explainQuotes(d dialect) *Misread {
	meant := f.layout.dialect
	if meant.quote != d.quote {
		return &Misread{
			fmt.Sprintf("quotes its values with %c, which the reader keeps", meant.quote),
			fmt.Sprintf("save it without them, or set the reader's quote to %c", meant.quote),
		}
	}
	for row := range d.records(f.sample.lines()) {
		switch {
		case row.stray > 0 && meant.escape != d.escape:
			return &Misread{
				fmt.Sprintf("has a quote inside a quoted value on line %d, which the reader does not take as escaped", row.line),
				fmt.Sprintf("set the reader's escape option to %c", meant.escape),
			}
		case row.unclosed && !d.multiLine:
			return &Misread{
				fmt.Sprintf("has a line break inside quotes on line %d, where the reader starts a new row", row.line),
				"remove the line break, or set the reader's multiLine option",
			}
		}
	}
	return nil
}
