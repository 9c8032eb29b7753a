package spark

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/sql"
	"faultline/analysis/lineage"
)

// derivation says that unknown code was handed a frame, and may have returned one.
type derivation struct {
	op   *frame.Op
	from *frame.Frame
	// regrouped says that the code is Spark's, and makes other rows of these.
	regrouped bool
}

// frameMethods are those that only a Spark DataFrame has.
var frameMethods = words.Of(`withColumn withColumns withColumnRenamed selectExpr randomSplit printSchema createOrReplaceTempView
	registerTempTable unionByName unionAll dropDuplicates toPandas writeStream crossJoin repartition orderBy`)

// adopt works out from its use what an unknown value is: the session, a frame,
// a column, or a stage from another library. It returns nil if it cannot.
func (r *Run) adopt(c *eval.Call, u *eval.Unknown) eval.Value {
	if adopted := r.job.adopted[u]; adopted != nil {
		return adopted
	}
	declared := u.Type.Name
	_, derived := r.job.derived[u]
	var adopted eval.Value
	switch {
	case c.Operator && !derived && !isFrameType(declared), rddKeeps[c.Name] && isRDD(u), c.Name == "randomSplit" && isRDD(u):
		return nil
	case slices.Contains([]string{"SparkSession", "SQLContext", "HiveContext"}, words.Last(declared)),
		c.Name == "createDataFrame" || c.Name == "readStream" || c.Name == "read" && c.Bare && declared == "",
		sessionMethods[c.Name] != nil && namedLikeSession(u, c.Name):
		adopted = r.session()
	case strings.HasSuffix(declared, "SparkContext"):
		adopted = &sparkContext{r}
	case words.Last(declared) == "Column" && columnMethods[c.Name] != nil:
		adopted = r.column(c, unknownExpr(c, u))
	case c.Name == "agg" && !isFrameType(declared) && r.usedAsFrame(c, derived):
		// It may as well be grouped rows, whose keys come first.
		return &grouped{d: r.frameOf(c, u), by: frame.Grouping{Keys: []frame.Expr{unknownExpr(c, u)}}}
	case isFrameType(declared) || r.usedAsFrame(c, derived):
		return r.frameOf(c, u)
	case u.Maker != "" && strings.HasPrefix(c.Name, "set") && isColumnParam(c.Name):
		adopted = r.inferStage(c, u)
	default:
		return nil
	}
	r.job.adopted[u] = adopted
	return adopted
}

// isRDD goes by a value's declared type, or by the RDD-based library that made it.
func isRDD(u *eval.Unknown) bool {
	return strings.HasSuffix(u.Type.Name, "RDD") || !isFrameType(u.Type.Name) && strings.Contains(u.Maker, "MLUtils.load")
}

func namedLikeSession(u *eval.Unknown, method string) bool {
	label := strings.ToLower(words.Last(u.Label))
	return strings.HasSuffix(label, "spark") || strings.HasSuffix(label, "sqlcontext") ||
		strings.HasSuffix(label, "session") && strings.Contains(label, "spark") && method != "close"
}

func isFrameType(declared string) bool {
	name := words.Last(declared)
	return (name == "DataFrame" || name == "Dataset") && !strings.HasPrefix(declared, "pd.") && !strings.HasPrefix(declared, "pandas.") && !strings.HasPrefix(declared, "pl.")
}

func (r *Run) usedAsFrame(c *eval.Call, derived bool) bool {
	if frameMethods[c.Name] && !c.Bare || c.Name == "write" && c.Bare || c.Name == "groupBy" && inPython(c) {
		return true
	}
	if datasetMethods[c.Name] == nil || c.Name == "apply" {
		return false
	}
	return derived && (c.Name == "select" || c.Name == "write" || c.Name == "toDF") || slices.ContainsFunc(flatten(c, c.Args...), func(v eval.Value) bool {
		_, isColumn := v.(*column)
		_, isFrame := v.(*dataset)
		return isColumn || isFrame && c.Name != "transform"
	})
}

// frameOf reads a value that must be a frame. One that is not known is the
// result of an opaque step, or else a source of its own, with no known columns.
func (r *Run) frameOf(c *eval.Call, v eval.Value) *dataset {
	if d, ok := v.(*dataset); ok {
		return d
	}
	u := c.M.Why(v, c.Whole)
	if d, ok := r.job.adopted[u].(*dataset); ok {
		return d
	}
	var d *dataset
	if made, ok := r.job.derived[u]; ok && made.regrouped {
		d = r.dataset(r.build(made.op, made.from, declared{unknown: u}))
	} else if ok {
		made.op.Step.Role = lineage.Transform
		d = r.dataset(r.opaque(made.op, made.from, "its code is not in the project"))
	} else {
		at := u.At
		if at.Src == nil {
			at = c.Whole
		}
		op := r.step(r.id(c)+"/input", "input", at.Span())
		d = r.dataset(r.read(op, catalog.Read{Path: "${" + cmp.Or(u.Label, at.Brief()) + "}", At: at.Span(), Job: r.job.file}, declared{}))
	}
	r.job.adopted[u] = d
	return d
}

// opaque is a step that cannot be followed. If the user has supplied its
// outputs, it adds those and is no blind spot.
func (r *Run) opaque(op *frame.Op, f *frame.Frame, reason string) *frame.Frame {
	if supplied := r.supplied(op, f); supplied != nil {
		return supplied
	}
	return op.Opaque(f, reason, op.Step.At)
}

// supplied adds the outputs that the user has given for a step, or returns nil.
func (r *Run) supplied(op *frame.Op, f *frame.Frame) *frame.Frame {
	outputs, given := r.Outputs[op.Step.At.File+":"+strconv.Itoa(op.Step.At.Line)]
	if !given {
		outputs, given = r.Outputs[op.Step.Kind]
	}
	if !given {
		return nil
	}
	op.Step.Inferred = true
	op.Expose(f) // What it adds is given, and not what it reads.
	columns := make([]frame.Computed, len(outputs))
	for i, name := range outputs {
		columns[i] = frame.Computed{Name: name}
		if typed, err := sql.ParseSchema(name); err == nil && len(typed) == 1 && typed[0].Type.Known() {
			columns[i] = frame.Computed{Name: typed[0].Name, Type: typed[0].Type}
		}
	}
	return op.Replace(f, columns...)
}

// className finds the class in a path such as com.acme.Scorer.load.
func className(path string) string {
	for _, segment := range slices.Backward(strings.Split(path, ".")) {
		if words.Capitalised(segment) {
			return segment
		}
	}
	return ""
}
