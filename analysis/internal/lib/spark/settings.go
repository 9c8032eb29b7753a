package spark

import (
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/lineage"
)

// A program that has looked at a frame's columns may set up a step by what it saw:
//
//	df.write.mode("append" if df.columns == stored.columns else "overwrite")

// tuned are the methods, of Spark and pandas, whose numbers and flags decide what comes out.
var tuned = words.Of(`head tail sample sampleBy nlargest nsmallest orderBy sort sort_values fillna fill dropna`)

// noteSettings notes the plain arguments of a call that has made a step.
func (r *Run) noteSettings(c *eval.Call, step *lineage.Step) {
	if !r.Recorder.Observed || !tuned[c.Name] {
		return
	}
	note := func(prefix string, v eval.Value) {
		switch v.(type) {
		case eval.Int, eval.Float, eval.Bool:
			r.Recorder.NoteSettings(step, prefix+c.M.Text(v, c.Whole).S)
		}
	}
	for _, arg := range c.Args {
		note("", arg)
	}
	for _, arg := range c.Named {
		note(arg.Name.S+"=", arg.Value)
	}
}
