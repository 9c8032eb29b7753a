package spark

import (
	"regexp"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// Dataset is a DataFrame or a Dataset.
type Dataset struct {
	Run *Run
	*frame.Frame
	// class is that of a typed Dataset's objects, if it is one of the project's.
	class *eval.Class
	// attributes are those that a Python program has set on it.
	attributes map[string]eval.Value
	// names are its columns', once the program has asked for them, as a loop may at each turn.
	names []eval.Value
	// describes is the name of the table whose columns are its rows, or nil.
	describes eval.Value
}

func (*Dataset) TypeName() string { return "DataFrame" }

// InstanceOf implements eval.Typed.
func (*Dataset) InstanceOf(class string) bool { return class == "DataFrame" || class == "Dataset" }

// Wrap hands a new frame to the program.
func (r *Run) Wrap(f *frame.Frame) *Dataset {
	r.Keep(f)
	return &Dataset{Run: r, Frame: f}
}

// Invoke implements eval.Native.
func (d *Dataset) Invoke(c *eval.Call) (eval.Value, bool) {
	if c.Operator && c.Args[0] != eval.Value(d) {
		return nil, false
	}
	d.useDescription(c)
	if c.Name == ".=" {
		if d.attributes == nil {
			d.attributes = map[string]eval.Value{}
		}
		d.attributes[c.M.Text(c.Args[1], c.At).S] = c.Args[2]
		return eval.Null{}, true
	}
	if patch := c.M.Patch("DataFrame", c.Name); patch != nil && !c.Bare && datasetMethods[c.Name] == nil {
		return ApplyNamed(c, patch, append([]eval.Value{d}, c.Args...), c.Named), true
	}
	if v := d.attributes[c.Name]; v != nil && c.Bare {
		return v, true
	}
	if job.InPython(c) && c.Bare && !pythonProperties[c.Name] {
		return d.Run.Guarded(c, func() eval.Value { return d.attribute(c) })
	}
	if c.Bare && needArguments[c.Name] {
		return Bound(d, c.Name), true
	}
	return datasetMethods.Invoke(d.Run, d, c)
}

// needArguments are the methods that Scala takes as functions if it names them alone.
var needArguments = words.Of(`col apply drop filter where select selectExpr withColumn withColumnRenamed union unionAll unionByName join`)

// pythonProperties are the members of a DataFrame that Python does not call.
var pythonProperties = words.Of(`columns dtypes schema rdd na stat write writeStream sparkSession sql_ctx isStreaming is_cached storageLevel plot _jdf _sc`)

// jvmOnly are the methods that a DataFrame lacks in Python, where columns may have their names.
var jvmOnly = words.Of(`as col apply map flatMap reduce mapPartitions except toJavaRDD javaRDD takeAsList collectAsList encoder groupByKey joinWith`)

// HasMember implements eval.Reflective.
func (d *Dataset) HasMember(c *eval.Call, name string) (has, sure bool) {
	if datasetMethods[name] != nil && !jvmOnly[name] || pythonProperties[name] || d.attributes[name] != nil {
		return true, true
	}
	// PySpark has more members than are followed, and spells them in camel case or with a leading underscore.
	has, sure = d.hasColumn(c, name)
	return has, sure && (has || name == strings.ToLower(name) && !strings.HasPrefix(name, "_"))
}

// hasColumn answers a program that asks for a column by its exact name.
func (d *Dataset) hasColumn(c *eval.Call, name string) (has, sure bool) {
	d.Run.Observe(c, d.Frame)
	has = d.Has(name, true)
	return has, has || !d.Open() || d.Lacks(name)
}

// attribute is Python's df.x, which knows only the exact name.
func (d *Dataset) attribute(c *eval.Call) eval.Value {
	if datasetMethods[c.Name] != nil && !jvmOnly[c.Name] {
		return Bound(d, c.Name)
	}
	if strings.HasPrefix(c.Name, "_") && !d.Has(c.Name, true) && !d.Open() && !strings.HasPrefix(c.Name, "_c") {
		return nil
	}
	name := frame.Name{Text: c.Name, At: c.At.Span(), Literal: true}
	if !d.Open() && !d.Has(c.Name, true) && !d.HasPlaceholder(c.Name) {
		op := d.Run.BeginAs(c, "attribute")
		op.Subject = c.Whole.Brief()
		op.Lookup(d.Frame, name, frame.Lookup{Use: lineage.UseValue, ExactCase: true, Plain: true, Raises: "PySparkAttributeError ATTRIBUTE_NOT_SUPPORTED"})
		failed := op.Pass(d.Frame)
		d.Run.Wrap(failed)
		return d.Run.NewColumn(c, &frame.Alias{X: &frame.Literal{Text: c.Name, After: failed}, Names: []string{c.Name}})
	}
	return d.Run.NewColumn(c, frame.ColIn(d.Frame, name))
}

func (d *Dataset) cache(_ *eval.Call) eval.Value {
	d.Run.Cached = append(d.Run.Cached, d.Frame)
	return d
}

func (d *Dataset) useFirst(c *eval.Call) eval.Value {
	return d.Use(c, lineage.UseFilter, c.Arg(0, "columnName"))
}

func (d *Dataset) observe(c *eval.Call) eval.Value {
	return d.Use(c, lineage.UseValue, c.Args[min(1, len(c.Args)):]...)
}

func (d *Dataset) pipe(c *eval.Call) eval.Value {
	if fn := c.Arg(0, "func"); fn != nil && !eval.IsUnknown(fn) {
		args := append([]eval.Value{d}, c.Args[min(1, len(c.Args)):]...)
		return ApplyNamed(c, fn, args, c.Named)
	}
	return d.Opaque(c, "the function that it is given is not known")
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
func (d *Dataset) rest(c *eval.Call) *eval.Unknown { return d.Run.RestOf(c, d.Frame) }

// RestOf is for a program that looks at a frame's columns. It stands for those that are not known, and is nil if all are.
func (r *Run) RestOf(c *eval.Call, f *frame.Frame) *eval.Unknown {
	r.Observe(c, f)
	if !f.Open() {
		return nil
	}
	r.ReportUnknownOutputs(true)
	return &eval.Unknown{Reason: eval.PartlyListed, At: c.Whole, Label: c.Whole.Brief(), Maker: OpenColumns, Besides: f}
}

func (d *Dataset) columns(c *eval.Call) eval.Value {
	if d.names == nil {
		d.names = make([]eval.Value, d.Len())
		for i, attr := range d.Attrs() {
			d.names[i] = eval.Carried(attr.Name)
		}
	}
	return c.M.Names(d.names, d.rest(c))
}

func (d *Dataset) dtypes(c *eval.Call) eval.Value {
	columns, rest := d.typed(c)
	pairs := make([]eval.Value, len(columns))
	for i, attr := range columns {
		var kind eval.Value = eval.Plain(attr.Type.String())
		if !attr.Type.Known() {
			kind = c.Unknown("the type of " + attr.Name + " is not known")
		} else if !job.InPython(c) {
			kind = eval.Plain((&dataType{attr.Type}).TypeName())
		}
		pairs[i] = c.M.Tuple(eval.Carried(attr.Name), kind)
	}
	return c.M.NewList(ir.Sequence, pairs, rest)
}

// typed gives the columns for a program that looks at their types, and what stands for the others.
// Those that come untyped from a source without a schema are among the others: what the program does with them is not known.
// One that a change is about is listed all the same, so that a test of it shows.
func (d *Dataset) typed(c *eval.Call) ([]schema.Column, *eval.Unknown) {
	rest := d.rest(c)
	var columns []schema.Column
	for _, attr := range d.Attrs() {
		if attr.Type.Known() || !d.Open() && !d.Run.FromOpenSource(attr) || d.Open() && d.Run.IsChanging(attr.Name) {
			columns = append(columns, schema.Column{Name: attr.Name, Type: attr.Type})
		}
	}
	if rest == nil && len(columns) == d.Len() {
		return columns, nil
	}
	return columns, &eval.Unknown{Reason: eval.PartlyListed, At: c.Whole, Label: c.Whole.Brief(), Besides: typedColumns{d.Frame}}
}

// typedColumns is a listing that may leave out any of a frame's columns.
type typedColumns struct{ of *frame.Frame }

func (typedColumns) Has(string, bool) bool    { return false }
func (t typedColumns) Lacks(name string) bool { return t.of.Open() && t.of.Lacks(name) }

func (d *Dataset) schema(c *eval.Call) eval.Value {
	columns, rest := d.typed(c)
	fields := structFrom(c, columns, rest, eval.Carried)
	fields.of = d
	if rest != nil {
		fields.listed = structFrom(c, d.Schema(), d.rest(c), eval.Carried)
	}
	if len(c.Args) > 0 {
		return fields.field(c)
	}
	return fields
}

// col is df("x") and df["x"]. Python's brackets also filter and select.
func (d *Dataset) col(c *eval.Call) eval.Value {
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
			return d.Run.NewColumn(c, frame.Exactly(frame.Name{Text: d.Attrs()[key].Name, Carried: true}))
		}
	}
	name, ok := NameOf(key)
	if !ok {
		return d.Run.NewColumn(c, unknownExpr(c, key))
	}
	if c.M.Probing() && d.LacksPath(name.Text) && c.M.Swallowed(catcher("AnalysisException")) {
		d.Run.Observe(c, d.Frame)
		c.M.Fail()
	} else if Lacks(d.Frame, name.Text, false) && !strings.ContainsAny(name.Text, "*.`") && !c.M.Swallowed(catcher("AnalysisException")) {
		d.failUnlessUsed(c, name)
	}
	return d.Run.NewColumn(c, frame.ColIn(d.Frame, name))
}

// failUnlessUsed reports a missing df("x"), which raises its error at once, if
// no step that uses it has done so by the end of the job.
func (d *Dataset) failUnlessUsed(c *eval.Call, name frame.Name) {
	r, id, condition := d.Run, d.Run.ID(c)+"/"+name.Text, c.M.Condition()
	at, subject, first := c.At.Span(), c.Whole.Brief(), len(r.Recorder.Findings())
	r.AtEnd(func() {
		if slices.ContainsFunc(r.Recorder.Findings()[first:], func(f lineage.Finding) bool { return strings.EqualFold(f.Column, name.Text) }) {
			return
		}
		op := r.Step(id, "column", at)
		op.Subject = subject
		next := len(r.Recorder.Findings())
		op.Lookup(d.Frame, name, frame.Lookup{Use: lineage.UseValue, Raises: "AnalysisException UNRESOLVED_COLUMN"})
		for i := next; i < len(r.Recorder.Findings()); i++ {
			r.Recorder.Findings()[i].Condition = condition
		}
		r.Wrap(op.Pass(d.Frame))
	})
}

func (d *Dataset) colRegex(c *eval.Call) eval.Value {
	text, _ := eval.KnownString(c.Arg(0, "colName"))
	pattern, err := regexp.Compile("(?i)^(?:" + strings.Trim(text, "`") + ")$")
	if err != nil || d.Open() || text == "" {
		return d.Run.NewColumn(c, &frame.Unknown{Reason: "the columns that " + c.Whole.Brief() + " matches are not known", At: c.At.Span()})
	}
	var matches []eval.Value
	for _, name := range d.Names() {
		if pattern.MatchString(name) {
			matches = append(matches, d.Run.NewColumn(c, frame.Exactly(frame.Name{Text: name, Carried: true})))
		}
	}
	return c.M.Seq(matches...)
}
