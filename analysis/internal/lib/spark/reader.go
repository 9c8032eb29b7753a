package spark

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lazy"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// reader is a DataFrameReader or a DataStreamReader.
type reader struct {
	run *Run
	Options
}

func (*reader) TypeName() string { return "DataFrameReader" }

// NewReader is spark.read.
func (r *Run) NewReader(c *eval.Call) *reader { return &reader{r, NewOptions(c.M)} }

// Formats are those that a reader has a method for.
var Formats = words.Of(`csv json parquet orc text xml avro`)

// Invoke implements eval.Native.
func (rd *reader) Invoke(c *eval.Call) (eval.Value, bool) {
	if isUncalled(c) || c.Bare && (Formats[c.Name] || c.Name == "table") {
		return Bound(rd, c.Name), true
	}
	if c.Name == "apply" || rd.Configure(c) {
		return rd, true
	}
	return rd.run.Guarded(c, func() eval.Value {
		switch {
		case Formats[c.Name]:
			return rd.load(c, c.Name)
		case c.Name == "textFile":
			return rd.load(c, "text")
		case c.Name == "load":
			return rd.load(c, "")
		case c.Name == "table":
			return rd.withChangeFeed(c, rd.run.ReadTable(c, c.Arg(0, "tableName")))
		case c.Name == "jdbc":
			return rd.Database(c, c.Arg(1, "table"))
		}
		return nil
	})
}

func (rd *reader) load(c *eval.Call, format string) eval.Value {
	rd.TakeNamed(c)
	if job.InPython(c) {
		positional := map[string][]string{"csv": {schemaKey, "sep"}, "json": {schemaKey}, "load": {FormatKey, schemaKey}}[c.Name]
		for i, key := range positional {
			rd.Put(c, eval.Plain(key), c.Arg(i+1))
		}
	}
	if format == "" {
		format = rd.Format(c, "parquet")
	}
	autoLoader := format == "cloudfiles"
	if autoLoader {
		format, _ = eval.KnownString(rd.Get(c, "cloudfiles.format"))
		rd.asAutoLoader(c, format)
	}
	if columns := catalog.SourcelessColumns(format, func(option string) bool { return mayBeOn(rd.Get(c, option)) }); columns != nil {
		if topic := rd.Get(c, "subscribe", "subscribepattern"); topic != nil {
			return rd.topic(c, topic, columns)
		}
		return rd.run.Wrap(rd.run.BeginAs(c, format).Create(columns, false))
	}
	paths := Flatten(c, cmp.Or(c.Arg(0), rd.Get(c, "path", "paths")))
	if len(paths) == 0 {
		return rd.Database(c, rd.Get(c, "dbtable", "table", "query", "collection"))
	}
	if !job.InPython(c) || format == "parquet" || format == "orc" {
		paths = append(paths, Flatten(c, c.Args[min(1, len(c.Args)):]...)...)
	}
	wanted := rd.schema(c)
	switch inner := paths[0].(type) {
	case *Dataset, *rdd:
		return rd.parseRows(c, inner, wanted)
	}
	rows := rd.ReadPaths(c, format, paths, wanted)
	if autoLoader {
		rows = rd.autoLoaded(c, rows, format)
	}
	if strings.HasSuffix(format, "hudi") {
		rows = rd.withHudiFields(c, rows)
	}
	return rd.withChangeFeed(c, rd.run.Wrap(rows))
}

// topic reads from Kafka, which gives every topic the same columns.
func (rd *reader) topic(c *eval.Call, name eval.Value, columns []schema.Column) eval.Value {
	op := rd.run.BeginAs(c, "kafka")
	job.PlaceRead(op, c)
	op.Step.Store = rd.broker(c)
	read := catalog.Read{Table: "kafka:" + PathText(c, name), Format: "kafka", At: c.At.Span(), Job: rd.run.File, Defined: columns, DefinedAt: c.At.Span()}
	return rd.run.Wrap(rd.run.Read(op, read, job.Declared{}))
}

// broker is the address of the first of Kafka's bootstrap servers, or "kafka" if that is not known.
func (o Options) broker(c *eval.Call) string {
	servers, _ := eval.KnownString(o.Get(c, "kafka.bootstrap.servers"))
	first, _, _ := strings.Cut(servers, ",")
	return strings.TrimSuffix("kafka://"+strings.TrimSpace(first), "://")
}

// withHudiFields puts in front the columns that Hudi keeps in every table.
func (rd *reader) withHudiFields(c *eval.Call, rows *frame.Frame) *frame.Frame {
	var added []frame.Computed
	for _, name := range strings.Fields("commit_time commit_seqno record_key partition_path file_name") {
		if name = "_hoodie_" + name; !rows.Has(name, false) {
			added = append(added, frame.Computed{Name: name, Type: schema.Of(schema.String)})
		}
	}
	if len(added) == 0 {
		return rows
	}
	op := rd.run.Step(rd.run.ID(c)+"/hudi", "Hudi's fields", c.At.Span())
	return op.MoveLast(op.Append(rows, added...), rows.Names())
}

// schema is the one that the reader is given, if any.
func (rd *reader) schema(c *eval.Call) job.Declared {
	if v := rd.Get(c, schemaKey); v != nil {
		return SchemaOf(c, v)
	}
	return job.Declared{}
}

// parseRows is spark.read.json(lines): the data decides the columns.
func (rd *reader) parseRows(c *eval.Call, lines eval.Value, wanted job.Declared) eval.Value {
	var parent *frame.Frame
	switch lines := lines.(type) {
	case *Dataset:
		parent = lines.Frame
	case *rdd:
		lines.escape(c)
		parent = lines.frame()
	}
	if len(wanted.Columns) == 0 && wanted.Unknown == nil {
		wanted.Unknown = DataValue(c)
	}
	return rd.run.Wrap(rd.run.Build(rd.run.Begin(c), parent, wanted))
}

// ReadPaths reads files of a format, under a schema if one is wanted.
func (rd *reader) ReadPaths(c *eval.Call, format string, paths []eval.Value, wanted job.Declared) *frame.Frame {
	r := rd.run
	var all, first *frame.Frame
	var firstPath string
	for i, path := range paths {
		id := r.ID(c)
		if i > 0 {
			id += fmt.Sprintf("[%d]", i)
		}
		op := r.Step(id, "read", c.At.Span())
		job.PlaceRead(op, c)
		read := catalog.Read{Path: PathText(c, path), Format: format, Options: rd.texts(c, op), At: c.At.Span(), Job: r.File}
		f := r.Read(op, read, wanted)
		if first == nil || read.Path < firstPath {
			first, firstPath = f, read.Path
		}
		switch {
		case all == nil:
			all = f
		case format == "csv" && all.Len() == f.Len():
			all = r.Step(id+"/union", "union", c.At.Span()).Union(all, f)
		default:
			all = r.Step(id+"/union", "union", c.At.Span()).UnionByName(all, f, true)
		}
	}
	if (format == "parquet" || format == "orc") && !all.Open() && all.Len() > first.Len() && !mayBeOn(rd.Get(c, "mergeschema")) && !r.Recorder.Settings.MergesFiles {
		// One file gives the schema of all.
		var kept []frame.Expr
		for _, name := range first.Names() {
			kept = append(kept, frame.Exactly(frame.Name{Text: name, Carried: true}))
		}
		op := r.Step(r.ID(c)+"/schema", "read without mergeSchema", c.At.Span())
		return op.Seal(op.Select(all, kept...))
	}
	return all
}

// texts spells the options for the catalog, and lists them on the step.
func (rd *reader) texts(c *eval.Call, op *frame.Op) map[string]string {
	texts := map[string]string{}
	op.Step.Params = nil
	keys, values, rest := c.M.Entries(rd.Values)
	if rest != nil {
		texts["header"], texts["inferschema"], texts["sep"] = catalog.Unset, catalog.Unset, catalog.Unset
	}
	for i, key := range keys {
		name := key.(eval.Str).S
		if name == FormatKey || name == schemaKey {
			continue
		}
		text, known := Display(c, values[i])
		if !Secret(name) {
			op.Step.Params = append(op.Step.Params, lineage.Param{Name: name, Value: text})
		}
		if !known {
			text = catalog.Unset
		}
		texts[name] = text
	}
	return texts
}

// Secret reports whether an option must stay out of reports and pictures.
func Secret(option string) bool {
	return slices.ContainsFunc([]string{"password", "secret", "token", "key", "url", "uri", "credential"}, func(word string) bool { return strings.Contains(option, word) })
}

var (
	queriedTable = lazy.Pattern(`(?i)\b(?:from|join)\s+((?:[\w.]|\$\{[^}]*\})*)`)
	selectsAll   = lazy.Pattern(`(?i)(?:select|,)\s*\*`)
)

// Database reads a table or a query of another system.
func (rd *reader) Database(c *eval.Call, table eval.Value) eval.Value {
	name := rd.Format(c, "jdbc")
	if table != nil {
		name = rd.run.tableID(c.M.Text(table, c.Whole))
	}
	op := rd.run.BeginAs(c, "read")
	job.PlaceRead(op, c)
	if strings.ContainsAny(strings.TrimSpace(name), " \n(") {
		// A query in another system's dialect is a source of its own.
		query := c.M.Text(table, c.Whole)
		tables := queriedTable().FindAllStringSubmatch(query.Spelt(), -1)
		// Its columns are the table's if it has one, and passes all of them on.
		if own := fmt.Sprintf("query of %s.%s", rd.run.Name, c.Name); len(tables) == 1 && selectsAll().MatchString(name) && !rd.run.Catalog.IsStored(catalog.TableID(own)) {
			name = rd.run.Catalog.TableIn(tables[0][1], rd.run.File)
		} else {
			name = own
			for _, match := range tables {
				op.ExposeTable(match[1], query.S, query.Known())
			}
		}
	}
	wanted := rd.schema(c)
	read := catalog.Read{Table: name, Format: rd.Format(c, "jdbc"), At: c.At.Span(), Job: rd.run.File}
	switch defined := rd.run.Tables.Definition(catalog.TableID(name)); {
	case defined == nil:
	case defined.Job == "":
		read.Defined, read.DefinedAt = defined.Defined, defined.DefinedAt
	default:
		// What a job creates is in Spark's own catalog, and only a namesake of this table.
		read.Table = read.Format + ":" + name
	}
	key, predicates := cmp.Or(rd.Get(c, "partitioncolumn"), c.Arg(2, "column")), c.Arg(6, "predicates")
	if _, listed := key.(*eval.List); listed {
		key, predicates = nil, key // On the JVM they stand in its place.
	}
	return rd.run.Wrap(rd.run.Picked(c, rd.run.Read(op, read, wanted), key, predicates, rd.Get(c, "filter")))
}

// ColumnsOf makes columns of pairs such as "key binary".
func ColumnsOf(kinds ...string) []schema.Column {
	var columns []schema.Column
	for _, pair := range kinds {
		name, kind, _ := strings.Cut(pair, " ")
		columns = append(columns, schema.Column{Name: name, Type: schema.Of(schema.Kind(kind))})
	}
	return columns
}

// withChangeFeed adds the columns that Delta gives a reader of a table's changes.
func (rd *reader) withChangeFeed(c *eval.Call, rows eval.Value) eval.Value {
	d, ok := rows.(*Dataset)
	if !ok || !Truthy(rd.Get(c, "readchangefeed", "readchangedata")) {
		return rows
	}
	var added []frame.Computed
	for _, column := range ColumnsOf("_change_type string", "_commit_version bigint", "_commit_timestamp timestamp") {
		added = append(added, frame.Computed{Name: column.Name, Type: column.Type})
	}
	return rd.run.Wrap(rd.run.Step(rd.run.ID(c)+"/changes", "change feed", c.At.Span()).Append(d.Frame, added...))
}

// mayBeOn reports whether an option is true, or is not known.
func mayBeOn(option eval.Value) bool { return Truthy(option) || eval.IsUnknown(option) }
