// Package pandas follows the frames and the series of pandas, and the arrays of NumPy that are made of them.
//
// A DataFrame holds a frame of package frame, so that columns keep one lineage on their way to Spark and back. A Series is an
// expression: the step that stores, filters by or prints it records the columns that it has taken.
package pandas

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lazy"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/lineage"
)

// Extension is pandas, with the libraries that take its frames.
func Extension(above ...func(*Run) eval.Library) spark.Extension {
	return spark.Extension{
		Keywords: append([]string{"pandas"}, wrapperNames...),
		Uses: func(text string) bool {
			return (strings.Contains(text, "pandas") || words.AnyIn(text, wrapperNames...)) && hasFrames().MatchString(text)
		},
		StartsWork: func(name string) bool {
			return readers[name] != nil || name == "read_parquet_table" || name == "DeltaTable"
		},
		Start: func(s *spark.Run) eval.Library {
			r := &Run{
				Run: s, scalars: map[*eval.Unknown]*Series{}, sites: map[string][]ir.Pos{}, sourced: map[*frame.Frame]bool{},
				handedOver: map[*frame.Frame]*Rows{}, sifted: map[*frame.Value]bool{}, listsNames: map[*frame.Value][]eval.Candidate{},
			}
			for _, start := range above {
				r.above = append(r.above, start(r))
			}
			s.Pandas = r
			return r
		},
	}
}

var hasFrames = lazy.Pattern(`read_(csv|table|parquet|feather|orc|excel|json|sql|fwf|pickle|gbq|deltalake)|DeltaTable`)

// Run is pandas in one job.
type Run struct {
	*spark.Run
	above []eval.Library
	// taken are all columns that the program has taken out of frames.
	taken []*taking
	// scalars are the unknown values that come from columns.
	scalars map[*eval.Unknown]*Series
	// sites are the places of the operators that read alike.
	sites   map[string][]ir.Pos
	sourced map[*frame.Frame]bool
	// handedOver are the frames that have gone into code which is not followed.
	handedOver map[*frame.Frame]*Rows
	// sifted are the columns of text by which rows have been filtered. What is left of them may be numbers.
	sifted map[*frame.Value]bool
	// listsNames are the columns whose values are the names of others, with those.
	listsNames map[*frame.Value][]eval.Candidate
	// major is the version of pandas once it has been looked up. versionKnown says that the project shows it.
	major        int
	versionKnown bool
}

// builtins are Python's own functions that take frames. No wildcard import of these libraries hides them.
var builtins = words.Of(`print len list tuple set dict str repr map filter zip enumerate sorted reversed iter next isinstance getattr hasattr type display`)

// Static implements eval.Library.
func (r *Run) Static(c *eval.Call) (eval.Value, bool) {
	if builtins[c.Name] && c.Receiver.Src == nil {
		return nil, false
	}
	for _, library := range r.above {
		if v, ok := library.Static(c); ok {
			return v, true
		}
	}
	if c.Bare && c.Path == columnJoiner {
		return &eval.Unknown{Reason: "it is a helper of NumPy", At: c.Whole, Maker: columnJoiner}, true
	}
	if c.Bare {
		return nil, false
	}
	if nameListMakers[c.Path] {
		if names := makeNameList(c); names != nil {
			return names, true
		}
	}
	addQueriedFrames(c, c.Path)
	switch root, _, _ := strings.Cut(c.Path, "."); {
	case (root == "numpy" || root == "pandas") && comparers[c.Name]:
		return compareListings(c)
	case root == "numpy" && fillers[c.Name] && len(r.sourced) > 0 && !r.HasData(c):
		return r.filled(c), true
	case root == "pandas" || strings.HasPrefix(c.Path, "pyspark.pandas.") || strings.HasPrefix(c.Path, "databricks.koalas."):
		if function := r.function(c.Name); function != nil {
			return r.Guard(c, func() eval.Value { return function(r, c) })
		}
	case wrapperRoots[root]:
		return r.Guard(c, func() eval.Value { return r.wrapper(c) })
	case c.Path == "numpy.issubdtype":
		return r.testDtype(c), true
	case (root == "numpy" || strings.HasPrefix(c.Path, "scipy.stats.") || strings.HasPrefix(c.Path, "scipy.sparse.")) && r.HasData(c):
		return r.Guard(c, func() eval.Value { return r.numpy(c) })
	case root == "numpy" && len(c.Args) > 0 && positionFinders[c.Name] && picksByValues(c.Args[0]):
		return spark.DataValue(c), true
	case (c.Path == "abs" || c.Path == "round") && len(c.Args) > 0 && (c.Args[0].TypeName() == "Series" || c.Args[0].TypeName() == "pandas.DataFrame"):
		return c.Invoke(c.Args[0], c.Name), true
	case plotters[root] && r.HasData(c):
		return r.Guard(c, func() eval.Value { return r.plot(c) })
	}
	return nil, false
}

func (r *Run) function(name string) func(*Run, *eval.Call) eval.Value {
	if read := readers[name]; read != nil {
		return read
	}
	return functions[name]
}

// Method implements eval.Library.
func (r *Run) Method(c *eval.Call) (eval.Value, bool) {
	for _, library := range r.above {
		if v, ok := library.Method(c); ok {
			return v, true
		}
	}
	if connection, ok := c.Recv.(*eval.Unknown); ok {
		addQueriedFrames(c, connection.Maker)
	}
	if len(r.scalars)+len(r.handedOver)+len(r.taken) == 0 {
		return nil, false
	}
	if v, ok := r.onScalar(c); ok {
		return v, true
	}
	u, ok := c.Recv.(*eval.Unknown)
	if !ok {
		return nil, false
	}
	if root, _, _ := strings.Cut(u.Maker, "."); plotters[root] && !c.Bare && r.HasData(c) {
		return r.Guard(c, func() eval.Value { return r.plot(c) })
	}
	if u.Maker == columnJoiner && c.Name == "[]" && r.HasData(c) {
		return r.Guard(c, func() eval.Value { return r.joinArrays(c, c.Args[1], true) })
	}
	if d, ok := r.Recognised[u].(*DataFrame); ok {
		return d.invokeFor(c)
	}
	if _, byName := c.Arg(1).(eval.Str); c.Operator && byName && c.Name[0] == '[' || frameOnly[c.Name] {
		if d := r.recognise(c, u); d != nil {
			return d.invokeFor(c)
		}
	}
	return nil, false
}

// frameOnly are the members which show that a value is a frame.
var frameOnly = words.Of(`loc iloc columns drop dropna fillna groupby merge rename assign query to_csv to_parquet select_dtypes
	sort_values reset_index set_index drop_duplicates`)

// recognise takes what unknown code has made of a frame for a frame, or returns nil.
func (r *Run) recognise(c *eval.Call, u *eval.Unknown) *DataFrame {
	if d, ok := r.Recognised[u].(*DataFrame); ok {
		return d
	}
	made := r.Derived[u]
	from := r.handedOver[made.From]
	if from == nil {
		return nil
	}
	if from.Step != made.Op.Step { // Otherwise it is pandas' own step, and has told why it is blind.
		made.Op.Step.Role = lineage.Transform
		from = r.opaque(made.Op, from, "its code is not in the project")
	}
	d := r.Wrap(c, from)
	r.Recognised[u] = d
	return d
}

// HasData reports whether a frame or a column is among a call's arguments.
func (r *Run) HasData(c *eval.Call) bool {
	return slices.ContainsFunc(spark.Flatten(c, c.Values()...), func(v eval.Value) bool {
		switch v := v.(type) {
		case *DataFrame, *Series:
			return true
		case *eval.Unknown:
			return r.scalars[v] != nil
		}
		return false
	})
}

// Guard runs a call. What it finds in frames that the program has built in memory is nobody's concern.
func (r *Run) Guard(c *eval.Call, do func() eval.Value) (eval.Value, bool) {
	// A column that a call is given counts for its values, also where the call's rule passes it over.
	for _, v := range c.Values() {
		if s, ok := v.(*Series); ok && v != c.Recv {
			s.look()
		}
	}
	first := len(r.Recorder.Findings())
	v, ok := r.GuardedAs(c, "KeyError", do)
	for i, finding := range r.Recorder.Findings()[first:] {
		if step := r.Recorder.Step(finding.Step); step != nil && finding.Library != "" {
			if f, made := step.Result.(*frame.Frame); made && !r.IsSourced(f) {
				r.Retract(first + i)
			}
		}
	}
	return v, ok
}

// IsSourced reports whether a frame is made of a source.
func (r *Run) IsSourced(f *frame.Frame) bool {
	is, known := r.sourced[f]
	if !known {
		is = f.Source != "" || slices.ContainsFunc(f.Parents, r.IsSourced)
		r.sourced[f] = is
	}
	return is
}

// Keep makes a frame a part of the job's pipelines, if it is made of a source.
func (r *Run) Keep(f *frame.Frame) *frame.Frame {
	if r.IsSourced(f) {
		r.Run.Keep(f)
	}
	return f
}

// ID names the step of a call. Operators are not numbered, nor is the mean that agg("mean") stands for, so theirs go by their text.
func (r *Run) ID(c *eval.Call) string {
	id := r.Run.ID(c)
	if !c.Operator && strings.Contains(c.At.Text(), c.Name) {
		return id
	}
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(c.Whole.Text())) // It never fails.
	id += fmt.Sprintf("@%x", hash.Sum32())
	at := slices.Index(r.sites[id], c.Whole)
	if at < 0 {
		at, r.sites[id] = len(r.sites[id]), append(r.sites[id], c.Whole)
	}
	return fmt.Sprintf("%s~%d", id, at+1)
}

var operations = map[string]lineage.Operation{
	"select": lineage.OpProject, "assign": lineage.OpSetColumn, "rename": lineage.OpRename, "set columns": lineage.OpRelabel,
	"filter": lineage.OpFilter, "query": lineage.OpFilter, "merge": lineage.OpJoin, "join": lineage.OpJoin, "agg": lineage.OpAggregate,
	"concat": lineage.OpUnion, "dropna": lineage.OpNulls, "write": lineage.OpWrite,
}

// Begin starts the step of a call. One call may make steps of several kinds.
func (r *Run) Begin(c *eval.Call, kind string) *frame.Op {
	id := r.ID(c)
	if kind != c.Name {
		id += "/" + kind
	}
	op := r.Recorder.Begin(id, kind, operations[kind], c.At.Span())
	op.Library, op.ExactCase = "pandas", true
	return op
}

// Finish implements job.Finisher. The columns that were taken, and went into no step, must be there all the same.
func (r *Run) Finish(*eval.Machine) {
	for _, t := range r.taken {
		if !t.recorded && r.IsSourced(t.from.Frame) {
			op := r.Recorder.Begin(t.from.Step.ID+"/uses", "uses", lineage.OpOther, t.at.Span())
			op.Library = "pandas"
			input{taking: t, computes: t.looked, anyType: !t.looked}.record(op, lineage.UseValue)
			r.Keep(op.Arrange(nil, frame.Layout{Others: []*frame.Frame{t.from.Frame}}))
		}
	}
}

var _ job.Finisher = (*Run)(nil)
