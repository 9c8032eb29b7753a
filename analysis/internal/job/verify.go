package job

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// verifyHeader applies the options that make a CSV reader check its schema. Spark
// parses only the columns that the job uses, and counts a line's only if it uses all.
func (j *Job) verifyHeader(op *frame.Op, read catalog.Read, answer catalog.Answer) {
	strict := strings.EqualFold(read.Options["enforceschema"], "false") && answer.Headed
	mode := strings.ToUpper(read.Options["mode"])
	if answer.Open || !strict && mode != "FAILFAST" && mode != "DROPMALFORMED" {
		return
	}
	report := func(status lineage.Status, column, message string) {
		op.Report(lineage.Finding{Rule: rule.SchemaMismatch, Status: status, Source: answer.Source.ID, Column: column, Message: message, Raises: "SparkException FAILED_READ_FILE"})
	}
	parsed := j.parsedColumns(op.Step)
	read.Declared = slices.DeleteFunc(slices.Clone(read.Declared), func(c schema.Column) bool {
		return c.Name == cmp.Or(read.Options["columnnameofcorruptrecord"], "_corrupt_record")
	})
	if have, want := len(answer.Own), len(read.Declared); have != want && !slices.ContainsFunc(read.Declared, func(c schema.Column) bool { return !parsed[c.Name] }) {
		sizes := fmt.Sprintf("%s has %d columns and the declared schema %d", answer.Source.ID, have, want)
		if strict || mode == "FAILFAST" {
			report(lineage.Broken, "", sizes+", which this reader refuses")
		} else {
			report(lineage.Changed, "", sizes+", so this reader drops every row")
		}
		return
	}
	for i, column := range read.Declared[:min(len(read.Declared), len(answer.Own))] {
		switch own := answer.Own[i]; {
		case !parsed[column.Name]:
		case strict && !strings.EqualFold(own.Name, column.Name):
			report(lineage.Broken, column.Name, fmt.Sprintf("the declared schema has %q where %s has %q, and enforceSchema is off", column.Name, answer.Source.ID, own.Name))
			return
		case mode == "FAILFAST" && (frame.Parses(own.Type, column.Type) == frame.Never || isMisdated(own.Type, column.Type, read, answer)):
			report(lineage.Broken, column.Name, fmt.Sprintf("%q is declared %s but holds %s values, and the reader's mode is FAILFAST", column.Name, column.Type, own.Type))
		}
	}
}

// isMisdated reports whether a file's values were found to be no dates, where the reader wants dates in the usual spelling.
func isMisdated(own, declared schema.Type, read catalog.Read, answer catalog.Answer) bool {
	return own.Kind == schema.String && !answer.FromCode &&
		(declared.Kind == schema.Date && read.Options["dateformat"] == "" || declared.Kind == schema.Timestamp && read.Options["timestampformat"] == "")
}

// parsedColumns names the columns of a read that the job uses or keeps in a cache.
// If it shows no use of any, all are taken.
func (j *Job) parsedColumns(read *lineage.Step) words.Set {
	cached := map[lineage.Port]bool{}
	for _, f := range j.Cached {
		for _, attr := range f.Attrs() {
			for _, origin := range attr.Origins {
				cached[origin] = true
			}
		}
	}
	parsed := words.Set{}
	unused := !slices.ContainsFunc(read.Writes, func(w lineage.Write) bool { return w.Used })
	for _, write := range read.Writes {
		parsed[write.Name] = unused || write.Used || len(write.Origins) == 0 && len(cached) > 0 || len(write.Origins) > 0 && cached[write.Origins[0]]
	}
	return parsed
}
