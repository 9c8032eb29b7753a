package spark

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/lineage"
)

// A frame that reaches code which is not followed escapes, however it is wrapped: that
// code may use any of its columns. Only the calls below are known not to.

var (
	// harmlessBuiltins are a language's own, or a notebook's.
	harmlessBuiltins = words.Of(`print println printf display type id len str repr isinstance hash format require assert requireNonNull checkNotNull`)
	// harmlessPackages are those whose functions at most print a value, or test it for null.
	harmlessPackages = []string{
		"logging.", "loguru.", "structlog.", "pprint.", "warnings.", "typing.", "IPython.display.", "System.out.", "System.err.", "Objects.",
		"java.util.Objects.", "java.util.logging.", "org.slf4j.", "org.apache.log4j.", "org.apache.logging.", "com.typesafe.scalalogging.",
		"com.google.common.base.Preconditions.", "org.junit.",
	}
	logLevels = words.Of(`trace debug info warn warning error exception critical fatal log logTrace logDebug logInfo logWarning logError`)
)

func isHarmless(c *eval.Call) bool {
	path := c.Path
	u, onUnknown := c.Recv.(*eval.Unknown)
	if onUnknown {
		path = u.Maker
	}
	switch {
	case harmlessBuiltins[c.Path], slices.ContainsFunc(harmlessPackages, func(prefix string) bool { return strings.HasPrefix(path, prefix) }):
		return true
	case !logLevels[c.Name]:
		return false
	case c.Name != "log" && strings.HasPrefix(c.Name, "log"): // Spark's own trait Logging
		return true
	}
	// A logger that the project does not make is known by its name.
	owner := strings.ToLower(words.Last(strings.TrimSuffix(cmp.Or(c.Path, c.Receiver.Text()), "."+c.Name)))
	return strings.Trim(owner, "_") == "log" || strings.Contains(owner, "logger")
}

// Unfollowed implements eval.Host.
func (r *Run) Unfollowed(c *eval.Call) eval.Value {
	// Without parentheses a member runs code only in Scala, where a library may have added it to frames.
	_, native := c.Recv.(eval.Native)
	if c.Bare && (inPython(c) || !native) || isHarmless(c) {
		return nil
	}
	if c.Path != "" && words.Capitalised(c.Name) && slices.ContainsFunc(c.Named, func(arg eval.Named) bool { return isColumnParam(arg.Name.S) }) {
		return r.newStage(c, inferredSpec(c.Name))
	}
	if frames := r.framesIn(c, c.Values()...); len(frames) > 0 {
		return r.escapeInto(c, frames)
	}
	columns := slices.DeleteFunc(flatten(c, c.Values()...), func(v eval.Value) bool { _, is := v.(*column); return !is })
	if len(columns) > 0 && !c.Bare {
		// An unknown function of columns is taken to read just those.
		return r.column(c, &frame.UDF{Name: c.Name, Args: columnExprs(c, columns...)})
	}
	if u, ok := c.Recv.(*eval.Unknown); ok {
		if made, derived := r.job.derived[u]; derived {
			result := &eval.Unknown{Reason: u.Reason, At: u.At, Maker: u.Maker}
			r.job.derived[result] = made
			return result
		}
	}
	return nil
}

// Leaked implements eval.Host.
func (r *Run) Leaked(c *eval.Call) {
	for i, f := range r.framesIn(c, c.Args...) {
		r.dataset(r.step(r.id(c)+"/leak"+strconv.Itoa(i+1), c.Name, c.At.Span()).Escape(f))
	}
}

// Returned lets the frames escape that an entry gives to its caller, who is not in the project.
func (r *Run) Returned(m *eval.Machine, fn *ir.Func, results ...eval.Value) {
	m.RunIn(fn.File, func() {
		c := &eval.Call{M: m, Name: fn.Name, At: fn.Pos, Whole: fn.Pos}
		for i, f := range r.framesIn(c, results...) {
			id := r.job.file + ":" + r.job.name + "/return#" + strconv.Itoa(i+1)
			r.dataset(r.step(id, "the caller of "+fn.Name, fn.Span()).Escape(f))
		}
	})
}

// framesIn finds the frames in some values, and in all that those hold.
func (r *Run) framesIn(c *eval.Call, values ...eval.Value) (frames []*frame.Frame) {
	if len(r.job.frames) == 0 {
		return nil
	}
	c.M.Contents(values, func(v eval.Value) {
		if f := r.rowsIn(c, v); f != nil && !slices.Contains(frames, f) {
			frames = append(frames, f)
		}
	})
	return frames
}

// rowsIn returns the frame that a value hands to unknown code, or nil. An RDD
// escapes at a step of its own.
func (r *Run) rowsIn(c *eval.Call, v eval.Value) *frame.Frame {
	switch v := v.(type) {
	case *dataset:
		return v.Frame
	case dynamicFrame:
		return v.d.Frame
	case *writer:
		return v.d.Frame
	case *accessor:
		return v.d.Frame
	case *grouped:
		return r.step(r.id(c)+"/keys", "groupBy", c.At.Span()).Use(v.d.Frame, lineage.UseGroup, v.by.Keys...)
	case *rdd:
		v.escape()
	case *row:
		v.escape()
	case *eval.Unknown:
		return r.rowsIn(c, r.job.adopted[v])
	}
	return nil
}

// escapeInto hands frames to unknown code. What comes back is taken to be made of the first.
func (r *Run) escapeInto(c *eval.Call, frames []*frame.Frame) eval.Value {
	from := frames[0]
	for i, other := range frames[1:] {
		r.dataset(r.step(r.id(c)+"/"+strconv.Itoa(i+2), c.Name, c.At.Span()).Escape(other))
	}
	op := r.begin(c)
	if u, ok := c.Recv.(*eval.Unknown); ok && (c.Name == "transform" || c.Name == "fit") {
		op.Step.Stage = true
		op.Subject = cmp.Or(u.Label, "a stage")
		op.Step.Kind = cmp.Or(className(u.Maker), "Transformer")
	}
	r.dataset(op.Escape(from))
	result := c.Unknown("it is the result of " + c.Name + "(), which is not followed")
	result.Maker = c.Path
	r.job.derived[result] = derivation{op: op, from: from}
	return result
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
	if _, ours := qualified(u.Maker); !dotted || ours || !u.Imported || u.Input || u.Type.Name != "" {
		return u.Type.Name == "Column"
	}
	return !plainLibraries[root] && !slices.ContainsFunc(plainPackages, func(prefix string) bool { return strings.HasPrefix(u.Maker, prefix) })
}
