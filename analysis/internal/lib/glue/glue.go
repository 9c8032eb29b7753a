// Package glue is AWS Glue's context, DynamicFrames and transforms.
package glue

import (
	"cmp"
	"strconv"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lib/spark"
)

// Extension adds AWS Glue's context, DynamicFrames and transforms.
var Extension = spark.Extension{Start: func(r *spark.Run) eval.Library {
	return library{func(c *eval.Call) eval.Value { return glueStatic(r, c) }}
}}

type library struct{ spark.Statics }

// Method implements eval.Library.
func (library) Method(c *eval.Call) (eval.Value, bool) {
	if s, ok := c.Recv.(*spark.Session); ok {
		return contextMethods.Invoke(s.Run, s, c)
	}
	return nil, false
}

// access is glueContext.create_dynamic_frame or one of its kin, by its name.
// Its methods are the context's own: create_dynamic_frame_from_catalog.
type access struct {
	s    *spark.Session
	name string
}

func (access) TypeName() string { return "DynamicFrameAccess" }

// Invoke implements eval.Native.
func (g access) Invoke(c *eval.Call) (eval.Value, bool) {
	do := contextMethods[g.name+"_"+c.Name]
	if do == nil {
		return nil, false
	}
	return g.s.Run.Guarded(c, func() eval.Value { return do(g.s, c) })
}

// contextMethods are those that a GlueContext has beyond a session's.
var contextMethods = spark.Methods[*spark.Session]{}

func init() {
	t := contextMethods
	t.On("create_dynamic_frame create_data_frame write_dynamic_frame write_data_frame", func(s *spark.Session, c *eval.Call) eval.Value { return access{s, c.Name} })
	for from, read := range map[string]func(*spark.Run, *eval.Call) eval.Value{"catalog": fromCatalog, "options": fromOptions} {
		t.On("create_data_frame_from_"+from, func(s *spark.Session, c *eval.Call) eval.Value { return read(s.Run, c) })
		t.On("create_dynamic_frame_from_"+from, func(s *spark.Session, c *eval.Call) eval.Value { return dynamicFrame{s.Run.FrameOf(c, read(s.Run, c))} })
	}
	t.On("write_dynamic_frame_from_catalog write_data_frame_from_catalog", func(s *spark.Session, c *eval.Call) eval.Value {
		return newSink(s.Run, c, nil).deliver(c, c.Arg(0, "frame"), nil, catalogName(c, c.Arg(1, "database", "name_space"), c.Arg(2, "table_name")))
	})
	t.On("write_dynamic_frame_from_options write_dynamic_frame_from_jdbc_conf", func(s *spark.Session, c *eval.Call) eval.Value {
		return newSink(s.Run, c, c.Arg(2, "connection_options")).write(c, c.Arg(0, "frame"))
	})
	t.On("getSink", func(s *spark.Session, c *eval.Call) eval.Value {
		sink := newSink(s.Run, c, nil)
		sink.TakeNamed(c)
		return sink
	})
}

func catalogName(c *eval.Call, database, table eval.Value) eval.Value {
	return eval.Concat(c.M.Text(spark.OrNone(database), c.Whole), eval.Plain("."), c.M.Text(spark.OrNone(table), c.Whole))
}

func fromCatalog(r *spark.Run, c *eval.Call) eval.Value {
	table := r.FrameOf(c, r.ReadTable(c, catalogName(c, c.Arg(0, "database", "name_space"), c.Arg(1, "table_name"))))
	options := optionsOf(c, c.Arg(5, "additional_options"))
	return r.Wrap(r.Picked(c, table.Frame, options.Get(c, "jobbookmarkkeys", "hashfield"), c.Arg(4, "push_down_predicate"), options.Get(c, "catalogpartitionpredicate")))
}

// optionsOf reads a dict of options, which may be nil.
func optionsOf(c *eval.Call, dict eval.Value) spark.Options {
	all := spark.NewOptions(c.M)
	if dict != nil && dict != (eval.Null{}) {
		call := *c
		call.Name, call.Args, call.Named = "options", []eval.Value{dict}, nil
		all.Configure(&call)
	}
	return all
}

// option is get, but for an option that may be among those that are not known.
func option(o spark.Options, c *eval.Call, key string) eval.Value {
	return c.M.Lookup(o.Values, eval.Plain(key))
}

// readerOptions are Spark's names for Glue's format options.
var readerOptions = [][2]string{{"withheader", "header"}, {"separator", "sep"}, {"quotechar", "quote"}, {"multiline", "multiline"}}

func fromOptions(r *spark.Run, c *eval.Call) eval.Value {
	connection, given := optionsOf(c, c.Arg(1, "connection_options")), optionsOf(c, c.Arg(3, "format_options"))
	rd := r.NewReader(c)
	rd.Put(c, eval.Plain(spark.FormatKey), c.Arg(2, "format"))
	paths := spark.Flatten(c, cmp.Or(connection.Get(c, "paths", "path"), option(connection, c, "paths")))
	if len(paths) == 0 {
		return rd.Database(c, cmp.Or(connection.Get(c, "dbtable", "table", "collection", "dynamodb.input.tablename"), c.Arg(0, "connection_type")))
	}
	for _, names := range readerOptions {
		rd.Put(c, eval.Plain(names[1]), option(given, c, names[0]))
	}
	format := rd.Format(c, "parquet")
	rows := rd.ReadPaths(c, format, paths, job.Declared{})
	if path := option(given, c, "jsonpath"); path != nil && !rows.Open() {
		rows = recordsAt(r.Step(r.ID(c)+"/records", "jsonPath", c.At.Span()), rows, path)
	}
	if header := option(given, c, "withheader"); format == "csv" && !rows.Open() && !spark.Truthy(header) && !eval.IsUnknown(header) {
		names := make([]string, rows.Len())
		for i := range names {
			names[i] = "col" + strconv.Itoa(i)
		}
		rows = r.Step(r.ID(c)+"/names", "toDF", c.At.Span()).ToDF(rows, names...)
	}
	return r.Wrap(rows)
}

// recordsAt makes rows of the objects at a path such as $.records[*].
func recordsAt(op *frame.Op, rows *frame.Frame, path eval.Value) *frame.Frame {
	text, _ := eval.KnownString(path)
	field, isList := strings.CutSuffix(strings.TrimPrefix(text, "$"), "[*]")
	switch field = strings.TrimPrefix(field, "."); {
	case text == "" || strings.ContainsAny(field, "[*"):
		return op.Opaque(rows, "its jsonPath is not followed", op.Step.At)
	case field == "":
		return rows
	case isList:
		return op.Select(rows, frame.Fn("inline", frame.Col(frame.Name{Text: field})))
	}
	return op.Select(rows, frame.Col(frame.Name{Text: field + ".*"}))
}

// sink is where a DynamicFrame goes: a path or a database's table, and perhaps the catalog too.
type sink struct {
	run *spark.Run
	spark.Options
}

func (*sink) TypeName() string { return "DataSink" }

func newSink(r *spark.Run, c *eval.Call, connection eval.Value) *sink {
	return &sink{r, optionsOf(c, connection)}
}

const catalogKey = "\x00catalog"

// Invoke implements eval.Native.
func (s *sink) Invoke(c *eval.Call) (eval.Value, bool) {
	switch {
	case c.Name == "setCatalogInfo":
		s.Put(c, eval.Plain(catalogKey), catalogName(c, c.Arg(0, "catalogDatabase"), c.Arg(1, "catalogTableName")))
	case c.Name == "writeFrame" || c.Name == "writeDataFrame":
		return s.run.Guarded(c, func() eval.Value { return s.write(c, c.Arg(0, "dynamic_frame", "data_frame")) })
	case !strings.HasPrefix(c.Name, "set"):
		return nil, false
	}
	return eval.Null{}, true
}

func (s *sink) write(c *eval.Call, rows eval.Value) eval.Value {
	if table := s.Get(c, catalogKey); table != nil {
		listing := *c
		listing.Name = "setCatalogInfo"
		s.deliver(&listing, rows, nil, table)
	}
	return s.deliver(c, rows, s.Get(c, "path"), s.Get(c, "dbtable", "table"))
}

// deliver does not hold the columns to a format, since Glue's writers take more than Spark's.
func (s *sink) deliver(c *eval.Call, rows, path, table eval.Value) eval.Value {
	w := &spark.Writer{D: dynamicFrameOf(s.run, c, rows).d, Options: spark.NewOptions(c.M)}
	w.Put(c, eval.Plain(spark.FormatKey), eval.Plain("noop"))
	w.Put(c, eval.Plain("partitionby"), s.Get(c, "partitionkeys"))
	call := *c
	call.Named = nil
	w.Write(&call, path, table)
	return dynamicFrame{w.D}
}
