package spark

import (
	"slices"
	"strconv"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lazy"
	"faultline/analysis/internal/sql"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// Session is a job's SparkSession, or an SQLContext.
type Session struct {
	Run *Run
	// udfs are the result types of the functions registered for SQL.
	udfs map[string]schema.Type
	// streams says that the job has read a stream.
	streams bool
}

func (*Session) TypeName() string { return "SparkSession" }

// InstanceOf implements eval.Typed.
func (*Session) InstanceOf(class string) bool {
	return class == "SparkSession" || class == "SQLContext" || class == "HiveContext"
}

// TheSession is the job's session, however the code gets at it.
func (r *Run) TheSession() *Session {
	if r.own == nil {
		r.own = &Session{Run: r, udfs: map[string]schema.Type{}}
	}
	return r.own
}

// Invoke implements eval.Native.
func (s *Session) Invoke(c *eval.Call) (eval.Value, bool) {
	if c.Bare && makesFrame[c.Name] {
		return Bound(s, c.Name), true
	}
	return sessionMethods.Invoke(s.Run, s, c)
}

// makesFrame are the methods of a session that are of no use without arguments.
var makesFrame = words.Of(`table sql createDataFrame range`)

var sessionMethods = Methods[*Session]{}

func init() {
	t := sessionMethods
	t.On("sqlContext sparkSession spark_session newSession get getOrElse getOrCreate apply", Itself)
	t.On("stop close", nothing)
	t.On("sparkContext _sc", func(s *Session, _ *eval.Call) eval.Value { return &sparkContext{s.Run} })
	t.On("conf builder", func(s *Session, _ *eval.Call) eval.Value { return &builder{s.Run} })
	t.On("setConf", func(s *Session, c *eval.Call) eval.Value { return s.Run.configure(c) })
	t.On("udf", func(s *Session, _ *eval.Call) eval.Value { return &registry{s} })
	t.On("registerFunction", func(s *Session, c *eval.Call) eval.Value { return (&registry{s}).register(c) })
	t.On("read readStream", func(s *Session, c *eval.Call) eval.Value {
		s.streams = s.streams || c.Name == "readStream"
		return s.Run.NewReader(c)
	})
	t.On("table", func(s *Session, c *eval.Call) eval.Value { return s.Run.ReadTable(c, c.Arg(0, "tableName")) })
	t.On("sql", func(s *Session, c *eval.Call) eval.Value { return s.Run.query(c) })
	t.On("registerDataFrameAsTable", func(s *Session, c *eval.Call) eval.Value {
		return s.Run.defineView(c, s.Run.FrameOf(c, c.Arg(0, "df")), c.Arg(1, "tableName"))
	})
	t.On("createDataFrame createDataset applySchema", func(s *Session, c *eval.Call) eval.Value {
		return s.Run.create(c, c.Arg(0, "data"), c.Arg(1, "schema"))
	})
	t.On("emptyDataFrame emptyDataset", func(s *Session, c *eval.Call) eval.Value {
		var made job.Declared
		if c.Name == "emptyDataset" {
			made = encoderOf(c, c.Arg(0)).columns(c)
		}
		return s.Run.Wrap(s.Run.Build(s.Run.Begin(c), nil, made))
	})
	t.On("range", func(s *Session, c *eval.Call) eval.Value {
		return s.Run.Wrap(s.Run.Begin(c).Create([]schema.Column{{Name: "id", Type: schema.Of(schema.Long)}}, false))
	})
	// The readers of Spark 1.
	t.On("load jsonFile parquetFile", func(s *Session, c *eval.Call) eval.Value {
		return s.Run.NewReader(c).load(c, map[string]string{"jsonFile": "json", "parquetFile": "parquet"}[c.Name])
	})
}

// builder is what configures a session: its builder, a SparkConf, or spark.conf.
type builder struct{ run *Run }

func (*builder) TypeName() string { return "SparkConf" }

// Invoke implements eval.Native.
func (b *builder) Invoke(c *eval.Call) (eval.Value, bool) {
	switch c.Name {
	case "getOrCreate", "create":
		return b.run.TheSession(), true
	case "config", "set", "setIfMissing":
		b.run.configure(c)
	case "get", "getOption", "getAll", "contains":
		label, _ := eval.KnownString(c.Arg(0))
		if own := c.M.Lookup(c.M.Global(ownSettings), eval.Plain(label)); own != nil && c.Name == "get" {
			return own, true
		}
		if given := c.M.Given(eval.Settings, label, label, c.Whole); given != nil && c.Name == "get" {
			return given, true
		}
		if fallback := c.Arg(1); fallback != nil {
			return c.M.Default(label, fallback, c.Whole), true
		}
		return &eval.Unknown{Reason: "it is a setting of the cluster", At: c.Whole, Label: label, Input: true}, true
	}
	return b, !c.Operator
}

// ownSettings names the map of those that the program has set.
const ownSettings = "spark.conf"

// configure keeps a setting, and follows those that decide what resolves.
func (r *Run) configure(c *eval.Call) eval.Value {
	key, known := eval.KnownString(c.Arg(0, "key"))
	if value := c.Arg(1, "value"); known && value != nil && c.Name != "setIfMissing" {
		c.M.Put(c.M.Global(ownSettings), eval.Plain(key), c.M.Text(value, c.Whole))
	}
	r.Recorder.Settings.Set(key, c.M.Text(OrNone(c.Arg(1, "value")), c.Whole).S)
	return eval.Null{}
}

// registry is spark.udf.
type registry struct{ session *Session }

func (*registry) TypeName() string { return "UDFRegistration" }

// Invoke implements eval.Native.
func (g *registry) Invoke(c *eval.Call) (eval.Value, bool) {
	if c.Name != "register" {
		return nil, false
	}
	return g.register(c), true
}

func (g *registry) register(c *eval.Call) eval.Value {
	made, ok := c.Arg(1, "f").(*udf)
	if !ok {
		made, ok = g.session.Run.newUDF(c, c.Args[min(1, len(c.Args)):]).(*udf)
	}
	if !ok {
		return eval.Null{}
	}
	name, _ := eval.KnownString(c.Arg(0, "name"))
	g.session.udfs[name] = made.returns
	return &udf{run: made.run, name: name, returns: made.returns, body: made.body}
}

// sparkContext is a SparkContext.
type sparkContext struct{ run *Run }

func (*sparkContext) TypeName() string { return "SparkContext" }

// Invoke implements eval.Native.
func (s *sparkContext) Invoke(c *eval.Call) (eval.Value, bool) {
	switch c.Name {
	case "sc", "apply", "getOrCreate":
		return s, true
	case "parallelize", "makeRDD":
		return &rdd{run: s.run, element: sample(c, c.Arg(0, "c"))}, true
	case "textFile":
		return &rdd{run: s.run, element: DataValue(c), text: &textFile{id: s.run.ID(c), path: c.M.Text(c.Arg(0, "name"), c.Whole), at: c.Whole}}, true
	case "broadcast":
		return &broadcast{c.Arg(0, "value")}, true
	}
	return nil, false
}

// broadcast is a broadcast variable.
type broadcast struct{ value eval.Value }

func (*broadcast) TypeName() string { return "Broadcast" }

// Invoke implements eval.Native.
func (b *broadcast) Invoke(c *eval.Call) (eval.Value, bool) {
	if c.Name != "value" && c.Name != "getValue" || b.value == nil {
		return nil, false
	}
	if len(c.Args) > 0 {
		return c.Apply(b.value, c.Args...), true
	}
	return b.value, true
}

// query is spark.sql.
func (r *Run) query(c *eval.Call) eval.Value {
	text := c.M.Text(c.Arg(0, "sqlQuery", "sqlText"), c.Whole)
	if text.S == eval.Hole {
		op := r.Begin(c)
		op.Exposure().AnyTable = true
		return r.Wrap(op.Opaque(nil, Because(text.Hole()), c.At.Span()))
	}
	if r.Declared != nil {
		r.Declared(text.S)
	}
	text = r.interpolate(c, text)
	text = r.nameViews(text)
	statement := SqlText(text, c.At)
	statement.Spell = func(start, end int) string { return text.Slice(start, end).Spelt() }
	statement.Table = func(name string) string { return r.Catalog.TableIn(name, r.File) }
	f := r.Tables.Session.Run(r.ID(c), statement, c.At.Span(), r.keepStatement)
	if f == nil {
		return &Dataset{Run: r, Frame: r.Step(r.ID(c)+"/done", "sql", c.At.Span()).Create(nil, true)}
	}
	if f.Step.Op == lineage.OpModify || f.Step.Op == lineage.OpInsert {
		// Delta answers with a row of counts, whose names differ by the statement and the version.
		return &Dataset{Run: r, Frame: r.Step(r.ID(c)+"/counts", "sql", c.At.Span()).Create(nil, true)}
	}
	d := &Dataset{Run: r, Frame: f}
	if start, end := sql.Described(text.S); start < end {
		d.describes = text.Slice(start, end)
	}
	return d
}

// keepStatement makes a statement's frame a part of the job, and publishes what it writes.
func (r *Run) keepStatement(f *frame.Frame) {
	r.Keep(f)
	if target := f.Step.Target; target != "" && f.Step.Role == lineage.Output {
		r.delivers = true
		if r.Tables.Definition(target) == nil {
			rows := job.RowsOf(target, f)
			rows.Partial = f.Step.Op == lineage.OpInsert
			r.PublishRows(rows)
		}
	}
}

// interpolate fills in the keywords of Python's spark.sql("… {people} …", people=df).
func (r *Run) interpolate(c *eval.Call, text eval.Str) eval.Str {
	for _, arg := range c.Named {
		var with eval.Str
		switch v := arg.Value.(type) {
		case *Dataset:
			with = arg.Name
			r.Tables.Session.CreateView(with.S, v.Frame)
		case *column:
			with = eval.Plain("`" + frame.AutoName(v.expr) + "`")
		default:
			with = eval.Plain("'?'")
		}
		for field := "{" + arg.Name.S + "}"; strings.Contains(text.S, field) && !strings.Contains(with.S, "{"); {
			at := strings.Index(text.S, field)
			text = eval.Concat(text.Slice(0, at), with, text.Slice(at+len(field), len(text.S)))
		}
	}
	return text
}

// anyTable matches a variable whose name says nothing of the table that it holds.
var anyTable = lazy.Pattern(`(?i)(?:^|\.)(?:_|t|tbl|table|name|full|source|src|target|dest|input|output)+$`)

// tableID spells a table's name, of which run time may decide a part. A constant that cannot be
// read, such as names.orders, is taken for the table of its own name.
func (r *Run) tableID(name eval.Str) string {
	if name.S == eval.Hole && !name.Hole().Input && !anyTable().MatchString(name.Symbolic()) {
		return catalog.TableID(name.Symbolic())
	}
	return r.Catalog.TableIn(name.Spelt(), r.File)
}

// inPipeline puts the schema of the job's declarative pipeline, if it has one, before a table's bare name.
func (r *Run) inPipeline(c *eval.Call, name eval.Str) eval.Str {
	if c.M.Command == nil || c.M.Command.Settings[eval.PipelineSchema] == "" || r.Tables.Session.HasView(name.S) {
		return name
	}
	if strings.HasPrefix(strings.ToLower(name.S), "live.") {
		name = name.Slice(len("live."), len(name.S))
	}
	if strings.Contains(name.S, ".") || name.S == eval.Hole || r.Tables.Session.HasView(name.S) {
		return name
	}
	return eval.Concat(c.M.Expand(c.M.Command.Settings[eval.PipelineSchema]+".", c.Whole), name)
}

// ReadTable is spark.table.
func (r *Run) ReadTable(c *eval.Call, name eval.Value) eval.Value {
	if r.Declared != nil {
		r.Declared(c.M.Text(name, c.Whole).S)
	}
	op := r.BeginAs(c, "read")
	job.PlaceRead(op, c)
	text := r.inPipeline(c, r.nameViews(c.M.Text(name, c.Whole)))
	if !text.Known() || strings.HasSuffix(text.S, ".") { // The latter has an argument's empty default for its name.
		return r.Wrap(r.Read(op, catalog.Read{Table: r.tableID(text), At: c.At.Span(), Job: r.File}, job.Declared{}))
	}
	return r.Wrap(r.Tables.Session.Table(op, text.S, PlaceOf(name, c.At).Span()))
}

func (r *Run) defineView(c *eval.Call, d *Dataset, name eval.Value) eval.Value {
	text := c.M.Text(name, c.Whole)
	if !text.Known() {
		if at := slices.IndexFunc(r.generatedViews, text.Same); at < 0 {
			r.generatedViews = append(r.generatedViews, text)
		}
		if text.S == eval.Hole && text.Hole().Input {
			r.Tables.Session.CreateUnknownView() // The user may give it the name of any table.
		}
	}
	r.Tables.Session.CreateView(r.nameViews(text).S, d.Frame)
	return eval.Null{}
}

// nameViews puts a name of its own where a text has that of a view which run time decides:
//
//	view = "orders_" + uuid(); df.createOrReplaceTempView(view); spark.sql(f"SELECT id FROM {view}")
func (r *Run) nameViews(text eval.Str) eval.Str {
	for i, view := range r.generatedViews {
		for at := 0; !text.Known(); at++ {
			next := strings.Index(text.S[at:], view.S)
			if next < 0 {
				break
			}
			at += next
			if end := at + len(view.S); standsAlone(text.S, at, end) && text.Slice(at, end).Same(view) {
				name := eval.Plain(strings.ReplaceAll(view.S, eval.Hole, "") + "_view" + strconv.Itoa(i+1))
				text = eval.Concat(text.Slice(0, at), name, text.Slice(end, len(text.S)))
			}
		}
	}
	return text
}

// standsAlone reports whether some bytes of a text are a whole name, and no string.
func standsAlone(text string, start, end int) bool {
	joins := func(at int) bool {
		return at >= 0 && at < len(text) && (words.IsWordByte(text[at]) || text[at] == '\'')
	}
	return !joins(start-1) && !joins(end)
}
