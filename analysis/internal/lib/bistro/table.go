package bistro

import (
	"cmp"
	"fmt"
	pathname "path"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/input/schemafile"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
)

// table is a set of rows, and the columns that start in it.
type table struct {
	database *database
	name     string
	at       ir.Pos
	// absent marks the null that the lookup of an unknown name gives, and guessed
	// a table that may be another one under a different name.
	absent, guessed bool
	columns         []*column
	// source is set where the columns come from outside the code.
	source *catalog.Answer
	// connector is set where a file is replayed into the columns that the code declares.
	connector *connector
	// rows are the definitions of its rows: one for each branch that sets one.
	rows definitions
	// lookups are the calls that ask for a column by name.
	lookups []*mention
}

func (*table) TypeName() string { return "Table" }

func (t *table) primitive() bool {
	return slices.Contains([]string{"object", "double", "integer", "string"}, strings.ToLower(t.name))
}

// title is its name without a file's extension.
func (t *table) title() string {
	if t.namedAfterFile() {
		return strings.TrimSuffix(pathname.Base(t.name), pathname.Ext(t.name))
	}
	return t.name
}

func (t *table) namedAfterFile() bool { return strings.EqualFold(pathname.Ext(t.name), ".csv") }

// load gives the table the columns of a source.
func (t *table) load(read catalog.Read) {
	if t.source != nil {
		return
	}
	answer := t.read(read)
	t.source = &answer
	for _, field := range answer.Columns {
		t.columns = append(t.columns, &column{input: t, output: t.database.tables[0], name: eval.Carried(field.Name), loaded: true})
	}
}

// read asks the catalog for a file or, with no path, for the table itself.
func (t *table) read(read catalog.Read) catalog.Answer {
	job := t.database.job
	read.At, read.Job = t.at.Span(), job.File
	if read.Path == "" {
		read.Table = job.Name + "." + strings.Trim(t.name, "${}")
	} else {
		// Lines are split at commas and trimmed, and a quote is a letter like any other.
		read.Format, read.Options = "csv", map[string]string{
			"header": "true", "inferschema": "true", "quote": "", "ignoreleadingwhitespace": "true", "ignoretrailingwhitespace": "true",
			schemafile.KeepsMark: "true",
		}
	}
	return job.Sources().Read(read)
}

// opened makes a source of a table whose columns the code does not show.
func (t *table) opened() *table {
	if t.namedAfterFile() {
		t.load(catalog.Read{Path: t.name})
	} else {
		t.load(catalog.Read{})
	}
	return t
}

// Invoke implements eval.Native.
func (t *table) Invoke(c *eval.Call) (eval.Value, bool) {
	if c.Operator {
		return compareToNull(c, t.absent)
	}
	switch c.Name {
	case "getColumn":
		return t.lookUp(c, c.M.Text(argument(c, 0), c.At)), true
	case "getColumns":
		return listColumns(c, t), true
	case "getName":
		return eval.Plain(t.name), true
	case "getSchema":
		return t.database, true
	case "setName":
		t.name = c.M.Text(argument(c, 0), c.At).Symbolic()
	case "noop":
		t.rows = t.rows.with(&definition{kind: undefined, condition: c.M.Condition()})
	case "prod", "product", "where", "range":
		t.define(c)
	case "setOperation":
		t.database.job.GaveUp(c.At, "the operation that is set is not understood")
	default:
		return nil, false
	}
	return eval.Null{}, true
}

func (t *table) define(c *eval.Call) {
	made := &definition{kind: product, method: c.Name, at: c.At, condition: c.M.Condition()}
	switch {
	case t.absent:
		t.database.job.useOfNull(c, t)
		return
	case c.Name == "range":
		made.kind = ranged
	case len(c.Args) > 0:
		made.filter = lambdaOperands(c, 0)
	default:
		// Up to v0.8 the filter is set apart, before or after.
		for _, old := range t.rows {
			if old.method == "where" {
				return
			}
		}
	}
	t.rows = t.rows.with(made)
}

// create is createColumn. A name that is not known is one that the code reads
// from a file by its own means.
func (t *table) create(c *eval.Call, output *table) eval.Value {
	job, name, condition := t.database.job, c.M.Text(argument(c, 0), c.At), c.M.Condition()
	for _, end := range []*table{t, output} {
		if end.absent {
			job.useOfNull(c, end)
		}
	}
	made := &column{input: t, output: output, name: name, at: c.At, condition: condition, unnamed: !name.Known() && output.primitive()}
	// Two branches that each make a column make the same one.
	if twin := t.own(name.Symbolic()); twin != nil && twin.condition != "" && condition != "" && twin.condition != condition {
		made = twin
	} else {
		t.columns = append(t.columns, made)
	}
	return &mention{table: t, column: made, name: name, at: c.At}
}

// own finds a column. Of two with one name, Bistro takes the first.
func (t *table) own(name string) *column {
	if at := slices.IndexFunc(t.columns, func(c *column) bool { return !c.deleted && c.name.Symbolic() == name }); at >= 0 {
		return t.columns[at]
	}
	return nil
}

// settle reads the columns of a table that the code fills under names that it computes.
func (t *table) settle() {
	if t.source == nil && slices.ContainsFunc(t.columns, func(c *column) bool { return c.unnamed && len(c.definitions) == 0 }) {
		t.opened()
	}
}

func (t *table) lookUp(c *eval.Call, name eval.Str) eval.Value {
	if hole := name.Hole(); hole != nil && t.own(name.Symbolic()) == nil {
		return &eval.Unknown{Reason: hole.Reason, At: cmp.Or(hole.At, c.At), Type: ir.Type{Name: "Column"}}
	}
	return t.mention(c, name)
}

func (t *table) mention(c *eval.Call, name eval.Str) *mention {
	if t.own(name.Symbolic()) == nil {
		t.settle()
	}
	found := &mention{table: t, column: t.own(name.Symbolic()), name: name, at: c.At}
	if t.source != nil {
		c.M.Observe()
		if found.column == nil && t.source.Open && !slices.Contains(t.source.Absent, name.S) {
			found.column = &column{input: t, output: t.database.tables[0], name: name, loaded: true, assumed: true}
			t.columns = append(t.columns, found.column)
		}
	}
	t.lookups = append(t.lookups, found)
	return found
}

func listColumns(c *eval.Call, tables ...*table) eval.Value {
	var items []eval.Value
	var rest *eval.Unknown
	for _, t := range tables {
		t.settle()
		for _, own := range t.columns {
			if !own.deleted && !own.assumed && (!own.unnamed || len(own.definitions) > 0) {
				items = append(items, &mention{table: t, column: own, name: eval.Carried(own.name.Symbolic()), at: c.At})
			}
		}
		if t.source != nil {
			c.M.Observe()
			if t.source.Open {
				rest = c.Unknown("the columns of " + t.source.Source.ID + " are not known")
			}
		}
	}
	return c.M.NewList(ir.Sequence, items, rest)
}

func (j *run) useOfNull(c *eval.Call, t *table) {
	j.ReportOnAll(lineage.Finding{
		Rule: rule.MissingColumn, Status: lineage.Broken, At: c.At.Span(),
		Message: fmt.Sprintf("%s needs the table %q, which the schema does not have", c.Name, t.name),
	})
}
