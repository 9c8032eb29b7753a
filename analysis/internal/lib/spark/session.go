package spark

import (
	"faultline/analysis/internal/eval"
	"faultline/analysis/schema"
)

// session is a job's SparkSession, or an SQLContext.
type session struct {
	run *Run
	// udfs are the result types of the functions registered for SQL.
	udfs map[string]schema.Type
	// streams says that the job has read a stream.
	streams bool
}

func (*session) TypeName() string { return "SparkSession" }

// InstanceOf implements eval.Typed.
func (*session) InstanceOf(class string) bool {
	return class == "SparkSession" || class == "SQLContext" || class == "HiveContext"
}

func (r *Run) session() *session {
	if r.job.session == nil {
		r.job.session = &session{run: r, udfs: map[string]schema.Type{}}
	}
	return r.job.session
}

// Invoke implements eval.Native.
func (s *session) Invoke(c *eval.Call) (eval.Value, bool) { return sessionMethods.invoke(s.run, s, c) }

var sessionMethods = methods[*session]{}

func init() {
	t := sessionMethods
	t.on("sqlContext sparkSession spark_session newSession get getOrElse getOrCreate apply", itself)
	t.on("stop close", nothing)
	t.on("sparkContext _sc", func(s *session, _ *eval.Call) eval.Value { return &sparkContext{s.run} })
	t.on("conf builder", func(s *session, _ *eval.Call) eval.Value { return &builder{s.run} })
	t.on("setConf", func(s *session, c *eval.Call) eval.Value { return s.run.configure(c) })
	t.on("udf", func(s *session, _ *eval.Call) eval.Value { return &registry{s} })
	t.on("registerFunction", func(s *session, c *eval.Call) eval.Value { return (&registry{s}).register(c) })
	t.on("read readStream", func(s *session, c *eval.Call) eval.Value {
		s.streams = s.streams || c.Name == "readStream"
		return s.run.newReader(c)
	})
	t.on("table", func(s *session, c *eval.Call) eval.Value { return s.run.readTable(c, c.Arg(0, "tableName")) })
	t.on("sql", func(s *session, c *eval.Call) eval.Value { return s.run.query(c) })
	t.on("registerDataFrameAsTable", func(s *session, c *eval.Call) eval.Value {
		return s.run.defineView(c, s.run.frameOf(c, c.Arg(0, "df")), c.Arg(1, "tableName"))
	})
	t.on("createDataFrame createDataset applySchema", func(s *session, c *eval.Call) eval.Value {
		return s.run.create(c, c.Arg(0, "data"), c.Arg(1, "schema"))
	})
	t.on("emptyDataFrame emptyDataset", func(s *session, c *eval.Call) eval.Value {
		var columns []schema.Column
		if fields := encoderOf(c, c.Arg(0)).fields; fields != nil {
			columns = fields.declared().columns
		}
		return s.run.dataset(s.run.begin(c).Create(columns, false))
	})
	t.on("range", func(s *session, c *eval.Call) eval.Value {
		return s.run.dataset(s.run.begin(c).Create([]schema.Column{{Name: "id", Type: schema.Of(schema.Long)}}, false))
	})
	// The readers of Spark 1.
	t.on("load jsonFile parquetFile", func(s *session, c *eval.Call) eval.Value {
		return s.run.newReader(c).load(c, map[string]string{"jsonFile": "json", "parquetFile": "parquet"}[c.Name])
	})
}

// builder is what configures a session: its builder, a SparkConf, or spark.conf.
type builder struct{ run *Run }

func (*builder) TypeName() string { return "SparkConf" }

// Invoke implements eval.Native.
func (b *builder) Invoke(c *eval.Call) (eval.Value, bool) {
	switch c.Name {
	case "getOrCreate", "create":
		return b.run.session(), true
	case "config", "set", "setIfMissing":
		b.run.configure(c)
	case "get", "getOption", "getAll", "contains":
		label, _ := eval.KnownString(c.Arg(0))
		if own := c.M.Lookup(c.M.Global(ownSettings), eval.Plain(label)); own != nil && c.Name == "get" {
			return own, true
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
	switch key {
	case "spark.sql.caseSensitive":
		r.rec.Settings.CaseSensitive = truthy(c.Arg(1, "value"))
	case "spark.sql.ansi.enabled":
		r.rec.Settings.ANSI = truthy(c.Arg(1, "value"))
	}
	return eval.Null{}
}

// registry is spark.udf.
type registry struct{ session *session }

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
		made, ok = g.session.run.newUDF(c, c.Args[min(1, len(c.Args)):]).(*udf)
	}
	if !ok {
		return eval.Null{}
	}
	name, _ := eval.KnownString(c.Arg(0, "name"))
	g.session.udfs[name] = made.returns
	return &udf{run: made.run, name: name, returns: made.returns}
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
		return &rdd{run: s.run, element: dataValue(c), text: &textFile{id: s.run.id(c), path: c.M.Text(c.Arg(0, "name"), c.Whole), at: c.Whole}}, true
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
