package spark

import (
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/schema"
)

// roots are the packages that Spark's names come from.
var roots = []string{"org.apache.spark.", "pyspark.", "databricks.connect.", "awsglue.context.", "delta.", "io.delta.", "duckdb.experimental.spark."}

// Qualified takes the root off a path that leads into Spark. ours says that it is certain
// to; otherwise the path starts with a name that nothing binds, as in a
// notebook or after a wildcard import that was not seen.
func Qualified(path string) (rest string, ours bool) {
	for _, root := range roots {
		if rest, ok := strings.CutPrefix(path, root); ok {
			return rest, true
		}
	}
	return path, false
}

// customaryAliases stand for Spark's modules in a notebook whose imports are elsewhere.
var customaryAliases = map[string]string{"F": "functions", "sf": "functions", "T": "types"}

// Static implements eval.Library.
func (r *Run) Static(c *eval.Call) (eval.Value, bool) {
	if c.Name == "__name__" {
		if rest, ours := Qualified(c.Path); ours && strings.Count(rest, ".") == 3 && strings.Split(rest, ".")[1] == "functions" {
			return eval.Plain(strings.Split(rest, ".")[2]), true
		}
	}
	owner, ours, possible := OwnerOf(c)
	if !possible {
		return nil, false
	}
	return r.Guarded(c, func() eval.Value { return r.static(c, owner, ours) })
}

// OwnerOf gives the package or the class that a static name is a member of. ours says that
// it is certain to be Spark's, and possible that it may be.
func OwnerOf(c *eval.Call) (owner string, ours, possible bool) {
	rest, ours := Qualified(c.Path)
	segments := slices.AppendSeq(make([]string, 0, 8), strings.SplitSeq(rest, "."))
	if module, ok := customaryAliases[segments[0]]; ok && len(segments) == 2 && job.InPython(c) && c.M.File().Script {
		segments[0] = module
	}
	if !ours && (len(segments) > 3 || len(segments) > 1 && !words.Capitalised(segments[0]) && segments[0] != "functions" && segments[0] != "types") {
		return "", false, false
	}
	if ours && (segments[0] == "pandas" || segments[0] == "mllib" && !makesRows(c)) {
		return "", false, false
	}
	if len(segments) > 1 {
		owner = segments[len(segments)-2]
	}
	return owner, ours, true
}

// makesRows reports whether a name of the RDD-based mllib is one that frames are made of.
func makesRows(c *eval.Call) bool {
	return strings.HasPrefix(c.Name, "Vector") || c.Name == "LabeledPoint" || c.Name == "Rating" || strings.Contains(c.Path, "Vectors.")
}

// static handles c.Name, a member of the package or class owner.
func (r *Run) static(c *eval.Call, owner string, ours bool) eval.Value {
	if do := classMembers[owner]; do != nil {
		return do(r, c, ours)
	}
	if words.Capitalised(owner) {
		return nil
	}
	if v := r.construct(c, ours); v != nil {
		return v
	}
	if ours && owner != "functions" && (job.InPython(c) || owner != "sql" || !words.Capitalised(c.Name)) {
		return nil
	}
	if !ours && owner == "" {
		if v := r.predefined(c); v != nil {
			return v
		}
		if !r.takesBareFunction(c) {
			return nil
		}
	}
	if job.InPython(c) && sqlOnly[c.Name] {
		return nil
	}
	// A wildcard import of the functions is no proof that a name is one of them.
	return r.function(c, owner == "functions" && (strings.Contains(c.Whole.Text(), "."+c.Name) && !words.Capitalised(c.Name)))
}

// sqlOnly are functions of SQL that PySpark lacks, and whose names Python uses for its own.
var sqlOnly = words.Of(`len map int float range any all chr date time string decimal double boolean binary timestamp random uuid`)

// takesBareFunction reports whether a name that nothing imports is surely one
// of Spark's functions.
func (r *Run) takesBareFunction(c *eval.Call) bool {
	if functions[c.Name] != nil {
		_, text := c.Arg(0).(eval.Str)
		return text || c.Name != "$" && c.Name != "Symbol"
	}
	for _, v := range Flatten(c, c.Args...) {
		if _, ok := v.(*column); ok {
			return true
		}
	}
	// A notebook or a shell has them imported already.
	return c.M.File().Script && !job.InPython(c) && !c.Bare
}

// predefined are the names that notebooks and shells have without an import.
func (r *Run) predefined(c *eval.Call) eval.Value {
	switch {
	case c.Bare && (c.Name == "spark" || c.Name == "sqlContext" || c.Name == "hiveContext"):
		return r.TheSession()
	case c.Bare && c.Name == "sc":
		return &sparkContext{r}
	case c.Bare:
		return nil
	case c.Name == "display":
		if d, ok := c.Arg(0).(*Dataset); ok {
			return d.Show(c)
		}
		if table, ok := c.Arg(0).(eval.Tabular); ok {
			table.Print(c)
		}
		return eval.Null{}
	case c.Name == "sql" || c.Name == "table":
		v, _ := r.TheSession().Invoke(c)
		return v
	}
	return nil
}

// construct handles a call of one of Spark's classes.
func (r *Run) construct(c *eval.Call, ours bool) eval.Value {
	if v := newType(c, c.Name); v != nil || c.Bare {
		return v
	}
	switch c.Name {
	case "SparkSession", "SQLContext", "HiveContext", "GlueContext":
		return r.TheSession()
	case "configure_spark_with_delta_pip":
		return &builder{r}
	case "Window":
		return &window{}
	case "AttributeGroup":
		return &structField{c.M.Text(OrNone(c.Arg(0)), c.Whole), &dataType{schema.Of(schema.Vector)}}
	case "DataFrame":
		if ours && job.InPython(c) && len(c.Args) == 2 {
			return r.FrameOf(c, c.Args[0]) // It wraps one of the JVM's.
		}
	case "DataFrameNaFunctions":
		return &accessor{r.FrameOf(c, c.Arg(0)), &naMethods}
	case "Rating":
		if !ours {
			return nil
		}
		item := "item"
		if strings.Contains(c.Path, "mllib") {
			item = "product"
		}
		return &record{names: []string{"user", item, "rating"}, values: []eval.Value{eval.Int(0), eval.Int(0), eval.Float(0)}}
	case "SparkContext", "JavaSparkContext":
		return &sparkContext{r}
	case "SparkConf":
		return &builder{r}
	case "Row":
		return newRecord(c)
	case "LabeledPoint":
		return &record{names: []string{"label", "features"}, values: []eval.Value{eval.Float(0), vectorValue{}}}
	case "DenseVector", "SparseVector":
		return vectorValue{}
	case "RowEncoder", "ExpressionEncoder":
		return newEncoder(c)
	}
	return nil
}

// classMembers handle the static members of Spark's classes. ours is false if
// the class is only named like one.
var classMembers map[string]func(r *Run, c *eval.Call, ours bool) eval.Value

func init() {
	session := func(r *Run, c *eval.Call, _ bool) eval.Value {
		if c.Name == "builder" || c.Name == "Builder" {
			return &builder{r}
		}
		return r.TheSession()
	}
	context := func(r *Run, _ *eval.Call, _ bool) eval.Value { return &sparkContext{r} }
	types := func(_ *Run, c *eval.Call, _ bool) eval.Value { return newType(c, c.Name) }
	encoders := func(_ *Run, c *eval.Call, _ bool) eval.Value { return newEncoder(c) }
	// DataFrame.union in reduce(DataFrame.union, frames)
	unbound := func(_ *Run, c *eval.Call, _ bool) eval.Value {
		if _, native := c.Arg(0).(eval.Native); !native {
			return nil
		}
		return c.Forward(c.Args[0], &eval.Call{Name: c.Name, Args: c.Args[1:], Named: c.Named})
	}
	classMembers = map[string]func(*Run, *eval.Call, bool) eval.Value{
		"SparkSession": session, "SQLContext": session, "DatabricksSession": session,
		"SparkContext": context, "JavaSparkContext": context,
		"DataTypes": types, "SQLDataTypes": types, "DataType": types, "StructType": types,
		"Encoders": encoders, "RowEncoder": encoders,
		"DataFrame": unbound, "Dataset": unbound, "Column": unbound,
		"Window": func(_ *Run, c *eval.Call, _ bool) eval.Value {
			if v, ok := (&window{}).Invoke(c); ok && !c.Bare {
				return v
			}
			return nil
		},
		"Vectors": func(_ *Run, c *eval.Call, _ bool) eval.Value {
			if c.Bare || c.Name != "dense" && c.Name != "sparse" && c.Name != "zeros" {
				return nil
			}
			return vectorValue{}
		},
		"RowFactory": func(_ *Run, c *eval.Call, _ bool) eval.Value {
			if c.Bare {
				return nil
			}
			return newRecord(c)
		},
		"DecimalType": func(*Run, *eval.Call, bool) eval.Value { return &dataType{schema.Type{}} },
	}
}

// Method implements eval.Library.
func (r *Run) Method(c *eval.Call) (eval.Value, bool) {
	return r.Guarded(c, func() eval.Value {
		for _, v := range [...]eval.Value{c.Recv, c.Arg(0)} {
			if u, ok := v.(*eval.Unknown); ok && r.cells[u] != nil && (c.Operator || v == c.Recv) {
				r.cells[u].check(c)
			}
		}
		switch recv := c.Recv.(type) {
		case *eval.Unknown:
			if strings.HasSuffix(strings.TrimSuffix(c.Receiver.Text(), "()"), "catalog") {
				if v := r.catalogCall(c); v != nil {
					return v
				}
			}
			if adopted := r.inferReceiver(c, recv); adopted != nil {
				return r.forward(c, recv, adopted)
			}
		case *eval.List:
			if c.Name == "toDF" || c.Name == "toDS" {
				return r.create(c, recv, c.M.Seq(c.Args...))
			}
		case eval.Str:
			// Scala's "x".desc is not Spark's, but StringContext's $ is.
			if c.Name == "$" {
				return r.NewColumn(c, columnExpr(c, recv))
			}
		}
		return nil
	})
}

// forward repeats a call with what an unknown receiver has turned out to be.
func (r *Run) forward(c *eval.Call, from, to eval.Value) eval.Value {
	call := *c
	call.Recv = to
	if c.Operator && c.Args[0] == from {
		call.Args = append([]eval.Value{to}, c.Args[1:]...)
	}
	if native, ok := to.(eval.Native); ok {
		if v, ok := native.Invoke(&call); ok {
			return v
		}
	}
	for _, extension := range r.extensions {
		if v, ok := extension.Method(&call); ok {
			return v
		}
	}
	return nil
}
