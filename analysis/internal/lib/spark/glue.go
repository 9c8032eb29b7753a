package spark

import (
	"cmp"
	"strconv"
	"strings"

	"faultline/analysis/internal/eval"
)

// glueAccess is glueContext.create_dynamic_frame or one of its kin, by its name.
// Its methods are the context's own: create_dynamic_frame_from_catalog.
type glueAccess struct {
	s    *session
	name string
}

func (glueAccess) TypeName() string { return "DynamicFrameAccess" }

// Invoke implements eval.Native.
func (g glueAccess) Invoke(c *eval.Call) (eval.Value, bool) {
	do := sessionMethods[g.name+"_"+c.Name]
	if do == nil {
		return nil, false
	}
	return g.s.run.guarded(c, func() eval.Value { return do(g.s, c) })
}

func init() {
	t := sessionMethods
	t.on("create_dynamic_frame create_data_frame write_dynamic_frame write_data_frame", func(s *session, c *eval.Call) eval.Value { return glueAccess{s, c.Name} })
	for from, read := range map[string]func(*Run, *eval.Call) eval.Value{"catalog": (*Run).fromCatalog, "options": (*Run).fromOptions} {
		t.on("create_data_frame_from_"+from, func(s *session, c *eval.Call) eval.Value { return read(s.run, c) })
		t.on("create_dynamic_frame_from_"+from, func(s *session, c *eval.Call) eval.Value { return dynamicFrame{s.run.frameOf(c, read(s.run, c))} })
	}
	t.on("write_dynamic_frame_from_catalog write_data_frame_from_catalog", func(s *session, c *eval.Call) eval.Value {
		return s.run.newSink(c, nil).deliver(c, c.Arg(0, "frame"), nil, catalogName(c, c.Arg(1, "database", "name_space"), c.Arg(2, "table_name")))
	})
	t.on("write_dynamic_frame_from_options write_dynamic_frame_from_jdbc_conf", func(s *session, c *eval.Call) eval.Value {
		return s.run.newSink(c, c.Arg(2, "connection_options")).write(c, c.Arg(0, "frame"))
	})
	t.on("getSink", func(s *session, c *eval.Call) eval.Value {
		sink := s.run.newSink(c, nil)
		sink.takeNamed(c)
		return sink
	})
}

func catalogName(c *eval.Call, database, table eval.Value) eval.Value {
	return eval.Concat(c.M.Text(orNone(database), c.Whole), eval.Plain("."), c.M.Text(orNone(table), c.Whole))
}

func (r *Run) fromCatalog(c *eval.Call) eval.Value {
	return r.readTable(c, catalogName(c, c.Arg(0, "database", "name_space"), c.Arg(1, "table_name")))
}

// glueOptions reads a dict of options, which may be nil.
func glueOptions(c *eval.Call, dict eval.Value) options {
	all := newOptions(c.M)
	if dict != nil && dict != (eval.Null{}) {
		call := *c
		call.Name, call.Args, call.Named = "options", []eval.Value{dict}, nil
		all.configure(&call)
	}
	return all
}

// option is get, but for an option that may be among those that are not known.
func (o options) option(c *eval.Call, key string) eval.Value {
	return c.M.Lookup(o.values, eval.Plain(key))
}

// readerOptions are Spark's names for Glue's format options.
var readerOptions = [][2]string{{"withheader", "header"}, {"separator", "sep"}, {"quotechar", "quote"}, {"multiline", "multiline"}}

func (r *Run) fromOptions(c *eval.Call) eval.Value {
	connection, given := glueOptions(c, c.Arg(1, "connection_options")), glueOptions(c, c.Arg(3, "format_options"))
	rd := r.newReader(c)
	rd.put(c, eval.Plain(formatKey), c.Arg(2, "format"))
	paths := flatten(c, cmp.Or(connection.get(c, "paths", "path"), connection.option(c, "paths")))
	if len(paths) == 0 {
		return rd.database(c, cmp.Or(connection.get(c, "dbtable", "table", "collection", "dynamodb.input.tablename"), c.Arg(0, "connection_type")))
	}
	for _, names := range readerOptions {
		rd.put(c, eval.Plain(names[1]), given.option(c, names[0]))
	}
	format := rd.format(c, "parquet")
	rows := rd.readPaths(c, format, paths, declared{})
	if header := given.option(c, "withheader"); format == "csv" && !rows.Open() && !truthy(header) && !eval.IsUnknown(header) {
		names := make([]string, rows.Len())
		for i := range names {
			names[i] = "col" + strconv.Itoa(i)
		}
		rows = r.step(r.id(c)+"/names", "toDF", c.At.Span()).ToDF(rows, names...)
	}
	return r.dataset(rows)
}

// glueSink is where a DynamicFrame goes: a path or a database's table, and perhaps the catalog too.
type glueSink struct {
	run *Run
	options
}

func (*glueSink) TypeName() string { return "DataSink" }

func (r *Run) newSink(c *eval.Call, connection eval.Value) *glueSink {
	return &glueSink{r, glueOptions(c, connection)}
}

const catalogKey = "\x00catalog"

// Invoke implements eval.Native.
func (s *glueSink) Invoke(c *eval.Call) (eval.Value, bool) {
	switch {
	case c.Name == "setCatalogInfo":
		s.put(c, eval.Plain(catalogKey), catalogName(c, c.Arg(0, "catalogDatabase"), c.Arg(1, "catalogTableName")))
	case c.Name == "writeFrame" || c.Name == "writeDataFrame":
		return s.run.guarded(c, func() eval.Value { return s.write(c, c.Arg(0, "dynamic_frame", "data_frame")) })
	case !strings.HasPrefix(c.Name, "set"):
		return nil, false
	}
	return eval.Null{}, true
}

func (s *glueSink) write(c *eval.Call, rows eval.Value) eval.Value {
	if table := s.get(c, catalogKey); table != nil {
		listing := *c
		listing.Name = "setCatalogInfo"
		s.deliver(&listing, rows, nil, table)
	}
	return s.deliver(c, rows, s.get(c, "path"), s.get(c, "dbtable", "table"))
}

// deliver does not hold the columns to a format, since Glue's writers take more than Spark's.
func (s *glueSink) deliver(c *eval.Call, rows, path, table eval.Value) eval.Value {
	w := &writer{d: s.run.dynamicFrameOf(c, rows).d, options: newOptions(c.M)}
	w.put(c, eval.Plain(formatKey), eval.Plain("noop"))
	w.put(c, eval.Plain("partitionby"), s.get(c, "partitionkeys"))
	call := *c
	call.Named = nil
	w.write(&call, path, table)
	return dynamicFrame{w.d}
}
