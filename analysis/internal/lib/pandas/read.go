package pandas

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/input/schemafile"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

var readers = map[string]func(*Run, *eval.Call) eval.Value{}

func init() {
	register(readers, "read_csv read_table read_excel read_json read_parquet read_feather read_orc read_pickle read_fwf read_delta", (*Run).readFile)
	register(readers, "read_sql read_sql_query read_sql_table read_gbq", (*Run).readDatabase)
	register(readers, "sql", func(r *Run, c *eval.Call) eval.Value {
		if text, ok := c.Arg(0).(eval.Str); !ok || strings.Contains(text.S, "{") {
			return nil // It names frames of the program.
		}
		return r.Convert(c, r.FrameOf(c, c.Forward(r.TheSession(), c)).Frame)
	})
	register(functions, "DataFrame from_pandas from_records from_dict", (*Run).construct)
	register(functions, "Series", func(r *Run, c *eval.Call) eval.Value {
		r.NamesAsData(c, c.Arg(0, "data"), c.Arg(1, "index"))
		if data := c.Arg(0, "data"); data != nil && data.TypeName() != "Map" && r.HasData(c) {
			s := r.SeriesOf(c, data)
			return s.named(textOr(c.Arg(-1, "name"), s.name))
		}
		if eval.IsUnknown(c.Arg(0, "data")) && c.Arg(1, "index") != nil {
			op := r.Begin(c, c.Name)
			if index := r.indexOfNames(c, op); index != nil {
				return r.NewRows(op.Arrange(nil, partOf())).indexedBy(index).nothing(c).named(textOr(c.Arg(-1, "name"), ""))
			}
		}
		made := spark.DataValue(c)
		made.Maker = seriesClass
		return made
	})
}

// nullValues are the texts that read_csv takes for missing, beside the empty one.
var nullValues = []string{"#N/A", "#N/A N/A", "#NA", "-1.#IND", "-1.#QNAN", "-NaN", "-nan", "1.#IND", "1.#QNAN", "<NA>", "N/A", "NA", "NULL", "NaN", "None", "n/a", "nan", "null"}

// PathOf spells the path that a string, a Path or an open file stands for.
func PathOf(c *eval.Call, v eval.Value) string {
	if v = spark.OrNone(v); v.TypeName() == "TextIOWrapper" {
		v = c.M.Invoke(v, &eval.Call{Name: "name", Bare: true, At: c.At, Whole: c.Whole})
	}
	return spark.PathText(c, v)
}

// readSheets is read_excel with a list of sheets, which gives a dict of frames.
func (r *Run) readSheets(c *eval.Call, sheets *eval.List) eval.Value {
	names, rest := c.M.Items(sheets)
	frames := make([]eval.Value, len(names))
	for i, name := range names {
		frames[i] = c.Apply(&eval.Builtin{Name: c.Name, Do: func(*eval.Call) eval.Value {
			one := *c
			one.Args, one.Named = c.Args[:min(1, len(c.Args))], append([]eval.Named{{Name: eval.Plain("sheet_name"), Value: name}}, c.Named...)
			return r.readFile(&one)
		}}, name)
	}
	byName := c.M.NewMap(nil)
	c.M.SetEntries(byName, names, frames, rest)
	return byName
}

func (r *Run) readFile(c *eval.Call) eval.Value {
	if sheets, ok := c.Arg(1, "sheet_name").(*eval.List); ok && c.Name == "read_excel" {
		return r.readSheets(c, sheets)
	}
	path := c.Arg(0, "filepath_or_buffer", "path", "io", "path_or_buf", "name")
	if u, ok := path.(*eval.Unknown); ok && strings.HasPrefix(u.Maker, "io.") {
		return r.Wrap(c, r.NewRows(r.Begin(c, c.Name).Create(nil, true))) // The text is in memory.
	}
	if path == (eval.Null{}) {
		// Unless it is ruled out, run time fills it in.
		if path = c.RuleOut(); c.M.Stopped() {
			return path
		}
	}
	onSpark := !strings.HasPrefix(c.Path, "pandas.")
	if onSpark && c.Name == "read_table" {
		return r.Convert(c, r.FrameOf(c, r.ReadTable(c, spark.OrNone(path))).Frame)
	}
	op := r.Begin(c, c.Name)
	job.PlaceRead(op, c)
	read := catalog.Read{Path: PathOf(c, path), Format: strings.TrimPrefix(c.Name, "read_"), At: c.At.Span(), Job: r.File}
	read.Options = map[string]string{schemafile.Pandas: "true"}
	given, unknown := Names(c, c.Arg(-1, "names"))
	switch c.Name {
	case "read_csv", "read_table":
		read.Format, unknown = schemafile.CSV, cmp.Or(csvOptions(c, read.Options), unknown)
		for _, name := range given {
			read.Declared = append(read.Declared, schema.Column{Name: name.Text})
		}
	case "read_excel":
		if sheet := c.Arg(1, "sheet_name"); sheet != nil && sheet != eval.Int(0) || c.Arg(-1, "header", "skiprows") != nil {
			// Only the first table of a workbook is read.
			read.Path += "#" + c.M.Text(cmp.Or(sheet, eval.Value(eval.Int(0))), c.Whole).Spelt()
		}
		if read.Format = schemafile.Excel; c.Arg(1, "sheet_name") == (eval.Null{}) {
			return nil
		}
	case "read_json":
		read.Options["multiline"] = strconv.FormatBool(!isOn(c.Arg(-1, "lines")) && !onSpark)
		if orient := textOr(c.Arg(-1, "orient"), "records"); orient != "records" && orient != "columns" {
			unknown = c.Unknown("orient=" + orient + " is not followed")
		}
	}
	answer := r.Ask(op, read)
	t := r.source(op, read, answer)
	switch {
	case unknown != nil:
		t = r.opaque(r.Begin(c, "options"), t, spark.Because(unknown))
	case len(given) > 0:
		t = t.nameByPosition(c, op, given)
	}
	t = t.readOptions(c, op, len(given) > 0)
	if size := c.Arg(-1, "chunksize"); isGiven(size) {
		return spark.RowsLike(c, r.Wrap(c, t))
	}
	d := r.Wrap(c, t)
	d.asRead = true
	return d
}

// csvOptions puts the arguments of read_csv as Spark's options. It returns why they cannot be followed, or nil.
func csvOptions(c *eval.Call, options map[string]string) *eval.Unknown {
	header, skip := c.Arg(-1, "header"), c.Arg(-1, "skiprows")
	_, numbered := header.(eval.Int)
	options["header"] = strconv.FormatBool(numbered || header != eval.Null{} && c.Arg(-1, "names") == nil)
	options["inferschema"], options["escape"], options["multiline"] = "true", `"`, "true"
	options["positiveinf"], options["negativeinf"] = "inf", "-inf"
	lines := 0
	for _, v := range []eval.Value{header, skip} {
		if n, ok := v.(eval.Int); ok {
			lines += int(n)
		} else if isGiven(v) && !IsWord(v, "infer") {
			return c.Unknown("the rows that it skips or takes for a header are not followed")
		}
	}
	if lines > 0 {
		options["skiprows"] = strconv.Itoa(lines)
	}
	for ours, theirs := range map[string][]string{"sep": {"sep", "delimiter"}, "quote": {"quotechar"}, "comment": {"comment"}, "encoding": {"encoding"}, "decimal": {"decimal"}} {
		if v := c.Arg(map[bool]int{true: 1, false: -1}[ours == "sep"], theirs...); v != nil {
			options[ours] = textOr(v, catalog.Unset)
		}
	}
	switch sep := options["sep"]; {
	case isOn(c.Arg(-1, "delim_whitespace")) || len(sep) > 1 && sep != `\t` && sep != catalog.Unset:
		options["sep"] = catalog.Unset // It is a pattern, which suits the file.
	case sep == "" && c.Name == "read_table":
		options["sep"] = "\t"
	}
	if strings.HasSuffix(strings.ToLower(options["encoding"]), "sig") {
		delete(options, "encoding")
	}
	if isOn(c.Arg(-1, "skipinitialspace")) {
		options["ignoreleadingwhitespace"] = "true"
	}
	nulls := slices.Clone(nullValues)
	if isOff(c.Arg(-1, "keep_default_na")) {
		nulls = nil
	}
	_, byColumn, _ := spark.EntriesOf(c, c.Arg(-1, "na_values"))
	for _, v := range spark.Flatten(c, append(byColumn, c.Arg(-1, "na_values"))...) {
		nulls = append(nulls, c.M.Text(v, c.Whole).S)
	}
	options[schemafile.NullValues] = "\n" + strings.Join(nulls, "\n") + "\n"
	return nil
}

// source takes a source's columns with the dtypes that pandas gives them.
func (r *Run) source(op *frame.Op, read catalog.Read, answer catalog.Answer) *Rows {
	isText := read.Format == schemafile.CSV
	own := answer.Own
	if answer.FromCode && read.Declared == nil {
		own = answer.Columns
	}
	f := op.Read(frame.Source{ID: answer.Source.ID, Columns: own, Open: answer.Open, Absent: answer.Absent, Blind: answer.Blind})
	columns := slices.Clone(f.Attrs())
	for i, attr := range columns {
		d := r.DtypeOf(attr)
		switch kind := attr.Type.Kind; {
		case isText && (d.Kind == Time || kind == schema.Date):
			d.Kind = Dates
		case isText && kind == schema.Decimal:
			d.Kind = Fraction
		case read.Format == schemafile.Excel && kind == schema.Date:
			d.Kind = Time
		case read.Format == schemafile.JSON && !d.Kind.IsNumber(), read.Format == schemafile.Excel && d.Kind.IsText():
			d.Kind = Any // pandas converts what looks like numbers or dates.
		}
		d.Many = answer.FromCode && !answer.Open && strings.HasSuffix(attr.Name, job.Star)
		if attr.Tag = d; d.Kind != Any {
			attr.Type = d.Type()
		}
		if isText && read.Options["header"] == "false" && read.Declared == nil && !answer.Open {
			op.Step.Positional, columns[i] = true, r.copyAs(op, strconv.Itoa(i), attr)
		} else if attr.Name == schemafile.PositionName(i) {
			columns[i] = &frame.Attr{Name: "Unnamed: " + strconv.Itoa(i), Value: attr.Value}
		}
	}
	if read.Options["header"] == "false" && read.Declared == nil && answer.Open {
		return r.NewRows(f).Obscure(op)
	}
	return r.NewRows(op.Arrange(columns, whole(f)))
}

// nameByPosition is names=. Of a longer file the first columns become the index.
func (t *Rows) nameByPosition(c *eval.Call, op *frame.Op, names []frame.Name) *Rows {
	op.Step.Positional = true
	own := t.Attrs()
	if used := spark.Flatten(c, c.Arg(-1, "usecols")); len(used) == len(names) && len(own) > len(names) {
		own = t.ColumnsAt(c, op, c.Arg(-1, "usecols")).Attrs()
	}
	extra := max(0, len(own)-len(names))
	if isOff(c.Arg(-1, "index_col")) && c.Arg(-1, "index_col") != eval.Int(0) && isGiven(c.Arg(-1, "index_col")) {
		extra = 0
	}
	if _, headed := c.Arg(-1, "header").(eval.Int); headed && len(own) < len(names) && !t.Open() {
		op.Report(lineage.Finding{
			Rule: rule.ColumnCount, Source: t.Sources()[0], Raises: "ParserError", Hint: "list one name for each column",
			Message: fmt.Sprintf("%s gives %d names to %d columns", c.Name, len(names), len(own)),
		})
	}
	columns := make([]*frame.Attr, len(names))
	for i, name := range names {
		if columns[i] = Compute(op, name.Text, Dtype{}); extra+i < len(own) {
			columns[i] = t.run.copyAs(op, name.Text, own[extra+i])
		}
	}
	if t.Open() {
		op.Expose(t.Frame)
	}
	return t.With(op.Arrange(columns, partOf(t.Frame))).indexedBy(own[:extra])
}

// readOptions follows the arguments of a reader that name columns.
func (t *Rows) readOptions(c *eval.Call, op *frame.Op, named bool) *Rows {
	t = t.pushDown(c)
	used := c.Arg(-1, "usecols", "columns")
	labels := spark.Flatten(c, used)
	switch _, numbered := cmp.Or(labels...).(eval.Int); {
	case !isGiven(used) || named && numbered && len(labels) == t.Len():
	case numbered:
		t = t.ColumnsAt(c, op, used)
	case spark.IsFunction(used):
		t = t.byLabels(c, t.columns(c).each(func(name eval.Value) eval.Value { return c.Apply(used, name) }))
	case c.Name == "read_excel" && used.TypeName() == "String":
		t = t.Obscure(op)
	default:
		attrs, unknown := t.needAll(c, op, lineage.UseValue, "ValueError", used)
		if c.Arg(-1, "usecols") != nil && !t.Open() {
			// It keeps the file's order. With no schema that is taken to be the list's.
			slices.SortStableFunc(attrs, func(a, b *frame.Attr) int { return slices.Index(t.Attrs(), a) - slices.Index(t.Attrs(), b) })
		}
		t = t.some(op, attrs, unknown)
	}
	t = t.convert(c, c.Arg(-1, "dtype"), func(s *Series, dtype eval.Value) *Series { return s.asType(c, dtype) })
	t = t.convert(c, c.Arg(-1, "converters"), func(s *Series, _ eval.Value) *Series { return s.becomes(Any) })
	if c.Arg(-1, "thousands", "true_values", "false_values", "skipfooter") != nil {
		t = t.convert(c, eval.Bool(true), func(s *Series, _ eval.Value) *Series { return s.becomes(map[bool]Kind{false: s.Kind}[s.Kind.IsText()]) })
	}
	return t.parseDates(c).indexColumn(c)
}

// pushDown reads the columns of a reader's filters.
func (t *Rows) pushDown(c *eval.Call) *Rows {
	filters := c.Arg(-1, "filters")
	if !isGiven(filters) {
		return t
	}
	op := t.begin(c, "filter")
	t.needAll(c, op, lineage.UseFilter, "ArrowInvalid", c.M.Seq(filteredBy(c, filters, 3)...))
	return t.With(op.Pass(t.Frame))
}

// filteredBy gives the name in a test such as ("age", ">", 17), or those in lists of such.
func filteredBy(c *eval.Call, filter eval.Value, depth int) (names []eval.Value) {
	if _, listed := filter.(*eval.List); !listed || depth == 0 {
		return []eval.Value{c.M.Why(filter, c.Whole)}
	}
	items, rest := c.M.Iterate(filter, c.Whole)
	if len(items) == 3 && items[1].TypeName() == "String" {
		return items[:1]
	}
	for _, item := range items {
		names = append(names, filteredBy(c, item, depth-1)...)
	}
	if rest != nil {
		names = append(names, rest)
	}
	return names
}

// convert is a reader's dtype or converters, which pass over a column that is not there.
func (t *Rows) convert(c *eval.Call, given eval.Value, do func(*Series, eval.Value) *Series) *Rows {
	if !isGiven(given) {
		return t
	}
	call := *c
	call.Name = "astype"
	return t.byDict(&call, given, true, do)
}

// at reads the columns that an argument of a reader gives by their names or their positions.
func (t *Rows) at(c *eval.Call, op *frame.Op, given eval.Value) (attrs []*frame.Attr) {
	for _, label := range spark.Flatten(c, given) {
		position, numbered := label.(eval.Int)
		switch {
		case !numbered:
			found, _ := t.needAll(c, op, lineage.UseValue, "ValueError", label)
			attrs = append(attrs, found...)
		case t.Open():
			op.Expose(t.Frame)
			attrs = append(attrs, Compute(op, "*", Dtype{Many: true}))
		default:
			attrs = append(attrs, t.ColumnsAt(c, op, position).Attrs()...)
		}
	}
	return attrs
}

func (t *Rows) parseDates(c *eval.Call) *Rows {
	given := c.Arg(-1, "parse_dates")
	if _, isSwitch := given.(eval.Bool); !isGiven(given) || isSwitch {
		return t
	}
	op := t.begin(c, "parse_dates")
	if _, isDict := given.(*eval.Map); isDict && !strings.HasPrefix(c.Name, "read_sql") {
		return t.run.opaque(op, t, "dates that are made of several columns are not followed")
	}
	columns := t.Attrs()
	for _, attr := range t.at(c, op, c.M.Seq(Labels(c, given)...)) {
		t.run.Computes(op, attr)
		// Other text may be dates in a spelling that only pandas knows, and else stays as it is.
		kind := t.run.DtypeOf(attr).Kind
		columns = Put(columns, Compute(op, attr.Name, Dtype{Kind: map[Kind]Kind{Dates: Time, Time: Time}[kind]}, attr))
	}
	return t.With(op.Arrange(columns, whole(t.Frame)))
}

func (t *Rows) indexColumn(c *eval.Call) *Rows {
	given := c.Arg(-1, "index_col")
	if !isGiven(given) || given == eval.Bool(false) {
		return t
	}
	op := t.begin(c, "index_col")
	index := t.at(c, op, given)
	rest := Without(t.Attrs(), index)
	for i, level := range index {
		if strings.HasPrefix(level.Name, "Unnamed: ") {
			index[i] = t.run.copyAs(op, "", level)
		} else if isOn(c.Arg(-1, "parse_dates")) {
			index[i] = Compute(op, level.Name, Dtype{}, level)
		}
	}
	return t.With(op.Arrange(rest, frame.Layout{Whole: []*frame.Frame{t.Frame}, Gone: NamesIn(index)})).indexedBy(index)
}

func (r *Run) readDatabase(c *eval.Call) eval.Value {
	call := *c
	call.Args, call.Named = nil, nil
	d, ok := r.NewReader(&call).Database(&call, inSchema(c, spark.OrNone(c.Arg(0, "sql", "table_name", "query")))).(*spark.Dataset)
	if !ok {
		return nil
	}
	d.Step.Kind = c.Name
	t := &Rows{run: r, Frame: d.Frame, caseless: true}
	t = t.parseDates(c).indexColumn(c)
	if labels := c.Arg(-1, "columns"); isGiven(labels) && c.Name == "read_sql_table" {
		t = t.selectColumns(c, "", labels)
	}
	if isGiven(c.Arg(-1, "chunksize")) {
		return spark.RowsLike(c, r.Wrap(c, t))
	}
	return r.Wrap(c, t)
}

// inSchema puts the call's schema, if it has one, before a table's name.
func inSchema(c *eval.Call, table eval.Value) eval.Value {
	if schema, ok := c.Arg(-1, "schema").(eval.Str); ok {
		return qualified(c, schema, table)
	}
	return table
}
