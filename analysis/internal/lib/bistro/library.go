// Package bistro is the API of Bistro, in which Java code defines columns as
// functions of other columns, as a library for the evaluator.
//
// A definition lists what it depends on as arguments, so no lambda is looked
// into. While a job runs, the library only keeps its tables and definitions,
// since a later one replaces an earlier one. The steps are made at its end.
package bistro

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lazy"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
)

// Root is the package that the library lies in.
const Root = "org.conceptoriented.bistro"

// Uses reports whether a file's text mentions the library.
func Uses(text string) bool { return strings.Contains(text, Root) }

var ownSource = lazy.Pattern(`(?m)^package org\.conceptoriented\.bistro\.(?:core|formula|server)\b|\bclass ExUtils\b(?s:.*)\bTable readFromCsv\(`)

// Implements reports whether a file is a part of Bistro itself. A project may
// hold a copy, which is not to be followed: this library stands in for it.
func Implements(text string) bool { return Uses(text) && ownSource().MatchString(text) }

// StartsWork reports whether a function that mentions the name is worth running
// though nothing calls it.
func StartsWork(name string) bool { return name == "createColumn" || name == "readFromCsv" }

// Job is the library and the host of the machine that runs one entry.
type Job struct {
	name, file string
	catalog    *catalog.Catalog
	schemas    []*database
	// adopted are the unknown values, such as parameters, that are Bistro's.
	adopted map[*eval.Unknown]eval.Native
	// doubts are findings that hold for the whole job.
	doubts      []lineage.Finding
	assumptions []lineage.Assumption
}

// NewJob starts the entry of this name in this file.
func NewJob(name, file string, sources *catalog.Catalog) *Job {
	return &Job{name: name, file: file, catalog: sources, adopted: map[*eval.Unknown]eval.Native{}}
}

// Static implements eval.Library.
func (j *Job) Static(c *eval.Call) (eval.Value, bool) {
	switch {
	case c.Bare:
		return nil, false
	case strings.HasSuffix("."+c.Path, ".ExUtils.readFromCsv") && len(c.Args) == 3:
		return j.database(c, c.Args[0]).readCSV(c), true
	case !strings.HasPrefix(c.Path, Root+"."):
		return nil, false
	}
	switch c.Name {
	case "Schema":
		return j.newDatabase(c.M.Text(argument(c, 0), c.At).Symbolic()), true
	case "ConnectorSimulatorFile":
		j.connect(c)
	case "ColumnPath":
		return &path{flatten(c, c.Args)}, true
	case "Expr":
		return &expression{operands(c, after(c.Args, 1))}, true
	case "FormulaExp4j", "FormulaExp4J", "FormulaEvalex":
		return j.formula(c), true
	}
	return nil, false
}

// Method implements eval.Library. It takes up the schemas and tables that come
// from code which is not followed.
func (j *Job) Method(c *eval.Call) (eval.Value, bool) {
	unknown, ok := c.Recv.(*eval.Unknown)
	if !ok || c.Bare || c.Operator || c.At.Src == nil || !Uses(c.At.Src.Text) {
		return nil, false
	}
	switch declared := unknown.Type.Name; {
	case c.Name == "createTable" && declared == "" || c.Name == "createColumn" || declared == "Schema":
		return j.database(c, unknown).Invoke(c)
	case declared == "Table":
		return j.database(c, nil).table(c, unknown).Invoke(c)
	case definers[c.Name] != nil && (declared == "Column" || declared == ""):
		j.GaveUp(c.At, "the column that "+c.Name+" defines is not known: "+unknown.Reason)
		return eval.Null{}, true
	}
	return nil, false
}

// database gives the schema that a value is. For nil it is the latest.
func (j *Job) database(c *eval.Call, v eval.Value) *database {
	if known, ok := v.(*database); ok {
		return known
	}
	if v == nil && len(j.schemas) > 0 {
		return j.schemas[len(j.schemas)-1]
	}
	unknown := c.M.Why(v, c.At)
	known, ok := j.adopted[unknown].(*database)
	if !ok {
		known = j.newDatabase(unknown.Label)
		known.foreign, j.adopted[unknown] = true, known
	}
	return known
}

// Unfollowed implements eval.Host. Code that is handed a column needs it.
func (j *Job) Unfollowed(c *eval.Call) eval.Value {
	if !slices.Contains([]string{"print", "println", "printf", "format", "append"}, c.Name) {
		for _, arg := range c.Args {
			if handed, ok := arg.(*mention); ok {
				handed.touched = true
			}
		}
	}
	return nil
}

// Leaked implements eval.Host. A table's definitions stay as they are wherever it goes.
func (j *Job) Leaked(*eval.Call) {}

// GaveUp implements eval.Host: no pipeline of this job can be called sound.
func (j *Job) GaveUp(at ir.Pos, reason string) {
	j.doubt(rule.BlindSpot, lineage.Unknown, at, "the code cannot be followed here: "+reason)
}

// Raised implements eval.Host.
func (j *Job) Raised(at ir.Pos, message string, swallowed bool) {
	if swallowed {
		j.doubt(rule.Raises, lineage.Changed, at, "with these columns the program catches the error of "+message)
		return
	}
	j.doubt(rule.Raises, lineage.Broken, at, "with these columns the program stops at "+message)
}

func (j *Job) doubt(id string, status lineage.Status, at ir.Pos, message string) {
	const most = 8
	finding := lineage.Finding{Rule: id, Status: status, At: at.Span(), Message: message}
	if finding.At.IsZero() {
		finding.At.File = j.file
	}
	if len(j.doubts) < most && !slices.ContainsFunc(j.doubts, func(f lineage.Finding) bool { return f.At == finding.At && f.Rule == id }) {
		j.doubts = append(j.doubts, finding)
	}
}

// Assumed implements eval.Host.
func (j *Job) Assumed(at ir.Pos, label, value string) {
	if label == "" {
		label = "an argument"
	}
	j.assumptions = append(j.assumptions, lineage.Assumption{At: at.Span(), Message: fmt.Sprintf("%s is taken to be its default, %q", label, value)})
}

// argument is the one at a position, or null.
func argument(c *eval.Call, position int) eval.Value {
	if position < len(c.Args) {
		return c.Args[position]
	}
	return eval.Null{}
}

func after(args []eval.Value, count int) []eval.Value { return args[min(count, len(args)):] }

// flatten makes one list of varargs, arrays and lists.
func flatten(c *eval.Call, args []eval.Value) *eval.List {
	all := c.M.Seq()
	for _, arg := range args {
		if _, many := arg.(*eval.List); many {
			c.M.Extend(all, arg, c.At)
		} else {
			c.M.Append(all, arg)
		}
	}
	return all
}
