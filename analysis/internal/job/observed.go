package job

import (
	"cmp"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
)

// A program may turn the names of a frame's columns into data, which then changes with them:
//
//	json.dump(df.columns, file)
//	spark.createDataFrame([(name, nulls(name)) for name in df.columns])

// Names is a value that lists the names of columns, and is no list.
type Names interface {
	Names(*eval.Machine) *eval.List
}

// storers are the functions and methods that put their values into a file, or on the way to one. A pickled list is followed instead.
var storers = words.Of(`json.dump json.dumps yaml.dump yaml.safe_dump write writelines write_text writerow writerows to_csv to_json to_excel
	dbutils.fs.put dbutils.jobs.taskValues.set xcom_push`)

// Render gives a value that only the data tells, and that shows all of a frame's columns, as its CSV text does.
func (j *Job) Render(u *eval.Unknown, f *frame.Frame) *eval.Unknown {
	j.rendered[u] = f
	return u
}

// NamesAsData exposes the frame whose columns some values name, since a call makes data of them. It reports whether there is one.
func (j *Job) NamesAsData(c *eval.Call, values ...eval.Value) bool {
	f := j.namedIn(c.M, values)
	if f == nil || !readsSource(f) {
		return false
	}
	op := j.beginStep(j.ID(c)+"/names", c.Name, c.At.Span())
	op.Expose(f)
	j.Keep(op.Pass(f))
	return true
}

// noteStored notes what a call puts into a file, which may be made of the columns that the program has looked at:
//
//	status.write(f"valid: {set(df.columns) == expected}")
func (j *Job) noteStored(c *eval.Call) {
	if j.NamesAsData(c, c.Values()...) {
		return
	}
	if f := j.lastObserved(); f != nil && len(c.Args) > 0 && readsSource(f) {
		j.Recorder.NoteReaction(f, frame.Reaction{
			Kind: frame.Stores, Text: strings.ReplaceAll(c.M.Text(c.Args[0], c.Whole).S, eval.Hole, "…"), Sure: c.M.Unconditional(), At: c.At.Span(),
		})
		if basis := c.M.BasisOf(c.Args[0]); basis != 0 {
			j.Tested(c.At, basis)
		}
	}
}

// readsSource is false for a frame that the program has built in memory.
func readsSource(f *frame.Frame) bool {
	return len(f.Sources()) > 0 || slices.ContainsFunc(f.Attrs(), func(attr *frame.Attr) bool { return len(attr.Origins) > 0 })
}

// namedIn finds the frame that the first such name is from: the latest that the program has looked at and that has it.
func (j *Job) namedIn(m *eval.Machine, values []eval.Value) (named *frame.Frame) {
	if len(j.observed)+len(j.rendered) == 0 {
		return nil
	}
	var visit func(v eval.Value)
	visit = func(v eval.Value) {
		if named != nil {
			return
		}
		switch v := v.(type) {
		case Names:
			m.Contents([]eval.Value{v.Names(m)}, visit)
		case *eval.Unknown:
			for ; v != nil && named == nil; v, _ = v.From() {
				rest, _ := v.Besides.(*frame.Frame)
				named = cmp.Or(rest, j.rendered[v])
			}
		case eval.Str:
			if !v.Known() {
				visit(v.Hole())
			}
			if named == nil && v.IsCarried(0, len(v.S)) {
				named = j.lastObserved()
				for _, f := range j.observed {
					if f.Has(v.S, true) {
						named = f
					}
				}
			}
		}
	}
	m.Contents(values, visit)
	return named
}

// Observe notes that the program looks at a frame's columns.
func (j *Job) Observe(c *eval.Call, f *frame.Frame) {
	const most = 16
	j.observed = append(slices.DeleteFunc(j.observed[max(0, len(j.observed)-most):], func(have *frame.Frame) bool { return have == f }), f)
	j.observedOpen[f.Step.ID], j.Recorder.Observed = j.observedOpen[f.Step.ID] || f.Open(), true
	c.M.Observe()
}

// lastObserved is nil if the program has looked at no frame's columns.
func (j *Job) lastObserved() *frame.Frame {
	if len(j.observed) == 0 {
		return nil
	}
	return j.observed[len(j.observed)-1]
}
