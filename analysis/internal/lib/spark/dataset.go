package spark

import (
	"regexp"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// dataset is a DataFrame or a Dataset.
type dataset struct {
	run *Run
	*frame.Frame
	// class is that of a typed Dataset's objects, if it is one of the project's.
	class *eval.Class
	// attributes are those that a Python program has set on it.
	attributes map[string]eval.Value
}

func (*dataset) TypeName() string { return "DataFrame" }

// InstanceOf implements eval.Typed.
func (*dataset) InstanceOf(class string) bool { return class == "DataFrame" || class == "Dataset" }

// dataset hands a new frame to the program.
func (r *Run) dataset(f *frame.Frame) *dataset {
	r.job.frames = append(r.job.frames, f)
	return &dataset{run: r, Frame: f}
}

var datasetMethods = methods[*dataset]{}

// Invoke implements eval.Native.
func (d *dataset) Invoke(c *eval.Call) (eval.Value, bool) {
	if c.Operator && c.Args[0] != eval.Value(d) {
		return nil, false
	}
	if c.Name == ".=" {
		if d.attributes == nil {
			d.attributes = map[string]eval.Value{}
		}
		d.attributes[c.M.Text(c.Args[1], c.At).S] = c.Args[2]
		return eval.Null{}, true
	}
	if patch := c.M.Patch("DataFrame", c.Name); patch != nil && !c.Bare && datasetMethods[c.Name] == nil {
		return applyWithNamed(c, patch, append([]eval.Value{d}, c.Args...)), true
	}
	if v := d.attributes[c.Name]; v != nil && c.Bare {
		return v, true
	}
	if inPython(c) && c.Bare && !pythonProperties[c.Name] {
		return d.run.guarded(c, func() eval.Value { return d.attribute(c) })
	}
	if c.Bare && needArguments[c.Name] {
		return bound(d, c.Name), true
	}
	return datasetMethods.invoke(d.run, d, c)
}

// needArguments are the methods that Scala takes as functions if it names them alone.
var needArguments = words.Of(`col apply drop filter where select selectExpr withColumn withColumnRenamed union unionAll unionByName join`)

// pythonProperties are the members of a DataFrame that Python does not call.
var pythonProperties = words.Of(`columns dtypes schema rdd na stat write writeStream sparkSession sql_ctx isStreaming is_cached storageLevel plot`)

// jvmOnly are the methods that a DataFrame lacks in Python, where columns may have their names.
var jvmOnly = words.Of(`as col apply map flatMap reduce mapPartitions except toJavaRDD javaRDD takeAsList collectAsList encoder groupByKey joinWith`)

// HasMember implements eval.Reflective.
func (d *dataset) HasMember(c *eval.Call, name string) (has, sure bool) {
	if datasetMethods[name] != nil && !jvmOnly[name] || pythonProperties[name] || d.attributes[name] != nil {
		return true, true
	}
	// PySpark has more members than are followed, and spells them in camel case or with a leading underscore.
	has, sure = d.hasColumn(c, name)
	return has, sure && (has || name == strings.ToLower(name) && !strings.HasPrefix(name, "_"))
}

// hasColumn answers a program that asks for a column by its exact name.
func (d *dataset) hasColumn(c *eval.Call, name string) (has, sure bool) {
	d.run.observe(c, d.Frame)
	has = d.Has(name, true)
	return has, has || !d.Open() || d.Lacks(name)
}

// attribute is Python's df.x, which knows only the exact name.
func (d *dataset) attribute(c *eval.Call) eval.Value {
	if datasetMethods[c.Name] != nil && !jvmOnly[c.Name] {
		return bound(d, c.Name)
	}
	if strings.HasPrefix(c.Name, "_") && !d.Has(c.Name, true) && !d.Open() && !strings.HasPrefix(c.Name, "_c") {
		return nil
	}
	name := frame.Name{Text: c.Name, At: c.At.Span(), Literal: true}
	if !d.Open() && !d.Has(c.Name, true) && !d.HasGhost(c.Name) {
		op := d.run.beginAs(c, "attribute")
		op.Subject = c.Whole.Brief()
		op.Lookup(d.Frame, name, frame.Lookup{Use: lineage.UseValue, ExactCase: true, Plain: true, Raises: "PySparkAttributeError ATTRIBUTE_NOT_SUPPORTED"})
		d.run.dataset(op.Pass(d.Frame))
		return d.run.column(c, &frame.Alias{X: &frame.Literal{Text: c.Name}, Names: []string{c.Name}})
	}
	return d.run.column(c, frame.ColIn(d.Frame, name))
}

func init() {
	t := datasetMethods
	// These keep the columns and name none, so they make no step.
	t.on(`unpersist checkpoint localCheckpoint limit offset sample coalesce`, itself)
	t.on("cache persist", func(d *dataset, _ *eval.Call) eval.Value {
		d.run.job.cached = append(d.run.job.cached, d.Frame)
		return d
	})
	t.on("printSchema explain", nothing)
	t.on("count isEmpty isLocal isStreaming is_cached storageLevel inputFiles semanticHash sameSemantics queryExecution toString", fromData)
	t.on("sparkSession sqlContext sql_ctx", func(d *dataset, _ *eval.Call) eval.Value { return d.run.session() })
	t.on("randomSplit randomSplitAsList", func(d *dataset, c *eval.Call) eval.Value { return splits(c, d) })

	t.property("columns", (*dataset).columns)
	t.property("dtypes", (*dataset).dtypes)
	t.on("schema", (*dataset).schema)
	t.on("col apply []", (*dataset).col)
	t.on("colRegex", (*dataset).colRegex)

	t.on("select", (*dataset).project)
	t.on("selectExpr", (*dataset).selectExpr)
	t.on("withColumn", (*dataset).withColumn)
	t.on("withColumns", (*dataset).withColumns)
	t.on("withColumnRenamed withColumnsRenamed", (*dataset).rename)
	t.on("drop", (*dataset).drop)
	t.on("toDF", (*dataset).toDF)
	t.on("as alias", (*dataset).as)
	t.on("to", (*dataset).to)
	t.on("filter where", (*dataset).filter)
	t.on("sort orderBy sortWithinPartitions", (*dataset).sort)
	t.on("repartition repartitionByRange", func(d *dataset, c *eval.Call) eval.Value { return d.partitioned(c, c.Args) })
	t.on("hint", (*dataset).hint)
	t.on("distinct dropDuplicates drop_duplicates dropDuplicatesWithinWatermark", (*dataset).distinct)
	t.on("withMetadata sampleBy", func(d *dataset, c *eval.Call) eval.Value {
		return d.use(c, lineage.UseFilter, c.Arg(0, "columnName", "col"))
	})
	t.on("withWatermark", (*dataset).withWatermark)
	t.on("observe", func(d *dataset, c *eval.Call) eval.Value {
		return d.use(c, lineage.UseValue, c.Args[min(1, len(c.Args)):]...)
	})
	t.on("unpivot melt", (*dataset).unpivot)
	t.on("transform pipe", func(d *dataset, c *eval.Call) eval.Value {
		if fn := c.Arg(0, "func"); fn != nil && !eval.IsUnknown(fn) {
			args := append([]eval.Value{d}, c.Args[min(1, len(c.Args)):]...)
			return applyWithNamed(c, fn, args)
		}
		return d.opaque(c, "the function that it is given is not known")
	})
}

// splits is randomSplit: each part has the columns of the whole.
func splits(c *eval.Call, whole eval.Value) eval.Value {
	weights, rest := c.M.Iterate(c.Arg(0, "weights"), c.Whole)
	count := len(weights)
	if rest != nil {
		count = 2
	}
	return c.M.Seq(slices.Repeat([]eval.Value{whole}, count)...)
}

// rest stands for the columns of an open frame that are not known.
func (d *dataset) rest(c *eval.Call) *eval.Unknown {
	d.run.observe(c, d.Frame)
	if !d.Open() {
		return nil
	}
	d.run.reportUnlisted(true)
	return &eval.Unknown{Reason: notAllKnown, At: c.Whole, Label: c.Whole.Brief(), Maker: openColumns, Besides: d.Frame}
}

func (d *dataset) columns(c *eval.Call) eval.Value {
	names := make([]eval.Value, d.Len())
	for i, attr := range d.Attrs() {
		names[i] = eval.Carried(attr.Name)
	}
	return c.M.NewList(ir.Sequence, names, d.rest(c))
}

func (d *dataset) dtypes(c *eval.Call) eval.Value {
	columns, rest := d.typed(c)
	pairs := make([]eval.Value, len(columns))
	for i, attr := range columns {
		var kind eval.Value = eval.Plain(attr.Type.String())
		if !attr.Type.Known() {
			kind = c.Unknown("the type of " + attr.Name + " is not known")
		} else if !inPython(c) {
			kind = eval.Plain((&dataType{attr.Type}).TypeName())
		}
		pairs[i] = c.M.Tuple(eval.Carried(attr.Name), kind)
	}
	return c.M.NewList(ir.Sequence, pairs, rest)
}

// typed gives the columns for a program that looks at their types, and what stands for the others.
// Those that come untyped from a source without a schema are among the others: what the program does with them is not known.
func (d *dataset) typed(c *eval.Call) ([]schema.Column, *eval.Unknown) {
	rest := d.rest(c)
	var columns []schema.Column
	for _, attr := range d.Attrs() {
		if attr.Type.Known() || !d.Open() && !d.run.fromOpenSource(attr) {
			columns = append(columns, schema.Column{Name: attr.Name, Type: attr.Type})
		}
	}
	if rest == nil && len(columns) == d.Len() {
		return columns, nil
	}
	return columns, &eval.Unknown{Reason: notAllKnown, At: c.Whole, Label: c.Whole.Brief()}
}

func (d *dataset) schema(c *eval.Call) eval.Value {
	columns, rest := d.typed(c)
	fields := structFrom(c, columns, rest, eval.Carried)
	if rest != nil {
		fields.listed = structFrom(c, d.Schema(), d.rest(c), eval.Carried)
	}
	if len(c.Args) > 0 {
		return fields.field(c)
	}
	return fields
}

// col is df("x") and df["x"]. Python's brackets also filter and select.
func (d *dataset) col(c *eval.Call) eval.Value {
	key := c.Arg(len(c.Args) - 1)
	inner := *c
	inner.Args, inner.Operator = []eval.Value{key}, false
	switch key := key.(type) {
	case *column:
		inner.Name = "filter"
		return d.filter(&inner)
	case *eval.List:
		inner.Name = "select"
		return d.project(&inner)
	case eval.Int:
		if key < 0 {
			key += eval.Int(d.Len())
		}
		if key >= 0 && int(key) < d.Len() && !d.Open() {
			return d.run.column(c, frame.Exactly(frame.Name{Text: d.Attrs()[key].Name, Carried: true}))
		}
	}
	name, ok := nameOf(key)
	if !ok {
		return d.run.column(c, unknownExpr(c, key))
	}
	if c.M.Probing() && d.Lacks(strings.Split(name.Text, ".")[0]) && c.M.Swallowed(catcher("AnalysisException")) {
		d.run.observe(c, d.Frame)
		c.M.Fail()
	} else if lacks(d.Frame, name.Text, false) && !strings.ContainsAny(name.Text, "*.`") && !c.M.Swallowed(catcher("AnalysisException")) {
		d.failUnlessUsed(c, name)
	}
	return d.run.column(c, frame.ColIn(d.Frame, name))
}

// failUnlessUsed reports a missing df("x"), which raises its error at once, if
// no step that uses it has done so by the end of the job.
func (d *dataset) failUnlessUsed(c *eval.Call, name frame.Name) {
	r, id, condition := d.run, d.run.id(c)+"/"+name.Text, c.M.Condition()
	at, subject, first := c.At.Span(), c.Whole.Brief(), len(r.rec.Findings())
	r.atEnd(func() {
		if slices.ContainsFunc(r.rec.Findings()[first:], func(f lineage.Finding) bool { return strings.EqualFold(f.Column, name.Text) }) {
			return
		}
		op := r.step(id, "column", at)
		op.Subject = subject
		next := len(r.rec.Findings())
		op.Lookup(d.Frame, name, frame.Lookup{Use: lineage.UseValue, Raises: "AnalysisException UNRESOLVED_COLUMN"})
		for i := next; i < len(r.rec.Findings()); i++ {
			r.rec.Findings()[i].Condition = condition
		}
		r.dataset(op.Pass(d.Frame))
	})
}

func (d *dataset) colRegex(c *eval.Call) eval.Value {
	text, _ := eval.KnownString(c.Arg(0, "colName"))
	pattern, err := regexp.Compile("(?i)^(?:" + strings.Trim(text, "`") + ")$")
	if err != nil || d.Open() || text == "" {
		return d.run.column(c, &frame.Unknown{Reason: "the columns that " + c.Whole.Brief() + " matches are not known", At: c.At.Span()})
	}
	var matches []eval.Value
	for _, name := range d.Names() {
		if pattern.MatchString(name) {
			matches = append(matches, d.run.column(c, frame.Exactly(frame.Name{Text: name, Carried: true})))
		}
	}
	return c.M.Seq(matches...)
}
