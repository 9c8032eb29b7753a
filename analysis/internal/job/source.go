package job

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/catalog/dataset"
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/input/schemafile"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// Declared is a schema that the code spells out.
type Declared struct {
	Columns []schema.Column
	Names   []eval.Str
	// Unknown stands for the fields that cannot be read.
	Unknown *eval.Unknown
	// Guess says why the columns that the read brings may not be the source's.
	Guess frame.Guess
}

// Ask asks the catalog for a source, and ties the step to it.
func (j *Job) Ask(op *frame.Op, read catalog.Read) catalog.Answer {
	writers, linked := j.writersOf(read)
	// A table over a folder has the columns of its definition, whatever the files hold.
	if len(writers) > 0 && read.Written == nil && (read.Defined == nil || !linked) {
		if read.Written = written(writers); read.Options[schemafile.Pandas] == "" {
			read.Written = withoutStars(read.Written)
		}
	}
	answer := j.Catalog.Read(read)
	id := answer.Source.ID
	j.tables[id] = read.Table != ""
	j.link(op, read, answer, writers)
	j.openSources[id], j.described[id] = answer.Open, !answer.FromCode
	for _, name := range answer.Changing {
		j.changing[words.Fold(name)] = true
	}
	j.guesses[id] = j.guesses[id].Or(j.guessOf(read, answer, writers))
	if read.Format == "csv" && !answer.FromCode {
		j.inferred[id] = answer.Own
	}
	return answer
}

// HoldsWords reports whether a column is a CSV file's own, and has values that are no numbers.
func (j *Job) HoldsWords(column lineage.Port) bool {
	return slices.ContainsFunc(j.inferred[column.Node], func(own schema.Column) bool { return own.Name == column.Column && own.Type.Kind == schema.String })
}

// Read asks for a source, and derives the frame of one of Spark's readers from it.
func (j *Job) Read(op *frame.Op, read catalog.Read, wanted Declared) *frame.Frame {
	if wanted.Unknown == nil {
		read.Declared = wanted.Columns
	}
	answer := j.Ask(op, read)
	id := answer.Source.ID
	if answer.FromCode {
		j.guesses[id] = wanted.Guess.Or(j.guesses[id])
	}

	var f *frame.Frame
	switch own := (frame.Source{ID: id, Columns: answer.Own, Open: answer.Open, Absent: answer.Absent, Blind: answer.Blind}); {
	case wanted.Unknown != nil:
		// What the code goes on to name is likely the source's, but a schema that is not known need not keep a known column.
		if f = op.Read(own); !answer.Open || read.Format == "csv" {
			f = op.Select(f)
		}
		f = op.Opaque(f, "its schema is not known: "+wanted.Unknown.Reason, wanted.Unknown.At.Span())
	case read.Format == "text" && len(answer.Own) > 1:
		// The program splits the lines by hand, so any change to them may matter.
		lines := j.beginStep(op.Step.ID+"/lines", "text", op.Step.At).Escape(op.Read(own))
		f = j.beginStep(op.Step.ID+"/value", "read", op.Step.At).Create(answer.Columns, false, lines)
	case len(read.Declared) == 0 && answer.Positional && len(answer.Own) > 0 && answer.Own[0].Name != answer.Columns[0].Name:
		// The reader calls _c0 whichever column comes first.
		f = op.ReadByPosition(own, answer.Columns)
	case len(read.Declared) == 0:
		f = op.Read(frame.Source{ID: id, Columns: answer.Columns, Open: answer.Open, Absent: answer.Absent, Blind: answer.Blind})
	case answer.Positional:
		f = op.ReadByPosition(own, answer.Columns)
		j.AtEnd(func() { j.verifyHeader(op, read, answer) })
	default:
		f = op.ReadByName(own, answer.Columns, read.Format == "json")
	}
	if wanted.Unknown == nil && read.Table == "" {
		j.verifyFile(typedRead{op: op, Read: read, Answer: answer, rows: f})
	}
	for i, name := range wanted.Names {
		if at, exact := name.Locate(0, len(name.S)); exact && i < len(op.Step.Writes) && op.Step.Writes[i].Name == name.S {
			op.Step.Writes[i].At = at.Span()
		}
	}
	return f
}

// writersOf finds what a read gets. linked says that it was written under another id of the dataset.
func (j *Job) writersOf(read catalog.Read) (writers []*Output, linked bool) {
	writers = j.Exchange.lookup(j.sourceID(read))
	if len(writers) == 0 && read.Table != "" {
		writers = j.Exchange.lookup(j.Tables.qualified(j.sourceID(read)))
	}
	if len(writers) == 0 && read.Table != "" {
		for _, created := range j.Exchange.lookup(locationID(j.sourceID(read))) {
			writers = j.Exchange.lookup(created.location)
		}
		if len(writers) == 0 && read.Defined == nil {
			writers = j.namesakeFolder(read)
		}
		return writers, true
	}
	// Two declarative pipelines do not share their tables, and a pipeline's files lie together.
	nearest := 0
	for _, writer := range writers {
		nearest = max(nearest, words.Nearness(writer.DeclaredIn, j.File))
	}
	writers = slices.DeleteFunc(slices.Clone(writers), func(writer *Output) bool {
		return writer.DeclaredIn != "" && words.Nearness(writer.DeclaredIn, j.File) < nearest
	})
	return writers, len(writers) > 0 && writers[len(writers)-1].linked
}

// folderID is the id under which rows are also published by the name of their folder alone.
func folderID(name string) string { return "\x00/" + name }

// namesakeFolder finds the one folder that the project writes under the name of a table which nothing
// else makes, and whose database only run time knows. A crawler or an external table gives it that name.
func (j *Job) namesakeFolder(read catalog.Read) []*Output {
	id := j.sourceID(read)
	name := dataset.Table(id).Short()
	if !strings.HasSuffix(id, "}."+name) || j.Catalog.IsStored(id) {
		return nil
	}
	writers := j.Exchange.lookupFolder(name)
	if len(writers) == 0 {
		return nil
	}
	j.Recorder.Assume(lineage.Assumption{At: read.At, Message: fmt.Sprintf("%s is taken to lie over %s, which has the same name", id, writers[0].location)})
	return writers
}

// FromOpenSource reports whether a column is, or may be, made of a source without a schema.
func (j *Job) FromOpenSource(attr *frame.Attr) bool {
	return attr.Asked() || slices.ContainsFunc(attr.Origins, func(origin lineage.Port) bool { return j.openSources[origin.Node] })
}

// IsChanging reports whether a change to a source without a schema is about a column of this name.
func (j *Job) IsChanging(name string) bool {
	return len(j.changing) > 0 && j.changing[words.Fold(name)]
}

func (j *Job) sourceID(read catalog.Read) string {
	if read.Table != "" {
		return catalog.TableID(read.Table)
	}
	return j.Catalog.PathID(read.Path, read.Job)
}

// link ties a read to the steps that write its source, and reports what stands
// in its way.
func (j *Job) link(op *frame.Op, read catalog.Read, answer catalog.Answer, writers []*Output) {
	source := answer.Source
	for _, writer := range writers {
		if writer.step != "" {
			j.links = append(j.links, link{writer.step, source.ID})
		}
	}
	if answer.Assumption != "" {
		j.Recorder.Assume(lineage.Assumption{At: op.Step.At, Message: answer.Assumption})
	}
	switch {
	case answer.Gone && read.Table != "":
		op.Report(lineage.Finding{Rule: rule.MissingColumn, Source: source.ID, At: read.At, Raises: "AnalysisException TABLE_OR_VIEW_NOT_FOUND",
			Message: "the table " + source.ID + " is no longer there"})
	case answer.Gone:
		op.Report(lineage.Finding{Rule: rule.MissingColumn, Source: source.ID, Raises: "AnalysisException PATH_NOT_FOUND",
			Message: "read needs " + source.ID + ", which is no longer there"})
	case conflict(writers):
		op.Depends(&frame.Unknown{Reason: "several jobs write " + source.ID + " with different columns", OtherColumns: true})
	case answer.Open && len(writers) > 0 && len(writers[0].openSources) > 0:
		from := writers[0].openSources[0]
		message := fmt.Sprintf("%s is written from %s, whose columns are not known", source.ID, from)
		if from == source.ID {
			message = "the columns of " + from + " are not known"
		}
		op.Report(lineage.Finding{Rule: rule.OpenSource, Status: lineage.Unknown, Source: from, Message: message,
			Hint: "give its schema with --schema, or drop a file on the window"})
	case answer.Open && len(writers) > 0:
		op.Depends(&frame.Unknown{Reason: "the job that writes " + source.ID + " has columns that are not known", OtherColumns: true})
	}
}

// PlaceRead notes the expressions that give the frame of a read, to which a fix may append a call.
func PlaceRead(op *frame.Op, c *eval.Call) {
	op.Step.Expr, op.Step.Callers = c.Whole.Span(), c.M.CallSites()
}
