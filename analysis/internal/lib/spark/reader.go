package spark

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// reader is a DataFrameReader or a DataStreamReader.
type reader struct {
	run *Run
	options
}

func (*reader) TypeName() string { return "DataFrameReader" }

func (r *Run) newReader(c *eval.Call) *reader { return &reader{r, newOptions(c.M)} }

var formats = words.Of(`csv json parquet orc text xml avro`)

// Invoke implements eval.Native.
func (rd *reader) Invoke(c *eval.Call) (eval.Value, bool) {
	if c.Name == "apply" || rd.configure(c) {
		return rd, true
	}
	return rd.run.guarded(c, func() eval.Value {
		switch {
		case formats[c.Name]:
			return rd.load(c, c.Name)
		case c.Name == "textFile":
			return rd.load(c, "text")
		case c.Name == "load":
			return rd.load(c, "")
		case c.Name == "table":
			return rd.withChangeFeed(c, rd.run.readTable(c, c.Arg(0, "tableName")))
		case c.Name == "jdbc":
			return rd.database(c, c.Arg(1, "table"))
		}
		return nil
	})
}

func (rd *reader) load(c *eval.Call, format string) eval.Value {
	rd.takeNamed(c)
	if inPython(c) {
		positional := map[string][]string{"csv": {schemaKey, "sep"}, "json": {schemaKey}, "load": {formatKey, schemaKey}}[c.Name]
		for i, key := range positional {
			rd.put(c, eval.Plain(key), c.Arg(i+1))
		}
	}
	if format == "" {
		format = rd.format(c, "parquet")
	}
	autoLoader := format == "cloudfiles"
	if autoLoader {
		format, _ = eval.KnownString(rd.get(c, "cloudfiles.format"))
	}
	if columns, fixed := fixedFormats[format]; fixed {
		return rd.run.dataset(rd.run.beginAs(c, format).Create(columns, false))
	}
	paths := flatten(c, cmp.Or(c.Arg(0), rd.get(c, "path", "paths")))
	if len(paths) == 0 {
		return rd.database(c, rd.get(c, "dbtable", "table", "query", "collection"))
	}
	if !inPython(c) || format == "parquet" || format == "orc" {
		paths = append(paths, flatten(c, c.Args[min(1, len(c.Args)):]...)...)
	}
	wanted := rd.schema(c)
	switch inner := paths[0].(type) {
	case *dataset, *rdd:
		return rd.parseRows(c, inner, wanted)
	}
	rows := rd.readPaths(c, format, paths, wanted)
	if autoLoader {
		rows = rd.withRescue(c, rows, format)
	}
	if strings.HasSuffix(format, "hudi") {
		rows = rd.withHudiFields(c, rows)
	}
	return rd.withChangeFeed(c, rd.run.dataset(rows))
}

// withRescue adds the column in which Auto Loader keeps what does not fit: unasked, if it infers the schema.
func (rd *reader) withRescue(c *eval.Call, rows *frame.Frame, format string) *frame.Frame {
	name, named := eval.KnownString(rd.get(c, "rescueddatacolumn", "cloudfiles.rescueddatacolumn"))
	if !named {
		name = "_rescued_data"
	}
	if format == "text" || format == "binaryFile" || !named && rd.get(c, schemaKey) != nil || rows.Has(name, false) {
		return rows
	}
	return rd.run.step(rd.run.id(c)+"/rescue", "rescue", c.At.Span()).Append(rows, frame.Computed{Name: name, Type: schema.Of(schema.String)})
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
	op := rd.run.step(rd.run.id(c)+"/hudi", "Hudi's fields", c.At.Span())
	return op.MoveLast(op.Append(rows, added...), rows.Names())
}

// schema is the one that the reader is given, if any.
func (rd *reader) schema(c *eval.Call) declared {
	if v := rd.get(c, schemaKey); v != nil {
		return schemaOf(c, v)
	}
	return declared{}
}

// parseRows is spark.read.json(lines): the data decides the columns.
func (rd *reader) parseRows(c *eval.Call, lines eval.Value, wanted declared) eval.Value {
	var parent *frame.Frame
	switch lines := lines.(type) {
	case *dataset:
		parent = lines.Frame
	case *rdd:
		parent = lines.frame()
	}
	if len(wanted.columns) == 0 && wanted.unknown == nil {
		wanted.unknown = dataValue(c)
	}
	return rd.run.dataset(rd.run.build(rd.run.begin(c), parent, wanted))
}

func (rd *reader) readPaths(c *eval.Call, format string, paths []eval.Value, wanted declared) *frame.Frame {
	r := rd.run
	var all *frame.Frame
	for i, path := range paths {
		id := r.id(c)
		if i > 0 {
			id += fmt.Sprintf("[%d]", i)
		}
		op := r.step(id, "read", c.At.Span())
		op.Step.Expr = c.Whole.Span()
		read := catalog.Read{Path: pathText(c, path), Format: format, Options: rd.texts(c, op), At: c.At.Span(), Job: r.job.file}
		f := r.read(op, read, wanted)
		switch {
		case all == nil:
			all = f
		case format == "csv" && all.Len() == f.Len():
			all = r.step(id+"/union", "union", c.At.Span()).Union(all, f)
		default:
			all = r.step(id+"/union", "union", c.At.Span()).UnionByName(all, f, true)
		}
	}
	return all
}

// texts spells the options for the catalog, and lists them on the step.
func (rd *reader) texts(c *eval.Call, op *frame.Op) map[string]string {
	texts := map[string]string{}
	op.Step.Params = nil
	keys, values, rest := c.M.Entries(rd.values)
	if rest != nil {
		texts["header"], texts["inferschema"], texts["sep"] = catalog.Unset, catalog.Unset, catalog.Unset
	}
	for i, key := range keys {
		name := key.(eval.Str).S
		if name == formatKey || name == schemaKey {
			continue
		}
		text, known := display(c, values[i])
		if !secret(name) {
			op.Step.Params = append(op.Step.Params, lineage.Param{Name: name, Value: text})
		}
		if !known {
			text = catalog.Unset
		}
		texts[name] = text
	}
	return texts
}

// secret reports whether an option must stay out of reports and pictures.
func secret(option string) bool {
	return slices.ContainsFunc([]string{"password", "secret", "token", "key", "url", "uri", "credential"}, func(word string) bool { return strings.Contains(option, word) })
}

// database reads a table or a query of another system.
func (rd *reader) database(c *eval.Call, table eval.Value) eval.Value {
	name := rd.format(c, "jdbc")
	if table != nil {
		name = rd.run.tableID(c.M.Text(table, c.Whole))
	}
	op := rd.run.beginAs(c, "read")
	op.Step.Expr = c.Whole.Span()
	if strings.ContainsAny(strings.TrimSpace(name), " \n(") {
		// A query in another system's dialect is a source of its own.
		name = fmt.Sprintf("query of %s.%s", rd.run.job.name, c.Name)
	}
	wanted := rd.schema(c)
	read := catalog.Read{Table: name, Format: rd.format(c, "jdbc"), At: c.At.Span(), Job: rd.run.job.file}
	switch defined := rd.run.tables.definition(catalog.TableID(name)); {
	case defined == nil:
	case defined.Job == "":
		read.Defined, read.DefinedAt = defined.Defined, defined.DefinedAt
	default:
		// What a job creates is in Spark's own catalog, and only a namesake of this table.
		read.Table = read.Format + ":" + name
	}
	return rd.run.dataset(rd.run.read(op, read, wanted))
}

func columnsOf(kinds ...string) []schema.Column {
	var columns []schema.Column
	for _, pair := range kinds {
		name, kind, _ := strings.Cut(pair, " ")
		columns = append(columns, schema.Column{Name: name, Type: schema.Of(schema.Kind(kind))})
	}
	return columns
}

// fixedFormats have the same columns whatever they hold.
var fixedFormats = map[string][]schema.Column{
	"kafka":      columnsOf("key binary", "value binary", "topic string", "partition int", "offset bigint", "timestamp timestamp", "timestampType int", "headers"),
	"socket":     columnsOf("value string", "timestamp timestamp"),
	"rate":       columnsOf("timestamp timestamp", "value bigint"),
	"binaryfile": columnsOf("path string", "modificationTime timestamp", "length bigint", "content binary"),
	"image":      columnsOf("image"),
}
