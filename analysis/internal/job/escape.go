package job

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/words"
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
func (j *Job) Unfollowed(c *eval.Call) eval.Value {
	// Without parentheses a member runs code only in Scala, where a library may have added it to frames.
	_, native := c.Recv.(eval.Native)
	if c.Bare && (InPython(c) || !native) || isHarmless(c) {
		return nil
	}
	if storers[c.Path] || storers[c.Name] {
		j.noteStored(c)
	}
	j.noteMove(c)
	j.notePassages(c)
	frames := j.framesIn(c, c.Values()...)
	var result eval.Value
	if len(frames) > 0 {
		result = j.EscapeInto(c, frames)
	}
	for _, library := range j.libraries {
		if guesser, ok := library.(Guesser); ok {
			result = cmp.Or(guesser.Guess(c, len(frames) > 0), result)
		}
	}
	if u, ok := c.Recv.(*eval.Unknown); ok && result == nil {
		if made, derived := j.Derived[u]; derived {
			next := &eval.Unknown{Reason: u.Reason, At: u.At, Maker: u.Maker}
			j.Derived[next] = made
			return next
		}
	}
	return result
}

// Leaked implements eval.Host.
func (j *Job) Leaked(c *eval.Call) {
	for i, f := range j.framesIn(c, c.Args...) {
		j.Keep(j.beginStep(j.ID(c)+"/leak"+strconv.Itoa(i+1), c.Name, c.At.Span()).Escape(f))
	}
}

// Returned lets the frames escape that an entry gives to its caller, who is not in the project.
func (j *Job) Returned(m *eval.Machine, fn *ir.Func, results ...eval.Value) {
	m.RunIn(fn.File, func() {
		c := &eval.Call{M: m, Name: fn.Name, At: fn.Pos, Whole: fn.Pos}
		for i, f := range j.framesIn(c, results...) {
			id := j.File + ":" + j.Name + "/return#" + strconv.Itoa(i+1)
			j.Keep(j.beginStep(id, "the caller of "+fn.Name, fn.Span()).Escape(f))
		}
	})
}

// framesIn finds the frames in some values, and in all that those hold.
func (j *Job) framesIn(c *eval.Call, values ...eval.Value) (frames []*frame.Frame) {
	if len(j.frames) == 0 {
		return nil
	}
	c.M.Contents(values, func(v eval.Value) {
		if u, ok := v.(*eval.Unknown); ok {
			v = j.Recognised[u]
		}
		if framed, ok := v.(Framed); ok {
			if f := framed.HandOver(c); f != nil && !slices.Contains(frames, f) {
				frames = append(frames, f)
			}
		}
	})
	return frames
}

// EscapeInto hands frames to unknown code. What comes back is taken to be made of the first.
func (j *Job) EscapeInto(c *eval.Call, frames []*frame.Frame) eval.Value {
	from := frames[0]
	for i, other := range frames[1:] {
		j.Keep(j.beginStep(j.ID(c)+"/"+strconv.Itoa(i+2), c.Name, c.At.Span()).Escape(other))
	}
	op := j.beginStep(j.ID(c), c.Name, c.At.Span())
	if u, ok := c.Recv.(*eval.Unknown); ok && (c.Name == "transform" || c.Name == "fit") {
		op.Step.Stage = true
		op.Subject = cmp.Or(u.Label, "a stage")
		op.Step.Kind = cmp.Or(ClassName(u.Maker), "Transformer")
	}
	j.Keep(op.Escape(from))
	result := c.Unknown("it is the result of " + c.Name + "(), which is not followed")
	result.Maker = c.Path
	j.Derived[result] = Derivation{Op: op, From: from}
	return result
}

// Derivation says that unknown code was handed a frame, and may have returned one.
type Derivation struct {
	Op   *frame.Op
	From *frame.Frame
	// Regrouped says that the code is Spark's, and makes other rows of these.
	Regrouped bool
}

// ClassName finds the class in a path such as com.acme.Scorer.load.
func ClassName(path string) string {
	for _, segment := range slices.Backward(strings.Split(path, ".")) {
		if words.Capitalised(segment) {
			return segment
		}
	}
	return ""
}

// InPython reports whether a call stands in Python code.
func InPython(c *eval.Call) bool { return c.M.Language() == c.M.Languages["python"] }
