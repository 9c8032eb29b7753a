package job

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/catalog/evidence"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/input/schemafile"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// What Spark's readers of typed files and of JSON refuse, or read as null.

// typedRead is one such read.
type typedRead struct {
	op *frame.Op
	// mayPrune says that no output and no condition is seen to depend on the column at hand, so that Spark may not read it.
	mayPrune func() bool
	// typeInUse is a column's type without the fields that Spark may leave unread.
	typeInUse func(*frame.Attr) schema.Type
	catalog.Read
	catalog.Answer
	rows *frame.Frame
}

func (r typedRead) refuse(column, raises, message string) {
	finding := lineage.Finding{Rule: rule.SchemaMismatch, Source: r.Source.ID, Column: column, Raises: raises, Message: message}
	if r.mayPrune != nil && r.mayPrune() {
		finding.Status, finding.Question = lineage.Unknown, fmt.Sprintf("does anything use what is made of %s?", column)
	}
	r.op.Report(finding)
}

// verifyFile checks what a file holds against the way in which it is read.
func (j *Job) verifyFile(r typedRead) {
	settings := j.Recorder.Settings
	if r.Format != schemafile.JSON && r.Format != schemafile.Parquet && r.Format != schemafile.ORC && r.Format != schemafile.Avro {
		return
	}
	merges := settings.MergesFiles || schemafile.Options(r.Options).On("mergeschema")
	if r.Declared == nil {
		r.verifyInference(settings, merges)
	} else {
		r.noteDeclaredFields()
	}
	for _, attr := range r.rows.Attrs() {
		if len(r.Parts) > 0 && r.Declared == nil {
			lacking := slices.ContainsFunc(r.Parts, func(part []schema.Column) bool { return catalog.Index(part, attr.Name) < 0 })
			r.op.Does(attr, map[bool]string{true: "gets nulls for %q from some of the files", false: "gets %q from every file"}[lacking], attr.Name)
		}
	}
	// Spark decodes only the columns that the job uses.
	r.typeInUse = j.typeInUse
	j.AtEnd(func() {
		for _, attr := range r.rows.Attrs() {
			if j.parses(r.rows, attr) {
				r.mayPrune = func() bool { return !j.dependsOn(attr) && (attr.Used() || j.isWritten(r.op.Step)) }
				r.verifyColumn(attr, merges, settings.Major)
			}
		}
	})
}

// parses reports whether the job uses a column of a read or keeps it in a cache. If it shows no use of any, all are taken.
func (j *Job) parses(rows *frame.Frame, attr *frame.Attr) bool {
	return attr.Used() || !slices.ContainsFunc(rows.Attrs(), func(other *frame.Attr) bool { return other.Used() }) ||
		slices.ContainsFunc(j.Cached, func(f *frame.Frame) bool { return slices.Contains(f.Attrs(), attr) })
}

// typeInUse keeps, of a source's struct, the fields that the job names, unless it is seen to deliver the whole.
func (j *Job) typeInUse(attr *frame.Attr) schema.Type {
	named, inUse := j.Recorder.FieldsTaken(attr.Value), attr.Type
	if len(named) == 0 || len(j.Cached) > 0 || slices.ContainsFunc(j.Recorder.Steps(), func(step *lineage.Step) bool {
		return step.Role != lineage.Transform && step.Role != lineage.Input && step.Result != nil &&
			slices.ContainsFunc(step.Result.Columns(), func(c lineage.Column) bool { return c.Type.Equal(attr.Type) })
	}) {
		return inUse
	}
	inUse.Fields = slices.DeleteFunc(slices.Clone(inUse.Fields), func(field schema.Column) bool { return !named[words.Fold(field.Name)] })
	return inUse
}

// isWritten reports whether a step leads to a write. A read that shows no use and leads to none may be there to test the file.
func (j *Job) isWritten(read *lineage.Step) bool {
	reached := map[string]bool{read.ID: true}
	return slices.ContainsFunc(j.Recorder.Steps(), func(step *lineage.Step) bool {
		reached[step.ID] = reached[step.ID] || slices.ContainsFunc(step.Parents, func(id string) bool { return reached[id] })
		return reached[step.ID] && step.Role == lineage.Output
	})
}

// dependsOn reports whether a source's column reaches a condition, a stage, the program itself, or a frame that goes no further.
func (j *Job) dependsOn(attr *frame.Attr) bool {
	from := func(origins []lineage.Port) bool {
		return slices.ContainsFunc(origins, func(origin lineage.Port) bool { return slices.Contains(attr.Origins, origin) })
	}
	followed := map[string]bool{}
	for _, step := range j.Recorder.Steps() {
		for _, parent := range step.Parents {
			followed[parent] = true
		}
	}
	holds := func(shape lineage.Shape) bool {
		return shape != nil && slices.ContainsFunc(shape.Columns(), func(c lineage.Column) bool { return from(c.Origins) })
	}
	return slices.ContainsFunc(j.Cached, func(f *frame.Frame) bool { return holds(f.Step.Result) }) || slices.ContainsFunc(j.Recorder.Steps(), func(step *lineage.Step) bool {
		return (!followed[step.ID] || step.Role != lineage.Transform && step.Role != lineage.Input) && holds(step.Result) ||
			slices.ContainsFunc(step.Reads, func(read lineage.Read) bool {
				return (read.Use != lineage.UseValue || step.Exposure != nil) && !read.Optional && from(read.Origins)
			})
	})
}

// verifyInference fails a read whose schema Spark cannot work out.
func (r typedRead) verifyInference(settings frame.Settings, merges bool) {
	for _, illegal := range r.Illegal {
		if !settings.NanosAsLong || illegal.Type != schemafile.Nanoseconds {
			r.refuse(illegal.Column, "AnalysisException PARQUET_TYPE_ILLEGAL", fmt.Sprintf("%s holds %q as %s, which Spark does not read", r.Source.ID, illegal.Column, illegal.Type))
		}
	}
	spelt := map[string]string{}
	for _, column := range r.Own {
		if other, twice := spelt[strings.ToLower(column.Name)]; twice && !settings.CaseSensitive && !r.FromCode {
			r.refuse(column.Name, "AnalysisException COLUMN_ALREADY_EXISTS", fmt.Sprintf("%s has both %q and %q, which Spark takes for one name", r.Source.ID, other, column.Name))
		}
		spelt[strings.ToLower(column.Name)] = column.Name
		for _, part := range r.Parts {
			if at := catalog.Index(part, column.Name); merges && at >= 0 && !merge(column.Type, part[at].Type) {
				r.refuse(column.Name, "SparkException CANNOT_MERGE_SCHEMAS", fmt.Sprintf("the files of %s have %q as %s and as %s, which do not merge", r.Source.ID, column.Name, column.Type, part[at].Type))
			}
		}
	}
}

func merge(a, b schema.Type) bool {
	return agree(a, b, func(a, b schema.Type) bool { return a.Kind == b.Kind && a.Scale == b.Scale })
}

// agree holds two types to a test, down through arrays, maps and the fields that both have.
func agree(a, b schema.Type, test func(a, b schema.Type) bool) bool {
	switch {
	case !a.Known() || !b.Known() || a.Kind == schema.Null || a.Kind == schema.Vector || b.Kind == schema.Vector:
		return true
	case a.Kind == b.Kind && a.Elem != nil:
		return agree(a.Element(), b.Element(), test)
	case a.Kind == b.Kind && a.Kind == schema.Struct:
		return !slices.ContainsFunc(b.Fields, func(field schema.Column) bool {
			at := catalog.Index(a.Fields, field.Name)
			return at >= 0 && !agree(a.Fields[at].Type, field.Type, test)
		})
	}
	return test(a, b)
}

func (r typedRead) isPartition(name string) bool { return slices.Contains(r.Partitions, name) }

// noteDeclaredFields notes which columns of a declared schema are converted, and which nested fields come out as nulls.
func (r typedRead) noteDeclaredFields() {
	for _, attr := range r.rows.Attrs() {
		at := catalog.Index(r.Own, attr.Name)
		if at < 0 {
			continue
		}
		switch nulls := r.nullFields(r.Own[at].Type, attr.Type, attr.Name); {
		case nulls != nil:
			r.op.Does(attr, "fills %s with nulls", strings.Join(nulls, ", "))
		case r.converts(r.Own[at].Type, attr):
			r.op.Does(attr, "converts %q from %s to %s", attr.Name, r.Own[at].Type, attr.Type)
		case r.Own[at].Type.Known() || len(attr.Type.Fields)+len(attr.Type.Element().Fields) > 0:
			r.op.Does(attr, "reads %q as it is stored", attr.Name)
		}
	}
}

func (r typedRead) nullFields(stored, wanted schema.Type, path string) (nulls []string) {
	if stored.Kind == schema.Array && wanted.Kind == schema.Array {
		return r.nullFields(stored.Element(), wanted.Element(), path)
	}
	for _, field := range wanted.Fields {
		at, name := catalog.Index(stored.Fields, field.Name), path+"."+field.Name
		switch isJSON := r.Format == schemafile.JSON; {
		case at < 0 && !stored.Known():
		case at < 0 || stored.Fields[at].Type.Kind == evidence.Absent || isJSON && (stored.Fields[at].Name != field.Name || !agree(stored.Fields[at].Type, field.Type, func(a, b schema.Type) bool { return a.Kind == schema.Struct || parsesFromJSON(a, b) })):
			nulls = append(nulls, name)
		default:
			nulls = append(nulls, r.nullFields(stored.Fields[at].Type, field.Type, name)...)
		}
	}
	return nulls
}
