// Package bistro is the API of Bistro, in which Java code defines columns as
// functions of other columns, as a library for the evaluator.
//
// A definition lists what it depends on as arguments, so no lambda is looked
// into. While a job runs, the library only keeps its tables and definitions,
// since a later one replaces an earlier one. The steps are made at its end.
package bistro

import (
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lazy"
)

// Root is the package that the library lies in.
const Root = "org.conceptoriented.bistro"

var ownSource = lazy.Pattern(`(?m)^package org\.conceptoriented\.bistro\.(?:core|formula|server)\b|\bclass ExUtils\b(?s:.*)\bTable readFromCsv\(`)

// API is Bistro as a job.Library.
type API struct{}

// Keywords implements job.Library.
func (API) Keywords() []string { return []string{Root} }

// Use implements job.Library. A project may hold a copy of Bistro itself, for which this library stands in.
func (API) Use(text string) job.Use {
	switch {
	case !strings.Contains(text, Root):
		return job.Unrelated
	case ownSource().MatchString(text):
		return job.Implements
	}
	return job.Uses
}

// ShowsColumns implements job.Library. Code that has Bistro's columns imports Bistro.
func (API) ShowsColumns(string) bool { return false }

// Hint implements job.Library.
func (API) Hint(name string) job.Hint {
	if name == "createColumn" || name == "readFromCsv" {
		return job.StartsWork
	}
	return 0
}

// Start implements job.Library.
func (API) Start(j *job.Job, _ *eval.Machine) []eval.Library {
	return []eval.Library{&run{Job: j, recognised: map[*eval.Unknown]eval.Native{}}}
}

// run is Bistro in one job.
type run struct {
	*job.Job
	schemas []*database
	// recognised are the unknown values, such as parameters, that are Bistro's.
	recognised map[*eval.Unknown]eval.Native
}

// Static implements eval.Library.
func (j *run) Static(c *eval.Call) (eval.Value, bool) {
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
func (j *run) Method(c *eval.Call) (eval.Value, bool) {
	unknown, ok := c.Recv.(*eval.Unknown)
	if !ok || c.Bare || c.Operator || c.At.Src == nil || !strings.Contains(c.At.Src.Text, Root) {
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
func (j *run) database(c *eval.Call, v eval.Value) *database {
	if known, ok := v.(*database); ok {
		return known
	}
	if v == nil && len(j.schemas) > 0 {
		return j.schemas[len(j.schemas)-1]
	}
	unknown := c.M.Why(v, c.At)
	known, ok := j.recognised[unknown].(*database)
	if !ok {
		known = j.newDatabase(unknown.Label)
		known.foreign, j.recognised[unknown] = true, known
	}
	return known
}

// Guess implements job.Guesser. Code that is handed a column needs it.
func (j *run) Guess(c *eval.Call, _ bool) eval.Value {
	if !slices.Contains([]string{"print", "println", "printf", "format", "append"}, c.Name) {
		for _, arg := range c.Args {
			if handed, ok := arg.(*mention); ok {
				handed.touched = true
			}
		}
	}
	return nil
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
