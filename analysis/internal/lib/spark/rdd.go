package spark

import (
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/lineage"
)

// rdd is a collection that has left the DataFrame API. One element stands for
// all, so that the columns are known again if it becomes a frame.
type rdd struct {
	run     *Run
	element eval.Value
	// from is the frame that it was taken from, at a call with this id and place.
	from *Dataset
	id   string
	at   ir.Pos
	row  *row
	text *textFile
}

func (*rdd) TypeName() string { return "RDD" }

// frame is the frame that the elements come from, or nil.
func (x *rdd) frame() *frame.Frame {
	switch {
	case x.text != nil:
		return x.run.Wrap(x.run.readLines(x.text)).Frame
	case x.from == nil:
		return nil
	}
	return x.run.Wrap(x.whole().step().Pass(x.from.Frame)).Frame
}

// whole is the row of the frame that the elements come from.
func (x *rdd) whole() *row {
	if x.row == nil {
		x.row = x.from.followedRow(x.run.Step(x.id, "rdd", x.at.Span()), lineage.UseValue)
		x.element = x.row
	}
	return x.row
}

// escape notes that code which is not followed gets the elements, and so any row that is still whole in them.
func (x *rdd) escape(c *eval.Call) {
	if x.from != nil {
		x.whole()
	}
	release(c, x.element)
}

var (
	rddKeeps = words.Of(`cache persist unpersist repartition coalesce distinct sample sortBy sortByKey union subtract rdd toJavaRDD setName reduceByKey`)
	// rddFollows leave the elements as they are, or give them to a function that is followed.
	rddFollows = words.Of(`map mapToPair flatMap filter foreach first collect take cache persist repartition coalesce sample rdd toJavaRDD zipWithIndex`)
	// rddCounts do not depend on what the elements hold.
	rddCounts = words.Of(`count isEmpty getNumPartitions partitions`)
)

// Invoke implements eval.Native.
func (x *rdd) Invoke(c *eval.Call) (eval.Value, bool) {
	if c.Operator {
		return nil, false
	}
	if rddCounts[c.Name] {
		return DataValue(c), true
	}
	if x.from != nil {
		x.whole()
	}
	if !rddFollows[c.Name] {
		x.escape(c)
	}
	for _, arg := range c.Args {
		if other, ok := arg.(*rdd); ok {
			other.escape(c)
		}
	}
	next := *x
	switch c.Name {
	case "toDF", "toDS":
		given := c.Arg(-1, "schema")
		if given == nil {
			given = c.M.Seq(c.Args...)
		}
		if text, ddl := c.Arg(0).(eval.Str); ddl && job.InPython(c) && strings.ContainsAny(text.S, " :") {
			given = c.Args[0]
		}
		return x.run.Guarded(c, func() eval.Value { return x.run.create(c, x, given) })
	case "map", "mapToPair", "flatMap":
		next.element = mapElement(c, x.element)
	case "filter", "foreach":
		mapElement(c, x.element)
	case "zipWithIndex", "zipWithUniqueId":
		next.element = c.M.Tuple(x.element, eval.Int(0))
	case "first":
		return x.element, true
	case "collect", "take", "takeSample", "top":
		return RowsLike(c, x.element), true
	case "randomSplit":
		return splits(c, x), true
	case "keys", "values", "mapValues", "mapPartitions", "mapPartitionsWithIndex", "groupByKey", "groupBy", "join", "zip", "keyBy", "aggregateByKey", "flatMapValues":
		next.element = DataValue(c)
	default:
		if !rddKeeps[c.Name] {
			return DataValue(c), true
		}
	}
	return &next, true
}

// mapElement applies the function of a map or a flatMap to the element that stands for all.
func mapElement(c *eval.Call, element eval.Value) eval.Value {
	fn := c.Arg(0, "f", "func")
	if fn == nil || eval.IsUnknown(fn) {
		release(c, element)
		return c.Unknown("the function that makes its rows is not known")
	}
	var result eval.Value
	// The function runs for each row, on other machines: a throw there depends on the data.
	c.M.Repeat(DataValue(c), func() { result = callback(c, fn, element) })
	switch {
	case result == nil || result == (eval.Null{}):
		return DataValue(c)
	case c.Name == "flatMap":
		// A function that gives None for a bad row still gives the others their columns.
		for _, items := range c.M.Alternatives(result) {
			if known, _ := c.M.Iterate(items, c.Whole); len(known) > 0 {
				return known[0]
			}
		}
		return sample(c, c.M.First(result))
	}
	alternatives := c.M.Alternatives(result)
	return alternatives[max(0, slices.IndexFunc(alternatives, func(v eval.Value) bool { return v != eval.Null{} && !eval.IsUnknown(v) }))]
}

// mapRows is map and its kin on a Dataset.
func (d *Dataset) mapRows(c *eval.Call) eval.Value {
	if c.Name == "mapInPandas" {
		if result := d.Run.inBatches(c, c.Arg(0, "func"), d.Frame, SchemaOf(c, c.Arg(1, "schema"))); result != nil {
			return result
		}
	}
	op := d.Run.Begin(c)
	var element eval.Value = c.Unknown("the function that makes its rows is not followed")
	whole := d.followedRow(op, lineage.UseValue)
	if c.Name == "map" || c.Name == "flatMap" {
		element = mapElement(c, whole)
		release(c, element)
	} else {
		whole.escape()
	}
	made := elementSchema(c, element)
	switch given := c.Arg(1, "schema").(type) {
	case *encoder:
		made = given.columns(c)
	case *structType, eval.Str:
		made = SchemaOf(c, given)
	case *eval.Unknown, *eval.Ref:
		made = job.Declared{Unknown: c.M.Why(given, c.Whole)}
	}
	if u, ok := element.(*eval.Unknown); ok && made.Unknown != nil && d.Run.cells[u] != nil && !job.InPython(c) {
		made = valuesOf(d.Run.cells[u].Type)
	}
	rows := op.Pass(d.Frame)
	return d.Run.Wrap(d.Run.Build(d.Run.Step(op.Step.ID+"/result", c.Name, op.Step.At), rows, made))
}

// textFile is a file that is read as lines. It becomes a source only when a
// frame is made of them.
type textFile struct {
	id   string
	path eval.Str
	at   ir.Pos
}

func (r *Run) readLines(file *textFile) *frame.Frame {
	op := r.Step(file.id, "textFile", file.at.Span())
	return r.Read(op, catalog.Read{Path: file.path.Spelt(), Format: "text", At: file.at.Span(), Job: r.File}, job.Declared{})
}
