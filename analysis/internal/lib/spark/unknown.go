package spark

import (
	"cmp"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lazy"
	"faultline/analysis/lineage"
)

// frameMethods are those that only a Spark DataFrame has.
var frameMethods = words.Of(`withColumn withColumns withColumnRenamed selectExpr randomSplit printSchema createOrReplaceTempView
	registerTempTable unionByName unionAll dropDuplicates toPandas writeStream crossJoin repartition orderBy`)

// inferReceiver works out from its use what an unknown value is: the session, a frame,
// a column, or a stage from another library. It returns nil if it cannot.
func (r *Run) inferReceiver(c *eval.Call, u *eval.Unknown) eval.Value {
	if adopted := r.Recognised[u]; adopted != nil {
		return adopted
	}
	declared := u.Type.Name
	_, derived := r.Derived[u]
	var adopted eval.Value
	switch {
	case c.Operator && !derived && !isFrameType(declared), rddKeeps[c.Name] && isRDD(u), c.Name == "randomSplit" && isRDD(u):
		return nil
	case slices.Contains([]string{"SparkSession", "SQLContext", "HiveContext"}, words.Last(declared)),
		c.Name == "createDataFrame" || c.Name == "readStream" || c.Name == "read" && c.Bare && declared == "" && u.Dataset == "",
		sessionMethods[c.Name] != nil && namedLikeSession(u, c.Name):
		adopted = r.TheSession()
	case strings.HasSuffix(declared, "SparkContext"):
		adopted = &sparkContext{r}
	case words.Last(declared) == "Column" && columnMethods[c.Name] != nil:
		adopted = r.NewColumn(c, unknownExpr(c, u))
	case c.Name == "agg" && !isFrameType(declared) && r.usedAsFrame(c, derived):
		// It may as well be grouped rows, whose keys come first.
		return &grouped{d: r.FrameOf(c, u), by: frame.Grouping{Keys: []frame.Expr{unknownExpr(c, u)}}}
	case isFrameType(declared) || r.usedAsFrame(c, derived || u.Dataset != "" || datasetMethods[c.Name] != nil && namedLikeFrame(u)):
		return r.FrameOf(c, u)
	default:
		return nil
	}
	r.Recognised[u] = adopted
	return adopted
}

// isRDD goes by a value's declared type, or by the RDD-based library that made it.
func isRDD(u *eval.Unknown) bool {
	return strings.HasSuffix(u.Type.Name, "RDD") || !isFrameType(u.Type.Name) && strings.Contains(u.Maker, "MLUtils.load")
}

func namedLikeSession(u *eval.Unknown, method string) bool {
	label := strings.ReplaceAll(strings.ToLower(words.Last(u.Label)), "_", "")
	return strings.HasSuffix(label, "spark") || strings.HasSuffix(label, "sqlcontext") ||
		strings.HasSuffix(label, "session") && (strings.Contains(label, "spark") && method != "close" || method == "sql" && !u.Imported)
}

var frameName = lazy.Pattern(`(?:^|[._])(?:s?df|data_?frame)(?:$|_)|[a-z]D[Ff]$`)

func namedLikeFrame(u *eval.Unknown) bool {
	return u.Type.Name == "" && words.AnyIn(u.Label, "df", "Df", "DF", "frame") && frameName().MatchString(u.Label)
}

func isFrameType(declared string) bool {
	name := words.Last(declared)
	return (name == "DataFrame" || name == "Dataset") && !strings.HasPrefix(declared, "pd.") && !strings.HasPrefix(declared, "pandas.") && !strings.HasPrefix(declared, "pl.")
}

func (r *Run) usedAsFrame(c *eval.Call, derived bool) bool {
	if frameMethods[c.Name] && !c.Bare || c.Name == "write" && c.Bare || c.Name == "groupBy" && job.InPython(c) {
		return true
	}
	if datasetMethods[c.Name] == nil || c.Name == "apply" {
		return false
	}
	_, takesText := c.Arg(0).(eval.Str)
	return derived && (c.Name == "select" || c.Name == "where" && takesText || c.Name == "write" || c.Name == "toDF") || slices.ContainsFunc(Flatten(c, c.Args...), func(v eval.Value) bool {
		_, isColumn := v.(*column)
		_, isFrame := v.(*Dataset)
		return isColumn || isFrame && c.Name != "transform"
	})
}

// FrameOf reads a value that must be a frame. One that is not known is the
// result of an opaque step, or else a source of its own, with no known columns.
func (r *Run) FrameOf(c *eval.Call, v eval.Value) *Dataset {
	if d, ok := v.(*Dataset); ok {
		return d
	}
	u := c.M.Why(v, c.Whole)
	if d, ok := r.Recognised[u].(*Dataset); ok {
		return d
	}
	var d *Dataset
	if made, ok := r.Derived[u]; ok && made.Regrouped {
		d = r.Wrap(r.Build(made.Op, made.From, job.Declared{Unknown: u}))
	} else if ok {
		made.Op.Step.Role = lineage.Transform
		d = r.Wrap(r.Opaque(made.Op, made.From, "its code is not in the project"))
	} else {
		at := u.At
		if at.Src == nil {
			at = c.Whole
		}
		op := r.Step(r.ID(c)+"/input", "input", at.Span())
		read := catalog.Read{Path: "${" + cmp.Or(u.Label, at.Brief()) + "}", At: at.Span(), Job: r.File}
		switch {
		case r.Catalog.IsStored(r.Catalog.PathID(read.Path, r.File)):
		case u.Dataset != "":
			read.Path, read.Table = "", u.Dataset
		case u.Key != "":
			read.Path = r.File + ":" + u.Key // Two programs do not share their dicts.
		}
		d = r.Wrap(r.Read(op, read, job.Declared{}))
	}
	r.Recognised[u] = d
	return d
}

// plainLibraries are the first names of the libraries that give values, and never a Column.
var plainLibraries = words.Of(`abc argparse ast base64 calendar collections configparser copy csv datetime dateutil decimal enum fractions functools
	getpass glob hashlib itertools json math operator os pathlib pendulum pickle pytz random re shutil socket statistics string subprocess sys
	time tomllib toml urllib uuid yaml zoneinfo arrow awsglue boto3 click databricks dbutils mssparkutils notebookutils airflow matplotlib mlflow
	numpy pandas pyarrow requests scipy sklearn tensorflow torch java javax scala`)

// plainPackages are such libraries under a name that others share.
var plainPackages = []string{"org.joda.", "org.apache.commons.", "org.apache.hadoop.", "com.typesafe.", "com.google.", "com.amazonaws.", "com.databricks.dbutils"}

// mayBeColumn reports whether an unknown value is the result of another library's function, which may
// build a Column of any names. A name that nothing imports is no such library.
func mayBeColumn(u *eval.Unknown) bool {
	root, _, dotted := strings.Cut(u.Maker, ".")
	if _, ours := Qualified(u.Maker); !dotted || ours || !u.Imported || u.Input || u.Type.Name != "" {
		return u.Type.Name == "Column"
	}
	return !plainLibraries[root] && !slices.ContainsFunc(plainPackages, func(prefix string) bool { return strings.HasPrefix(u.Maker, prefix) })
}

// Guess implements job.Guesser. An unknown function of columns is taken to read just those.
func (r *Run) Guess(c *eval.Call, hasFrames bool) eval.Value {
	if hasFrames || c.Bare {
		return nil
	}
	columns := slices.DeleteFunc(Flatten(c, c.Values()...), func(v eval.Value) bool { _, is := v.(*column); return !is })
	if len(columns) == 0 {
		return nil
	}
	return r.NewColumn(c, &frame.UDF{Name: c.Name, Args: ColumnExprs(c, columns...), Body: frame.NotFollowed})
}

// These two implement job.Gateway.

func (*Session) OpensTables() {}
func (*reader) OpensTables()  {}

// The values below implement job.Framed.

func (d *Dataset) HandOver(*eval.Call) *frame.Frame  { return d.Frame }
func (w *Writer) HandOver(*eval.Call) *frame.Frame   { return w.D.Frame }
func (a *accessor) HandOver(*eval.Call) *frame.Frame { return a.d.Frame }

func (g *grouped) HandOver(c *eval.Call) *frame.Frame {
	return g.d.Run.Step(g.d.Run.ID(c)+"/keys", "groupBy", c.At.Span()).Use(g.d.Frame, lineage.UseGroup, g.by.Keys...)
}

// An RDD or a row escapes at a step of its own.

func (v *rdd) HandOver(c *eval.Call) *frame.Frame {
	v.escape(c)
	return nil
}

func (v *row) HandOver(*eval.Call) *frame.Frame {
	v.escape()
	return nil
}
