package job

import (
	"path"
	"slices"
	"strings"
	"sync"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
)

// The code runs today. So where it seems to fail with nothing changed, and what it fails on is only
// pieced together from other code, the piecing is likelier to be wrong: the finding is unknown.

// guessOf says how the columns that a read has got may differ from the source's true ones.
func (j *Job) guessOf(read catalog.Read, answer catalog.Answer, writers []*Output) frame.Guess {
	id, defined := answer.Source.ID, read.DefinedAt.File
	switch {
	case answer.Assumption != "" && isFolder(read.Path):
		return frame.Wholly("the project's own data under that name may be a sample, or an old one")
	case answer.Assumption != "" && strings.HasPrefix(path.Base(eval.WithHoles(read.Path)), eval.Hole+"."):
		return frame.Wholly("run time decides the file's name, and may pick another than the project's")
	case !answer.FromCode:
		return frame.Guess{}
	case len(writers) == 0 && read.Declared != nil && read.Table == "" && isFolder(read.Path):
		return frame.Guess{Names: "the folders of " + id + " may add partition columns to the declared schema"}
	case len(writers) == 0 && read.Defined != nil && defined != j.File && defined != read.At.File && (lang.Of(defined).Name != lang.SQL || j.IsNotebook(defined)):
		return frame.Guess{Names: id + " may have gained columns since " + defined + " created it"}
	case len(writers) == 0:
		return frame.Guess{}
	case writers[len(writers)-1].Partial:
		return frame.Wholly("the rows that are added to " + id + " need not have all its columns, or their types")
	case j.Exchange.isOwn(writers[0]):
	case strings.Contains(id, "${") || strings.HasSuffix(id, "]"):
		return frame.Wholly(id + " may not be the one that another job writes under that name")
	case writers[0].linked:
		return frame.Wholly(id + " may have other columns than are written to " + writers[0].location)
	case len(writers) > 1:
		return frame.Wholly("several jobs write " + id)
	case j.IsNotebook(writers[0].file):
		return frame.Wholly(id + " may have been altered since the notebook " + writers[0].file + " wrote it")
	}
	return writers[0].guess
}

// basis sums up all that a step is made from.
type basis struct {
	frame.Guess
	// open says that a source has no schema, and described that one has its columns from more than code.
	open, described bool
	// computed says that the program makes a list of columns from a frame whose own are not all known.
	computed bool
	// opaque says that a step cannot be followed.
	opaque bool
}

// bases holds those that are worked out, by the id of the step or the source.
type bases map[string]basis

func (j *Job) basisOf(id string, known bases) basis {
	if b, done := known[id]; done {
		return b
	}
	wasOpen, observed := j.observedOpen[id]
	b := basis{Guess: j.guesses[id], open: j.openSources[id], described: j.described[id], computed: wasOpen}
	known[id] = b // A step in a loop may be among its own parents.
	if step := j.Recorder.Step(id); step != nil {
		b.opaque = step.Role == lineage.Opaque
		for _, parent := range step.Parents {
			more := j.basisOf(parent, known)
			b = basis{b.Or(more.Guess), b.open || more.open, b.described || more.described, b.computed || more.computed, b.opaque || more.opaque}
		}
	}
	b.computed = b.computed || observed && b.Names != ""
	known[id] = b
	return b
}

// doubtGuesses makes unknown the failures that rest on a guess, unless a change has brought them.
func (j *Job) doubtGuesses() {
	findings, known := j.Recorder.Findings(), bases{}
	doubted := sync.OnceValue(func() map[lineage.FindingKey]bool {
		keys := map[lineage.FindingKey]bool{}
		for _, was := range j.Before.Findings {
			if was.Status == lineage.Unknown && was.Rule != rule.BlindSpot && was.Rule != rule.OpenSource {
				keys[was.Key()] = true
			}
		}
		return keys
	})
	for i := range findings {
		finding := &findings[i]
		if finding.Status != lineage.Broken && !finding.Caught || j.Before != nil && !doubted()[finding.Key()] {
			continue
		}
		if reason := j.guessBehind(*finding, j.basisOf(finding.Step, known)); reason != "" {
			finding.Status, finding.Reason, finding.Caught = lineage.Unknown, reason, false
			finding.Hint = "give the source's true schema with --schema, or drop a file on the window"
		}
	}
}

// guessBehind gives the guess that a failure rests on, or "".
func (j *Job) guessBehind(finding lineage.Finding, b basis) string {
	loss := j.Recorder.LossOf(finding)
	b.Guess = j.guesses[finding.Source].Or(b.Guess)
	switch {
	case finding.Rule == rule.Raises && !b.described:
		return "no schema shows that the columns are what leads there"
	case loss == frame.OfDatabase:
		return "such a name may be a variable or a sequence of another database"
	case loss == frame.AutomaticName:
		return "the name that Spark gives such a column differs between its versions"
	case b.described && !b.open && b.Guess == frame.Guess{}:
		return ""
	case loss == frame.InForeignSQL && !b.described:
		return "the SQL is another database's, whose tables and functions may give more columns"
	case finding.Column == "None" || finding.Column == "null":
		return "the name is made of a value that run time may fill in"
	case b.computed:
		return "the code takes its columns from a frame whose own are not all known"
	case finding.Condition != "" && (j.findsElsewhere(finding) || !b.described && (loss != frame.Removed || j.Uncalled)):
		return "that branch may never be taken with these columns"
	case finding.Rule == rule.AmbiguousColumn && b.open:
		return "only the code shows which columns its sources have"
	case loss == frame.Removed:
		return ""
	case finding.Rule == rule.MissingColumn && b.opaque && !b.described:
		return "an earlier step cannot be followed"
	case finding.Rule == rule.WrongType || finding.Rule == rule.SchemaMismatch:
		return b.Types
	}
	return b.Names
}

// findsElsewhere reports whether the step finds a missing column in another branch.
func (j *Job) findsElsewhere(finding lineage.Finding) bool {
	step := j.Recorder.Step(finding.Step)
	return step != nil && finding.Rule == rule.MissingColumn &&
		slices.ContainsFunc(step.Reads, func(read lineage.Read) bool { return read.Name == finding.Column && !read.Missing })
}

// isFolder goes by a path's ending.
func isFolder(written string) bool { return path.Ext(eval.WithHoles(written)) == "" }
